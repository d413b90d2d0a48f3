"""`dim why`: what fails, the change behind it, and the commit that made that change."""

from collections.abc import Sequence
from contextlib import closing
from enum import StrEnum
from functools import cache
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
from dimag.verify.bisection import bisect, last_pass
from dimag.verify.engine import verify
from dimag.verify.relevant_diff import anchor_commits, relevant_diff
from dimag.verify.report import Checked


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
    with closing(Scratch(session.repo)) as scratch:
        failures = [
            explain(session, memory, piece, outcome, scratch)
            for piece, outcome in checked.outcomes
            if outcome.result is Result.FAIL
        ]
    return Explanation(checked, failures)


def explain(
    session: Session, memory: Memory, piece: Evidence, outcome: Outcome, scratch: Scratch
) -> Failure:
    repo, head = session.repo, session.repo.head

    @cache
    def outcome_at(commit: Oid) -> Outcome:
        return check_at(session.context, CommitSnapshot(repo, commit), [piece], scratch)[
            piece.digest
        ]

    def probe(commit: Oid) -> Result:
        return outcome_at(commit).result

    if head is None:
        return Failure(piece, outcome, Cause.UNCOMMITTED)
    if probe(head) is not Result.FAIL:
        diff = relevant_diff(piece, head, session.context, outcome.findings)
        if diff or (session.work_tree.edits and not piece.is_command):
            return Failure(
                piece, outcome, Cause.UNCOMMITTED, diff, untracked=_untracked(piece, session)
            )
        return Failure(
            piece, outcome, Cause.UNTRACKED if probe(head) is Result.PASS else Cause.UNTESTABLE
        )

    reading = session.states([memory])[memory.id].readings.get(piece.digest)
    passed_on = reading.passed_on if reading else None
    good = last_pass(repo, head, likely_passes(session, memory, piece), probe)
    if good is None:
        needs_more = piece.is_command and passed_on
        return Failure(piece, outcome, Cause.UNTESTABLE if needs_more else Cause.NEVER_PASSED)
    found = bisect(repo, good, head, probe)
    said = outcome_at(found.bad)
    then = CheckContext(CommitSnapshot(repo, found.bad), session.gate)
    return Failure(
        piece,
        outcome,
        Cause.COMMIT,
        relevant_diff(piece, found.good, then, said.findings),
        changes.describe(repo, found.bad),
        changes.describe(repo, found.merge) if found.merge else None,
        found.untestable,
    )


def _untracked(piece: Evidence, session: Session) -> list[str]:
    globs = registry.paths(piece) or [ROOT]
    new = session.work_tree.untracked() if piece.is_command else []
    return [path for path in new if any(matcher(glob)(path) for glob in globs)]


def likely_passes(session: Session, memory: Memory, piece: Evidence) -> list[Oid]:
    """Commits of this clone where it is likely to have passed, the most recent first."""
    known = session.states([memory])[memory.id].readings.get(piece.digest)
    shared = [it for it in session.result_log.of(memory.id) if it.evidence == piece.digest]
    commits = [
        *([known.passed_on] if known and known.passed_on else []),
        *[seen.commit for seen in reversed(shared) if seen.result is Result.PASS][:5],
        *anchor_commits(piece),
        *session.memories.written_at(memory.id)[:5],
    ]
    return present(session.repo, dict.fromkeys(commits))
