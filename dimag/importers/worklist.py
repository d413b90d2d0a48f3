"""The lines of instruction files that no chosen evidence tests yet."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.importers.drafts import ImportedRule, rules_of
from dimag.importers.upkeep import imported_before, with_earlier_ids
from dimag.instructions.analyses import analyses
from dimag.instructions.results import Verdict
from dimag.markdown import files
from dimag.markdown.files import Source
from dimag.markdown.rule import Form, Rule
from dimag.model.document import Document
from dimag.model.errors import DimError
from dimag.model.memory import Memory
from dimag.model.schema import to_memory
from dimag.review import queue
from dimag.review.proposing import approved_ids, taken_ids
from dimag.session import Session
from dimag.verify.audit import Audit, UncheckedLine


class UpdateTarget(NamedTuple):
    memory: Memory
    to_propose: Sequence[Document] = ()
    """The rule itself, if it has not been imported."""


def with_lines(session: Session, audit: Audit, sources: Sequence[Source], *, only: bool) -> Audit:
    """Adds those that were never imported. With `only`, memories from elsewhere are left out."""
    waiting = queue.proposals(session)
    proposed = {it.updates for it in waiting if it.updates}
    decided = (approved_ids(session) | (taken_ids(session) - {it.id for it in waiting})) | proposed
    lines = [
        UncheckedLine(
            rule.file,
            rule.rule.line,
            rule.draft.claim,
            len(rule.details),
            _is_false(rule),
        )
        for rule in _rules(session, sources)
        if rule.id not in decided and not rule.source.is_decision
        if _is_false(rule) or not _is_heading(rule.rule)
    ]
    places = {it.id: session.presence(it).place_of() for it, _ in audit.weak}
    paths = {it.path for it in sources}
    weak = [it for it in audit.weak if not only or session.presence(it[0]).file in paths]
    return audit._replace(weak=weak, lines=lines, places=places, proposed=proposed)


def _is_false(rule: ImportedRule) -> bool:
    return any(it.verdict is not Verdict.HOLDS for it in rule.details)


def _is_heading(rule: Rule) -> bool:
    """Or a lead-in. Unlike the entries of a tree, these assert nothing."""
    return rule.is_outline and all(part.form is Form.PROSE for part in rule.parts)


def target_named(session: Session, place: str) -> UpdateTarget:
    """The memory with this id, or the rule that has this `FILE:LINE`."""
    if place.strip().isalnum():
        return UpdateTarget(session.index.find(place))
    typed, _, number = place.rpartition(":")
    if not (typed and number.isdecimal() and len(number) < 10):
        raise DimError(f"'{place}' is neither an id nor FILE:LINE", "Write it as AGENTS.md:12.")
    (path,), line = session.paths_from_root([typed]), int(number)
    sources = files.read_named(session.repo, [session.repo.root / path])[:1]
    having = [
        it
        for it in _rules(session, sources)
        if it.rule.line == line or any(p.lines.first <= line <= p.lines.last for p in it.rule.parts)
    ]
    if not having:
        raise DimError(f"no statement stands at {place}", f"`dim audit {typed}` lists them.")
    rule = max(having, key=lambda it: (it.rule.line <= line, it.rule.line))
    for memory in session.index.starting_with(rule.id):
        if not memory.forgotten:
            return UpdateTarget(memory)
    is_waiting = any(it.id == rule.id for it in queue.proposals(session))
    if rule.id in taken_ids(session) and not is_waiting:
        raise DimError(f"the rule at {place} was rejected or forgotten", "Leave that line out.")
    document = rule.document(session.stamp(), session.context_from_root())
    return UpdateTarget(to_memory(document), [document])


def _rules(session: Session, sources: Sequence[Source]) -> list[ImportedRule]:
    if not sources:
        return []
    found = analyses(sources, session.work_tree, session.context_from_root())
    rules = [it for pair in zip(sources, found, strict=True) for it in rules_of(*pair)]
    return with_earlier_ids(session, rules, imported_before(session, sources), taken_ids(session))
