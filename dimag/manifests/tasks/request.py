"""One thing that a command line asks of one runner."""

import shlex
from typing import NamedTuple

from dimag.manifests.tasks.options import GivenOption, OptionRole

MANAGER = "managers"


class TaskRequest(NamedTuple):
    reader: str
    """The module in `readers` that can answer it."""
    program: str
    name: str
    words: tuple[str, ...]
    """The shortest command that asks the same."""
    options: tuple[GivenOption, ...] = ()
    is_sure: bool = True
    takes_programs: bool = False
    """The runner falls back on the programs that are installed."""
    may_fetch: bool = False
    """The runner downloads a program that the project lacks."""
    arguments: tuple[str, ...] = ()

    @property
    def command(self) -> str:
        return shlex.join(self.words)

    @property
    def is_manager(self) -> bool:
        return self.reader == MANAGER

    def values(self, role: OptionRole) -> list[str]:
        return [option.value for option in self.options if option.role is role]
