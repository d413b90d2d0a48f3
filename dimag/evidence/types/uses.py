"""USES: the code has a word, or gives it a value, outside comments, tests and documents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from dimag.code import defaults, words
from dimag.code.comments import without_comments
from dimag.code.lookup import is_main_code
from dimag.code.source_files import SourceFiles
from dimag.code.word_index import WORD
from dimag.evidence.context import CheckContext
from dimag.evidence.placed import PlacedEvidence, place_now, placed, without_its_place
from dimag.evidence.protocol import Prepared
from dimag.manifests.durations import MILLISECONDS, TimeSpan, assigned_to
from dimag.model.errors import FormatError
from dimag.model.evidence import HISTORY, Evidence, Finding, Input, Outcome, Result
from dimag.model.file_roles import is_vendored
from dimag.model.paths import ROOT, is_under
from dimag.model.traits import split_place

_WITH_VALUE = re.compile(r"([\w.-]+) = (\S+)")


class Uses(PlacedEvidence):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        _split(payload)
        return super().prepare(payload, context)

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        place, text = _split(evidence.payload)
        if (now := place_now(place, evidence, context)) != place:
            moved = replace(evidence, payload=placed(now, text))
            return self.check(moved, context)._replace(inputs=HISTORY)
        if gone := without_its_place(place, context):
            return gone
        pair, unit = _WITH_VALUE.fullmatch(text), str(evidence.anchor.get("unit"))
        if pair and unit in MILLISECONDS and re.fullmatch("[0-9]{1,20}", pair[2]):
            outcome = _lasts(pair[1], int(pair[2]), MILLISECONDS[unit], place, context)
        elif pair:
            outcome = _gives(pair[1], pair[2], place, context)
        else:
            outcome = _has(text, place, context)
        if outcome.result is Result.FAIL and evidence.anchor.get("said") == text:
            outcome = _names_a_path(text, context) or outcome
        return outcome._replace(inputs=(Input.content(place or ROOT),))


def _has(text: str, place: str, context: CheckContext) -> Outcome:
    found = words.uses(context.sources, text, place)
    if text.isalnum() and text.islower():
        found = chain(found, words.within_names(context.sources, text, place))
    for path, line in found:
        return Outcome(Result.PASS, f"found at {path}:{line}")
    detail = f"{place or 'the code'} does not have {text}"
    return Outcome(Result.FAIL, detail, findings=(Finding(place or ROOT, expected=text),))


def _names_a_path(word: str, context: CheckContext) -> Outcome | None:
    for path in context.snapshot.under(ROOT):
        if f"/{word}/" in f"/{path}/" and not is_vendored(path):
            return Outcome(Result.PASS, f"found in the path {path}")
    return None


def lengths_of_time(word: str, place: str, sources: SourceFiles) -> Iterator[tuple[str, TimeSpan]]:
    for path in sources.mentioning([word], is_main_code):
        if is_under(path, place or ROOT):
            code = without_comments(path, sources.source(path)).decode(errors="replace")
            yield from ((path, it) for it in assigned_to(word, code))


def _lasts(word: str, number: int, unit: int, place: str, context: CheckContext) -> Outcome:
    found = list(lengths_of_time(word, place, context.sources))
    for path, it in found:
        if it.milliseconds == number * unit:
            return Outcome(Result.PASS, f"{word} gets {number} at {path}:{it.line}")
    lengths = [it.milliseconds for _, it in found if it.milliseconds is not None]
    if not lengths or len(lengths) < len(found):
        return _unread(word, place, context)
    path, line = found[0][0], found[0][1].line
    whole, rest = divmod(lengths[0], unit)
    other = f"{lengths[0] / unit:g}" if rest else str(whole)
    finding = Finding(path, line, "", str(number), other, None if rest or found[1:] else other)
    return Outcome(Result.FAIL, f"{word} gets {other} at {path}:{line}", findings=(finding,))


def _gives(word: str, value: str, place: str, context: CheckContext) -> Outcome:
    others = []
    for given in defaults.given_to(context.sources, word, place):
        if defaults.is_same(given.value, value):
            return Outcome(Result.PASS, f"{word} gets {value} at {given.path}:{given.line}")
        if given.value[0].isdigit() == value[0].isdigit():
            others.append(given)
    if others:
        path, line, other = others[0]
        only = other if all(it.value == other for it in others) else None
        finding = Finding(path, line, "", value, other, only)
        return Outcome(Result.FAIL, f"{word} gets {other} at {path}:{line}", findings=(finding,))
    return _unread(word, place, context)


def _unread(word: str, place: str, context: CheckContext) -> Outcome:
    if (outcome := _has(word, place, context)).result is Result.FAIL:
        return outcome
    return Outcome(Result.UNKNOWN, f"the code has {word}, but no value that dim can read")


def _split(payload: str) -> tuple[str, str]:
    place, text = split_place(payload)
    if not WORD.search(text) or "\n" in text:
        raise FormatError(
            f"'{text}' has no word to look for",
            "Write it as USES:DATABASE_URL or USES:src :: word. For other text, use CONTAINS.",
        )
    return place, text


TYPE = Uses()
