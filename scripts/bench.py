#!/usr/bin/env python3
"""Times `dim` against its targets.

    scripts/bench.py CLONE [--rounds N] [--only verify,scale,large,start,lint,import]

CLONE is only read; the work is done in temporary clones of it. `lint` generates a repository
instead. `import` needs a CLONE with instruction files, so it runs only when it is named. Whole
processes are timed, interleaved, and medians are reported. docs/performance.md has the figures.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import instructions, verifying
from benchmarks.verifying import Bench

PARTS = ("verify", "scale", "large", "start", "lint", "import")


def parts(text: str) -> set[str]:
    if unknown := set(text.split(",")) - set(PARTS):
        raise argparse.ArgumentTypeError(f"no part '{min(unknown)}'; choose from {','.join(PARTS)}")
    return set(text.split(","))


def measure(only: set[str], source: Path, scratch: Path, rounds: int) -> None:
    if only & {"verify", "large", "scale"}:
        usual = Bench(source, scratch / "usual", 1000)
    if "verify" in only:
        verifying.against_the_loop(usual, rounds)
    if "large" in only:
        padded = Bench(source, scratch / "padded", 1000, 50_000)
        verifying.in_a_large_repository(usual, padded, rounds)
    if "scale" in only:
        small = Bench(source, scratch / "small", 100)
        large = Bench(source, scratch / "large", 10_000)
        verifying.at_scale(small, usual, large, rounds)
    if "start" in only:
        verifying.starting_up(scratch, rounds)
    if "lint" in only:
        instructions.linting(scratch / "generated", rounds)
    if "import" in only:
        instructions.importing(source, scratch / "imported", rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", type=parts, default="verify,scale,large,start,lint")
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
