"""What an agent proposes: a memory, an update to one, or its refutation."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from dimag.edit import placing, proving
from dimag.edit.draft import Draft, classify, clean_claim, scope
from dimag.edit.revising import numbered
from dimag.model.document import Document
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.memory import Memory
from dimag.model.schema import to_memory
from dimag.model.text import only_if
from dimag.model.values import Json, MemoryId, digest
from dimag.review import queue
from dimag.review.proposing import close, propose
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
    proposal_id = digest(_content(draft, extra), length=32)
    return _queued(session, draft, source, proposal_id, extra, draft.evidence)


def suggest_update(
    session: Session,
    draft: Draft,
    source: str,
    target: Memory,
    remove: Sequence[int] | None,
    along: Sequence[Document] = (),
) -> Proposed:
    """What the draft leaves empty stays as it is. `along` has the target, if that is no memory yet.

    Unless `remove` says otherwise, new evidence takes the place of what fails now. The update
    itself takes the place of one that waits for the same memory.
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
    update_id = _id_of_update(session, draft, target, extra)
    proposed = _queued(session, draft, source, update_id, extra, [*draft.evidence, *kept], along)
    replaced = _superseded(session, target, proposed.memory.id) if proposed.is_new else []
    close(session, [it.id for it in replaced])
    notes = [*proposed.notes, *(_replacing(it, draft) for it in replaced)]
    return proposed._replace(updates=target, removes=removed, notes=notes)


def _content(draft: Draft, extra: dict[str, Json]) -> list[Json]:
    return [clean_claim(draft.claim), sorted(piece.digest for piece in draft.evidence), extra]


def _id_of_update(session: Session, draft: Draft, target: Memory, extra: dict[str, Json]) -> str:
    """That of the same update, if it waits or was rejected. Any other can be made again."""
    content = [
        *_content(draft, extra),
        target.revision,
        classify(draft.kind, draft.level),
        scope(draft.paths, draft.symbols),
        sorted(draft.counters),
    ]

    def is_spent(update_id: str) -> bool:
        earlier = session.proposals.get(MemoryId(update_id))
        return bool(earlier and earlier.get("forgotten") and not earlier.get("rejected"))

    return next(it for turn in count() if not is_spent(it := digest(content, turn, length=32)))


def _superseded(session: Session, target: Memory, newer: MemoryId) -> list[Memory]:
    """The other updates that wait for this memory, but for those about another branch's code."""

    def branch_of(update_id: MemoryId) -> str:
        document = session.proposals.get(update_id)
        site = (document and document.get("site")) or {}
        return "" if site.get("on_trunk") else site.get("branch", "")

    here = branch_of(newer)
    return [
        it.memory
        for it in queue.proposals(session)
        if it.updates == target.id and it.id != newer
        if branch_of(it.memory.id) == here
    ]


def _replacing(older: Memory, draft: Draft) -> str:
    lost = "; ".join(f"{it.type}:{it.brief}" for it in older.evidence if it not in draft.evidence)
    advice = only_if(lost, f" To keep its evidence, propose all pieces at once: {lost}")
    return f"it replaces the update {older.short_id}, which was waiting.{advice}"


def _queued(
    session: Session,
    draft: Draft,
    source: str,
    proposal_id: str,
    extra: dict[str, Json],
    catchers: Sequence[Evidence],
    along: Sequence[Document] = (),
) -> Proposed:
    for piece in draft.evidence:
        if piece.traits.attests:
            raise DimError("a proposal cannot attest for a person", f"Leave {piece.type} out.")
    notes = proving.prove(draft.counters, catchers, session)
    document = draft.document(session.stamp(), source, proposal_id, **extra)
    if site := placing.site_of(session, to_memory(document)):
        document = document.edit(
            {"site": {key: it for key, it in site._asdict().items() if it}}, None
        )
    is_new = document.id in {it.id for it in propose(session, [*along, document])}
    return Proposed(to_memory(document), is_new, notes, tried(session, draft.evidence))
