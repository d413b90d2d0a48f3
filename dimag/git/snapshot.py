"""The tracked files of a work tree, the index or a commit, behind one interface."""

import os
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Self

from dimag import deadline
from dimag.git.repository import Repository
from dimag.git.trees import SUBMODULE, Entry
from dimag.model.errors import UnreadableError
from dimag.model.paths import (
    ROOT,
    excluded,
    fixed_part,
    included,
    is_glob,
    is_inside,
    matcher,
    with_brackets_as_names,
)
from dimag.model.values import Oid

LIST_INDEX = ("ls-files", "--stage", "-v", "-z")
MAX_FILE_BYTES = 64 * 1024 * 1024


class Snapshot(ABC):
    is_on_disk = False

    def __init__(self, repo: Repository, commit: Oid | None) -> None:
        self.repo = repo
        self.commit = commit
        """The commit whose history this snapshot has."""
        self._folders: dict[str, dict[str, Entry]] = {}

    @property
    def new_files(self) -> list[str]:
        """Those that it has, though git has not been told of them."""
        return []

    @property
    @abstractmethod
    def diff_arguments(self) -> Sequence[str]:
        """What to put after `git diff REV` to compare REV with this snapshot."""

    @abstractmethod
    def _list(self) -> bytes:
        """git's listing: sorted, NUL-terminated rows of details, a tab and a path."""

    @abstractmethod
    def _entries(self, rows: Iterable[tuple[list[str], str]]) -> dict[str, Entry]:
        """Make entries from the details and paths of rows."""

    def without_history(self) -> Self:
        """The same files, for checks that need not ask where a missing one went."""
        twin = copy(self)
        twin.commit = None
        return twin

    def under(self, path: str) -> dict[str, Entry]:
        """The file at a path, or all the files below it."""
        if path not in self._folders:
            if not is_inside(path):
                raise UnreadableError(f"{path} is outside the repository")
            parts = (os.fsdecode(row).partition("\t") for row in self._rows_under(path))
            self._folders[path] = self._entries((head.split(), file) for head, _, file in parts)
        return self._folders[path]

    def matching(self, globs: Sequence[str]) -> dict[str, Entry]:
        """The files that fit some glob and no `!glob`. Exclusions alone start from everything."""
        found: dict[str, Entry] = {}
        for glob in included(globs):
            files = self.under(fixed_part(glob))
            if is_glob(glob):
                fits = matcher(self.as_meant(glob))
                files = {path: entry for path, entry in files.items() if fits(path)}
            found |= files
        for is_left_out in (matcher(self.as_meant(it)) for it in excluded(globs)):
            found = {path: entry for path, entry in found.items() if not is_left_out(path)}
        return found

    def as_meant(self, glob: str) -> str:
        """Where a folder is called `[id]`, that is what `app/[id]/**` means, and not `app/i`."""
        if (named := with_brackets_as_names(glob)) == glob:
            return glob
        folder = named[: named.rindex("]") + 1] + "*"
        return named if any(map(matcher(folder), self.under(fixed_part(glob)))) else glob

    def read(self, path: str, entry: Entry) -> bytes:
        deadline.heed()
        if self.repo.objects.size(entry.oid) > MAX_FILE_BYTES:
            raise too_large(path)
        return self.repo.objects.read(entry.oid)

    def is_as_listed(self, path: str, entry: Entry) -> bool:
        """Whether what is known of the entry's blob can be taken to hold for the file."""
        return True

    def tracks(self, path: str) -> bool:
        """Whether git lists anything at or below a path. Quicker than `under`."""
        return bool(self._rows_under(path))

    def has_file(self, path: str) -> bool:
        name = os.fsencode(path)
        return bool(self._between(name, name + b"\0")) and path in self.under(path)

    def left_out_under(self, path: str) -> str | None:
        """A file at or below the path that a sparse checkout keeps off the disk."""
        return None

    def submodule_above(self, path: str) -> str | None:
        while path := path.rpartition("/")[0]:
            name = os.fsencode(path)
            if any(
                SUBMODULE.encode() + b" " in row[:9] for row in self._between(name, name + b"\0")
            ):
                return path
        return None

    @cached_property
    def _rows(self) -> list[bytes]:
        # Rows are parsed only when asked for, which keeps a large repository cheap.
        return self._list().split(b"\0")[:-1]

    def _rows_under(self, path: str) -> list[bytes]:
        if path == ROOT:
            return self._rows
        name = os.fsencode(path)
        return self._between(name, name + b"\0") + self._between(name + b"/", name + b"0")

    def _between(self, low: bytes, high: bytes) -> list[bytes]:
        start = bisect_left(self._rows, low, key=_path_of)
        return self._rows[start : bisect_left(self._rows, high, start, key=_path_of)]


def _path_of(row: bytes) -> bytes:
    return row.partition(b"\t")[2]


def too_large(path: str) -> UnreadableError:
    return UnreadableError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB")


class CommitSnapshot(Snapshot):
    """A commit, or with None the emptiness before the first one."""

    @property
    def diff_arguments(self) -> Sequence[str]:
        return [self.commit] if self.commit else []

    def _list(self) -> bytes:
        return self.repo.git.run("ls-tree", "-r", "-z", self.commit) if self.commit else b""

    def _entries(self, rows: Iterable[tuple[list[str], str]]) -> dict[str, Entry]:
        return {path: Entry(mode, Oid(oid)) for (mode, _, oid), path in rows}


class PartOfCommit(CommitSnapshot):
    """Only some paths of a commit, and none of its history. It is quick to make and to search."""

    def __init__(self, repo: Repository, commit: Oid, paths: Sequence[str]) -> None:
        super().__init__(repo, None)
        self._arguments = (commit, "--", *paths)

    def _list(self) -> bytes:
        return self.repo.git.run("--literal-pathspecs", "ls-tree", "-r", "-z", *self._arguments)


class IndexSnapshot(Snapshot):
    """What git's index lists."""

    def __init__(self, repo: Repository) -> None:
        super().__init__(repo, repo.head)

    @property
    def diff_arguments(self) -> Sequence[str]:
        return ["--cached"]

    def _list(self) -> bytes:
        return self.repo.git.run(*LIST_INDEX)

    def _entries(self, rows: Iterable[tuple[list[str], str]]) -> dict[str, Entry]:
        return {path: Entry(mode, Oid(oid)) for (_, mode, oid, _), path in rows}


class StagedSnapshot(IndexSnapshot):
    """What a commit would hold: the index, less the files that `git add -N` only announced."""

    def _list(self) -> bytes:
        options = ("--diff-filter=A", "--name-only", "-z", "--ita-invisible-in-index")
        announced = set(self.repo.git.run("diff-files", *options).split(b"\0"))
        rows = super()._list().split(b"\0")[:-1]
        return b"".join(row + b"\0" for row in rows if _path_of(row) not in announced)

    def as_index_info(self) -> bytes:
        """For `git update-index -z --index-info`."""
        return b"".join(row[2:] + b"\0" for row in self._rows)
