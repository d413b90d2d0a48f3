#!/usr/bin/env python3
"""Times `dim` against its targets.

    scripts/bench.py CLONE [--rounds N] [--only PART,PART...]

CLONE is only read; the work is done in temporary clones of it. Some parts generate a
repository instead. `huge` takes minutes, and `import` needs a CLONE with instruction files, so
they run only when they are named. Whole processes are timed, interleaved, and medians are
reported. docs/performance.md has the figures.
"""

import argparse
import os
import tempfile
from functools import cache
from pathlib import Path

from benchmarks import agents, instructions, large_inputs, new_clones, reporting, verifying
from benchmarks.verifying import Bench

USUAL = (
    "verify",
    "agent",
    "scale",
    "large",
    "search",
    "symbol",
    "clone",
    "start",
    "lint",
    "report",
)
PARTS = (*USUAL, "huge", "import")


def parts(text: str) -> set[str]:
    if unknown := set(text.split(",")) - set(PARTS):
        raise argparse.ArgumentTypeError(f"no part '{min(unknown)}'; choose from {','.join(PARTS)}")
    return set(text.split(","))


def measure(only: set[str], source: Path, scratch: Path, rounds: int) -> None:
    @cache
    def bench(size: int, padding: int = 0, more: int = 0) -> Bench:
        return Bench(source, scratch / f"store-{size}-{padding}-{more}", size, padding, more)

    if "verify" in only:
        verifying.against_the_loop(bench(1000), rounds)
    if "agent" in only:
        agents.hooks(bench(1000), rounds)
    if "large" in only:
        verifying.in_a_large_repository(bench(1000), bench(1000, 50_000), rounds)
    if "huge" in only:
        verifying.at_scale("100,000 memories", bench(1000), bench(1000, more=99_000), 3, rounds)
    if "scale" in only:
        verifying.at_scale("10,000 memories", bench(1000), bench(1000, more=9000), 1.5, rounds)
        title = "10,000 memories, of which ten times as many read the file"
        verifying.at_scale(title, bench(1000), bench(10_000), None, rounds)
        verifying.everyday_commands(bench(100), bench(10_000), rounds)
    if "search" in only:
        large_inputs.searching(scratch / "searched", rounds)
    if "symbol" in only:
        large_inputs.a_missing_symbol(scratch, rounds)
    if "clone" in only:
        new_clones.of_a_large_store(bench(10_000), rounds)
        new_clones.of_a_long_history(Bench(source, scratch / "long-history", 1000))
    if "start" in only:
        verifying.starting_up(scratch, rounds)
    if "lint" in only:
        instructions.linting(scratch / "generated", rounds)
    if "report" in only:
        reporting.of_a_large_store(bench(10_000), rounds)
    if "import" in only:
        instructions.importing(source, scratch / "imported", rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", type=parts, default=",".join(USUAL))
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch, source = (args.keep or Path(temporary)).resolve(), args.clone.resolve()
        scratch.mkdir(exist_ok=True)
        (scratch / "gitconfig").write_text("[user]\nname = Bench\nemail = b@b\n[gc]\nauto = 0\n")
        os.environ["GIT_CONFIG_GLOBAL"] = str(scratch / "gitconfig")
        os.environ["XDG_STATE_HOME"] = str(scratch / "state")
        measure(args.only, source, scratch, args.rounds)


if __name__ == "__main__":
    main()
