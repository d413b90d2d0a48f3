"""`path::Name`: all the definitions of one name in one file."""

import posixpath
import re
from collections.abc import Iterator

from dimag.code import anchors, languages, moves, similarity
from dimag.code.definitions import SECONDARY_KINDS, Definition
from dimag.code.lookup import (
    Defined,
    defined_in,
    hidden_by_flaw,
    is_inherited,
    is_main_code,
    is_side_code,
)
from dimag.code.moves import Candidate, Twins
from dimag.code.names import dotted, last_part, last_word
from dimag.code.parsing import Outline
from dimag.code.source_files import SourceFiles, is_called
from dimag.code.trail import Trail, new_name, trail
from dimag.evidence.anchored_code import Located, Target, tracked_file
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import Prepared
from dimag.model.errors import DimError, UnreadableError
from dimag.model.evidence import HISTORY, Evidence, Input
from dimag.model.file_roles import is_sideline
from dimag.model.paths import ROOT, is_inside
from dimag.model.text import did_you_mean

_NAME = re.compile(r".+")
_IMPORT = re.compile(r"^\s*(?:from|import|export|(?:pub\S* )?use)\b[^\n({]*(?:[({][^)}]*)?.*", re.M)
_PACKAGE = re.compile(r"^package +([\w.]+)", re.M)
_FOLDER_MODULES = ("__init__", "index", "mod")
_BY_COMPANY = 0.6
"""The likeness of a rewritten definition that its file or an import vouches for."""
_NEARLY_THE_SAME, _AMPLE_WORDS = 0.8, 8
"""So alike, over so many words, that it is the same code whenever it turned up."""


