"""`--allow-existing`: adopting a rule in code that does not keep it yet."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.evidence import allowance, registry
from dimag.evidence.context import CheckContext
from dimag.model import violations
from dimag.model.errors import DimError, FormatError, UnreadableError
from dimag.model.evidence import ALLOWED, Evidence
from dimag.model.text import count, only_if
from dimag.model.violations import MAX_VIOLATIONS


class Adopted(NamedTuple):
    pieces: list[Evidence]
    """One for each that was given."""
    notes: list[str]


def allow_existing(pieces: Sequence[Evidence], context: CheckContext) -> Adopted:
    """A list that is there already only gets shorter, so a new violation cannot slip into it."""
    adopted = Adopted([], [])
    for piece in pieces:
        survey = registry.type_named(piece.type).survey(piece, context)
        if survey is None:
            adopted.pieces.append(piece)
            continue
        if survey.doubts:
            raise DimError(
                f"not all violations of {piece.type} can be seen: {survey.doubts[0]}",
                "Nothing was stored. Mend that, or leave the file out with `!path`.",
            )
        if len(survey.violations) > MAX_VIOLATIONS:
            raise DimError(
                f"{piece.type} has more than {MAX_VIOLATIONS} violations to allow",
                "Narrow its globs, or cap their number with COUNT.",
            )
        known, found = allowance.allowed_by(piece), survey.violations
        is_again = ALLOWED in piece.anchor
        new = list(allowance.beyond(known, survey, context).violations) if is_again else []
        kept = list(found)
        for violation in new:
            kept.remove(violation)
        anchor = dict(piece.anchor)
        anchor[ALLOWED] = violations.to_data(allowance.marks_of(kept, context))
        adopted.pieces.append(Evidence(piece.type, piece.payload, piece.label, anchor))
        adopted.notes.append(
            f"{piece.type} allows {count(len(kept), 'existing violation')}"
            + only_if(len(known) > len(kept), f", down from {len(known)}")
            + only_if(new, f"; {count(len(new), 'new one')} cannot join the list")
        )
    if not adopted.notes:
        raise DimError(
            "there is no evidence whose violations can be allowed",
            "That takes ABSENT, NO_PATTERN, NO_IMPORT, EACH, COUNT or a negated DEPENDS.",
        )
    return adopted


def remaining(piece: Evidence, context: CheckContext) -> int | None:
    """How many of the violations that it allows are still there, if that can be told."""
    try:
        survey = registry.type_named(piece.type).survey(piece, context)
        if survey is None or survey.doubts:
            return None
        new = allowance.within(piece, survey, context).violations
        return len(survey.violations) - len(new)
    except (UnreadableError, FormatError):
        return None
