"""Trying evidence: does it pass, can it fail, and would it have cried wolf?"""

import time
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from dimag.evidence import registry
from dimag.evidence.at_snapshot import check_at
from dimag.evidence.context import CheckContext
from dimag.evidence.execute import execute
from dimag.git import changes
from dimag.git.changes import Commit
from dimag.git.scratch import Scratch
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Outcome, Result, Skip
from dimag.model.paths import fixed_part
from dimag.model.text import count, only_if
from dimag.model.traits import Tier
from dimag.model.values import Oid, short
from dimag.session import Session
from dimag.verify.counters import CounterExample, trial
from dimag.verify.fallibility import forbids, matches_anything, passing_on_nothing

_SECONDS_EACH = 5
_DEEP = Outcome.skipped(Skip.DEEP, "deep tier, which a dry run leaves out")


class Alarm(NamedTuple):
    commit: Commit
    detail: str


class Tried(NamedTuple):
    evidence: Evidence
    outcome: Outcome
    can_fail: bool | None
    """None if that could not be shown either way."""
    why: str
    commits: int = 0
    """The recent commits that changed what it reads, and that it was tried on."""
    alarms: Sequence[Alarm] = ()
    """Of those, the ones that would have broken it, had it been written just before."""
    held_since: Commit | None = None
    """If it failed before one of them, and has passed since."""

    @property
    def lines(self) -> list[str]:
        """The three answers, in words."""
        can = {True: "yes", False: "NO", None: "not shown"}[self.can_fail]
        said = [
            f"now: {self.outcome.result} ({self.outcome.detail})",
            f"can fail: {can}; {self.why}",
        ]
        if not self.commits:
            return [*said, "history: not tried"]
        recent = count(self.commits, "recent change")
        said.append(f"history: {count(len(self.alarms), 'alarm')} in {recent} to what it reads")
        said += [f"  {_named(it.commit)}: {it.detail}" for it in self.alarms[:3]]
        if self.held_since:
            said.append(f"  it fails before {_named(self.held_since)}; was the claim false then?")
        return said


class DryRun(NamedTuple):
    pieces: list[Tried]
    missed: list[str]
    """The counter-examples that nothing caught."""

    @property
    def is_sound(self) -> bool:
        return not self.missed and all(
            it.outcome.result is Result.PASS and it.can_fail for it in self.pieces
        )

    @property
    def verdict(self) -> str:
        if not self.is_sound:
            return "Not ready: each piece has to pass now, and to be shown able to fail."
        is_noisy = any(it.alarms for it in self.pieces)
        return "It passes, and can fail." + only_if(
            is_noisy, " If the claim stayed true through those alarms, make it looser."
        )


def dry_run(
    session: Session, typed: Sequence[str], counters: Sequence[str], commits: int
) -> DryRun:
    """Nothing is stored, and only approved commands run."""
    read = [_prepared(text, session.context) for text in typed]
    pieces = [it for it in read if isinstance(it, Evidence)]
    outcomes: dict[str, Outcome] = {}
    execute([it for it in pieces if it.tier is not Tier.DEEP], session.context, outcomes)
    quick = [it for it in pieces if it.digest in outcomes]
    caught = {it: trial(CounterExample.parse(it), quick, session).caught_by for it in counters}
    catchers = [piece for found in caught.values() for piece in found]
    passing = [it for it in quick if outcomes[it.digest].result is Result.PASS]
    asserting = [it for it in passing if it not in catchers and not forbids(it, session.context)]
    idle = passing_on_nothing([it for it in asserting if not it.is_rule], session)

    def can_fail(piece: Evidence, outcome: Outcome) -> tuple[bool | None, str]:
        if piece in catchers:
            return True, "it catches the counter-example"
        if outcome.result is Result.FAIL:
            return True, "it fails now"
        if outcome.result is not Result.PASS:
            return None, "it gives no verdict"
        if piece not in asserting or piece.is_rule:
            return None, "it forbids or demands something, so give a counter-example"
        if piece.digest in idle or matches_anything(piece, session.context):
            return False, "it passes even on empty files"
        return True, "it fails once its files are emptied or removed"

    tried = []
    with closing(Scratch(session.repo)) as scratch:
        for piece in read:
            if isinstance(piece, Tried):
                tried.append(piece)
                continue
            outcome = outcomes.get(piece.digest, _DEEP)
            found = Tried(piece, outcome, *can_fail(piece, outcome))
            tried.append(_replayed(session, found, commits, scratch) if piece in passing else found)
    return DryRun(tried, [example for example, found in caught.items() if not found])


def _prepared(text: str, context: CheckContext) -> Evidence | Tried:
    """A piece that is refused has its answer already, and does not hold up the others."""
    try:
        return registry.prepare(text, context)
    except DimError as error:
        name, _, payload = text.partition(":")
        outcome = Outcome(Result.UNKNOWN, f"{error.message}. {error.hint}".strip())
        return Tried(Evidence(name, payload), outcome, None, "it is refused as written")


def _replayed(session: Session, tried: Tried, most: int, scratch: Scratch) -> Tried:
    repo, probe, piece = session.repo, session.checkout.probe, tried.evidence
    places = [fixed_part(it) for it in probe.reads([piece])]
    recent = changes.on_the_main_line(repo, repo.head, places, most) if repo.head and most else []
    deadline, here = time.monotonic() + _SECONDS_EACH, session.context

    @cache
    def context(commit: Oid) -> CheckContext:
        return here.about(here.at(commit))

    known: dict[tuple[str, Oid], Outcome] = {}

    def outcome(written: Evidence, commit: Oid) -> Outcome:
        if (key := (written.digest, commit)) not in known:
            known[key] = (
                check_at(here, here.at(commit), [written], scratch)[written.digest]
                if written.is_command
                else registry.check(written, context(commit))
            )
        return known[key]

    alarms, since, done = list[Alarm](), None, 0
    # Between two of these commits, nothing that it reads has changed.
    for commit, before in zip_longest(recent, recent[1:]):
        before = before or repo.resolve(f"{commit}^")
        if not before or time.monotonic() > deadline:
            break
        done += 1
        then = _as_written_at(piece, before, context(before))
        if then is None or outcome(then, before).result is not Result.PASS:
            since = since or commit
        elif (after := outcome(then, commit)).result is Result.FAIL:
            alarms.append(Alarm(changes.describe(repo, commit), after.detail))
    held_since = changes.describe(repo, since) if since else None
    return tried._replace(commits=done, alarms=alarms, held_since=held_since)


def _as_written_at(piece: Evidence, commit: Oid, context: CheckContext) -> Evidence | None:
    """An anchor would have been taken from the code of that time."""
    if not piece.traits.is_anchored:
        return piece
    paths = piece.payload.partition(":")[2]
    text = f"{piece.type}:{commit}:{paths}" if piece.traits.names_commit and paths else str(piece)
    try:
        return registry.prepare(text, context)
    except DimError:
        return None


def _named(commit: Commit) -> str:
    return f"{short(commit.id)} ({commit.subject[:60]})"
