"""Times `dim lint` and `dim import`."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import generated
from benchmarks.timing import DIM, Timing, git, medians, report_seconds, run

LINT = {"cold": 3, "unchanged": 0.3}
LINT_MB = 200
IMPORT = {"first": 5, "repeated": 1.4}


def linting(folder: Path, rounds: int) -> None:
    broken = generated.build(folder)
    _settle(folder)

    def cold() -> Timing:
        shutil.rmtree(folder / ".git/dimag")
        return run(folder, DIM, "lint")

    # A time means little unless the work was done.
    found = _answer(folder, "lint")
    stale = {it["line"] for it in found["findings"] if it["level"] == "stale"}
    if stale != broken:
        sys.exit(
            f"lint missed lines {sorted(broken - stale)}, and flagged {sorted(stale - broken)}"
        )
    print(
        f"Lint of {generated.LINES} lines ({found['summary']['checked']} checked, {len(stale)} "
        f"stale) among {generated.FILES:,} files, against one `git grep`"
    )
    jobs = {
        "grep": lambda: run(folder, "git", "grep", "-n", generated.VARIABLE),
        "cold": cold,
        "unchanged": lambda: run(folder, DIM, "lint"),
    }
    times = medians(rounds, jobs)
    grep, peak = times["grep"][0], max(times[name][1] for name in LINT)
    for name, target in LINT.items():
        ratio = f"{times[name][0] / grep:6.1f} x {grep * 1000:.0f} ms   "
        report_seconds(name, times[name], target, ratio)
    missed = "" if peak <= LINT_MB else "   MISSED"
    print(f"  {'peak memory':35} {peak:5.0f} MB   at most {LINT_MB} MB{missed}")


def importing(source: Path, folder: Path, rounds: int) -> None:
    def clone() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        git(folder.parent, "clone", "--quiet", "--shared", str(source), folder.name)
        _settle(folder)

    def first() -> Timing:
        clone()
        return run(folder, DIM, "import")

    times = medians(rounds, {"first": first, "repeated": lambda: run(folder, DIM, "import")})
    if not (rules := len(_answer(folder, "review", "list")["items"])):
        sys.exit(f"{source} has no instruction file to import")
    print(f"Import of {rules:,} rules")
    for name, target in IMPORT.items():
        report_seconds(name, times[name], target)


def _settle(folder: Path) -> None:
    """git rereads every file that is as new as its index."""
    time.sleep(1)
    git(folder, "status", "--short")


def _answer(folder: Path, *args: str) -> dict:
    done = subprocess.run([DIM, *args, "--json"], cwd=folder, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 2):
        sys.exit(f"dim {' '.join(args)} exited {done.returncode}")
    return json.loads(done.stdout)
