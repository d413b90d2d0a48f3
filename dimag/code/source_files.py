"""A snapshot's files, read and parsed once however many checks look at them."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar

from dimag.code import excerpts
from dimag.code.definitions import Definition
from dimag.code.languages import Language, is_parsed, language_of, parser_inputs
from dimag.code.names import dotted, last_word
from dimag.code.parsing import Fingerprint, Outline, ParsedFile
from dimag.code.word_index import WordIndex
from dimag.git import changes
from dimag.git.snapshot import CommitSnapshot, Snapshot
from dimag.git.trees import Entry
from dimag.model.decoding import searchable
from dimag.model.errors import UnreadableError
from dimag.model.paths import ROOT
from dimag.model.values import Json, Oid
from dimag.store.file_answers import Question

T = TypeVar("T")
PathTest = Callable[[str], object]

_RECENT_CHANGES = 50
_SOURCE_BYTES = 32 << 20
_PARSED_BYTES = 2 << 20  # of source: a tree is tens of times larger


class _Recent(Generic[T]):
    """The most recently used values, up to a total weight."""

    def __init__(self, limit: int) -> None:
        self._room = limit
        self._kept: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], tuple[T, int]]) -> T:
        if key not in self._kept:
            self._kept[key] = make()
            self._room -= self._kept[key][1]
        self._kept.move_to_end(key)
        while self._room < 0 and len(self._kept) > 1:
            self._room += self._kept.popitem(last=False)[1][1]
        return self._kept[key][0]


class _ByContent:
    def __init__(self) -> None:
        self.sources = _Recent[bytes](_SOURCE_BYTES)
        self.trees = _Recent[ParsedFile](_PARSED_BYTES)
        self.outlines: dict[tuple[str, Language], Outline] = {}
        self.definitions: dict[tuple[str, Language], list[Definition]] = {}
        self.fingerprints: dict[tuple[str, Language, str], Fingerprint] = {}
        self.words = WordIndex()


class SourceFiles:
    def __init__(self, snapshot: Snapshot, like: "SourceFiles | None" = None) -> None:
        """It shares what `like` has read and parsed, since all that is kept by content."""
        self.snapshot = snapshot
        self._kept: _ByContent = like._kept if like else _ByContent()
        self._entries: dict[str, Entry] = {}
        self._having: dict[PathTest, dict[Oid, list[str]]] = {}

    def expect(self, words: Iterable[str]) -> None:
        """Name the words that will be looked for, so that one pass over the files finds all."""
        self._kept.words = WordIndex(words)
        self._having.clear()

    def steps_back(self, path: str) -> Iterator[tuple["SourceFiles", "SourceFiles"]]:
        """The files before and after each recent change to a path, the latest first.

        Uncommitted edits are the first step. A partial clone has none: it would have to fetch.
        """
        repo, tip = self.snapshot.repo, self.snapshot.commit
        if not tip or repo.is_partial:
            return
        yield self._at(tip), self
        for commit in changes.last_changes(repo, tip, [path], _RECENT_CHANGES):
            if parent := repo.resolve(f"{commit}^"):
                yield self._at(parent), self._at(commit)

    def has(self, path: str) -> bool:
        """Whether it is a regular tracked file. A symlink is never followed."""
        if path not in self._entries:
            entry = self.snapshot.under(path).get(path)
            if entry and entry.is_file:
                self._entries[path] = entry
        return path in self._entries

    def source(self, path: str) -> bytes:
        def read() -> tuple[bytes, int]:
            content = self.snapshot.read(path, self._entries[path])
            # Anchors are digests of these bytes, so an 8-bit file is not recoded.
            return searchable(content, path).content, len(content)

        return self._kept.sources.get(self._entries[path].oid, read)

    def lines(self, path: str) -> list[str]:
        return self.source(path).decode(errors="surrogateescape").removesuffix("\n").split("\n")

    def is_text(self, path: str) -> bool:
        return b"\0" not in self.source(path)[:8000]

    def outline(self, path: str) -> Outline:
        if (key := self._key(path)) not in self._kept.outlines:
            data = self.once(path, ("outline",), lambda: self._parsed(path).outline.to_data())
            self._kept.outlines[key] = Outline.from_data(data)
        return self._kept.outlines[key]

    def definitions(self, path: str) -> list[Definition]:
        """Quicker than the outline, as it does not ask whether the file is valid."""
        if (key := self._key(path)) not in self._kept.definitions:
            rows = self.once(path, ("definitions",), lambda: self._parsed(path).definitions)
            self._kept.definitions[key] = [Definition(*it) for it in rows]
        return self._kept.definitions[key]

    def fingerprint(self, path: str, name: str) -> Fingerprint:
        if (key := (*self._key(path), name)) not in self._kept.fingerprints:
            self._kept.fingerprints[key] = self._parsed(path).fingerprint(name)
        return self._kept.fingerprints[key]

    def once(self, path: str, question: tuple[str, ...], work_out: Callable[[], Json]) -> Json:
        """What a parser finds in a file is kept for as long as some file has that content."""
        asked = Question(self.snapshot, *question, self._key(path)[1], tools=parser_inputs(path))
        return asked.ask(path, self._entries[path], work_out)

    def could_define(self, path: str, word: str) -> bool:
        """False for a large file that only mentions the word, which is then never parsed whole."""

        def work_out() -> bool:
            if len(source := self.source(path)) <= excerpts.LARGE:
                return True
            return excerpts.may_define(path, source, word)

        return bool(self.once(path, ("could define", word), work_out))

    def defines(self, path: str, bare: str) -> bool:
        """Whether a file has a definition with this name, whatever its namespace."""
        if not self.has(path) or last_word(bare).encode(errors="replace") not in self.source(path):
            return False
        return self.could_define(path, last_word(bare)) and any(
            definition.bare == bare for definition in self.outline(path).definitions
        )

    def find(self, name: str) -> list[tuple[str, Definition]]:
        """Every definition whose qualified name is `name` or ends in `.name`."""
        name = dotted(name)
        return [
            (path, definition)
            for path in self.mentioning([last_word(name)], is_parsed)
            if self.could_define(path, last_word(name)) and not self.outline(path).is_broken
            for definition in self.outline(path).definitions
            if is_called(definition, name)
        ]

    def mentioning(self, words: Sequence[str], wanted: PathTest) -> Iterator[str]:
        """The wanted text files that may have any of the words. Far cheaper than parsing them.

        A word in lower case is found in any case. For expected words there is an index for
        each `wanted`, so pass the same function.
        """
        keys = [key for word in words if (key := self._kept.words.key(word))]
        if len(keys) == len(words):
            paths = self._index(wanted)
            having = paths.keys() & set().union(*map(self._kept.words.having, keys))
            yield from sorted(path for oid in having for path in paths[oid])
            return
        needles = [word.encode(errors="replace") for word in words]
        question = Question(self.snapshot, "mentions", *words)

        def has_one(path: str) -> int:
            text = self.text_or_nothing(path)
            return int(any(it in (text.lower() if it.islower() else text) for it in needles))

        for path in self.paths(wanted):
            if question.ask(path, self._entries[path], partial(has_one, path)):
                yield path

    def paths(self, wanted: PathTest) -> Iterator[str]:
        for path, entry in self.snapshot.under(ROOT).items():
            if entry.is_file and wanted(path):
                self._entries[path] = entry
                yield path

    def _index(self, wanted: PathTest) -> dict[Oid, list[str]]:
        """The wanted files by their content, all of which the index of words has then read."""
        if wanted not in self._having:
            index, paths = self._kept.words, defaultdict(list)
            for path in self.paths(wanted):
                oid = self._entries[path].oid
                paths[oid].append(path)
                if not index.has_read(oid):
                    index.add(oid, self.text_or_nothing(path))
            self._having[wanted] = paths
        return self._having[wanted]

    def text_or_nothing(self, path: str) -> bytes:
        """One oversized file must not end every search."""
        with suppress(UnreadableError):
            if self.is_text(path):
                return self.source(path)
        return b""

    def _at(self, commit: Oid) -> "SourceFiles":
        return SourceFiles(CommitSnapshot(self.snapshot.repo, commit), like=self)

    def _key(self, path: str) -> tuple[str, Language]:
        language = language_of(path)
        if not language:
            raise UnreadableError(f"dim has no grammar for {path}")
        return self._entries[path].oid, language

    def _parsed(self, path: str) -> ParsedFile:
        def parse() -> tuple[ParsedFile, int]:
            source = self.source(path)
            return ParsedFile(source, self._key(path)[1]), len(source)

        return self._kept.trees.get(self._key(path), parse)


def is_called(definition: Definition, name: str) -> bool:
    return definition.name == name or definition.name.endswith(f".{name}")
