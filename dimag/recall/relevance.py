"""How well each memory answers a query, and whether any answers it at all."""

from statistics import fmean
from typing import NamedTuple

from dimag.model.memory import Kind, Memory
from dimag.model.values import MemoryId
from dimag.model.words import query_words
from dimag.recall import semantic
from dimag.recall.terms import STEERING, one_for_each_stem, rarity, stems_of_each
from dimag.session import Session

# With the model, a score is a cosine less that of the average memory, plus a bonus for words.
# `scripts/measure_recall.py` shows what a change to these does.
_WORD_BONUS = 0.3
_GOOD = 0.275
"""What the best memory has to score for the query to have an answer."""
_FAMILIAR = 0.1
"""How much less is enough if every word of the query is in some memory."""
_FAIR = 1 / 3
"""The share of the best score that the others then need."""
_MAX_AVERAGE = 0.1
"""In a small store, or one on a single subject, the average memory may itself be an answer."""


class Relevance(NamedTuple):
    scores: dict[MemoryId, float]
    """Higher is better. Poor matches have one too."""
    answers: list[Memory]
    """Best first; none if even the best is poor."""


class _WordMatch(NamedTuple):
    memory: Memory
    words: int
    share: float
    """Of the query, where rare words count for more."""


def relevance(
    session: Session, query: str, most: int | None, kind: Kind | None = None, refuted: bool = False
) -> Relevance:
    """At least the `most` best are scored, or with None all. No evidence is run."""
    words = one_for_each_stem(query_words(query))
    if not words:
        return Relevance({}, [])
    total, having = session.index.frequencies(words)
    weights = {word: rarity(having[word], total) for word in words}
    whole = sum(weights.values())
    matches = [
        _WordMatch(memory, len(found), sum(sorted(weights[word] for word in found)) / whole)
        for memory, found in _hits(session, words, most, kind, refuted)
    ]
    # That no memory says "add" or "fix" does not make a task foreign.
    telling = [word for word in words if having[word] or word not in STEERING]
    familiarity = fmean([having[word] > 0 for word in telling] or [0])
    if (near := semantic.cosines(session, query)) is None:
        return _by_words(matches, familiarity)
    all_but_the_best = sorted(cosine for _, cosine in near)[:-1]
    average = min(fmean(all_but_the_best or [0]), _MAX_AVERAGE)
    eligible = [
        (memory, cosine - average)
        for memory, cosine in near
        if kind in (None, memory.kind) and (refuted or not memory.refuted)
        if session.presence(memory).applies
    ]
    return _by_meaning(eligible, matches, len(words), familiarity)


def _hits(
    session: Session, words: list[str], most: int | None, kind: Kind | None, refuted: bool
) -> list[tuple[Memory, list[str]]]:
    hits = session.index.search(words, most or -1, kind=kind, refuted=refuted)
    if len(hits) == most and not all(session.presence(memory).applies for memory, _ in hits):
        # Rules that have left their file must not crowd out those that apply.
        hits = session.index.search(words, -1, kind=kind, refuted=refuted)
    return [hit for hit in hits if session.presence(hit[0]).applies][:most]


def _by_words(matches: list[_WordMatch], familiarity: float) -> Relevance:
    """One word in common is chance, if the memories have never heard of most of the query."""
    scores = {match.memory.id: match.words + match.share for match in matches}
    ranked = sorted((match.memory for match in matches), key=lambda it: -scores[it.id])
    if familiarity >= 0.5 or any(match.words > 1 for match in matches):
        return Relevance(scores, ranked)
    # Unless that word is all that the claim says.
    claims = stems_of_each([memory.claim for memory in ranked])
    return Relevance(scores, [it for it, said in zip(ranked, claims, strict=True) if len(said) < 2])


def _by_meaning(
    near: list[tuple[Memory, float]], matches: list[_WordMatch], words: int, familiarity: float
) -> Relevance:
    # A lone word out of several is as often a coincidence, and the model has seen it already.
    bonus = {it.memory.id: _WORD_BONUS * it.share for it in matches if it.words >= min(2, words)}
    exact = {it.memory.id for it in matches if it.words == words}
    scores = {memory.id: nearness + bonus.get(memory.id, 0) for memory, nearness in near}
    # The model does not see scope or evidence, and makes little of a name that is new to it.
    scores |= {key: max(scores[key], _WORD_BONUS) for key in exact & scores.keys()}
    best = max(scores.values(), default=0)
    if best < _GOOD - _FAMILIAR * familiarity:
        return Relevance(scores, [])
    answers = [it for it, _ in near if it.id in exact or scores[it.id] >= _FAIR * best]
    return Relevance(scores, sorted(answers, key=lambda it: -scores[it.id]))
