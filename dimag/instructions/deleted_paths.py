"""What used to be in the repository. History is walked once, and only if someone asks."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.model.paths import is_under
from dimag.model.values import Oid

_MAX_COMMITS = 20_000
_MAX_VERSIONS = 200
_MAX_HOPS = 8


class Version(NamedTuple):
    commit: Oid
    blob: Oid


class _Log(NamedTuple):
    deleted: dict[str, Oid]
    """Each path with the last commit that deleted it, the latest first."""
    versions: dict[str, list[Version]]


class DeletedPaths:
    def __init__(self, context: CheckContext, is_watched: Callable[[str], bool]) -> None:
        """The earlier contents of the watched files can be asked for."""
        self._context = context
        self._is_watched = is_watched
        self._renames: dict[Oid, dict[str, str]] = {}
        self._contents: dict[Oid, bytes] = {}

    @property
    def deleted(self) -> dict[str, Oid]:
        return self._log.deleted

    def versions(self, path: str) -> list[Version]:
        """The latest first."""
        return self._log.versions.get(path, [])[:_MAX_VERSIONS]

    def read(self, version: Version) -> bytes:
        if version.blob not in self._contents:
            self._contents[version.blob] = self._context.repo.objects.read(version.blob)
        return self._contents[version.blob]

    def first_with(self, path: str, text: str) -> Oid | None:
        """The commit in which a file first had some text."""
        needle = text.encode(errors="replace")
        having = (it.commit for it in reversed(self.versions(path)) if needle in self.read(it))
        return next(having, None)

    def destination(self, path: str) -> str | None:
        """Where a file or folder is now, through any number of renames."""
        for _ in range(_MAX_HOPS):
            gone = next((file for file in self.deleted if is_under(file, path)), None)
            if not gone or not (place := renames.destination(path, self._renamed_with(gone))):
                return None
            if self._context.snapshot.under(place):
                return place
            path = place
        return None

    def _renamed_with(self, file: str) -> dict[str, str]:
        commit, repo = self.deleted[file], self._context.repo
        if commit == repo.head and self._context.at(commit).tracks(file):
            return self._context.renames_since(commit)
        if file not in self._renames.setdefault(commit, {}):
            self._renames[commit] |= changes.renames_at_deletion(repo, commit, file)
        return self._renames[commit]

    @cached_property
    def _log(self) -> _Log:
        repo, log = self._context.repo, _Log({}, defaultdict(list))
        if not (commit := repo.head):
            return log
        # What is deleted and not yet committed is gone too.
        now = self._context.snapshot.under(".")
        log.deleted.update(
            {it: commit for it in self._context.at(commit).under(".") if it not in now}
        )
        # A partial clone may lack the old blobs, and fetching them is not an import's business.
        is_partial = repo.is_partial
        for changed_in, path, entry in changes.file_edits(repo, commit, _MAX_COMMITS):
            if entry is None:
                log.deleted.setdefault(path, changed_in)
            elif entry.is_file and not is_partial and self._is_watched(path):
                log.versions[path].append(Version(changed_in, entry.oid))
        return log
