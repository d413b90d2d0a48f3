"""One file, parsed once for any number of patterns."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from dimag.code.patterns.dialects import HTML, PHP, PYTHON, Dialect
from dimag.code.patterns.flaws import flaws_in, plain_mistake, surroundings
from dimag.code.patterns.shape import MACRO_ARGUMENTS, CodeShape, ShapeMatch, TooIntricateError
from dimag.code.patterns.tree import Twig, is_prose, parse, span
from dimag.model.errors import UnreadableError
from dimag.model.violations import MAX_VIOLATIONS

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_CHARACTERS = 1_000_000
MAX_MINIFIED_CHARACTERS = 50_000
_MINIFIED_LINE = 1000
_MAX_DEPTH = 1000
_MAX_INDENTS = 300
"""With some 500 open blocks, Python's grammar aborts the process."""
_MAX_TOKENS = 300_000
"""Of all the matches in a file, which can lie within each other."""

_SCRIPT = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"""|<script\b(?P<options>(?:"[^"]*"|'[^']*'|[^>"'])*+)>(?P<code>.*?)(?:</script|\Z)""",
    re.S | re.I,
)
_DATA = re.compile(r"""\btype\s*=\s*(?!["']?(module|\w+/(\w+script|babel|jsx)))""", re.I)
_HANDLER = re.compile(r"""\son\w+\s*=\s*(?:"[^"]*"|'[^']*')|javascript:[^>]*""", re.I)
_PHP = re.compile(
    r"""<\?(?:php\b|=)((?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|/\*.*?\*/"""
    r"|(?://|\#(?!\[))(?:(?!\?>)[^\n])*+|(?!\?>).)*+)",
    re.S | re.I,
)
_MACRO = "void x() { "


class Occurrence(NamedTuple):
    line: int
    line_text: str
    code: str
    content: str
    """The code as no comment, layout or style of quotes changes it."""


class Searched(NamedTuple):
    occurrences: list[Occurrence]
    doubt: str = ""
    """Why there may be more."""
    is_broken: bool = False


class SourceCode:
    def __init__(self, path: str, text: str, dialect: Dialect) -> None:
        _require_modest(path, text, dialect)
        self._path, self._text = path, text
        code, self._unparsed = _separated(text, dialect)
        parses = []
        for grammar in dialect.grammars:
            root = parse(code, grammar)
            parses.append((grammar, root, flaws_in(root)))
            if not parses[-1][2]:
                break
        self._grammar, self._root, self._flaws = min(parses, key=lambda it: len(it[2]))
        self._code = code

    def search(self, shape: CodeShape) -> Searched:
        may_match = has_words(shape.words, self._text)
        matches, doubt = [], ""
        try:
            for match in self._matches(shape) if may_match else ():
                matches.append(match)
        except TooIntricateError:
            doubt = f"{self._path} is too intricate to search to its end"
        found = [self._occurrence(it) for it in sorted(matches)]
        if self._mistake is not None:
            return Searched(found, f"{self._place(self._mistake)} does not parse", is_broken=True)
        return Searched(found, (doubt or self._doubt(shape, matches)) if may_match else "")

    def _matches(self, shape: CodeShape) -> Iterator[ShapeMatch]:
        yield from matches_in(self._root, shape)
        if self._grammar in ("c", "cpp"):
            # The grammar leaves the body of a macro as text.
            for body in self._root.find_all(kind="preproc_arg"):
                if has_words(shape.words, body.text()):
                    shift = span(body)[0] - len(_MACRO)
                    root = parse(f"{_MACRO}{body.text()}\n;}}", self._grammar)
                    for it in matches_in(root, shape):
                        if it.start >= len(_MACRO):
                            yield it._replace(start=it.start + shift, end=it.end + shift)

    @cached_property
    def _mistake(self) -> int | None:
        if not self._flaws:
            return None
        return plain_mistake(self._root, self._flaws, self._code, self._grammar)

    def _doubt(self, shape: CodeShape, matches: list[ShapeMatch]) -> str:
        for flaw in self._flaws:
            start, end = surroundings(flaw, self._code)
            seen = sum(start <= it.start and it.end <= end for it in matches)
            if len(_spelling(shape.anchor).findall(self._code, start, end)) > seen:
                return f"{self._place(span(flaw)[0])} has syntax that dim cannot parse"
        if self._unparsed and has_words(shape.words, self._unparsed):
            return f"{self._path} has the pattern's words outside its scripts"
        return ""

    @cached_property
    def _breaks(self) -> list[int]:
        return [-1, *(it.start() for it in re.finditer("\n", self._text + "\n"))]

    def _line(self, offset: int) -> int:
        return bisect_left(self._breaks, min(offset, len(self._text)))

    def _place(self, offset: int) -> str:
        return f"{self._path}:{self._line(offset)}"

    def _occurrence(self, match: ShapeMatch) -> Occurrence:
        line = self._line(match.start)
        text = self._text[self._breaks[line - 1] + 1 : self._breaks[line]]
        code = self._text[match.start : match.end]
        return Occurrence(line, text.strip(), code, " ".join(match.tokens))


