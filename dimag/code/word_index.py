"""Which files have which words, for words that are known beforehand."""

import re
from collections.abc import Iterable

from dimag.model.values import Oid

WORD = re.compile(r"\w+", re.ASCII)
_LOWER_WORDS_ONLY = bytes(
    ord(chr(byte).lower() if WORD.match(chr(byte)) else " ") for byte in range(256)
)


class WordIndex:
    """One pass over a file answers for all the words, in every commit that has that content.

    It ignores letter case, so it names the files to look at and proves nothing itself.
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._expected = frozenset(word.lower().encode() for word in words)
        self._shared = {word: word for word in self._expected}  # One object for each, in all files.
        self._found: dict[Oid, tuple[bytes, ...]] = {}

    def key(self, word: str) -> bytes | None:
        """What to look it up by, if it is one of the words."""
        key = word.lower().encode(errors="replace")
        return key if key in self._expected else None

    def known(self, content_id: Oid) -> tuple[bytes, ...] | None:
        return self._found.get(content_id)

    def add(self, content_id: Oid, content: bytes) -> tuple[bytes, ...]:
        words = self._expected.intersection(content.translate(_LOWER_WORDS_ONLY).split())
        self._found[content_id] = found = tuple(map(self._shared.__getitem__, words))
        return found
