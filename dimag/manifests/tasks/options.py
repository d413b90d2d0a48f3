"""Telling a program's options from its operands, and what each option is for."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple


class OptionRole(Enum):
    FOLDER = auto()
    FILE = auto()
    PACKAGE = auto()
    """It chooses packages of a workspace."""
    EVERY = auto()
    """It chooses all of them."""
    TOP = auto()
    """It chooses the workspace's root."""
    ENVIRONMENT = auto()
    TASK = auto()
    FETCHES = auto()
    """It brings in programs from outside the project."""
    VALUED = auto()
    """All that matters is that it takes a value."""
    INERT = auto()
    """With it, the command says nothing about the project."""


_SWITCHES = (OptionRole.EVERY, OptionRole.TOP, OptionRole.INERT)
OptionTable = dict[str, OptionRole]


class GivenOption(NamedTuple):
    role: OptionRole
    value: str
    words: tuple[str, ...]


class ScannedWords(NamedTuple):
    options: list[GivenOption]
    operands: list[str]


def table(**spellings: str) -> OptionTable:
    """From each role's name to its options, as in `folder="-C --directory"`."""
    roles = {
        option: OptionRole[role.upper()]
        for role, options in spellings.items()
        for option in options.split()
    }
    return dict.fromkeys(("-h", "--help", "--version"), OptionRole.INERT) | roles


def scan(words: Sequence[str], known: OptionTable, *, anywhere: bool = False) -> ScannedWords:
    """Options end at the first operand, unless they may stand `anywhere` before `--`."""
    found, rest = ScannedWords([], []), iter(words)
    for word in rest:
        if word == "--":
            found.operands.extend(() if anywhere else rest)
            break
        if not word.startswith("-"):
            found.operands.extend([word, *(() if anywhere else rest)])
            continue
        option, value = _split(word, known)
        if (role := known.get(option)) in _SWITCHES:
            found.options.append(GivenOption(role, "", (option,)))
        elif role:
            value = next(rest, "") if value is None else value
            found.options.append(GivenOption(role, value, (option, value)))
    return found


def _split(word: str, known: OptionTable) -> tuple[str, str | None]:
    """An option and the value that is attached to it, as in `--file=x`, `-fx` and `-sfx`."""
    option, equals, value = word.partition("=")
    if option in known or word.startswith("--"):
        return option, value if equals else None
    for at, letter in enumerate(word[1:], 2):
        if f"-{letter}" in known:
            return f"-{letter}", word[at:] or None
    return word, None
