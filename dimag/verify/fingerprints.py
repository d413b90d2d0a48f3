"""Short strings that change whenever an input of a check does.

A file is stamped by its inode, size, mode and times. The change time cannot be set back, but two
writes within one tick of the clock share it, so a stamp vouches only for a file that had been at
rest for a tick when the run began.
"""

import hashlib
import os
import posixpath
import stat
from collections.abc import Iterable

from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.errors import UnreadableError
from dimag.model.evidence import Input

_SECOND = 1_000_000_000
_FINE_TICK, _COARSE_TICK = _SECOND // 40, 2 * _SECOND
# Beyond this, grep is quicker than finding out whether it needs to run.
_MAX_TREE_ENTRIES = 100_000
_ENVIRONMENT = ("LANG", "LC_", "GREP_", "POSIXLY_CORRECT", "BASH_FUNC_")


class _UnknowableError(Exception):
    pass


class Fingerprints:
    def __init__(self, work_tree: WorkTreeSnapshot, at_rest_since: int | None = None) -> None:
        """With `at_rest_since`, in nanoseconds, whatever has changed since has no fingerprint."""
        self._work_tree = work_tree
        self._root = f"{work_tree.repo.root}/"
        self._device = os.stat(self._root).st_dev
        self._since = at_rest_since
        self._known: dict[tuple[str, str], str | None] = {}
        self._stamps: dict[tuple[str, bool], str] = {}
        self._resting_folders: set[str] = set()

    def of(self, kind: str, name: str) -> str | None:
        key = kind, name
        if key not in self._known:
            try:
                parts = "\0".join(self._parts(Input(kind, name))).encode(errors="surrogateescape")
                self._known[key] = hashlib.blake2b(parts, digest_size=12).hexdigest()
            except (_UnknowableError, UnreadableError, OSError, ValueError):
                self._known[key] = None
        return self._known[key]

    def of_file(self, path: str) -> str | None:
        """Quicker than `of`, for what is only compared with itself. The path may be absolute."""
        try:
            return self._describe(os.lstat(os.path.join(self._root, path)))
        except OSError as error:
            return f"error {error.errno}"
        except _UnknowableError:
            return None

    def _parts(self, item: Input) -> Iterable[str]:
        match item:
            case "file", path:
                return [self._stamp(path)]
            case "tree", listed:
                path, *skipped = listed.split("\0")
                return self._tree(path, skipped)
            case "content", globs:
                return self._content(globs.split("\0"))
            case "tracked", path if self._is_tracked_or_no_folder(posixpath.normpath(path)):
                return []
            case "head", _:
                repo = self._work_tree.repo
                return [repo.head or "", *sorted(repo.shallow_commits)]
            case "program", name:
                from shutil import which

                settings = sorted(
                    f"{k}={v}" for k, v in os.environ.items() if k.startswith(_ENVIRONMENT)
                )
                return [self._installed(which(name)), *settings]
            case "module", name:
                from importlib.machinery import PathFinder

                spec = PathFinder.find_spec(name)
                return [self._installed(spec.origin) if spec else "not installed"]
        raise _UnknowableError

    def _is_tracked_or_no_folder(self, path: str) -> bool:
        return self._work_tree.tracks(path) or not os.path.isdir(self._root + path)

    def _installed(self, path: str | None) -> str:
        if not (path and os.path.isabs(path)):
            raise _UnknowableError
        return path + self._describe(os.stat(path))

    def _content(self, globs: list[str]) -> Iterable[str]:
        listing, files, complete = self._work_tree.outline(globs)
        if self._since and not complete:
            for path in self._work_tree.files_read:
                self._stamp(path, follow=False)  # Raises if it changed under the check.
        return [listing, *(self._stamp(path, follow=False) for path in files)]

    def _stamp(self, path: str, *, follow: bool = True) -> str:
        if (path, follow) not in self._stamps:
            self._stamps[path, follow] = self._look_at(path, follow=follow)
        return self._stamps[path, follow]

    def _look_at(self, path: str, *, follow: bool) -> str:
        if self._since:
            self._require_resting_folders(path)
        try:
            found = os.lstat(self._root + path)
        except OSError as error:
            return f"error {error.errno}"
        if follow and stat.S_ISLNK(found.st_mode):
            target = os.path.relpath(os.path.realpath(self._root + path), self._root)
            loops = os.path.islink(self._root + target)
            return self._describe(found) + ("loop" if loops else self._stamp(target))
        # /proc, devices and pipes change without their times doing so.
        ordinary = stat.S_IFMT(found.st_mode) in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK)
        if not ordinary or found.st_dev != self._device:
            raise _UnknowableError
        return self._describe(found)

    def _describe(self, found: os.stat_result) -> str:
        changed = found.st_ctime_ns
        if self._since and changed > self._since - (
            _FINE_TICK if changed % _SECOND else _COARSE_TICK
        ):
            raise _UnknowableError
        return f"{found.st_ino} {found.st_mode} {found.st_size} {found.st_mtime_ns} {changed}"

    def _require_resting_folders(self, path: str) -> None:
        """A file that came and went during the run, or a swapped folder, marks only its parent."""
        folder = posixpath.dirname(path)
        if path and folder not in self._resting_folders and not folder.endswith(".."):
            self._require_resting_folders(folder)
            if os.path.lexists(self._root + folder):
                self._describe(os.lstat(self._root + folder))
                self._describe(os.stat(self._root + folder))
            self._resting_folders.add(folder)

    def _tree(self, top: str, skipped: list[str]) -> Iterable[str]:
        """Ignored files count, and so does whatever a symlink leads to."""
        parts, waiting, seen = [self._stamp(top)], [top], set()
        while waiting:
            folder = waiting.pop()
            real = os.path.realpath(self._root + folder)
            if real in seen or not os.path.isdir(real):
                continue
            seen.add(real)
            with os.scandir(real) as entries:
                children = sorted((entry.name, entry.is_dir()) for entry in entries)
            for name, is_folder in children:
                if is_folder and name in skipped:
                    continue
                # A git dir holds dim's own results, so it is never the same twice.
                if len(parts) > _MAX_TREE_ENTRIES or (is_folder and name == ".git"):
                    raise _UnknowableError
                path = f"{folder}/{name}"
                parts.append(path + self._stamp(path))
                if is_folder:
                    waiting.append(path)
        return parts
