"""What the types that are written `[path ::] something` share."""

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.model.evidence import HISTORY, Evidence, Outcome, Result
from dimag.model.traits import SEPARATOR, split_place

LOOSE = {"loose": True}
"""The anchor of evidence that goes with other evidence for its place, and outlives that place."""


def is_loose(evidence: Evidence) -> bool:
    return evidence.anchor.get("loose") is True


def placed(place: str, rest: str) -> str:
    return f"{place}{SEPARATOR}{rest}" if place else rest


class PlacedEvidence(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        place, rest = split_place(payload)
        return Prepared(placed(place and user_paths.tracked(place, context), rest))

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        place, rest = split_place(evidence.payload)
        moved = place and renames.renamed(place, context)
        return Prepared(placed(moved, rest)) if moved else None


def place_now(place: str, evidence: Evidence, context: CheckContext) -> str:
    if place and is_loose(evidence) and not context.snapshot.under(place):
        return renames.renamed(place, context) or ""
    return place


def without_its_place(place: str, context: CheckContext) -> Outcome | None:
    """The failure of evidence whose file or folder is gone."""
    if not place or context.snapshot.under(place):
        return None
    user_paths.require_visible([place], context)
    gone = renames.missing(place, context)
    return Outcome(Result.FAIL, renames.describe(gone), inputs=HISTORY, findings=(gone,))
