"""What importing a file again does for the rules that came from it before."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimag.edit import placing
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.importers.drafts import ImportedRule, ready
from dimag.instructions.results import Verdict
from dimag.markdown.files import Source
from dimag.model import schema
from dimag.model.document import EVIDENCE, Document
from dimag.model.evidence import Evidence, Result
from dimag.model.imported import rule_id
from dimag.model.memory import Memory
from dimag.model.values import Json
from dimag.session import Session
from dimag.store.document_store import Lookup


def imported_before(session: Session, sources: Sequence[Source]) -> list[Memory]:
    files = {source.path for source in sources}
    return [
        it
        for it in session.index.all(forgotten=True)
        if it.origin and not files.isdisjoint([it.origin.file, *session.presence(it).sought_in])
    ]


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
    """Add evidence for the details that had none, and replace what fails though they hold."""
    by_id = {rule.id: rule for rule in rules}
    found = ((it.id, _renewal(it, by_id[it.id], context)) for it in memories if it.id in by_id)
    wanted = {memory_id: it for memory_id, it in found if any(it)}
    extended = set()

    def change(find: Lookup) -> Iterator[Document]:
        for memory_id, (lacking, outdated, successors) in wanted.items():
            if document := find(memory_id):
                new = [it for it in lacking if schema.evidence_field(it) not in document.fields]
                new = [*successors, *([] if _was_pruned(document) else new)]
                values: dict[str, Json] = dict.fromkeys(map(schema.evidence_field, outdated))
                if values := values | schema.evidence_values(new, after=document):
                    extended.add(memory_id)
                    yield document.edit(values, session.stamp())

    if wanted:
        placing.write(session, "Renew the evidence of imported rules", change)
    return len(extended)


class _Renewal(NamedTuple):
    lacking: list[Evidence]
    outdated: list[Evidence]
    successors: list[Evidence]


def _renewal(memory: Memory, rule: ImportedRule, context: CheckContext) -> _Renewal:
    covered = {(it.type, it.label) for it in memory.evidence}
    lacking = [it for it in rule.draft.evidence if (it.type, it.label) not in covered]
    wrong = {
        it.evidence.label for it in rule.details if it.evidence and it.verdict is not Verdict.HOLDS
    }
    stored, derived = set(map(_gist, memory.evidence)), set(map(_gist, rule.draft.evidence))
    fresh = [it for it in rule.draft.evidence if _gist(it) not in stored and it.label not in wrong]
    renewal = _Renewal(ready(lacking, context), [], [])
    for old in filter(memory.is_derived, memory.evidence):
        offered = [it for it in fresh if it.label == old.label]
        if offered and _gist(old) not in derived and _result(old, context) is Result.FAIL:
            passing = [it for it in ready(offered, context) if _result(it, context) is Result.PASS]
            renewal.outdated.extend([old] if passing else [])
            renewal.successors.extend(passing)
    return renewal


def _gist(piece: Evidence) -> str:
    """A draft's definition has no anchor yet, so its digest cannot be compared."""
    return str(piece) if piece.traits.is_anchored else piece.digest


def _result(piece: Evidence, context: CheckContext) -> Result:
    return Result.UNKNOWN if piece.traits.command else registry.check(piece, context).result


def _was_pruned(document: Document) -> bool:
    """If someone has taken evidence off it, they have chosen what it should have.

    An edit that added derived evidence as well only replaced it.
    """
    edits = [it[0] for name, it in document.fields.items() if name.startswith(EVIDENCE)]
    renewals = [it.about for it in edits if it.value and it.value.get("label")]
    return any(it.value is None and it.about not in renewals for it in edits)
