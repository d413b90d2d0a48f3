"""Which line of history a memory comes from."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.model.values import Oid, short


class Provenance(NamedTuple):
    """The first four are as stored. The others say why a checkout sees this revision."""

    joined: Sequence[Oid] = ()
    """The trunk's commits at which the memory was written or landed. Empty if that is unknown."""
    landings: Sequence[Oid] = ()
    """The trunk's commits from which on each of its kept revisions counts."""
    is_held: bool = False
    """It has a revision that is not known to have landed on the trunk."""
    is_undone: bool = False
    """Adding it was taken back, so it can be added again."""
    is_native: bool = False
    """It was written on this line of history, has landed on it, or is meant for every line."""
    is_guest: bool = False
    """It is new on a branch that has not landed here."""
    is_from_trunk: bool = False
    """For a guest, whether it was written over code that was not yet the trunk's."""
    branch: str = ""
    """The branch of this revision, until that lands on the trunk."""
    held_for: str = ""
    """The same in words, which also cover work that has no branch yet."""
    lacks: Oid | None = None
    """The commit from which on the trunk has a later revision than this line."""
    others: Sequence[str] = ()
    """What the revisions that do not apply here are held for."""

    @property
    def varies(self) -> bool:
        """Whether checkouts may see different revisions."""
        return self.is_held or bool(self.landings)

    @property
    def label(self) -> str:
        """For a memory that is served although its branch has not landed here."""
        return f"from {self.held_for}, not landed" if self.is_guest else ""

    @property
    def remarks(self) -> list[str]:
        """What a person should know of the above."""
        said = []
        if self.held_for:
            said.append(
                f"it is from {self.held_for}, which has not landed here"
                if self.is_guest
                else f"this revision is held for {self.held_for}"
            )
        if self.lacks:
            said.append(
                f"the trunk has a later revision from {short(self.lacks)}, which is not here"
            )
        return said + [f"another revision is held for {it}" for it in self.others]


NOWHERE = Provenance()
