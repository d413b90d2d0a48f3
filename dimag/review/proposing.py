"""Putting proposals in the queue. They stay in this clone until someone approves them."""

from collections.abc import Sequence

from dimag.model.document import Document
from dimag.model.memory import Memory
from dimag.model.schema import to_memory
from dimag.model.text import count
from dimag.model.values import MemoryId
from dimag.session import Session


def propose(session: Session, documents: Sequence[Document]) -> list[Memory]:
    """Queue those that are new, and return them.

    A proposal whose id follows from its content is never made twice: not while it waits, not
    after it was rejected, and not after a teammate approved it.
    """
    known = session.proposals.lookup(session.proposals.tip)
    memories = session.index.all(forgotten=True)
    ids, revisions = {m.id for m in memories}, {m.revision for m in memories if not m.forgotten}
    for store in (session.memories, session.proposals):
        ids |= set(map(MemoryId, store.purged(store.tip)))
    new = {
        document.id: document
        for document in documents
        if document.id not in ids and known(document.id) is None
        if document.get("refutes") or to_memory(document).revision not in revisions
    }
    if new:
        session.proposals.add(new.values(), f"Propose {count(len(new), 'item')}")
    return [to_memory(document) for document in new.values()]