class NamedCode(Target):
    def __init__(self, evidence: Evidence) -> None:
        self.path, _, self.label = evidence.payload.partition("::")
        fields = anchors.Fields(evidence.anchor)
        if not (self.label and is_inside(self.path) and languages.language_of(self.path)):
            raise anchors.damaged()
        self.digest = fields.text("code", anchors.DIGEST)
        self._bare = fields.text("bare", _NAME, self.label)
        self._words = fields.text("words", similarity.MARKS, "")
        self._file = fields.text("file", similarity.MARKS, "")
        self._was_secondary = fields.flag("secondary")
        self._was_flawed = fields.flag("flawed")
        self._is_tiny = fields.flag("tiny")
        self._twins = Twins.read(fields)
        self._said = fields.text("said", _NAME, "") if "said" in evidence.anchor else ""

    def search(self, context: CheckContext) -> Located:
        sources, parsers = context.sources, languages.parser_inputs(self.path)
        if sources.has(self.path):
            outline = sources.outline(self.path)
            here = [it for it in outline.definitions if it.name == self.label]
            if outline.is_broken or self._is_enough(here):
                own = self._candidate(self.path, here, sources)
                return Located(own, (Input.content(self.path), *parsers))
        found, inputs = self._anywhere(sources) if self._said else self._follow(context)
        if sources.has(self.path) and not (found and found.digest == self.digest):
            outline = sources.outline(self.path)
            # In a file that always had flaws, only those that may hide the name are a doubt.
            if outline.flaws and (not self._was_flawed or _may_hide(outline, self.label)):
                found = _unread(self.path, outline)
        if not found and (heir := new_name(self._bare, self.path, sources)):
            return Located(None, (*HISTORY, *parsers), heir.name)
        return Located(found, (*inputs, *parsers))

    def anchor_at(self, found: Candidate, context: CheckContext) -> Prepared:
        return anchor(found.path, found.name, context, self._said)

    def twins(self, sources: SourceFiles) -> Twins:
        return Twins.among(self._others(sources))

    def _anywhere(self, sources: SourceFiles) -> tuple[Candidate | None, tuple[Input, ...]]:
        """A line that gives a name and no place holds while anything is defined by that name."""
        languages.require_grammar(self.path)
        last = last_part(self.label)
        kinds = (is_main_code, is_side_code) if is_sideline(self.path) else (is_main_code,)

        def files() -> Iterator[str]:
            return (path for kind in kinds for path in sources.mentioning([last_word(last)], kind))

        fits = (it for it in defined_in(sources, last, files()) if self._answers(it, sources))
        found = next((self._candidate(it.path, [it.definition], sources) for it in fits), None)
        if not found and (flawed := hidden_by_flaw(sources, last, files())):
            found = _unread(flawed, sources.outline(flawed))
        return found, (Input.content(ROOT),)

    def _answers(self, found: Defined, sources: SourceFiles) -> bool:
        """Whether it goes by the name that was said, or is inherited by the class that was."""
        if is_called(found.definition, self._said):
            # A key of some table does not stand in for a function or a type.
            return found.definition.kind != "field" or "." in self._bare
        return is_inherited(found, self._said, sources)

    def _follow(self, context: CheckContext) -> tuple[Candidate | None, tuple[Input, ...]]:
        """Where it went. History is asked only about a namesake that its code leaves in doubt."""
        inputs: tuple[Input, ...] = (Input.content(ROOT),)
        twins, others = self._twins, self._others(context.sources)
        while found := moves.follow(self.path, self.digest, twins, others):
            if not found.digest or self._is_beyond_doubt(found, context.sources):
                break
            inputs = HISTORY
            if self._history_allows(found, context):
                break
            # From here on it counts as a lookalike, and the next best is tried.
            twins = twins.joined(Twins({found.path: found.digest}, crowded=False))
        return found, inputs

    def _is_beyond_doubt(self, found: Candidate, sources: SourceFiles) -> bool:
        if self._is_imported_from(found.path, sources):
            return True
        is_ample = len(similarity.split(self._words)) >= _AMPLE_WORDS
        is_same = found.digest == self.digest or (is_ample and found.likeness >= _NEARLY_THE_SAME)
        return is_same and not self._is_tiny

    def _history_allows(self, found: Candidate, context: CheckContext) -> bool:
        sources = context.sources
        words = sources.fingerprint(found.path, found.name).sketch
        is_alike = (
            found.digest == self.digest
            or similarity.between(words, self._words) > similarity.RELATED
            or self._is_renamed_file(found.path, sources)
        )
        match trail(self._bare, self.path, found.path, sources):
            case Trail.ARRIVED:
                return True
            case Trail.BESIDE:
                return is_alike and not self._is_tiny
            case Trail.FOLLOWED:
                return False
        if not is_alike and (context.ancestry.is_cut_off or context.repo.is_partial):
            raise UnreadableError(
                f"{self.label} left {self.path}, and this clone has too little history to tell "
                f"whether {found.where} is the same code"
            )
        return is_alike

    def _is_enough(self, definitions: list[Definition]) -> bool:
        return any(self._was_secondary or it.kind not in SECONDARY_KINDS for it in definitions)

    def _others(self, sources: SourceFiles) -> list[Candidate]:
        """The namesakes in other files, and the files that might hide one."""
        family, candidates = languages.family_of(self.path), []
        for path in sources.mentioning([last_word(self.label)], languages.in_family(family)):
            if path == self.path or not sources.could_define(path, last_word(self.label)):
                continue
            outline = sources.outline(path)
            by_name: dict[str, list[Definition]] = {}
            for definition in [] if outline.is_broken else outline.definitions:
                if definition.bare == self._bare:
                    by_name.setdefault(definition.name, []).append(definition)
            here = [
                self._candidate(path, it, sources) for it in by_name.values() if self._is_enough(it)
            ]
            if here:
                candidates.append(max(here, key=lambda it: it.likeness))
            elif _may_hide(outline, self.label):
                candidates.append(_unread(path, outline))
        return candidates

    def _candidate(
        self, path: str, definitions: list[Definition], sources: SourceFiles
    ) -> Candidate:
        outline = sources.outline(path)
        if outline.is_broken:
            return _unread(path, outline)
        main = min(definitions, key=lambda it: it.kind in SECONDARY_KINDS)
        digest, words, _ = sources.fingerprint(path, main.name)
        alike = 1.0 if digest == self.digest else similarity.between(words, self._words)
        if path != self.path and alike < _BY_COMPANY and self._vouches_for(path, sources):
            alike = _BY_COMPANY
        spans = tuple((it.first_line, it.last_line) for it in definitions)
        # A stray brace ends a definition early, and the error shows only further down.
        suspect = [
            first
            for first, last in outline.flaws
            if (path == self.path and not self._was_flawed)
            or any(first <= end + 1 and last >= start for start, end in spans)
        ]
        doubt = _does_not_parse(path, suspect[0]) if suspect else ""
        return Candidate(path, main.line, spans, digest, alike, main.name, doubt)

    def _vouches_for(self, path: str, sources: SourceFiles) -> bool:
        """Whether that file is the old one renamed, or the old one imports the name from it."""
        if not sources.has(self.path):
            return self._is_renamed_file(path, sources) or _module(path) == _module(self.path)
        return self._is_imported_from(path, sources)

    def _is_renamed_file(self, path: str, sources: SourceFiles) -> bool:
        alike = similarity.between(_file_sketch(path, sources), self._file)
        return alike > similarity.RELATED and not sources.has(self.path)

    def _is_imported_from(self, path: str, sources: SourceFiles) -> bool:
        if not sources.has(self.path):
            return False
        wanted = {self._bare.partition(".")[0], *re.findall(r"\w+", _module(path))}
        imports = _IMPORT.findall(sources.source(self.path).decode(errors="replace"))
        return any(wanted <= set(re.findall(r"\w+", statement)) for statement in imports)


