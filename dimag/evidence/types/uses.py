"""USES: the code has a word, outside comments, tests, documents and lock files."""

from itertools import chain

from dimag.code import words
from dimag.code.word_index import WORD
from dimag.evidence.context import CheckContext
from dimag.evidence.placed import PlacedEvidence, without_its_place
from dimag.evidence.protocol import Prepared
from dimag.model.errors import FormatError
from dimag.model.evidence import Evidence, Finding, Input, Outcome, Result
from dimag.model.paths import ROOT
from dimag.model.traits import split_place


class Uses(PlacedEvidence):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        _split(payload)
        return super().prepare(payload, context)

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        place, text = _split(evidence.payload)
        if gone := without_its_place(place, context):
            return gone
        inputs, found = (Input.content(place or ROOT),), words.uses(context.sources, text, place)
        if text.isalnum() and text.islower():
            found = chain(found, words.within_names(context.sources, text, place))
        for path, line in found:
            return Outcome(Result.PASS, f"found at {path}:{line}", inputs=inputs)
        lacking = (Finding(place or ROOT, expected=text),)
        detail = f"{place or 'the code'} does not have {text}"
        return Outcome(Result.FAIL, detail, inputs=inputs, findings=lacking)


def _split(payload: str) -> tuple[str, str]:
    place, text = split_place(payload)
    if not WORD.search(text) or "\n" in text:
        raise FormatError(
            f"'{text}' has no word to look for",
            "Write it as USES:DATABASE_URL or USES:src :: word. For other text, use CONTAINS.",
        )
    return place, text


TYPE = Uses()
