"""What ties an imported rule to its file."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from dimag.model.values import MemoryId, digest

_SOURCE = re.compile(r"import:([^\0]+):([0-9]{1,9})")
_BARE_ENTRIES = re.compile(r"(?:The layout|`[^`]+`) has (?:`[^`]+`(?:, |\.$))+(?:.{0,80}…`?)?")
_MAX_CUTS = 8
_LONGEST_RULE = 40


class Origin(NamedTuple):
    file: str
    line: int
    """When it was imported."""
    text: str
    """The rule as the file had it. Empty if that is not known."""
    is_outline: bool = False
    """It names things and says nothing of them, so it matters only once it is stale."""
    is_kept: bool = False
    """Someone chose to keep it, whatever its file says."""
    is_reworded: bool = False
    has_heir: bool = False
    """What was added to it has gone over to the rule that took its place."""


class Presence(NamedTuple):
    """How a memory stands to its file in this work tree."""

    applies: bool = True
    file: str = ""
    """The one that has its text now, if any does."""
    line: int = 0
    has_left: bool = False
    """Its file is here, and no longer has its text."""
    moot: frozenset[str] = frozenset()
    """The digests of derived evidence for things that the file no longer mentions."""
    page: Sequence[str] = ()

    def place_of(self, label: str | None = None) -> str:
        """The rule's line, or that of one of its details. Empty if it is in no file."""
        following = enumerate(self.page[self.line - 1 : self.line + _LONGEST_RULE], self.line)
        line = next((at for at, text in following if label and label in text), self.line)
        return f"{self.file}:{line}" if self.file else ""

    @property
    def reason(self) -> str:
        if self.applies:
            return ""
        return "its rule has left its file" if self.has_left else "its file is not in this checkout"


def source_of(file: str, line: int) -> str:
    return f"import:{file}:{line}"


def place_in(source: str) -> tuple[str, int] | None:
    found = _SOURCE.fullmatch(source)
    return (found[1], int(found[2])) if found else None


def identity(text: str) -> str:
    """The same after rewrapping, or a change of case, emphasis or final punctuation."""
    words = unicodedata.normalize("NFC", text).casefold().replace("`", "").split()
    return " ".join(words).rstrip(".;:!")


def rule_id(file: str, text: str) -> MemoryId:
    return MemoryId(digest(file, identity(text), length=32))


def text_within(claim: str, file: str, memory_id: MemoryId) -> str:
    """A rule's text, where only its claim was stored. Empty if the claim has been reworded."""
    starts = [0, *(cut.end() for cut in re.finditer(" — |: ", claim))][:_MAX_CUTS]
    ends = [len(claim), *(cut.start() for cut in re.finditer(r" \(", claim))][:_MAX_CUTS]
    texts = (claim[start:end] for end in ends for start in starts)
    return next((text for text in texts if rule_id(file, text) == memory_id), "")


def is_bare_entries(text: str) -> bool:
    return _BARE_ENTRIES.fullmatch(text) is not None
