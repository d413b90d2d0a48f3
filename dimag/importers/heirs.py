"""Carrying what people added to an imported rule over to its reworded line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from dimag.edit import placing
from dimag.importers.drafts import ImportedRule
from dimag.importers.prohibitions import checks_left_behind
from dimag.model import schema
from dimag.model.document import Document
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
    session: Session, gone: Sequence[Memory], new: Sequence[Document], rules: Sequence[ImportedRule]
) -> dict[MemoryId, MemoryId]:
    """Tells each old rule's heir.

    The heir skips the queue, since the old rule was approved and must not lapse meanwhile.
    """
    enriched = [memory for memory in gone if not memory.follows_its_file]
    if not enriched:
        return {}
    files = {rule.id: rule.file for rule in rules}
    known = filter(None, (session.memories.get(it) or session.proposals.get(it) for it in files))
    lines = {it.id: (it, schema.to_memory(it)) for it in (*known, *new)}
    unseen = {document.id for document in new}

    def may_inherit(old: Memory, line: Memory) -> bool:
        assert line.origin
        # A line that was imported together with the old one is its neighbour, however like it.
        is_later = line.id in unseen or line.created - old.created > (len(rules) + len(gone)) / 1000
        return (
            (is_later or line.origin.has_heir)
            and files[line.id] in session.presence(old).sought_in
            and not (line.forgotten or line.refuted or find_secret(line.texts))
        )

    pairs = [
        (similarity, old, line)
        for old in enriched
        for _, line in lines.values()
        if line.origin and may_inherit(old, line)
        if (similarity := _similarity(old, line)) >= _REWORDED
    ]
    heirs: dict[MemoryId, MemoryId] = {}
    for _, old, line in sorted(pairs, key=lambda pair: -pair[0]):
        if old.id not in heirs and line.id not in heirs.values():
            heirs[old.id] = line.id

    def change(find: Lookup) -> Iterator[Document]:
        for old in enriched:
            if old.id in heirs and (document := find(old.id)):
                heir, line = lines[heirs[old.id]]
                heir = find(heir.id) or heir
                yield heir.edit(
                    _additions(_still_meant(old, line, session), line, heir), session.stamp()
                )
                yield document.edit({"heir": heir.id}, session.stamp())

    if heirs:
        placing.write(session, f"Follow {count(len(heirs), 'reworded rule')}", change)
    return heirs


def _similarity(old: Memory, new: Memory) -> float:
    assert old.origin
    assert new.origin
    was, now = identity(old.origin.text or old.claim), identity(new.origin.text)
    # Letters are for short rules and for scripts without spaces, but agree more often by chance.
    by_letters = SequenceMatcher(None, was[:400], now[:400], autojunk=False).ratio() - 0.1
    return max(SequenceMatcher(None, was.split(), now.split()).ratio(), by_letters)


def _still_meant(old: Memory, new: Memory, session: Session) -> Memory:
    """The old rule, without a check that was chosen for what it no longer forbids."""
    checks = checks_left_behind(old, new, session)
    pieces = {str(piece) for check in checks for piece in check.evidence}
    counters = {example for check in checks for example in check.counters}
    return replace(
        old,
        evidence=tuple(it for it in old.evidence if str(it) not in pieces),
        counters=tuple(it for it in old.counters if it not in counters),
    )


def _additions(old: Memory, new: Memory, heir: Document) -> dict[str, Json]:
    assert old.origin
    assert new.origin
    values = schema.evidence_values(old.chosen_evidence, after=heir)
    values |= {"counter": list(old.counters)} if old.counters else {}
    values |= {"pinned": True} if old.pinned else {}
    values |= {"heir": None} if new.origin.has_heir else {}  # The rewording was taken back.
    # Wording that quotes what the line has just changed would bring the old mistake along.
    is_outdated = outdated_quotation(old.claim, old.origin.text or None, new.origin.text)
    if old.origin.is_reworded and not is_outdated:
        values["claim"] = old.claim
    return values
