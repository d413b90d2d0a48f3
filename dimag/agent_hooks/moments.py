"""The moments of an agent's work, in no client's terms."""

from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple


class Moment(Enum):
    START = auto()
    COMPACTION = auto()
    PROMPT = auto()
    READ = auto()
    """Also just before an edit."""
    EDIT = auto()
    STOP = auto()


class Occasion(NamedTuple):
    moment: Moment
    folder: Path
    session: str = ""
    """Without one, nothing is remembered between calls."""
    agent: str = ""
    """A subagent, which has a context of its own."""
    files: Sequence[Path] = ()
    prompt: str = ""
    goes_on: bool = False
    """A start that is part of the work so far; a stop that follows a refusal or an abort."""
    loads: Sequence[str] = ()
    """The instruction files that the client gives the agent. `a|b` is the first that exists."""
    is_heard: bool = True
    """False where the client may drop the answer, so that it does not count as told."""
