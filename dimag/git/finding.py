"""Which work tree a path lies in. No git is started."""

import os
from pathlib import Path


def work_tree_of(path: Path, seen_from: Path) -> Path | None:
    """A submodule counts as part of the outer work tree, unless it is seen from within."""
    real, viewer = Path(os.path.realpath(path)), Path(os.path.realpath(seen_from))
    for folder in (real, *real.parents):
        mark = folder / ".git"
        if os.path.lexists(mark) and (viewer.is_relative_to(folder) or not _is_submodule(mark)):
            return folder
    return None


def _is_submodule(mark: Path) -> bool:
    return mark.is_file() and b"/modules/" in mark.read_bytes().partition(b"/worktrees/")[0]
