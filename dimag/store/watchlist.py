"""The memories that need no check until something that they read changes, and what that is.

Such a memory is *dormant*; any other is *awake*. The tables are in the file of the check states,
so that saving a memory's state wakes it in the same transaction.
"""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from dimag.model.evidence import Input
from dimag.model.lifecycle import Sweep, carried
from dimag.model.values import Json, MemoryId
from dimag.store import rows
from dimag.store.database import LISTED, Database, as_list, transaction

SCHEMA = """
CREATE TABLE watch_mark (data TEXT);
CREATE TABLE sweeps (number INTEGER PRIMARY KEY AUTOINCREMENT, head TEXT, at REAL);
CREATE TABLE awake (memory TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE dormant (
    memory TEXT PRIMARY KEY, since INTEGER, state TEXT, until REAL, passes INTEGER, gains INTEGER,
    is_stale INTEGER, has_gaps INTEGER, is_untold INTEGER,
    is_general INTEGER, urgency INTEGER, size INTEGER
) WITHOUT ROWID;
CREATE INDEX expiring ON dormant (until) WHERE until;
CREATE INDEX stale ON dormant (is_stale) WHERE is_stale;
CREATE INDEX with_gaps ON dormant (has_gaps) WHERE has_gaps;
CREATE INDEX untold ON dormant (is_untold) WHERE is_untold;
CREATE INDEX general ON dormant (urgency, size, is_stale, is_general) WHERE is_general;
CREATE TABLE inputs (number INTEGER PRIMARY KEY, place BLOB, data TEXT UNIQUE);
CREATE INDEX by_place ON inputs (place);
CREATE TABLE readers (input INTEGER, memory TEXT, PRIMARY KEY (input, memory)) WITHOUT ROWID;
CREATE INDEX by_reader ON readers (memory);
CREATE TABLE subjects (place BLOB, memory TEXT, PRIMARY KEY (place, memory)) WITHOUT ROWID;
CREATE INDEX by_memory ON subjects (memory)
"""
TABLES = ("watch_mark", "sweeps", "awake", "dormant", "inputs", "readers", "subjects")
_SWEEPS_KEPT = 8
"""Of different commits. It takes fewer than half as many to earn the highest confidence."""


class Watched(NamedTuple):
    input: Input
    fingerprint: str
    place: str
    """It can change only if something at or below this does. Empty if there is no such place."""


class Dormant(NamedTuple):
    """What is kept of a memory, so that it need not be loaded."""

    state: str
    """The key of its check state."""
    until: float | None
    """When its status may change by age alone."""
    passes: bool
    gains: bool
    """Each commit at which it passes raises its confidence."""
    is_stale: bool
    has_gaps: bool
    """Some of its evidence is UNKNOWN or unapproved."""
    is_untold: bool
    """It may have a command of which no hook has told yet."""
    is_general: bool
    """It is about the whole repository."""
    urgency: int | None
    """Lower for what a brief needs more. None if a brief has no use for it."""
    size: int
    inputs: Collection[Watched]
    subjects: Collection[str]
    """The places that it is about."""


class Sleepers(NamedTuple):
    """Of the dormant memories."""

    has_any: bool = False
    has_stale: bool = False
    has_gaps: bool = False


