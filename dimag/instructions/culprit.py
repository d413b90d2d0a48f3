"""The commit since which a detail has been false."""

from bisect import bisect_left
from functools import cache

from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.changes import Commit, FileEdit
from dimag.git.snapshot import CommitSnapshot, PartOfCommit
from dimag.instructions.detail import Reference, Topic
from dimag.model.evidence import Outcome, Result
from dimag.model.paths import is_under
from dimag.model.values import Oid


def culprit(
    reference: Reference, now: Outcome, edits: list[FileEdit], context: CheckContext
) -> Commit | None:
    """`edits` has the changes to its files, the latest first. None if it is not committed yet.

    The evidence is checked on those files alone, which is what makes each try cheap.
    """
    files = reference.files
    commits = [
        *dict.fromkeys(it.commit for it in edits if any(is_under(it.path, f) for f in files))
    ]

    @cache
    def is_as_now(commit: Oid) -> bool:
        then = registry.check(
            reference.evidence, context.about(PartOfCommit(context.repo, commit, files))
        )
        return then.result is not Result.PASS and _value(then) in (_value(now), None)

    if not commits or not is_as_now(commits[0]):
        return None
    # Most often it is one of the latest, so the search widens from there.
    reach = 1
    while reach < len(commits) and is_as_now(commits[reach]):
        reach *= 2
    first_other = bisect_left(
        commits, True, reach // 2 + 1, min(reach, len(commits)), key=lambda it: not is_as_now(it)
    )
    left = commits[first_other - 1]
    found = left if reference.topic is Topic.PATH else _past_moves(reference, left, context)
    return changes.describe(context.repo, found) if found else None


def _past_moves(reference: Reference, left: Oid, context: CheckContext) -> Oid | None:
    """The commit that took it out of those files may only have put it in another."""

    def fails(commit: Oid) -> bool:
        then = context.about(CommitSnapshot(context.repo, commit))
        return registry.check(reference.evidence, then).result is not Result.PASS

    if fails(left):
        return left
    later = [*reversed(changes.descent(context.repo, left, context.repo.head or left))]
    return next(iter(later[bisect_left(later, True, key=fails) :]), None)


def _value(outcome: Outcome) -> str | None:
    return next((finding.replacement and finding.found for finding in outcome.findings), None)
