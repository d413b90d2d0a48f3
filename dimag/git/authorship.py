"""What this clone's own records say of where commits came from. Authors' names play no part."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from dimag.git.ancestry import present
from dimag.git.repository import Repository
from dimag.model.values import Oid

Lines = set[tuple[str, bytes]]
"""Pairs of a path and a line of a diff, with its sign."""

_TYPED = re.compile(
    r"commit(?: \((?:initial|amend|merge)\))?:|revert:|(?:merge|pull)[^:]*: Merge made"
)
_REPLAYED = re.compile(r"(?:commit \()?cherry-pick|(?:rebase|pull)[^:]*\((?!start|abort)\w+\)")
_NOT_CODE = ("refs/dimag*", "refs/notes/*", "refs/stash", "refs/remotes/*/dimag/*")
_IN_PROGRESS = ("FETCH_HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "SQUASH_MSG")
_MAX_PATHS = 1000
_MAX_COMMITS, _MAX_RENAMES = 1000, 4


def made_here(repo: Repository) -> set[Oid]:
    """By `git commit` and the like, as opposed to those that were fetched, picked or applied."""
    return _logged(repo, _TYPED)


def replayed_here(repo: Repository) -> set[Oid]:
    """By a rebase or a cherry-pick, of whoever's work."""
    return _logged(repo, _REPLAYED)


def _logged(repo: Repository, kind: re.Pattern[str]) -> set[Oid]:
    walk = ("log", "-g", "--format=%H %gs", "HEAD", "--branches", "--")
    rows = (row.partition(" ") for row in (repo.git.maybe(*walk) or "").split("\n"))
    return {Oid(commit) for commit, _, action in rows if kind.match(action)}


def beyond(repo: Repository, tip: Oid, trunk: Oid | None, most: int) -> dict[Oid, bool]:
    """The commits of a tip that the trunk lacks, each with whether it is a merge."""
    rows = repo.git.text(
        "rev-list", "--parents", f"-{most}", tip, *([f"^{trunk}"] if trunk else [])
    )
    return {Oid(row[0]): len(row) > 2 for row in map(str.split, rows.splitlines())}


def off_the_trunk(
    repo: Repository, trunk: Oid | None, paths: Sequence[str], most: int
) -> list[Oid]:
    """The latest commits that change the paths, of all that this clone has been told of."""
    named = []
    for name in _IN_PROGRESS:
        with suppress(OSError):
            text = (repo.git_dir / name).read_text(errors="replace")
            named += re.findall(r"(?m)^(?:commit )?([0-9a-f]{40,64})\b(?!\t.*\t'refs/dimag/)", text)
    logged = repo.git.maybe("log", "-g", "--format=%H", "HEAD", "--branches", "--remotes", "--")
    tips = [*present(repo, map(Oid, named)), *set((logged or "").split())]
    walk = (
        "rev-list",
        "--stdin",
        "--full-history",
        f"-{most}",
        *(f"--exclude={it}" for it in _NOT_CODE),
        "--all",
    )
    limits = [it for it in paths if "\n" not in it] if len(paths) <= _MAX_PATHS else []
    given = "\n".join([*tips, *([f"^{trunk}"] if trunk else []), "--", *limits, ""])
    listed = repo.git.text("--literal-pathspecs", *walk, stdin=os.fsencode(given))
    return [Oid(it) for it in listed.split()]


def former_names(repo: Repository, tip: Oid, paths: Sequence[str]) -> set[tuple[str, str]]:
    """Each name that one of the files had in a tip's recent history, with the file's path."""
    horizon = repo.resolve(f"{tip}~{_MAX_COMMITS}")
    walk = ("log", "--first-parent", "--no-renames", "--no-follow", "--diff-filter=A", "-s")
    walk_from = ("--no-show-signature", "--format=%H", f"{horizon}..{tip}" if horizon else tip)
    diff = ("diff-tree", "--stdin", "--no-commit-id", "-r", "-m", "-z", "-M", "--diff-filter=R")
    found: set[tuple[str, str]] = set()
    latest = {(path, path) for path in paths}
    for _ in range(_MAX_RENAMES):
        if not (names := {name for name, _ in latest}):
            break
        limits = names if len(names) <= _MAX_PATHS else ()
        adding = repo.git.run("--literal-pathspecs", *walk, *walk_from, "--", *limits)
        listed = repo.git.run(*diff, "--name-status", stdin=adding) if adding else b""
        fields = os.fsdecode(listed).split("\0")[:-1]
        before = defaultdict(list)
        for old, new in zip(fields[1::3], fields[2::3], strict=True):
            before[new].append(old)
        latest = {(old, path) for name, path in latest for old in before[name]} - found
        found |= latest
    return found


def changed_lines(
    repo: Repository, commits: Iterable[Oid], paths: Sequence[str] = ()
) -> dict[Oid, Lines]:
    """A merge counts for the lines that none of its parents has."""
    names = "".join(f"{commit}\n" for commit in commits).encode()
    shown = ("--stdin", "--root", "-r", "--cc", "-U0", "--text", "--no-renames", "--no-prefix")
    plain = (
        "--no-color",
        "--no-ext-diff",
        "--no-textconv",
        "--",
        *(paths if len(paths) <= _MAX_PATHS else ()),
    )
    options = ("--literal-pathspecs", "-c", "core.quotePath=false", "diff-tree", *shown, *plain)
    found: dict[Oid, Lines] = defaultdict(set)
    commit, path, signs = Oid(""), "", 0
    for line in repo.git.run(*options, stdin=names).split(b"\n") if names else ():
        if re.fullmatch(rb"[0-9a-f]{40,64}", line):
            commit, signs = Oid(line.decode()), 0
        elif line.startswith(b"diff --"):
            both = line.split(b" ", 2)[2]
            path, signs = _unquoted(both[: len(both) // 2] if b"--git" in line[:10] else both), 0
        elif line.startswith(b"@@"):
            signs = line.index(b" ") - 1
        elif signs and line[:signs] in (b"+" * signs, b"-" * signs):
            found[commit].add((path, line[:1] + line[signs:].strip()))
        elif not signs and line.startswith((b"new ", b"deleted ")):
            found[commit].add((path, line))
    return found


def _unquoted(path: bytes) -> str:
    is_quoted = path.startswith(b'"')
    return os.fsdecode(path[1:-1].decode("unicode_escape").encode("latin-1") if is_quoted else path)
