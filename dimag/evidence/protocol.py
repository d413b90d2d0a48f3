"""What every type of evidence can do."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dimag.evidence.context import CheckContext
from dimag.model.errors import FormatError
from dimag.model.evidence import Evidence, Input, Outcome, Result
from dimag.model.traits import Tier
from dimag.model.values import Json

if TYPE_CHECKING:
    from dimag.evidence.survey import Survey

Fill = Callable[[str, Callable[[str], str]], str]
"""Puts a file's names into some text, given how to escape them."""


def not_for_each(evidence: Evidence) -> FormatError:
    return FormatError(
        f"{evidence.type} cannot be checked for each file",
        "Use evidence that needs no shell and no anchor, such as CONTAINS or PATH_EXISTS.",
    )


class Prepared(NamedTuple):
    payload: str
    anchor: Mapping[str, Json] = {}


class Excerpt(NamedTuple):
    path: str
    line: int
    text: str


class EvidenceType:
    """The code for one row of `model.traits`. Only `check` has to be written."""

    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        """Refuse a payload that is mistaken, and resolve one that is not."""
        return Prepared(payload)

    def announce(self, evidence: Evidence, context: CheckContext) -> None:
        """Hear of each coming check before any starts, so that they can share their work."""

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        return Outcome(Result.UNKNOWN, "this type of evidence needs a newer dim")

    def survey(self, evidence: Evidence, context: CheckContext) -> "Survey | None":
        """For a rule, all that breaks it, so that old violations can be told from new ones."""
        return None

    def check_change(
        self, evidence: Evidence, paths: Sequence[str], context: CheckContext
    ) -> Outcome:
        """For a type that judges a change, given the paths that it touches and its result."""
        raise NotImplementedError

    def filled(self, evidence: Evidence, fill: Fill) -> Evidence:
        """For EACH: with its placeholders replaced, each escaped as its place needs."""
        if evidence.is_command or evidence.traits.is_anchored or evidence.tier is not Tier.CHEAP:
            raise not_for_each(evidence)
        return Evidence(evidence.type, fill(evidence.payload, str))

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        """The same evidence about the code as it is now, if this type has an anchor to move."""
        return None

    def paths(self, evidence: Evidence) -> list[str]:
        """The paths or globs that it is known to be about."""
        return [glob for glob in evidence.traits.reads(evidence.payload) if glob[:1] != "!"]

    def needs_parser(self, evidence: Evidence) -> bool:
        """Whether it cannot be checked without the `code` extra."""
        return False

    def command_inputs(self, evidence: Evidence, context: CheckContext) -> tuple[Input, ...] | None:
        """Everything that its command reads, where that can be known without running it."""
        return None

    def without_shell(self, evidence: Evidence, context: CheckContext) -> list[Evidence]:
        """Shell-free evidence that says the same, if there is any."""
        return []

    def pattern(self, evidence: Evidence) -> str | None:
        """A regex for the lines that it is about."""
        return None

    def excerpt(self, evidence: Evidence, context: CheckContext) -> Excerpt | None:
        """For evidence about part of a file: that part as it is in this context, changed or not."""
        return None
