"""One statement of an instruction file."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class Form(Enum):
    PROSE = auto()
    COMMAND = auto()
    CODE = auto()
    PLACE = auto()
    """An entry of a drawn tree."""


class Lines(NamedTuple):
    first: int
    last: int


class Cell(NamedTuple):
    title: str
    text: str
    at: int
    """Its offset in the text of its row."""


class Part(NamedTuple):
    """Some of a rule's text, and the lines of the file that it is in."""

    text: str
    form: Form
    lines: Lines
    folder: str = ""
    """What its paths start from, by a tree's nesting or a `cd`."""
    cells: tuple[Cell, ...] = ()
    """If it is a row of a table."""


@dataclass
class Rule:
    text: str
    line: int
    headings: tuple[str, ...]
    leads: tuple[str, ...] = ()
    """The phrases that introduce the lists that it is in."""
    parts: list[Part] = field(default_factory=list)
    is_minor: bool = False
    """Worth proposing only if it refers to the code."""
    is_command: bool = False
    is_outline: bool = False
    """A heading, a lead-in or the bare entries of a tree: it names things, and says nothing."""
    is_titled: bool = False
    """Its first heading is the file's title."""
