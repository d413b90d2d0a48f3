"""How far a claim can be relied on, in the words that the report counts by."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from dimag.model.check_state import Assessment
from dimag.model.memory import Basis, Memory, Staleness, Status


class ClaimHealth(StrEnum):
    PROVEN = "proven"
    DETAILS_ONLY = "details-only"
    UNCHECKED = "unchecked"
    OUTDATED = "outdated"
    VIOLATED = "violated"
    REFUTED = "refuted"
    ELSEWHERE = "elsewhere"

    @classmethod
    def of(cls, memory: Memory, assessment: Assessment) -> "ClaimHealth":
        """`memory` has only the evidence that counts in this checkout."""
        match assessment.status:
            case Status.REFUTED:
                return cls.REFUTED
            case Status.STALE:
                return cls.VIOLATED if assessment.cause is Staleness.VIOLATED else cls.OUTDATED
            case Status.VERIFIED if memory.has_checks:  # A person's word is no proof.
                return cls.PROVEN if _is_tested(memory) else cls.DETAILS_ONLY
        return cls.UNCHECKED

    @property
    def is_false(self) -> bool:
        return self in (ClaimHealth.OUTDATED, ClaimHealth.VIOLATED)

    @property
    def label(self) -> str:
        return _WORDS[self][0]

    @property
    def meaning(self) -> str:
        return _WORDS[self][1]


COUNTED = tuple(ClaimHealth)[:5]
"""Those of claims that stand in this checkout, from the best to the worst."""

_WORDS = {
    ClaimHealth.PROVEN: ("Proven", "Evidence chosen to test it passes."),
    ClaimHealth.DETAILS_ONLY: ("Details only", "What it names is there. Its meaning is untested."),
    ClaimHealth.UNCHECKED: ("Unchecked", "No check has borne it out."),
    ClaimHealth.OUTDATED: ("Outdated", "The code has moved on."),
    ClaimHealth.VIOLATED: ("Violated", "The rule stands, and the code breaks it."),
    ClaimHealth.REFUTED: ("Refuted", "Someone has marked it as false."),
    ClaimHealth.ELSEWHERE: ("Elsewhere", "It is about another branch, or has left its file."),
}

Counts = dict[ClaimHealth, int]


def counts(healths: Iterable[ClaimHealth]) -> Counts:
    found = Counter(healths)
    return {health: found[health] for health in COUNTED}


def _is_tested(memory: Memory) -> bool:
    return memory.basis is Basis.CLAIM and any(
        piece.runs_in(deep=True) for piece in memory.chosen_evidence
    )
