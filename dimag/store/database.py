"""SQLite files that can be made again. Losing one costs time, and at most some confidence."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from dimag import disk

T = TypeVar("T")
Warn = Callable[[str], None]

LISTED = "IN (SELECT value FROM json_each(?))"
"""A condition that takes any number of values, given by `as_list`."""

_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}
# What decoding a garbled row raises.
_GARBLED = (ValueError, TypeError, KeyError, AttributeError)


class Database:
    def __init__(
        self,
        path: Path,
        schema: str,
        version: int,
        warn: Warn,
        fill: Callable[[sqlite3.Connection], None] | None = None,
        upgrades: Mapping[int, str] = {},
    ) -> None:
        """A file of another `version` is made anew, unless `upgrades` has the statements for it.

        `fill` gives a new one its first rows.
        """
        self._version = version
        self._fill = fill
        self._path = path
        self._statements = {0: schema, **upgrades}
        self._warn = warn
        self._connection: sqlite3.Connection | None = None

    def use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work`: if the file is damaged, on a new one; if it cannot be written, in memory."""
        for _attempt in ("as it is", "made anew"):
            try:
                return work(self._connection or self._connect(self._path))
            except (sqlite3.Error, OSError, *_GARBLED) as error:
                problem = error
                self.close()
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
                if code in _DAMAGE and not isinstance(error, OSError):
                    self.discard()
        result = work(self._connect(None))
        self._warn(f"cannot use {self._path} ({problem}), so this run is not remembered")
        return result

    def discard(self) -> None:
        self.close()
        for suffix in ("", "-journal"):
            with suppress(OSError):
                Path(f"{self._path}{suffix}").unlink()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _connect(self, path: Path | None) -> sqlite3.Connection:
        if path:
            path.parent.mkdir(exist_ok=True)
        db = self._connection = sqlite3.connect(
            path or ":memory:", timeout=min(60, disk.patience() / 2), isolation_level=None
        )
        db.execute("PRAGMA synchronous = NORMAL")
        if _version_of(db) in self._statements:
            with transaction(db):
                if (found := _version_of(db)) in self._statements:
                    for statement in self._statements[found].split(";"):
                        db.execute(statement)
                    db.execute(f"PRAGMA user_version = {self._version}")
                    if self._fill and not found:
                        self._fill(db)
        if _version_of(db) != self._version:
            raise ValueError("it is of another version")
        return db


def _version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def as_list(values: Iterable[str | int]) -> tuple[str]:
    return (json.dumps(list(values)),)
