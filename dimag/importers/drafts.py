"""The memory that each rule of a Markdown file would make."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dimag.edit.draft import Draft
from dimag.evidence.context import CheckContext
from dimag.instructions.results import Analysis, Judged, Verdict
from dimag.markdown import claims, kinds
from dimag.markdown.cutting import rules_in
from dimag.markdown.files import Source
from dimag.markdown.rule import Rule
from dimag.model.document import Document, Stamp
from dimag.model.errors import FormatError
from dimag.model.evidence import Evidence
from dimag.model.imported import identity, rule_id, source_of
from dimag.model.memory import Kind
from dimag.model.paths import ROOT
from dimag.model.values import MemoryId
from dimag.store import document_store

# An instruction that names a file, such as "note it in CHANGES.md", applies far beyond that file.
_INSTRUCTIONS = (Kind.GUARDRAIL, Kind.CONVENTION, Kind.SKILL)
_SURELY_FITS = 2000
"""Characters of a rule. Encoding every rule twice would slow an import down."""


class ImportedRule(NamedTuple):
    id: MemoryId
    key: str
    """The text that its id is made from."""
    source: Source
    rule: Rule
    draft: Draft
    details: list[Judged]

    @property
    def file(self) -> str:
        return self.source.path

    @property
    def lead(self) -> str:
        return claims.lead(self.rule, is_decision=self.source.is_decision)

    @property
    def scope(self) -> list[str]:
        """What its file speaks for. Empty for the whole repository."""
        return list(self.source.scope)

    def with_id_from_its_context(self) -> "ImportedRule":
        key = claims.in_context(self.rule, is_decision=self.source.is_decision)
        return self._replace(id=rule_id(self.file, key), key=key)

    def document(self, stamp: Stamp, context: CheckContext) -> Document:
        draft = replace(self.draft, evidence=ready(self.draft.evidence, context))
        facts = {
            "text": self.rule.text,
            "lead": self.lead,
            "outline": self.rule.is_outline,
            "outside": not self.source.is_in_repository,
        }
        rule = {name: value for name, value in facts.items() if value}
        document = draft.document(stamp, source_of(self.file, self.rule.line), self.id, rule=rule)
        try:
            if len(self.rule.text) > _SURELY_FITS or len(draft.evidence) > _SURELY_FITS // 100:
                document_store.encode(document)
        except FormatError as error:
            raise FormatError(
                f"{self.file}, line {self.rule.line}: as a memory, {error.message}",
                "Nothing was imported. Break that rule into shorter ones.",
            ) from None
        return document


def ready(pieces: Sequence[Evidence], context: CheckContext) -> list[Evidence]:
    from dimag.instructions.past import anchored

    return [ready for piece in pieces if (ready := anchored(piece, context))]


def rules_of(source: Source, analysis: Analysis) -> Iterator[ImportedRule]:
    scope, taken = list(source.scope), set[str]()
    for at, rule in enumerate(rules_in(source)):
        details = [it for it in analysis.details.get(at, ()) if it.evidence]
        text = identity(rule.text)
        if not text or ((rule.is_minor or source.is_background(rule.headings)) and not details):
            continue
        # The same few words under another heading are another rule.
        if text in taken and (_has_references(details) or not claims.is_self_contained(rule)):
            text = identity(claims.in_context(rule, is_decision=source.is_decision))
        if text not in taken:
            taken.add(text)
            draft = _draft(rule, details, source, scope)
            yield ImportedRule(rule_id(source.path, text), text, source, rule, draft, details)


def _has_references(details: list[Judged]) -> bool:
    return any(it.topic in ("path", "symbol", "task") for it in details)


def _draft(rule: Rule, details: list[Judged], source: Source, scope: list[str]) -> Draft:
    above = (*rule.headings, *rule.leads)
    kind, level = kinds.classify(
        rule.text, above, is_command=rule.is_command, is_about_code=_has_references(details)
    )
    if source.is_decision and not level:
        kind = Kind.DECISION
    about = [it for it in details if it.topic in ("path", "symbol") and kind not in _INSTRUCTIONS]
    paths = [
        place for it in about if (place := it.path if it.verdict is Verdict.HOLDS else it.moved_to)
    ]
    pieces = {it.evidence.digest: it.evidence for it in reversed(details) if it.evidence}
    return Draft(
        claims.claim(rule, is_decision=source.is_decision),
        kind,
        level,
        scope or [path for path in paths if path != ROOT],
        [it.name for it in about if it.name and (scope or paths)],
        list(reversed(pieces.values())),
    )
