"""`dim import` of Markdown: a proposal for each rule, and a report of what is already dead."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dimag.edit.draft import Draft
from dimag.instructions import claims, kinds, preamble
from dimag.instructions.files import Source
from dimag.instructions.reference import Reference
from dimag.instructions.resolving import Resolver
from dimag.instructions.rules import Rule, rules_in
from dimag.model.document import Document
from dimag.model.memory import Kind, Memory
from dimag.model.paths import ROOT, is_glob, is_inside
from dimag.model.text import count
from dimag.model.values import MemoryId, digest, format_time
from dimag.review.proposing import propose
from dimag.session import Session

# An instruction that names a file, such as "note it in CHANGES.md", applies far beyond that file.
_INSTRUCTIONS = (Kind.GUARDRAIL, Kind.CONVENTION, Kind.SKILL)
_DECIDING = re.compile(r"(?i)^decision(?! drivers)|consequences")


class DeadReference(NamedTuple):
    file: str
    line: int
    text: str
    """As it is written."""
    path: str
    """Where it was."""
    type: str
    """The type of the evidence that fails for it."""
    renamed_to: str | None
    is_path: bool


class ImportedMarkdown(NamedTuple):
    files: list[str]
    proposed: list[Memory]
    known: int
    """Rules that were proposed before, whatever became of them."""
    dead: list[DeadReference]
    dropped: list[Memory]
    """Memories that came from these files, whose rules are no longer there. They are unchanged."""


class _ImportedRule(NamedTuple):
    id: MemoryId
    line: int
    draft: Draft
    references: list[Reference]


def import_sources(session: Session, sources: Sequence[Source]) -> ImportedMarkdown:
    resolver, stamp = Resolver(session.context_from_root(), sources), session.stamp()
    documents: list[Document] = []
    dead: list[DeadReference] = []
    said: set[tuple[str, ...]] = set()
    is_known, dropped = _known(session), list[Memory]()
    memories = session.index.all()
    for source in sources:
        rules, scope = _read(source)
        dropped += _dropped(memories, rules, source)
        for entry in _entries(rules, scope, source, resolver):
            dead += _dead(entry, source)
            # Teams keep copies of one file for several tools.
            gist = (entry.draft.claim, *entry.draft.paths)
            is_new = gist not in said and not is_known(entry.id)
            said.add(gist)
            if is_new:
                draft = replace(entry.draft, evidence=resolver.anchored(entry.draft.evidence))
                # A millisecond apart, so that they list in the file's order.
                at = stamp._replace(at=format_time(session.now + len(documents) / 1000))
                origin = f"import:{source.path}:{entry.line}"
                documents.append(draft.document(at, origin, entry.id))
    if resolver.unread_names:
        session.warn(
            f"no evidence for {count(len(resolver.unread_names), 'name')} of functions or types, "
            "as finding definitions needs dim's `code` extra. It is best installed before an "
            "import: run `pip install '.[code]'` in your clone of dimag."
        )
    proposed = propose(session, documents)
    files = [source.path for source in sources]
    return ImportedMarkdown(
        files, proposed, len(said) - len(proposed), [*dict.fromkeys(dead)], dropped
    )


def _known(session: Session) -> Callable[[MemoryId], bool]:
    """Tells the ids that `propose` would turn away, so that no work is spent on them."""
    proposal = session.proposals.lookup(session.proposals.tip)
    ids = {memory.id for memory in session.index.all(forgotten=True)}
    return lambda it: it in ids or proposal(it) is not None


def _read(source: Source) -> tuple[list[Rule], list[str]]:
    """Its rules, and their scope."""
    if source.is_decision and preamble.is_withdrawn(source.text):
        return [], []
    page = preamble.split(source.text)
    return rules_in(page.body), _scope(page.globs, source.home)


def _id(source: Source, identity: str) -> MemoryId:
    return MemoryId(digest(source.path, identity, length=32))


def _dropped(memories: Sequence[Memory], rules: Sequence[Rule], source: Source) -> list[Memory]:
    # Any id that a rule could have: whether it is proposed depends on the code as well.
    present = {
        _id(source, claims.identity(text))
        for rule in rules
        for text in (rule.text, claims.claim(rule, is_decision=source.is_decision))
    }
    imported = (it for it in memories if it.source.rpartition(":")[0] == f"import:{source.path}")
    return [it for it in imported if it.id not in present and not it.refuted]


def _entries(
    rules: Sequence[Rule], scope: list[str], source: Source, resolver: Resolver
) -> Iterator[_ImportedRule]:
    taken = set[str]()
    for rule in rules:
        is_aside = source.is_decision and not any(map(_DECIDING.search, rule.headings))
        references = resolver.references(rule, source)
        if is_aside:
            # A record's background tells of the code as it was.
            references = [it for it in references if not it.is_dead]
        if not claims.identity(rule.text) or ((rule.is_minor or is_aside) and not references):
            continue
        draft, identity = _draft(rule, references, source, scope), claims.identity(rule.text)
        # The same few words under another heading are another rule.
        if identity in taken and (references or not claims.is_self_contained(rule)):
            identity = claims.identity(draft.claim)
        if identity not in taken:
            taken.add(identity)
            yield _ImportedRule(_id(source, identity), rule.line, draft, references)


def _draft(rule: Rule, references: list[Reference], source: Source, scope: list[str]) -> Draft:
    above = (*rule.headings, *rule.leads)
    kind, level = kinds.classify(
        rule.text, above, is_command=rule.is_command, is_about_code=bool(references)
    )
    if source.is_decision and not level:
        kind = Kind.DECISION
    about = [] if kind in _INSTRUCTIONS else [it for it in references if not it.is_task]
    paths = [place for it in about if (place := it.moved_to if it.is_dead else it.path)]
    return Draft(
        claims.claim(rule, is_decision=source.is_decision),
        kind,
        level,
        scope or paths,
        [it.name for it in about if it.name and (scope or paths)],
        [it.evidence for it in references],
    )


def _scope(globs: Sequence[str], home: str) -> list[str]:
    if not globs or {"*", "**", "**/*"} & set(globs):
        return [] if home == ROOT else [home]
    # For the tools that read these, `*.ts` means at any depth.
    deep = (f"**/{glob}" if is_glob(glob) and "/" not in glob else glob for glob in globs)
    placed = (
        glob if glob.startswith(f"{home}/") else posixpath.join(home, glob.lstrip("/"))
        for glob in deep
    )
    return [glob for glob in map(posixpath.normpath, placed) if is_inside(glob)]


def _dead(entry: _ImportedRule, source: Source) -> Iterator[DeadReference]:
    lines = source.text.split("\n")
    for found in (it for it in entry.references if it.is_dead):
        label = found.evidence.label or ""
        # A rule may run over several lines, or have the reference from its heading.
        near = (*range(entry.line, entry.line + 20), *range(entry.line - 1, 0, -1))
        line = next((n for n in near if n <= len(lines) and label in lines[n - 1]), entry.line)
        yield DeadReference(
            source.path,
            line,
            label,
            found.path,
            found.evidence.type,
            found.moved_to,
            not (found.name or found.is_task),
        )
