"""`dim verify`: check the evidence of some memories, and record what was found."""

import math
import time
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from dimag.model.check_state import CheckState
from dimag.model.evidence import Evidence, Outcome, Progress, Result, Skip
from dimag.model.memory import Memory
from dimag.model.values import MemoryId
from dimag.session import Session
from dimag.verify.fingerprints import Fingerprints
from dimag.verify.plan import Plan
from dimag.verify.record import record
from dimag.verify.report import Checked, Report
from dimag.verify.reuse import Reuse

_NOT_REACHED = Outcome.skipped(Skip.BUDGET, "not reached within the time budget")
_OVERTAKEN = Outcome(Result.UNKNOWN, "HEAD moved during the run", skip=Skip.OVERTAKEN)
_LEAST_SECONDS = 1
_HISTORY_SECONDS = 0.5
"""What a run with a budget spends on reading the shared history. The next one reads on."""
_UNSHARED = "unshared"


class Verification(NamedTuple):
    report: Report
    states: list[CheckState]
    """Of the report's memories, in their order."""
    reuse: Reuse
    unshared: Collection[MemoryId]
    """Those that may have news for which there was no time."""
    is_overtaken: bool


def verify(
    session: Session,
    memories: Sequence[Memory],
    *,
    deep: bool = False,
    fresh: bool = False,
    jobs: int | None = None,
    budget: float = math.inf,
    progress: Progress | None = None,
) -> Report:
    """After `budget` seconds, the checks that are running are ended, and no more are started."""
    done = run(
        session, memories, deep=deep, fresh=fresh, jobs=jobs, budget=budget, progress=progress
    )
    return done.report


def run(
    session: Session,
    memories: Sequence[Memory],
    *,
    deep: bool = False,
    fresh: bool = False,
    jobs: int | None = None,
    budget: float = math.inf,
    takes_turns: bool = False,
    fingerprints: Fingerprints | None = None,
    progress: Progress | None = None,
) -> Verification:
    """A run that `takes_turns` has the next one start with what it had no time for."""
    deadline = time.monotonic() + budget
    plan = Plan(session, memories, fingerprints, deep=deep, fresh=fresh)
    ran: dict[str, Outcome] = {}
    started: set[str] = set()
    try:
        if plan.pending:
            from dimag.evidence.execute import execute

            if fresh:
                from dimag.store.file_answers import FileAnswers

                FileAnswers.of(session.repo).is_fresh = True
            # However small a hook's budget is, it gets something done.
            end = max(deadline, time.monotonic() + _LEAST_SECONDS * takes_turns)
            execute(
                plan.pending,
                session.context,
                ran,
                started,
                jobs=jobs,
                deadline=deadline,
                end=end,
                progress=progress,
            )
    finally:
        if is_overtaken := bool(ran) and session.repo.resolve("HEAD") != plan.run.head:
            ran = dict.fromkeys(ran, _OVERTAKEN)
        doubtful = _in_doubt(session, ran, plan.due)
        ran |= doubtful
        outcomes = dict.fromkeys(plan.due, _NOT_REACHED) | plan.reused | ran
        reusable = plan.reuse.changes({key: it for key, it in ran.items() if key not in doubtful})
        this_run = plan.run._replace(repeats=plan.repeats(ran))
        report, states, changed = record(session, memories, outcomes, this_run, doubtful, reusable)
    if takes_turns and budget < math.inf:
        # One that outlasts the budget goes last, or it would keep all others from their turn.
        left = [piece.digest for piece in plan.pending if piece.digest not in ran]
        if (left := [it for it in left if it not in started]) != plan.deferred:
            session.checks.defer(left)
    unshared = _share(session, report, changed, deadline, is_clean=plan.run.clean)
    return Verification(report, states, plan.reuse, unshared, is_overtaken)


def _share(
    session: Session, report: Report, changed: list[Checked], deadline: float, *, is_clean: bool
) -> set[MemoryId]:
    """Publish the news, with what earlier runs had no time for. Returns what is still left."""
    before = set(session.checks.note(_UNSHARED) or ())
    left = before | {it.memory.id for it in changed if is_clean}
    if is_clean and (due := [it for it in report.memories if it.memory.id in left]):
        from dimag.verify.publish import share

        patience = math.inf if deadline == math.inf else _HISTORY_SECONDS
        if session.result_log.catch_up(min(deadline, time.monotonic() + patience)):
            share(session, due)
            left -= {it.memory.id for it in due}
    if left != before:
        session.checks.keep_note(_UNSHARED, sorted(left))
    return left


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
