"""Whether an imported rule still stands in its file, as the work tree has it."""

import posixpath
import re
from contextlib import suppress
from typing import NamedTuple

from dimag import __version__
from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.markdown import files, prose
from dimag.markdown.files import Source
from dimag.model.errors import DimError
from dimag.model.imported import Origin, Presence, identity, rule_id
from dimag.model.memory import Memory
from dimag.model.paths import is_inside
from dimag.model.values import Json, digest
from dimag.store.check_store import CheckStore

_KIN = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "AGENT.md", ".cursorrules")


class _RuleFile(NamedTuple):
    path: str
    page: list[str]
    letters: str
    lines: dict[str, int]
    """Of each rule and each sentence, by its identity."""


class _Whereabouts(NamedTuple):
    files: list[_RuleFile]
    exists: bool = True
    is_elsewhere: bool = False
    """Another line of history has the file, and this one never did."""


class RuleFiles:
    def __init__(self, context: CheckContext, cache: CheckStore) -> None:
        self._context = context
        self._repo = context.repo
        self._cache = cache
        self._known: dict[str, _Whereabouts] = {}

    def presence(self, memory: Memory) -> Presence:
        origin = memory.origin
        assert origin
        if origin.file not in self._known:
            self._known[origin.file] = self._find(origin.file)
        found = self._known[origin.file]
        for file in found.files:
            if line := _line_of(memory, origin, file):
                return Presence(True, file.path, line, False, _moot(memory, file), file.page)
        is_gone = found.exists or found.is_elsewhere
        return Presence(not (is_gone and memory.follows_its_file), has_left=found.exists)

    def _find(self, path: str) -> _Whereabouts:
        try:
            if own := self._read(path):
                return _Whereabouts(own)
            new_path, is_elsewhere = self._fate(path) if is_inside(path) else (None, False)
            if new_path and (renamed := self._read(new_path)):
                return _Whereabouts(renamed)
        except DimError:
            return _Whereabouts([], exists=False)  # What cannot be read retires nothing.
        kin = []
        for name in _KIN:  # Before a rename, an older checkout has it under another usual name.
            with suppress(DimError):
                kin += self._read(posixpath.join(posixpath.dirname(path), name))
        return _Whereabouts(kin, False, is_elsewhere)

    def _fate(self, path: str) -> tuple[str | None, bool]:
        """Of a file that is not on disk: its new path, and whether it is only in other history."""
        repo, head = self._repo, self._repo.head
        if not head or self._context.at(head).tracks(path):
            return renames.renamed(path, self._context), False

        def ask() -> Json:
            was_here = bool(changes.last_changes(repo, head, path, 1))
            is_elsewhere = not was_here and changes.is_in_any_history(repo, path)
            return [renames.renamed(path, self._context) if was_here else None, is_elsewhere]

        new_path, is_elsewhere = self._cache.derived(("fate", path), digest(head), ask)
        return new_path, is_elsewhere

    def _read(self, path: str) -> list[_RuleFile]:
        """A file and those that it imports."""
        real = files.real_file(self._repo.root / path, self._repo)
        sources = list(files.with_imports(real, self._repo, set())) if real else []
        if real and not sources:
            return [_RuleFile(path, [], "", {})]
        return [_RuleFile(it.path, it.text.split("\n"), *self._cut(it)) for it in sources]

    def _cut(self, source: Source) -> tuple[str, dict[str, int]]:
        def cut() -> Json:
            from dimag.markdown import claims
            from dimag.markdown.cutting import rules_in

            lines: dict[str, int] = {}
            for rule in rules_in(source):
                in_context = claims.in_context(rule, is_decision=source.is_decision)
                for text in (rule.text, in_context, *prose.sentences(rule.text)):
                    lines.setdefault(identity(text), rule.line)
            return [_letters(source.text), lines]

        letters, lines = self._cache.derived(
            ("rules", source.path), digest(__version__, source.text), cut
        )
        return letters, lines


def _line_of(memory: Memory, origin: Origin, file: _RuleFile) -> int | None:
    if not origin.text:
        ids = (line for text, line in file.lines.items() if rule_id(origin.file, text) == memory.id)
        return next(ids, None)
    if line := file.lines.get(identity(origin.text)):
        return line
    # A sentence added to its paragraph moves the cuts, and leaves its own sentences standing.
    lines = [file.lines.get(identity(sentence)) for sentence in prose.sentences(origin.text)]
    return lines[0] if lines and all(lines) else None


def _moot(memory: Memory, file: _RuleFile) -> frozenset[str]:
    """A rule has evidence for the sample of code below it, which can be mended on its own."""
    return frozenset(
        piece.digest
        for piece in memory.evidence
        if piece.label
        and piece.label not in memory.claim
        and _letters(piece.label) not in file.letters
    )


def _letters(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", text)))
