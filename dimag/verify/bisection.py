"""Finding the commit at which a check began to fail."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from dimag.git import changes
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


def last_pass(repo: Repository, head: Oid, hints: Iterable[Oid], probe: Probe) -> Oid | None:
    """An ancestor that passes: at or before a hinted commit, or else ever further back."""
    for hint in hints:
        if (commit := changes.merge_base(repo, hint, head)) and probe(commit) is Result.PASS:
            return commit
    line = changes.first_parents(repo, head)
    steps = sorted({min(int(1.5**power), len(line) - 1) for power in range(40)})
    return next((line[step] for step in steps if probe(line[step]) is Result.PASS), None)


def bisect(repo: Repository, good: Oid, bad: Oid, probe: Probe) -> Break:
    parents = changes.descent(repo, good, bad)
    line = [bad]
    while line[-1] != good:
        line.append(next(oid for oid in parents[line[-1]] if oid == good or oid in parents))
    line.reverse()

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

    found = Break(line[low], line[high], high - low - 1)
    # A merge is to blame only if the branch that it brought in was sound.
    for side in parents[found.bad] if not found.untestable else ():
        fork = side != found.good and changes.merge_base(repo, side, found.good)
        if fork and probe(side) is Result.FAIL and probe(fork) is Result.PASS:
            return bisect(repo, fork, side, probe)._replace(merge=found.bad)
    return found
