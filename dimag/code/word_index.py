"""Which files have which words, for words that are known beforehand."""

import re
from collections import defaultdict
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
        self._having: dict[bytes, list[Oid]] = defaultdict(list)
        self._read: set[Oid] = set()

    def key(self, word: str) -> bytes | None:
        """What to look it up by, if it is one of the words."""
        key = word.lower().encode(errors="replace")
        return key if key in self._expected else None

    def has_read(self, content_id: Oid) -> bool:
        return content_id in self._read

    def add(self, content_id: Oid, content: bytes) -> None:
        self._read.add(content_id)
        for word in self._expected.intersection(content.translate(_LOWER_WORDS_ONLY).split()):
            self._having[word].append(content_id)

    def having(self, key: bytes) -> list[Oid]:
        return self._having.get(key, [])
