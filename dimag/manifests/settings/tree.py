"""What every format is read into: scalars, lists and mappings that know their line."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from dimag.model.errors import FormatError

MAX_DEPTH = 100

_PLACEHOLDER = re.compile(r"\$\{\{[^{}]*\}\}|\{\{[^{}]*\}\}|\$\{[^{}]*\}|%\(\w+\)s")
_CONFLICT = re.compile(r"^<{7} ", re.M)


class Shape(Enum):
    BARE = auto()
    """A scalar whose type the file does not tell."""
    QUOTED = auto()
    NUMBER = auto()
    COMPUTED = auto()
    """Known only at run time. Its text, if it has any, is the expression."""
    LIST = auto()
    MAPPING = auto()


@dataclass(slots=True)
class Datum:
    shape: Shape
    line: int
    text: str = ""
    children: dict[str, "Datum"] = field(default_factory=dict)
    """A list's are under their indexes."""
    is_partial: bool = False
    """It may have more children at run time."""

    @property
    def is_scalar(self) -> bool:
        return self.shape in (Shape.BARE, Shape.QUOTED, Shape.NUMBER)

    @property
    def is_container(self) -> bool:
        return self.shape in (Shape.LIST, Shape.MAPPING)

    def append(self, item: "Datum") -> None:
        self.children[str(len(self.children))] = item

    def section(self, name: str, line: int) -> "Datum":
        """The mapping of that name, made if it is new."""
        if name not in self.children or not self.children[name].is_container:
            self.children[name] = Datum(Shape.MAPPING, line)
        return self.children[name]


def scalar(text: str, line: int, shape: Shape = Shape.BARE) -> Datum:
    """Of a configuration file, where `${PORT}` stands for something that is filled in later."""
    return Datum(Shape.COMPUTED if _PLACEHOLDER.fullmatch(text) else shape, line, text)


def list_of(items: Iterable[Datum], line: int) -> Datum:
    return Datum(Shape.LIST, line, children={str(at): item for at, item in enumerate(items)})


def settled(assigned: list[Datum]) -> Datum:
    """Which of several assignments counts is decided at run time, unless they agree."""
    first = assigned[0]
    agree = all(it.is_scalar and it.text == first.text for it in assigned)
    return first if agree or len(assigned) == 1 else Datum(Shape.COMPUTED, first.line)


def line_finder(text: str) -> Callable[[int], int]:
    """Gives the line of an offset."""
    breaks = [match.start() for match in re.finditer("\n", text)]
    return lambda offset: bisect_left(breaks, offset) + 1


def does_not_parse(path: str, line: int | None, problem: str) -> FormatError:
    place = f"{path}:{line}" if line else path
    return FormatError(f"{place} does not parse: {problem}", "Fix the file first.")


def refuse_conflict(path: str, text: str) -> None:
    """For formats so lax that they would take both sides."""
    if marker := _CONFLICT.search(text):
        line = line_finder(text)(marker.start())
        raise does_not_parse(path, line, "a merge conflict is not resolved")