def has_words(words: Iterable[str], text: str) -> bool:
    return all(_spelling(word).search(text) for word in words)


def _spelling(token: str) -> re.Pattern[str]:
    # With the word first, the search runs at the speed of `in`.
    word = re.escape(token)
    return re.compile(rf"{word}(?!\w)(?<![^\W\d]{word})" if token.isidentifier() else word)


def matches_in(root: "SgNode", shape: CodeShape) -> Iterator[ShapeMatch]:
    seen, tokens = set(), 0
    for node in _candidates(root, shape):
        for match in shape.matches(Twig(node)):
            if (match.start, match.pivot) not in seen:
                seen.add((match.start, match.pivot))
                yield match
            tokens += len(match.tokens)
            if len(seen) > MAX_VIOLATIONS or tokens > _MAX_TOKENS:
                raise TooIntricateError


def _candidates(root: "SgNode", shape: CodeShape) -> Iterator["SgNode"]:
    """Each node that holds the pattern's anchor, before those around it."""
    spelled = "".join(f"\\x{{{ord(char):x}}}" for char in shape.anchor)
    seen = set()
    for leaf in root.find_all(regex=f"^{spelled}$" if spelled else r"""^(\w*["'`]|[(\[{]$)"""):
        if spelled and is_prose(leaf):
            continue
        node, depth, start = leaf, 0, span(leaf)[0]
        while node and (key := (span(node), node.kind())) not in seen:
            if (depth := depth + 1) > _MAX_DEPTH:
                raise TooIntricateError
            if node.kind().endswith("comment") or not (parent := node.parent()):
                break
            if shape.starts_at_anchor and key[0][0] < start and key[1] != MACRO_ARGUMENTS:
                # PHP's `\f()` is `f()`.
                if not node.text().startswith("\\"):
                    break
            seen.add(key)
            if node.is_named():
                yield node
            node = parent


def _require_modest(path: str, text: str, dialect: Dialect) -> None:
    size = len(text)
    if size > MAX_CHARACTERS:
        problem = f"has over {MAX_CHARACTERS:,} characters"
    elif size > MAX_MINIFIED_CHARACTERS and size > _MINIFIED_LINE * (text.count("\n") + 1):
        problem = f"is minified and has over {MAX_MINIFIED_CHARACTERS:,} characters"
    elif dialect is PYTHON and len(set(re.findall(r"\n([ \t]+)", text))) > _MAX_INDENTS:
        problem = f"has over {_MAX_INDENTS} depths of indentation"
    else:
        return
    raise UnreadableError(f"{path} {problem}, too many to parse (`!glob` leaves it out)")


def _separated(text: str, dialect: Dialect) -> tuple[str, str]:
    """The code to parse, each character in its place, and the code that is left over."""
    if dialect is PHP and ("?>" in text or not text.startswith("<?php")):
        return _only(text, [it.span(1) for it in _PHP.finditer(text)]), ""
    if not dialect.is_markup:
        return text, ""
    spans = [
        it.span("code")
        for it in _SCRIPT.finditer(text)
        if it["code"] and not _DATA.search(it["options"])
    ]
    rest = _SCRIPT.sub("", text)
    return _only(text, spans), " ".join(_HANDLER.findall(rest)) if dialect is HTML else rest


def _only(text: str, spans: list[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in spans:
        parts += [re.sub(".", " ", text[done:start]), text[start:end], ";"]
        done = end + 1
    return "".join(parts)
