"""Which memories have something to say about given files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from dimag.evidence import registry
from dimag.git.snapshot import Snapshot
from dimag.model.errors import UnreadableError
from dimag.model.memory import Memory
from dimag.model.paths import (
    ROOT,
    excluded,
    fixed_part,
    included,
    is_under,
    matcher,
    may_match_below,
)

_MAX_FILES_SEARCHED = 200


class ScopeMatcher:
    """Some files or folders that someone is working on."""

    def __init__(self, paths: Sequence[str], snapshot: Snapshot) -> None:
        self.paths = paths
        self._snapshot = snapshot
        self._depths: dict[tuple[str, ...], int | None] = {}

    def closeness(self, memory: Memory) -> int | None:
        """None if it is out of scope, 0 if it is about the whole repository, more if closer."""
        cited = [path for piece in memory.evidence for path in registry.paths(piece)]
        own, left_out = included(memory.paths) if memory.paths else [], excluded(memory.paths)
        depths = [it for glob in (*own, *cited) if (it := self._depth(glob, left_out)) is not None]
        if not memory.paths and any(map(self._mentions, memory.symbols)):
            depths.append(10)
        return max(depths, default=None if memory.paths or memory.symbols else 0)

    def _depth(self, glob: str, left_out: Sequence[str]) -> int | None:
        if (key := (glob, *left_out)) not in self._depths:
            fixed, meant = fixed_part(glob), self._snapshot.as_meant(glob)
            paths = (
                path for path in self.paths if not any(self._covers(it, path) for it in left_out)
            )
            touches = any(self._overlaps(meant, path) for path in paths)
            self._depths[key] = (fixed.count("/") + (fixed != ROOT)) if touches else None
        return self._depths[key]

    def _covers(self, glob: str, path: str) -> bool:
        """Whether all that the path stands for fits the glob, as `docs` does `docs/**`."""
        return matcher(self._snapshot.as_meant(glob.removesuffix("/**") or glob))(path)

    def _overlaps(self, glob: str, path: str) -> bool:
        """Whether some file that the path stands for fits the glob."""
        fits, fixed, top = matcher(glob), fixed_part(glob), fixed_part(path)
        if fits(path) or is_under(fixed, path):
            return True
        if not (is_under(top, fixed) or is_under(fixed, top)) or self._snapshot.has_file(path):
            return False
        if any(map(fits, self._snapshot.matching([path]))):
            return True
        # A file may be about to be written there. A name with no extension is taken for a folder.
        is_folder = (self._snapshot.repo.root / path).is_dir() or "." not in path.rpartition("/")[2]
        return is_folder and may_match_below(glob, path)

    def _mentions(self, symbol: str) -> bool:
        return re.split(r"[.:]", symbol.removesuffix("()"))[-1].encode() in self._words

    @cached_property
    def _words(self) -> set[bytes]:
        words = set()
        files = list(self._snapshot.matching(self.paths).items()) if self.paths else []
        for path, entry in files[:_MAX_FILES_SEARCHED]:
            with suppress(UnreadableError):
                words |= set(
                    re.findall(rb"\w+", self._snapshot.read(path, entry) if entry.is_file else b"")
                )
        return words
