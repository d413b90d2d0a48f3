"""What a change does to some evidence."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

from dimag.evidence import allowance, registry
from dimag.git.scratch import Scratch
from dimag.git.snapshot import Snapshot
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.evidence import VERDICTS, Evidence, Outcome, Result
from dimag.session import Session
from dimag.verify.at_snapshot import check_at

_ONLY_IN_A_COPY = Outcome(
    Result.UNKNOWN, "it fails in a clean copy even without this change, but last passed here"
)


class Sides(NamedTuple):
    before: Snapshot
    after: Snapshot
    paths: Sequence[str]


class Effects(NamedTuple):
    """Outcomes with the change, by digest. What passes is in none of them."""

    broken: dict[str, Outcome]
    """For a rule that was broken before too, the outcome has only the new violations."""
    old: dict[str, Outcome]
    unchecked: dict[str, Outcome]


def effects_of(
    change: Sides,
    pieces: Collection[Evidence],
    session: Session,
    recorded: Mapping[str, Result | None],
) -> Effects:
    """`recorded` has the last verdicts here, for what cannot be checked without the change."""
    of_code = [piece for piece in pieces if not piece.traits.judges_change]
    with closing(Scratch(session.repo)) as scratch:
        now = check_at(session, change.after, of_code, scratch)
        failing = [piece for piece in of_code if now[piece.digest].result is Result.FAIL]
        then = check_at(session, change.before, failing, scratch)
    effects = Effects({}, {}, {})
    for piece in pieces:
        key = piece.digest
        outcome, before = now.get(key) or _of_the_change(piece, change), then.get(key)
        if outcome.result not in VERDICTS:
            effects.unchecked[key] = outcome
        elif outcome.result is Result.PASS:
            continue
        elif not before:
            effects.broken[key] = outcome
        elif before.result is Result.FAIL and piece.is_command and recorded.get(key) is Result.PASS:
            effects.unchecked[key] = _ONLY_IN_A_COPY
        elif (before.result if before.result in VERDICTS else recorded.get(key)) is not Result.FAIL:
            effects.broken[key] = outcome
        elif added := _new_violations(piece, change, session):
            effects.broken[key] = added
        else:
            effects.old[key] = outcome
    return effects


def _of_the_change(piece: Evidence, change: Sides) -> Outcome:
    try:
        return registry.type_named(piece.type).check_change(piece, change.paths)
    except FormatError as error:
        return Outcome(Result.UNKNOWN, error.message)


def _new_violations(piece: Evidence, change: Sides, session: Session) -> Outcome | None:
    before, after = (
        session.context.shared(("side", side), partial(session.context.about, side))
        for side in (change.before, change.after)
    )
    with suppress(UnreadableError, FormatError):
        if (old := registry.survey(piece, before)) and (new := registry.survey(piece, after)):
            added = allowance.beyond(
                allowance.marks_of(old.violations, before), new, after, edits_too=True
            )
            return added.outcome() if added.violations else None
    return None
