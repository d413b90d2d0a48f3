"""What a check is given to do its work."""

from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from dimag.git.ancestry import Ancestry
from dimag.git.snapshot import CommitSnapshot, Snapshot
from dimag.model.values import Oid
from dimag.trust.gate import Gate

if TYPE_CHECKING:
    from dimag.code.source_files import SourceFiles
    from dimag.manifests.files import ManifestFiles

T = TypeVar("T")


class CheckContext:
    """The code that evidence is written about, or checked against."""

    def __init__(
        self,
        snapshot: Snapshot,
        gate: Callable[[], Gate],
        *,
        prefix: str = "",
        folder: Path | None = None,
        like: "CheckContext | None" = None,
    ) -> None:
        self.snapshot = snapshot
        self.repo = snapshot.repo
        self.prefix = prefix
        """The folder that typed paths start from."""
        self.folder = folder or snapshot.repo.root
        """Where the snapshot's files are on disk, for commands to run in."""
        self.new_gate = gate
        self._like = like
        self._shared: dict[Hashable, Any] = {}

    @cached_property
    def gate(self) -> Gate:
        return self.new_gate()

    @cached_property
    def ancestry(self) -> Ancestry:
        return Ancestry(self.repo, self.snapshot.commit)

    @cached_property
    def sources(self) -> "SourceFiles":
        from dimag.code.source_files import SourceFiles

        return SourceFiles(self.snapshot, self._like.sources if self._like else None)

    @cached_property
    def manifests(self) -> "ManifestFiles":
        from dimag.manifests.files import ManifestFiles

        return ManifestFiles(self.snapshot, self._like.manifests if self._like else None)

    def about(self, snapshot: Snapshot) -> "CheckContext":
        """For other code of this repository. A file that is the same there is not parsed again."""
        return CheckContext(snapshot, lambda: self.gate, like=self)

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work that several checks need is done once."""
        shared = self._shared
        if key not in shared:
            shared[key] = make()
        value: T = shared[key]
        return value

    def forget(self) -> None:
        """Drop all work that checks share."""
        self._shared = {}
        for name in ("sources", "manifests"):
            vars(self).pop(name, None)

    def at(self, commit: Oid) -> Snapshot:
        return self.shared(("at", commit), lambda: CommitSnapshot(self.repo, commit))

    def renames_since(self, commit: Oid) -> dict[str, str]:
        from dimag.git.changes import renames

        return self.shared(("renames", commit), lambda: renames(commit, self.snapshot))
