"""What a verification found."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dimag.model.check_state import Assessment
from dimag.model.evidence import Evidence, Outcome, Result, Skip
from dimag.model.imported import Presence
from dimag.model.memory import Memory, Status
from dimag.model.values import Oid


class Checked(NamedTuple):
    memory: Memory
    before: Assessment
    after: Assessment
    outcomes: Sequence[tuple[Evidence, Outcome]]
    presence: Presence = Presence()


class Summary(NamedTuple):
    """The first five count memories; the next four count evidence that could not be checked."""

    total: int
    verified: int
    unverified: int
    stale: int
    refuted: int
    unknown: int
    unapproved: int
    """With the approved commands that were kept from running on foreign code."""
    deep_skipped: int
    not_reached: int
    not_applying: int = 0
    """Of the unverified memories, those that are not about this checkout."""


class Report(NamedTuple):
    head: Oid | None
    memories: list[Checked]

    @property
    def summary(self) -> Summary:
        statuses = Counter(checked.after.status for checked in self.memories)
        gaps = Counter(
            outcome.skip if outcome.result is Result.SKIPPED else outcome.result
            for checked in self.memories
            for _, outcome in checked.outcomes
        )
        counts = (
            len(self.memories),
            *(statuses[status] for status in Status),
            *(gaps[gap] for gap in (Result.UNKNOWN, Skip.UNAPPROVED, Skip.DEEP, Skip.BUDGET)),
            sum(not (it.presence.applies or it.memory.refuted) for it in self.memories),
        )
        return Summary._make(counts)

    def exit_code(self, *, strict: bool = False) -> int:
        summary = self.summary
        if summary.stale:
            return 2
        if not (strict and (summary.unknown or summary.unapproved)):
            return 0
        own = [it for it in self.memories if not it.memory.provenance.is_guest]
        summary = self._replace(memories=own).summary
        return 3 if summary.unknown or summary.unapproved else 0
