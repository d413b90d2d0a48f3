"""When a detail was written: the first commit of the unbroken line of versions that have it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from dimag.git import changes, file_history, trees
from dimag.git.file_history import FileVersion
from dimag.git.repository import Repository
from dimag.markdown.files import is_for_agents, is_markdown
from dimag.model.decoding import text_of
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.values import Oid

_BLOCK_START = re.compile(r"\n(?=[ \t>]*(?:\n|[-*+|#] |\d+[.)] ))")
_MARKUP = re.compile(r"[`*\\]|(?<!\w)_+(?=[^\W_])|(?<=[^\W_])_+(?!\w)|^[ \t]*>", re.M)
_MAX_HOPS, _MAX_OTHER_FILES = 8, 20


class Baseline(NamedTuple):
    commit: Oid
    path: str
    """The file that had it then."""


class _Markdown(NamedTuple):
    commit: Oid
    path: str
    blob: Oid | None


class Wording:
    """One version of a file, whatever its wrapping and emphasis."""

    def __init__(self, text: str) -> None:
        self._blocks = [flattened(block) for block in _BLOCK_START.split(text)]
        self._whole = "\n".join(self._blocks)
        self._words = set(re.findall(r"(?<![\w-])\w+", self._whole, re.ASCII))

    def has(self, key: Sequence[str]) -> bool:
        """Whether one paragraph, item or row has all these words."""
        if len(key) == 1 and key[0].isalpha() and key[0].isascii():
            return key[0] in self._words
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
    after = "[0-9]" if part[-1:].isdigit() else "[A-Za-z0-9_]"  # As in 30s.
    before = "0-9" if part[:1].isdigit() else "A-Za-z0-9_-"  # As in v2.5 and python3.12.
    return re.compile(rf"{text}(?<![{before}]{text})(?<!\d\.{text})(?!{after}|\.\d)")


class Baselines:
    def __init__(self, repo: Repository, edited: Iterable[str]) -> None:
        """`edited` has the files that differ from HEAD."""
        self._repo = repo
        self._uncommitted = self._markdown(repo.head, edited)
        self._versions: dict[tuple[Oid, str], dict[Oid, FileVersion]] = {}
        self._wordings: dict[Oid | None, Wording] = {None: Wording("")}
        self._changed: dict[Oid, list[_Markdown]] = {}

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
            if not (earlier := self._among(key, self._before(baseline.commit))):
                break
            found = baseline = earlier
        return found

    def moved_here(self, key: Sequence[str]) -> Baseline | None:
        """For an uncommitted line: where it was written, if that is another edited file."""
        return self._among(key, self._uncommitted)

    def _among(self, key: Sequence[str], files: list[_Markdown]) -> Baseline | None:
        having = (it for it in files if self._has(it.blob, key))
        return next((self._first(key, it.path, it.commit) for it in having), None)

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

    def _before(self, commit: Oid) -> list[_Markdown]:
        """The Markdown files that a commit changed, as they were before it."""
        if commit not in self._changed:
            paths = changes.touched(self._repo, commit)
            parent = trees.first_parent(self._repo.objects, commit) if paths else None
            self._changed[commit] = self._markdown(parent, paths)
        return self._changed[commit]

    def _markdown(self, commit: Oid | None, paths: Iterable[str]) -> list[_Markdown]:
        # The files for agents come first, since a commit may touch a whole manual too.
        chosen = sorted(filter(is_markdown, paths), key=lambda it: not is_for_agents(it))[
            :_MAX_OTHER_FILES
        ]
        if not commit:
            return []
        blobs = file_history.blobs_at(self._repo, [(commit, path) for path in chosen])
        return [_Markdown(commit, *it) for it in zip(chosen, blobs, strict=True)]