class Watchlist:
    def __init__(self, database: Database) -> None:
        self._database = database

    def mark(self) -> Json:
        """How things were at the last sweep, or None."""
        return self._database.use(_mark)

    def has_mark(self) -> bool:
        """Ask after reading: a file that turned out to be damaged has been made anew, and empty."""
        return bool(self._column("SELECT 1 FROM watch_mark"))

    def last_sweep(self) -> Sweep | None:
        return next(reversed(self._database.use(sweeps)), None)

    def awake(self, now: float, *, untold: bool) -> set[MemoryId]:
        """With those whose time has come, and perhaps those of which a hook has to tell."""
        found = self._column("SELECT memory FROM awake")
        found += self._column("SELECT memory FROM dormant WHERE until AND until <= ?", now)
        found += self._column("SELECT memory FROM dormant WHERE is_untold") if untold else []
        return set(found)

    def inputs_at(self, places: Iterable[str]) -> list[tuple[int, str, str, str]]:
        """The number, kind, name and fingerprint of those at these places, or with no place."""
        statement = "SELECT '[' || number || ',' || substr(data, 2) FROM inputs WHERE place = ?"

        def query(db: Connection) -> list[tuple[int, str, str, str]]:
            found = (it for at in {"", *places} for (it,) in db.execute(statement, _blob(at)))
            return list(json.loads(f"[{','.join(found)}]"))

        return self._database.use(query)

    def paths_if_few(self, most: int) -> list[str]:
        """The files and folders that are watched, or none if there are more than `most`."""
        statement = "SELECT DISTINCT place FROM inputs LIMIT ?"
        found = list(map(os.fsdecode, self._column(statement, most + 1)))
        return [it for it in found if it and it[0] != "/"] if len(found) <= most else []

    def readers(self, inputs: Sequence[int]) -> list[MemoryId]:
        return self._column(f"SELECT memory FROM readers WHERE input {LISTED}", *as_list(inputs))

    def about(self, places: Iterable[str], folders: Iterable[str]) -> set[MemoryId]:
        """Those with one of these places as a subject, or one below these folders."""
        chosen = "SELECT memory FROM subjects WHERE place"
        found = {it for at in places for it in self._column(f"{chosen} = ?", *_blob(at))}
        for folder in folders:
            found.update(
                self._column(f"{chosen} BETWEEN ? AND ?", *_blob(f"{folder}/", f"{folder}0"))
            )
        return found

    def general(self, most: int) -> list[MemoryId]:
        """The most urgent of those about the whole repository, and among equals the shortest."""
        order = "ORDER BY urgency, size LIMIT ?"
        chosen = "SELECT memory FROM dormant INDEXED BY general WHERE is_general AND urgency"
        found = self._column(f"{chosen} NOT NULL {order}", most)
        return found + self._column(f"{chosen} IS NULL LIMIT ?", most - len(found))

    def stale(self, most: int) -> list[MemoryId]:
        """Some of those about the whole repository."""
        chosen = "SELECT memory FROM dormant INDEXED BY stale WHERE is_stale AND is_general"
        return self._column(f"{chosen} LIMIT ?", most)

    def count_general(self, but: Collection[MemoryId]) -> tuple[int, int]:
        """How many others a brief could use, and how many of those are stale."""
        counted = "SELECT count(*), total(is_stale) FROM dormant {} is_general AND urgency NOT NULL"

        def query(db: Connection) -> tuple[int, int]:
            every = db.execute(counted.format("INDEXED BY general WHERE")).fetchone()
            known = db.execute(
                counted.format(f"WHERE memory {LISTED} AND"), as_list(but)
            ).fetchone()
            return every[0] - known[0], int(every[1] - known[1])

        return self._database.use(query)

    def tally(self, but: Collection[MemoryId]) -> Sleepers:
        tests = (
            f"EXISTS (SELECT 1 FROM dormant WHERE {it} AND memory NOT IN skipped)"
            for it in ("true", "is_stale", "has_gaps")
        )
        statement = f"WITH skipped AS (SELECT value FROM json_each(?)) SELECT {', '.join(tests)}"
        row = self._database.use(lambda db: db.execute(statement, as_list(but)).fetchone())
        return Sleepers(*map(bool, row))

    def dormant_among(self, ids: Collection[MemoryId]) -> set[MemoryId]:
        return set(self._column(f"SELECT memory FROM dormant WHERE memory {LISTED}", *as_list(ids)))

    def ids(self) -> list[MemoryId]:
        return self._column("SELECT memory FROM dormant UNION ALL SELECT memory FROM awake")

    def end_sweep(
        self,
        marks: tuple[Json, Json],
        sweep: Sweep | None,
        visited: dict[MemoryId, Dormant | None],
        gone: Collection[MemoryId],
    ) -> None:
        """Go from one mark to the next, unless another process has ended a sweep meanwhile."""

        def write(db: Connection) -> None:
            with transaction(db):
                if _mark(db) != marks[0]:
                    return
                mark = json.dumps(marks[1])
                db.execute("REPLACE INTO watch_mark (rowid, data) VALUES (1, ?)", (mark,))
                _save_earnings(db, [*visited, *gone])
                if sweep:
                    _log(db, sweep)
                _replace(db, visited, gone)

        self._database.use(write)

    def _column(self, statement: str, *values: object) -> list[MemoryId]:
        return self._database.use(lambda db: [it for (it,) in db.execute(statement, values)])


