#!/usr/bin/env python3
"""Measure CODE_REF on any clone. All the work is done in a temporary copy of it.

    measure_code_ref.py history CLONE     # against Python's own `ast`, beside COMMIT_REF
    measure_code_ref.py reformat CLONE --formatter ruff
    measure_code_ref.py reformat CLONE --formatter prettier --program path/to/prettier

Exits 1 if a target is missed. docs/code-evidence.md has the method and the figures.
"""

import argparse
import ast
import random
import subprocess
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from pathlib import Path

from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.git.repository import Repository
from dimag.git.snapshot import CommitSnapshot
from dimag.model.errors import DimError
from dimag.model.evidence import Result

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
FORMATTERS = {
    "ruff": (
        (".py",),
        "format --isolated --no-cache --line-length 60 --config format.quote-style='{quotes}'",
    ),
    "prettier": (
        (".ts", ".tsx", ".js", ".jsx"),
        "--write --no-config --no-editorconfig --ignore-path= --log-level error --print-width 60 "
        "--single-quote={single} --jsx-single-quote={single} --no-semi --trailing-comma all "
        "--arrow-parens always --quote-props consistent",
    ),
}


def git(folder, *args):
    return subprocess.run(["git", "-C", folder, *args], check=True, capture_output=True).stdout


def scene_at(repo, revision):
    def no_gate():
        raise AssertionError("this evidence runs no command")

    return CheckContext(CommitSnapshot(repo, repo.commit(revision)), no_gate)


def files_at(folder, revision, suffixes):
    rows = git(folder, "ls-tree", "-r", "-z", revision).decode().split("\0")[:-1]
    paths = [row.partition("\t")[2] for row in rows if row.startswith("100")]
    return [path for path in paths if path.endswith(suffixes)]


def oracle(folder, revision):
    """{(path, qualified name): its dumps without docstrings}, and the files `ast` rejects.

    It shares no code with dim.
    """
    functions, rejected = defaultdict(list), set()
    for path in files_at(folder, revision, (".py",)):
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(git(folder, "show", f"{revision}:{path}"))
        except SyntaxError:
            rejected.add(path)
            continue
        for node in ast.walk(tree):
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and ast.get_docstring(node) is not None:
                del node.body[0]
        for name, function in functions_in(tree, ""):
            functions[path, name].append(ast.dump(function))
    return dict(functions), rejected


def functions_in(node, prefix):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            yield prefix + child.name, child
        elif isinstance(child, ast.ClassDef):
            yield from functions_in(child, f"{prefix}{child.name}.")
        else:
            yield from functions_in(child, prefix)


def fate(key, before, after):
    if key in after:
        return "untouched" if after[key] == before[key] else "changed"
    # The same function in a file that did not have it is a move.
    arrivals = (
        other for other in after if other[1] == key[1] and before.get(other) != after[other]
    )
    return "moved" if any(after[other] == before[key] for other in arrivals) else "changed"


def share(part, whole):
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "0/0"


def history(folder, options):
    line = git(folder, "rev-list", "--first-parent", "HEAD").decode().split()
    back = min(options.back, len(line) - 1)
    (before, _), (after, rejected) = oracle(folder, line[back]), oracle(folder, "HEAD")
    keys = sorted(key for key in before if key[0] not in rejected)
    if not keys:
        sys.exit(f"There is no Python function {back} commits back.")
    sample = random.Random(options.seed).sample(keys, min(options.sample or len(keys), len(keys)))
    fates = {key: fate(key, before, after) for key in sample}
    counts = Counter(fates.values())
    same = counts["untouched"] + counts["moved"]
    print(
        f"{line[back][:8]}..{line[0][:8]}: {back} commits, {len(sample)} of {len(keys)} functions"
    )
    print(f"oracle: {dict(sorted(counts.items()))}; {len(rejected)} files that ast cannot read")
    repo = Repository(folder)
    then, now = scene_at(repo, line[back]), scene_at(repo, "HEAD")
    met = True
    for kind, form in ("CODE_REF", "{0}::{1}"), ("COMMIT_REF", line[back] + ":{0}"):
        tally = Counter()
        for key, truth in fates.items():
            try:
                outcome = registry.check(registry.prepare(f"{kind}:{form.format(*key)}", then), now)
                result, detail = outcome.result, outcome.detail
            except DimError as error:
                result, detail = Result.UNKNOWN, f"refused: {error.message}"
            if result is (Result.FAIL if truth == "changed" else Result.PASS):
                continue
            error = {Result.PASS: "missed", Result.FAIL: "false alarm"}.get(result, "unknown")
            tally[error] += 1
            tally["unreported"] += truth == "changed"
            if kind == "CODE_REF":
                print(f"  {error}: {'::'.join(key)} is {truth}: {detail}")
        print(
            f"{kind:<10}  missed {share(tally['missed'], counts['changed'])}  "
            f"false alarms {share(tally['false alarm'], same)}  unknown {tally['unknown']}"
        )
        if kind == "CODE_REF":
            met = not tally["unreported"] and tally["false alarm"] <= 0.02 * same
    return met


