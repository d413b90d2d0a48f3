"""Lengths of time that code spells with a unit: "30s" for `30 * time.Second`."""

import re

from dimag.code.lookup import is_main_code
from dimag.code.word_index import WORD
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.reading import Reading
from dimag.model.evidence import Evidence, Finding
from dimag.model.traits import SEPARATOR

_UNIT = re.compile(
    r"[ -]?(?:(?P<milli>ms|milliseconds?)|(?P<sec>s|secs?|seconds?)|(?P<min>m|mins?|minutes?)"
    r"|(?P<hour>h|hours?))\b"
)


def unit_at(text: str, at: int) -> str | None:
    """How the name of the unit starts in code."""
    return unit.lastgroup if (unit := _UNIT.match(text, at)) else None


class Duration(Detail):
    """Such a constant is computed, so its text is all that can be compared."""

    def __init__(self, text: str, unit: str, name: str, at: int) -> None:
        super().__init__(text, name, at=at)
        self._unit, self._name = f"[{unit[0].upper()}{unit[0]}]{unit[1:]}", name.rpartition(".")[2]

    def reference(self, reading: Reading) -> Reference | None:
        if not (self.text.isdigit() and WORD.fullmatch(self._name)):
            return None
        sources, pattern = reading.context.sources, self._assigning(self.text)
        for path in sources.mentioning([self._name], is_main_code):
            if re.search(pattern.encode(), sources.source(path)):
                piece = Evidence("CONTAINS", f"{path}{SEPARATOR}{pattern}", self.text)
                return Reference(Topic.VALUE, piece, (path,), self._name)
        return None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        sources, path = reading.context.sources, reference.files[0]
        code = sources.source(path).decode(errors="replace") if sources.has(path) else ""
        found = re.findall(self._assigning(r"(\d+)"), code)
        return "".join(found[0]) if len(found) == 1 else None

    def _assigning(self, number: str) -> str:
        """As `30 * time.Second`, `30.seconds`, `from_secs(30)` and `seconds=30` do."""
        number_first = rf"{number}(?: ?\* ?time)?\.{self._unit}"
        unit_first = rf"[\w.:(]*(?:[._(]|of|From){self._unit}\w*(?:[(=]| \* ){number}\b"
        return rf"\b{self._name}\b[\w :.]*[=:] *(?:{number_first}|{unit_first})"
