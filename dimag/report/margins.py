"""An instruction file as runs of lines, each with the claims that it makes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dimag.instructions.results import Verdict
from dimag.report.claims import Claim
from dimag.report.health import Counts, counts
from dimag.report.statements import LintedFile, LintedStatement

WORST_FIRST = ("violated", "outdated", "missing", "refuted", "unchecked", "details-only", "proven")


class MarkedLine(NamedTuple):
    number: int
    spans: list[tuple[str, str]]
    """Its text in pieces, each with lint's verdict if it is a detail."""
    is_marked: bool


class Passage(NamedTuple):
    lines: list[MarkedLine]
    claims: Sequence[Claim]

    @property
    def mark(self) -> str:
        return min((it.mark for it in self.claims), key=WORST_FIRST.index)


class MarkedFile(NamedTuple):
    path: str
    passages: list[Passage]
    counts: Counts


def marked(files: Sequence[LintedFile], claims: Sequence[Claim]) -> Iterator[MarkedFile]:
    by_file = defaultdict(list)
    for claim in claims:
        for statement in filter(None, (claim.statement, *claim.copies)):
            by_file[statement.file].append((statement, claim))
    for file in files:
        own = by_file[file.path]
        yield MarkedFile(file.path, [*_passages(file, own)], counts(it.health for _, it in own))


def _passages(file: LintedFile, claims: list[tuple[LintedStatement, Claim]]) -> Iterator[Passage]:
    on_line, details = defaultdict(list), defaultdict(list)
    for statement, claim in claims:
        for number in statement.numbers:
            on_line[number].append(claim)
        for detail in statement.details:
            for number, column, written in detail.spots:
                details[number].append((column - 1, written.partition("\n")[0], detail.verdict))
    for its, group in groupby(enumerate(file.lines, 1), lambda line: on_line[line[0]]):
        lines = [
            MarkedLine(
                number,
                [*_spans(text, details[number])],
                not at or any(verdict is not Verdict.HOLDS for *_, verdict in details[number]),
            )
            for at, (number, text) in enumerate(group)
        ]
        yield Passage(lines, its)


def _spans(text: str, details: list[tuple[int, str, Verdict]]) -> Iterator[tuple[str, str]]:
    end = 0
    for start, written, verdict in sorted(details, key=lambda it: (it[0], it[2] is Verdict.HOLDS)):
        if written and start >= end and text.startswith(written, start):
            yield text[end:start], ""
            yield text[start : (end := start + len(written))], verdict.value
    yield text[end:], ""
