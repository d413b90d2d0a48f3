"""Putting back a memory that arrived broken, from the history that came with it.

A clone that had the valid version keeps it when it merges. This is for one that did not.
"""

from contextlib import closing, suppress

from dimag.git import changes, trees
from dimag.git.repository import Repository
from dimag.git.trees import Entry
from dimag.model.errors import DimError
from dimag.model.schema import NEEDS_NEWER
from dimag.model.values import Oid
from dimag.store import document_store
from dimag.store.database import Warn
from dimag.store.layout import aside
from dimag.store.memory_index import MemoryIndex
from dimag.store.refs import MEMORIES, StoreRef

_MAX_FILES, _MAX_VERSIONS = 100, 20


def heal(repo: Repository, warn: Warn) -> None:
    objects, store_ref = repo.objects, StoreRef(repo, MEMORIES)
    warnings: list[str] = []
    index = MemoryIndex(repo, warnings.append)
    with closing(index.database):
        # Going back from a newer format would undo the upgrade of whoever wrote it.
        broken = [path for path, why in index.set_aside().items() if NEEDS_NEWER not in why]
    broken = [path for path in broken if path.startswith("memories/")][:_MAX_FILES]
    healed: dict[str, Entry] = {}

    def step(tip: Oid | None) -> Oid | None:
        tree = trees.tree_of(objects, tip)
        for path in broken:
            now, valid = trees.find(objects, tree, path), tip and _last_valid(repo, tip, path)
            if now and valid and now != valid:
                healed.update({path: valid, aside(path, now.oid): now})
        if not (tip and healed):
            return None
        return store_ref.commit(trees.edit_tree(objects, tree, healed), [tip], "Restore")

    if broken:
        store_ref.advance(step)
    # The broken version of a healed memory gets its one warning under its new name.
    for warning in warnings:
        if not any(path in warning for path in healed):
            warn(warning)


def _last_valid(repo: Repository, tip: Oid, path: str) -> Entry | None:
    objects = repo.objects
    edits = changes.touching(repo, tip, path, most=_MAX_VERSIONS)
    for edit in edits:
        with suppress(DimError):
            entry = trees.find(objects, trees.tree_of(objects, edit.id), path)
            if entry and document_store.read(objects, path, entry):
                return entry
    return None
