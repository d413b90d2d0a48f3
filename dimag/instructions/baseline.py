"""When a detail was written: the first commit of the unbroken line of versions that have it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import chain
from math import ceil
from typing import NamedTuple

from dimag.git import changes, file_history, trees
from dimag.git.file_history import FileVersion
from dimag.git.snapshot import Snapshot
from dimag.markdown.files import is_for_agents, is_markdown
from dimag.model.decoding import text_of
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.values import Oid

_BLOCK_START = re.compile(r"\n(?=[ \t>]*(?:\n|[-*+|#] |\d+[.)] ))")
_MARKUP = re.compile(r"[`*\\]|(?<!\w)_+(?=[^\W_])|(?<=[^\W_])_+(?!\w)|^[ \t]*>", re.M)
_MAX_HOPS, _MAX_OTHER_FILES = 8, 20
_MOST = 0.6
_FEW_BLOCKS = 500
"""Up to here, searching each version of a file is quicker than indexing it."""
_RUN = re.compile(r"[A-Za-z]+|[0-9]+|[^\x00-\x7f]")
# A number may touch letters, as in v2.5, python3.12 and 30s, and a word a version, as in go1.23.
_NUMBER_START, _NUMBER_END = re.compile(r"(?<![0-9])(?<!\d\.)"), re.compile(r"(?![0-9]|\.\d)")
_WORD_START = re.compile(r"(?<![A-Za-z0-9_-])(?<!\d\.)")
_WORD_END = re.compile(r"(?![A-Za-z_]|\d(?!\.\d)|\.\d)")
_STEM = re.compile(r"[\u2e80-\ud7af]{2}|\b(?!(?:the|and|for|are|our)\b)[^\W\d_]{3,4}")


class Baseline(NamedTuple):
    commit: Oid
    path: str
    """The file that had it then."""


class _Loss(NamedTuple):
    """What an edit took out of a Markdown file."""

    before: Oid
    path: str
    lines: "Wording"


class Wording:
    """One version of a file, whatever its wrapping and emphasis."""

    def __init__(self, text: str) -> None:
        self._blocks = [flattened(block) for block in _BLOCK_START.split(text)]
        self._whole = "\n".join(self._blocks)
        self._words = frozenset[str]().union(*map(_words_in, self._blocks))

    def has(self, key: Sequence[str]) -> bool:
        """Whether one paragraph, item or row has all these words."""
        if len(key) == 1 and key[0].isalpha() and key[0].isascii():
            return key[0] in self._words
        if len(key) == 1 and len(self._blocks) <= _FEW_BLOCKS:
            return _has_whole(self._whole, key[0])
        return any(True for _ in self._having(key))

    def resembles(self, sentence: str) -> bool:
        """Whether one of its blocks has most of the words of a sentence."""
        words = set(_words_in(flattened(sentence)))
        most = len(words) * _MOST
        # Such a block cannot lack all of the rarest ones.
        rarest = sorted((self._by_word.get(it, []) for it in words), key=len)
        blocks = chain(*rarest[: len(words) - ceil(most) + 1])
        return not words or any(len(words.intersection(_words_in(it))) >= most for it in blocks)

    def stems_beside(self, key: Sequence[str]) -> list[frozenset[str]]:
        """How the other words start, in each block that has all of these."""
        own = _stems_in(" ".join(key))
        return [_stems_in(block) - own for block in self._having(key)]

    def _having(self, key: Sequence[str]) -> Iterator[str]:
        blocks, parts = self._blocks, [flattened(it) for it in key]
        if len(blocks) > _FEW_BLOCKS:
            runs = (run for part in parts for run in _RUN.findall(part))
            blocks = min((self._by_run.get(run, []) for run in runs), key=len, default=blocks)
        else:
            for part in parts:
                blocks = [it for it in blocks if part in it] if part in self._whole else []
        return (it for it in blocks if all(_has_whole(it, part) for part in key))

    @cached_property
    def _by_run(self) -> dict[str, list[str]]:
        return _indexed(self._blocks, _RUN.findall)

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        return _indexed(self._blocks, _words_in)


def _indexed(blocks: list[str], terms: Callable[[str], list[str]]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for block in dict.fromkeys(blocks):
        for term in set(terms(block)):
            found[term].append(block)
    return found


# The versions of a file share most of their blocks.
@lru_cache(maxsize=4096)
def flattened(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split())


@lru_cache(maxsize=4096)
def _words_in(block: str) -> list[str]:
    return re.findall(r"(?<![\w-])\w+", block, re.ASCII)


@lru_cache(maxsize=4096)
def _stems_in(text: str) -> frozenset[str]:
    return frozenset(_STEM.findall(flattened(text).lower()))


def _has_whole(block: str, part: str) -> bool:
    """A pattern for each part would take longer to compile than the search takes."""
    text = flattened(part)
    start = _NUMBER_START if part[:1].isdigit() else _WORD_START
    end = _NUMBER_END if part[-1:].isdigit() else _WORD_END
    at = block.find(text)
    while at >= 0 and not (start.match(block, at) and end.match(block, at + len(text))):
        at = block.find(text, at + 1)
    return at >= 0


class Baselines:
    def __init__(self, today: Snapshot, edited: Iterable[str]) -> None:
        """`edited` has the files that differ from HEAD."""
        self._repo = today.repo
        self._today = today
        self._edited = list(edited)
        self._versions: dict[tuple[Oid, str], dict[Oid, FileVersion]] = {}
        self._wordings: dict[Oid | None, Wording] = {}
        self._losses: dict[Oid | None, list[_Loss]] = {}

    def of(self, key: Sequence[str], path: str) -> Baseline | None:
        """None if it is not committed yet."""
        head = self._repo.head
        return self._first(lambda it: it.has(key), path, head) if head else None

    def of_wording(
        self, key: Sequence[str], sentence: str, path: str, now: Wording
    ) -> Baseline | None:
        """As `of`, but only as far back as it stood among much the same words."""
        # The sentence of a table's row has the titles too, which its line does not.
        stems = _stems_in(sentence) & frozenset[str]().union(*now.stems_beside(key))
        if not (stems and self._repo.head):
            return self.of(key, path)

        @cache
        def is_alike(then: Wording) -> bool:
            blocks = then.stems_beside(key)
            return any(2 * len(stems & it) > min(len(stems), len(it)) for it in blocks)

        return self._first(is_alike, path, self._repo.head)

    def latest(self, path: str) -> Baseline | None:
        """The commit that last changed a file."""
        versions = self._versions_of(path, self._repo.head) if self._repo.head else {}
        return next((Baseline(commit, path) for commit in versions), None)

    def before_the_move(
        self, key: Sequence[str], sentence: str, baseline: Baseline
    ) -> Baseline | None:
        """Where it was written, if it only came here from another file, as by a rename."""
        found = None
        for _ in range(_MAX_HOPS):
            if not (earlier := self._taken_out(key, sentence, baseline.commit)):
                break
            found = baseline = earlier
        return found

    def moved_here(self, key: Sequence[str], sentence: str) -> Baseline | None:
        """For an uncommitted line: where it was written, if that is another edited file."""
        return self._taken_out(key, sentence, None)

    def _taken_out(self, key: Sequence[str], sentence: str, commit: Oid | None) -> Baseline | None:
        if commit not in self._losses:
            self._losses[commit] = self._lost_in(commit)
        losses = self._losses[commit]
        having = (it for it in losses if it.lines.has(key) and it.lines.resembles(sentence))
        firsts = (self._first(lambda then: then.has(key), it.path, it.before) for it in having)
        return next(firsts, None)

    def _versions_of(self, path: str, tip: Oid) -> dict[Oid, FileVersion]:
        if (tip, path) not in self._versions:
            self._versions[tip, path] = file_history.versions(self._repo, tip, path)
        return self._versions[tip, path]

    def _first(self, has_it: Callable[[Wording], bool], path: str, tip: Oid) -> Baseline | None:
        versions, first = self._versions_of(path, tip), None
        candidates = list(versions)[:1]
        while version := next(
            (it for it in map(versions.get, candidates) if it and has_it(self._wording(it.blob))),
            None,
        ):
            first, candidates = Baseline(version.commit, path), version.earlier
        return first

    def _wording(self, blob: Oid | None) -> Wording:
        if blob not in self._wordings:
            self._wordings[blob] = Wording(self._text(blob))
        return self._wordings[blob]

    def _text(self, blob: Oid | None) -> str:
        with suppress(UnreadableError, FormatError):
            return text_of(self._repo.objects.read(blob), blob) if blob else ""
        return ""

    def _lost_in(self, commit: Oid | None) -> list[_Loss]:
        """In a commit, or with None in the edits that are not committed."""
        repo = self._repo
        paths = changes.touched(repo, commit) if commit else self._edited
        parent = trees.first_parent(repo.objects, commit) if commit and paths else repo.head
        if not parent:
            return []
        # The files for agents come first, since a commit may touch a whole manual too.
        chosen = sorted(filter(is_markdown, paths), key=lambda it: not is_for_agents(it))
        losses = []
        for path in chosen[:_MAX_OTHER_FILES]:
            before = self._text(file_history.blob_at(repo, parent, path))
            after = (
                self._text(file_history.blob_at(repo, commit, path)) if commit else self._now(path)
            )
            kept = set(_BLOCK_START.split(after))
            lost = (block for block in _BLOCK_START.split(before) if block not in kept)
            losses.append(_Loss(parent, path, Wording("\n\n".join(lost))))
        return losses

    def _now(self, path: str) -> str:
        with suppress(UnreadableError, FormatError):
            if entry := self._today.under(path).get(path):
                return text_of(self._today.read(path, entry), path)
        return ""
