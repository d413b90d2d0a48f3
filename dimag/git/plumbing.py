"""The object database through git's plumbing, for repositories that pygit2 cannot read."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from dimag.git.objects import MissingObjectError, ObjectKind, RefLockedError, WriteError
from dimag.git.program import DURABLY, Git, GitError, stop
from dimag.model.values import Oid


class PlumbingObjects:
    name = "plumbing"

    def __init__(self, git: Git, git_dir: Path) -> None:
        self._git = git
        self._git_dir = git_dir
        self._readers: dict[str, subprocess.Popen[bytes]] = {}

    def size(self, oid: Oid) -> int:
        with self._asking("--batch-check", oid) as (size, _):
            return size

    def read(self, oid: Oid) -> bytes:
        with self._asking("--batch", oid) as (size, answer):
            return answer.read(size + 1)[:-1]

    def write(self, kind: ObjectKind, contents: Sequence[bytes]) -> list[Oid]:
        # --literally, since trees may carry along entries that git's own checks would refuse.
        command = (*DURABLY, "hash-object", "-w", "-t", kind, "--literally")
        try:
            if len(contents) <= 1:
                return [Oid(self._git.text(*command, "--stdin", stdin=one)) for one in contents]
            with tempfile.TemporaryDirectory(prefix="dimag-") as folder:
                files = [Path(folder, str(number)) for number in range(len(contents))]
                for file, content in zip(files, contents, strict=True):
                    file.write_bytes(content)
                names = b"".join(os.fsencode(file) + b"\n" for file in files)
                oids = self._git.text(*command, "--no-filters", "--stdin-paths", stdin=names)
        except (GitError, OSError) as error:
            raise WriteError(error) from None
        return [Oid(oid) for oid in oids.split()]

    def ref(self, name: str) -> Oid | None:
        found = self._git.maybe("show-ref", "--verify", "--hash", name)
        return Oid(found) if found else None

    def swap_ref(self, name: str, old: Oid | None, new: Oid) -> bool:
        try:
            self._git.run(*DURABLY, "update-ref", name, new, old or "")
        except GitError as error:
            if self.ref(name) != old:
                return False
            for lock in (
                self._git_dir / f"{name}.lock",
                self._git_dir / "reftable/tables.list.lock",
            ):
                if lock.exists() or f"{lock.name}': File exists" in error.stderr:
                    raise RefLockedError(lock) from None
            raise WriteError(error) from None
        return True

    def close(self) -> None:
        while self._readers:
            with suppress(BrokenPipeError):
                stop(self._readers.popitem()[1])

    @contextmanager
    def _asking(self, mode: str, oid: Oid) -> Iterator[tuple[int, IO[bytes]]]:
        """A reader that is interrupted is ended, or its answer would pass for the next one's."""
        if mode not in self._readers:
            self._readers[mode] = self._git.start("cat-file", mode, keep_errors=False)
        reader, header = self._readers[mode], []
        assert reader.stdin
        assert reader.stdout
        try:
            with suppress(BrokenPipeError):
                reader.stdin.write(f"{oid}\n".encode())
                reader.stdin.flush()
                header = reader.stdout.readline().split()
            # git gives up altogether when a partial clone cannot fetch an object.
            if len(header) != 3:
                raise MissingObjectError(oid)
            yield int(header[2]), reader.stdout
        except BaseException:
            self.close()
            raise
