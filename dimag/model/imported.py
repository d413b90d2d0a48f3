"""What ties an imported rule to its file."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from dimag.model.values import MemoryId, digest

_SOURCE = re.compile(r"import:([^\0]+):([0-9]{1,9})")
_BARE_ENTRIES = re.compile(r"(?:The layout|`[^`]+`) has (?:`[^`]+`(?:, |\.$))+(?:.{0,80}…`?)?")
# Other scripts go by the letter, since some have no spaces.
_WORD = re.compile(r"[A-Za-z]+(?:_+[A-Za-z]+)*|\d+|[^\W\d_]")
_MAX_CUTS = 8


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
    lead: str | None = None
    """The words that led into it, such as "Never". None if they are not known."""
    is_outside: bool = False
    """Its file lies outside the repository, so there is none to follow."""

    def is_led_by(self, lead: str) -> bool:
        return self.lead is None or identity(self.lead) == identity(lead)


class Presence(NamedTuple):
    """Whether a memory is about this work tree, and how it stands to its file there."""

    applies: bool = True
    file: str = ""
    """The one that has its text now, if any does."""
    line: int = 0
    has_left: bool = False
    """Its file is here, and no longer has the text that it once had."""
    moot: frozenset[str] = frozenset()
    """The digests of derived evidence for things that the file no longer mentions."""
    lines: Sequence[str] = ()
    """Its own, from `line` on."""
    is_outline: bool = False
    sought_in: Sequence[str] = ()
    """Its file under the name that it has now, and those that this imports."""
    elsewhere: str = ""
    """If it does not apply because it belongs to another line of history, which one."""

    def place_of(self, label: str | None = None) -> str:
        """The rule's line, or that of one of its details. Empty if it is in no file."""
        return f"{self.file}:{self.line_of(label)}" if self.file else ""

    def line_of(self, label: str | None) -> int:
        numbered = enumerate(self.lines if label else (), self.line)
        having = (at for at, text in numbered if letters(label or "") in letters(text))
        return next(having, self.line)

    def excuse(self, evidence_digest: str) -> str:
        """Why a piece of its evidence is not checked here. Empty if it is."""
        is_moot = evidence_digest in self.moot
        return self.reason or ("its rule does not mention this, or is silenced" if is_moot else "")

    @property
    def reason(self) -> str:
        if self.applies or self.elsewhere:
            return self.elsewhere
        return "its rule has left its file" if self.has_left else "its rule is from another commit"


def source_of(file: str, line: int) -> str:
    return f"import:{file}:{line}"


def place_in(source: str) -> tuple[str, int] | None:
    found = _SOURCE.fullmatch(source)
    return (found[1], int(found[2])) if found else None


def identity(text: str) -> str:
    """The same after rewrapping, or a change of case, emphasis or final punctuation."""
    words = unicodedata.normalize("NFC", text).casefold().replace("`", "").split()
    return " ".join(words).rstrip(".;:!")


def letters(text: str) -> str:
    """Only the words and numbers, each between spaces, so that `in` finds whole ones."""
    return " " + "".join(f"{word} " for word in _WORD.findall(text))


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
