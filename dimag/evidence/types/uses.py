"""USES: the code has a word, or gives it a value, outside comments, tests and documents."""

import re
from dataclasses import replace
from itertools import chain

from dimag.code import defaults, words
from dimag.code.word_index import WORD
from dimag.evidence.context import CheckContext
from dimag.evidence.placed import PlacedEvidence, place_now, placed, without_its_place
from dimag.evidence.protocol import Prepared
from dimag.model.errors import FormatError
from dimag.model.evidence import HISTORY, Evidence, Finding, Input, Outcome, Result
from dimag.model.paths import ROOT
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
        pair = _WITH_VALUE.fullmatch(text)
        outcome = _gives(pair[1], pair[2], place, context) if pair else _has(text, place, context)
        return outcome._replace(inputs=(Input.content(place or ROOT),))


def _has(text: str, place: str, context: CheckContext) -> Outcome:
    found = words.uses(context.sources, text, place)
    if text.isalnum() and text.islower():
        found = chain(found, words.within_names(context.sources, text, place))
    for path, line in found:
        return Outcome(Result.PASS, f"found at {path}:{line}")
    detail = f"{place or 'the code'} does not have {text}"
    return Outcome(Result.FAIL, detail, findings=(Finding(place or ROOT, expected=text),))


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
