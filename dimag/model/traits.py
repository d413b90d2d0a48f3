"""The one table of evidence types. Everything else asks for a trait, and never for a name.

To add a type, give it a row here and a file of the same name in `evidence/types/`.
"""

import re
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import NamedTuple

from dimag.model.import_targets import ImportTargets
from dimag.model.paths import split_globs, wanted

SEPARATOR = " :: "


class Tier(StrEnum):
    """When a check runs: on every verification, only with `--deep`, or never."""

    CHEAP = "cheap"
    DEEP = "deep"
    NONE = "none"


def no_paths(payload: str) -> list[str]:
    return []


def one_path(payload: str) -> list[str]:
    return [payload]


def path_before_colon(payload: str) -> list[str]:
    return [payload.partition(":")[0]]


def paths_after_colon(payload: str) -> list[str]:
    return [path for path in payload.partition(":")[2].split(",") if path]


def globs_before_separator(payload: str) -> list[str]:
    return split_globs(payload.partition(SEPARATOR)[0])


def optional_place(payload: str) -> list[str]:
    """In `[place ::] rest`."""
    place, _ = split_place(payload)
    return [place] if place else []


def split_place(payload: str) -> tuple[str, str]:
    place, separator, rest = payload.partition(SEPARATOR)
    return (place.strip(), rest.strip()) if separator else ("", payload.strip())


def globs_after_separator(payload: str) -> list[str]:
    return globs_before_separator(payload.partition(SEPARATOR)[2])


def paths_before_keys(payload: str) -> list[str]:
    """In `path::key == value` and `path::key == path::key`."""
    other = re.search(r"\s(?:[=!<>]=|[<>]|has)\s+([^\s\"':]*(?:[./][^\s\"':]*|file))::\S", payload)
    return [payload.partition("::")[0], *([other[1]] if other else [])]


def whole_payload(payload: str) -> str:
    return payload


def before_last_separator(payload: str) -> str:
    return payload.rpartition(SEPARATOR)[0] or payload


def never(payload: str) -> bool:
    return False


def always(payload: str) -> bool:
    return True


def is_negated(payload: str) -> bool:
    return split_place(payload)[1].startswith("!")


def allows_none(payload: str) -> bool:
    return re.match(r"(?:(?:==|<=)? *0+|< *1) ::", payload) is not None


def inner_forbids(payload: str) -> bool:
    """In `globs :: TYPE:payload`."""
    name, _, inner = split_place(payload)[1].partition(":")
    forbids = TRAITS.get(name, OF_A_LATER_RELEASE).forbids
    return forbids is not inner_forbids and forbids(inner)


def globs_on_both_sides(payload: str) -> list[str]:
    return [*globs_before_separator(payload), *globs_after_separator(payload)]


def importers_and_targets(payload: str) -> list[str]:
    targets = ImportTargets.read(payload.partition(SEPARATOR)[2])
    return [*globs_before_separator(payload), *wanted(targets.globs)]


class Traits(NamedTuple):
    payload: str
    """How its payload is written."""
    meaning: str
    """When it passes, in a few words."""
    tier: Tier = Tier.CHEAP
    command: Callable[[str], str] | None = None
    """Picks from a payload what goes to the shell. Such a type runs only once it is approved."""
    pins_scripts: bool = False
    """An approval also covers the content of the scripts that the command names."""
    environment: Mapping[str, str] = {}
    """Added for its command."""
    forbids: Callable[[str], bool] = never
    """Whether a payload passes by finding nothing, where others assert that something is there."""
    demands: bool = False
    """It is a rule, like one that forbids: when it fails, it is the code that is wrong."""
    judges_change: bool = False
    """It is about a change, and has nothing to say of the code as it stands."""
    reads: Callable[[str], list[str]] = no_paths
    """The paths and globs that a payload names, with `!` before an exclusion."""
    is_anchored: bool = False
    """It means nothing without the anchor that it gets when it is written."""
    names_commit: bool = False
    """Its payload starts with a commit id."""
    attests: bool = False
    """It is a person's word, which ages from when it was given."""


