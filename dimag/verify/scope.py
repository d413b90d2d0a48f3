"""Which memories have something to say about given files."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from dimag.evidence import registry
from dimag.git.snapshot import Snapshot
from dimag.model.errors import UnreadableError
from dimag.model.evidence import Evidence
from dimag.model.memory import Memory
from dimag.model.paths import (
    ROOT,
    excluded,
    fixed_part,
    included,
    is_under,
    matcher,
    may_match_below,
    wanted,
    with_their_folders,
)
from dimag.model.values import MemoryId
from dimag.session import Session

_MAX_FILES_SEARCHED = 200
_SYMBOLS, _ANY_EDIT = "/symbols", "/any edit"
"""Subjects that are no paths: for a scope of symbols alone, and for a check that names no file."""
_ELSEWHERE = "/elsewhere"
"""The subject of a memory that may be about other files at another commit."""


def subjects(memory: Memory) -> set[str]:
    """Places that hold every file that it is about, or that could break it."""
    found = {*(included(memory.paths) if memory.paths else ())}
    found |= {_SYMBOLS} if memory.symbols and not memory.paths else set()
    found |= {_ELSEWHERE} if memory.provenance.landings else set()
    for piece in memory.evidence:
        found.update(cited := registry.paths(piece))
        if piece.runs_in(deep=False) and not (piece.is_command and cited):
            found.update(_read_by(piece, memory) or [_ANY_EDIT])
    return {posixpath.normpath(fixed_part(it)) for it in found}


def may_break(memory: Memory, paths: Sequence[str]) -> bool:
    """Whether an edit of these files could make its cheap evidence fail."""
    return any(
        matcher(glob)(path)
        for piece in memory.evidence
        if piece.runs_in(deep=False)
        for glob in _read_by(piece, memory) or [ROOT]
        for path in paths
    )


def _read_by(piece: Evidence, memory: Memory) -> Sequence[str]:
    # Most evidence names its paths, and telling so takes no import of its type.
    named = wanted(piece.traits.reads(piece.payload))
    return named or ((registry.paths(piece) or memory.paths) if piece.is_command else ())


def near(session: Session, paths: Sequence[str], *, edited: bool = False) -> set[MemoryId] | None:
    """Every memory that may be about these paths or, if they are `edited`, be broken by that.

    Those that are only about the whole repository are left out. None if all have to be tried.
    """
    watchlist, tops = session.checks.watchlist, {posixpath.normpath(fixed_part(it)) for it in paths}
    mark = watchlist.mark()
    new = session.index.changed_since(mark["memories"]) if mark and ROOT not in tops else None
    if new is None:
        return None
    places = {*with_their_folders(tops), _ANY_EDIT if edited else _SYMBOLS}
    places |= {_ELSEWHERE} if mark["files"]["head"] != session.repo.head else set()
    found = {*new, *watchlist.awake(session.now, untold=False), *watchlist.about(places, tops)}
    return found if watchlist.has_mark() else None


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
