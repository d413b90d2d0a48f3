"""One parsed file: its definitions, and how far the parse can be believed."""

import re
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from dimag.code import normalising, respelling, similarity
from dimag.code.definitions import Definition, definitions_in
from dimag.code.flaws import flaws_in, is_unbalanced
from dimag.code.languages import Language, parser_for
from dimag.code.nodes import Node
from dimag.code.normalising.walk import END
from dimag.code.validity import python_error
from dimag.model.values import Json, digest

_TINY_TOKENS = 10
_WORD = re.compile(rb"[\w$\x80-\xff]+")
# Nearly every definition has these, so they show no kinship.
_COMMON_WORDS = frozenset("self cls this None null nil int str string void err error".split())


class Outline(NamedTuple):
    """What is kept of a file once its tree has been dropped."""

    definitions: list[Definition]
    flaws: list[tuple[int, int]]
    """The first and last line of each stretch that the grammar could not read."""
    flawed_words: frozenset[str]
    """The words on those lines, any of which may be a definition that was missed.

    If the file's blocks do not balance, these are all its words.
    """
    is_broken: bool
    """The file is known to be invalid, so nothing in it is believed."""

    def to_data(self) -> Json:
        return [self.definitions, self.flaws, sorted(self.flawed_words), self.is_broken]

    @classmethod
    def from_data(cls, data: Json) -> "Outline":
        rows, flaws, words, is_broken = data
        definitions = [Definition(*it) for it in rows]
        return cls(definitions, [(a, b) for a, b in flaws], frozenset(words), is_broken)


class Fingerprint(NamedTuple):
    digest: str
    sketch: str
    is_tiny: bool
    """So small, like `TIMEOUT = 30`, that another file may have the same by chance."""


class ParsedFile:
    def __init__(self, source: bytes, language: Language) -> None:
        self._family = language.family
        source = respelling.respelled(source, language.family)
        self._breaks = [match.start() for match in re.finditer(b"\n", source)]
        root = _parse(respelling.for_grammar(source, language.family), language)
        self._found = definitions_in(root, language.family)
        self.definitions = [
            Definition(
                it.name,
                it.kind,
                self._line(it.at.start_byte),
                self._line(it.code[0].start_byte),
                self._line(it.code[-1].end_byte - 1),
                it.bare,
            )
            for it in self._found
        ]
        self._source = source
        self._root = root

    @property
    def has_errors(self) -> bool:
        return self._root.has_error

    @cached_property
    def outline(self) -> Outline:
        source, nodes = self._source, flaws_in(self._root, self._source, self._family)
        flaws = [
            (self._line(node.start_byte), self._line(max(node.start_byte, node.end_byte - 1)))
            for node in nodes
        ]
        invalid = _invalid_python_line(source, flaws) if self._family == "python" else None
        flaws = [(invalid, invalid)] if invalid else flaws
        lines = source.split(b"\n") if flaws else []
        is_whole = invalid or is_unbalanced(self._root, nodes, self._family)
        unread = lines if is_whole else {line for a, b in flaws for line in lines[a - 1 : b]}
        words = {word.decode(errors="replace") for line in unread for word in _WORD.findall(line)}
        return Outline(self.definitions, flaws, frozenset(words), bool(invalid))

    def fingerprint(self, name: str) -> Fingerprint:
        """Of all the definitions of a name, in their order."""
        nodes = [node for it in self._found if it.name == name for node in it.code]
        # `typedef struct A {...} A` defines one name twice with the same code.
        tokens = normalising.tokens(dict.fromkeys(nodes), self._family)
        words = tokens.words - _COMMON_WORDS - set(name.split("."))
        is_tiny = len(tokens.all) - tokens.all.count(END) <= _TINY_TOKENS
        return Fingerprint(digest(tokens.all), similarity.sketch(words), is_tiny)

    def _line(self, offset: int) -> int:
        return bisect_left(self._breaks, offset) + 1


def _parse(source: bytes, language: Language) -> Node:
    roots = []
    for grammar in language.grammars:
        # Some grammars want a line break after the last directive or declaration.
        roots.append(parser_for(grammar).parse(source + b"\n").root_node)
        if not roots[-1].has_error:
            return roots[-1]
    return roots[0]


def _invalid_python_line(source: bytes, flaws: list[tuple[int, int]]) -> int | None:
    error = python_error(source)
    if isinstance(error, IndentationError):
        # The grammar forgives these, and would put statements in the wrong block.
        return error.lineno or 1
    # If the grammar reads it, this may be the syntax of a newer Python than ours.
    return flaws[0][0] if error and flaws else None
