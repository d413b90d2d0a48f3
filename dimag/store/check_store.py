"""What this worktree's checks found."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from sqlite3 import Connection
from typing import Any, TypeVar

from dimag import disk
from dimag.git.repository import Repository
from dimag.model.evidence import Result, Tier
from dimag.model.lifecycle import Assessment, CheckState, EvidenceState, current
from dimag.model.memory import Memory, Status
from dimag.model.values import Json, MemoryId
from dimag.store.database import Database, Warn, transaction

T = TypeVar("T")

_SCHEMA = """
CREATE TABLE tracks (id TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID;
CREATE TABLE reusable (id TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID;
CREATE TABLE deferred (digest TEXT);
CREATE TABLE announced (digest TEXT PRIMARY KEY) WITHOUT ROWID
"""
_FEW = 200


class CheckStore:
    def __init__(self, repo: Repository, warn: Warn) -> None:
        self.database = Database(repo.own_folder / "results.sqlite", _SCHEMA, warn)
        self._deep_file = repo.own_folder / "deep.json"

    def states(self, memories: Sequence[Memory]) -> dict[MemoryId, CheckState]:
        stored = self._read("tracks", [memory.id for memory in memories], _decode)
        tracks = {memory.id: current(memory, stored.get(memory.id)) for memory in memories}
        for memory_id, deep in self._deep_tracks().items():
            track = tracks.get(memory_id)
            if track and track.revision == deep.revision:
                readings = {**track.readings, **deep.readings}
                tracks[memory_id] = (track if track.reported else deep)._replace(readings=readings)
        return tracks

    def save(self, tracks: Mapping[MemoryId, CheckState]) -> None:
        self._write("tracks", tracks)

    def reusable(self, digests: Sequence[str]) -> dict[str, Json]:
        return self._read("reusable", digests, list)

    def save_reusable(self, rows: Mapping[str, Json]) -> None:
        """None removes a row."""
        self._write("reusable", rows)

    def deferred(self) -> list[str]:
        """The checks that the last hook had no time for, in their order."""
        return self.database.use(
            lambda db: [row[0] for row in db.execute("SELECT * FROM deferred")]
        )

    def defer(self, digests: Sequence[str]) -> None:
        def write(db: Connection) -> None:
            with transaction(db):
                db.execute("DELETE FROM deferred")
                db.executemany("INSERT INTO deferred VALUES (?)", zip(digests))

        self.database.use(write)

    def announce(self, digests: Sequence[str]) -> int:
        """Note that the user has been told of these, and tell how many were new."""

        def write(db: Connection) -> int:
            new = set(digests).difference(row[0] for row in db.execute("SELECT * FROM announced"))
            if new:
                with transaction(db):
                    db.executemany("INSERT OR IGNORE INTO announced VALUES (?)", zip(new))
            return len(new)

        return self.database.use(write) if digests else 0

    def save_deep(self, runs: Sequence[tuple[Memory, CheckState]]) -> None:
        """Keep deep readings outside SQLite too: they are costly to earn again."""
        with self._changing_deep_tracks() as kept:
            for memory, track in runs:
                deep = {piece.digest for piece in memory.evidence if piece.tier is Tier.DEEP}
                readings = {key: value for key, value in track.readings.items() if key in deep}
                kept[memory.id] = track._replace(readings=readings)

    def erase(self, ids: Collection[str]) -> None:
        """Leave nothing in these files that a check of the memories may have said."""
        self._write("tracks", dict.fromkeys(ids))
        self.database.use(lambda db: db.executescript("DELETE FROM reusable; VACUUM"))
        with self._changing_deep_tracks() as kept:
            for memory_id in kept.keys() & set(ids):
                del kept[memory_id]

    @contextmanager
    def _changing_deep_tracks(self) -> Iterator[dict[MemoryId, CheckState]]:
        with disk.locked(self._deep_file.with_suffix(".lock")):
            kept = self._deep_tracks()
            yield kept
            disk.replace(self._deep_file, json.dumps({"format": 1, "tracks": kept}).encode())

    def _read(self, table: str, keys: Sequence[str], decode: Callable[[Json], T]) -> dict[str, T]:
        """At least the rows with these keys. Parsing them as one text is the quickest way."""

        def query(db: Connection) -> dict[str, T]:
            few = keys if len(keys) <= _FEW else []
            where = f"WHERE id IN ({','.join('?' * len(few))})" if few else ""
            rows = db.execute(f"SELECT id, data FROM {table} {where}", few)
            stored = json.loads("{" + ",".join(f'"{key}":{data}' for key, data in rows) + "}")
            return {key: decode(row) for key, row in stored.items()}

        return self.database.use(query) if keys else {}

    def _write(self, table: str, rows: Mapping[Any, Json]) -> None:
        def write(db: Connection) -> None:
            with transaction(db):
                kept = ((key, json.dumps(row)) for key, row in rows.items() if row)
                db.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", kept)
                gone = ((key,) for key, row in rows.items() if not row)
                db.executemany(f"DELETE FROM {table} WHERE id = ?", gone)

        if rows:
            self.database.use(write)

    def _deep_tracks(self) -> dict[MemoryId, CheckState]:
        try:
            tracks = json.loads(self._deep_file.read_bytes())["tracks"]
            return {memory_id: _decode(row) for memory_id, row in tracks.items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}


def _decode(row: Json) -> CheckState:
    revision, readings, deep, credited, confirmed, reported, *flags = row
    return CheckState(
        revision,
        {
            key: EvidenceState(Result[result], detail, verdict and Result[verdict], *rest)
            for key, (result, detail, verdict, *rest) in readings.items()
        },
        deep,
        tuple(credited),
        confirmed,
        reported and Assessment(Status[reported[0]], *reported[1:]),
        *flags,
    )
