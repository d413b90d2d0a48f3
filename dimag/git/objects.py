"""The little that dim needs of an object database. Trees and commits are built on top of it."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Protocol

from dimag.model.errors import DimError, UnreadableError
from dimag.model.values import Oid

ObjectKind = Literal["blob", "tree", "commit"]

BULK = 100
"""From this many objects on, they are written as a pack. It is git's own limit for a fetch."""


def id_of(kind: ObjectKind, content: bytes, algorithm: str) -> Oid:
    hashed = hashlib.new(algorithm, f"{kind} {len(content)}\0".encode())
    hashed.update(content)
    return Oid(hashed.hexdigest())


class MissingObjectError(UnreadableError):
    def __init__(self, oid: Oid) -> None:
        super().__init__(f"git object {oid} is missing", "Run `dim sync`, or `git fsck`.")


class RefLockedError(DimError):
    def __init__(self, lock: Path) -> None:
        super().__init__(
            "another process has dim's ref locked",
            f"Wait for it. If no git is running, delete {lock}.",
        )


class WriteError(DimError):
    def __init__(self, cause: Exception) -> None:
        super().__init__(
            f"cannot write to the repository: {cause}",
            "Nothing was changed. Check the free disk space and the permissions, then try again.",
        )


class Objects(Protocol):
    name: str

    def size(self, oid: Oid) -> int: ...

    def read(self, oid: Oid) -> bytes: ...

    def write(self, kind: ObjectKind, contents: Sequence[bytes]) -> list[Oid]:
        """Store objects, and return once they are on disk."""

    def ref(self, name: str) -> Oid | None: ...

    def swap_ref(self, name: str, old: Oid | None, new: Oid) -> bool:
        """Move a ref unless it has left `old`. Raises `RefLockedError` while it is locked."""

    def close(self) -> None: ...
