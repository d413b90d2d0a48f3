"""The places that break a rule, and which of them are new."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from dimag.model.evidence import Finding
from dimag.model.values import digest

MAX_VIOLATIONS = 5000
_CONTENT_DIGITS, _COMPANY_DIGITS = 8, 3


class Violation(NamedTuple):
    finding: Finding
    content: str = ""
    """What it is known again by, wherever it moves. Empty if it is the file as a whole."""


class Mark(NamedTuple):
    """What is kept of a violation. Its line is no part of it, so lines can move."""

    path: str
    content: str
    company: str
    """Of the lines around it. It tells twins apart."""
    matched: str = ""
    """What was found on its line, as often as it is there."""
    line: int = 0
    """Neither of these two is stored."""

    @classmethod
    def of(cls, violation: Violation, neighbours: Sequence[str]) -> "Mark":
        content = violation.content and _digits(violation.content, _CONTENT_DIGITS)
        finding, company = violation.finding, _digits("".join(neighbours), _COMPANY_DIGITS)
        matched = finding.found * max(violation.content.count(finding.found or "\0"), 1)
        return cls(finding.path, content, company, matched, finding.line or 0)


def _digits(text: str, length: int) -> str:
    return digest("".join(text.split()), length=length)


def to_data(marks: Iterable[Mark]) -> dict[str, str]:
    by_path = defaultdict(list)
    for mark in sorted(marks):
        by_path[mark.path].append(f"{mark.content}/{mark.company}")
    return {path: " ".join(words) for path, words in by_path.items()}


def from_data(data: Mapping[str, str]) -> list[Mark]:
    words = ((path, word.partition("/")) for path, text in data.items() for word in text.split())
    return [Mark(path, content, company) for path, (content, _, company) in words]


_LIKENESSES: tuple[Callable[[Mark], object], ...] = (
    lambda it: (it.path, it.content, it.company),
    lambda it: (it.path, it.content),
    lambda it: (it.content or it.path, it.company),
    lambda it: it.content or it.path,
)


_SAME_PLACE: tuple[Callable[[Mark], object], ...] = (
    lambda it: (it.path, it.matched, it.company),
    lambda it: (it.path, it.matched, it.line),
)


def new_among(now: Sequence[Mark], known: Sequence[Mark], *, edits_too: bool = False) -> list[int]:
    """The indexes of those that are left when each known one has excused its closest match.

    With `edits_too`, a known one that is gone also excuses the same match in its very place.
    """
    left, spare = list(range(len(now))), list(known)
    for likeness in _LIKENESSES + _SAME_PLACE * edits_too:
        alike = defaultdict(list)
        for mark in spare:
            alike[likeness(mark)].append(mark)
        left = [at for at in left if not ((same := alike[likeness(now[at])]) and same.pop())]
        spare = [mark for marks in alike.values() for mark in marks]
    return left
