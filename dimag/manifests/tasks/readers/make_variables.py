"""The variables of a Makefile, as far as they can be known without running anything."""

import posixpath
import re
from collections.abc import Callable, Iterator

from dimag.model.errors import UnreadableError

UNKNOWN = "\0"
"""Stands for text that only make can work out."""
HERE = "\1"
"""Stands for the absolute path of the folder that make runs in."""

_MARK = re.compile(r"[(){}:=,]")
_MAX_DEPTH = 20
_MAX_LENGTH = 100_000
_MAX_WORK = 20_000_000
_OF_EACH_WORD: dict[str, Callable[[str], str]] = {
    "strip": str,
    "sort": str,
    "dir": lambda word: (posixpath.dirname(word) or ".") + "/",
    "notdir": posixpath.basename,
    "basename": lambda word: posixpath.splitext(word)[0],
    **dict.fromkeys(
        ("abspath", "realpath"),
        lambda word: word if word.startswith(("/", HERE, UNKNOWN)) else f"{HERE}/{word}",
    ),
}


def _marks(text: str, start: int = 0) -> Iterator[tuple[int, str, int]]:
    """Each mark's place, the mark, and how many brackets are open after it."""
    depth = 0
    for mark in _MARK.finditer(text, start):
        depth += (mark[0] in "({") - (mark[0] in ")}")
        yield mark.start(), mark[0], depth


def outside(text: str, marks: str) -> int:
    """Where the first of the marks stands outside all brackets, or -1."""
    return next((at for at, mark, depth in _marks(text) if mark in marks and depth <= 0), -1)


class MakeVariables:
    def __init__(self) -> None:
        self._values = {"CURDIR": HERE, "PWD": HERE, "MAKEFILE_LIST": ""}
        self._work = 0

    def enter(self, path: str, folder: str) -> None:
        self._values["MAKEFILE_LIST"] += " " + posixpath.relpath(f"/{path}", f"/{folder}")

    def assign(self, name: str, operator: str, value: str, is_conditional: bool) -> None:
        """A variable that depends on a condition gets the words of every branch."""
        old = self._values.get(name)
        if operator == "?=" and old is not None:
            return
        value = UNKNOWN if operator == "!=" else self.expand(value) if operator == ":=" else value
        keeps_old = old is not None and (operator == "+=" or is_conditional)
        value = f"{old} {value}" if keeps_old else value
        self._values[name] = value if len(value) < _MAX_LENGTH else UNKNOWN

    def expand(self, text: str, depth: int = 0) -> str:
        self._work += len(text) + 100
        if self._work > _MAX_WORK:
            raise UnreadableError("the Makefile's variables expand too far")
        if depth > _MAX_DEPTH:
            return UNKNOWN
        parts, at = [], 0
        while (start := text.find("$", at)) >= 0:
            parts.append(text[at:start])
            if text[start + 1 : start + 2] in ("(", "{"):
                ends = (end for end, _, open_ in _marks(text, start) if not open_)
                end = next(ends, len(text))
                parts.append(self._reference(text[start + 2 : end], depth + 1))
            else:
                end = start + 1
                parts.append(self._reference(text[end : end + 1], depth + 1))
            at = end + 1
        return "".join([*parts, text[at:]])

    def _reference(self, text: str, depth: int) -> str:
        function, space, rest = text.partition(" ")
        if space:
            return self._call(function, rest, depth)
        name, colon, change = self.expand(text, depth).partition(":")
        value = self.expand(self._values.get(name, UNKNOWN), depth)
        old, _, new = change.partition("=")
        if not colon:
            return value
        return (
            _substitute(old, new, value) if "%" in old else _substitute(f"%{old}", f"%{new}", value)
        )

    def _call(self, function: str, text: str, depth: int) -> str:
        commas = [at for at, mark, open_ in _marks(text) if mark == "," and not open_]
        spans = zip([-1, *commas], [*commas, len(text)], strict=True)
        *others, last = (self.expand(text[start + 1 : end], depth) for start, end in spans)
        words = last.split()
        match function, [other.strip() for other in others]:
            case "addprefix", [prefix]:
                return _substitute("%", f"{prefix}%", last)
            case "addsuffix", [suffix]:
                return _substitute("%", f"%{suffix}", last)
            case "patsubst", [old, new]:
                return _substitute(old, new, last)
            case "lastword", []:
                return "".join(words[-1:])
            case "firstword", []:
                return "".join(words[:1])
            case "wildcard", []:
                return last  # Includes and targets take globs themselves.
            case _, [] if function in _OF_EACH_WORD:
                return " ".join(map(_OF_EACH_WORD[function], words))
        return UNKNOWN


def _substitute(old: str, new: str, text: str) -> str:
    before, percent, after = old.partition("%")

    def changed(word: str) -> str:
        if UNKNOWN in word + old or "*" in word:
            return new.replace("%", UNKNOWN, 1)
        if not percent or not (word.startswith(before) and word.endswith(after)):
            return new if word == old else word
        return new.replace("%", word[len(before) : len(word) - len(after)], 1)

    words = text.split()
    return " ".join(map(changed, words)) if len(words) * len(new) < _MAX_LENGTH else UNKNOWN
