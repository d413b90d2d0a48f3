"""Telling a repository with no instruction file from one whose files could not be read."""

from dimag.api.project import Project
from dimag.cli import terminal
from dimag.markdown.files import LEFT_OUT
from dimag.model.errors import DimError


class LeftOutFiles:
    def __init__(self) -> None:
        self.project = Project(warn=self._warn)
        self._any = False

    def refuse_if_any(self) -> None:
        if self._any:
            raise DimError("no instruction file could be read", "Mend what the warnings name.")

    def _warn(self, message: str) -> None:
        self._any |= LEFT_OUT in message
        terminal.warn(message)
