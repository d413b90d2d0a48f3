"""The tracked files as they are on disk."""

import hashlib
import os
import stat
from collections.abc import Iterable, Sequence
from functools import cached_property

from dimag import deadline
from dimag.git.objects import id_of
from dimag.git.program import Git, GitError, unbound_environment
from dimag.git.repository import Repository
from dimag.git.snapshot import LIST_INDEX, MAX_FILE_BYTES, IndexSnapshot, too_large
from dimag.git.trees import EXECUTABLE, FILE, SUBMODULE, SYMLINK, Entry
from dimag.model.errors import UnreadableError
from dimag.model.paths import fixed_part, included, is_under
from dimag.model.values import Oid, digest

_STATUS = (
    *("status", "--porcelain", "-z"),
    *("--untracked-files=no", "--no-renames", "--ignore-submodules=dirty"),
)
_LIST_NEW = ("ls-files", "--others", "--exclude-standard", "-z")
_FEW_FILES = 2000
_READ_UP_TO = 1 << 20
_WATCHED = ord("H")


class WorkTreeSnapshot(IndexSnapshot):
    """The index, corrected by `git status`. pygit2's status misreads sparse and split indexes."""

    is_on_disk = True

    def __init__(self, repo: Repository) -> None:
        super().__init__(repo)
        self._examined: set[str] = set()
        self._real_folders: set[str] = set()
        self.left_out: set[str] = set()
        """Of the files listed so far, those that a sparse checkout keeps off the disk."""
        self.files_read: set[str] = set()
        self._on_disk: dict[str, Entry | None] = {}

    @property
    def diff_arguments(self) -> Sequence[str]:
        return []

    def look_ahead(self) -> None:
        """Have git start on what a verification is sure to ask."""
        self.repo.git.start_ahead(*_STATUS)
        self.repo.git.start_ahead(*LIST_INDEX)

    @cached_property
    def edits(self) -> dict[str, str]:
        """The tracked files that differ from HEAD, with git's two status letters."""
        rows = self.repo.git.fields(*_STATUS)
        return {row[3:]: row[:2] for row in rows}

    def untracked(self) -> list[str]:
        """The new files, and wholly new folders, that are not ignored."""
        options = ("--others", "--exclude-standard", "--directory", "--no-empty-directory", "-z")
        return [path.removesuffix("/") for path in self.repo.git.fields("ls-files", *options)]

    def state(self) -> str:
        """A digest that changes with HEAD, and with anything that is not committed."""
        repo = self.repo
        edited = [(path, _stamp(repo.root / path)) for path in (*self.edits, *self.new_files)]
        edited.append(("", _stamp(repo.common_dir / "info/exclude")))
        return digest(repo.head, sorted(repo.shallow_commits), edited)

    def left_out_under(self, path: str) -> str | None:
        return next((file for file in self.under(path) if file in self.left_out), None)

    def paths_if_few(self) -> list[str]:
        """All that git lists, or none if there are so many that `git status` has to be trusted."""
        return _paths(self._rows) if len(self._rows) <= _FEW_FILES else []

    def unwatched(self, rows: Iterable[bytes] | None = None) -> list[str]:
        """The files that `git status` has been told not to look at."""
        return _paths(it for it in (self._rows if rows is None else rows) if it[0] != _WATCHED)

    def outline(self, globs: Sequence[str]) -> tuple[str, list[str], bool]:
        """git's view of some files, those to look at on disk as well, and whether that is all.

        For a few files that is all of them, which also catches what `git status` can miss. For
        many, it is the ones that git does not vouch for.
        """
        tops = [fixed_part(glob) for glob in included(globs)]
        rows = [row for top in tops for row in self._rows_under(top)]
        if len(rows) <= _FEW_FILES:
            files = self.matching(globs)
            above = [self.submodule_above(top) for top in tops] if not files else None
            return repr((files, above)), list(files), True
        edited = [path for path in self.edits if any(is_under(path, top) for top in tops)]
        return os.fsdecode(b"\0".join(rows)), self.unwatched(rows) + edited, False

    def read(self, path: str, entry: Entry) -> bytes:
        if path in self.left_out:
            return super().read(path, entry)
        deadline.heed()
        self.files_read.add(path)
        try:
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with open(os.open(self._real_path(path), flags), "rb") as file:
                if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                    raise too_large(path)
                content = file.read()
        except OSError as error:
            raise UnreadableError(f"cannot read {path}: {error.strerror}") from None
        algorithm = "sha1" if len(entry.oid) == 40 else "sha256"
        if id_of("blob", content, algorithm) != entry.oid:
            if id_of("blob", content.replace(b"\r\n", b"\n"), algorithm) != entry.oid:
                self.repo.misread.add(entry.oid)
        return content

    def is_as_listed(self, path: str, entry: Entry) -> bool:
        """git can miss an edit after which the file's time was set back, so that one is read."""
        if path in self._filtered:
            return False
        if len(self._examined) < _FEW_FILES and path not in self._examined:
            self._examined.add(path)
            try:
                found = os.lstat(f"{self.repo.root}/{path}")
                if found.st_ctime_ns != found.st_mtime_ns:
                    self.read(path, entry)
            except (OSError, UnreadableError):
                self.repo.misread.add(entry.oid)
        return entry.oid not in self.repo.misread

    @cached_property
    def _filtered(self) -> set[str]:
        """What these hold on disk can change while their blobs stay, as with `git lfs pull`."""
        if not any(it.startswith("filter.") for it in self.repo.config.names()):
            return set()
        git = self.repo.git.with_environment(GIT_LITERAL_PATHSPECS="0")
        return set(git.fields("ls-files", "-z", "--", ":(exclude,attr:!filter)"))

    def _entries(self, rows: Iterable[tuple[list[str], str]]) -> dict[str, Entry]:
        entries, doubtful = {}, {}
        for (tag, mode, oid, _), path in rows:
            entries[path] = Entry(mode, Oid(oid))
            if tag in "Ss" and not os.path.lexists(self.repo.root / path):
                self.left_out.add(path)
            # Any tag but H marks a file that `git status` has been told not to look at.
            elif tag != "H" or self.edits.get(path, "  ")[1] != " ":
                doubtful[path] = entries[path]
        if not doubtful:
            return entries
        self._look_at({path: doubtful[path] for path in doubtful.keys() - self._on_disk.keys()})
        found = ((path, self._on_disk.get(path, entry)) for path, entry in entries.items())
        return {path: entry for path, entry in found if entry}

    def _look_at(self, staged: dict[str, Entry]) -> None:
        modes = {}
        for path, entry in staged.items():
            try:
                mode = os.lstat(self._real_path(path)).st_mode
            except (FileNotFoundError, NotADirectoryError):
                mode = 0
            if stat.S_ISREG(mode):
                modes[path] = EXECUTABLE if mode & stat.S_IXUSR else FILE
            elif stat.S_ISLNK(mode):
                target = os.fsencode(os.readlink(self.repo.root / path))
                oid = self.repo.git.text("hash-object", "--stdin", stdin=target)
                self._on_disk[path] = Entry(SYMLINK, Oid(oid))
            elif stat.S_ISDIR(mode) and entry.mode == SUBMODULE:
                inner = Git(self.repo.root / path, unbound_environment())
                oid = inner.maybe("rev-parse", "HEAD") or entry.oid
                self._on_disk[path] = Entry(SUBMODULE, Oid(oid))
            else:
                self._on_disk[path] = None
        if modes:
            # git hashes them, so that line-end conversion and filters apply as they would on `add`.
            names = os.fsencode("".join(map(_quoted_line, modes)))
            try:
                oids = self.repo.git.text("hash-object", "--stdin-paths", stdin=names).split()
            except GitError as error:
                raise UnreadableError(error.reason) from None
            for (path, file_mode), oid in zip(modes.items(), oids, strict=True):
                self._on_disk[path] = Entry(file_mode, Oid(oid))

    def _real_path(self, path: str) -> str:
        """A file behind a symlinked folder counts as absent, as it does for git."""
        full = os.path.join(self.repo.root, path)
        folder = os.path.dirname(full)
        if folder not in self._real_folders and os.path.realpath(folder) != folder:
            raise NotADirectoryError(0, "a symlink is in the way")
        self._real_folders.add(folder)
        return full


