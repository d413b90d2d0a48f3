"""VALUE: the value at a key, or of a constant, compares so."""

import re
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase

from dimag.code import defaults, languages
from dimag.evidence import renames, value_rules
from dimag.evidence.anchored_code import tracked_file
from dimag.evidence.context import CheckContext
from dimag.evidence.placed import is_loose
from dimag.evidence.protocol import EvidenceType, Fill, Prepared
from dimag.evidence.value_payload import Assertion, KeyPath
from dimag.evidence.value_places import KeyLocation, key_in_file, locate
from dimag.evidence.values import can_hold_values, literal, settings_in
from dimag.manifests.settings import FORMATS
from dimag.manifests.settings.keys import KeyedDatum
from dimag.manifests.settings.tree import Datum, Shape
from dimag.model.errors import DimError, FormatError, UnreadableError
from dimag.model.evidence import Evidence, Finding, Input, Outcome, Result
from dimag.model.file_roles import is_sideline
from dimag.model.paths import ROOT
from dimag.model.text import only_if
from dimag.model.values import Json

_WHOLE_KEYS = "whole"
"""In the anchor: the keys were found and are written in full, so no namesake can stand in."""
_SHOWN_LETTERS, _SHOWN_KEYS = 200, 5


class ValueEvidence(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        typed = Assertion.parse(payload)
        other, is_key, _ = typed.operand.partition("::")
        if is_key and not typed.other and context.snapshot.has_file(context.prefix + other):
            _file(other, context)
        places = [KeyPath(_file(it.path, context), it.key) for it in typed.places]
        keys = [_whole_key(place, context) for place in places]
        places = [it._replace(key=key or it.key) for it, key in zip(places, keys, strict=True)]
        anchor: Mapping[str, Json] = {_WHOLE_KEYS: True} if all(keys) else {}
        return Prepared(str(typed.at(places)), anchor)

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        assertion = Assertion.parse(evidence.payload)
        pairs = list(zip(assertion.places, _locate_all(evidence, context), strict=True))
        inputs = [it for _, found in pairs for it in found.inputs]
        if gone := [(place, found) for place, found in pairs if not found.settings]:
            outcome = _missing(*gone[0], context)
            if is_loose(evidence):
                outcome = _set_elsewhere(assertion, context) or outcome
                inputs.append(Input.content(ROOT))
        else:
            outcome = _judged(assertion, [found for _, found in pairs], context)
        if outcome.result is Result.FAIL and "ways" in evidence.anchor:
            outcome = self._in_another_way(evidence, assertion.subject.path, context) or outcome
            inputs.append(Input.content(ROOT))
        moves = [(place, found) for place, found in pairs if found.path != place.path]
        news = [f"{place.key} moved from {place.path} to {found.path}" for place, found in moves]
        findings = [
            Finding(it.path, _line(it), "", place.path, it.path, it.path) for place, it in moves
        ]
        return outcome._replace(
            detail="; ".join([outcome.detail, *news]),
            inputs=tuple(dict.fromkeys(inputs)),
            moved=bool(moves),
            findings=(*outcome.findings, *findings),
        )

    def _in_another_way(self, piece: Evidence, old: str, context: CheckContext) -> Outcome | None:
        """A command's operand holds in any of the ways and files that its tool reads."""
        ways, files = piece.anchor["ways"], str(piece.anchor.get("files"))
        for path in context.manifests.named(lambda name: fnmatchcase(name, files)):
            if is_sideline(path) and not is_sideline(old):
                continue
            for way in ways if isinstance(ways, list) else ():
                with suppress(FormatError, UnreadableError):
                    other = Evidence(piece.type, f"{path}::{way}", anchor={_WHOLE_KEYS: True})
                    if (outcome := self.check(other, context)).result is Result.PASS:
                        return outcome
        return None

    def filled(self, evidence: Evidence, fill: Fill) -> Evidence:
        subject, tilde, regex = evidence.payload.partition(" ~ ")
        return Evidence(evidence.type, fill(subject, str) + tilde + fill(regex, re.escape))

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        with suppress(FormatError, UnreadableError):
            old = Assertion.parse(evidence.payload)
            pairs = zip(old.places, _locate_all(evidence, context), strict=True)
            new = old.at([place._replace(path=found.path) for place, found in pairs])
            if new.places != old.places:
                return Prepared(str(new), evidence.anchor)
        return None

    def pattern(self, evidence: Evidence) -> str | None:
        assertion = Assertion.parse(evidence.payload)
        return assertion.regex if assertion.operator == "~" else None

    def paths(self, evidence: Evidence) -> list[str]:
        return list(dict.fromkeys(it.path for it in Assertion.parse(evidence.payload).places))

    def needs_parser(self, evidence: Evidence) -> bool:
        return any(map(languages.language_of, evidence.traits.reads(evidence.payload)))


def _file(typed: str, context: CheckContext) -> str:
    path = tracked_file(typed, context)
    if not can_hold_values(path):
        raise DimError(
            f"dim cannot read values from {path}",
            f"It reads {FORMATS}, {languages.NAMES}. For other files use CONTAINS:{path} :: regex.",
        )
    return path


def _whole_key(place: KeyPath, context: CheckContext) -> str | None:
    try:
        settings = settings_in(context, place.path)
    except languages.NoParserError:
        raise
    except (FormatError, UnreadableError):
        return None
    keys = [settings.key_of(it) for it in settings.find(key_in_file(place))[:_SHOWN_KEYS]]
    if len(keys) > 1:
        raise DimError(f"{place.path} has several '{place.key}'", f"Name one of {', '.join(keys)}.")
    return keys[0] if keys else None


def _locate_all(evidence: Evidence, context: CheckContext) -> list[KeyLocation]:
    is_whole = evidence.anchor.get(_WHOLE_KEYS) is True
    places = Assertion.parse(evidence.payload).places
    return [locate(place, context, is_whole=is_whole) for place in places]


def _set_elsewhere(assertion: Assertion, context: CheckContext) -> Outcome | None:
    """A line that gives a setting and no file holds wherever the setting has gone."""
    word, value = assertion.subject.key.rpartition(".")[2], assertion.operand.strip("\"'")
    for it in defaults.given_to(context.sources, word):
        if defaults.is_same(it.value, value):
            detail = f"{word} is {value} at {it.path}:{it.line}"
            return Outcome(Result.PASS, detail)
    return None


def _missing(place: KeyPath, found: KeyLocation, context: CheckContext) -> Outcome:
    if not context.snapshot.under(found.path):
        gone = renames.missing(found.path, context)
        return Outcome(Result.FAIL, renames.describe(gone), findings=(gone,))
    nearest = settings_in(context, found.path).nearest(key_in_file(place)) or found.namesake
    detail = f"{found.path} has no {place.key}" + only_if(nearest, f"; the nearest is {nearest}")
    return Outcome(Result.FAIL, detail, findings=(Finding(found.path, expected=place.key),))


def _judged(assertion: Assertion, found: list[KeyLocation], context: CheckContext) -> Outcome:
    others: list[KeyedDatum | None] = [*found[1].settings] if found[1:] else [None]
    answers = {value_rules.judge(assertion, it, others[0]) for it in found[0].settings}
    for place, it in zip(assertion.places, found, strict=True):
        if len(it.settings) > 1 and (len(answers) > 1 or len(others) > 1):
            keys = map(settings_in(context, it.path).key_of, it.settings[:_SHOWN_KEYS])
            return Outcome(Result.UNKNOWN, f"{it.path} has several {place.key}: {', '.join(keys)}")
    data = [it.settings[0].datum for it in found]
    detail = ", and ".join(
        f"{place.key} is {_described(datum)} at {it.path}:{datum.line}"
        for place, it, datum in zip(assertion.places, found, data, strict=True)
    )
    if answers == {True}:
        return Outcome(Result.PASS, detail)
    if answers == {None}:
        return Outcome(Result.UNKNOWN, f"cannot tell {_expectation(assertion)}: {detail}")
    return Outcome(Result.FAIL, detail, findings=_findings(assertion, found, context))


def _expectation(assertion: Assertion) -> str:
    return f"whether {assertion.subject.key} {assertion.operator} {assertion.operand}"


def _findings(
    assertion: Assertion, found: list[KeyLocation], context: CheckContext
) -> tuple[Finding, ...]:
    is_equality = assertion.operator == "=="
    expected = assertion.operand if is_equality else f"{assertion.operator} {assertion.operand}"
    findings = []
    for place, it in zip(assertion.places, found, strict=True):
        datum = it.settings[0].datum
        now = datum.text if datum.is_scalar else _described(datum)
        # With two places, or two keys, there is no saying which is right.
        is_sure = len(found) == len(it.settings) == 1 and _is_named(place, it, context)
        is_mendable = is_equality and datum.is_scalar and is_sure and assertion.items is None
        lines = context.manifests.parsed(it.path, _lines)
        text = "".join(lines[datum.line - 1 : datum.line]).strip()[:_SHOWN_LETTERS]
        replacement = now if is_mendable else None
        findings.append(Finding(it.path, datum.line, text, expected, now, replacement))
        expected = str(assertion.subject)
    return tuple(findings)


def _is_named(place: KeyPath, found: KeyLocation, context: CheckContext) -> bool:
    """`port` may have left the top of a configuration file, where `db.port` remains."""
    is_whole = settings_in(context, found.path).find(place.key, is_whole=True)
    return bool(is_whole or languages.language_of(found.path))


def _lines(path: str, text: str) -> list[str]:
    return text.split("\n")


def _line(found: KeyLocation) -> int | None:
    return found.settings[0].datum.line if found.settings else None


def _described(datum: Datum) -> str:
    if datum.shape is Shape.COMPUTED:
        return "computed at run time"
    if datum.is_scalar:
        text = literal(datum.text)
    else:
        items = (literal(it.text) if it.is_scalar else "…" for it in datum.children.values())
        members = ", ".join([*(items if datum.shape is Shape.LIST else datum.children)])
        members += only_if(datum.is_partial, ", …")
        text = f"[{members}]" if datum.shape is Shape.LIST else f"{{{members}}}"
    return text if len(text) <= _SHOWN_LETTERS else f"{text[:_SHOWN_LETTERS]}…"


TYPE = ValueEvidence()
