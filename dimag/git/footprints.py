"""Which tracked paths may have changed since an earlier look at the work tree."""

import os
from collections.abc import Callable

from dimag.git.program import OFFLINE
from dimag.git.repository import Repository
from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.values import Json, Oid

_FEW_WATCHED = 2000


def look(
    work_tree: WorkTreeSnapshot,
    stamp: Callable[[str], str | None],
    watched: Callable[[int], list[str]],
) -> Json:
    """What to keep for next time. A file without a `stamp` will count as changed then.

    Stamps catch what git does not tell of, such as a new mode or other line ends. Where there are
    too many files for that, the `watched` ones get them, if they are no more than a number.
    """
    stamps = {path: stamp(path) for path in work_tree.paths_if_few() or watched(_FEW_WATCHED)}
    unsure = {*work_tree.edits, *work_tree.unwatched(), *(it for it in stamps if not stamps[it])}
    return {"head": work_tree.repo.head, "unsure": sorted(unsure), "stamps": stamps}


def since(then: Json, now: Json, work_tree: WorkTreeSnapshot) -> set[str] | None:
    """None if there is no telling, as when the earlier commit is gone."""
    changed = {*then["unsure"], *now["unsure"]}
    if then["stamps"] != now["stamps"]:
        changed.update(path for path, _ in then["stamps"].items() ^ now["stamps"].items())
    if then["head"] != now["head"]:
        if (paths := between(work_tree.repo, then["head"], now["head"])) is None:
            return None
        changed.update(paths)
    return changed


def between(repo: Repository, old: Oid | None, new: Oid | None) -> list[str] | None:
    """The paths that differ. None if either commit is missing."""
    if not (old and new):
        return None
    options = ("-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none")
    done = repo.git.with_environment(**OFFLINE).attempt("diff-tree", *options, old, new, "--")
    return None if done.returncode else os.fsdecode(done.stdout).split("\0")[:-1]
