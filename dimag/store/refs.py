"""One of dim's refs, and the only way that it moves."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from dimag import disk
from dimag.git import trees
from dimag.git.objects import RefLockedError
from dimag.git.repository import Repository
from dimag.model.values import Oid

MEMORIES = "refs/dimag/memories"
HISTORY = "refs/dimag/history"
PROPOSALS = "refs/dimag-local/proposals"

# git holds a ref's lock for milliseconds.
ABANDONED_AFTER = 2.0


def writers_lock(repo: Repository) -> AbstractContextManager[None]:
    """While it is held, no dim process is moving any of dim's refs."""
    return disk.locked(repo.shared_folder / "refs.lock")


def note_held(repo: Repository, *, is_any: bool) -> None:
    """A file that tells the pre-push hook, without starting Python, that a push may matter."""
    marker = repo.shared_folder / "held"
    if marker.exists() != is_any:
        with suppress(OSError):
            marker.touch() if is_any else marker.unlink()


def abandoned_locks(repo: Repository, *, reftable: bool = False) -> list[Path]:
    """The reftable's lock is all of git's, so it is for naming and never for dim to remove."""
    locks, shared = [], repo.common_dir.glob("reftable/tables.list.lock") if reftable else ()
    for lock in (*repo.common_dir.glob("refs/dimag*/**/*.lock"), *shared):
        with suppress(FileNotFoundError):
            if abs(time.time() - lock.stat().st_mtime) >= ABANDONED_AFTER:
                locks.append(lock)
    return locks


class StoreRef:
    def __init__(self, repo: Repository, name: str) -> None:
        self.repo = repo
        self.name = name

    @property
    def tip(self) -> Oid | None:
        return self.repo.refs.get(self.name)

    def advance(self, step: Callable[[Oid | None], Oid | None]) -> bool:
        """Move to the commit that `step` makes of the tip, and tell whether that was a move.

        dim's writers queue for a file lock. Should anything else move the ref, `step` runs again.
        """
        objects = self.repo.objects
        with writers_lock(self.repo):
            while True:
                old = objects.ref(self.name)
                new = step(old) or old
                if new is None or new == old or self._swap(old, new):
                    break
        if new != old:
            objects.release()
        if new:
            self.repo.refs[self.name] = new
        return new != old

    def point_at(self, commit: Oid) -> None:
        if self.tip != commit:
            self.advance(lambda _: commit)

    def commit(self, tree: Oid, parents: Sequence[Oid], message: str) -> Oid:
        repo = self.repo
        return trees.write_commit(repo.objects, tree, parents, repo.author, time.time(), message)

    def commit_files(
        self, parent: Oid | None, files: Mapping[str, bytes], message: str
    ) -> Oid | None:
        objects = self.repo.objects
        if not files:
            return None
        blobs = objects.write("blob", list(files.values()))
        entries = {
            path: trees.Entry(trees.FILE, oid) for path, oid in zip(files, blobs, strict=True)
        }
        before = trees.tree_of(objects, parent)
        after = trees.edit_tree(objects, before, entries)
        return None if after == before else self.commit(after, [parent] if parent else [], message)

    def _swap(self, old: Oid | None, new: Oid) -> bool:
        deadline = time.monotonic() + ABANDONED_AFTER
        while time.monotonic() < deadline:
            try:
                return self.repo.objects.swap_ref(self.name, old, new)
            except RefLockedError:
                time.sleep(0.05)
        with suppress(FileNotFoundError):
            (self.repo.common_dir / f"{self.name}.lock").unlink()
        return self.repo.objects.swap_ref(self.name, old, new)
