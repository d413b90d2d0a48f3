"""What a claim says, as far as its words show, and how two claims stand to each other."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dimag.model.memory import Level, Memory
from dimag.model.words import content_words, words
from dimag.store.stems import stems

_NEGATION = re.compile(
    r"(?i)\b(?:never|not|no|none|nothing|cannot|\w+n['\u2019]t|avoid|without|banned|forbidden"
    r"|prohibited|disallowed|disabled?|instead of|rather than)\b"
)
_CLAUSE_END = re.compile(
    r"(?i)[;:,.](?:\s|$)|\s(?:but|so|because)\s|\s(?=without|instead of|rather)"
)
# These say how strongly a claim is meant, and not what about.
_EMPHASIS = frozenset("all allowed always enable enabled every may must need needs".split())
_NUMBERS = {
    word: str(number)
    for number, word in enumerate("zero one two three four five six seven eight nine ten".split())
}
_NUMBER = re.compile(rf"(?i)\d+(?:[.,:]\d+)*|\b(?:{'|'.join(_NUMBERS)})\b")
_NAME = re.compile(r"`[^`]+`|\"[^\"]+\"|\w+(?:[_./]\w+)+|(?<=[\w,] )[A-Z]\w+")
_OPPOSITES = ({"before", "after"}, {"on", "off"}, {"most", "least"}, {"above", "below"})
_SAME_SUBJECT, _SAME_WORDING = 0.6, 0.75


class Gist(NamedTuple):
    terms: list[str]
    """The stems of its content words, in order, without numbers and negations."""
    denied: set[str]
    """Those that stand only in negative clauses."""
    names: set[str]
    """Those that belong to code, a quotation or a proper name."""
    numbers: set[str]
    words: set[str]

    def overlap(self, other: "Gist") -> float:
        """From 0 to 1."""
        shared = set(self.terms) & set(other.terms)
        return 2 * len(shared) / (len(self.terms) + len(other.terms) or 1)

    def repeats(self, other: "Gist") -> bool:
        """Ask first whether it `contradicts` the other, which may take only one word."""
        return self.overlap(other) >= _SAME_WORDING and not self._has_another_subject(other)

    def contradicts(self, other: "Gist") -> bool:
        shared = set(self.terms) & set(other.terms)
        ours, theirs = set(self.terms) - shared, set(other.terms) - shared
        if not shared or self._has_another_subject(other):
            return False
        is_opposed = 2 * len(shared & (self.denied ^ other.denied)) >= len(shared)
        if self.overlap(other) >= _SAME_SUBJECT:
            if _differ(self.numbers, other.numbers):
                return True
            if any(_differ(self.words & pair, other.words & pair) for pair in _OPPOSITES):
                return True
            if is_opposed and not (ours and theirs and self.overlap(other) < _SAME_WORDING):
                # "Use tabs" and "Never use spaces" agree.
                return not (len(ours) == len(theirs) == 1)
        if is_opposed or self.denied & ours or other.denied & theirs:
            return False  # Two things can both be ruled out.
        # The same words but for a name, or but for what they end on.
        if ours and theirs and ours <= self.names and theirs <= other.names:
            return True
        return ours == {self.terms[-1]} and theirs == {other.terms[-1]}

    def _has_another_subject(self, other: "Gist") -> bool:
        """Each starts with a word that the other lacks, as in "Orders are…" and "Tickets are…"."""
        ours, theirs = set(self.terms) - set(other.terms), set(other.terms) - set(self.terms)
        return bool(ours and theirs) and (ours, theirs) == ({self.terms[0]}, {other.terms[0]})


def gists(memories: Sequence[Memory]) -> list[Gist]:
    texts = [text for memory in memories for text in (memory.claim, _plain(memory.claim))]
    stem = stems(word for text in texts for word in words(text))
    return [_gist(memory, stem) for memory in memories]


def _gist(memory: Memory, stem: dict[str, str]) -> Gist:
    def terms(text: str) -> list[str]:
        return [stem.get(it, it) for it in content_words(_plain(text)) if it not in _EMPHASIS]

    claim, denied, affirmed = memory.claim, set[str](), set[str]()
    # A guardrail may leave the "never" to its level.
    is_ban = memory.level is Level.NEVER and not _NEGATION.search(claim)
    for at, clause in enumerate(_CLAUSE_END.split(claim)):
        is_denied = _NEGATION.search(clause) or (is_ban and at == 0)
        (denied if is_denied else affirmed).update(terms(clause))
    return Gist(
        list(dict.fromkeys(terms(claim))),
        denied - affirmed,
        set(terms(" ".join(_NAME.findall(claim)))),
        {_NUMBERS.get(it.lower(), it.replace(",", "")) for it in _NUMBER.findall(claim)},
        set(words(claim)),
    )


def _plain(text: str) -> str:
    return _NUMBER.sub(" ", _NEGATION.sub(" ", text))


def _differ(ours: set[str], theirs: set[str]) -> bool:
    """One that only says more does not differ."""
    return bool(ours - theirs and theirs - ours)
