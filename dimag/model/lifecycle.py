"""Status and confidence, as pure functions of recorded results and the time.

Each takes a state as `check_state.on_this_code` gives it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from dimag.model.check_state import Assessment, CheckState, Edits, EvidenceState
from dimag.model.evidence import VERDICTS, Evidence, Outcome, Result, Skip
from dimag.model.imported import Presence
from dimag.model.memory import DETAILS_MATCH, Basis, Memory, Status
from dimag.model.traits import Tier
from dimag.model.values import DAY, Oid

WITH_EVIDENCE, WITHOUT_EVIDENCE = 0.70, 0.50
GAIN, CEILING = 0.10, 0.95
STALE_CEILING, TRUSTED_FROM, FLOOR = 0.20, 0.35, 0.05
HALF_LIFE, ATTESTED_HALF_LIFE = 45 * DAY, 14 * DAY

RULE_STANDS = "the rule stands, so do not copy the code that breaks it"
"""What every reader is told of a memory that is violated."""

# Noting every confirmation would make each run a write. An hour is 0.06% of confidence.
CONFIRMATION_STEP = 3600
_DEEP_VERDICTS_KEPT = 100


class Run(NamedTuple):
    """What one verification ran on, and when."""

    head: Oid | None
    now: float
    deep: bool = False
    clean: bool = True
    edits: Edits = {}
    new_files: Edits = {}
    """Both are worked out only for a deep run."""
    repeats: Collection[str] = ()
    """The checks whose outcomes could have been reused."""


class Sweep(NamedTuple):
    """A run that vouched for every dormant memory, without loading it."""

    head: Oid | None
    at: float
    number: int = 0


def failing(memory: Memory, state: CheckState) -> list[tuple[Evidence, EvidenceState]]:
    """The evidence that makes a memory stale."""
    return [
        (piece, known)
        for piece in memory.evidence
        if (known := state.readings.get(piece.digest)) and known.verdict is Result.FAIL
    ]


def passes(memory: Memory, state: CheckState) -> bool:
    return any(_all_pass(memory, state.readings, deep=deep) for deep in (False, True))


def cheaply_passes(memory: Memory, state: CheckState) -> bool:
    return _all_pass(memory, state.readings, deep=False)


def assess(memory: Memory, state: CheckState, now: float, *, applies: bool = True) -> Assessment:
    if memory.refuted:
        then = assess(replace(memory, refuted=None), state, memory.refuted.at)
        return Assessment(Status.REFUTED, then.confidence)
    if not applies:
        return Assessment(Status.UNVERIFIED, _earned(memory, state))
    earned, since, half_life = (
        _earned(memory, state),
        max(memory.written, state.confirmed),
        HALF_LIFE,
    )
    holds = _all_pass(memory, state.readings, deep=state.deep)
    if not holds:
        if failures := failing(memory, state):
            cause = memory.cause(piece for piece, _ in failures)
            return Assessment(Status.STALE, min(earned, STALE_CEILING), cause=cause)
        if memory.attested is not None and all(it.tier is Tier.NONE for it in memory.evidence):
            holds, since, half_life = True, memory.attested, ATTESTED_HALF_LIFE
        else:
            holds = _all_pass(memory, state.readings, deep=True)
    elif now - since <= CONFIRMATION_STEP:
        return Assessment(Status.VERIFIED, earned)
    kept = 1.0 if memory.pinned else 0.5 ** (max(0.0, now - since) / half_life)
    left = max(FLOOR, earned * kept)
    status = Status.VERIFIED if holds and left >= TRUSTED_FROM else Status.UNVERIFIED
    return Assessment(status, round(left, 2), decayed=round(left, 2) < earned)


def basis(memory: Memory, presence: Presence) -> Basis:
    """What a pass would show, of the evidence that counts in this checkout."""
    return memory.without(presence.moot).basis


def label(memory: Memory, status: Status) -> str:
    """The status as an agent is told it. Derived evidence is no proof, so it gets a weaker word."""
    is_weak = status is Status.VERIFIED and memory.basis is Basis.MENTIONS
    return DETAILS_MATCH if is_weak else status.value


def trust_rank(memory: Memory, status: Status) -> int:
    """Lower for what can be relied on more."""
    if status is Status.VERIFIED:
        return int(memory.basis is Basis.MENTIONS)
    return {Status.UNVERIFIED: 2, Status.STALE: 3, Status.REFUTED: 4}[status]


def last_reported(memory: Memory, state: CheckState) -> Assessment:
    """Where the memory stood before a run."""
    return state.reported if state.reported and not memory.refuted else assess(memory, state, 0.0)


def advance(
    memory: Memory, state: CheckState, outcomes: Mapping[str, Outcome], run: Run
) -> tuple[CheckState, Assessment]:
    """Take in one run's outcomes, by evidence digest. Taking them in twice changes nothing."""
    readings, deep_verdicts, complete = dict(state.readings), state.deep_verdicts, True
    for piece in memory.evidence:
        if not piece.runs_in(deep=run.deep):
            continue
        key, outcome = piece.digest, outcomes[piece.digest]
        if outcome.skip in (Skip.BUDGET, Skip.OVERTAKEN):
            complete = False
        elif run.deep and piece.tier is Tier.DEEP and outcome.result in VERDICTS:
            fresh = _read(outcome._replace(cached=False), readings.get(key), run)
            kept = _with_deep_verdict(deep_verdicts.get(key, ()), fresh, run)
            readings[key], deep_verdicts = kept[-1], {**deep_verdicts, key: kept}
        else:
            outcome = outcome._replace(cached=True) if key in run.repeats else outcome
            readings[key] = _read(outcome, readings.get(key), run)
    credited, confirmed = state.credited, state.confirmed
    if complete and _all_pass(memory, readings, deep=run.deep):
        can_gain = _earned(memory, state) < CEILING and memory.basis is Basis.CLAIM
        if can_gain and run.head not in credited:
            credited = (*credited, run.head)
        if abs(run.now - confirmed) > CONFIRMATION_STEP:
            confirmed = run.now
    after = CheckState(
        revision=state.revision,
        readings=readings,
        deep=run.deep,
        credited=credited,
        confirmed=confirmed,
        deep_verdicts=deep_verdicts,
    )
    assessment = assess(memory, after, run.now)
    acknowledged = state.acknowledged and assessment.status is Status.STALE
    return after._replace(reported=assessment, acknowledged=acknowledged), assessment


