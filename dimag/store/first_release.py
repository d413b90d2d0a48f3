"""The check states that release 0.1 left in a worktree: lists of fields in a fixed order.

They are read once, and left in place for a 0.1 that may still run here.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from dimag.model.check_state import Assessment, CheckState, EvidenceState
from dimag.model.evidence import Result
from dimag.model.memory import Status
from dimag.model.values import Json, MemoryId

STATES, DEEP_STATES = "results.sqlite", "deep.json"
_UNUSABLE = (sqlite3.Error, OSError, ValueError, KeyError, TypeError, AttributeError)


def states(folder: Path) -> dict[MemoryId, CheckState]:
    try:
        with closing(sqlite3.connect(f"{(folder / STATES).as_uri()}?mode=ro", uri=True)) as db:
            found = db.execute("SELECT id, data FROM tracks")
            return {key: _state(json.loads(data)) for key, data in found}
    except _UNUSABLE:
        return {}


def deep_states(folder: Path) -> dict[MemoryId, CheckState]:
    try:
        listed = json.loads((folder / DEEP_STATES).read_bytes())["tracks"]
        return {key: _with_deep_verdicts(_state(row)) for key, row in listed.items()}
    except _UNUSABLE:
        return {}


def erase(folder: Path) -> None:
    for name in (STATES, f"{STATES}-journal", DEEP_STATES):
        (folder / name).unlink(missing_ok=True)


def _state(row: Json) -> CheckState:
    revision, listed, deep, credited, confirmed, reported, acknowledged, _ = row
    readings = {
        key: EvidenceState(Result[result], detail, verdict and Result[verdict], *rest)
        for key, (result, detail, verdict, *rest) in listed.items()
    }
    reported = reported and Assessment(Status[reported[0]], *reported[1:])
    return CheckState(revision, readings, deep, tuple(credited), confirmed, reported, acknowledged)


def _with_deep_verdicts(state: CheckState) -> CheckState:
    verdicts = {
        key: (known._replace(result=known.verdict, at=state.confirmed),)
        for key, known in state.readings.items()
        if known.verdict
    }
    return state._replace(deep_verdicts=verdicts)
