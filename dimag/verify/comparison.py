"""What a change does to some evidence."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from dimag.evidence import allowance, registry
from dimag.evidence.at_snapshot import check_at
from dimag.evidence.context import CheckContext
from dimag.git.scratch import Scratch
from dimag.git.snapshot import Snapshot
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.evidence import VERDICTS, Evidence, Outcome, Result
from dimag.model.violations import MAX_VIOLATIONS
from dimag.session import Session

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
    last_verdicts: Callable[[], Mapping[str, Result | None]],
) -> Effects:
    """The last verdicts here, by digest, are for what cannot be checked without the change."""
    of_code = [piece for piece in pieces if not piece.traits.judges_change]
    with closing(Scratch(session.repo)) as scratch:
        now = check_at(session.context, change.after, of_code, scratch)
        failing = [piece for piece in of_code if now[piece.digest].result is Result.FAIL]
        then = check_at(session.context, change.before, failing, scratch)
    effects, recorded = Effects({}, {}, {}), last_verdicts() if failing else {}
    for piece in pieces:
        key = piece.digest
        outcome, before = now.get(key) or _of_the_change(piece, change, session), then.get(key)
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
        elif news := _news_of_a_broken_rule(piece, change, session):
            (effects.broken if news.result is Result.FAIL else effects.unchecked)[key] = news
        else:
            effects.old[key] = outcome
    return effects


def _of_the_change(piece: Evidence, change: Sides, session: Session) -> Outcome:
    after = _context_of(change.after, session)
    try:
        return registry.type_named(piece.type).check_change(piece, change.paths, after)
    except (UnreadableError, FormatError) as error:
        return Outcome(Result.UNKNOWN, error.message)


def _news_of_a_broken_rule(piece: Evidence, change: Sides, session: Session) -> Outcome | None:
    """The violations that the change adds, or else why it may have added some."""
    before, after = _context_of(change.before, session), _context_of(change.after, session)
    try:
        old, new = registry.survey(piece, before), registry.survey(piece, after)
    except (UnreadableError, FormatError) as error:
        return Outcome(Result.UNKNOWN, error.message)
    if not (old and new):
        return None
    if len(old.violations) > MAX_VIOLATIONS:
        return Outcome(Result.UNKNOWN, allowance.TOO_MANY)
    # What could not be read before either is in doubt only if the change touches it.
    doubts = [
        it for it in new.doubts if it not in old.doubts or any(path in it for path in change.paths)
    ]
    known = allowance.marks_of(old.violations, before)
    added = allowance.beyond(known, new._replace(doubts=doubts), after, edits_too=True)
    return added.outcome() if added.violations or added.doubts else None


def _context_of(side: Snapshot, session: Session) -> CheckContext:
    return session.context.shared(("side", side), partial(session.context.about, side))
