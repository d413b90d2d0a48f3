#!/usr/bin/env python3
"""Measure the true and false alarms of `dim check` on real rules and real history.

    scripts/measure_rules.py RULES CLONES [--only REPO]… [--every-commit]

RULES is a file like scripts/rules.yaml. CLONES is a folder with a clone of each repository, called
`name` or `owner+name`; they are left as they are. For each repository it stores the rules at
`start`, and checks every first-parent commit up to `end` against its parent. Alarms that RULES has
no label for are shown with their findings. Exits 1 on a missed target, or if labels and alarms
differ.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import yaml
from measure_drift import clone_of

import dimag

EXPRESSED, FALSE_ALARMS = 27, 0
FITS = ("whole", "part", "proxy", "none")
COLUMNS = {
    "rules": "Rules",
    "true": "True alarms",
    "false": "False alarms",
    "no verdict": "No verdict",
}


def git(folder: Path, *args: str) -> list[str]:
    done = subprocess.run(["git", *args], cwd=folder, check=True, capture_output=True, text=True)
    return done.stdout.splitlines()


def note(text: str) -> None:
    print(text, file=sys.stderr)


def check_out(clone: Path, folder: Path, commit: str) -> None:
    """Leaves out the files that the clone lacks, as one with a limit on size does."""
    git(folder, "clone", "--quiet", "--shared", "--no-checkout", str(clone), ".")
    git(folder, "config", "user.name", "Replay")
    git(folder, "config", "user.email", "replay@example.com")
    objects = git(folder, "rev-list", "--objects", "--missing=print", "-1", commit)
    missing = {line[1:] for line in objects if line.startswith("?")}
    entries = (line.split(maxsplit=3) for line in git(folder, "ls-tree", "-r", commit))
    if absent := [f"!/{path}" for _, _, blob, path in entries if blob in missing]:
        git(folder, "sparse-checkout", "set", "--no-cone", "/*", *absent)
    git(folder, "checkout", "--quiet", "--detach", commit)


def store(project: dimag.Project, rules: list[dict]) -> dict[str, dict]:
    """The rules that have evidence, by the id of their memory."""
    stored = {}
    for rule in (it for it in rules if it["fit"] != "none"):
        written = project.remember(
            rule["rule"],
            evidence=rule["evidence"],
            counter=rule.get("counter", ()),
            allow_existing=rule.get("allow_existing", False),
        )
        stored[written.memory.id] = rule
        for text in written.notes:
            note(f"  {rule['at']}: {text}")
    for checked in project.verify().memories:
        for _, outcome in checked.outcomes:
            if outcome.result in (dimag.Result.FAIL, dimag.Result.UNKNOWN):
                sys.exit(f"{checked.memory.claim}: does not pass at the start: {outcome.detail}")
    return stored


def switch(project: dimag.Project, folder: Path, costly: dict[str, dict]) -> None:
    """Leaves in force those costly rules whose words are in a line that HEAD changed."""
    for memory_id, rule in costly.items():
        search = (f"-G{rule['words']}", "HEAD^", "HEAD", "--", rule.get("within", "."))
        if git(folder, "diff", "--name-only", "--no-renames", *search):
            project.reinstate(memory_id)
        else:
            project.refute(memory_id)


def replay(
    case: dict, clone: Path, *, every_commit: bool
) -> tuple[dict[str, dict], dict[str, Counter]]:
    """By rule: what each blamed commit was blamed for, and the reasons for having no verdict."""
    alarms, unsettled = defaultdict(dict), defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        check_out(clone, folder, case["start"])
        project = dimag.Project(folder)
        stored = store(project, case["rules"])
        costly = {key: it for key, it in stored.items() if "words" in it}
        span = f"{case['start']}..{case['end']}"
        commits = git(folder, "rev-list", "--first-parent", "--reverse", span)
        started = time.monotonic()
        for commit in commits:
            git(folder, "checkout", "--quiet", "--detach", commit)
            if not every_commit:
                switch(project, folder, costly)
            report = project.check(base=f"{commit}^")
            for it in report.broken:
                alarms[it.memory.claim][commit[:8]] = [outcome for _, outcome in it.outcomes]
            for it in report.unchecked:
                unsettled[it.memory.claim][it.outcomes[0][1].detail] += 1
        seconds = time.monotonic() - started
        note(f"  {len(stored)} rules on {len(commits)} commits in {seconds:.0f} s")
    return alarms, unsettled


def score(rule: dict, alarms: dict[str, list[dimag.Outcome]], unsettled: Counter) -> Counter:
    tally = Counter({"rules": 1, "no verdict": unsettled.total()})
    labels = rule.get("alarms", {})
    for commit, outcomes in alarms.items():
        if commit in labels:
            tally["true" if labels[commit][0] else "false"] += 1
            continue
        tally["mismatched"] += 1
        note(f"  no label: {rule['at']} {commit}")
        for outcome in outcomes:
            note(f"    {outcome.detail}")
            for finding in outcome.findings:
                note(f"      {finding.place}: {finding.text}")
    for commit in sorted(labels.keys() - alarms.keys()):
        tally["mismatched"] += 1
        note(f"  no longer an alarm: {rule['at']} {commit}")
    for reason, commits in unsettled.items():
        note(f"  no verdict on {commits} commits: {rule['at']}: {reason}")
    return tally


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def table(heading: str, tallies: dict[str, Counter]) -> None:
    print(row(heading, *COLUMNS.values()))
    print("|---" * (len(COLUMNS) + 1) + "|")
    for name, tally in tallies.items():
        print(row(name, *(tally[key] for key in COLUMNS)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rules", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", action="append", metavar="REPO", help="as owner/name")
    parser.add_argument("--every-commit", action="store_true", help="ignore `words`")
    arguments = parser.parse_args()
    by_repo, by_fit = defaultdict(Counter), {fit: Counter() for fit in FITS}
    for case in yaml.safe_load(arguments.rules.read_text()):
        if arguments.only and case["repo"] not in arguments.only:
            continue
        note(case["repo"])
        clone = clone_of(case["repo"], arguments.clones)
        alarms, unsettled = replay(case, clone, every_commit=arguments.every_commit)
        for rule in case["rules"]:
            tally = score(rule, alarms[rule["rule"]], unsettled[rule["rule"]])
            by_repo[case["repo"]].update(tally)
            by_fit[rule["fit"]].update(tally)
    total = sum(by_fit.values(), Counter())
    table("Repository", by_repo)
    print()
    table("Fit", by_fit | {"All": total})
    expressed = total["rules"] - by_fit["none"]["rules"]
    met = expressed >= EXPRESSED and total["false"] <= FALSE_ALARMS
    return 0 if met and not total["mismatched"] else 1


if __name__ == "__main__":
    sys.exit(main())
