"""Which proposals deserve a person's attention first."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dimag.evidence.execute import execute
from dimag.model.evidence import Outcome, Result, Skip
from dimag.model.memory import Kind
from dimag.model.traits import Tier
from dimag.review.queue import Proposal, file_of
from dimag.session import Session

_WEIGHTY = (Kind.GUARDRAIL, Kind.INVARIANT, Kind.GOTCHA, Kind.FAILED_APPROACH)
_DEEP = Outcome.skipped(Skip.DEEP, "deep tier")


def best_first(session: Session, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Try their cheap evidence, recording nothing, and sort each file's by that."""
    pieces = {e.digest: e for p in proposals for e in p.memory.evidence if e.tier is not Tier.DEEP}
    outcomes: dict[str, Outcome] = {}
    execute(list(pieces.values()), session.context, outcomes)
    tried = (
        replace(item, outcomes=[(e, outcomes.get(e.digest, _DEEP)) for e in item.memory.evidence])
        for item in proposals
    )
    return sorted(tried, key=_rank)


def _rank(item: Proposal) -> tuple[object, ...]:
    fails = any(outcome.result is Result.FAIL for _, outcome in item.outcomes)
    in_file_order = re.sub(r"\d+$", lambda line: line[0].zfill(9), item.source)
    is_light = item.memory.kind not in _WEIGHTY
    sort = not item.refutes, bool(item.checks)
    return *sort, file_of(item.memory), not item.passes, fails, is_light, in_file_order
