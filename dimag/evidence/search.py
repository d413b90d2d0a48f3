"""Searching tracked files for regexes, in one pass however many checks look at them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import files_in
from dimag.git.trees import Entry
from dimag.model.decoding import WESTERN, Searchable, searchable
from dimag.model.errors import UnreadableError
from dimag.model.evidence import Finding
from dimag.model.patterns import compile_pattern
from dimag.model.values import Json
from dimag.model.violations import MAX_VIOLATIONS, Violation
from dimag.store.file_answers import Question

_QUOTED_BYTES = 200
_MAX_COUNTED = 1_000_000
_WORTH_KEEPING = 20
"""With fewer files than this, searching them again is as quick as looking their answers up."""
_OTHER_SCRIPTS = re.compile(r"\\p\{(?!Latin)[A-Z]\w\w|\\x\{0*[1-9a-fA-F]\w\w")


class Query(NamedTuple):
    globs: tuple[str, ...]
    regex: str


class MatchCount(NamedTuple):
    number: int
    doubt: str = ""
    """Why there may be more."""


class Searcher:
    """Reads a file once, tries every expected regex on it, and keeps only the first hits."""

    def __init__(self, context: CheckContext) -> None:
        self._context = context
        self._expected: set[Query] = set()
        self._waiting: dict[str, list[str]] = defaultdict(list)
        self._entries: dict[str, Entry] = {}
        self._first: dict[tuple[str, str], Finding] = {}
        self._unreadable: dict[tuple[str, str], UnreadableError] = {}
        self._kept: dict[str, Question] = {}
        self._latest: tuple[str, Searchable] | None = None

    @classmethod
    def of(cls, context: CheckContext) -> "Searcher":
        return context.shared("searcher", lambda: cls(context))

    def files(self, query: Query) -> dict[str, Entry]:
        return files_in(query.globs, self._context)

    def expect(self, query: Query) -> None:
        if query not in self._expected:
            self._entries |= self.files(query)
            for path in self.files(query):
                self._waiting[path].append(query.regex)
            if len(self.files(query)) >= _WORTH_KEEPING:
                self._kept[query.regex] = Question(self._context.snapshot, "first", query.regex)
            self._expected.add(query)

    def matching_files(self, query: Query, most: int) -> list[str]:
        self.expect(query)
        found = []
        for path in self.files(query):
            if path in self._waiting:
                self._search(path, self._waiting.pop(path))
            if (path, query.regex) in self._first:
                found.append(path)
                if len(found) == most:
                    break
        return found

    def doubts(self, query: Query) -> list[str]:
        """Why some of the files that were searched may have a match that was not seen."""
        return [
            error.message
            for (path, regex), error in self._unreadable.items()
            if regex == query.regex and path in self.files(query)
        ]

    def first_hit(self, path: str, regex: str) -> Finding:
        return self._first[path, regex]

    def all_hits(self, query: Query, most: int) -> list[Finding]:
        """One for each matching line."""
        return [it.finding for it in self.violations(query, most)]

    def violations(self, query: Query, most: int = MAX_VIOLATIONS + 1) -> list[Violation]:
        """Each matching line, known by the whole of it."""
        files = self.matching_files(query, most)
        found = (
            Violation(Finding(path, line, text, found=match), whole)
            for path in files
            for line, text, match, whole in self._ask(path, query.regex, _all_lines)
        )
        return list(islice(found, most))

    def count(self, query: Query) -> MatchCount:
        """Every match, however many share a line."""
        number = 0
        for path in self.matching_files(query, len(self.files(query))):
            if (number := number + self._ask(path, query.regex, _number)) >= _MAX_COUNTED:
                return MatchCount(_MAX_COUNTED, "there are too many matches to count")
        return MatchCount(number, next(iter(self.doubts(query)), ""))

    def _read(self, path: str) -> Searchable:
        if not (self._latest and self._latest[0] == path):
            content = self._context.snapshot.read(path, self._entries[path])
            self._latest = path, searchable(content, path)
        return self._latest[1]

    def _ask(self, path: str, regex: str, find: Callable[[Searchable, str], Json]) -> Json:
        if regex not in self._kept:
            return find(self._read(path), regex)
        question = Question(self._context.snapshot, find.__name__, regex)
        return question.ask(path, self._entries[path], lambda: find(self._read(path), regex))

    def _search(self, path: str, regexes: list[str]) -> None:
        entry = self._entries[path]
        for regex in regexes:
            question = self._kept.get(regex)
            try:
                if (hit := question and question.known(path, entry)) is None:
                    hit = _first_line(self._read(path), regex, path)
                    if question:
                        question.keep(entry, hit)
            except UnreadableError as error:
                self._unreadable[path, regex] = error
            else:
                if hit:
                    self._first[path, regex] = Finding(path, hit[0], hit[1], found=hit[2])


def _first_line(file: Searchable, regex: str, path: str) -> Json:
    if hit := next(_lines(file, regex), None):
        return hit[:3]
    if file.as_guessed and not _is_western(regex):
        raise UnreadableError(f"{path} is not UTF-8, so it cannot be searched for these letters")
    return 0


def _all_lines(file: Searchable, regex: str) -> Json:
    return list(islice(_lines(file, regex), MAX_VIOLATIONS + 1))


def _number(file: Searchable, regex: str) -> int:
    return sum(1 for _ in islice(_matches(file, regex), _MAX_COUNTED))


def _searched(file: Searchable, regex: str) -> tuple[bytes, int]:
    """The bytes to search, and the last offset at which a match can start."""
    content = file.content
    # A file that is UTF-8 but for a stray byte still matches as it is.
    if file.as_guessed and compile_pattern(regex).search(file.as_guessed):
        content = file.as_guessed
    # After the last newline there is no further line for `^$` to match.
    return content, len(content) - (content[-1:] in (b"", b"\n"))


def _matches(file: Searchable, regex: str) -> Iterator[tuple[int, int]]:
    pattern, (content, last) = compile_pattern(regex), _searched(file, regex)
    at, previous_end = 0, -1
    while at <= last and (match := pattern.search(content, at)) and match.start() <= last:
        start, end = match.span()
        # As in RE2 itself, an empty match does not count where another has just ended.
        is_inside_letter = b"\x80" <= content[start : start + 1] < b"\xc0"
        if end > start or not (start == previous_end or is_inside_letter):
            yield start, end
        at, previous_end = max(end, start + 1), end


def _lines(file: Searchable, regex: str) -> Iterator[list[Json]]:
    """For each that matches: its number, its start, the match, and the whole of it."""
    pattern, (content, last) = compile_pattern(regex), _searched(file, regex)
    line, counted, at = 1, 0, 0
    while at <= last and (match := pattern.search(content, at)) and match.start() <= last:
        start = content.rfind(b"\n", 0, match.start()) + 1
        line, counted = line + content.count(b"\n", counted, start), start
        text, found = _quoted(content, start, len(content)), _quoted(content, *match.span())
        at = content.find(b"\n", match.start()) + 1 or len(content) + 1
        whole = content[start:at].decode(errors="replace")
        yield [line, text, found, whole or "\n"]


def _quoted(content: bytes, start: int, end: int) -> str:
    first_line = content[start : min(end, start + _QUOTED_BYTES)].partition(b"\n")[0]
    return first_line.decode(errors="replace").strip()


def _is_western(regex: str) -> bool:
    """Whether all that it asks for can be written in Windows-1252."""
    is_writable = regex.encode(WESTERN, "ignore").decode(WESTERN) == regex
    return is_writable and not _OTHER_SCRIPTS.search(regex)
