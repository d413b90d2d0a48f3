"""Taking a run's outcomes into the memories' states."""

from collections.abc import Collection, Mapping, Sequence

from dimag.evidence import registry
from dimag.model import lifecycle
from dimag.model.check_state import CheckState
from dimag.model.evidence import Evidence, Outcome, Result, Skip
from dimag.model.imported import Presence
from dimag.model.memory import Memory, Status
from dimag.model.traits import Tier
from dimag.model.values import Json, short
from dimag.session import Session
from dimag.verify.report import Checked, Report

_REFUTED = Outcome.skipped(Skip.NEVER_RUN, "the memory is refuted")


def record(
    session: Session,
    memories: Sequence[Memory],
    outcomes: Mapping[str, Outcome],
    run: lifecycle.Run,
    doubtful: Collection[str],
    reusable: Mapping[str, Json],
) -> tuple[Report, list[CheckState], list[Checked]]:
    """Also gives the new states, and the part of the report that may hold news.

    `doubtful` outcomes are only told.
    """
    states = session.states(memories)
    checked, changed, deep_runs = [], {}, []
    with_news = set()
    for memory in memories:
        state = states[memory.id]
        item, advanced = take_in(session, memory, state, outcomes, run)
        checked.append(item)
        states[memory.id] = advanced
        if memory.refuted:
            continue
        if doubtful and any(piece.digest in doubtful for piece in memory.evidence):
            session.checks.keep_for_now(memory, advanced)
            continue
        if advanced != state:
            changed[memory.id] = memory, advanced
        if run.deep or advanced.readings != state.readings:
            with_news.add(memory.id)
        if run.deep and any(piece.tier is Tier.DEEP for piece in memory.evidence):
            deep_runs.append((memory, advanced))
    if deep_runs:
        try:
            session.checks.save_deep(deep_runs)
        except OSError as error:
            session.warn(f"the deep results could not be saved: {error.strerror}")
    session.checks.save(changed.values(), reusable)
    news = [item for item in checked if item.memory.id in with_news]
    return Report(run.head, checked), [states[it.id] for it in memories], news


def take_in(
    session: Session,
    memory: Memory,
    state: CheckState,
    outcomes: Mapping[str, Outcome],
    run: lifecycle.Run,
) -> tuple[Checked, CheckState]:
    """How one memory stands after a run, and its new state. Nothing is saved."""
    before = after = lifecycle.last_reported(memory, state)
    presence, advanced = session.presence(memory), state
    if memory.refuted:
        unchecked = [(piece, _REFUTED) for piece in memory.evidence]
        return Checked(memory, before, after, unchecked, presence), state
    if presence.applies:
        advanced, after = lifecycle.advance(session.in_force(memory), state, outcomes, run)
        if after.status is not Status.VERIFIED or memory.provenance.is_guest:
            presence = session.presence_given(memory, advanced)
    if not presence.applies:
        after = lifecycle.assess(memory, advanced, run.now, applies=False)
        advanced = advanced._replace(reported=after)
    results = [
        (
            piece,
            _excused(piece, presence)
            or outcomes.get(piece.digest)
            or _not_due(piece, state, session),
        )
        for piece in memory.evidence
    ]
    return Checked(memory, before, after, results, presence), advanced


def _excused(piece: Evidence, presence: Presence) -> Outcome | None:
    excuse = presence.excuse(piece.digest)
    return Outcome.skipped(Skip.NEVER_RUN, excuse) if excuse else None


def _not_due(piece: Evidence, state: CheckState, session: Session) -> Outcome:
    if piece.tier is Tier.NONE:
        return registry.check(piece, session.context)
    last, detail = state.readings.get(piece.digest), "deep tier"
    if last and last.verdict:
        detail += f"; it {'failed' if last.verdict is Result.FAIL else 'passed'}"
        detail += f" at {short(last.commit)}" if last.commit else " last time"
    elif last and last.elsewhere:
        detail += f"; {last.detail}"
    return Outcome.skipped(Skip.DEEP, f"{detail}; run it with `dim verify --deep`")
