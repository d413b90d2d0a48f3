"""The check that matches a rule which forbids something that it quotes."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from dimag.code.languages import family_of
from dimag.edit.draft import Draft
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import Globs, files_in, joined
from dimag.evidence.regex_evidence import RegexEvidence
from dimag.importers.drafts import ImportedRule
from dimag.instructions import wording
from dimag.markdown import prose
from dimag.model.document import Document, Stamp
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.model.imported import source_of
from dimag.model.memory import Memory
from dimag.model.paths import ROOT, is_glob, is_inside, literal_glob
from dimag.model.schema import to_memory
from dimag.model.values import MemoryId, digest
from dimag.session import Session
from dimag.verify.counters import CounterExample, trial

_VERB = r"(?:use|using|call(?:ing)?|import(?:ing)?|depend on|add|write|leave|introduce|commit)"
_FORBIDDEN = re.compile(
    rf"(?i)(?:\b(?:never|do not|don['\u2019]t|(?:must|may|should) not|shouldn['\u2019]t) {_VERB}"
    rf"|\bavoid(?: {_VERB})?|^no)(?: (?:from|an?|the|any|raw|bare|direct))* "
    r"(?P<quotes>`+(?:(?:,? or |,? and |, | ?/ ?)`+)*)"
)
_WHERE = re.compile(
    r"(?i)\b(?:(?P<outside>outside(?: of)?|except(?: in)?|other than(?: in)?)"
    r"|in|under|inside|within|from)(?: the)? (?P<quotes>`+(?:(?:,? or |,? and |, )`+)*)"
)
_LOOKS_LIKE_CODE = re.compile(
    r"\w!?\(.*\);?$|^[A-Za-z_]\w*(?:(?:\.|::)\w+)+$|^(?:@|#|//|!)|\bas \w|^(?:import|from|except)\b"
    r"|^(?:any|var|eval|exec|float|goto|print|panic!?|unwrap|unsafe|assert|debugger|enum|\w+!)$"
)
_CALL = re.compile(r"([\w.:$]+!?)\((?:\.\.\.|…)?\);?")
_IMPORTS = {
    "python": "import {}",
    "javascript": 'import "{}";',
    "go": 'import "{}"',
    "rust": "use {};",
    "java": "import {}.*;",
}


class Ban(NamedTuple):
    quoted: str
    is_of_an_import: bool
    places: list[str]
    """As they are written, with `!` before an exception."""


def bans_in(text: str) -> Iterator[Ban]:
    for sentence in prose.sentences(text):
        bare = prose.without_spans(sentence)
        for said in _FORBIDDEN.finditer(bare):
            clause = re.split(r"[;—]| - |, (?:use|prefer)\b", bare[said.end() :])[0]
            places = [
                "!" * bool(where["outside"]) + it
                for where in _WHERE.finditer(bare, said.end(), said.end() + len(clause))
                for it in _quotes(sentence, where)
            ]
            opening = _WHERE.match(bare)
            places += _quotes(sentence, opening) if opening and not opening["outside"] else []
            is_of_an_import = bool(re.search(r"(?i)import|depend", said[0]))
            for quoted in _quotes(sentence, said):
                if is_of_an_import or _LOOKS_LIKE_CODE.search(quoted):
                    yield Ban(quoted, is_of_an_import, places)


def _quotes(sentence: str, found: re.Match[str]) -> list[str]:
    return [it[2].strip() for it in prose.SPAN.finditer(sentence, *found.span("quotes"))]


def proposed_checks(
    rule: ImportedRule, session: Session, stamp: Stamp, taken: set[str]
) -> Iterator[Document]:
    """Each has caught the rule's own quotation. That the rule means it is for a person to say."""
    title = (*rule.rule.headings, *rule.rule.leads)[-1:]
    is_listed = rule.rule.text.startswith("`") and any(map(wording.bans, title))
    for ban in bans_in("Avoid " * is_listed + rule.rule.text):
        check_id = _id_of(ban, rule.id)
        if check_id not in taken and (found := _check(ban, rule, session)):
            draft = Draft(rule.draft.claim, evidence=[found[0]], counters=[str(found[1])])
            source = source_of(rule.file, rule.rule.line)
            yield draft.document(stamp, source, check_id, checks=rule.id)


def checks_left_behind(old: Memory, new: Memory, session: Session) -> list[Memory]:
    """Those proposed for what a rule forbade, and no longer does in its new wording."""
    was, now = (it.origin.text if it.origin else "" for it in (old, new))
    dropped = (ban for ban in bans_in(was) if not _still_says(now, ban))
    proposed = (session.proposals.get(_id_of(ban, old.id)) for ban in dropped)
    return [to_memory(document) for document in proposed if document]


