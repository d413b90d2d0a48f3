"""Putting proposals in the queue. They stay in this clone until someone approves them."""

from collections.abc import Sequence

from dimag.model.document import Document
from dimag.model.memory import Memory
from dimag.model.schema import to_memory
from dimag.model.text import count
from dimag.session import Session


def propose(session: Session, documents: Sequence[Document]) -> list[Memory]:
    """Queue those that are new, and return them.

    A proposal whose id follows from its content is never made twice: not while it waits, not
    after it was rejected, and not after a teammate approved it.
    """
    memories = session.index.all()
    revisions = {m.revision for m in memories if session.presence(m).applies}
    ids = taken_ids(session)
    new = {
        document.id: document
        for document in documents
        if document.id not in ids
        if document.get("refutes")
        or document.get("updates")
        or to_memory(document).revision not in revisions
    }
    if new:
        session.proposals.add(new.values(), f"Propose {count(len(new), 'item')}")
    return [to_memory(document) for document in new.values()]


def taken_ids(session: Session) -> set[str]:
    """Of every memory and proposal that there has been, whatever became of it."""
    return approved_ids(session) | session.proposals.ids()


def approved_ids(session: Session) -> set[str]:
    """Of every memory that there has been, but for those whose adding was undone."""
    return session.memories.ids() - session.index.undone()