def wake(db: Connection, ids: Collection[MemoryId], saving: Collection[str]) -> None:
    """`saving` has the keys of the states that are about to be replaced."""
    _save_earnings(db, ids, but=saving)
    listed = as_list(ids)
    db.execute(f"REPLACE INTO awake SELECT memory FROM dormant WHERE memory {LISTED}", listed)
    db.execute(f"DELETE FROM dormant WHERE memory {LISTED}", listed)


def sweeps(db: Connection) -> list[Sweep]:
    """Oldest first."""
    return [Sweep(*row) for row in db.execute("SELECT head, at, number FROM sweeps ORDER BY 3")]


def passing(db: Connection, ids: Collection[MemoryId]) -> list[tuple[str, int, bool]]:
    """For those that are dormant and pass: the key of the state, the first sweep, and `gains`."""
    statement = f"SELECT state, since, gains FROM dormant WHERE passes AND memory {LISTED}"
    return db.execute(statement, as_list(ids)).fetchall()


def _save_earnings(db: Connection, ids: Collection[MemoryId], but: Collection[str] = ()) -> None:
    """What they have earned while dormant is about to be out of reach."""
    due = [it for it in passing(db, ids) if it[0] not in but]
    log = sweeps(db) if due else []
    for key, since, gains in due:
        for (data,) in db.execute("SELECT data FROM states WHERE id = ?", (key,)).fetchall():
            later = [it for it in log if it.number >= since]
            state = carried(rows.to_state(json.loads(data)), later, gains=gains)
            db.execute("REPLACE INTO states VALUES (?, ?)", (key, json.dumps(rows.of_state(state))))


def _mark(db: Connection) -> Json:
    row = db.execute("SELECT data FROM watch_mark").fetchone()
    return row and json.loads(row[0])


def _log(db: Connection, sweep: Sweep) -> None:
    db.execute("DELETE FROM sweeps WHERE head IS ?", (sweep.head,))
    db.execute("INSERT INTO sweeps (head, at) VALUES (?, ?)", (sweep.head, sweep.at))
    latest = f"SELECT number FROM sweeps ORDER BY number DESC LIMIT {_SWEEPS_KEPT}"
    db.execute(f"DELETE FROM sweeps WHERE number NOT IN ({latest})")


def _replace(
    db: Connection, visited: dict[MemoryId, Dormant | None], gone: Collection[MemoryId]
) -> None:
    listed = as_list([*visited, *gone])
    read = db.execute(f"SELECT DISTINCT input FROM readers WHERE memory {LISTED}", listed)
    formerly = [it for (it,) in read]
    for table in ("awake", "dormant", "readers", "subjects"):
        db.execute(f"DELETE FROM {table} WHERE memory {LISTED}", listed)
    dormant = {key: it for key, it in visited.items() if it}
    db.executemany("INSERT INTO awake VALUES (?)", zip(visited.keys() - dormant.keys()))
    (since,) = db.execute("SELECT max(number) FROM sweeps").fetchone()
    db.executemany(
        f"INSERT INTO dormant VALUES (?, ?{', ?' * (len(Dormant._fields) - 2)})",
        ((key, since, *it[:-2]) for key, it in dormant.items()),
    )
    db.executemany(
        "INSERT INTO subjects VALUES (?, ?)",
        ((os.fsencode(place), key) for key, it in dormant.items() for place in it.subjects),
    )
    numbers = dict(_numbered(db, {item for it in dormant.values() for item in it.inputs}))
    db.executemany(
        "INSERT INTO readers VALUES (?, ?)",
        ((numbers[item], key) for key, it in dormant.items() for item in it.inputs),
    )
    unread = "NOT EXISTS (SELECT 1 FROM readers WHERE input = number)"
    db.execute(f"DELETE FROM inputs WHERE number {LISTED} AND {unread}", as_list(formerly))


def _numbered(db: Connection, inputs: Iterable[Watched]) -> Iterator[tuple[Watched, int]]:
    listed = {json.dumps([*it.input, it.fingerprint]): it for it in inputs}
    db.executemany(
        "INSERT INTO inputs VALUES (NULL, ?1, ?2) ON CONFLICT (data) DO UPDATE SET place = ?1",
        ((os.fsencode(it.place), data) for data, it in listed.items()),
    )
    found = db.execute(f"SELECT data, number FROM inputs WHERE data {LISTED}", as_list(listed))
    return ((listed[data], number) for data, number in found)


def _blob(*places: str) -> list[bytes]:
    """A path need not be valid text."""
    return list(map(os.fsencode, places))
