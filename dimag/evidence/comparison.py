"""Comparing two scalars that are known only by how they are written."""

import json
import re
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

OPERATOR = r"==|!=|<=|>=|<|>"
"""A regex for those that `holds` knows."""

_SIGNS = {"==": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_NUMBER = re.compile(r"[-+]?(?:\d+(?:_\d+)*(?:\.[\d_]*)?|\.\d+)(?:[eE][-+]?\d{1,4})?", re.A)
_RADIX = re.compile(r"[-+]?0(?:x(?:_?[\da-f])+|o(?:_?[0-7])+|b(?:_?[01])+)", re.A | re.I)
_VERSION = re.compile(
    r"(?P<range>[~^]|[>=~]=|~>|=)?\s*(?:v|go)?(?P<release>\d+(?:\.\d+)*)(?:\.[x*])*"
    r"(?P<early>[-.]?(?:a|b|rc|alpha|beta|dev|pre)[.\d]*|-[\w.-]+)?"
    r"(?:\+[\w.-]*)?(?P<more>\s*(?:,\s*|\s)[<!].*|\s*\|\|.*)?",
    re.A,
)
_SPARE_ZERO = re.compile(r"[1-9]\d*\.[1-9]\d*0")
_NOTHING = frozenset({"null", "Null", "NULL", "None", "nil", "nullptr", "~"})
_BARE = re.compile(r"""[^\s"'\[](?:.*\S)?""")
_MAX_LENGTH = 100


class Literal(NamedTuple):
    text: str
    is_quoted: bool = False
    """It is to be compared as text."""

    @classmethod
    def parse(cls, operand: str) -> "Literal":
        operand = operand.strip()
        if len(operand) < 2 or operand[0] != operand[-1] or operand[0] not in "\"'":
            return cls(operand)
        try:
            return cls(json.loads(operand), is_quoted=True)
        except ValueError:
            return cls(operand[1:-1], is_quoted=True)


class _Release(NamedTuple):
    numbers: tuple[int, ...]
    early: str
    """Such as `rc1`."""
    is_range: bool


def literal(text: str) -> str:
    """The operand that stands for a text."""
    if _BARE.fullmatch(text) and text.isprintable() and "::" not in text:
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def is_equal(text: str, operand: str) -> bool:
    """The rule of `==`, where nothing but their spelling tells versions from numbers."""
    return equals(text, Literal.parse(operand))


def equals(text: str, wanted: Literal, as_versions: bool | None = None) -> bool:
    if text == wanted.text or wanted.is_quoted:
        return text == wanted.text
    if text.lower() in ("true", "false"):
        return text.lower() == wanted.text.lower()
    if text in _NOTHING:
        return wanted.text in _NOTHING
    if (release := _release(wanted.text)) and release.is_range:
        return text.replace(" ", "") == wanted.text.replace(" ", "")
    return order(text, wanted.text, as_versions) == 0


def holds(operator: str, sign: int) -> bool:
    """`sign` is what `order` gives."""
    return sign in _SIGNS[operator]


def is_ordered(text: str) -> bool:
    return number(text) is not None or _release(text) is not None


def order(text: str, other: str, as_versions: bool | None = None) -> int | None:
    """-1, 0 or 1 as `text` is below, at or above `other`. None if they have no order.

    1.9 is above 1.24 as a number and below it as a version, and `as_versions` says which they are.
    """
    if as_versions is None:
        # Python 3.10 is written so far more often than a number is.
        has_spare_zero = _SPARE_ZERO.fullmatch(text) or _SPARE_ZERO.fullmatch(other)
        as_versions = bool(has_spare_zero) and "." in text and "." in other
    first, second = number(text), number(other)
    ours, theirs = _release(text), _release(other)
    if first is not None and second is not None and not (as_versions and ours and theirs):
        return (first > second) - (first < second)
    return _version_order(ours, theirs) if ours and theirs else None


def number(text: str) -> Decimal | None:
    if len(text) > _MAX_LENGTH:
        return None
    if _RADIX.fullmatch(text):
        return Decimal(int(text, 0))
    return Decimal(text.replace("_", "")) if _NUMBER.fullmatch(text) else None


def _release(text: str) -> _Release | None:
    """A range counts as the version that it starts from."""
    match = _VERSION.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    if not match or ((match["early"] or "").startswith("-") and "." not in match["release"]):
        return None  # `3-5` and `2026-03-02` are no versions.
    numbers = tuple(map(int, match["release"].split(".")))
    early = (match["early"] or "").lstrip("-.")
    return _Release(numbers, early, bool(match["range"] or match["more"]))


def _version_order(ours: _Release, theirs: _Release) -> int:
    """1.24 stands for every 1.24.x."""
    if len(ours.numbers) > len(theirs.numbers) and not theirs.early:
        ours = _Release(ours.numbers[: len(theirs.numbers)], "", ours.is_range)
    for first, second in zip_longest(ours.numbers, theirs.numbers, fillvalue=0):
        if first != second:
            return 1 if first > second else -1
    left, right = _stage(ours.early), _stage(theirs.early)
    return (left > right) - (left < right)


def _stage(early: str) -> tuple[bool, list[str]]:
    words = re.findall(r"\d+|[^\W\d]+", early)
    return not early, [word.zfill(20) if word.isdigit() else word for word in words]
