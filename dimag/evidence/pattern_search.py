"""What PATTERN and NO_PATTERN share: searching files for shapes, with one parse of each."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from dimag.code.patterns.dialects import SHELL, Dialect, dialect_of, dialect_of_script
from dimag.code.patterns.reading import PatternError, require_plausible, shape_of, words_of
from dimag.code.patterns.shape import CodeShape
from dimag.code.patterns.source import Occurrence, Searched, SourceCode, has_words
from dimag.code.patterns.tree import MODULE, require_parser
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import GlobbedEvidence, Globs, files_in
from dimag.git.trees import Entry
from dimag.model.decoding import text_of
from dimag.model.errors import DimError, FormatError, UnreadableError
from dimag.model.evidence import Evidence, Input
from dimag.model.paths import join_globs
from dimag.model.text import only_if
from dimag.store.file_answers import Question

PARSER = Input.module(MODULE)


class CodeFile(NamedTuple):
    path: str
    entry: Entry
    dialect: Dialect


class PatternSearcher:
    """Tries every expected pattern on a file while it is parsed, and keeps only what they find."""

    def __init__(self, context: CheckContext) -> None:
        self._context = context
        self._expected: dict[str, set[str]] = defaultdict(set)
        self._found: dict[CodeFile, dict[str, Searched]] = defaultdict(dict)

    @classmethod
    def of(cls, context: CheckContext) -> "PatternSearcher":
        return context.shared("pattern searcher", lambda: cls(context))

    def code_files(self, globs: Globs) -> list[CodeFile]:
        def list_them() -> list[CodeFile]:
            files = files_in(globs, self._context).items()
            return [CodeFile(*it, dialect) for it in files if (dialect := self._dialect(*it))]

        return self._context.shared(("code files in", globs), list_them)

    def files(self, globs: Globs, pattern: str) -> list[CodeFile]:
        """Those that could have it. It raises when that leaves none that can be parsed."""
        require_parser()
        files = self.code_files(globs)
        dialects = [it for it, _ in Counter(it.dialect for it in files).most_common()]
        if not (parsed := [it for it in dialects if it.grammars]):
            raise UnreadableError(
                f"{join_globs(globs)} has no code in a language that dim parses",
                "Name source files, or use ABSENT or CONTAINS, which search any text.",
            )
        shapes = {dialect: shape_of(pattern, dialect) for dialect in parsed}
        mistakes = {it: shape for it, shape in shapes.items() if isinstance(shape, PatternError)}
        if len(mistakes) == len(shapes):
            raise mistakes[parsed[0]]
        return [it for it in files if it.dialect not in mistakes]

    def expect(self, globs: Globs, pattern: str) -> None:
        for path in files_in(globs, self._context):
            self._expected[path].add(pattern)

    def search(self, globs: Globs, pattern: str) -> Iterator[tuple[str, Searched]]:
        for file in self.files(globs, pattern):
            found = self._found[file]
            try:
                if pattern not in found:
                    patterns = {pattern, *self._expected.pop(file.path, ())} - found.keys()
                    found |= self._recall_or_search(file, patterns)
            except (UnreadableError, FormatError) as error:
                yield file.path, Searched([], error.message)
            else:
                yield file.path, found[pattern]

    def _dialect(self, path: str, entry: Entry) -> Dialect | None:
        dialect = dialect_of(path)
        if not dialect and "." not in posixpath.basename(path):
            with suppress(UnreadableError):
                return dialect_of_script(self._context.snapshot.read(path, entry))
        return dialect

    def _recall_or_search(self, file: CodeFile, patterns: set[str]) -> dict[str, Searched]:
        snapshot, found = self._context.snapshot, {}
        questions = {
            it: Question(snapshot, "pattern", it, file.dialect.grammars, tools=(PARSER,))
            for it in patterns
            if not (file.dialect.grammars and isinstance(shape_of(it, file.dialect), PatternError))
        }
        for pattern, question in questions.items():
            if (known := question.known(file.path, file.entry)) is not None:
                found[pattern] = Searched([Occurrence(*it) for it in known])
        if unknown := questions.keys() - found.keys():
            for pattern, searched in self._search(file, unknown).items():
                found[pattern] = searched
                if not searched.doubt:  # That names the file.
                    questions[pattern].keep(file.entry, list(map(list, searched.occurrences)))
        return found

    def _search(self, file: CodeFile, patterns: set[str]) -> dict[str, Searched]:
        path, entry, dialect = file
        text = text_of(self._context.snapshot.read(path, entry), path)
        if not dialect.grammars:
            doubt = f"{path} has the pattern's words, in a language that dim cannot parse"
            return {
                it: Searched([], only_if(has_words(words_of(it), text), doubt)) for it in patterns
            }
        source, shapes = (
            SourceCode(path, text, dialect),
            {it: shape_of(it, dialect) for it in patterns},
        )
        return {
            it: source.search(shape) for it, shape in shapes.items() if isinstance(shape, CodeShape)
        }


class PatternEvidence(GlobbedEvidence):
    subject = "code"
    example = "web :: console.log($$$)"

    def split(self, payload: str) -> tuple[Globs, str]:
        globs, pattern = super().split(payload)
        require_plausible(pattern)
        return globs, pattern

    def prepare_subject(self, subject: str, globs: Globs, context: CheckContext) -> str:
        searcher = PatternSearcher.of(context)
        fitting = {it.dialect for it in searcher.files(globs, subject) if it.dialect.grammars}
        others = [it for it in searcher.code_files(globs) if it.dialect.grammars]
        others = [it for it in others if it.dialect not in fitting]
        # Nearly any words are a valid command, so one script would let every typo through.
        if fitting == {SHELL} and others:
            if isinstance(mistake := shape_of(subject, others[0].dialect), PatternError):
                hint = "If it is about shell scripts, name only those, as in `**/*.sh`."
                raise DimError(mistake.message, f"{mistake.hint} {hint}")
        return subject

    def announce(self, evidence: Evidence, context: CheckContext) -> None:
        PatternSearcher.of(context).expect(*self.split(evidence.payload))

    def needs_parser(self, evidence: Evidence) -> bool:
        return True
