"""A pattern as tokens and holes, and comparing it with one node."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from fnmatch import fnmatchcase
from typing import NamedTuple, TypeAlias

from dimag.code.patterns.tree import CLOSERS, OPENERS, Twig

_MAX_STEPS = 200_000
# Statements and the like in a row, which no brackets of their own need hold together.
_LIST = re.compile(
    r"(^|_)(list|block|statements|body)$"
    r"|^(module|program|source_file|(translation|compilation)_unit|chunk|source|body_statement)$"
)
_TYPES = frozenset({"type_annotation", "type_arguments", "type_argument_list", "type_parameters"})
_AFTER_A_CALL = frozenset(
    {"argument_list", "block", "do_block", "annotated_lambda", "lambda_literal"}
)
_BRACKETS = OPENERS | CLOSERS
_LINKS = frozenset({".", "::"})
MACRO_ARGUMENTS = "token_tree"
"""Rust's grammar leaves them as tokens in brackets."""


class Role(Enum):
    TOKEN = auto()
    KEYWORD = auto()
    TEXT = auto()
    """A string with holes, as a glob."""
    END = auto()
    """A semicolon that the code may leave out."""
    ONE = auto()
    MANY = auto()


class Piece(NamedTuple):
    role: Role
    text: str = ""
    """For a hole, its name, if it has one."""


class ShapeMatch(NamedTuple):
    start: int
    end: int
    pivot: int
    """Where its last token is. The nodes around a match repeat it with the same pivot."""
    tokens: tuple[str, ...]


class TooIntricateError(Exception):
    pass


_Row: TypeAlias = "tuple[Twig, _Row] | None"


class _State(NamedTuple):
    at: int
    rest: _Row
    """What is left of the code."""
    taken: _Row = None
    """The latest first."""
    pivot: int = 0
    names: tuple[tuple[str, tuple[str, ...]], ...] = ()
    filling: tuple[Twig, ...] = ()
    """What the hole at hand has taken so far."""

    def past(self, twig: Twig, rest: _Row) -> "_State":
        return _State(self.at + 1, rest, (twig, self.taken), twig.start, self.names)


def _row(twigs: Sequence[Twig], rest: _Row = None) -> _Row:
    for twig in reversed(twigs):
        rest = twig, rest
    return rest


def _each(row: _Row) -> Iterator[Twig]:
    while row:
        twig, row = row
        yield twig


def _tokens(twigs: Sequence[Twig]) -> tuple[str, ...]:
    leaves = (leaf for twig in twigs for leaf in twig.leaves())
    return tuple(it.token for it in leaves if it.token != ";" and not _is_wrapping(it))


def _is_wrapping(leaf: Twig) -> bool:
    return leaf.token in ("(", ")") and _is_in(leaf, "parenthesized_expression")


def _is_in(twig: Twig, kind: str) -> bool:
    return twig.parent is not None and twig.parent.kind == kind


