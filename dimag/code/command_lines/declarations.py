"""What one file says about a command line, whatever its language and framework."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class SymbolRef(NamedTuple):
    """A variable, function or type that another file may define."""

    name: str
    module: tuple[str, ...] = ()


Target = int | SymbolRef | None
"""A command of this file by its offset, a symbol, or something that cannot be followed."""


class CommandRole(Enum):
    """What a command is taken for when nothing is seen to register it."""

    PROGRAM = auto()
    EITHER = auto()
    """The program, or a subcommand of an unknown parent."""
    FUNCTION = auto()
    """An ordinary function, and so nothing."""


@dataclass
class DeclaredCommand:
    line: int
    role: CommandRole = CommandRole.EITHER
    names: list[str] = field(default_factory=list)
    """The name that it is registered under replaces these."""
    aliases: list[str] = field(default_factory=list)
    label: str = ""
    """What the program is called, if this turns out to be the program."""
    built_in: tuple[str, ...] = ()
    """The subcommands that its framework adds."""
    runs_only_child: bool = False
    """With a single subcommand, that subcommand is the program."""


class Registration(NamedTuple):
    parent: Target
    child: Target
    names: tuple[str, ...] = ()
    merges: bool = False
    """The child's flags and subcommands become the parent's own."""


@dataclass
class FileDeclarations:
    language: str = ""
    commands: dict[int, DeclaredCommand] = field(default_factory=dict)
    registrations: list[Registration] = field(default_factory=list)
    flags: list[tuple[Target, str]] = field(default_factory=list)
    """Without their dashes."""
    computed_commands: list[Target] = field(default_factory=list)
    """Those that get subcommands whose names are not known until they run."""
    computed_flags: list[Target] = field(default_factory=list)
    exports: dict[str, list[Target]] = field(default_factory=dict)
    compared: set[str] = field(default_factory=set)
    """Words that the code tests for, as one that dispatches by hand does."""
    quoted: set[str] = field(default_factory=set)
    """Words and flags in quotes that might be declarations of a kind that is not understood."""
    unread: frozenset[str] = frozenset()
    """Every word, squeezed, of a file with broken syntax or a framework that is not understood."""


def kebab(name: str) -> str:
    parted = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name)
    return parted.replace("_", "-").strip("-").lower()


def squeezed(word: str) -> str:
    """The same for dry-run, dry_run and DryRun."""
    return word.replace("-", "").replace("_", "").lower()


def flags_in(usage: str) -> list[str]:
    """The flags of "-a, --all <n>" or "--color/--no-color", without their dashes."""
    return re.findall(r"(?<![\w<\[-])--?(?:\[no-\])?(\w[\w.-]*)", usage)
