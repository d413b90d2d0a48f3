"""Telling a move from a lookalike, without history, which may be squashed or cut off."""

import posixpath
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from dimag.code.anchors import Fields
from dimag.code.similarity import RELATED
from dimag.model.errors import UnreadableError
from dimag.model.values import Json

_MAX_TWINS = 20


class Candidate(NamedTuple):
    """Code that may be the anchored code."""

    path: str
    line: int
    spans: tuple[tuple[int, int], ...]
    """The first and last line of each of its parts."""
    digest: str
    likeness: float = 1.0
    name: str = ""
    doubt: str = ""
    """Why a difference from the anchor would prove nothing."""

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}"


class Twins(NamedTuple):
    """The lookalikes that other files already had when the evidence was written."""

    digests: dict[str, str]
    crowded: bool
    """There were more close ones than an anchor has room for."""

    @classmethod
    def among(cls, candidates: Iterable[Candidate]) -> "Twins":
        closest = sorted(candidates, key=lambda it: (-it.likeness, it.path))
        kept = {it.path: it.digest for it in closest[:_MAX_TWINS]}
        return cls(kept, any(it.likeness > RELATED for it in closest[_MAX_TWINS:]))

    @classmethod
    def read(cls, fields: Fields) -> "Twins":
        return cls(fields.table("twins"), fields.flag("crowded"))

    def joined(self, later: "Twins") -> "Twins":
        return Twins(self.digests | later.digests, self.crowded or later.crowded)

    @property
    def fields(self) -> dict[str, Json]:
        return {"twins": self.digests, "crowded": self.crowded}


def follow(origin: str, digest: str, twins: Twins, candidates: list[Candidate]) -> Candidate | None:
    """Where code has gone, now that its file does not have it."""
    # A twin's file can still receive the very code, in place of what it had.
    new = [
        it
        for it in candidates
        if it.path not in twins.digests or it.digest == digest != twins.digests[it.path]
    ]
    present = {it.path for it in candidates}
    for path, theirs in list(twins.digests.items())[:_MAX_TWINS]:
        if path not in present and (heir := _heir(path, theirs, origin, digest, new)):
            new.remove(heir)
    related = [it for it in new if it.digest == digest or it.likeness > RELATED]
    if related and twins.crowded:
        raise UnreadableError(f"it left {origin}, and has too many lookalikes to be followed")
    # Failing all else, a file that does not parse may be hiding it.
    return max(
        related or [it for it in new if it.doubt and not it.digest],
        key=lambda it: (it.digest == digest, it.likeness, _nearness(it.path, origin)),
        default=None,
    )


def _heir(twin: str, theirs: str, origin: str, ours: str, new: list[Candidate]) -> Candidate | None:
    """A twin can move too. This is the candidate that is more likely it than our code."""

    def is_theirs(it: Candidate) -> bool:
        if theirs != ours and it.digest in (theirs, ours):
            return it.digest == theirs
        return _nearness(it.path, twin) > _nearness(it.path, origin)

    return max(
        filter(is_theirs, new),
        key=lambda it: (it.digest == theirs, _nearness(it.path, twin)),
        default=None,
    )


def _nearness(one: str, other: str) -> tuple[bool, float]:
    same_name = posixpath.basename(one) == posixpath.basename(other)
    return same_name, SequenceMatcher(None, one[-200:], other[-200:]).ratio()
