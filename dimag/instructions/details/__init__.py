"""One file for each sort of detail. Each has `find`, which reads a sentence and no code."""

from collections.abc import Iterator

from dimag.instructions.detail import Detail
from dimag.instructions.details import (
    commands,
    counts,
    dependencies,
    features,
    members,
    mentioned,
    operands,
    signatures,
    tasks,
    values,
    versions,
)
from dimag.instructions.mentions import Sentence

# Where two are about the same words, the earlier one speaks for both.
_SORTS = (
    mentioned,
    signatures,
    tasks,
    operands,
    commands,
    versions,
    dependencies,
    counts,
    values,
    members,
    features,
)


def details_in(sentence: Sentence) -> Iterator[Detail]:
    for sort in _SORTS:
        yield from sort.find(sentence)
