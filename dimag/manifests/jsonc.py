"""Reading JSON with comments and trailing commas, and remembering where each value stands."""

import json
import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

_GAP = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\\r\n]|\\.)*+"')
_WORD = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")


class Extra(StrEnum):
    """What a file may hold beyond its format's standard."""

    COMMENTS = "comments"
    TRAILING_COMMAS = "trailing commas"
    MARK = "byte-order mark"


class NotJsonError(Exception):
    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(problem)
        self.offset = offset
        self.problem = problem


@dataclass
class JsonNode:
    value: Any
    start: int
    end: int = 0
    children: dict[str | int, "JsonNode"] = field(default_factory=dict)
    """Of two members with one name the later counts, as it does for the clients."""
    last: tuple[int, int] | None = None
    """The span of the last member or element, with its name."""
    trailing_comma: bool = False
    item_start: int = 0
    """Where it starts with its name, if it is a member."""


def after_gap(text: str, offset: int) -> int:
    """Where the blanks and comments from an offset on end."""
    found = _GAP.match(text, offset)
    return found.end() if found else offset


class Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self.extras: set[Extra] = set()

    def document(self) -> JsonNode | None:
        """The one value, or None where there are only comments and blanks."""
        root = self._value() if self._peek() else None
        if self._peek():
            raise self._expected("the end of the file")
        return root

    def _peek(self) -> str:
        if gap := _GAP.match(self._text, self._at):
            if "/" in gap[0]:
                self.extras.add(Extra.COMMENTS)
            self._at = gap.end()
        return self._text[self._at : self._at + 1]

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self._at += found
        return found

    def _value(self) -> JsonNode:
        first, start = self._peek(), self._at
        if self._take("{"):
            return self._container(JsonNode({}, start), "}")
        if self._take("["):
            return self._container(JsonNode([], start), "]")
        token = (_STRING if first == '"' else _WORD).match(self._text, start)
        if token is None and first == '"':
            raise NotJsonError(start, "a string is not closed")
        if token is None:
            raise self._expected("a value")
        try:
            value = json.loads(token[0])
        except ValueError:
            problem = "a string has a bad escape or a control character"
            raise NotJsonError(start, problem if first == '"' else "a number is too long") from None
        self._at = token.end()
        return JsonNode(value, start, self._at)

    def _container(self, node: JsonNode, closer: str) -> JsonNode:
        while not self._take(closer):
            if node.last and not node.trailing_comma:
                raise self._expected(f"',' or '{closer}'")
            start = self._at
            if closer == "}":
                name = self._name()
                child = node.children[name] = self._value()
                node.value[name] = child.value
            else:
                child = node.children[len(node.value)] = self._value()
                node.value.append(child.value)
            child.item_start, node.last = start, (start, child.end)
            node.trailing_comma = self._take(",")
        if node.trailing_comma:
            self.extras.add(Extra.TRAILING_COMMAS)
        node.end = self._at
        return node

    def _name(self) -> str:
        if self._peek() != '"':
            raise self._expected("a name in double quotes")
        name: str = self._value().value
        if not self._take(":"):
            raise self._expected("':'")
        return name

    def _expected(self, wanted: str) -> NotJsonError:
        rest = self._text[self._at :]
        if rest.startswith("/*"):
            return NotJsonError(self._at, "a comment is not closed")
        if rest.startswith("<<<<<<<"):
            return NotJsonError(self._at, "a merge conflict is not resolved")
        if not rest:
            return NotJsonError(len(self._text.rstrip()), f"expected {wanted}, but the file ends")
        return NotJsonError(self._at, f"expected {wanted}, not {rest[0]!r}")
