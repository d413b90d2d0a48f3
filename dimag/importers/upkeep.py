"""What importing a file again does for the rules that came from it before."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dimag.evidence.context import CheckContext
from dimag.importers.drafts import ImportedRule, ready
from dimag.model import schema
from dimag.model.document import EVIDENCE, Document
from dimag.model.evidence import Evidence
from dimag.model.imported import rule_id
from dimag.model.memory import Memory
from dimag.model.values import MemoryId
from dimag.session import Session
from dimag.store.document_store import Lookup


def with_earlier_ids(
    session: Session, rules: Sequence[ImportedRule], earlier: Sequence[Memory], taken: set[str]
) -> list[ImportedRule]:
    """A rule keeps its id when its file is renamed, and needs a new one under another lead-in."""
    origins = {memory.id: memory.origin for memory in earlier if memory.origin}
    former_names: dict[str, dict[str, None]] = defaultdict(dict)
    for memory in earlier:
        for path in session.presence(memory).sought_in:
            former_names[path][origins[memory.id].file] = None

    def as_known(rule: ImportedRule) -> ImportedRule:
        ids = (rule_id(file, rule.key) for file in (rule.file, *former_names[rule.file]))
        return rule._replace(id=next((it for it in ids if it in taken), rule.id))

    return [
        as_known(rule.with_id_from_its_context())
        if rule.id in origins and not origins[rule.id].is_led_by(rule.lead)
        else rule
        for rule in map(as_known, rules)
    ]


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
        covered = {(piece.type, piece.label) for piece in memory.evidence}
        pieces = derived.get(memory.id, ())
        if lacking := [it for it in pieces if (it.type, it.label) not in covered]:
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
