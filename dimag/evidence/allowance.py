"""Telling new violations of a rule from those that were there before."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.evidence.survey import Survey
from dimag.model import violations
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.evidence import ALLOWED, HISTORY, Evidence
from dimag.model.paths import is_inside
from dimag.model.text import count
from dimag.model.violations import MAX_VIOLATIONS, Mark, Violation

TOO_MANY = f"there are more than {MAX_VIOLATIONS} violations, too many to tell which are new"


def allowed_by(evidence: Evidence) -> list[Mark]:
    data = evidence.anchor.get(ALLOWED, {})
    if isinstance(data, dict) and all(is_inside(k) and isinstance(v, str) for k, v in data.items()):
        return violations.from_data(data)
    raise FormatError("its list of allowed violations is damaged", "Write the evidence again.")


def marks_of(found: Sequence[Violation], context: CheckContext) -> list[Mark]:
    @cache
    def lines_of(path: str) -> list[str]:
        with suppress(UnreadableError):
            return context.sources.lines(path) if context.sources.has(path) else []
        return []

    def neighbours(it: Violation) -> list[str]:
        path, line = it.finding[:2]
        if not line:
            return []
        lines = lines_of(path)
        sides = (reversed(lines[max(line - 5, 0) : line - 1]), lines[line : line + 4])
        return [next(filter(str.strip, side), "") for side in sides]

    return [Mark.of(it, neighbours(it)) for it in found]


def beyond(
    known: Sequence[Mark], survey: Survey, context: CheckContext, *, edits_too: bool = False
) -> Survey:
    """The survey with only the violations that are not among the known ones."""
    if len(survey.violations) > MAX_VIOLATIONS:
        survey = survey._replace(doubts=[*survey.doubts, TOO_MANY])
    now = marks_of(survey.violations, context)
    new = violations.new_among(now, known, edits_too=edits_too)
    if any(edits_too or not now[at].content for at in new):
        places = {
            path: renames.renamed(path, context) or path for path in {it.path for it in known}
        }
        known = [it._replace(path=places[it.path]) for it in known]
        new = violations.new_among(now, known, edits_too=edits_too)
        survey = survey._replace(inputs=survey.inputs and (*survey.inputs, *HISTORY))
    return survey._replace(violations=[survey.violations[at] for at in new])


def within(evidence: Evidence, survey: Survey, context: CheckContext) -> Survey:
    """The survey as it counts for evidence that allows some violations."""
    if not (allowed := allowed_by(evidence)):
        return survey
    left = beyond(allowed, survey, context)
    remaining = len(survey.violations) - len(left.violations)
    tally = f"{remaining} of {count(len(allowed), 'allowed violation')} left"
    return left._replace(when_kept=f"nothing new; {tally}")
