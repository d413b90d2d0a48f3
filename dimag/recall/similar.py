"""The memories that a new one repeats or may contradict."""

from typing import NamedTuple

from dimag.model import paths
from dimag.model.evidence import Evidence
from dimag.model.memory import Memory
from dimag.model.traits import Tier, split_place
from dimag.model.words import query_words, searchable
from dimag.recall.gist import gists
from dimag.session import Session

_MOST, _CANDIDATES = 3, 50


class Similar(NamedTuple):
    """The closest first. No memory is in both lists."""

    duplicates: list[Memory]
    contradictions: list[Memory]


def similar(session: Session, memory: Memory) -> Similar:
    """Among those that apply here. The memory need not be stored, and no evidence is run."""
    others = _candidates(session, memory)
    ours, *theirs = gists([memory, *others])
    duplicates, contradictions = [], []
    for other, said in sorted(
        zip(others, theirs, strict=True), key=lambda it: -ours.overlap(it[1])
    ):
        pairs = [(one, two) for one in _checks(memory) for two in _checks(other)]
        is_near = _share_files(memory, other)
        if any(_exclude(*pair) for pair in pairs) or (is_near and ours.contradicts(said)):
            contradictions.append(other)
        elif _have_the_same_checks(memory, other) or (
            is_near and (ours.repeats(said) or ours.words == said.words != set())
        ):
            duplicates.append(other)
    return Similar(_applying(session, duplicates), _applying(session, contradictions))


def _candidates(session: Session, memory: Memory) -> list[Memory]:
    queries = [query_words(memory.claim)]
    for piece in _checks(memory):
        subject = piece.payload.partition(" == ")[0]
        phrases = map(searchable, (piece.payload, subject, split_place(subject)[1]))
        queries.append(list(dict.fromkeys(filter(None, phrases))))
    found = {
        other.id: other
        for query in queries
        for other, _ in session.index.search(query, _CANDIDATES, kind=None, refuted=False)
    }
    return [other for other in found.values() if other.id != memory.id]


def _applying(session: Session, memories: list[Memory]) -> list[Memory]:
    assessed = session.assess(memories) if memories else []
    return [item.memory for item in assessed if item.applies][:_MOST]


def _checks(memory: Memory) -> list[Evidence]:
    """Evidence that dim derived shows only that two rules mention the same thing."""
    return [it for it in memory.chosen_evidence if it.tier is not Tier.NONE or it.is_rule]


def _have_the_same_checks(one: Memory, other: Memory) -> bool:
    """All of them, since many memories may cite one file or one test command besides their own."""
    ours, theirs = ({str(piece) for piece in _checks(it)} for it in (one, other))
    return bool(ours) and ours == theirs


def _share_files(one: Memory, other: Memory) -> bool:
    """What is said of two separate folders neither repeats nor contradicts."""
    tops = [[paths.fixed_part(glob) for glob in paths.included(it.paths)] for it in (one, other)]
    return any(paths.is_under(a, b) or paths.is_under(b, a) for a in tops[0] for b in tops[1])


def _exclude(one: Evidence, other: Evidence) -> bool:
    """Whether they cannot both pass."""
    if one.is_command or other.is_command:
        return False
    if one.forbids == other.forbids:
        (key, _, value), (same, _, another) = (it.payload.partition(" == ") for it in (one, other))
        # After a place comes a pattern, of which many can match.
        is_setting = bool(value and another) and not split_place(key)[0]
        return is_setting and key == same and value.strip("\"' ") != another.strip("\"' ")
    ban, demand = (one, other) if one.forbids else (other, one)
    (banned_in, banned), (wanted_in, wanted) = split_place(ban.payload), split_place(demand.payload)
    if banned.removeprefix("!") != wanted:
        return False
    globs = paths.split_globs(banned_in)
    return all(
        _covers(paths.included(globs), glob) and not _touches(paths.excluded(globs), glob)
        for glob in paths.included(paths.split_globs(wanted_in))
    )


def _covers(globs: list[str], place: str) -> bool:
    return any(paths.matcher(glob)(place) for glob in globs)


def _touches(globs: list[str], place: str) -> bool:
    return _covers(globs, place) or any(map(paths.matcher(place), globs))
