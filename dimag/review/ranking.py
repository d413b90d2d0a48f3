"""Which proposals deserve a person's attention first."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dimag.evidence.execute import execute
from dimag.model.evidence import Evidence, Outcome, Result, Skip
from dimag.model.memory import Kind
from dimag.model.traits import Tier
from dimag.review.queue import Proposal, file_of
from dimag.session import Session

_WEIGHTY = (Kind.GUARDRAIL, Kind.INVARIANT, Kind.GOTCHA, Kind.FAILED_APPROACH)
_DEEP = Outcome.skipped(Skip.DEEP, "deep tier")


def best_first(session: Session, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Try their cheap evidence, recording nothing, and sort each file's by that."""
    outcomes = {
        it.digest: got
        for it, got in tried(session, [e for p in proposals for e in p.memory.evidence])
    }
    found = (
        replace(item, outcomes=[(e, outcomes[e.digest]) for e in item.memory.evidence])
        for item in proposals
    )
    return sorted(found, key=_rank)


def tried(session: Session, pieces: Sequence[Evidence]) -> list[tuple[Evidence, Outcome]]:
    """What the cheap ones give now. Nothing is recorded."""
    due = {piece.digest: piece for piece in pieces if piece.tier is not Tier.DEEP}
    outcomes: dict[str, Outcome] = {}
    execute(list(due.values()), session.context, outcomes)
    return [(piece, outcomes.get(piece.digest, _DEEP)) for piece in pieces]


def _rank(item: Proposal) -> tuple[object, ...]:
    fails = any(outcome.result is Result.FAIL for _, outcome in item.outcomes)
    in_file_order = re.sub(r"\d+$", lambda line: line[0].zfill(9), item.source)
    is_light = item.memory.kind not in _WEIGHTY
    sort = not item.refutes, bool(item.checks)
    return (
        *sort,
        file_of(item.subject),
        bool(item.updates),
        not item.passes,
        fails,
        is_light,
        in_file_order,
    )
