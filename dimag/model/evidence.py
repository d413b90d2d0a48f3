"""Evidence, and what checking it can end in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from dimag.model.traits import OF_A_LATER_RELEASE, TRAITS, Tier, Traits
from dimag.model.values import Json, digest, short


class Result(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    UNKNOWN = "UNKNOWN"
    SKIPPED = "SKIPPED"


VERDICTS = frozenset({Result.PASS, Result.FAIL})


ALLOWED = "allowed"
"""In an anchor, the violations that were there when a rule was adopted."""
LENIENT = "+ALLOWED"


@dataclass(frozen=True, slots=True)
class Evidence:
    """One `TYPE:payload`. The type is a string, so that those of later releases are carried."""

    type: str
    payload: str
    label: str | None = None
    anchor: Mapping[str, Json] = field(default_factory=dict)
    """What the payload resolved to when it was written, such as content ids."""
    digest: str = ""
    """Identifies what is checked, whatever its label."""

    def __post_init__(self) -> None:
        if not self.digest:
            object.__setattr__(self, "digest", digest(self.stored_type, self.payload, self.anchor))

    def __str__(self) -> str:
        return f"{self.type}:{self.payload}"

    @property
    def traits(self) -> Traits:
        return TRAITS.get(self.type, OF_A_LATER_RELEASE)

    @property
    def stored_type(self) -> str:
        """A release that would ignore what is allowed must not know the type, or it would fail."""
        return self.type + LENIENT if ALLOWED in self.anchor else self.type

    @property
    def allows(self) -> int:
        """How many violations were there when the rule was adopted."""
        allowed = self.anchor.get(ALLOWED)
        return sum(len(str(it).split()) for it in allowed.values()) if type(allowed) is dict else 0

    @property
    def forbids(self) -> bool:
        return self.traits.forbids(self.payload)

    @property
    def is_rule(self) -> bool:
        """It forbids or demands something, so a failure is the code's fault."""
        return self.traits.demands or self.forbids

    @property
    def brief(self) -> str:
        """The payload, with a commit id cut short."""
        commit, colon, paths = self.payload.partition(":")
        return short(commit) + colon + paths if self.traits.names_commit else self.payload

    @property
    def tier(self) -> Tier:
        return TRAITS.get(self.type, OF_A_LATER_RELEASE).tier

    @property
    def is_command(self) -> bool:
        return TRAITS.get(self.type, OF_A_LATER_RELEASE).command is not None

    @property
    def command(self) -> str:
        """The part of the payload that goes to the shell."""
        pick = self.traits.command
        return pick(self.payload) if pick else self.payload

    def runs_in(self, *, deep: bool) -> bool:
        tier = self.tier
        return tier is Tier.CHEAP or (deep and tier is Tier.DEEP)


Progress = Callable[[int, int, Evidence], None]
"""Hears, as each deep check starts, how many have started before it and how many there are."""


class Skip(StrEnum):
    """Why a check has no result to record."""

    DEEP = "deep"
    UNAPPROVED = "unapproved"
    BUDGET = "budget"
    OVERTAKEN = "overtaken"
    """It ran, but HEAD moved meanwhile, so there is no telling what it saw."""
    NEVER_RUN = "never-run"


class Input(NamedTuple):
    """One thing that a check read. `verify.fingerprints` tells whether it has changed."""

    kind: str
    name: str = ""

    @classmethod
    def content(cls, *globs: str) -> "Input":
        """The names and content of the tracked files that fit the globs; "." is all of them."""
        return cls("content", "\0".join(globs))

    @classmethod
    def tree(cls, folder: str, skipped: list[str]) -> "Input":
        """All that is on disk below a folder, but for subfolders with the skipped names."""
        return cls("tree", "\0".join([folder, *skipped]))

    @property
    def path(self) -> str:
        """Of a file or a tree."""
        return self.name.partition("\0")[0]

    @classmethod
    def module(cls, name: str) -> "Input":
        """Whether an optional Python module is installed, and which build of it."""
        return cls("module", name)


HEAD = Input("head")
HISTORY = (HEAD, Input.content("."))
"""The inputs of an outcome that rests on where files went."""


class Finding(NamedTuple):
    """One place where the code is not as the evidence says."""

    path: str
    line: int | None = None
    text: str = ""
    """That line as it stands, or without a line what is wrong with the file."""
    expected: str = ""
    found: str = ""
    """What is there instead. Empty if nothing is."""
    replacement: str | None = None
    """What to write in place of `expected`, if there is one right answer."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


MAX_FINDINGS = 100


class Outcome(NamedTuple):
    result: Result
    detail: str = ""
    output: str = ""
    """The end of a command's output, or a search's first lines. It never leaves this machine."""
    skip: Skip | None = None
    inputs: tuple[Input, ...] | None = None
    """Everything that the outcome depends on, if that is known."""
    moved: bool = False
    """The code was found in another file, which the detail names."""
    cached: bool = False
    findings: tuple[Finding, ...] = ()
    """What `detail` sums up, up to MAX_FINDINGS. A pass has some only if the code moved."""
    exit_status: int | None = None
    """Of a command that ended, though it gave no verdict."""

    @classmethod
    def skipped(cls, why: Skip, detail: str) -> "Outcome":
        return cls(Result.SKIPPED, detail, skip=why)