def reformat(folder, options):
    suffixes, arguments = FORMATTERS[options.formatter]
    paths = files_at(folder, "HEAD", suffixes)
    if not paths:
        sys.exit(f"There is no file for {options.formatter} to format.")
    git(folder, "checkout", "-q", "--detach", "HEAD")
    text = b"".join((folder / path).read_bytes() for path in paths)
    single = text.count(b'"') > text.count(b"'")
    arguments = arguments.format(
        quotes="single" if single else "double", single=str(single).lower()
    )
    # A file that the formatter rejects stays as it was, and the count below shows it.
    command = [options.program or options.formatter, *arguments.split(), *paths]
    subprocess.run(command, cwd=folder, check=False, stdout=subprocess.DEVNULL)
    changed = set(git(folder, "diff", "--name-only", "-z").decode().split("\0")[:-1])
    if not changed:
        sys.exit(f"{options.formatter} changed nothing.")
    identity = ("-c", "user.name=Measure", "-c", "user.email=measure@example.com")
    git(folder, *identity, "commit", "-qam", "Reformat", "--no-verify", "--no-gpg-sign")
    repo = Repository(folder)
    then, now = scene_at(repo, "HEAD~1"), scene_at(repo, "HEAD")
    sources = then.sources
    names = {(p, it.name) for p in paths if sources.has(p) for it in sources.outline(p).definitions}
    size = min(options.sample or len(names), len(names))
    tally = Counter()
    for path, name in sorted(random.Random(options.seed).sample(sorted(names), size)):
        try:
            written = registry.prepare(f"CODE_REF:{path}::{name}", then)
        except DimError as error:
            tally["refused"] += 1
            print(f"  refused: {path}::{name}: {error.message}")
            continue
        outcome, code = registry.check(written, now), registry.type_named("CODE_REF")
        old, new = (code.excerpt(written, context) for context in (then, now))
        tally["rewritten"] += not new or old.text != new.text
        tally["whole file"] += path in changed
        tally[outcome.result] += 1
        if outcome.result is not Result.PASS:
            print(f"  {outcome.result}: {path}::{name}: {outcome.detail}")
    total = size - tally["refused"]
    print(f"{then.snapshot.commit[:8]}: {options.formatter} {arguments}")
    print(f"changed {len(changed)} of {len(paths)} files, and the text of", end=" ")
    print(f"{tally['rewritten']} of {total} definitions; {tally['refused']} refused")
    print(f"CODE_REF    stale {share(tally[Result.FAIL], total)}  unknown {tally[Result.UNKNOWN]}")
    print(f"whole file  stale {share(tally['whole file'], total)}")
    return tally[Result.FAIL] <= 0.01 * total


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["history", "reformat"])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--back", type=int, default=300, help="first-parent commits (300)")
    parser.add_argument("--sample", type=int, help="0 for all (history: 200, reformat: all)")
    parser.add_argument("--formatter", choices=list(FORMATTERS), default="ruff")
    parser.add_argument("--program", help="the formatter's full path, if it is not on PATH")
    options = parser.parse_args()
    if options.sample is None and options.measure == "history":
        options.sample = 200
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch).resolve() / "copy"
        git(".", "clone", "-q", "--shared", options.clone, copy)
        met = (history if options.measure == "history" else reformat)(copy, options)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
