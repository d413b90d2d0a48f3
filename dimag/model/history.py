"""The shared record of what checks found at which commit."""

from collections.abc import Iterable
from typing import NamedTuple

from dimag.model.errors import FormatError
from dimag.model.evidence import Result
from dimag.model.values import Json, MemoryId, Oid, canonical, format_time, parse_time

_KEY = ("memory", "evidence", "result")


class SharedResult(NamedTuple):
    commit: Oid
    memory: MemoryId
    evidence: str
    result: Result
    by: str
    at: float

    @classmethod
    def from_entry(cls, commit: Oid, entry: Json) -> "SharedResult":
        memory, evidence, result = (entry[key] for key in _KEY)
        return cls(commit, memory, evidence, Result(result), entry["by"], parse_time(entry["at"]))

    def to_entry(self) -> dict[str, Json]:
        key = dict(zip(_KEY, (self.memory, self.evidence, self.result.value), strict=True))
        return key | {"by": self.by, "at": format_time(self.at)}


def check_note(entries: Json) -> None:
    if not isinstance(entries, list):
        raise FormatError("it is not a list of results")
    for entry in entries:
        if not (
            isinstance(entry, dict)
            and all(isinstance(entry.get(key), str) for key in (*_KEY, "by"))
            and entry["result"] in Result.__members__
        ):
            raise FormatError("one of its results is malformed")
        parse_time(entry.get("at"))


def unite(entries: Iterable[Json]) -> list[Json]:
    """One entry for each memory, evidence and result; the same one in whatever order they come."""
    kept: dict[tuple[str, ...], Json] = {}
    for entry in entries:
        key = tuple(entry[name] for name in _KEY)
        kept[key] = min(kept[key], entry, key=canonical) if key in kept else entry
    return [kept[key] for key in sorted(kept)]
