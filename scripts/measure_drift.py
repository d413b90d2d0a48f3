#!/usr/bin/env python3
"""Measure how much real drift in instruction files `dim import` and `dim verify` catch.

    scripts/measure_drift.py CASES CLONES

CASES is a JSON list of {repo, file, old, new, refs: [{text, at_old, at_new}]}. CLONES is a folder
with a clone of each repository, called `name` or `owner+name`; they are left as they are. For each
case it imports the file at `old`, approves everything, checks out `new` with the file as it was at
`old`, and verifies. Exits 1 on a missed target.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

RECALL, PRECISION = 0.85, 0.95


def git(folder: Path, *args: str) -> None:
    subprocess.run(["git", *args], cwd=folder, check=True, capture_output=True)


def dim(folder: Path, *args: str) -> str:
    command = [sys.executable, "-P", "-m", "dimag", *args]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 2):
        sys.exit(f"dim {' '.join(args)} failed:\n{done.stderr}")
    return done.stdout


def clone_of(repo: str, clones: Path) -> Path:
    for name in (repo.replace("/", "+"), repo, repo.partition("/")[2]):
        if (clones / name).is_dir():
            return (clones / name).resolve()
    sys.exit(f"{clones} has no clone of {repo}")


def results(case: dict, clone: Path) -> tuple[dict[str, set[str]], float]:
    """The results at `new` for each label, and the seconds that the import took."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        git(folder, "clone", "--quiet", "--shared", "--no-checkout", str(clone), ".")
        git(folder, "checkout", "--quiet", "--detach", case["old"])
        started = time.monotonic()
        dim(folder, "import", case["file"])
        seconds = time.monotonic() - started
        dim(folder, "review", "approve", "all")
        file = folder / case["file"]
        text = file.read_bytes()
        git(folder, "checkout", "--quiet", "--detach", case["new"])
        # A rule whose line has since been mended no longer applies, and would not be checked.
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text)
        report = json.loads(dim(folder, "verify", "--json"))
    by_label = defaultdict(set)
    for memory in report["memories"]:
        for piece in memory["evidence"]:
            by_label[piece["label"]].add(piece["result"])
    return by_label, seconds


def score(case: dict, by_label: dict[str, set[str]]) -> Counter:
    tally = Counter()
    for reference in (it for it in case["refs"] if it["at_old"]):
        found = by_label.get(reference["text"], set())
        broke, flagged = not reference["at_new"], "FAIL" in found
        tally.update(references=1, covered=bool(found), broken=broke, flagged=flagged)
        tally.update(caught=broke and flagged)
        if broke != flagged or not found:
            problem = "missed" if broke else "false alarm" if flagged else "no evidence"
            print(f"  {problem}: {reference['text']}", file=sys.stderr)
    unlabelled = by_label.keys() - {it["text"] for it in case["refs"]}
    for label in sorted(it for it in unlabelled if "FAIL" in by_label[it]):
        print(f"  fails, and is not in the cases: {label}", file=sys.stderr)
    return tally


def row(name: str, tally: Counter) -> str:
    counts = (tally[key] for key in ("references", "covered", "broken"))
    shares = (
        f"{tally['caught'] / tally[key]:.2f} ({tally['caught']}/{tally[key]})"
        if tally[key]
        else "-"
        for key in ("broken", "flagged")
    )
    return f"| {' | '.join(map(str, (name, *counts, *shares)))} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", type=Path)
    arguments = parser.parse_args()
    tallies = defaultdict(Counter)
    for case in json.loads(arguments.cases.read_text()):
        by_label, seconds = results(case, clone_of(case["repo"], arguments.clones))
        print(f"{case['repo']} {case['file']}: imported in {seconds:.1f} s", file=sys.stderr)
        tallies[case["repo"]].update(score(case, by_label))
    total = sum(tallies.values(), Counter())
    print("| Repository | Live references | With evidence | Broke | Recall | Precision |")
    print("|---|---|---|---|---|---|")
    for name, tally in [*tallies.items(), ("All", total)]:
        print(row(name, tally))
    enough = max(RECALL * total["broken"], PRECISION * total["flagged"])
    return 0 if total["caught"] >= enough else 1


if __name__ == "__main__":
    sys.exit(main())
