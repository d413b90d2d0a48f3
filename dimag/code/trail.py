"""Following a definition through history, commit by commit, from the file that it has left."""

import re
from difflib import SequenceMatcher
from enum import Enum, auto

from dimag.code import similarity
from dimag.code.definitions import Definition
from dimag.code.languages import family_of
from dimag.code.source_files import SourceFiles
from dimag.model.paths import ROOT

_MAX_HOPS = 8
_KIN = 0.3
_FEW_TOKENS, _MAX_TOKENS, _ALIKE = 25, 2000, 0.85


class Trail(Enum):
    """What history says of a namesake in another file."""

    ARRIVED = auto()
    """It came in the very commit in which the definition left, with something of its old home."""
    BESIDE = auto()
    """It was there already, or came then with nothing to show where from."""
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
            is_new = not before.defines(namesake, bare)
            return (
                Trail.ARRIVED if is_new and _is_kin(bare, origin, namesake, *step) else Trail.BESIDE
            )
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


def _is_kin(bare: str, origin: str, path: str, before: SourceFiles, after: SourceFiles) -> bool:
    """A squashed branch also deletes and adds in one commit, so that alone is not enough."""
    old, new = before.outline(origin).definitions, after.outline(path).definitions
    neighbours = {it.bare for it in old} & {it.bare for it in new}
    if (
        neighbours - {bare, bare.rpartition(".")[0]}
        or origin.split("/")[-2:] == path.split("/")[-2:]
    ):
        return True
    then = before.fingerprint(origin, next(it.name for it in old if it.bare == bare))
    now = after.fingerprint(path, next(it.name for it in new if it.bare == bare))
    return then.digest == now.digest or similarity.between(then.sketch, now.sketch) >= _KIN


def new_name(bare: str, path: str, now: SourceFiles) -> Definition | None:
    """What a definition has been renamed to in its file, if there is one clear answer."""
    for _ in range(_MAX_HOPS):
        step = departure(bare, path, now) if now.has(path) else None
        if not (step and step[1].has(path)):
            return None
        before, after = step
        earlier = {it.bare: it for it in before.outline(path).definitions}
        old = earlier[bare]
        heirs = [
            it
            for it in after.outline(path).definitions
            if it.bare not in earlier and it.kind == old.kind
            if it.bare.rpartition(".")[0] == bare.rpartition(".")[0]
            if _are_alike(_body(old, path, before), _body(it, path, after))
        ]
        if len(heirs) != 1:
            return None
        bare = heirs[0].bare
        if here := [it for it in now.outline(path).definitions if it.bare == bare]:
            return here[0]
    return None


def _body(definition: Definition, path: str, sources: SourceFiles) -> list[str]:
    """Its words and signs, without its own name."""
    text = "\n".join(sources.lines(path)[definition.first_line - 1 : definition.last_line])
    own = definition.name.rpartition(".")[2]
    return [token for token in re.findall(r"\w+|\S", text) if token != own][:_MAX_TOKENS]


def _are_alike(one: list[str], other: list[str]) -> bool:
    """Short code is much like any other, so there it has to be the same."""
    if min(len(one), len(other)) < _FEW_TOKENS:
        return one == other
    return SequenceMatcher(None, one, other).ratio() >= _ALIKE