TRAITS = {
    "PATH_EXISTS": Traits("path", "a tracked file fits the path or glob", reads=one_path),
    "CONTAINS": Traits(
        "globs :: regex", "one of the files has a match", reads=globs_before_separator
    ),
    "ABSENT": Traits(
        "globs :: regex",
        "none of the files has; !glob excludes",
        forbids=always,
        reads=globs_before_separator,
    ),
    "PATTERN": Traits(
        "globs :: code", "one of the files has code of that shape", reads=globs_before_separator
    ),
    "NO_PATTERN": Traits(
        "globs :: code",
        "none has; $X and $$$ stand for any code",
        forbids=always,
        reads=globs_before_separator,
    ),
    "NO_IMPORT": Traits(
        "globs :: target",
        "none imports those files or that package",
        forbids=always,
        reads=importers_and_targets,
    ),
    "EACH": Traits(
        "globs :: TYPE:payload",
        "that passes for every {path}",
        forbids=inner_forbids,
        demands=True,
        reads=globs_before_separator,
    ),
    "CHANGES_WITH": Traits(
        "globs :: globs",
        "a change to the left also touches the right",
        Tier.NONE,
        demands=True,
        judges_change=True,
        reads=globs_on_both_sides,
    ),
    "SYMBOL": Traits(
        "path::Name", "it is still defined", reads=path_before_colon, is_anchored=True
    ),
    "CODE_REF": Traits(
        "path::Name",
        "that code is unchanged; or path:10-20",
        reads=path_before_colon,
        is_anchored=True,
    ),
    "DEFINES": Traits(
        "[path ::] name(params)", "it is defined there, and takes those", reads=optional_place
    ),
    "USES": Traits(
        "[path ::] word [= value]",
        "the code has it, outside comments and tests",
        reads=optional_place,
    ),
    "VALUE": Traits(
        "path::key == value", "a setting or constant compares so", reads=paths_before_keys
    ),
    "COUNT": Traits(
        "<= N :: globs [:: regex]",
        "there are that many files, or matches",
        forbids=allows_none,
        demands=True,
        reads=globs_after_separator,
    ),
    "DEPENDS": Traits(
        "[path ::] name [version]",
        "a manifest declares it; !name: none does",
        forbids=is_negated,
        reads=optional_place,
    ),
    "VERSION": Traits(
        "[path ::] tool version", "the project asks for that version", reads=optional_place
    ),
    "TASK": Traits(
        "[folder ::] make lint",
        "its runner would find it; ~ ruff: it runs that",
        reads=optional_place,
    ),
    "CLI": Traits(
        "program command --flag", "the project's own program has them", reads=optional_place
    ),
    "COMMIT_REF": Traits(
        "rev[:path,path]",
        "the paths are as they were then",
        reads=paths_after_colon,
        is_anchored=True,
        names_commit=True,
    ),
    "STATIC_CHECK": Traits(
        "command", "exits 0; run by hooks", command=whole_payload, pins_scripts=True
    ),
    "TEST_RESULT": Traits(
        "command",
        "exits 0; run by `dim verify --deep`",
        Tier.DEEP,
        command=whole_payload,
        environment={"CI": "1"},
    ),
    "EXEC_TRACE": Traits(
        "command :: regex",
        "exits 0 and prints a match; deep too",
        Tier.DEEP,
        command=before_last_separator,
    ),
    "HUMAN_ATTESTED": Traits("note", "someone's word, which only ages", Tier.NONE, attests=True),
    "TICKET_REF": Traits("key or URL", "never judged", Tier.NONE),
}
OF_A_LATER_RELEASE = Traits("payload", "it needs a newer dim")


def form(name: str) -> str:
    """How evidence of a type is written."""
    return f"{name}:{TRAITS[name].payload}"