class UnstagedSnapshot(WorkTreeSnapshot):
    """The work tree as `git add --all` would stage it: with the new files that are not ignored."""

    @cached_property
    def new_files(self) -> list[str]:
        listed = self.repo.git.fields(*_LIST_NEW)
        return [path for path in listed if not path.endswith("/")]  # That is another repository.

    def _list(self) -> bytes:
        # The tag, like any but H, has the file looked at on disk.
        new = (os.fsencode(f"? {FILE} - 0\t{path}") for path in self.new_files)
        rows = [*super()._list().split(b"\0")[:-1], *new]
        return b"".join(row + b"\0" for row in sorted(rows, key=lambda it: it.partition(b"\t")[2]))


class TouchedSnapshot(UnstagedSnapshot):
    """The work tree with just some of its new files, which count as edits."""

    def __init__(self, repo: Repository, touched: Sequence[str]) -> None:
        super().__init__(repo)
        self._touched = touched

    @cached_property
    def new_files(self) -> list[str]:
        listed = self.repo.git.fields("--literal-pathspecs", *_LIST_NEW, "--", *self._touched)
        return [path for path in listed if path in self._touched]

    @cached_property
    def edits(self) -> dict[str, str]:
        return super().edits | dict.fromkeys(self.new_files, "??")


def _paths(rows: Iterable[bytes]) -> list[str]:
    return os.fsdecode(b"".join(row.partition(b"\t")[2] + b"\0" for row in rows)).split("\0")[:-1]


def _quoted_line(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"\n'


def _stamp(path: os.PathLike[str]) -> object:
    try:
        found = os.lstat(path)
        if not os.path.isfile(path) or found.st_size > _READ_UP_TO:
            return found.st_size, found.st_mtime_ns, found.st_ctime_ns
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
