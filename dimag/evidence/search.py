"""What CONTAINS and ABSENT share: a regex, the files to look in, and one pass over them."""

import codecs
from collections import defaultdict
from typing import NamedTuple

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.git.trees import Entry
from dimag.model.errors import DimError, FormatError, UnreadableError
from dimag.model.evidence import SEPARATOR, Evidence
from dimag.model.paths import ROOT, join_globs, split_globs
from dimag.model.patterns import compile_pattern

_QUOTED_BYTES = 200


class Query(NamedTuple):
    globs: tuple[str, ...]
    regex: str

    @classmethod
    def parse(cls, payload: str) -> "Query":
        globs, _, regex = payload.partition(SEPARATOR)
        if not (globs.strip() and regex.strip()):
            raise FormatError(
                f"'{payload}' is not `globs :: regex`",
                "Put a space on both sides of the colons, as in `src/** :: import sqlite3`.",
            )
        compile_pattern(regex.strip())
        return cls(tuple(split_globs(globs)), regex.strip())

    def __str__(self) -> str:
        return f"{join_globs(self.globs)}{SEPARATOR}{self.regex}"

    @property
    def included(self) -> list[str]:
        return [glob for glob in self.globs if not glob.startswith("!")] or [ROOT]


class Hit(NamedTuple):
    path: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Searcher:
    """Reads a file once, tries every expected regex on it, and keeps only the first hits."""

    def __init__(self, context: CheckContext) -> None:
        self._snapshot = context.snapshot
        self._files: dict[tuple[str, ...], dict[str, Entry]] = {}
        self._expected: set[Query] = set()
        self._waiting: dict[str, list[str]] = defaultdict(list)
        self._hits: dict[tuple[str, str], Hit] = {}
        self._unreadable: dict[str, UnreadableError] = {}

    @classmethod
    def of(cls, context: CheckContext) -> "Searcher":
        return context.shared("searcher", lambda: cls(context))

    def files(self, query: Query) -> dict[str, Entry]:
        if query.globs not in self._files:
            found = sorted(self._snapshot.matching(query.globs).items())
            self._files[query.globs] = {path: entry for path, entry in found if entry.is_file}
        return self._files[query.globs]

    def expect(self, query: Query) -> None:
        if query not in self._expected:
            for path in self.files(query):
                self._waiting[path].append(query.regex)
            self._expected.add(query)

    def hits(self, query: Query, most: int) -> list[Hit]:
        """The first hit in each file. With none, a file that could not be read is an error."""
        self.expect(query)
        found = []
        for path, entry in self.files(query).items():
            if path in self._waiting:
                self._search(path, entry, set(self._waiting.pop(path)))
            if hit := self._hits.get((path, query.regex)):
                found.append(hit)
                if len(found) == most:
                    break
        unread = [error for path, error in self._unreadable.items() if path in self.files(query)]
        if unread and not found:
            raise unread[0]
        return found

    def _search(self, path: str, entry: Entry, regexes: set[str]) -> None:
        try:
            content = _as_utf8(self._snapshot.read(path, entry))
        except UnreadableError as error:
            self._unreadable[path] = error
            return
        for regex in regexes:
            match = compile_pattern(regex).search(content)
            # After the last newline there is no further line for `^$` to match.
            if match and (match.start() < len(content) or content[-1:] not in (b"", b"\n")):
                start = content.rfind(b"\n", 0, match.start()) + 1
                text = content[start : start + _QUOTED_BYTES].partition(b"\n")[0]
                line = content.count(b"\n", 0, start) + 1
                self._hits[path, regex] = Hit(path, line, text.decode(errors="replace").strip())


def _as_utf8(content: bytes) -> bytes:
    """So that a verdict is the same however a checkout encodes its files and ends its lines."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


class RegexEvidence(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        typed = Query.parse(payload)
        whole = payload.partition(SEPARATOR)[0].strip()
        # One name with spaces in it needs no quotes.
        one_name = (
            " " in whole
            and not whole.count("..")
            and context.snapshot.under(context.prefix + whole)
        )
        globs = tuple(
            f"!{user_paths.from_root(glob[1:], context)}"
            if glob[0] == "!"
            else user_paths.tracked(glob, context)
            for glob in ([whole] if one_name else typed.globs)
        )
        query = Query(globs, typed.regex)
        if not Searcher.of(context).files(query):
            raise DimError(
                f"{join_globs(globs)} leaves no file to look in",
                "Check the exclusions. Symlinks and submodules are not followed.",
            )
        return Prepared(str(query))

    def announce(self, evidence: Evidence, context: CheckContext) -> None:
        Searcher.of(context).expect(Query.parse(evidence.payload))

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        query = Query.parse(evidence.payload)
        signed = (("!", glob[1:]) if glob[0] == "!" else ("", glob) for glob in query.globs)
        globs = tuple(sign + (renames.renamed(glob, context) or glob) for sign, glob in signed)
        return Prepared(str(Query(globs, query.regex))) if globs != query.globs else None

    def paths(self, evidence: Evidence) -> list[str]:
        return Query.parse(evidence.payload).included

    def pattern(self, evidence: Evidence) -> str | None:
        return Query.parse(evidence.payload).regex

    def missing(self, query: Query, context: CheckContext) -> list[str]:
        """What became of each glob that no longer matches anything."""
        gone = [glob for glob in query.included if not context.snapshot.matching([glob])]
        user_paths.require_visible(gone, context)
        return [renames.whereabouts(glob, context) for glob in gone]