def _module(path: str) -> str:
    folder, module = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if module in _FOLDER_MODULES else module


def _may_hide(outline: Outline, name: str) -> bool:
    return last_word(name) in outline.flawed_words


def _unread(path: str, outline: Outline) -> Candidate:
    line = outline.flaws[0][0]
    return Candidate(path, line, (), "", 0.0, doubt=_does_not_parse(path, line))


def _does_not_parse(path: str, line: int) -> str:
    return f"{path}:{line} does not parse"


def _file_sketch(path: str, sources: SourceFiles) -> str:
    return similarity.sketch(filter(None, map(str.strip, sources.lines(path))))


def prepare(payload: str, context: CheckContext) -> Prepared:
    typed, _, name = payload.partition("::")
    path = tracked_file(typed, context)
    name = dotted(name, languages.family_of(path)).removeprefix(".")
    if not name:
        raise DimError(f"'{payload}' names no definition", f"Write it as {path}::Name.")
    if not languages.language_of(path):
        raise DimError(
            f"dim cannot find definitions in {path}",
            f"It reads {languages.NAMES}. For other files use a line range: CODE_REF:{path}:10-20.",
        )
    return anchor(path, _resolve(path, name, context), context)


def _resolve(path: str, name: str, context: CheckContext) -> str:
    """The qualified name of the one definition that a user means."""
    outline = context.sources.outline(path)
    names = list(dict.fromkeys(it.name for it in outline.definitions))
    fits = sorted({it.name for it in outline.definitions if is_called(it, name)})
    if not fits and name.endswith("()"):
        return _resolve(path, name.removesuffix("()"), context)
    for other in () if fits else _other_spellings(path, name, context.sources):
        if any(is_called(it, other) for it in outline.definitions):
            return _resolve(path, other, context)
    if outline.is_broken or (not fits and _may_hide(outline, name)):
        raise DimError(
            _does_not_parse(path, outline.flaws[0][0]),
            f"Fix it first, or use a line range: CODE_REF:{path}:10-20.",
        )
    if name in fits or len(fits) == 1:
        return name if name in fits else fits[0]
    if fits:
        raise DimError(f"{path} has several '{name}'", f"Name one of {', '.join(fits[:10])}.")
    if elsewhere := context.sources.find(name):
        guess = f"Did you mean {elsewhere[0][0]}::{elsewhere[0][1].name}? "
    else:
        guess = did_you_mean(name, names) or did_you_mean(name, list(map(last_part, names)))
    raise DimError(
        f"{path} does not define '{name}'",
        f"{guess}Name a function, Class.method, type or constant. An import is no definition.",
    )


def _other_spellings(path: str, name: str, sources: SourceFiles) -> Iterator[str]:
    owner, dot, last = name.rpartition(".")
    match languages.family_of(path):
        case "php":  # `Cart->total` is the property `$total`.
            yield f"{owner}{dot}${last}"
        case "csharp":
            yield re.sub(r"<[\w,]*>", "", name)
        case "kotlin":
            package = _PACKAGE.search(sources.source(path).decode(errors="replace"))
            yield (name := name.removeprefix(f"{package[1]}.") if package else name)
            yield re.sub(r"\bCompanion$", "companion", name)
            companions = (it for it in sources.definitions(path) if it.kind == "companion")
            for own in ("Companion", *(last_part(it.name) for it in companions)):
                yield f".{name}".replace(f".{own}.", ".")[1:]


def anchor(path: str, name: str, context: CheckContext, said: str = "") -> Prepared:
    """With `said`, the name as a line spells it, any definition of that name will do later."""
    sources, payload = context.sources, f"{path}::{name}"
    outline = sources.outline(path)
    definitions = [it for it in outline.definitions if it.name == name]
    digest, words, is_tiny = sources.fingerprint(path, name)
    fields = anchors.written(
        said=said,
        code=digest,
        words=words,
        file=_file_sketch(path, sources),
        bare=definitions[0].bare if definitions[0].bare != name else "",
        secondary=all(it.kind in SECONDARY_KINDS for it in definitions),
        tiny=is_tiny,
        flawed=bool(outline.flaws),
    )
    if not said:
        twins = NamedCode(Evidence("SYMBOL", payload, anchor=fields)).twins(sources)
        fields |= anchors.written(**twins.fields)
    return Prepared(payload, fields)
