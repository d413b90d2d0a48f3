"""A detail: a few words of a statement that the code can bear out."""

from abc import ABC, abstractmethod
from enum import StrEnum
from typing import NamedTuple

from dimag.instructions.reading import Reading
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Finding
from dimag.model.values import Oid


class Topic(StrEnum):
    PATH = "path"
    SYMBOL = "symbol"
    WORD = "word"
    DEPENDENCY = "dependency"
    VERSION = "version"
    TASK = "task"
    COMMAND = "command"
    FLAG = "flag"
    VALUE = "value"
    MEMBER = "member"
    COUNT = "count"
    FEATURE = "feature"
    MEMORY = "memory"
    """No detail, but evidence that someone added to the line's memory."""


class Reference(NamedTuple):
    """What in the code bears a detail out."""

    topic: Topic
    evidence: Evidence
    files: tuple[str, ...]
    """Where it was found."""
    name: str = ""
    """For a definition, its qualified name."""
    is_certain: bool = True
    """Otherwise the line may have meant something else when it was written."""


class Lack(NamedTuple):
    """A detail that has not matched since it was written, though the place for it is there."""

    topic: Topic
    message: str
    former: Reference | None = None
    """What it matched at another time, or what contradicts it. An imported rule fails by this."""
    fix: str | None = None
    moved_to: str | None = None
    last_held: Oid | None = None
    """The last commit where that passed, if there is one."""


class Detail(ABC):
    may_be_output = False
    """Its sentence is about making things."""

    def __init__(self, text: str, *with_it: str, at: int | None = None) -> None:
        self.text = text
        """As it is written."""
        self.at = at
        """Its offset in the sentence. None if it means the same wherever the sentence has it."""
        self.key = (text, *with_it)
        """The words that were written together, by which it is dated."""

    @abstractmethod
    def reference(self, reading: Reading) -> Reference | None:
        """Evidence that passes on the code of a reading, if that code bears the detail out."""

    def borne_out(self, reading: Reading) -> Reference | None:
        try:
            return self.reference(reading)
        except DimError:
            return None  # What cannot be read bears nothing out.

    def lack(self, reading: Reading) -> Lack | None:
        return None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        """The text as it should be now, if there is one right answer."""
        if not finding.replacement or finding.expected not in self.text:
            return None
        before, _, after = self.text.rpartition(finding.expected)
        return before + finding.replacement + after
