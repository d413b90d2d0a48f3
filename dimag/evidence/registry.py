"""Finding the code for a type of evidence, and the calls that work on any type."""

from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType
from dimag.model.errors import DimError, FormatError, UnreadableError
from dimag.model.evidence import ALLOWED, Evidence, Outcome, Result
from dimag.model.paths import is_inside
from dimag.model.text import did_you_mean
from dimag.model.traits import TRAITS, form

if TYPE_CHECKING:
    from dimag.evidence.survey import Survey

_OF_A_LATER_RELEASE = EvidenceType()


def type_named(name: str) -> EvidenceType:
    return _imported(name) if name in TRAITS else _OF_A_LATER_RELEASE


@cache
def _imported(name: str) -> EvidenceType:
    found: EvidenceType = import_module(f"dimag.evidence.types.{name.lower()}").TYPE
    return found


def parse(text: str) -> Evidence:
    """Split `TYPE:payload`, without yet looking at the payload."""
    typed, colon, payload = text.partition(":")
    name = typed.strip().upper().replace("-", "_")
    if name not in TRAITS:
        problem = f"unknown evidence type '{typed}'" if colon else f"'{text}' is not TYPE:payload"
        raise DimError(
            problem,
            f"{did_you_mean(name, list(TRAITS))}Write TYPE:payload, such as "
            f"PATH_EXISTS:setup.py. The types are {', '.join(TRAITS)}.",
        )
    if not payload.strip():
        what = "command" if Evidence(name, "").is_command else "payload"
        raise DimError(f"{name} has an empty {what}", f"Write it as {form(name)}.")
    if "\0" in payload:
        raise DimError(f"{name} holds a NUL character", "Remove it.")
    return Evidence(name, payload.strip())


def prepare(text: str, context: CheckContext, label: str | None = None) -> Evidence:
    """Turn what a user wrote into evidence to store, or refuse it. Nothing is run."""
    typed = parse(text)
    payload, anchor = type_named(typed.type).prepare(typed.payload, context)
    return Evidence(typed.type, payload, label, anchor)


def announce(evidence: Evidence, context: CheckContext) -> None:
    with suppress(UnreadableError, FormatError):  # `check` will report it.
        type_named(evidence.type).announce(evidence, context)


def paths(evidence: Evidence) -> list[str]:
    try:
        return [path for path in type_named(evidence.type).paths(evidence) if is_inside(path)]
    except FormatError:
        return []


def survey(evidence: Evidence, context: CheckContext) -> "Survey | None":
    """What breaks a rule, but for what it allows. Raises UnreadableError or FormatError."""
    from dimag.evidence import allowance

    found = type_named(evidence.type).survey(evidence, context)
    return found and allowance.within(evidence, found, context)


def check(evidence: Evidence, context: CheckContext) -> Outcome:
    try:
        if ALLOWED in evidence.anchor and (found := survey(evidence, context)):
            return found.outcome()
        return type_named(evidence.type).check(evidence, context)
    except (UnreadableError, FormatError) as error:
        return Outcome(Result.UNKNOWN, error.message)
