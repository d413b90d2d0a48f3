#!/usr/bin/env python3
"""Measure how well recall, briefs and the prompt search find the memories that answer a query.

    scripts/measure_recall.py CASES [--semantic [FOLDER]] [--misses]

CASES is JSON: {memories: [{key, claim, kind}], queries: [{query, type, relevant: [key]}]}. A query
with nothing relevant should get no answer. It measures by words, and with `--semantic` again with
the model. Exits 1 if the model misses its target.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any

from dimag import Project
from dimag.git.repository import Repository
from dimag.model.errors import DimError
from dimag.recall.search import about
from dimag.session import Assessed, Session

TARGET, FIRST, FOR_A_PROMPT, BRIEF_TOKENS = 0.80, 5, 3, 600


def stocked(folder: Path, memories: list[dict[str, str]]) -> Project:
    for args in ("init -q", "config user.name Ada", "config user.email ada@example.com"):
        subprocess.run(["git", *args.split()], cwd=folder, check=True)
    project = Project(folder)
    records = [{"claim": it["claim"], "kind": it["kind"]} for it in memories]
    project.import_records(json.dumps(records).encode(), "cases.json", force=True)
    return project


def measure(
    title: str, cases: dict[str, Any], ask: Callable[[str], list[Assessed]], misses: bool
) -> tuple[float, float]:
    """Prints a line, and returns the recall and the share of unanswerable queries silenced."""
    keys = {it["claim"]: it["key"] for it in cases["memories"]}
    by_type, silent, right, told, missed = defaultdict(list), [], 0, 0, []
    for case in cases["queries"]:
        found, relevant = [keys[it.memory.claim] for it in ask(case["query"])], case["relevant"]
        hits = len(set(found) & set(relevant))
        right, told = right + hits, told + len(found)
        if relevant:
            by_type[case["type"]].append(hits / len(relevant))
        else:
            silent.append(not found)
        if hits < len(relevant) or (found and not relevant):
            missed.append(f"    {case['query'][:70]!r}: wanted {relevant}, got {found[:FIRST]}")
    recall = fmean([share for shares in by_type.values() for share in shares] or [0])
    types = ", ".join(f"{name} {fmean(shares):.2f}" for name, shares in by_type.items())
    print(
        f"{title:24} recall {recall:.3f} ({types}); {right} of {told} told are relevant; "
        f"silent on {sum(silent)} of {len(silent)}",
        *(missed if misses else ()),
        sep="\n",
    )
    return recall, fmean(silent or [1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("--semantic", nargs="?", const="", metavar="FOLDER")
    parser.add_argument("--misses", action="store_true", help="list the queries that go wrong")
    options = parser.parse_args()
    try:
        cases = json.loads(options.cases.read_bytes())
    except (OSError, ValueError) as error:
        parser.error(f"cannot read {options.cases}: {error}")

    with tempfile.TemporaryDirectory() as folder:
        project = stocked(Path(folder), cases["memories"])

        def recalled(query: str) -> list[Assessed]:
            return project.recall(query, limit=FIRST)

        def briefed(query: str) -> list[Assessed]:
            return project.brief(task=query, max_tokens=BRIEF_TOKENS).told

        def prompted(query: str) -> list[Assessed]:
            with closing(Session(Repository(Path(folder)), print)) as session:
                return about(session, query, FOR_A_PROMPT)

        measure("prompt", cases, prompted, options.misses)
        measure("brief without a task", cases, lambda _: briefed(""), False)
        measure("brief, by words", cases, briefed, False)
        measure(f"recall@{FIRST}, by words", cases, recalled, options.misses)
        if options.semantic is None:
            return 0
        project.enable_semantic(Path(options.semantic).absolute() if options.semantic else None)
        measure("brief, with the model", cases, briefed, False)
        recall, silenced = measure(
            f"recall@{FIRST}, with the model", cases, recalled, options.misses
        )
    return int(recall < TARGET or silenced <= 0.5)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except DimError as error:
        sys.exit(f"{error.message}. {error.hint}")
