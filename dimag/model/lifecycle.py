"""Status and confidence, as pure functions of recorded results and the time."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from dimag.model.evidence import VERDICTS, Evidence, Outcome, Result, Skip, Tier
from dimag.model.memory import Memory, Status
from dimag.model.values import DAY, Oid

WITH_EVIDENCE, WITHOUT_EVIDENCE = 0.70, 0.50
GAIN, CEILING = 0.10, 0.95
STALE_CEILING, TRUSTED_FROM, FLOOR = 0.20, 0.35, 0.05
HALF_LIFE, ATTESTED_HALF_LIFE = 45 * DAY, 14 * DAY

# Noting every confirmation would make each run a write. An hour is 0.06% of confidence.
_CONFIRMATION_STEP = 3600

InHistory = Callable[[Oid], bool]


class Assessment(NamedTuple):
    status: Status
    confidence: float
    decayed: bool = False


class EvidenceState(NamedTuple):
    """What this checkout knows of one piece of evidence."""

    result: Result
    detail: str
    verdict: Result | None = None
    """The latest PASS or FAIL, which a later UNKNOWN does not erase."""
    cause: str = ""
    commit: Oid | None = None
    """Where the verdict was reached."""
    passed_on: Oid | None = None


class CheckState(NamedTuple):
    """What this checkout knows of one revision of a memory."""

    revision: str
    readings: Mapping[str, EvidenceState] = {}
    deep: bool = False
    """Whether the latest run took in the deep tier."""
    credited: tuple[Oid | None, ...] = ()
    """The commits that each raised the confidence."""
    confirmed: float = 0.0
    reported: Assessment | None = None
    acknowledged: bool = False
    """Someone has seen that it is stale, and chose to leave it so."""
    clean: bool = False
    """Whether the latest run was on a commit as it is, without uncommitted edits."""


def current(memory: Memory, state: CheckState | None) -> CheckState:
    """A memory starts again when its claim or evidence changes."""
    return state if state and state.revision == memory.revision else CheckState(memory.revision)


def failing(
    memory: Memory, state: CheckState, in_history: InHistory
) -> list[tuple[Evidence, EvidenceState]]:
    """The evidence that makes a memory stale."""
    return [
        (piece, known)
        for piece in memory.evidence
        if (known := state.readings.get(piece.digest))
        and known.verdict is Result.FAIL
        and (piece.tier is not Tier.DEEP or known.commit is None or in_history(known.commit))
    ]


def assess(memory: Memory, state: CheckState, now: float, in_history: InHistory) -> Assessment:
    if memory.refuted:
        then = assess(replace(memory, refuted=None), state, memory.refuted.at, in_history)
        return Assessment(Status.REFUTED, then.confidence)
    earned = _earned(memory, state)
    if _all_pass(memory, state.readings, deep=state.deep):
        return Assessment(Status.VERIFIED, earned)
    if failing(memory, state, in_history):
        return Assessment(Status.STALE, min(earned, STALE_CEILING))

    if memory.attested is not None and all(piece.tier is Tier.NONE for piece in memory.evidence):
        holds, half_lives = True, (now - memory.attested) / ATTESTED_HALF_LIFE
    else:
        holds = _all_pass(memory, state.readings, deep=True)
        half_lives = (now - max(memory.written, state.confirmed)) / HALF_LIFE
    left = earned if memory.pinned else max(FLOOR, earned * 0.5 ** max(0.0, half_lives))
    status = Status.VERIFIED if holds and left >= TRUSTED_FROM else Status.UNVERIFIED
    return Assessment(status, round(left, 2), decayed=round(left, 2) < earned)


def last_reported(memory: Memory, state: CheckState, in_history: InHistory) -> Assessment:
    """Where the memory stood before a run."""
    if state.reported and not memory.refuted:
        return state.reported
    return assess(memory, state, 0.0, in_history)


def advance(
    memory: Memory,
    state: CheckState,
    outcomes: Mapping[str, Outcome],
    *,
    head: Oid | None,
    clean: bool,
    deep: bool,
    now: float,
    in_history: InHistory,
) -> tuple[CheckState, Assessment]:
    """Take in one run's outcomes, by evidence digest. Taking them in twice changes nothing."""
    readings, complete = dict(state.readings), True
    for piece in memory.evidence:
        if piece.runs_in(deep=deep):
            outcome = outcomes[piece.digest]
            if outcome.skip in (Skip.BUDGET, Skip.OVERTAKEN):
                complete = False
            else:
                readings[piece.digest] = _read(outcome, readings.get(piece.digest), head)

    credited, confirmed = state.credited, state.confirmed
    if complete and _all_pass(memory, readings, deep=deep):
        if head not in credited and _earned(memory, state) < CEILING:
            credited = (*credited, head)
        if abs(now - confirmed) > _CONFIRMATION_STEP:
            confirmed = now
    after = CheckState(state.revision, readings, deep, credited, confirmed)
    assessment = assess(memory, after, now, in_history)
    acknowledged = state.acknowledged and assessment.status is Status.STALE
    return after._replace(reported=assessment, acknowledged=acknowledged, clean=clean), assessment


def _read(outcome: Outcome, earlier: EvidenceState | None, head: Oid | None) -> EvidenceState:
    result, detail = outcome.result, outcome.detail
    if result not in VERDICTS:
        return (
            earlier._replace(result=result, detail=detail)
            if earlier
            else EvidenceState(result, detail)
        )
    if outcome.cached and earlier and earlier[:2] == (result, detail):
        return earlier  # Noting the new commit would rewrite every track at every commit.
    if result is Result.PASS:
        return EvidenceState(result, detail, result, "", head, head)
    return EvidenceState(
        result, detail, result, detail, head, earlier.passed_on if earlier else None
    )


def _earned(memory: Memory, state: CheckState) -> float:
    """Confidence before failure and decay. Neither lowers it, so a recovery brings it back."""
    start = WITH_EVIDENCE if memory.evidence else WITHOUT_EVIDENCE
    return min(CEILING, round(start + GAIN * len(state.credited), 2))


def _all_pass(memory: Memory, readings: Mapping[str, EvidenceState], *, deep: bool) -> bool:
    """The tier has checks, they all passed, and nothing outside it last failed."""
    checked = False
    for piece in memory.evidence:
        known = readings.get(piece.digest)
        if piece.runs_in(deep=deep):
            if known is None or known.result is not Result.PASS:
                return False
            checked = True
        elif known and known.verdict is Result.FAIL:
            return False
    return checked
