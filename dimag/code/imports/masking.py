"""A file's code, with its comments and strings blanked out.

The grammar says only where those are. Imports are then read from the text that is left, so they
are found in macros too, and next to syntax that is newer than the grammar.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from dimag.code.languages import Grammar, Language, parser_for
from dimag.code.nodes import Node
from dimag.code.validity import has_slip, invalid_python_line

if TYPE_CHECKING:
    from tree_sitter import Query

STRING = r'(?:"~*"|`~*`)'
"""What a literal string looks like once it is masked."""

_KINDS = {
    "comment": "comment line_comment block_comment html_comment hash_bang_line line_continuation",
    "string": "string string_literal raw_string_literal interpreted_string_literal",
    "text": "string_fragment escape_sequence regex jsx_text char_literal character_literal "
    "rune_literal",
}
_IMPORT_LINE = re.compile(r"(?m)^[ \t]*(?:import|use|from)[ \t]+[\w{*\".]")
_OUT_OF_PLACE = re.compile(r'"~*"|["()\[\]{}`]|/\*|^(?:<{7}|>{7})', re.MULTILINE)
_CLOSERS = {")": "(", "]": "[", "}": "{", "`": "`"}


class MaskedCode:
    def __init__(self, text: str, language: Language) -> None:
        self._text, self._family = text, language.family
        source = text.encode(errors="replace") + b"\n"
        root = parser_for(language.grammars[0]).parse(source).root_node
        self.code = _masked(source, root, language.grammars[0])
        """As long as the text, so that an offset in one is an offset in the other."""
        self._error = _first_error(root)
        self._understood: set[int] = set()

    def statements(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Its matches, which are thereby known to have been read as imports."""
        for match in pattern.finditer(self.code):
            if self._error:
                self._understood.update(range(self.line(match.start()), self.line(match.end()) + 1))
            yield match

    def string(self, match: re.Match[str], group: int | str) -> str:
        """What the masked string in that group says."""
        written = self._text[match.start(group) : match.end(group)]
        return written.lstrip("rRuUfF#").rstrip("#").strip("\"'`")

    def line(self, offset: int) -> int:
        return bisect_left(self._breaks, offset) + 1

    def line_text(self, offset: int) -> str:
        start = self._text.rfind("\n", max(0, offset - 200), offset) + 1 or max(0, offset - 200)
        return self._text[start : start + 300].partition("\n")[0].strip()

    def flaw(self) -> int | None:
        """The line from which on an import may have been missed. Ask after `statements`."""
        if not self._error:
            return None
        starts = (self.line(match.end() - 1) for match in _IMPORT_LINE.finditer(self.code))
        missed = next((line for line in starts if line not in self._understood), None)
        if self._family == "python":
            return invalid_python_line(self._text)
        # Only Rust has a use for a single quote outside strings.
        is_open = self._family != "rust" and "'" in self.code
        is_slip = has_slip("".join(self._text.split("\n")[self._error - 1 : self._error]))
        return self._error if is_open or is_slip or not _is_in_step(self.code) else missed

    @cached_property
    def words(self) -> frozenset[str]:
        """The names that stand on their own, and not after a dot."""
        return frozenset(re.findall(r"(?<![\w$.])[\w$]+", self.code))

    @cached_property
    def _breaks(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self._text)]


@cache
def _query(grammar: Grammar) -> "Query":
    from tree_sitter import Query

    language = parser_for(grammar).language
    assert language
    patterns = (
        f"({kind}) @{role}"
        for role, kinds in _KINDS.items()
        for kind in kinds.split()
        if language.id_for_node_kind(kind, True)
    )
    return Query(language, " ".join(patterns))


def _masked(source: bytes, root: Node, grammar: Grammar) -> str:
    from tree_sitter import QueryCursor

    found = QueryCursor(_query(grammar)).captures(root)
    spans = [(it.start_byte, -it.end_byte, role) for role in found for it in found[role]]
    parts, done = [], 0
    for start, negated_end, role in sorted(spans):
        if start < done:
            continue
        parts.append(source[done:start].decode(errors="replace"))
        done = -negated_end
        size = len(source[start:done].decode(errors="replace"))
        if role == "string" and size > 1:
            parts.append(f'"{"~" * (size - 2)}"')
        elif role == "comment":
            # Some comments take in their line break. That of a continued line has to go.
            keeps_break = source[start:done].endswith(b"\n") and source[start] != ord("\\")
            parts.append(" " * (size - keeps_break) + "\n" * keeps_break)
        else:
            parts.append("~" * size)
    return "".join([*parts, source[done:].decode(errors="replace")])


def _first_error(node: Node) -> int | None:
    if not node.has_error:
        return None
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point[0] + 1


def _is_in_step(code: str) -> bool:
    """Whether every bracket, string and comment is closed, so that code was told from text."""
    opened: list[str] = []
    for mark in _OUT_OF_PLACE.findall(code):
        if opened and opened[-1] == _CLOSERS.get(mark):
            opened.pop()
        elif mark in ("(", "[", "{", "`"):
            opened.append(mark)
        elif mark[0] != '"' or mark == '"':
            return False
    return not opened
