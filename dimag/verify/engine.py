"""`dim verify`: check the evidence of some memories, and record what was found."""

import math
import time
from collections.abc import Mapping, Sequence

from dimag.model.evidence import Evidence, Outcome, Progress, Result, Skip
from dimag.model.memory import Memory
from dimag.session import Session
from dimag.verify.plan import Plan
from dimag.verify.record import record
from dimag.verify.report import Report

_NOT_REACHED = Outcome.skipped(Skip.BUDGET, "not reached within the time budget")
_OVERTAKEN = Outcome(Result.UNKNOWN, "HEAD moved during the run", skip=Skip.OVERTAKEN)


def verify(
    session: Session,
    memories: Sequence[Memory],
    *,
    deep: bool = False,
    fresh: bool = False,
    jobs: int | None = None,
    budget: float = math.inf,
    cut_short: bool = False,
    progress: Progress | None = None,
) -> Report:
    """No check starts after `budget` seconds; the next run takes those that are left first.

    With `cut_short`, commands that are still running then are ended too.
    """
    deadline = time.monotonic() + budget
    plan = Plan(session, memories, deep=deep, fresh=fresh)
    ran: dict[str, Outcome] = {}
    try:
        if plan.pending:
            from dimag.evidence.execute import execute

            execute(
                plan.pending,
                session.context,
                ran,
                jobs=jobs,
                deadline=deadline,
                cut_short=cut_short,
                progress=progress,
            )
    finally:
        if ran and session.repo.resolve("HEAD") != plan.run.head:
            ran = dict.fromkeys(ran, _OVERTAKEN)
        doubtful = _in_doubt(session, ran, plan.due)
        ran |= doubtful
        outcomes = dict.fromkeys(plan.due, _NOT_REACHED) | plan.reused | ran
        report, changed = record(session, memories, outcomes, plan.run, doubtful)
    plan.reuse.keep({key: it for key, it in ran.items() if key not in doubtful})
    left = [piece.digest for piece in plan.pending if piece.digest not in ran]
    if budget < math.inf and not cut_short and left != plan.deferred:
        session.checks.defer(left)
    if plan.run.clean and changed:
        from dimag.verify.publish import share

        share(session, changed)
    return report


def _in_doubt(
    session: Session, ran: Mapping[str, Outcome], due: Mapping[str, Evidence]
) -> dict[str, Outcome]:
    """The commands that did not pass, where they may only have lacked a variable."""
    if session.caller.has_the_environment:
        return {}
    return {
        key: it._replace(detail=f"{it.detail}; not recorded, since this run may lack variables")
        for key, it in ran.items()
        if due[key].is_command and it.result in (Result.FAIL, Result.UNKNOWN)
    }


def verify_for_hook(session: Session) -> tuple[Report, int]:
    """The cheap tier within its budget, and how many commands are new to await approval."""
    from dimag.trust.gate import FOREIGN
    from dimag.verify.approvals import newly_waiting

    budget = session.repo.config.seconds("dimag.hookBudget", 5)
    if (session.repo.git_dir / "SQUASH_MSG").exists():
        # Only now is it sure that the squashed commits are at hand, to note what is foreign.
        session.foreign_code.found_in(session.work_tree)
    report = verify(session, session.index.all(), budget=budget)
    unrun = [item.memory for item in report.memories if any(o.skip for _, o in item.outcomes)]
    reasons = (it.detail for item in report.memories for _, it in item.outcomes if it.skip)
    if reason := next((it for it in reasons if it.startswith(FOREIGN)), None):
        session.warn(f"skipped a check, since {reason}")
    return report, newly_waiting(session, unrun)
