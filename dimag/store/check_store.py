"""What this worktree's checks found."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from sqlite3 import Connection
from typing import Any, TypeVar

from dimag import disk
from dimag.git.repository import Repository
from dimag.model.check_state import CheckState, current
from dimag.model.memory import Memory
from dimag.model.traits import Tier
from dimag.model.values import Json, MemoryId, digest
from dimag.store import rows
from dimag.store.database import Database, Warn, transaction

T = TypeVar("T")

_SCHEMA = """
CREATE TABLE states (id TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID;
CREATE TABLE reusable (id TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID;
CREATE TABLE derived (id TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID;
CREATE TABLE deferred (digest TEXT);
CREATE TABLE announced (digest TEXT PRIMARY KEY) WITHOUT ROWID
"""
# The states hold the confidence that memories have earned: raise this only with a migration.
_VERSION = 2
_FEW = 200


class CheckStore:
    def __init__(self, repo: Repository, warn: Warn) -> None:
        self._folder = repo.own_folder
        self._passing: dict[str, CheckState] = {}
        self._deep_file = self._folder / "deep-checks.json"
        path = self._folder / "checks.sqlite"
        self.database = Database(path, _SCHEMA, _VERSION, warn, self._take_over)

    def states(self, memories: Sequence[Memory]) -> dict[MemoryId, CheckState]:
        keys = [key for memory in memories for key in {memory.id, _key(memory)}]
        stored, costly, states = self._read("states", keys, rows.to_state), self._deep_states(), {}
        for memory in memories:
            state = current(memory, stored.get(_key(memory)) or stored.get(memory.id))
            deep = costly and (costly.get(_key(memory)) or costly.get(memory.id))
            if deep and state.revision == deep.revision:
                state = (state if state.reported else deep)._replace(
                    readings={**state.readings, **deep.readings}, deep_verdicts=deep.deep_verdicts
                )
            states[memory.id] = self._passing.get(memory.id, state)
        return states

    def save(self, states: Iterable[tuple[Memory, CheckState]]) -> None:
        self._write("states", {_key(memory): rows.of_state(state) for memory, state in states})

    def keep_for_now(self, memory: Memory, state: CheckState) -> None:
        """For this session's own readers. It is not saved."""
        self._passing[memory.id] = state

    def reusable(self, digests: Sequence[str]) -> dict[str, Json]:
        return self._read("reusable", digests, dict)

    def save_reusable(self, changes: Mapping[str, Json]) -> None:
        """None removes a row."""
        self._write("reusable", changes)

    def derived(self, name: Json, basis: str, make: Callable[[], Json]) -> Json:
        """What `make` gave for this name last time, if that was on the same basis and not None."""
        key = digest(name)
        row = self._read("derived", [key], dict).get(key)
        if not row or row["basis"] != basis:
            row = {"basis": basis, "value": make()}
            if row["value"] is not None:
                self._write("derived", {key: row})
        return row["value"]

    def note(self, name: str) -> Json:
        """What was last kept under a name, or None."""
        return self._read("derived", [name], dict).get(name, {}).get("value")

    def keep_note(self, name: str, value: Json) -> None:
        self._write("derived", {name: {"value": value}})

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
        """Keep deep results outside SQLite too: they are costly to earn again."""
        with self._changing_deep_states() as kept:
            for memory, state in runs:
                deep = {piece.digest for piece in memory.evidence if piece.tier is Tier.DEEP}
                readings = {key: value for key, value in state.readings.items() if key in deep}
                kept[_key(memory)] = state._replace(readings=readings)

    def erase(self, ids: Collection[str]) -> None:
        """Leave nothing in these files that a check of the memories may have said."""
        from dimag.store import first_release

        def belongs(key: str) -> bool:
            return key.partition("@")[0] in ids

        keys = self.database.use(lambda db: [it for (it,) in db.execute("SELECT id FROM states")])
        self._write("states", dict.fromkeys(filter(belongs, keys)))
        self.database.use(
            lambda db: db.executescript("DELETE FROM reusable; DELETE FROM derived; VACUUM")
        )
        with self._changing_deep_states() as kept:
            for key in list(filter(belongs, kept)):
                del kept[key]
        first_release.erase(self._folder)

    def _take_over(self, db: Connection) -> None:
        from dimag.store import first_release

        earlier = first_release.states(self._folder).items()
        listed = ((key, json.dumps(rows.of_state(state))) for key, state in earlier)
        db.executemany("INSERT INTO states VALUES (?, ?)", listed)

    @contextmanager
    def _changing_deep_states(self) -> Iterator[dict[str, CheckState]]:
        with disk.locked(self._deep_file.with_suffix(".lock")):
            kept = self._deep_states()
            yield kept
            listed = {key: rows.of_state(state) for key, state in kept.items()}
            disk.replace(self._deep_file, json.dumps({"format": 2, "states": listed}).encode())

    def _read(self, table: str, keys: Sequence[str], decode: Callable[[Json], T]) -> dict[str, T]:
        """At least the rows with these keys. Parsing them as one text is the quickest way."""

        def query(db: Connection) -> dict[str, T]:
            few = keys if len(keys) <= _FEW else []
            where = f"WHERE id IN ({','.join('?' * len(few))})" if few else ""
            found = db.execute(f"SELECT id, data FROM {table} {where}", few)
            stored = json.loads("{" + ",".join(f'"{key}":{data}' for key, data in found) + "}")
            return {key: decode(row) for key, row in stored.items()}

        return self.database.use(query) if keys else {}

    def _write(self, table: str, changes: Mapping[Any, Json]) -> None:
        def write(db: Connection) -> None:
            with transaction(db):
                kept = ((key, json.dumps(row)) for key, row in changes.items() if row)
                db.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", kept)
                gone = ((key,) for key, row in changes.items() if not row)
                db.executemany(f"DELETE FROM {table} WHERE id = ?", gone)

        if changes:
            self.database.use(write)

    def _deep_states(self) -> dict[str, CheckState]:
        try:
            listed = json.loads(self._deep_file.read_bytes())["states"]
            return {memory_id: rows.to_state(row) for memory_id, row in listed.items()}
        except FileNotFoundError:
            from dimag.store import first_release

            return dict(first_release.deep_states(self._folder).items())
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}


def _key(memory: Memory) -> str:
    """Where branches differ, each revision keeps its own verdicts and confidence."""
    return f"{memory.id}@{memory.revision}" if memory.provenance.varies else memory.id
