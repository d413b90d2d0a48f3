"""Following a definition through history, commit by commit, from the file that it has left."""

from enum import Enum, auto

from dimag.code.languages import family_of
from dimag.code.source_files import SourceFiles
from dimag.model.paths import ROOT

_MAX_HOPS = 8


class Trail(Enum):
    """What history says of a namesake in another file."""

    ARRIVED = auto()
    """It came in the very commit in which the definition left."""
    PRECEDED = auto()
    """It was there already."""
    FOLLOWED = auto()
    """It came only later, when the definition had been gone for a time."""
    UNKNOWN = auto()


def departure(bare: str, path: str, now: SourceFiles) -> tuple[SourceFiles, SourceFiles] | None:
    """The files just before and just after a definition last left a path."""
    return next((step for step in now.steps_back(path) if step[0].defines(path, bare)), None)


def trail(bare: str, origin: str, namesake: str, now: SourceFiles) -> Trail:
    for _ in range(_MAX_HOPS):
        if not (step := departure(bare, origin, now)):
            return Trail.UNKNOWN
        before, after = step
        if after.defines(namesake, bare):
            return Trail.PRECEDED if before.defines(namesake, bare) else Trail.ARRIVED
        earlier = before.snapshot.under(ROOT)
        stopovers = (
            path
            for path, entry in after.snapshot.under(ROOT).items()
            if earlier.get(path) != entry and family_of(path) == family_of(origin)
            if after.defines(path, bare) and not before.defines(path, bare)
            if not now.defines(path, bare)
        )
        if not (stopover := next(stopovers, None)):
            return Trail.FOLLOWED
        origin = stopover
    return Trail.UNKNOWN
