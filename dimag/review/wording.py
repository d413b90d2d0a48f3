"""What whoever proposes something is told."""

from dimag.edit.advice import remarks_on
from dimag.model.evidence import Result
from dimag.review.suggestions import Proposed


def of_proposed(proposal: Proposed) -> list[str]:
    what = f" an update of {proposal.updates.short_id}" if proposal.updates else ""
    lines = [
        f"Proposed{what} as {proposal.memory.short_id}. Nothing changes until a person approves it "
        "with `dim review`."
        if proposal.is_new
        else "That is known already: it is a memory, waits for review, or was rejected."
    ]
    lines += [
        f"{it.result} now: {piece.type}:{piece.brief} ({it.detail})"
        for piece, it in proposal.outcomes
    ]
    if any(it.result is Result.FAIL for _, it in proposal.outcomes):
        lines.append("It would be stale at once. Propose it again with evidence that passes.")
    lines += [f"It would remove {piece.type}:{piece.brief}" for piece in proposal.removes]
    notes = (*proposal.notes, *remarks_on(proposal.duplicates, proposal.contradictions))
    return lines + [f"Note: {note}" for note in notes]
