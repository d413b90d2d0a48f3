#!/usr/bin/env python3
"""Score the evidence that an agent writes by the skill, blind to later history.

usage: measure_skill.py prepare|score CASES.json CLONES WORK [--first N]

`prepare` makes, in WORK, a clone of each case at `then` that has no later object, and a `dim` that
logs its arguments. Have an agent follow the skill in each, with WORK/bin first on its PATH.
`score` approves all that was proposed, brings in the code of `now` with the file of `then`, and
verifies. A line is flagged if evidence fails that the agent proposed for it, or that dim derived
from it. CLONES has each repository at OWNER+NAME/repo.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from dimag import Project, Result
from dimag.model.evidence import Evidence

Case = dict[str, Any]
_LOGGER = """#!{python}
import json, os, sys
if sys.argv[1:2] == ["propose"]:
    with open(".git/proposed.jsonl", "a") as log:
        print(json.dumps(sys.argv[2:]), file=log)
os.execv(sys.executable, [sys.executable, "-m", "dimag", *sys.argv[1:]])
"""


def git(folder: Path, line: str, *, check: bool = True) -> str:
    command = ["git", "-c", "user.name=Trial", "-c", "user.email=trial@example.com"]
    done = subprocess.run(
        [*command, *shlex.split(line)], cwd=folder, capture_output=True, text=True, check=check
    )
    return done.stdout.strip()


def prepare(case: Case, source: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    git(folder, "init -q -b main")
    # Some mirrors lack their largest files, so objects are copied without asking for them all.
    walk = f"rev-list --objects --no-object-names --missing=allow-any {case['then']}"
    listed = f"{git(source, walk)}\n".encode()
    pack = subprocess.check_output(
        ["git", "pack-objects", "-q", "--stdout"], cwd=source, input=listed
    )
    subprocess.check_output(["git", "index-pack", "--stdin"], cwd=folder, input=pack)
    git(folder, f"update-ref HEAD {case['then']}")
    git(folder, "checkout -qf HEAD", check=False)


def flagged(case: Case, source: Path, folder: Path) -> tuple[set[int], set[int]]:
    """The lines that the agent's evidence flags, and those that the derived evidence does."""
    copy = folder.with_name(f"{folder.name}-later")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(folder, copy, symlinks=True)
    project, log = Project(copy), (copy / ".git/proposed.jsonl").read_text().splitlines()
    project.approve("all", force=True)
    failing_already = {
        piece.digest
        for it in project.verify().memories
        for piece, got in it.outcomes
        if got.result is Result.FAIL
    }
    (copy / ".git/objects/info/alternates").write_text(f"{source / 'objects'}\n")
    blob = git(copy, f"rev-parse HEAD:{case['file']}")
    git(copy, f"read-tree {case['now']}")
    git(copy, f"update-index --add --replace --cacheinfo 100644,{blob},{case['file']}")
    later = git(copy, f"commit-tree -p HEAD -m Later {git(copy, 'write-tree --missing-ok')}")
    git(copy, "read-tree HEAD")
    git(copy, f"checkout -qf -B main {later}", check=False)
    chosen, derived = set[int](), set[int]()
    for checked in project.verify().memories:
        first = checked.presence.line
        span = range(first, first + len(checked.presence.lines))
        for piece, outcome in checked.outcomes:
            if outcome.result is Result.FAIL and piece.digest not in failing_already:
                if piece.label:
                    derived.add(checked.presence.line_of(piece.label))
                else:
                    chosen |= _lines_named(piece, span, log) or {first}
    shutil.rmtree(copy)
    return chosen, derived


def _lines_named(piece: Evidence, span: range, log: list[str]) -> set[int]:
    """The lines of a rule for which the agent proposed this evidence."""
    named = []
    for words in map(json.loads, log):
        place = words[words.index("--updates") + 1] if "--updates" in words else ""
        number = place.rpartition(":")[2]
        if number.isdecimal() and int(number) in span:
            named.append((int(number), any(" ".join(it.split()) == str(piece) for it in words)))
    return {line for line, is_exact in named if is_exact} or {line for line, _ in named}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("step", choices=["prepare", "score"])
    for name in ("cases", "clones", "work"):
        parser.add_argument(name, type=lambda it: Path(it).resolve())
    parser.add_argument("--first", type=int, default=4)
    args = parser.parse_args()
    facts: dict[tuple[str, str], list[bool]] = {}
    lines: Counter[tuple[str, bool]] = Counter()
    for case in json.loads(args.cases.read_text())[: args.first]:
        name = case["repo"].replace("/", "+")
        source, folder = args.clones / name / "repo", args.work / name
        if args.step == "prepare":
            prepare(case, source, folder)
            print(folder, case["file"])
            continue
        chosen, derived = flagged(case, source, folder)
        for item in case["cases"]:
            hits = [item["line"] in chosen | derived, item["line"] in chosen]
            lines[item["label"], hits[0]] += 1
            if item["label"] == "became_false":
                known = facts.get((name, item["why"]), [False, False])
                facts[name, item["why"]] = [
                    old or new for old, new in zip(known, hits, strict=True)
                ]
            elif item["label"] == "still_true" and hits[0]:
                print("false alarm:", name, item["line"], "by the agent" * hits[1])
    if args.step == "prepare":
        (args.work / "bin").mkdir()
        (args.work / "bin/dim").write_text(_LOGGER.format(python=sys.executable))
        (args.work / "bin/dim").chmod(0o755)
        return
    for (name, why), (is_caught, _) in facts.items():
        if not is_caught:
            print("missed:", name, why)
    caught, by_agent = (sum(hits) for hits in zip(*facts.values(), strict=True))
    right, wrong = lines["became_false", True], lines["still_true", True]
    print(
        f"recall {caught / len(facts):.2f} ({caught}/{len(facts)}; {by_agent} by the agent's own)"
    )
    true_lines = wrong + lines["still_true", False]
    print(f"precision {right / (right + wrong):.2f} ({wrong} of {true_lines} true lines flagged)")


if __name__ == "__main__":
    main()