def carried(state: CheckState, sweeps: Sequence[Sweep], *, gains: bool) -> CheckState:
    """The state of a memory that has gone on passing, as if each sweep had checked it."""
    credited, reported = state.credited, state.reported
    for sweep in sweeps:
        if gains and reported and reported.confidence < CEILING and sweep.head not in credited:
            credited = (*credited, sweep.head)
            reported = reported._replace(confidence=_confidence(WITH_EVIDENCE, len(credited)))
    confirmed = sweeps[-1].at if sweeps else state.confirmed
    return state._replace(credited=credited, confirmed=confirmed, reported=reported)


def _read(outcome: Outcome, earlier: EvidenceState | None, run: Run) -> EvidenceState:
    result, detail, findings = outcome.result, outcome.detail, outcome.findings
    if result not in VERDICTS:
        return (earlier or EvidenceState(result, detail))._replace(result=result, detail=detail)
    if outcome.cached and earlier and not (earlier.is_dirty and run.clean):
        if (earlier.result, earlier.detail, earlier.findings) == (result, detail, findings):
            return earlier  # Noting the new commit would rewrite every state at every commit.
    has_passed = result is Result.PASS
    return EvidenceState(
        result,
        detail,
        verdict=result,
        cause="" if has_passed else detail,
        commit=run.head,
        passed_on=run.head if has_passed else earlier and earlier.passed_on,
        findings=findings,
        edits={} if run.deep else run.new_files,
        is_dirty=not run.clean,
    )


def _with_deep_verdict(
    earlier: tuple[EvidenceState, ...], fresh: EvidenceState, run: Run
) -> tuple[EvidenceState, ...]:
    """It takes the place of one on the very same code."""
    edits = run.edits
    if fresh.verdict is Result.PASS and any(it.verdict is Result.FAIL for it in earlier):
        edits = {**edits, **run.new_files}  # The fix may be in one of them.
    kept = [it for it in earlier if (it.commit, it.edits) != (run.head, edits)]
    return (*kept, fresh._replace(edits=edits, at=run.now, is_dirty=False))[-_DEEP_VERDICTS_KEPT:]


def _earned(memory: Memory, state: CheckState) -> float:
    """Confidence before failure and decay. Neither lowers it, so a recovery brings it back."""
    start = WITH_EVIDENCE if memory.evidence else WITHOUT_EVIDENCE
    # That its details go on matching says no more about a claim than it did the first time.
    credits = len(state.credited) if state.credited and memory.basis is not Basis.MENTIONS else 0
    return _confidence(start, credits)


def _confidence(start: float, credits: int) -> float:
    return min(CEILING, round(start + GAIN * credits, 2))


def _all_pass(memory: Memory, readings: Mapping[str, EvidenceState], *, deep: bool) -> bool:
    """The tier has checks, they all passed, and nothing outside it has failed with no pass here."""
    checked = False
    for piece in memory.evidence:
        known = readings.get(piece.digest)
        if piece.runs_in(deep=deep):
            if known is None or known.result is not Result.PASS:
                return False
            checked = True
        # A failure on other code may be on this very code before a rebase.
        elif known and Result.FAIL in (known.verdict, known.elsewhere):
            return False
    return checked
