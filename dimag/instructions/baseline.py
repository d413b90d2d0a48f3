"""When a detail was written: the first commit of the unbroken line of versions that have it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from dimag.git import changes, file_history, trees
from dimag.git.file_history import FileVersion
from dimag.git.repository import Repository
from dimag.markdown.files import is_markdown
from dimag.model.decoding import text_of
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.values import Oid

_BLOCK_START = re.compile(r"\n(?=[ \t>]*(?:\n|[-*+|#] |\d+[.)] ))")
_MARKUP = re.compile(r"[`*\\]|(?<!\w)_+(?=[^\W_])|(?<=[^\W_])_+(?!\w)|^[ \t]*>", re.M)
_MAX_HOPS, _MAX_OTHER_FILES = 8, 40


class Baseline(NamedTuple):
    commit: Oid
    path: str
    """The file that had it then."""


class Wording:
    """One version of a file, whatever its wrapping and emphasis."""

    def __init__(self, text: str) -> None:
        self._blocks = [flattened(block) for block in _BLOCK_START.split(text)]
        self._whole = "\n".join(self._blocks)

    def has(self, key: Sequence[str]) -> bool:
        """Whether one paragraph, item or row has all these words."""
        patterns = [_whole_word(part) for part in key]
        if not all(pattern.search(self._whole) for pattern in patterns):
            return False
        return len(key) == 1 or any(
            all(it.search(block) for it in patterns) for block in self._blocks
        )


def flattened(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split())


@cache
def _whole_word(part: str) -> re.Pattern[str]:
    text = re.escape(flattened(part))
    return re.compile(rf"{text}(?<![A-Za-z0-9_-]{text})(?<!\d\.{text})(?![A-Za-z0-9_]|\.\d)")


class Baselines:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._versions: dict[tuple[Oid, str], dict[Oid, FileVersion]] = {}
        self._wordings: dict[Oid | None, Wording] = {None: Wording("")}
        self._changed: dict[Oid, tuple[Oid | None, list[str]]] = {}

    def of(self, key: Sequence[str], path: str) -> Baseline | None:
        """None if it is not committed yet."""
        head = self._repo.head
        return self._first(key, path, head) if head else None

    def latest(self, path: str) -> Baseline | None:
        """The commit that last changed a file."""
        versions = self._versions_of(path, self._repo.head) if self._repo.head else {}
        return next((Baseline(commit, path) for commit in versions), None)

    def before_the_move(self, key: Sequence[str], baseline: Baseline) -> Baseline | None:
        """Where it was written, if it only came here from another file, as by a rename."""
        found = None
        for _ in range(_MAX_HOPS):
            parent, others = self._before(baseline.commit)
            if not (parent and (earlier := self._among(key, others, parent))):
                break
            found = baseline = earlier
        return found

    def _among(self, key: Sequence[str], paths: list[str], commit: Oid) -> Baseline | None:
        blobs = file_history.blobs_at(self._repo, [(commit, path) for path in paths])
        having = (path for path, blob in zip(paths, blobs, strict=True) if self._has(blob, key))
        return next((self._first(key, path, commit) for path in having), None)

    def moved_here(self, key: Sequence[str], deleted: list[str]) -> Baseline | None:
        """For an uncommitted line: where it was written, if that is a file that is now gone."""
        head = self._repo.head
        return self._among(key, [it for it in deleted if is_markdown(it)], head) if head else None

    def _versions_of(self, path: str, tip: Oid) -> dict[Oid, FileVersion]:
        if (tip, path) not in self._versions:
            self._versions[tip, path] = file_history.versions(self._repo, tip, path)
        return self._versions[tip, path]

    def _first(self, key: Sequence[str], path: str, tip: Oid) -> Baseline | None:
        versions, first = self._versions_of(path, tip), None
        candidates = list(versions)[:1]
        while version := next(
            (it for it in map(versions.get, candidates) if it and self._has(it.blob, key)), None
        ):
            first, candidates = Baseline(version.commit, path), version.earlier
        return first

    def _has(self, blob: Oid | None, key: Sequence[str]) -> bool:
        if blob not in self._wordings:
            assert blob
            self._wordings[blob] = self._wordings[None]
            with suppress(UnreadableError, FormatError):
                self._wordings[blob] = Wording(text_of(self._repo.objects.read(blob), blob))
        return self._wordings[blob].has(key)

    def _before(self, commit: Oid) -> tuple[Oid | None, list[str]]:
        """Its parent, and the Markdown files that it changed."""
        if commit not in self._changed:
            paths = list(filter(is_markdown, changes.touched(self._repo, commit)))
            parent = trees.first_parent(self._repo.objects, commit) if paths else None
            self._changed[commit] = parent, paths[:_MAX_OTHER_FILES]
        return self._changed[commit]
