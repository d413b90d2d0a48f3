"""Putting proposals in the queue. They stay in this clone until someone approves them."""

from collections.abc import Iterator, Sequence

from dimag.model.document import Document
from dimag.model.memory import Memory
from dimag.model.schema import to_memory
from dimag.model.text import count
from dimag.model.values import MemoryId
from dimag.session import Session
from dimag.store.document_store import Lookup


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


def close(session: Session, ids: Sequence[MemoryId], *, rejected: bool = False) -> None:
    """A closed proposal is kept, so that importing its source again does not bring it back."""

    def change(find: Lookup) -> Iterator[Document]:
        for document in filter(None, map(find, ids)):
            # An update that was approved or replaced may be called for again.
            reason = {"rejected": True} if rejected and document.get("updates") else {}
            yield document.edit({"forgotten": True, **reason}, session.stamp())

    if ids:
        session.proposals.write(f"Close {count(len(ids), 'proposal')}", change)


def taken_ids(session: Session) -> set[str]:
    """Of every memory and proposal that there has been, whatever became of it."""
    return approved_ids(session) | session.proposals.ids()


def approved_ids(session: Session) -> set[str]:
    """Of every memory that there has been, but for those whose adding was undone."""
    return session.memories.ids() - session.index.undone()
