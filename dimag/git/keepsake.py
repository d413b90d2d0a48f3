"""Commits of a work tree as it is or would be, to compare with later. No ref points at them."""

import os
import time
from collections.abc import Collection, Iterable, Mapping, Sequence

from dimag.git import trees
from dimag.git.repository import Repository
from dimag.git.snapshot import MAX_FILE_BYTES
from dimag.git.worktree import UnstagedSnapshot
from dimag.model.values import Oid

_MAX_FILES, _MAX_NEW_BYTES = 5000, 1 << 20


def commit_of_work_tree(repo: Repository, but: Collection[str] = ()) -> Oid | None:
    """The files in `but` are as HEAD has them, and so are those that are too large to be code."""
    now = UnstagedSnapshot(repo)
    paths = [path for path in (*now.edits, *now.new_files) if path not in but][:_MAX_FILES]
    if not paths:
        return repo.head
    gone = [path for path in paths if not (repo.root / path).exists()]
    limits = dict.fromkeys(now.edits, MAX_FILE_BYTES)
    files = [it for it in paths if _can_be_kept(repo, it, limits.get(it, _MAX_NEW_BYTES))]
    names = "".join(f"{path}\n" for path in files).encode(errors="surrogateescape")
    store = ("-c", "core.safecrlf=false", "hash-object", "-w", "--stdin-paths")
    blobs = repo.git.text(*store, stdin=names).split()
    modes = (
        trees.EXECUTABLE if (repo.root / path).stat().st_mode & 0o100 else trees.FILE
        for path in files
    )
    entries = dict(zip(files, map(trees.Entry, modes, map(Oid, blobs)), strict=True))
    return _commit_on(repo, [repo.head] if repo.head else [], dict.fromkeys(gone) | entries)


def overlaid(
    repo: Repository, bases: Sequence[Oid], changes: Iterable[tuple[Oid | None, Oid]]
) -> Oid:
    """The first base, with each file that differs between two commits as the second has it."""
    files: dict[str, trees.Entry | None] = {}
    for pair in changes:
        older, newer = (trees.tree_of(repo.objects, it) for it in pair)
        files |= {path: now for path, _, now in trees.differences(repo.objects, older, newer, bool)}
    return _commit_on(repo, bases, files) if files else bases[0]


def _commit_on(
    repo: Repository, parents: Sequence[Oid], files: Mapping[str, trees.Entry | None]
) -> Oid:
    objects = repo.objects
    tree = trees.edit_tree(objects, trees.tree_of(objects, next(iter(parents), None)), files)
    return trees.write_commit(objects, tree, parents, repo.author, time.time(), "Work tree")


def _can_be_kept(repo: Repository, path: str, most_bytes: int) -> bool:
    file = repo.root / path
    is_plain = file.is_file() and not file.is_symlink() and "\n" not in path and path[0] != '"'
    return is_plain and file.stat().st_size <= most_bytes and os.access(file, os.R_OK)
