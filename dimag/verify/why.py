"""`dim why`: what fails, the change behind it, and the commit that made that change."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from functools import cache, lru_cache, partial
from typing import NamedTuple

from dimag.evidence import registry
from dimag.evidence.at_snapshot import check_at
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.ancestry import present
from dimag.git.changes import Commit
from dimag.git.scratch import Scratch
from dimag.git.snapshot import CommitSnapshot
from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.memory import Memory
from dimag.model.paths import ROOT, matcher
from dimag.model.traits import Tier
from dimag.model.values import Oid
from dimag.session import Session
from dimag.verify.bisection import Bisector
from dimag.verify.engine import verify
from dimag.verify.relevant_diff import anchor_commits, relevant_diff
from dimag.verify.report import Checked

_SNAPSHOTS_KEPT = 64


class Cause(StrEnum):
    COMMIT = "commit"
    UNCOMMITTED = "uncommitted"
    UNTRACKED = "untracked"
    """HEAD passes in a clean copy, and no tracked file is edited."""
    NEVER_PASSED = "never-passed"
    UNTESTABLE = "untestable"


class Failure(NamedTuple):
    evidence: Evidence
    outcome: Outcome
    cause: Cause
    diff: str = ""
    commit: Commit | None = None
    merge: Commit | None = None
    untestable: int = 0
    """Commits just before `commit` that could not be checked, any of which may be the real one."""
    untracked: Sequence[str] = ()
    """New files that a command may have read, and that the diff does not show."""


class Explanation(NamedTuple):
    checked: Checked
    failures: list[Failure]


def why(session: Session, memory: Memory) -> Explanation:
    """Deep evidence is run again only if it is what makes the memory stale."""
    (before,) = session.assess([memory])
    deep = any(piece.tier is Tier.DEEP for piece, _ in before.failures)
    (checked,) = verify(session, [memory], deep=deep).memories
    with closing(Explainer(session)) as explainer:
        failures = [
            explainer.explain(memory, piece, outcome)
            for piece, outcome in checked.outcomes
            if outcome.result is Result.FAIL
        ]
    return Explanation(checked, failures)


class Explainer:
    """Finds the causes of failures, and shares between them what it has read of the history."""

    def __init__(self, session: Session) -> None:
        repo = session.repo
        self._session = session
        self._scratch = Scratch(repo)
        self._bisector = Bisector(repo)
        self._snapshot = lru_cache(_SNAPSHOTS_KEPT)(partial(CommitSnapshot, repo))
        self.describe = cache(partial(changes.describe, repo))

    def close(self) -> None:
        self._scratch.close()

    def explain(
        self, memory: Memory, piece: Evidence, outcome: Outcome, *, with_diff: bool = True
    ) -> Failure:
        session, head = self._session, self._session.repo.head

        @cache
        def outcome_at(commit: Oid) -> Outcome:
            code = self._snapshot(commit)
            return check_at(session.context, code, [piece], self._scratch)[piece.digest]

        def probe(commit: Oid) -> Result:
            return outcome_at(commit).result

        if head is None:
            return Failure(piece, outcome, Cause.UNCOMMITTED)
        if probe(head) is not Result.FAIL:
            return self._uncommitted(piece, outcome, head, probe(head))
        good = self._bisector.last_pass(head, _hints(session, memory, piece), probe)
        if good is None:
            needs_more = piece.is_command and _passed_here(session, memory, piece)
            return Failure(piece, outcome, Cause.UNTESTABLE if needs_more else Cause.NEVER_PASSED)
        found = self._bisector.bisect(good, head, probe)
        then = CheckContext(self._snapshot(found.bad), session.gate)
        findings = outcome_at(found.bad).findings
        return Failure(
            piece,
            outcome,
            Cause.COMMIT,
            relevant_diff(piece, found.good, then, findings) if with_diff else "",
            self.describe(found.bad),
            self.describe(found.merge) if found.merge else None,
            found.untestable,
        )

    def _uncommitted(self, piece: Evidence, outcome: Outcome, head: Oid, there: Result) -> Failure:
        session = self._session
        diff = relevant_diff(piece, head, session.context, outcome.findings)
        if diff or (session.work_tree.edits and not piece.is_command):
            untracked = _untracked(piece, session)
            return Failure(piece, outcome, Cause.UNCOMMITTED, diff, untracked=untracked)
        return Failure(
            piece, outcome, Cause.UNTRACKED if there is Result.PASS else Cause.UNTESTABLE
        )


def _untracked(piece: Evidence, session: Session) -> list[str]:
    globs = registry.paths(piece) or [ROOT]
    new = session.work_tree.untracked() if piece.is_command else []
    return [path for path in new if any(matcher(glob)(path) for glob in globs)]


def likely_passes(session: Session, memory: Memory, piece: Evidence) -> list[Oid]:
    """Commits of this clone where it is likely to have passed, the most recent first."""
    return present(session.repo, dict.fromkeys(_hints(session, memory, piece)))


def _hints(session: Session, memory: Memory, piece: Evidence) -> Iterator[Oid]:
    """The later ones take longer to find."""
    yield from filter(None, [_passed_here(session, memory, piece)])
    shared = [it for it in session.result_log.of(memory.id) if it.evidence == piece.digest]
    yield from [seen.commit for seen in reversed(shared) if seen.result is Result.PASS][:5]
    yield from anchor_commits(piece)
    yield from session.memories.written_at(memory.id)[:5]


def _passed_here(session: Session, memory: Memory, piece: Evidence) -> Oid | None:
    known = session.states([memory])[memory.id].readings.get(piece.digest)
    return known.passed_on if known else None
