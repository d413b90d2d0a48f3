"""What `dim verify` would find, with no status recorded and nothing published."""

from collections.abc import Sequence

from dimag.evidence.execute import execute
from dimag.model.check_state import EvidenceState
from dimag.model.evidence import VERDICTS, Outcome, Result, Skip
from dimag.model.lifecycle import Run
from dimag.model.memory import Memory
from dimag.session import Session
from dimag.verify.plan import Plan
from dimag.verify.record import take_in
from dimag.verify.report import Checked


def preview(session: Session, memories: Sequence[Memory], *, deep: bool) -> list[Checked]:
    """Evidence that does not run now has its recorded verdict, where that counts for this code."""
    plan = Plan(session, memories, None, deep=deep, fresh=False)
    ran: dict[str, Outcome] = {}
    execute(plan.pending, session.context, ran)
    if session.repo.resolve("HEAD") == plan.run.head:
        session.checks.save([], plan.reuse.changes(ran))
    outcomes, states, found = plan.reused | ran, session.states(memories), []
    for memory in memories:
        state, own = states[memory.id], {}
        for piece in memory.evidence:
            outcome, known = outcomes.get(piece.digest), state.readings.get(piece.digest)
            if known and _stands_in(known, outcome, plan.run):
                outcome = _recorded(known)
            if outcome:
                own[piece.digest] = outcome
        found.append(take_in(session, memory, state, own, plan.run)[0])
    return found


def _stands_in(known: EvidenceState, outcome: Outcome | None, run: Run) -> bool:
    """A command that may not run now can have run on this very code, as with CI's trust file."""
    if outcome and outcome.result in VERDICTS:
        return False
    if known.verdict is Result.FAIL:
        return True
    if outcome is None:
        return known.result in VERDICTS
    is_on_this_code = known.commit == run.head and run.clean and not known.is_dirty
    return outcome.skip is Skip.UNAPPROVED and known.result in VERDICTS and is_on_this_code


def _recorded(known: EvidenceState) -> Outcome:
    assert known.verdict
    detail = known.detail if known.result is known.verdict else known.cause
    return Outcome(known.verdict, detail, findings=known.findings, cached=True)
