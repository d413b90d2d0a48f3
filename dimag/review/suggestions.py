"""What an agent proposes: a memory, or the refutation of one."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.edit import proving
from dimag.edit.draft import Draft, clean_claim
from dimag.model.errors import DimError
from dimag.model.memory import Memory
from dimag.model.schema import to_memory
from dimag.model.values import digest
from dimag.review.proposing import propose
from dimag.session import Session


class Proposed(NamedTuple):
    memory: Memory
    is_new: bool
    """False if the same is waiting, was rejected, or is a memory already."""
    notes: Sequence[str] = ()


def suggest(session: Session, draft: Draft, source: str, refutes: Memory | None) -> Proposed:
    for piece in draft.evidence:
        if piece.traits.attests:
            raise DimError("a proposal cannot attest for a person", f"Leave {piece.type} out.")
    notes = proving.prove(draft.counters, draft.evidence, session)
    extra = {"refutes": refutes.id} if refutes else {}
    content = [clean_claim(draft.claim), sorted(piece.digest for piece in draft.evidence), extra]
    document = draft.document(session.stamp(), source, digest(content, length=32), **extra)
    return Proposed(to_memory(document), bool(propose(session, [document])), notes)
