"""What this worktree's checks found."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from sqlite3 import Connection
from typing import Any, TypeVar

from dimag import disk
from dimag.git.repository import Repository
from dimag.model import lifecycle
from dimag.model.check_state import CheckState, current
from dimag.model.memory import Memory
from dimag.model.traits import Tier
from dimag.model.values import Json, MemoryId, digest
from dimag.store import rows, watchlist
from dimag.store.database import LISTED, Database, Warn, as_list, transaction

T = TypeVar("T")

_SCHEMA = """
CREATE TABLE states (id TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID;
CREATE TABLE reusable (id TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID;
CREATE TABLE derived (id TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID;
CREATE TABLE deferred (digest TEXT);
CREATE TABLE announced (digest TEXT PRIMARY KEY) WITHOUT ROWID;
"""
# The states hold the confidence that memories have earned: raise this only with a migration.
_VERSION, _UPGRADES = 3, {2: watchlist.SCHEMA}


class CheckStore:
    def __init__(self, repo: Repository, warn: Warn) -> None:
        self._repo = repo
        self._folder = repo.own_folder
        self._passing: dict[str, CheckState] = {}
        self.deep_file = self._folder / "deep-checks.json"
        path = self._folder / "checks.sqlite"
        schema = _SCHEMA + watchlist.SCHEMA
        self.database = Database(path, schema, _VERSION, warn, self._take_over, _UPGRADES)
        self.watchlist = watchlist.Watchlist(self.database)

    def states(self, memories: Sequence[Memory]) -> dict[MemoryId, CheckState]:
        keys = [key for memory in memories for key in {memory.id, state_key(memory)}]
        stored, costly, states = self._read("states", keys, rows.to_state), self._deep_states(), {}
        self._carry_forward(stored, [memory.id for memory in memories])
        for memory in memories:
            state = current(memory, stored.get(state_key(memory)) or stored.get(memory.id))
            deep = costly and (costly.get(state_key(memory)) or costly.get(memory.id))
            if deep and state.revision == deep.revision:
                state = (state if state.reported else deep)._replace(
                    readings={**state.readings, **deep.readings}, deep_verdicts=deep.deep_verdicts
                )
            states[memory.id] = self._passing.get(memory.id, state)
        return states

    def save(
        self, states: Iterable[tuple[Memory, CheckState]], reusable: Mapping[str, Json] = {}
    ) -> None:
        """It wakes them, since a dormant memory's state is as its last sweep left it.

        `reusable` has outcomes to store along with them. None removes one.
        """
        listed = list(states)
        changes = {state_key(memory): rows.of_state(state) for memory, state in listed}
        self._write([memory.id for memory, _ in listed], states=changes, reusable=reusable)

    def keep_for_now(self, memory: Memory, state: CheckState) -> None:
        """For this session's own readers. It is not saved."""
        self._passing[memory.id] = state

    def reusable(self, digests: Sequence[str]) -> dict[str, Json]:
        return self._read("reusable", digests, dict)

    def derived(self, name: Json, basis: str, make: Callable[[], Json]) -> Json:
        """What `make` gave for this name last time, if that was on the same basis and not None."""
        key = digest(name)
        row = self._read("derived", [key], dict).get(key)
        if not row or row["basis"] != basis:
            row = {"basis": basis, "value": make()}
            if row["value"] is not None:
                self._write(derived={key: row})
        return row["value"]

    def note(self, name: str) -> Json:
        """What was last kept under a name, or None."""
        return self._read("derived", [name], dict).get(name, {}).get("value")

    def keep_note(self, name: str, value: Json) -> None:
        self._write(derived={name: {"value": value}})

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
                kept[state_key(memory)] = state._replace(readings=readings)

    def erase(self, ids: Collection[str]) -> None:
        """Leave nothing in these files that a check of the memories may have said."""
        from dimag.store import first_release
        from dimag.store.file_answers import FileAnswers

        def belongs(key: str) -> bool:
            return key.partition("@")[0] in ids

        keys = self.database.use(lambda db: [it for (it,) in db.execute("SELECT id FROM states")])
        kept = self._read("states", [it for it in keys if not belongs(it)], rows.to_state)
        self._carry_forward(kept, self.watchlist.ids())
        self._write(states={key: key in kept and rows.of_state(kept[key]) for key in keys})
        emptying = "".join(
            f"DELETE FROM {it};" for it in ("reusable", "derived", *watchlist.TABLES)
        )
        self.database.use(lambda db: db.executescript(f"BEGIN; {emptying} COMMIT; VACUUM"))
        with self._changing_deep_states() as deep:
            for key in list(filter(belongs, deep)):
                del deep[key]
        first_release.erase(self._folder)
        FileAnswers.of(self._repo).erase()  # It may quote a counter-example.

    def _carry_forward(self, stored: dict[str, CheckState], ids: Sequence[MemoryId]) -> None:
        """Give dormant memories that pass what they have earned since their states were saved."""
        if passing := self.database.use(lambda db: watchlist.passing(db, ids)):
            sweeps = self.database.use(watchlist.sweeps)
            for key, since, gains in passing:
                if key in stored:
                    later = [it for it in sweeps if it.number >= since]
                    stored[key] = lifecycle.carried(stored[key], later, gains=gains)

    def _take_over(self, db: Connection) -> None:
        from dimag.store import first_release

        earlier = first_release.states(self._folder).items()
        listed = ((key, json.dumps(rows.of_state(state))) for key, state in earlier)
        db.executemany("INSERT INTO states VALUES (?, ?)", listed)

    @contextmanager
    def _changing_deep_states(self) -> Iterator[dict[str, CheckState]]:
        with disk.locked(self.deep_file.with_suffix(".lock")):
            kept = self._deep_states()
            yield kept
            listed = {key: rows.of_state(state) for key, state in kept.items()}
            disk.replace(self.deep_file, json.dumps({"format": 2, "states": listed}).encode())

    def _read(self, table: str, keys: Sequence[str], decode: Callable[[Json], T]) -> dict[str, T]:
        """The rows with these keys. Parsing them as one text is the quickest way."""

        def query(db: Connection) -> dict[str, T]:
            found = db.execute(f"SELECT id, data FROM {table} WHERE id {LISTED}", as_list(keys))
            stored = json.loads("{" + ",".join(f'"{key}":{data}' for key, data in found) + "}")
            return {key: decode(row) for key, row in stored.items()}

        return self.database.use(query) if keys else {}

    def _write(self, waking: Sequence[MemoryId] = (), **tables: Mapping[Any, Json]) -> None:
        def write(db: Connection) -> None:
            with transaction(db):
                watchlist.wake(db, waking, tables.get("states", ()))
                for table, changes in tables.items():
                    kept = ((key, json.dumps(row)) for key, row in changes.items() if row)
                    db.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", kept)
                    gone = ((key,) for key, row in changes.items() if not row)
                    db.executemany(f"DELETE FROM {table} WHERE id = ?", gone)

        if any(tables.values()):
            self.database.use(write)

    def _deep_states(self) -> dict[str, CheckState]:
        try:
            listed = json.loads(self.deep_file.read_bytes())["states"]
            return {memory_id: rows.to_state(row) for memory_id, row in listed.items()}
        except FileNotFoundError:
            from dimag.store import first_release

            return dict(first_release.deep_states(self._folder).items())
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}


def state_key(memory: Memory) -> str:
    """Where branches differ, each revision keeps its own verdicts and confidence."""
    return f"{memory.id}@{memory.revision}" if memory.provenance.varies else memory.id
