"""A snapshot's configuration files, each parsed once for as long as its content stays the same."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from dimag.git.snapshot import Snapshot
from dimag.model.decoding import text_of
from dimag.model.errors import UnreadableError
from dimag.model.file_roles import is_vendored
from dimag.model.paths import ROOT

T = TypeVar("T")
MAX_BYTES = 4 << 20


class ManifestFiles:
    def __init__(self, snapshot: Snapshot, like: "ManifestFiles | None" = None) -> None:
        """It shares what `like` has parsed, so that looking at many commits stays cheap."""
        self.snapshot = snapshot
        self._parsed: dict[tuple[str, str, object], Any] = like._parsed if like else {}

    def has(self, path: str) -> bool:
        """Whether it is a regular tracked file. A symlink is never followed."""
        return self.snapshot.has_file(path) and self.snapshot.under(path)[path].is_file

    def named(self, wanted: Callable[[str], object]) -> list[str]:
        """The project's own files whose name, without its folder, is wanted; shallowest first."""
        paths = (path for name, paths in self._by_name.items() if wanted(name) for path in paths)
        own = (path for path in paths if not is_vendored(path))
        return sorted(own, key=lambda path: (path.count("/"), path))

    def parsed(self, path: str, parse: Callable[[str, str], T]) -> T:
        """What `parse` makes of a file's path and text. It may raise FormatError."""
        entry = self.snapshot.under(path)[path]
        if (key := (path, entry.oid, parse)) not in self._parsed:
            content = self.snapshot.read(path, entry)
            if len(content) > MAX_BYTES:
                raise UnreadableError(f"{path} is larger than {MAX_BYTES >> 20} MiB")
            self._parsed[key] = parse(path, text_of(content, path))
        found: T = self._parsed[key]
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path, entry in self.snapshot.under(ROOT).items():
            if entry.is_file:
                by_name[path.rpartition("/")[2]].append(path)
        return by_name