class CodeShape:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        tokens = [it.text for it in pieces if it.role in (Role.TOKEN, Role.KEYWORD)]
        texts = [it.text for it in pieces if it.role is Role.TEXT]
        self.words = {word for token in tokens for word in re.findall(r"\w+", token)}
        """Any file with a match has all of these."""
        self.words -= {token[0] for token in tokens if token[1:2] == '"'}  # f"" is also F""
        # Brackets and strings can be spelled otherwise in the code.
        plain = [it for it in tokens if not re.search(r"""["\s]|^[][(){},;]$""", it)]
        self.anchor = max(plain, key=lambda it: (it[-1].isalnum(), len(it)), default="")
        """A token that any match has, if there is one."""
        self.starts_at_anchor = pieces[0] == Piece(Role.TOKEN, self.anchor)
        self.is_only_holes = not tokens and not texts

    def matches(self, twig: Twig) -> Iterator[ShapeMatch]:
        """Those that are this node, or a part that starts among its children."""
        for row in self._starts(twig):
            if match := self._match(twig, row):
                yield match

    def _starts(self, twig: Twig) -> Iterator[_Row]:
        first = self._pieces[0]
        if twig.kind == MACRO_ARGUMENTS:
            row, before = _row(twig.children[1:]), ""
            while row:
                goes_on = row[0].kind == MACRO_ARGUMENTS and before not in ("", ",", "=", "&")
                if before not in _LINKS and row[0].token not in (*_LINKS, "?") and not goes_on:
                    yield row
                before, row = row[0].token or ")", row[1]
            return
        is_list = twig.is_named and _LIST.search(twig.kind) and twig.children
        if is_list and twig.children[0].is_named:
            if first.role is not Role.KEYWORD or not twig.kind.endswith("block"):
                return
        else:
            yield twig, None
        if first.role is Role.KEYWORD:
            # `fn $F() {}` is also in `pub fn`, and `as any` in `x as any`.
            parts = [
                part
                for child in twig.children
                for part in (child.leaves() if "modifier" in child.kind else [child])
            ]
            for at, part in enumerate(parts[1:], 1):
                if part.token == first.text and not part.is_named:
                    yield _row(parts[at:])

    def _match(self, root: Twig, row: _Row) -> ShapeMatch | None:
        pending = [_State(0, row)]
        for _ in range(_MAX_STEPS):
            if not pending:
                return None
            state = pending.pop()
            if state.at < len(self._pieces):
                pending += reversed(list(self._steps(state)))
            elif state.taken and self._may_leave(state.rest, root):
                taken = list(_each(state.taken))[::-1]
                return ShapeMatch(taken[0].start, taken[-1].end, state.pivot, _tokens(taken))
        raise TooIntricateError

    def _may_leave(self, rest: _Row, root: Twig) -> bool:
        if root.kind == MACRO_ARGUMENTS:
            return True
        is_clause = self._pieces[0].role is Role.KEYWORD
        return all(
            twig.token == ";"
            or (twig.parent is root and (is_clause or twig.kind in _AFTER_A_CALL))
            or (_is_in(twig, "call_suffix") and twig.parent in root.children)
            for twig in _each(rest)
        )

    def _steps(self, state: _State) -> Iterator[_State]:
        """The ways to go on, the best first."""
        role = self._pieces[state.at].role
        if role is Role.MANY:
            return self._many(state)
        if role is Role.END:
            return self._end(state)
        return self._one(state) if role is Role.ONE else self._token(state)

    def _token(self, state: _State) -> Iterator[_State]:
        piece = self._pieces[state.at]
        if piece.text == "," and self._role(state.at + 1) is Role.MANY:
            # In `f(a, $$$)`, the comma goes when the hole is empty.
            if not state.rest or state.rest[0].token in CLOSERS:
                yield from self._filled(state._replace(at=state.at + 1))
        if not state.rest:
            return
        twig, rest = state.rest
        is_glob = piece.role is Role.TEXT
        if not twig.token:
            yield state._replace(rest=_row(twig.children, rest))
        elif fnmatchcase(twig.token, piece.text) if is_glob else twig.token == piece.text:
            yield state.past(twig, rest)
        if state.at:
            yield from self._passing_over(state, twig, rest)

    def _passing_over(self, state: _State, twig: Twig, rest: _Row) -> Iterator[_State]:
        """What the code may have though the pattern does not."""
        if twig.kind == "parenthesized_expression":
            yield state._replace(rest=_row(twig.children[1:-1], rest))
        elif twig.kind in _TYPES or (twig.token == ";" and self._pieces[state.at].text == "}"):
            yield state._replace(rest=rest)
        elif twig.token == "->" and rest and twig.parent and "function" in twig.parent.kind:
            yield state._replace(rest=rest[1])

    def _end(self, state: _State) -> Iterator[_State]:
        twig, rest = state.rest or (None, None)
        if twig and twig.token == ";":
            yield state._replace(at=state.at + 1, rest=rest)
        elif (
            not twig
            or twig.token == "}"
            or self._role(state.at - 1) is Role.MANY
            or (twig.is_named and twig.parent and _LIST.search(twig.parent.kind))
        ):
            yield state._replace(at=state.at + 1)

    def _one(self, state: _State) -> Iterator[_State]:
        if not state.rest:
            return
        twig, rest = state.rest
        took = state._replace(rest=rest, taken=(twig, state.taken), filling=(*state.filling, twig))
        if _is_in(twig, MACRO_ARGUMENTS):
            is_link = twig.is_named or twig.token in (*_LINKS, "?", "await")
            if twig.token not in (*_BRACKETS, ",", ";", "=>") and (state.at or is_link):
                yield took
                yield from self._filled(took)
            return
        is_several = _LIST.search(twig.kind) and sum(it.is_named for it in twig.children) > 1
        if twig.is_named and not (is_several and twig.children[0].is_named):
            yield from self._filled(took)
        if not twig.token:
            yield state._replace(rest=_row(twig.children, rest))

    def _many(self, state: _State) -> Iterator[_State]:
        twig, rest = state.rest or (None, None)
        can_take = twig is not None and twig.token not in _BRACKETS
        if state.at + 1 < len(self._pieces) or not can_take:
            yield from self._filled(state)
            if not state.filling and self._pieces[state.at + 1 : state.at + 2] == [_COMMA]:
                yield from (it._replace(at=it.at + 1) for it in self._filled(state))
        if twig and can_take:
            # Only a name needs all that was taken.
            so_far = state.filling if self._pieces[state.at].text else ()
            yield state._replace(rest=rest, taken=(twig, state.taken), filling=(*so_far, twig))
            if _LIST.search(twig.kind) and twig.children and twig.children[0].is_named:
                yield state._replace(rest=_row(twig.children, rest))

    def _filled(self, state: _State) -> Iterator[_State]:
        """Past the hole, unless its name already stands for other code."""
        name, names = self._pieces[state.at].text, state.names
        if name:
            tokens = _tokens(state.filling)
            if dict(names).get(name, tokens) != tokens:
                return
            names = (*names, (name, tokens))
        yield state._replace(at=state.at + 1, names=names, filling=())

    def _role(self, at: int) -> Role | None:
        return self._pieces[at].role if at < len(self._pieces) else None


_COMMA = Piece(Role.TOKEN, ",")
