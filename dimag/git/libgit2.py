"""The object database, through pygit2."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pygit2
from pygit2.enums import ObjectType, Option, RepositoryOpenFlag

from dimag.git.objects import MissingObjectError, ObjectKind, RefLockedError, WriteError
from dimag.model.errors import DimError, UnreadableError
from dimag.model.values import Oid


class Libgit2Objects:
    name = "pygit2"

    def __init__(self, git_dir: Path) -> None:
        # git has already decided, by `safe.directory`, that this repository may be opened.
        pygit2.option(Option.SET_OWNER_VALIDATION, False)
        try:
            self._repo = pygit2.Repository(str(git_dir), RepositoryOpenFlag.NO_SEARCH)
        except (pygit2.GitError, ValueError) as error:
            raise UnreadableError(f"pygit2 cannot open the repository: {error}") from None
        self._odb = self._repo.odb

    def size(self, oid: Oid) -> int:
        with _reading(oid):
            return self._odb.read_header(oid)[1]

    def read(self, oid: Oid) -> bytes:
        with _reading(oid):
            return self._odb.read(oid)[1]

    def write(self, kind: ObjectKind, contents: Sequence[bytes]) -> list[Oid]:
        with _writing():
            oids = [self._odb.write(ObjectType[kind.upper()], content) for content in contents]
        return [Oid(str(oid)) for oid in oids]

    def ref(self, name: str) -> Oid | None:
        try:
            found = self._repo.references.get(name)
        except pygit2.GitError:
            raise DimError(
                f"{name} is damaged",
                f"Delete {self._repo.path}{name}. dim restores what was synced, and "
                "`git fsck --lost-found` finds the rest.",
            ) from None
        return None if found is None else Oid(str(found.resolve().target))

    def swap_ref(self, name: str, old: Oid | None, new: Oid) -> bool:
        # Only a transaction compares and writes under one lock; `references.create` loses updates.
        with _writing(), self._repo.transaction() as transaction:
            try:
                transaction.lock_ref(name)
            except (pygit2.GitError, OSError) as error:
                lock = Path(self._repo.path, f"{name}.lock")
                if lock.exists() or "exists" in str(error):
                    raise RefLockedError(lock) from None
                raise
            if self.ref(name) != old:
                return False
            transaction.set_target(name, pygit2.Oid(hex=new))
        return True

    def close(self) -> None:
        self._repo.free()


@contextmanager
def _reading(oid: Oid) -> Iterator[None]:
    try:
        yield
    except (KeyError, pygit2.GitError):
        raise MissingObjectError(oid) from None


@contextmanager
def _writing() -> Iterator[None]:
    pygit2.option(Option.ENABLE_FSYNC_GITDIR, True)
    try:
        yield
    except (pygit2.GitError, OSError) as error:
        raise WriteError(error) from None
