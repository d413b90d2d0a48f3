"""A SQLite copy of what one ref holds, kept up to date by tree diff."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from sqlite3 import Connection
from typing import ClassVar, TypeVar

from dimag.git.objects import MissingObjectError
from dimag.git.repository import Repository
from dimag.git.trees import Difference, Entry
from dimag.model.errors import FormatError
from dimag.model.values import Oid
from dimag.store.database import Database, Warn, transaction

T = TypeVar("T")

_SCHEMA = """
CREATE TABLE mirrored (tip TEXT);
CREATE TABLE unread (path TEXT PRIMARY KEY, mode TEXT, oid TEXT) WITHOUT ROWID;
CREATE TABLE set_aside (path TEXT PRIMARY KEY, reason TEXT);
"""
_WARNINGS_SHOWN = 20
_STEP_SECONDS = 0.25
"""So much reading is lost at most, if the process is interrupted."""


class RefCache(ABC):
    ref: ClassVar[str]
    file_name: ClassVar[str]
    schema: ClassVar[str]
    version: ClassVar[int]
    """Raised whenever the schema changes, or what is derived from the ref does."""
    tables: ClassVar[tuple[str, ...]]

    def __init__(self, repo: Repository, warn: Warn) -> None:
        self._repo = repo
        self._warn = warn
        path = repo.shared_folder / self.file_name
        self.database = Database(path, _SCHEMA + self.schema, self.version, warn)

    @abstractmethod
    def _differences(self, old: Oid | None, new: Oid | None) -> Iterator[Difference]: ...

    @abstractmethod
    def _add(self, db: Connection, path: str, entry: Entry) -> None:
        """Raises `FormatError` to have the entry set aside."""

    @abstractmethod
    def _remove(self, db: Connection, path: str) -> None: ...

    def catch_up(self, deadline: float = math.inf) -> bool:
        """Do now what the next reader would have to. False if the monotonic deadline came first."""
        return self.database.use(lambda db: self._catch_up(db, deadline))

    def last_tip(self) -> Oid | None:
        """Where the ref was when it was last read."""
        return self.database.use(_mirrored)

    def set_aside(self) -> dict[str, str]:
        """Why each unusable entry of the ref is unusable, by path."""
        return self._query(lambda db: dict(db.execute("SELECT * FROM set_aside ORDER BY path")))

    def _query(self, query: Callable[[Connection], T]) -> T:
        def work(db: Connection) -> T:
            self._catch_up(db, math.inf)
            return query(db)

        return self.database.use(work)

    def _catch_up(self, db: Connection, deadline: float) -> bool:
        problems: dict[str, str] = {}
        while is_behind := self._is_behind(db):
            with transaction(db):
                self._queue(db)
                problems |= self._read_some(db)
            if time.monotonic() > deadline:
                is_behind = self._is_behind(db)
                break
        for path, reason in list(problems.items())[:_WARNINGS_SHOWN]:
            self._warn(f"set aside {self.ref}:{path}: {reason}")
        if len(problems) > _WARNINGS_SHOWN:
            self._warn(f"set aside {len(problems) - _WARNINGS_SHOWN} more; `dim doctor` lists them")
        return not is_behind

    def _is_behind(self, db: Connection) -> bool:
        has_moved = _mirrored(db) != self._repo.refs.get(self.ref)
        return has_moved or db.execute("SELECT 1 FROM unread").fetchone() is not None

    def _queue(self, db: Connection) -> None:
        """Take out the entries that have changed, and note those that are to be read."""
        if _mirrored(db) == self._repo.refs.get(self.ref):
            return
        # Another process may have gone ahead of the tip that this one knows.
        self._repo.reload_refs()
        tip = self._repo.refs.get(self.ref)
        try:
            changes = list(self._differences(_mirrored(db), tip))
        except MissingObjectError:
            changes = list(self._differences(None, tip))
            for table in ("unread", "set_aside", *self.tables):
                db.execute(f"DELETE FROM {table}")
        for raw_path, old, new in changes:
            path = raw_path.encode(errors="backslashreplace").decode()
            if old:
                for table in ("unread", "set_aside"):
                    db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
                self._remove(db, path)
            if new:
                db.execute("REPLACE INTO unread VALUES (?, ?, ?)", (path, *new))
        db.execute("REPLACE INTO mirrored (rowid, tip) VALUES (1, ?)", (tip,))

    def _read_some(self, db: Connection) -> dict[str, str]:
        """Returns what it has set aside."""
        problems, until, path = {}, time.monotonic() + _STEP_SECONDS, ""
        unread = db.execute("SELECT * FROM unread ORDER BY path")
        for path, mode, oid in unread:
            try:
                self._add(db, path, Entry(mode, oid))
            except (FormatError, MissingObjectError) as error:
                problems[path] = error.message
            if time.monotonic() > until:
                break
        unread.close()
        db.execute("DELETE FROM unread WHERE path <= ?", (path,))
        db.executemany("REPLACE INTO set_aside VALUES (?, ?)", problems.items())
        return problems


def _mirrored(db: Connection) -> Oid | None:
    row = db.execute("SELECT tip FROM mirrored").fetchone()
    return row[0] if row else None
