"""Whether a declared version or range bears out the version that somebody states.

One grammar serves every ecosystem, since only the lowest version and a written upper bound count.
"""

import operator
import re
from functools import lru_cache
from typing import NamedTuple

_Numbers = tuple[int, ...]

_NUMBER = r"[0-9]{1,18}+(?:\.[0-9]{1,18}+){0,7}+"
_CLAUSE = re.compile(rf"(===?|[<>!~]=|~>|[<>=^~])?\s*+v?({_NUMBER})([\w.*+@-]*+)[\s,]*+")
_ASKED = re.compile(rf"(==?|[<>]=?|~[>=]?|\^)?\s*+v?({_NUMBER})([\w.*-]*+)(\+?)[\s,]*+", re.I)
_INTERVAL = re.compile(r"[\[(]([^\[\](),]*+)(,?)([^\[\](),]*+)([\])])")
_COMMIT = re.compile(r"(?=\d*[a-f])[0-9a-f]{7,64}")
_WILDCARDS = re.compile(r"(?:\.[xX*])*")
_COMPARISONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_MAX_LENGTH = 256


class _VersionSpan(NamedTuple):
    lowest: _Numbers = ()
    below: _Numbers | None = None
    """The first version that a written upper bound shuts out."""


def is_version(asked: str) -> bool:
    """Whether it can be asked for: `3`, `3.2`, `3.x`, `3.2+`, `>=3.2`, `>=3.2 <4`."""
    return bool(_clauses(_ASKED, asked))


def has_number(declared: str) -> bool:
    """`latest`, a path or a commit has none, so it neither bears out a version nor refutes one."""
    return bool(_spans(declared))


def has_version(declared: str, asked: str, *, is_floor: bool = False) -> bool:
    """`20+` says that the lowest version is at least 20, but of a floor that 20 is enough."""
    clauses = _clauses(_ASKED, asked)
    return bool(clauses) and any(
        all(_holds(span, clause, declared, is_floor) for clause in clauses)
        for span in _spans(declared)
    )


def restated(declared: str, asked: str) -> str | None:
    """`asked` with the declared numbers, cut to as many parts, if there is one way to say it."""
    clauses = _clauses(_ASKED, asked)
    if len(clauses) != 1 or clauses[0][1] in ("<", "<=", ">"):
        return None
    clause, asked = clauses[0], asked.strip()
    cuts = {span.lowest[: len(_numbers(clause[2]))] for span in _spans(declared)}
    if len(cuts) != 1 or not (cut := cuts.pop()) or not _WILDCARDS.fullmatch(clause[3]):
        return None
    return asked[: clause.start(2)] + ".".join(map(str, cut)) + asked[clause.end(2) :]


def _holds(span: _VersionSpan, clause: re.Match[str], declared: str, is_floor: bool) -> bool:
    sign, asked = ">=" if clause[4] else clause[1], _numbers(clause[2])
    lowest = _cut(span.lowest, len(asked))
    if sign == ">=" and is_floor:
        return lowest <= asked
    if sign in _COMPARISONS:
        return bool(_COMPARISONS[sign](lowest, asked))
    if not (_WILDCARDS.fullmatch(clause[3]) or clause[3].lower() in declared.lower()):
        return False
    if span.below is None:
        return lowest == asked
    return lowest <= asked and _cut(asked, 8) < _cut(span.below, 8)


@lru_cache(1 << 12)
def _spans(declared: str) -> tuple[_VersionSpan, ...]:
    if len(declared) > _MAX_LENGTH or "$" in declared or _COMMIT.fullmatch(declared):
        return ()
    if intervals := _INTERVAL.findall(declared) if declared[:1] in ("[", "(") else []:
        choices = [_as_clauses(*interval) for interval in intervals]
    else:
        choices = [re.sub(r"\s-\s", " <=", choice) for choice in declared.split("|")]
    spans = (_span(_clauses(_CLAUSE, choice)) for choice in choices)
    return tuple(span for span in spans if span.lowest or span.below)


def _as_clauses(low: str, comma: str, high: str, bracket: str) -> str:
    """Maven's and NuGet's `[1.0,2.0)`."""
    return f"{low} {'<=' if bracket == ']' else '<'}{high}" if high.strip() else low


def _span(clauses: list[re.Match[str]]) -> _VersionSpan:
    lows, highs = [], []
    for clause in clauses:
        numbers = _numbers(clause[2])
        if clause[1] == "<":
            highs.append(numbers)
        elif clause[1] == "<=":
            highs.append((*numbers[:-1], numbers[-1] + 1))
        elif clause[1] != "!=":
            lows.append(numbers)
    return _VersionSpan(max(lows, default=()), min(highs, default=None))


def _clauses(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """Nothing, unless the whole text is made of them."""
    text, found, at = text.strip(), [], 0
    while clause := pattern.match(text, at):
        found.append(clause)
        at = clause.end()
    return found if at == len(text) else []


def _numbers(text: str) -> _Numbers:
    return tuple(map(int, text.split(".")))


def _cut(numbers: _Numbers, parts: int) -> _Numbers:
    return (numbers + (0,) * parts)[:parts]
