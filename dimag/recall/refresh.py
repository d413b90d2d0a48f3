"""Checking memories at the moment of use, since edits, resets and stashes fire no hook."""

from collections.abc import Sequence

from dimag.model.evidence import Skip
from dimag.model.memory import Memory
from dimag.session import Assessed, Session
from dimag.verify.engine import verify


def refreshed(
    session: Session, memories: Sequence[Memory], budget: float | None = None
) -> list[Assessed]:
    """How they stand after their cheap evidence is run. One that has none is only read."""
    if budget is None:
        budget = session.repo.config.seconds("dimag.recallBudget", 2)
    due = [m for m in memories if not m.refuted and any(e.runs_in(deep=False) for e in m.evidence)]
    checked = verify(session, due, budget=budget).memories if due else []
    late = {
        item.memory.id
        for item in checked
        if any(outcome.skip in (Skip.BUDGET, Skip.OVERTAKEN) for _, outcome in item.outcomes)
    }
    return [item._replace(out_of_time=item.memory.id in late) for item in session.assess(memories)]
