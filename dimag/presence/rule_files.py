"""The files that an imported rule may stand in now, and how it stands to them."""

import posixpath
from contextlib import suppress
from typing import NamedTuple

from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.markdown import files
from dimag.markdown.files import Source
from dimag.model.errors import DimError
from dimag.model.evidence import HISTORY, Input
from dimag.model.imported import Presence, letters
from dimag.model.memory import Memory
from dimag.model.paths import is_inside
from dimag.model.values import Json, digest
from dimag.presence.arrival import Arrivals
from dimag.presence.wording import Statement, Statements
from dimag.store.check_store import CheckStore

_KIN = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "AGENT.md", ".cursorrules")


def inputs(memory: Memory, presence: Presence) -> list[Input]:
    """All that a rule's presence rests on."""
    origin = memory.origin
    if origin is None or origin.is_outside:
        return []
    if presence.file == origin.file:
        return [Input("file", origin.file)]
    kin = (posixpath.join(posixpath.dirname(origin.file), name) for name in _KIN)
    return [*(Input("file", it) for it in (origin.file, *presence.sought_in, *kin)), *HISTORY]


class _Home(NamedTuple):
    files: list[Statements]
    exists: bool = True
    was_here: bool = True
    """This history has had the file."""
    is_elsewhere: bool = False
    """Another line of history has the file, and this one never did."""


class RuleFiles:
    def __init__(self, context: CheckContext, cache: CheckStore) -> None:
        self._context = context
        self._repo = context.repo
        self._cache = cache
        self._arrivals = Arrivals(context, cache)
        self._known: dict[str, _Home] = {}

    def presence(self, memory: Memory) -> Presence:
        origin = memory.origin
        assert origin
        if origin.is_outside:
            return Presence()
        if origin.file not in self._known:
            self._known[origin.file] = self._find(origin.file)
        home = self._known[origin.file]
        paths = [file.source.path for file in home.files]
        for file in home.files:
            if found := file.of(memory):
                first, last = min(it.first for it in found), max(it.last for it in found)
                return Presence(
                    file=file.source.path,
                    line=first,
                    moot=_moot(memory, found),
                    lines=file.lines[first - 1 : last],
                    is_outline=all(it.is_outline for it in found),
                    sought_in=paths,
                )
        arrivals = self._arrivals
        if home.exists:
            has_left = not arrivals.is_from_elsewhere(memory) or any(
                arrivals.was_ever_in(path, memory) for path in {origin.file, *paths}
            )
            return Presence(not memory.follows_its_file, has_left=has_left, sought_in=paths)
        # One whose file was deleted lives on in dim, as does one from a file that git never had.
        is_here = home.was_here or not (home.is_elsewhere or arrivals.is_from_elsewhere(memory))
        return Presence(not origin.has_heir and (is_here or not memory.follows_its_file))

    def _find(self, path: str) -> _Home:
        try:
            if own := self._read(path):
                return _Home(own)
            new_path, was_here, is_elsewhere = self._fate(path)
            if new_path and (renamed := self._read(new_path)):
                return _Home(renamed)
        except DimError:
            return _Home([], exists=False)  # What cannot be read retires nothing.
        kin = []
        for name in _KIN:  # Before a rename, an older checkout has it under another usual name.
            with suppress(DimError):
                kin += self._read(posixpath.join(posixpath.dirname(path), name))
        return _Home(kin, False, was_here, is_elsewhere)

    def _fate(self, path: str) -> tuple[str | None, bool, bool]:
        """Of a file that is not on disk: its new path, and whether this or other history has it."""
        repo, head = self._repo, self._repo.head
        if not is_inside(path):
            return None, True, False
        if not head or self._context.at(head).tracks(path):
            return renames.renamed(path, self._context), True, False

        def ask() -> Json:
            if changes.last_changes(repo, head, [path], 1):
                return [renames.renamed(path, self._context), True, False]
            return [None, False, changes.is_in_any_history(repo, path)]

        new_path, was_here, is_elsewhere = self._cache.derived(("file", path), digest(head), ask)
        return new_path, was_here, is_elsewhere

    def _read(self, path: str) -> list[Statements]:
        """A file and those that it imports."""
        real = files.real_file(self._repo.root / path, self._repo)
        if not real:
            return []
        sources = files.with_imports(real, self._repo, set()) or [Source(path, "", real)]
        return [Statements(source, self._cache) for source in sources]


def _moot(memory: Memory, found: list[Statement]) -> frozenset[str]:
    """The sample of code below a rule can be mended on its own, and any line can be silenced."""
    said = [it.mentions for it in found]
    if memory.origin and memory.origin.is_reworded and any(said):
        return frozenset()  # Its evidence goes with the new wording, as after a re-anchoring.
    return frozenset(
        piece.digest
        for piece in memory.evidence
        if piece.label and not any(letters(piece.label) in text for text in said)
    )
