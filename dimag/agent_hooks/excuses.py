"""A break is no reason to refuse a stop once the agent has proposed what would settle it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dimag.model.imported import place_in
from dimag.session import Session
from dimag.store.refs import PROPOSALS

if TYPE_CHECKING:
    from dimag.instructions.lint import LintFinding
    from dimag.review.queue import Proposal
    from dimag.verify.check_change import Affected


def less_the_proposed(
    session: Session, broken: list["Affected"], lines: list["LintFinding"]
) -> tuple[list["Affected"], list["LintFinding"]]:
    if not (broken or lines) or PROPOSALS not in session.repo.refs:
        return broken, lines
    from dimag.review.queue import proposals

    waiting = proposals(session)
    reworded = [it.target for it in waiting if it.target and "claim" in it.changes]
    places = {place_in(it.source) for it in reworded}
    return (
        [it for it in broken if not _is_settled(it, waiting)],
        [it for it in lines if (it.file, it.line) not in places],
    )


def _is_settled(item: "Affected", waiting: Sequence["Proposal"]) -> bool:
    failing = {piece.digest for piece, _ in item.outcomes}
    return any(
        it.refutes == item.memory.id
        or (it.updates == item.memory.id and failing <= {piece.digest for piece in it.removes})
        for it in waiting
    )
