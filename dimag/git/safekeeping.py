"""Keeping new objects from `git gc --prune=now`, which takes all that no ref reached."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from dimag import disk
from dimag.git.objects import BULK, ObjectKind, Objects, WriteError
from dimag.git.packing import write_pack
from dimag.git.program import DURABLY, OFFLINE, Git
from dimag.model.errors import DimError
from dimag.model.values import Oid

_GC_SECONDS = 600


class RememberedObjects:
    """It keeps a copy of all that it writes, until that is known to be safe."""

    def __init__(self, inner: Objects, git: Git, git_dir: Path, algorithm: str) -> None:
        self.name, self.size, self.ref = inner.name, inner.size, inner.ref
        self.close = inner.close
        self._inner = inner
        self._algorithm = algorithm
        self._git = git.with_environment(**OFFLINE)
        self._gc_mark = git_dir / "gc.pid"
        self._written: dict[Oid, tuple[ObjectKind, bytes]] = {}

    def read(self, oid: Oid) -> bytes:
        return self._written[oid][1] if oid in self._written else self._inner.read(oid)

    def write(self, kind: ObjectKind, contents: Sequence[bytes]) -> list[Oid]:
        try:
            oids = self._write(kind, contents)
        except WriteError:
            oids = self._write(kind, contents)  # gc also removes folders that are empty.
        self._written |= {oid: (kind, it) for oid, it in zip(oids, contents, strict=True)}
        return oids

    def _write(self, kind: ObjectKind, contents: Sequence[bytes]) -> list[Oid]:
        if len(contents) < BULK:
            return self._inner.write(kind, contents)
        return write_pack(self._git, kind, contents, self._algorithm)

    def restore(self) -> bool:
        """Write again whatever has gone, and tell whether anything had."""
        names = "".join(f"{oid}\n" for oid in self._written).encode()
        rows = self._git.text("cat-file", "--batch-check", stdin=names).split("\n") if names else []
        gone = [Oid(row.split()[0]) for row in rows if row.endswith(" missing")]
        for oid in gone:
            kind, content = self._written[oid]
            options = ("-w", "-t", kind, "--literally", "--stdin")
            self._git.run(*DURABLY, "hash-object", *options, stdin=content)
        return bool(gone)

    def swap_ref(self, name: str, old: Oid | None, new: Oid) -> bool:
        self.restore()
        while True:
            try:
                return self._inner.swap_ref(name, old, new)
            except WriteError:
                if not self.restore():
                    raise

    def release(self) -> None:
        """Once a ref reaches them. A gc that began before that may still be about to take them."""
        with suppress(DimError):
            disk.wait_until(lambda: not self._is_collecting(), lambda: "`git gc` to end")
        self.restore()
        self._written.clear()

    def _is_collecting(self) -> bool:
        with suppress(OSError, ValueError):
            number, host = self._gc_mark.read_text().split()
            os.kill(int(number), 0)
            return (
                host == os.uname().nodename
                and time.time() - self._gc_mark.stat().st_mtime < _GC_SECONDS
            )
        return False
