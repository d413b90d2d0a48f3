"""What a worktree remembers of its checks, and which of that counts for the code at hand.

A verdict counts only for code that descends from the code that it was reached on.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from dimag.model.evidence import VERDICTS, Finding, Result
from dimag.model.memory import Memory, Staleness, Status
from dimag.model.traits import Tier
from dimag.model.values import Oid, short

Edits = Mapping[str, Oid | None]
"""The uncommitted content of files, by path. None is a deletion."""


class Assessment(NamedTuple):
    status: Status
    confidence: float
    decayed: bool = False
    cause: Staleness | None = None


class EvidenceState(NamedTuple):
    """What is known of one piece of evidence."""

    result: Result
    detail: str
    verdict: Result | None = None
    """The latest PASS or FAIL, which a later UNKNOWN does not erase."""
    cause: str = ""
    """The detail of that verdict, if it is FAIL."""
    commit: Oid | None = None
    """Where the verdict was reached."""
    passed_on: Oid | None = None
    findings: tuple[Finding, ...] = ()
    edits: Edits = {}
    """How the code differed from that commit. Of a cheap verdict, just the new files it saw."""
    at: float = 0.0
    """For a deep verdict, when it was reached."""
    elsewhere: Result | None = None
    """What other code got, where that is all there is, or casts doubt on a pass."""
    is_dirty: bool = False
    """For a cheap verdict, whether there were uncommitted edits."""


class CheckState(NamedTuple):
    """What is known of one revision of a memory."""

    revision: str
    readings: Mapping[str, EvidenceState] = {}
    """By the digest of the evidence."""
    deep: bool = False
    """Whether the latest run took in the deep tier."""
    credited: tuple[Oid | None, ...] = ()
    """The commits that each raised the confidence."""
    confirmed: float = 0.0
    """When everything that was due last passed."""
    reported: Assessment | None = None
    acknowledged: bool = False
    """Someone has seen that it is stale, and chose to leave it so."""
    deep_verdicts: Mapping[str, tuple[EvidenceState, ...]] = {}
    """Those on every branch, oldest first. A cheap verdict is simply reached again."""


class Lineage(Protocol):
    """Where the code at hand comes from."""

    def includes(self, verdict: EvidenceState) -> bool:
        """Whether it descends from the code that a verdict was reached on."""

    def may_include(self, verdict: EvidenceState) -> bool:
        """Whether it may carry that code's changes all the same: edited further, or rebased."""

    def is_ancestor(self, older: Oid, newer: Oid) -> bool: ...


def current(memory: Memory, state: CheckState | None) -> CheckState:
    """A memory starts again when its claim or evidence changes."""
    return state if state and state.revision == memory.revision else CheckState(memory.revision)


def on_this_code(memory: Memory, state: CheckState, lineage: Lineage) -> CheckState:
    """The state with, as its readings, the verdicts that count here."""
    if not state.deep_verdicts and all(map(lineage.includes, state.readings.values())):
        return state
    readings = dict(state.readings)
    for digest, last in state.readings.items():
        verdicts = state.deep_verdicts.get(digest) or ([last] if last.verdict else [])
        if verdicts:
            readings[digest] = _as_it_counts(last, verdicts, lineage)
    checks = [piece for piece in memory.evidence if piece.tier is not Tier.NONE]
    passed = [it.at for it in readings.values() if it.at and it.verdict is Result.PASS]
    # With deep checks alone, it was confirmed when they ran on this code, and not on any other.
    confirmed = min(passed) if passed and len(passed) == len(checks) else state.confirmed
    return state._replace(readings=readings, confirmed=confirmed)


def _as_it_counts(
    last: EvidenceState, verdicts: Sequence[EvidenceState], lineage: Lineage
) -> EvidenceState:
    found = _deciding([it for it in verdicts if lineage.includes(it)], lineage)
    failures = [it for it in reversed(verdicts) if it.verdict is Result.FAIL]
    other = None if found else [*failures, verdicts[-1]][0]
    if not found or found.verdict is Result.PASS:
        later = verdicts[verdicts.index(found) + 1 :] if found else verdicts
        # A pass that was never contradicted survives further edits. A later failure is a doubt.
        likely = (it for it in reversed(later) if it.at and (it in failures or not failures))
        if near := next((it for it in likely if lineage.may_include(it)), None):
            is_continued = near.edits and lineage.includes(near._replace(edits={}))
            found, other = (
                (near, None) if is_continued else (found, near if near in failures else other)
            )
    if other:
        what = "failed" if other.verdict is Result.FAIL else "passed"
        where = f"{short(other.commit or '')}{' with edits' if other.edits else ''}"
        detail = f"not checked on this code; it {what} at {where}"
        found = EvidenceState(
            Result.SKIPPED, detail, passed_on=last.passed_on, elsewhere=other.verdict
        )
    assert found
    is_stand_in = last.result is Result.SKIPPED and last.elsewhere
    if last.result in VERDICTS or is_stand_in:
        return found
    return found._replace(result=last.result, detail=last.detail)


def _deciding(verdicts: Sequence[EvidenceState], lineage: Lineage) -> EvidenceState | None:
    """A failure stands until a pass on code that descends from its code, whichever ran first."""

    def mends(later: int, earlier: int) -> bool:
        passed, failed = verdicts[later], verdicts[earlier]
        if passed.commit == failed.commit:
            return (bool(passed.edits), later) > (bool(failed.edits), earlier)
        return not failed.commit or bool(
            passed.commit and lineage.is_ancestor(failed.commit, passed.commit)
        )

    latest_first = range(len(verdicts) - 1, -1, -1)
    passes = [at for at in latest_first if verdicts[at].verdict is Result.PASS]
    for at in latest_first:
        if at not in passes and not any(mends(other, at) for other in passes):
            return verdicts[at]
    return verdicts[passes[0]] if passes else None
