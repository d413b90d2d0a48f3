"""How alike two sets of words or lines are, when only a few bytes are kept of each."""

import re
from collections.abc import Iterable
from zlib import crc32

SKETCH_SIZE = 24
RELATED = 0.5
"""Code that shares more than this is taken for the same code, edited."""
MARKS = re.compile(r"(?:[0-9a-f]{4}){0,64}")


def mark(text: str) -> str:
    return f"{crc32(text.encode(errors='backslashreplace')) & 0xFFFF:04x}"


def split(marks: str) -> list[str]:
    return [marks[start : start + 4] for start in range(0, len(marks), 4)]


def sketch(texts: Iterable[str]) -> str:
    """The lowest marks: a sample that two sets draw in the same way."""
    return "".join(sorted(set(map(mark, texts)))[:SKETCH_SIZE])


def between(one: str, other: str) -> float:
    """An estimate of the share that two sketched sets have in common (Dice), from 0 to 1."""
    left, right = set(split(one)), set(split(other))
    sample = sorted(left | right)[:SKETCH_SIZE]
    shared = len(left.intersection(right, sample))
    return 2 * shared / (len(sample) + shared) if sample else 0.0
