"""Finding the commit at which a check began to fail."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

from dimag.git import changes
from dimag.git.ancestry import present
from dimag.git.repository import Repository
from dimag.model.evidence import Result
from dimag.model.values import Oid

Probe = Callable[[Oid], Result]

_MAX_UNTESTABLE = 24


class Break(NamedTuple):
    good: Oid
    bad: Oid
    untestable: int = 0
    """How many commits between the two could not be checked, and so may be the real one."""
    merge: Oid | None = None
    """The merge that brought it into this branch."""


class Bisector:
    """It asks git each thing once, since checks that broke together take the same steps."""

    def __init__(self, repo: Repository) -> None:
        self._merge_base = cache(partial(changes.merge_base, repo))
        self._first_parents = cache(partial(changes.first_parents, repo))
        self._descent = cache(partial(changes.descent, repo))
        self._has = cache(lambda commit: bool(present(repo, [commit])))

    def last_pass(self, head: Oid, hints: Iterable[Oid], probe: Probe) -> Oid | None:
        """An ancestor that passes: at or before a hinted commit, or else ever further back."""
        for hint in filter(self._has, hints):
            if (commit := self._merge_base(hint, head)) and probe(commit) is Result.PASS:
                return commit
        line = self._first_parents(head)
        steps = sorted({min(int(1.5**power), len(line) - 1) for power in range(40)})
        return next((line[step] for step in steps if probe(line[step]) is Result.PASS), None)

    def bisect(self, good: Oid, bad: Oid, probe: Probe) -> Break:
        parents = self._descent(good, bad)
        line = [bad]
        while line[-1] != good:
            line.append(next(oid for oid in parents[line[-1]] if oid == good or oid in parents))
        found = _first_failure(line[::-1], probe)
        # A merge is to blame only if the branch that it brought in was sound.
        for side in parents[found.bad] if not found.untestable else ():
            fork = side != found.good and self._merge_base(side, found.good)
            if fork and probe(side) is Result.FAIL and probe(fork) is Result.PASS:
                return self.bisect(fork, side, probe)._replace(merge=found.bad)
        return found


def _first_failure(line: list[Oid], probe: Probe) -> Break:
    low, high, untestable = 0, len(line) - 1, set[int]()
    while len(untestable) < _MAX_UNTESTABLE and (left := set(range(low + 1, high)) - untestable):
        middle = min(left, key=lambda at: abs(2 * at - low - high))
        match probe(line[middle]):
            case Result.PASS:
                low = middle
            case Result.FAIL:
                high = middle
            case _:
                untestable.add(middle)
    return Break(line[low], line[high], high - low - 1)
