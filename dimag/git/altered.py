"""The work tree as it would be with some files changed. Nothing is written."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence

from dimag.git.snapshot import Snapshot
from dimag.git.trees import FILE, Entry
from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.paths import ROOT
from dimag.model.values import Oid


class AlteredSnapshot(Snapshot):
    is_on_disk = True

    def __init__(self, base: WorkTreeSnapshot, files: Mapping[str, bytes | None]) -> None:
        """None removes a file."""
        super().__init__(base.repo, base.commit)
        self._base, self._files = base, files

    @property
    def diff_arguments(self) -> Sequence[str]:
        return self._base.diff_arguments

    @property
    def uncommitted(self) -> list[str]:
        """The paths where it may differ from its commit."""
        return sorted({*self._base.edits, *self._files})

    def read(self, path: str, entry: Entry) -> bytes:
        content = self._files.get(path)
        return self._base.read(path, entry) if content is None else content

    def is_as_listed(self, path: str, entry: Entry) -> bool:
        return path in self._files or self._base.is_as_listed(path, entry)

    def _list(self) -> bytes:
        entries = dict(self._base.under(ROOT))
        for path, content in self._files.items():
            old = entries.pop(path, None)
            if content is not None:
                mode = old.mode if old and old.is_file else FILE
                entries[path] = Entry(mode, Oid(hashlib.sha256(content).hexdigest()))
        rows = sorted((os.fsencode(path), " ".join(it).encode()) for path, it in entries.items())
        return b"".join(b"%b\t%b\0" % (entry, path) for path, entry in rows)

    def _entries(self, rows: Iterable[tuple[list[str], str]]) -> dict[str, Entry]:
        return {path: Entry(mode, Oid(oid)) for (mode, oid), path in rows}
