"""The commit behind each failure, as far as there is time to look."""

from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import takewhile

from dimag.deadline import OutOfTimeError, heed, time_limit
from dimag.model.errors import DimError
from dimag.model.evidence import Result
from dimag.model.traits import Tier
from dimag.report.checks import Culprit, diff_lines
from dimag.report.claims import Claim
from dimag.report.stories import Story
from dimag.session import Session
from dimag.verify.why import Cause, Explainer, Failure

SECONDS = 5
_MOST_DIFFS = 50
_WORDS = {
    Cause.UNCOMMITTED: "Broken by an uncommitted edit.",
    Cause.UNTRACKED: "Broken by an untracked or ignored file.",
    Cause.NEVER_PASSED: "No commit was found at which it passes.",
}


def blame(
    session: Session, claims: Sequence[Claim], stories: dict[str, Story], *, with_output: bool
) -> None:
    """Bisects as `dim why` does. For what that leaves, the shared history has the next best."""
    failures = [
        (claim.checked.memory, check, *check.source)
        for claim in claims
        if claim.checked
        for check in claim.problems
        if check.source
    ]
    # A partial clone would fetch each commit that is tried.
    due = [] if session.repo.is_partial else [it for it in failures if it[2].tier is Tier.CHEAP]
    due.sort(key=lambda it: it[2].is_command)
    with closing(Explainer(session)) as explainer, suppress(OutOfTimeError), time_limit(SECONDS):
        for number, (memory, check, piece, outcome) in enumerate(due):
            heed()
            # The lines that a grep found are its output.
            has_diff = number < _MOST_DIFFS and (with_output or not piece.is_command)
            with suppress(DimError):
                failure = explainer.explain(memory, piece, outcome, with_diff=has_diff)
                check.culprit = _culprit(failure, is_shallow=session.context.ancestry.is_cut_off)
                check.diff = diff_lines(failure.diff) if has_diff else ()
    for memory, check, piece, _ in failures:
        if not check.culprit:
            seen = [it for it in stories[memory.id].results if it.evidence == piece.digest]
            here = (it for it in reversed(seen) if session.context.ancestry.contains(it.commit))
            since = [*takewhile(lambda it: it.result is Result.FAIL, here)]
            check.culprit = (
                Culprit.at("First seen failing at", explainer.describe(since[-1].commit))
                if since
                else Culprit("The commit that broke it is not known yet.")
            )


def _culprit(failure: Failure, *, is_shallow: bool) -> Culprit | None:
    if failure.commit:
        words = "Broken at or before" if failure.untestable else "Broken by"
        return Culprit.at(words, failure.commit)
    if is_shallow and failure.cause is Cause.NEVER_PASSED:
        return Culprit("It already fails where this shallow clone's history starts.")
    return Culprit(_WORDS[failure.cause]) if failure.cause in _WORDS else None
