"""What importing a file again does for the rules that came from it before."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from dimag.evidence.context import CheckContext
from dimag.importers.drafts import ImportedRule, ready
from dimag.model import schema
from dimag.model.document import EVIDENCE, Document
from dimag.model.evidence import Evidence
from dimag.model.imported import identity
from dimag.model.memory import Memory
from dimag.model.quotations import outdated_quotation
from dimag.model.secrets import find_secret
from dimag.model.text import count
from dimag.model.values import Json, MemoryId
from dimag.session import Session
from dimag.store.document_store import Lookup

_REWORDED = 0.6
"""From this similarity on, a new rule is taken for an old one in other words."""


def carry_over(
    session: Session, gone: Sequence[Memory], documents: Sequence[Document]
) -> dict[MemoryId, MemoryId]:
    """Give what people added to a rule to its reworded line. Tells each old rule's heir.

    The heir skips the queue, since the old rule was approved and must not lapse meanwhile.
    """
    enriched = [memory for memory in gone if not memory.follows_its_file]
    new = {
        document.id: (document, schema.to_memory(document)) for document in documents if enriched
    }
    pairs = [
        (similarity, old, memory)
        for old in enriched
        for _, memory in new.values()
        if (similarity := _similarity(old, memory)) >= _REWORDED and not find_secret(memory.texts)
    ]
    heirs: dict[MemoryId, MemoryId] = {}
    for _, old, memory in sorted(pairs, key=lambda pair: -pair[0]):
        if old.id not in heirs and memory.id not in heirs.values():
            heirs[old.id] = memory.id

    def change(find: Lookup) -> Iterator[Document]:
        for old in enriched:
            if old.id in heirs and (document := find(old.id)):
                heir, memory = new[heirs[old.id]]
                yield heir.edit(_additions(old, memory, heir), session.stamp())
                yield document.edit({"heir": heir.id}, session.stamp())

    if heirs:
        session.memories.write(f"Follow {count(len(heirs), 'reworded rule')}", change)
    return heirs


def _similarity(old: Memory, new: Memory) -> float:
    assert old.origin
    assert new.origin
    if old.origin.file != new.origin.file:
        return 0.0
    was, now = identity(old.origin.text or old.claim), identity(new.origin.text)
    # Letters are for short rules and for scripts without spaces, but agree more often by chance.
    by_letters = SequenceMatcher(None, was[:400], now[:400], autojunk=False).ratio() - 0.1
    return max(SequenceMatcher(None, was.split(), now.split()).ratio(), by_letters)


def _additions(old: Memory, new: Memory, heir: Document) -> dict[str, Json]:
    assert old.origin
    assert new.origin
    values = schema.evidence_values(old.chosen_evidence, after=heir)
    values |= {"pinned": True} if old.pinned else {}
    # Wording that quotes what the line has just changed would bring the old mistake along.
    is_outdated = outdated_quotation(old.claim, old.origin.text or None, new.origin.text)
    if old.origin.is_reworded and not is_outdated:
        values["claim"] = old.claim
    return values


def extend_evidence(
    session: Session,
    memories: Sequence[Memory],
    rules: Sequence[ImportedRule],
    context: CheckContext,
) -> int:
    """Add evidence for the details that had none, such as those that an earlier dim did not see."""
    derived = {rule.id: rule.draft.evidence for rule in rules}
    wanted: dict[MemoryId, list[Evidence]] = {}
    for memory in memories:
        labels = {piece.label for piece in memory.evidence}
        if lacking := [it for it in derived.get(memory.id, ()) if it.label not in labels]:
            wanted[memory.id] = ready(lacking, context)
    extended = set()

    def change(find: Lookup) -> Iterator[Document]:
        for memory_id, pieces in wanted.items():
            if document := find(memory_id):
                # If someone has taken evidence off it, they have chosen what it should have.
                was_pruned = any(
                    name.startswith(EVIDENCE) and document.get(name) is None
                    for name in document.fields
                )
                new = [it for it in pieces if schema.evidence_field(it) not in document.fields]
                if new and not was_pruned:
                    extended.add(memory_id)
                    yield document.edit(
                        schema.evidence_values(new, after=document), session.stamp()
                    )

    if wanted:
        session.memories.write("Add evidence to imported rules", change)
    return len(extended)
