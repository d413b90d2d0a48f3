"""Where a path that is gone has been renamed to."""

import posixpath
from collections.abc import Mapping
from functools import partial

from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.snapshot import Snapshot
from dimag.model.evidence import Finding
from dimag.model.paths import fixed_part, is_under

_MAX_HOPS = 8


def destination(path: str, renames: Mapping[str, str]) -> str | None:
    """A folder went wherever most of its files did."""
    if path in renames:
        return renames[path]
    folders = [
        new.removesuffix(old[len(path) :])
        for old, new in renames.items()
        if is_under(old, path) and new.endswith(old[len(path) :])
    ]
    return max(folders, key=folders.count, default=None)


def renamed(glob: str, context: CheckContext) -> str | None:
    """Follow a path, or a glob's folder, through staged and committed renames."""
    start = path = fixed_part(glob)
    tip = context.snapshot.commit
    if tip is None or context.snapshot.under(start):
        return None
    for _ in range(_MAX_HOPS):
        if context.at(tip).tracks(path):
            before, renames = tip, context.renames_since(tip)
        elif last := changes.last_changes(context.repo, tip, [path], 1):
            before = context.repo.resolve(f"{last[0]}^") or tip
            renames = context.shared(
                ("renames in", *last), partial(changes.renames_in, context.repo, *last)
            )
        else:
            return None
        if not (place := _sure_destination(path, renames, context.at(before), context)):
            return None
        path = place
        if context.snapshot.under(path):
            return path + glob[len(start) :]
    return None


def _sure_destination(
    path: str, renames: Mapping[str, str], before: Snapshot, context: CheckContext
) -> str | None:
    if path in renames:
        return renames[path]
    if before.has_file(path):
        # git loses track of a file that was rewritten as it moved, but not of its whole folder.
        folder, name = posixpath.split(path)
        beside = folder and _sure_destination(folder, renames, before, context)
        place = f"{beside}/{name}"
        is_new = beside and context.snapshot.has_file(place) and not before.has_file(place)
        return place if is_new and place not in renames.values() else None
    if not (place := destination(path, renames) or ""):
        return None
    # A few files that look like those of another folder do not make a move.
    files = before.under(path)
    arrived = sum(
        is_under(renames.get(it, ""), place)
        or context.snapshot.has_file(place + it.removeprefix(path))
        for it in files
    )
    return place if arrived * 2 >= len(files) else None


def was_there(path: str, context: CheckContext) -> bool:
    """Whether a path is gone that this history once had."""
    tip = context.snapshot.commit
    if tip is None or context.snapshot.under(path):
        return False
    return bool(changes.last_changes(context.repo, tip, [path], 1))


def missing(glob: str, context: CheckContext) -> Finding:
    """For a path or glob that matches nothing."""
    place = renamed(glob, context)
    return Finding(glob, expected=glob, found=place or "", replacement=place)


def describe(gone: Finding) -> str:
    if gone.replacement:
        return f"{gone.path} was renamed to {gone.replacement}"
    return f"no tracked file matches {gone.path}"
