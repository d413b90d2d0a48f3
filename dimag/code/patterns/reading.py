"""From a pattern as it was typed to its shape in one language, or to the place of the mistake."""

import glob
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from dimag.code.patterns.dialects import HERE, Dialect
from dimag.code.patterns.flaws import flaws_in
from dimag.code.patterns.shape import CodeShape, Piece, Role, TooIntricateError
from dimag.code.patterns.source import matches_in
from dimag.code.patterns.tree import CLOSERS, OPENERS, STRING, Twig, parse, span
from dimag.model.errors import FormatError
from dimag.model.text import visible

MAX_LENGTH = 1000
_MAX_FILLINGS = 120
_QUOTED = 24
_PHP_GLOBALS = r"(?:_(?:GET|POST|REQUEST|SERVER|SESSION|COOKIE|FILES|ENV)|GLOBALS)\b"
_HOLE = re.compile(
    rf"\$\$\$(?:[A-Z_][A-Z\d_]*)?(?![\w$])|\$\$?(?!{_PHP_GLOBALS})[A-Z_][A-Z\d_]*(?![\w$])"
)
_LITERAL = re.compile(
    r""""(?:[^"\\]|\\.)*"|(?<![&<])'(?:[^'\\]|\\.)*'|`[^`]*`|(?<=[(,=~ ])/(?! )(?:[^/\\]|\\.)+/""",
    re.S,
)
_HOLES_HINT = "$X stands for one piece of code and $$$ for any number, as in `log($X, $$$)`."
_REGEX_HINT = f"Write it as code, with no escapes, or use ABSENT or CONTAINS. {_HOLES_HINT}"
_SLIPS = (
    (r"\\[^\w\n]|\\[bsdwSW](?![\w\\])|(?<![\w$])\.[*+]|\.[*+][?)(]|^\^|\(\?[:i]", "is a regex"),
    (r"(?<=\w)\$[A-Z$]|\$\$\$[a-z$]", "has a hole inside a name"),
    (r"^\??\.(?=\w)", "starts in the middle of an expression"),
)
_CLOSER = {"(": ")", "[": "]", "{": "}"}
# What takes the place of a hole while the grammar reads the pattern.
_FILLERS = {
    Role.ONE: ("x", "X", "$x", '"x"', "x;", "X x", "x: X"),
    Role.MANY: ("x", "", "x;", "$x", "X x", "x: X", "x = x"),
}
_DOLLAR_NAMES = ("javascript", "typescript", "tsx", "php", "bash", "ruby", "swift", "haskell")


class PatternError(FormatError):
    def __init__(self, pattern: str, at: int, problem: str, hint: str = _HOLES_HINT) -> None:
        self.at = at = max(0, min(at, len(pattern) - 1))
        line, column = pattern.count("\n", 0, at) + 1, at - pattern.rfind("\n", 0, at)
        place = f"line {line}, column {column}" if "\n" in pattern else f"column {column}"
        quotation = visible(pattern[at : at + _QUOTED])
        super().__init__(f"the pattern {problem}, at {place}: `{quotation}`", hint)


class _Hole(NamedTuple):
    start: int
    end: int
    piece: Piece


def require_plausible(pattern: str) -> None:
    """Refuse what is a mistake in any language. It needs no parser."""
    if len(pattern) > MAX_LENGTH:
        problem = f"has over {MAX_LENGTH} characters"
        raise PatternError(pattern, MAX_LENGTH, problem, "Use $$$ for what does not matter.")
    if odd := re.search("[\0\ud800-\udfff\u2018\u2019\u201c\u201d]", _code_of(pattern)):
        raise PatternError(pattern, odd.start(), "has a stray character", "Use plain quotes.")
    if odd := re.search("[\0\ud800-\udfff]", pattern):
        raise PatternError(pattern, odd.start(), "is not text", "Type it again, in UTF-8.")
    code = _code_of(pattern)
    for regex, problem in _SLIPS:
        if slip := re.search(regex, code):
            hint = _REGEX_HINT if "regex" in problem else _HOLES_HINT
            raise PatternError(pattern, slip.start(), problem, hint)
    if not _HOLE.sub("", pattern).strip(" \n;,"):
        hint = "Put code around it, as in `eval($X)`. Single quotes keep a shell from reading $."
        raise PatternError(pattern, 0, "would match any code", hint)
    _require_balanced(pattern, code)


def _code_of(pattern: str) -> str:
    return _LITERAL.sub(lambda it: "~" * len(it[0]), pattern)


def _require_balanced(pattern: str, code: str) -> None:
    hint, opened = f"Write a whole piece of code. {_HOLES_HINT}", []
    for at, char in enumerate(code):
        if char in OPENERS:
            opened.append(at)
        elif char == STRING:
            raise PatternError(pattern, at, "never closes a string", hint)
        elif char in CLOSERS and not (opened and _CLOSER[code[opened.pop()]] == char):
            raise PatternError(pattern, at, f"has a `{char}` that closes nothing", hint)
    if opened:
        raise PatternError(pattern, opened[-1], f"never closes a `{code[opened[-1]]}`", hint)


