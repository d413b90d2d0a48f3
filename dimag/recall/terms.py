"""Words as search compares them: one for each stem, and weighing more the rarer they are."""

import math
from collections.abc import Iterable, Sequence

from dimag.model.memory import Memory
from dimag.model.words import content_words
from dimag.store.stems import stems

# Words that steer an agent, whatever the work is.
STEERING = (
    "add agree ahead all already always anything awesome back bad better branch bug build change "
    "check code commit continue cool correct done else error everything explain fail failure file "
    "fine finish first fix get give go good got great hello help hey hi idea implement instead "
    "issue keep know last let like line list ll look m make mean move need never new next nice "
    "nope nothing ok okay one pass perfect problem proceed pull push put re read really remove "
    "rerun retry review right run same see seem show something sorry sound start step stop suite "
    "sure take tell test thank thing think time try undo update ve wait want way well work write "
    "wrong yeah yep yes"
).split()


def rarity(having: int, total: int) -> float:
    """BM25's weight for a word that so many of the memories have."""
    # Among very few, a word that none has would outweigh all those that one has.
    return math.log(1 + (max(total, 10) - having + 0.5) / (having + 0.5))


def one_for_each_stem(words: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for word, stem in stems(words).items():
        first.setdefault(stem, word)
    return list(first.values())


def stems_of_each(texts: Sequence[str]) -> list[list[str]]:
    """The stems of the content words of each text, in order and each once."""
    split = [content_words(text) for text in texts]
    stem = stems(word for words in split for word in words)
    return [list(dict.fromkeys(stem[word] for word in words)) for words in split]


def subject_text(memory: Memory) -> str:
    """All that says what it is about."""
    return " ".join([memory.claim, *memory.paths, *memory.symbols])
