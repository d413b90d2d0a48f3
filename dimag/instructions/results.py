"""What became of a file's details, as data that can be kept between runs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from dimag.model.evidence import Evidence
from dimag.model.text import count
from dimag.model.values import Json, Oid

_BY_CHANCE = 2
"""Two numbers of so few digits are often the same, and about different things."""


class Verdict(StrEnum):
    HOLDS = "holds"
    STALE = "stale"
    """It matched the code when it was written, and does not now."""
    MISSING = "missing"
    """It has not matched since it was written, though the place for it is there."""


class Judged(NamedTuple):
    """One detail."""

    verdict: Verdict
    topic: str
    text: str
    spots: list[tuple[int, int, str]]
    """The line, column and very characters of each place that has it."""
    evidence: Evidence | None = None
    path: str = ""
    """Where the code has it, or had it."""
    name: str = ""
    message: str = ""
    fix: str | None = None
    moved_to: str | None = None
    baseline: Oid | None = None
    commit: Oid | None = None
    """The one that made it false."""


class Analysis(NamedTuple):
    statements: int
    details: dict[int, list[Judged]]
    """By the place of each rule among those of the file."""
    undated: int = 0
    """Details that do not match, and are older than this clone's history."""
    unread_names: int = 0
    """Those that may be definitions, when there is no parser to tell."""
    on_disk: Mapping[str, bool] = {}
    """The untracked paths that were looked for, and whether they were there."""

    def to_row(self) -> Json:
        def row(it: Judged) -> Json:
            return it._asdict() | {"evidence": it.evidence and evidence_row(it.evidence)}

        return self._asdict() | {
            "details": {at: [*map(row, it)] for at, it in self.details.items()}
        }

    @classmethod
    def from_row(cls, row: Json) -> "Analysis":
        def judged(it: Json) -> Judged:
            piece = it["evidence"] and Evidence(**it["evidence"])
            return Judged(**it | {"verdict": Verdict(it["verdict"]), "evidence": piece})

        details = {int(at): [*map(judged, it)] for at, it in row["details"].items()}
        return cls(**row | {"details": details})


def without_guesses(said: Sequence[Judged]) -> list[Judged]:
    """Where a sentence has a small number twice, and either may be one setting, none is fixed."""
    places = defaultdict(set)
    for it in said:
        if it.fix and it.evidence and it.topic == "value" and len(it.text) <= _BY_CHANCE:
            places[it.evidence.payload].update(it.spots)
    unsure = {payload for payload, spots in places.items() if len(spots) > 1}
    return [
        it._replace(fix=None) if it.evidence and it.evidence.payload in unsure else it
        for it in said
    ]


def once_each(wrong: Sequence[Judged]) -> Iterator[tuple[Judged, tuple[int, int, str]]]:
    """One finding for the same words, and none for what only follows from another on its line."""
    taken: set[tuple[int, int]] = set()
    gone = {(line, it.evidence.payload) for it in wrong if it.evidence for line, *_ in it.spots}
    for it in sorted(wrong, key=lambda it: (it.verdict is not Verdict.STALE, not it.fix)):
        for line, column, written in it.spots:
            span = {(line, column + n) for n in range(max(len(written), 1))}
            if taken.isdisjoint(span) and not any((line, on) in gone for on in _grounds(it)):
                taken |= span
                yield it, (line, column, written)


def _grounds(judged: Judged) -> list[str]:
    """The paths that a detail is placed in, or the task or package that it tells more of."""
    if not (piece := judged.evidence):
        return []
    whole = piece.payload.rpartition(" " if judged.topic == "version" else " ~ ")[0]
    return [it for it in (*piece.traits.reads(piece.payload), whole) if it != piece.payload]


def evidence_row(piece: Evidence) -> Json:
    return {name: getattr(piece, name) for name in piece.__slots__}


def lacking_a_parser(names: int) -> str:
    return (
        f"{count(names, 'name')} of functions or types could be checked only as words, as "
        "finding definitions needs dim's `code` extra. Run `pip install '.[code]'` in your "
        "clone of dimag"
    )