def _still_says(text: str, ban: Ban) -> bool:
    """In whatever words, as long as it quotes the same code and all the same places."""
    quoted = {posixpath.normpath(it[2].strip()) for it in prose.SPAN.finditer(text)}
    return quoted >= {posixpath.normpath(it.removeprefix("!")) for it in (ban.quoted, *ban.places)}


def _id_of(ban: Ban, rule: MemoryId) -> MemoryId:
    return MemoryId(digest("check", rule, ban.quoted, length=32))


def _check(
    ban: Ban, rule: ImportedRule, session: Session
) -> tuple[Evidence, CounterExample] | None:
    context = session.context.shared("from the root", session.context_from_root)
    globs = _globs(ban, rule, context)
    files = [path for path in files_in(globs, context) if family_of(path)] if globs else []
    if not files or (not ban.is_of_an_import and _place(ban.quoted, rule, context)):
        return None
    suffix = Counter(posixpath.splitext(path)[1] for path in files).most_common(1)[0][0]
    file = min((it for it in files if it.endswith(suffix)), key=lambda it: (it.count("/"), it))
    for name, subject, text in _candidates(ban, rule, file, context):
        example = CounterExample(file, text)
        # Text is also in documents, this very rule among them, so a regex keeps to code.
        is_regex = isinstance(registry.type_named(name), RegexEvidence)
        searched = _only(files, globs, context) if is_regex else globs
        with suppress(DimError):
            alone = registry.prepare(f"{name}:{joined((literal_glob(file),), subject)}", context)
            if trial(example, [alone], session).caught_by:
                return registry.prepare(f"{name}:{joined(searched, subject)}", context), example
    return None


def _candidates(
    ban: Ban, rule: ImportedRule, file: str, context: CheckContext
) -> Iterator[tuple[str, str, str]]:
    """The type, what it looks for, and the counter-example, the most exact first."""
    quoted, family = ban.quoted, family_of(file) or ""
    if statement := re.fullmatch(r"import ([\w.]+)", quoted):
        yield "NO_IMPORT", statement[1], quoted
    elif ban.is_of_an_import and " " not in quoted:
        place = _place(quoted, rule, context)
        for module in _spellings(place, file, context) if place else [quoted]:
            yield "NO_IMPORT", place or quoted, _IMPORTS.get(family, "{}").format(module)
        return
    code = f"x{quoted}" if quoted.startswith(".") else quoted
    call = _CALL.fullmatch(code)
    shape = f"{call[1]}($$$)" if call else code
    if call or re.fullmatch(r"\w+(?:\.\w+)+", code):
        shape = f"$X{shape[1:]}" if quoted.startswith(".") else shape
        yield "NO_PATTERN", shape, f"{call[1]}()" if call else code
    literal = re.sub(
        r"[\\.^$|?*+()\[\]{}]", r"\\\g<0>", re.sub(r"(?<=\()(?:\.\.\.|…)?\);?$", "", quoted)
    )
    yield "ABSENT", re.sub(r"^(?=\w)|(?<=\w)$", r"\\b", literal), quoted


def _spellings(place: str, importer: str, context: CheckContext) -> list[str]:
    """How a file might import a path."""
    module = posixpath.splitext(next(iter(files_in((place,), context)), place))[0]
    parts = module.removesuffix("/__init__").split("/")
    relative = "./" + posixpath.relpath(module, posixpath.dirname(importer) or ROOT)
    return [relative, *(".".join(parts[start:]) for start in range(min(len(parts), 3)))]


def _globs(ban: Ban, rule: ImportedRule, context: CheckContext) -> Globs:
    """Empty if the rule names a place that cannot be found, as a wider check would be wrong."""
    signed = [(it[0] == "!", _place(it.removeprefix("!"), rule, context)) for it in ban.places]
    if not all(place for _, place in signed):
        return ()
    wanted = [place for is_exception, place in signed if not is_exception]
    exceptions = [f"!{place}" for is_exception, place in signed if is_exception]
    return (*(wanted or rule.scope or [ROOT]), *exceptions)


def _place(written: str, rule: ImportedRule, context: CheckContext) -> str:
    for start in (rule.source.home, ROOT):
        path = posixpath.normpath(posixpath.join(start, written.lstrip("/")))
        if is_inside(path) and context.snapshot.matching([path]):
            return path
    return ""


def _only(files: list[str], globs: Globs, context: CheckContext) -> Globs:
    """The globs, narrowed to files with the same extensions as these."""
    suffixes = sorted({posixpath.splitext(path)[1][1:] for path in files})
    suffix = f".{{{','.join(suffixes)}}}" if suffixes[1:] else f".{suffixes[0]}"
    folders = {
        it for it in globs if it[0] != "!" and not is_glob(it) and not context.snapshot.has_file(it)
    }
    return tuple(posixpath.normpath(f"{it}/**/*{suffix}") if it in folders else it for it in globs)
