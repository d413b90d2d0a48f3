"""What a user's prompt is about. Nobody asked for a search, so a doubtful match is none."""

import re

from dimag.model.memory import Memory
from dimag.model.words import content_words, names
from dimag.recall.terms import STEERING, rarity, stems_of_each, subject_text
from dimag.session import Session
from dimag.store.stems import stems

_FENCED = re.compile(r"(?s)```.*?(?:```|\Z)")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n")
_CODE_LINE = re.compile(r"(?m)^(?:(?: {4}|\t)(?!\s*[-*] ).*|.*(?:[;{}]|\):| = .*))$")
_MAX_CHARACTERS = 8_000
_MAX_WORDS, _CANDIDATES = 64, 100
_MIN_SHARE = 1 / 3
"""Of a sentence, for two words in common to be more than chance."""


def subjects(session: Session, prompt: str) -> list[tuple[Memory, float]]:
    """The memories that it is about, each with a score, best first."""
    half = _MAX_CHARACTERS // 2
    if len(prompt) > _MAX_CHARACTERS:
        # The request stands before or after what was pasted.
        middle = prompt[half:-half]
        prompt = prompt[:half] + ("\n```\n" if middle.count("```") % 2 else "\n") + prompt[-half:]
    stem = stems([*STEERING, *content_words(prompt)])
    steering = {stem[word] for word in STEERING}
    words = {stem[it]: it for it in content_words(prompt) if stem[it] not in steering}
    words = {key: word for key, word in words.items() if not word.isdigit()}
    if not words:
        return []
    total, having = session.index.frequencies(words.values())
    weights = {key: rarity(having[word], total) for key, word in words.items()}
    # Code has many words that say nothing of the request, so only its names count.
    spoken = _SENTENCE_END.split(_CODE_LINE.sub("", _FENCED.sub("\n", prompt)))
    sentences = [weights.keys() & found for found in stems_of_each(spoken)]
    said, named = set().union(*sentences), names(prompt)
    # A question spends a word on its verb: "how are prices stored?"
    is_terse = len(said) <= 1 + ("?" in prompt)

    known = [key for key, word in words.items() if having[word]]
    rarest = sorted(known, key=lambda key: (key not in said, -weights[key]))[:_MAX_WORDS]
    hits = session.index.search([words[it] for it in rarest], _CANDIDATES, kind=None, refuted=False)
    memories = [memory for memory, _ in hits]
    claims = stems_of_each([" ".join([it.claim, *it.symbols]) for it in memories])
    scored = []
    for memory, claim in zip(memories, claims, strict=True):
        subject = [it for it in claim if it not in steering]
        score = max(_in_common(it, subject, weights, is_terse=is_terse) for it in sentences)
        # A name is as telling as two words that no other memory has.
        score += 2 * rarity(1, total) * len(named & names(subject_text(memory)))
        if score:
            scored.append((memory, score))
    scored.sort(key=lambda it: -it[1])
    return [it for it in scored if 2 * it[1] >= scored[0][1]]


def _in_common(
    sentence: set[str], claim: list[str], weights: dict[str, float], *, is_terse: bool
) -> float:
    """The weight of the words that they share, or 0 if that could be chance."""
    shared = sentence.intersection(claim)
    weight = sum(sorted(weights[stem] for stem in shared))
    if len(shared) == 1:
        # All that the user asks about is what the claim starts with.
        return weight if is_terse and claim[0] in shared else 0
    share = weight / (sum(weights[stem] for stem in sentence) or 1)
    return weight if share * (len(shared) - 1) >= _MIN_SHARE else 0
