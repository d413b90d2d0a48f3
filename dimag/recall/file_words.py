"""Which memories speak of the same things as some files."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from dimag.git.snapshot import Snapshot
from dimag.model.errors import UnreadableError
from dimag.model.memory import Memory
from dimag.model.values import MemoryId
from dimag.model.words import content_words
from dimag.recall.terms import rarity, stems_of_each

_MAX_FILES, _MAX_BYTES = 20, 20_000
_PATH_WEIGHT = 3
"""A word of a path says what a whole file is about."""


def relevance_to_files(
    memories: Sequence[Memory], paths: Sequence[str], snapshot: Snapshot
) -> dict[MemoryId, float]:
    """By the rare words that a claim shares with their paths and content."""
    texts = [" ".join(paths), " ".join(_contents(paths, snapshot))]
    in_paths, in_content, *claims = stems_of_each([*texts, *(it.claim for it in memories)])
    emphasis = dict.fromkeys(in_content, 1) | dict.fromkeys(in_paths, _PATH_WEIGHT)
    having = Counter(stem for claim in claims for stem in claim)
    weights = {it: rarity(n, len(claims)) * emphasis.get(it, 0) for it, n in having.items()}
    return {
        # A long claim shares more words by chance.
        memory.id: sum(weights[stem] for stem in claim) / math.sqrt(len(claim) or 1)
        for memory, claim in zip(memories, claims, strict=True)
    }


def telling_words(paths: Sequence[str], snapshot: Snapshot, most: int) -> dict[str, int]:
    """With their weights: those of the paths, and then the longest of the content."""
    in_content = sorted(content_words(" ".join(_contents(paths, snapshot))), key=len, reverse=True)
    in_paths = dict.fromkeys(content_words(" ".join(paths))[:most], _PATH_WEIGHT)
    return dict.fromkeys(in_content[: most - len(in_paths)], 1) | in_paths


def _contents(paths: Sequence[str], snapshot: Snapshot) -> Iterator[str]:
    for path, entry in islice(snapshot.matching(paths[:_MAX_FILES]).items(), _MAX_FILES):
        with suppress(UnreadableError):
            start = snapshot.read(path, entry)[:_MAX_BYTES] if entry.is_file else b""
            if b"\0" not in start:
                yield start.decode(errors="replace")
