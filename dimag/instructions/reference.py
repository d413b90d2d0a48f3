"""A mention that is known to be about the code, and where it was made."""

from typing import NamedTuple

from dimag.instructions.files import Source
from dimag.model.evidence import Evidence


class Reference(NamedTuple):
    evidence: Evidence
    path: str
    """The file or folder that it is in, or was."""
    name: str = ""
    """For a definition, its qualified name."""
    is_dead: bool = False
    moved_to: str | None = None
    is_task: bool = False


class Setting(NamedTuple):
    """What tells apart the things that a mention may mean."""

    source: Source
    leading: tuple[str, ...] = ()
    """The folders that the rule's headings and lead-ins name, the nearest first."""
    nearby: tuple[str, ...] = ()
    """The paths that the rule itself and its headings name."""
    words: frozenset[str] = frozenset()
    """The identifiers in the rule and its headings."""

    @property
    def homes(self) -> list[str]:
        """The folder that the file speaks for, and each one above it."""
        parts = self.source.home.split("/")
        return [*dict.fromkeys(["/".join(parts[:n]) for n in range(len(parts), 0, -1)] + ["."])]
