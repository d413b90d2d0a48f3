"""Merging another clone's commit into one of our refs. There is never a conflict to stop at."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from dimag.git import trees
from dimag.git.ancestry import is_ancestor
from dimag.git.objects import Objects
from dimag.git.repository import Repository
from dimag.git.trees import Entry
from dimag.model.document import Document
from dimag.model.errors import FormatError
from dimag.model.history import unite
from dimag.model.values import Oid
from dimag.store import document_store, notes, purged
from dimag.store.layout import aside
from dimag.store.refs import HISTORY, MEMORIES, StoreRef
from dimag.sync.purge import first_message, journal


class _RefLayout(NamedTuple):
    """Which folders a ref has, and how two versions of one of its files combine."""

    folders: re.Pattern[str]
    read: Callable[[Objects, str, Entry], Any]
    combine: Callable[[Any, Any], Any]
    encode: Callable[[Any], bytes]


_LAYOUTS = {
    MEMORIES: _RefLayout(
        document_store.FOLDERS, document_store.read, Document.merge, document_store.encode
    ),
    HISTORY: _RefLayout(notes.FOLDERS, notes.read, lambda a, b: unite([*a, *b]), notes.encode),
}


def merge(repo: Repository, ref: str, theirs: Oid) -> bool:
    """Tells whether our ref moved."""
    store_ref, objects = StoreRef(repo, ref), repo.objects

    def step(ours: Oid | None) -> Oid | None:
        if ours is None:
            return theirs
        tree_of = {tip: trees.tree_of(objects, tip) for tip in (ours, theirs)}
        # Even a descendant is united with what we have, since absence never deletes.
        tree = _union(objects, _LAYOUTS[ref], tree_of[ours], tree_of[theirs])
        parents = list(tree_of)
        if ref == MEMORIES and (gone := purged.marks(objects, tree)):
            tree = purged.erase(objects, tree, gone)
            # A history that has not heard of a purge still holds the text, so it is left behind.
            unheard = {tip: gone - purged.marks(objects, tree_of[tip]) for tip in parents}
            parents = [tip for tip in parents if not unheard[tip]]
            if unheard[ours]:
                journal(repo, unheard[ours], ours)
        for tip in parents:
            others = (other for other in parents if other != tip)
            if tree_of[tip] == tree and all(is_ancestor(repo, other, tip) for other in others):
                return tip
        message = "Merge" if parents else first_message(repo, "Merge", list(tree_of))
        return store_ref.commit(tree, parents, message)

    return store_ref.advance(step)


def _union(objects: Objects, layout: _RefLayout, ours: Oid | None, theirs: Oid | None) -> Oid:
    """Only files that both sides have, and that differ, are read."""
    changes: dict[str, Entry | None] = {}
    for path, left, right in trees.differences(objects, ours, theirs, layout.folders.fullmatch):
        losers = []
        if layout.folders.fullmatch(path):
            # A file that stands where the format has a folder makes way for it.
            losers = [left, right]
            if left:
                changes[path] = None
        elif left and right:
            changes[path], *losers = _resolve(objects, layout, path, *sorted((left, right)))
        elif right:
            changes[path] = right
        changes |= {aside(path, loser.oid): loser for loser in losers if loser}
    return trees.edit_tree(objects, ours, changes)


def _resolve(
    objects: Objects, layout: _RefLayout, path: str, first: Entry, second: Entry
) -> tuple[Entry, Entry | None]:
    """What goes at the path, and what, if anything, is set aside."""
    valid = {}
    for entry in (first, second):
        with suppress(FormatError):
            valid[entry] = layout.read(objects, path, entry)
    if len(valid) < 2:
        return (second, first) if second in valid else (first, second)
    combined = layout.combine(*valid.values())
    for entry, content in valid.items():
        if content == combined:
            return entry, None
    try:
        return Entry(trees.FILE, objects.write("blob", [layout.encode(combined)])[0]), None
    except FormatError:
        return first, second
