"""What an agent proposes: a memory, an update to one, or its refutation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dimag.edit import placing, proving
from dimag.edit.draft import Draft, clean_claim
from dimag.edit.revising import numbered
from dimag.model.document import Document
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.memory import Memory
from dimag.model.schema import to_memory
from dimag.model.values import Json, digest
from dimag.review.proposing import propose
from dimag.review.ranking import tried
from dimag.session import Session


class Proposed(NamedTuple):
    memory: Memory
    is_new: bool
    """False if the same is waiting, was rejected, or is a memory already."""
    notes: Sequence[str] = ()
    outcomes: Sequence[tuple[Evidence, Outcome]] = ()
    """What its evidence gives right now."""
    duplicates: Sequence[Memory] = ()
    contradictions: Sequence[Memory] = ()
    updates: Memory | None = None
    removes: Sequence[Evidence] = ()


def suggest(session: Session, draft: Draft, source: str, refutes: Memory | None) -> Proposed:
    extra = {"refutes": refutes.id} if refutes else {}
    return _queued(session, draft, source, extra, draft.evidence)


def suggest_update(
    session: Session,
    draft: Draft,
    source: str,
    target: Memory,
    remove: Sequence[int] | None,
    along: Sequence[Document] = (),
) -> Proposed:
    """What the draft leaves empty stays as it is. `along` has the target, if that is no memory yet.

    Unless `remove` says otherwise, new evidence takes the place of what fails now.
    """
    if remove is not None:
        removed = numbered(target, remove)
    else:
        found = tried(session, target.evidence if draft.evidence else ())
        known = session.states([target])[target.id].readings
        removed = [
            piece
            for piece, outcome in found
            if outcome.result is Result.FAIL
            or (outcome.skip and (last := known.get(piece.digest)) and last.verdict is Result.FAIL)
            # A derived piece that fails shows a false line, which more evidence does not mend.
            if not target.is_derived(piece) or draft.claim.strip() not in ("", target.claim)
        ]
    given = {
        "claim": draft.claim.strip() not in ("", target.claim),
        "kind": draft.kind or draft.level,
        "scope": draft.paths or draft.symbols,
    }
    if not (any(given.values()) or draft.evidence or draft.counters or removed):
        raise DimError("the update changes nothing", "Give a new claim, or evidence.")
    extra = {
        "updates": target.id,
        "removes": [piece.digest for piece in removed],
        "changes": [name for name, value in given.items() if value],
    }
    kept = [piece for piece in target.evidence if piece not in removed]
    draft = replace(draft, claim=draft.claim.strip() or target.claim)
    proposed = _queued(session, draft, source, extra, [*draft.evidence, *kept], along)
    return proposed._replace(updates=target, removes=removed)


def _queued(
    session: Session,
    draft: Draft,
    source: str,
    extra: dict[str, Json],
    catchers: Sequence[Evidence],
    along: Sequence[Document] = (),
) -> Proposed:
    for piece in draft.evidence:
        if piece.traits.attests:
            raise DimError("a proposal cannot attest for a person", f"Leave {piece.type} out.")
    notes = proving.prove(draft.counters, catchers, session)
    content = [clean_claim(draft.claim), sorted(piece.digest for piece in draft.evidence), extra]
    document = draft.document(session.stamp(), source, digest(content, length=32), **extra)
    if site := placing.site_of(session, to_memory(document)):
        document = document.edit(
            {"site": {key: it for key, it in site._asdict().items() if it}}, None
        )
    is_new = document.id in {it.id for it in propose(session, [*along, document])}
    return Proposed(to_memory(document), is_new, notes, tried(session, draft.evidence))
