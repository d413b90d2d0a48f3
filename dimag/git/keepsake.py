"""A commit of the work tree as it is, to compare with later. No ref points at it."""

import time
from collections.abc import Collection

from dimag.git import trees
from dimag.git.repository import Repository
from dimag.git.worktree import UnstagedSnapshot
from dimag.model.values import Oid

_MAX_FILES, _MAX_BYTES = 5000, 1 << 20


def commit_of_work_tree(repo: Repository, but: Collection[str] = ()) -> Oid | None:
    """The files in `but` are as HEAD has them, and so are those that are too large to be code."""
    now = UnstagedSnapshot(repo)
    paths = [path for path in (*now.edits, *now.new_files) if path not in but][:_MAX_FILES]
    if not paths:
        return repo.head
    gone = [path for path in paths if not (repo.root / path).exists()]
    files = [path for path in paths if _is_small_file(repo, path)]
    names = "".join(f"{path}\n" for path in files).encode(errors="surrogateescape")
    blobs = repo.git.text("hash-object", "-w", "--stdin-paths", stdin=names).split()
    modes = (
        trees.EXECUTABLE if (repo.root / path).stat().st_mode & 0o100 else trees.FILE
        for path in files
    )
    entries = dict(zip(files, map(trees.Entry, modes, map(Oid, blobs)), strict=True))
    objects = repo.objects
    tree = trees.edit_tree(
        objects, trees.tree_of(objects, repo.head), dict.fromkeys(gone) | entries
    )
    parents = [repo.head] if repo.head else []
    return trees.write_commit(objects, tree, parents, repo.author, time.time(), "Work tree")


def _is_small_file(repo: Repository, path: str) -> bool:
    file = repo.root / path
    is_plain = file.is_file() and not file.is_symlink() and "\n" not in path and path[0] != '"'
    return is_plain and file.stat().st_size <= _MAX_BYTES
