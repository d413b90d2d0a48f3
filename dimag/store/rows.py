"""Values as the JSON objects that the caches hold.

Fields go by name and empty ones are left out, so a release can add one and keep every row.
"""

import json
from functools import cache

from dimag.model.check_state import Assessment, CheckState, EvidenceState
from dimag.model.evidence import Evidence, Finding, Outcome, Result
from dimag.model.imported import Origin
from dimag.model.memory import Kind, Level, Memory, Refutation, Staleness, Status
from dimag.model.provenance import Provenance
from dimag.model.values import Json

Row = dict[str, Json]
# Quicker than calling the enums, which counts when a hook reads every row.
_RESULTS: dict[str | None, Json] = {None: None, **{result.value: result for result in Result}}
_KINDS, _STATUSES = dict(Kind.__members__), dict(Status.__members__)


def of_memory(memory: Memory) -> Row:
    row = _fields(memory)
    row["evidence"] = [_filled(_fields(piece)) for piece in memory.evidence]
    row["refuted"] = memory.refuted and _fields(memory.refuted)
    row["origin"] = memory.origin and memory.origin._asdict()
    # As text, so that the many memories that have the same one share one object.
    row["provenance"] = json.dumps(_filled(memory.provenance._asdict()))
    return _filled(row)


def to_memory(row: Row) -> Memory:
    get = row.get
    pieces = [
        Evidence(it["type"], it["payload"], it.get("label"), it.get("anchor", {}), it["digest"])
        for it in get("evidence", ())
    ]
    return Memory(
        row["id"],
        row["claim"],
        _KINDS[row["kind"]],
        Level(row["level"]) if "level" in row else None,
        tuple(get("paths", ())),
        tuple(get("symbols", ())),
        tuple(pieces),
        get("pinned", False),
        Refutation(**row["refuted"]) if "refuted" in row else None,
        get("forgotten", False),
        get("author", ""),
        get("source", ""),
        get("created", 0.0),
        get("written", 0.0),
        get("attested"),
        row["revision"],
        Origin(**row["origin"]) if "origin" in row else None,
        tuple(get("counters", ())),
        _to_provenance(row["provenance"]),
    )


def of_state(state: CheckState) -> Row:
    nested = {
        "readings": {key: _of_reading(known) for key, known in state.readings.items()},
        "reported": state.reported and _filled(state.reported._asdict()),
        "deep_verdicts": {key: [*map(_of_reading, it)] for key, it in state.deep_verdicts.items()},
    }
    return _filled(state._asdict() | nested)


def to_state(row: Row) -> CheckState:
    get = row.get
    reported, deep = get("reported"), get("deep_verdicts")
    return CheckState(
        row["revision"],
        {key: _to_reading(known) for key, known in get("readings", {}).items()},
        get("deep", False),
        tuple(get("credited", ())),
        get("confirmed", 0.0),
        reported
        and Assessment(
            _STATUSES[reported["status"]],
            reported["confidence"],
            "decayed" in reported,
            Staleness(reported["cause"]) if "cause" in reported else None,
        ),
        get("acknowledged", False),
        {key: tuple(map(_to_reading, it)) for key, it in deep.items()} if deep else {},
    )


def of_outcome(outcome: Outcome) -> Row:
    kept = {"result": outcome.result, "detail": outcome.detail, "moved": outcome.moved}
    return _filled(kept | {"output": outcome.output[-2000:], "findings": _of_findings(outcome)})


def to_outcome(row: Row) -> Outcome:
    """As a reused one."""
    return Outcome(
        _RESULTS[row["result"]],
        row.get("detail", ""),
        row.get("output", ""),
        moved="moved" in row,
        cached=True,
        findings=_to_findings(row["findings"]) if "findings" in row else (),
    )


@cache
def _to_provenance(text: str) -> Provenance:
    return Provenance(**json.loads(text))


def _of_reading(known: EvidenceState) -> Row:
    return _filled(known._asdict() | {"findings": _of_findings(known)})


def _to_reading(row: Row) -> EvidenceState:
    get = row.get
    return EvidenceState(
        _RESULTS[row["result"]],
        get("detail", ""),
        _RESULTS[get("verdict")],
        get("cause", ""),
        get("commit"),
        get("passed_on"),
        _to_findings(row["findings"]) if "findings" in row else (),
        get("edits", {}),
        get("at", 0.0),
        _RESULTS[get("elsewhere")],
        "is_dirty" in row,
    )


def _of_findings(holder: Outcome | EvidenceState) -> list[Row]:
    return [_filled(it._asdict()) | {"path": it.path} for it in holder.findings]


def _to_findings(listed: list[Row]) -> tuple[Finding, ...]:
    return tuple([Finding(**row) for row in listed])


def _fields(value: Memory | Evidence | Refutation) -> Row:
    return {name: getattr(value, name) for name in value.__slots__}


def _filled(row: Row) -> Row:
    return {name: value for name, value in row.items() if value}
