"""Lengths of time that code spells with a unit: "30s" for `30 * time.Second`."""

import re

from dimag.code.word_index import WORD
from dimag.evidence.types.uses import lengths_of_time
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.reading import Reading
from dimag.manifests.durations import MILLISECONDS
from dimag.model.evidence import Evidence, Finding

_UNIT = re.compile(
    r"[ -]?(?:(?P<milli>ms|milliseconds?)|(?P<sec>s|secs?|seconds?)|(?P<min>m|mins?|minutes?)"
    r"|(?P<hour>h|hours?))\b"
)


def unit_at(text: str, at: int) -> str | None:
    """How the name of the unit starts in code."""
    return unit.lastgroup if (unit := _UNIT.match(text, at)) else None


class Duration(Detail):
    def __init__(self, text: str, unit: str, name: str, at: int) -> None:
        super().__init__(text, name, at=at)
        self._unit, self._name = unit, name.rpartition(".")[2]

    def reference(self, reading: Reading) -> Reference | None:
        if not (self.text.isdigit() and WORD.fullmatch(self._name)):
            return None
        name, sources = self._name, reading.context.sources
        wanted = int(self.text) * MILLISECONDS[self._unit]
        for path, found in lengths_of_time(name, "", sources):
            if found.milliseconds == wanted:
                piece = Evidence("USES", f"{name} = {self.text}", self.text, {"unit": self._unit})
                return Reference(Topic.VALUE, piece, (path,), name)
        return None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        """One in another file may be a namesake."""
        return finding.replacement if finding.path in reference.files else None
