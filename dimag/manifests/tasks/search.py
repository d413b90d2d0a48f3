"""A search for one task: what was looked at, what was found, and what could not be told."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from dimag.manifests.files import ManifestFiles
from dimag.manifests.tasks.options import OptionRole
from dimag.manifests.tasks.request import TaskRequest
from dimag.model.errors import UnreadableError
from dimag.model.paths import ROOT, is_glob, is_inside, matcher

T = TypeVar("T")
_MAX_READS = 5000
_MAX_DEPTH = 20
_WORDS_ABOUT_A_TASK = ("desc", "description", "summary", "help", "alias", "aliases")


class DefinedTask(NamedTuple):
    path: str
    body: object
    """Its text or its data, by which it is known again under another name."""

    @property
    def words(self) -> list[str]:
        words, waiting = [], [self.body]
        while waiting:
            part = waiting.pop()
            if isinstance(part, dict):
                waiting += [it for key, it in part.items() if key not in _WORDS_ABOUT_A_TASK][::-1]
            elif isinstance(part, list | tuple):
                waiting += reversed(part)
            elif part is not None:
                words += re.sub(r"(?<!\S)@?#.*", "", str(part)).split()
        return words


def join(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


def folder_of(path: str) -> str:
    return posixpath.dirname(path) or ROOT


def upward(folder: str) -> Iterator[str]:
    yield folder
    while folder != ROOT and is_inside(folder):
        folder = folder_of(folder)
        yield folder


def fits(name: str, pattern: str, wildcard: str = "*") -> bool:
    """Whether a name fits a pattern in which one mark stands for any text."""
    first, *others = pattern.split(wildcard)
    if not others or not name.startswith(first):
        return name == pattern
    at = len(first)
    for part in others[:-1]:
        if (at := name.find(part, at)) < 0:
            return False
        at += len(part)
    return name[at:].endswith(others[-1])


class TaskSearch:
    """Readers reach files only through this, so that it knows all that its answer rests on."""

    def __init__(self, request: TaskRequest, files: ManifestFiles, folder: str) -> None:
        self.request = request
        self.name = request.name
        self.folder = join(folder, *request.values(OptionRole.FOLDER))
        self.noun = "task"
        """The runner's word for a task."""
        self.home = ""
        """The runner's file, or the one that it lacks."""
        self.tasks: dict[str, DefinedTask] = {}
        self.problem = ""
        """Why it is not found, if that is more than the lack of the name."""
        self.files_read: dict[str, None] = {}
        self.watched: dict[str, None] = {}
        self._files = files
        self._snapshot = files.snapshot
        self._accepted: DefinedTask | None = None
        self._doubts: list[str] = []
        self._reads = 0

    @property
    def task(self) -> DefinedTask | None:
        return self.tasks.get(self.name) or self._accepted

    @property
    def found(self) -> bool:
        return self.task is not None

    def require_verdict(self) -> None:
        if self._doubts and not self.found:
            raise UnreadableError(self._doubts[0])

    def define(self, name: str, path: str, body: object) -> None:
        self.tasks.setdefault(name, DefinedTask(path, body))

    def define_all(self, tasks: Mapping[str, object], path: str) -> None:
        for name, body in tasks.items():
            self.define(name, path, body)

    def alias(self, name: str, path: str, target: str) -> None:
        self.define(name, path, f"alias:{target}")

    def accept(self, path: str) -> None:
        """The runner would take the name, though no task is called exactly that."""
        self._accepted = DefinedTask(path, None)

    def doubt(self, cause: str) -> None:
        """There may be tasks out of sight, so not finding one proves nothing."""
        self._doubts.append(cause)

    def has(self, path: str) -> bool:
        if not is_inside(path):
            self.doubt(f"{path} is outside the repository")
            return False
        self.watched[path] = None
        if self._files.has(path):
            return True
        if self._snapshot.has_file(path):
            self.doubt(f"{path} is a symlink or a submodule, which dim does not follow")
        return False

    def is_reachable(self, folder: str) -> bool:
        """Whether a folder is there, and its files are in sight."""
        if not is_inside(folder):
            self.doubt(f"{folder} is outside the repository")
            return False
        if folder == ROOT:
            return True
        if link := next(filter(self._snapshot.has_file, upward(folder)), None):
            self.watched[link] = None
            self.doubt(f"{link} is a symlink, a submodule or a file, so dim cannot look into it")
        return not link and self._snapshot.tracks(folder)

    def watch_folder(self) -> None:
        if self.folder != ROOT and is_inside(self.folder):
            self.watched[self.folder] = None

    def first(self, folder: str, names: Iterable[str]) -> str | None:
        return next(filter(self.has, (join(folder, name) for name in names)), None)

    def nearest(self, names: Sequence[str]) -> str | None:
        return next(filter(None, (self.first(it, names) for it in upward(self.folder))), None)

    def start(self, noun: str, names: Sequence[str], *, climbs: bool = True) -> str | None:
        """The runner's own file: the one that an option names, or else the first of `names`."""
        if chosen := self.request.values(OptionRole.FILE)[-1:]:
            names, climbs = [*chosen, *(join(chosen[0], name) for name in names)], False
        path = self.nearest(names) if climbs else self.first(self.folder, names)
        self.noun, self.home = noun, path or join(self.folder, names[0])
        return path

    def glob(self, pattern: str) -> list[str]:
        """The files that fit, without those below a folder that fits."""
        if not is_glob(pattern) or not is_inside(pattern):
            return [pattern] if self.has(pattern) else []
        self.watched[pattern] = None
        name = pattern.rpartition("/")[2]
        has_name = matcher(name)
        if pattern.startswith("**/") and pattern.count("/") == 1:
            return self._files.named(name.__eq__ if not is_glob(name) else has_name)
        found = (it for it in self._snapshot.matching([pattern]) if has_name(it.rpartition("/")[2]))
        return [path for path in found if self._files.has(path) or self.has(path)]

    def modes_below(self, folder: str) -> dict[str, str]:
        self.has(folder)
        if not self.is_reachable(folder):
            return {}
        return {path: entry.mode for path, entry in self._snapshot.under(folder).items()}

    def read(self, path: str, parse: Callable[[str, str], T]) -> T:
        self._reads += 1
        if self._reads > _MAX_READS:
            raise UnreadableError(f"{self.home} includes too many files")
        self.files_read[path] = None
        return self._files.parsed(path, parse)

    def can_enter(self, path: str, trail: Sequence[str]) -> bool:
        """Whether to follow an include, from the files that have led to it."""
        if len(trail) > _MAX_DEPTH:
            self.doubt(f"the includes of {trail[0]} go too deep")
        return path not in trail and len(trail) <= _MAX_DEPTH

    def lacks(self, path: str, included: str) -> None:
        self.doubt(f"{path} includes {included}, which is not tracked")
