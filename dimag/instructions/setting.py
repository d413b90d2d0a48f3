"""What tells apart the things that a mention may mean."""

from typing import NamedTuple

from dimag.markdown.files import Source


class Setting(NamedTuple):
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
