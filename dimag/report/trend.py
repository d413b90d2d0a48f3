"""How the memories of this line of history have stood over time, by the shared results."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

from dimag.git import changes
from dimag.model import lifecycle
from dimag.model.check_state import CheckState, EvidenceState
from dimag.model.evidence import VERDICTS, Result
from dimag.model.history import SharedResult
from dimag.model.memory import Memory
from dimag.model.values import DAY, Oid
from dimag.presence.arrival import Arrivals
from dimag.report.claims import Claim
from dimag.report.health import COUNTED, ClaimHealth, Counts, counts
from dimag.report.stories import Story
from dimag.session import Session

_MOST_COLUMNS = 36
_HOUR = DAY / 24


class TrendPoint(NamedTuple):
    at: float
    counts: Counts

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def false(self) -> int:
        return sum(number for health, number in self.counts.items() if health.is_false)


def trend(
    session: Session, claims: Sequence[Claim], stories: Mapping[str, Story]
) -> list[TrendPoint]:
    """At even steps up to now. The last is how they stand in this work tree."""
    ends = _ends(session, claims)
    told = {key: it for key, it in stories.items() if ends.get(key, math.inf) is not None}
    if not told:
        return []
    times = _times(min(it.versions[0][0] for it in told.values()), session.now)
    distances = session.context.ancestry.distances(
        {seen.commit for it in told.values() for seen in it.results}
    )
    steps = {health: [0] * (len(times) + 1) for health in ClaimHealth}
    for key, story in told.items():
        end, before = ends.get(key) or math.inf, ClaimHealth.ELSEWHERE
        healths = [it for it in _healths(story, distances) if it[0] < end]
        for at, health in (*healths, (end, ClaimHealth.ELSEWHERE)):
            column = bisect_right(times, at)
            steps[before][column] -= 1
            steps[health][column] += 1
            before = health
    rows = zip(times, *(accumulate(steps[it]) for it in COUNTED), strict=False)
    past = [TrendPoint(at, dict(zip(COUNTED, row, strict=True))) for at, *row in rows]
    return [*past, TrendPoint(session.now, counts(it.health for it in claims if it.checked))]


def _times(start: float, now: float) -> list[float]:
    """The last second of each hour, day or longer step that has ended since the start."""
    span = now - start
    step = _HOUR if span < DAY else DAY * math.ceil(span / DAY / _MOST_COLUMNS)
    unit = min(step, DAY)
    last = now // unit * unit - 1 - (step - unit)
    return [last - it * step for it in range(math.ceil((last - start) / step))][::-1]


def _ends(session: Session, claims: Sequence[Claim]) -> dict[str, float | None]:
    """For those that do not apply now: when they ceased to, or None if they may never have."""
    arrivals = Arrivals(session.context, session.checks)
    describe = cache(partial(changes.describe, session.repo))
    ends: dict[str, float | None] = {}
    for item in (it.checked for it in claims if it.checked and it.health is ClaimHealth.ELSEWHERE):
        memory = item.memory
        left = (
            item.presence.has_left
            and memory.origin
            and arrivals.left_with(memory.origin.file, memory)
        )
        ends[memory.id] = describe(left).at if left else None
    return ends


def _healths(story: Story, distances: Mapping[Oid, int]) -> Iterator[tuple[float, ClaimHealth]]:
    """A verdict counts until there is one on a later commit of this history."""
    happenings: list[tuple[float, Memory | SharedResult]] = [*story.versions]
    happenings += ((it.at, it) for it in story.results if it.result in VERDICTS)
    memory, start = story.versions[0][1], story.versions[0][0]
    readings: dict[str, EvidenceState] = {}
    reached: dict[str, float] = {}
    for at, what in sorted(happenings, key=lambda it: it[0]):
        if isinstance(what, Memory):
            memory = what
        else:
            distance = distances.get(what.commit, math.inf)
            # A pass on a branch that was squashed is never shared again, but a failure is.
            is_ours = distance < math.inf or what.result is Result.PASS
            if is_ours and distance <= reached.get(what.evidence, math.inf):
                readings[what.evidence] = EvidenceState(what.result, "", what.result)
                reached[what.evidence] = distance
        state = CheckState(memory.revision, readings, confirmed=at)
        health = ClaimHealth.of(memory, lifecycle.assess(memory, state, at))
        yield max(at, start), ClaimHealth.ELSEWHERE if memory.forgotten else health