@lru_cache(maxsize=1024)
def shape_of(pattern: str, dialect: Dialect) -> CodeShape | PatternError:
    """The pattern has to be one node of some valid file, and so to match there."""
    holes, mistakes = _holes(pattern), []
    if dialect.grammars[0] not in _DOLLAR_NAMES:
        if name := re.search(r"\$\w*[a-z]", _code_of(pattern)):
            return PatternError(pattern, name.start(), "has a hole that is not in capitals")
    for filling, context, grammar in product(_fillings(holes), dialect.contexts, dialect.grammars):
        before, _, after = context.partition(HERE)
        text, placed = _filled(pattern, holes, filling, before)
        root = parse(f"{text}\n{after}" if "#" in text or "//" in text else text + after, grammar)
        if flaws := flaws_in(root):
            if filling == ("x",) * len(holes):
                at = _in_pattern(_culprit(Twig(flaws[0])), holes, placed, len(before))
                mistakes.append(PatternError(pattern, at, f"is not valid in {dialect.name}"))
            continue
        leaves = [it for it in Twig(root).leaves() if len(before) <= it.start <= len(text)]
        leaves = [it for it in leaves if it.end <= len(text)]
        if not leaves:
            hint = "Comments are never matched. Use ABSENT or CONTAINS for those."
            return PatternError(pattern, 0, "has no code", hint)
        shape = CodeShape(_pieces(leaves, placed))
        if shape.is_only_holes:
            return PatternError(pattern, 0, "would match any code")
        end = max((it.end for it in leaves if it.token != ";"), default=0)
        try:
            ends = [it.end for it in matches_in(root, shape) if it.start == leaves[0].start]
        except TooIntricateError:
            return PatternError(pattern, 0, "is too intricate", "Use fewer holes.")
        if max(ends, default=-1) >= end:
            return shape
        parts = [it.start for it in Twig(root).children if it.start > leaves[0].start]
        if len(before) == 0 and not after and parts:
            at = _in_pattern(parts[0], holes, placed, 0)
            hint = "Write one expression or statement, and other evidence for each of the rest."
            return PatternError(pattern, at, "is several pieces of code", hint)
    return mistakes[0] if mistakes else PatternError(pattern, 0, "is not one piece of code")


def _culprit(flaw: Twig) -> int:
    """An error node may start with code that is sound."""
    stray = [it for it in flaw.children if not it.is_named and it.token not in OPENERS]
    return stray[-1].start if stray else span(flaw.node)[0]


def _holes(pattern: str) -> list[_Hole]:
    found = list(_HOLE.finditer(_code_of(pattern)))
    uses = Counter(it[0].lstrip("$") for it in found)
    holes = []
    for it in found:
        name = it[0].lstrip("$")
        role = Role.MANY if it[0].startswith("$$$") and it.start() else Role.ONE
        binds = uses[name] > 1 and not name.startswith("_")
        holes.append(_Hole(*it.span(), Piece(role, name if binds else "")))
    return holes


def _fillings(holes: Sequence[_Hole]) -> Iterator[tuple[str, ...]]:
    """The same filler for all holes of a role, and then other mixes."""
    roles = [it.piece.role for it in holes]
    alike = (
        tuple(one if role is Role.ONE else many for role in roles)
        for one, many in product(_FILLERS[Role.ONE], _FILLERS[Role.MANY])
    )
    plain = [_FILLERS[role][:4] for role in roles]
    mixed = chain(islice(product(*plain), 64), product(*(_FILLERS[role] for role in roles)))
    return islice(dict.fromkeys(chain(alike, islice(mixed, _MAX_FILLINGS))), _MAX_FILLINGS)


def _filled(
    pattern: str, holes: Sequence[_Hole], filling: Sequence[str], before: str
) -> tuple[str, list[_Hole]]:
    text, done, placed = before, 0, []
    for hole, filler in zip(holes, filling, strict=True):
        text += pattern[done : hole.start]
        placed.append(_Hole(len(text), len(text) + len(filler), hole.piece))
        text, done = text + filler, hole.end
    return text + pattern[done:], placed


def _in_pattern(at: int, holes: Sequence[_Hole], placed: Sequence[_Hole], lead: int) -> int:
    shifts = [hole.end - it.end for hole, it in zip(holes, placed, strict=True) if it.end <= at]
    return at + (shifts[-1] if shifts else -lead)


def _pieces(leaves: Sequence[Twig], holes: Sequence[_Hole]) -> list[Piece]:
    pieces, waiting, opened = [], list(holes), [""]
    for leaf in leaves:
        is_filler = any(it.start <= leaf.start < leaf.end <= it.end for it in holes)
        # The brackets that Ruby leaves out take no room, and go around the hole.
        until = leaf.start - (leaf.start == leaf.end and leaf.token == "(")
        while waiting and waiting[0].start <= until:
            pieces.append(waiting.pop(0).piece)
        if is_filler:
            continue
        if leaf.token in OPENERS:
            opened.append(leaf.token)
        elif leaf.token in CLOSERS and opened[1:]:
            opened.pop()
        if leaf.token == ";" and opened[-1] in ("", "{"):
            pieces.append(Piece(Role.END))
        elif _HOLE.search(leaf.token):
            pieces.append(Piece(Role.TEXT, "*".join(map(glob.escape, _HOLE.split(leaf.token)))))
        else:
            is_keyword = not leaf.is_named and leaf.token.isalpha()
            pieces.append(Piece(Role.KEYWORD if is_keyword else Role.TOKEN, leaf.token))
    return pieces + [it.piece for it in waiting]


def words_of(pattern: str) -> set[str]:
    """Those that code of its shape has in any language."""
    return set(re.findall(r"\w+", _HOLE.sub(" ", pattern)))
