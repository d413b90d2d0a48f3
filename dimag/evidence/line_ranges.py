"""`path:10-20`: lines of any text file, followed by their content."""

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

from dimag.code import anchors, moves, similarity
from dimag.code.moves import Candidate, Twins
from dimag.code.source_files import SourceFiles
from dimag.evidence.anchored_code import Located, Target, tracked_file
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import Prepared
from dimag.model.errors import DimError, UnreadableError
from dimag.model.evidence import Evidence, Input
from dimag.model.paths import ROOT, is_inside
from dimag.model.text import count
from dimag.model.values import digest

RANGE = re.compile(r"(.+):([0-9]{1,9})(?:-([0-9]{1,9}))?", re.DOTALL)

_MAX_LINES = 100_000
_CONTEXT = 3
_ENDS = 16
"""Of a long range, this many lines at each end are marked."""
_SLIGHT = 30
"""Fewer characters than this, such as `return None`, turn up elsewhere by chance."""
_EDGE = similarity.mark("")
_HINTS = re.compile(r"(?:\w{1,40} ?){0,3}")


class _FilledLines(NamedTuple):
    """A file without its blank lines and trailing spaces."""

    numbers: list[int]
    lines: list[str]
    marks: list[str]

    @classmethod
    def of(cls, path: str, sources: SourceFiles) -> "_FilledLines":
        rows = enumerate(map(str.rstrip, sources.lines(path)), 1)
        kept = {number: line for number, line in rows if line}
        # Marks ignore indentation, so that a block is still found after it was indented.
        marks = [similarity.mark(line.lstrip()) for line in kept.values()]
        return cls(list(kept), list(kept.values()), marks)

    def around(self, start: int, end: int) -> list[str]:
        places = [*range(start - _CONTEXT, start), *range(end, end + _CONTEXT)]
        return [self.marks[at] if 0 <= at < len(self.marks) else _EDGE for at in places]

    def is_slight(self, start: int, end: int) -> bool:
        return sum(len(line.strip()) for line in self.lines[start:end]) < _SLIGHT


class LineRange(Target):
    def __init__(self, evidence: Evidence) -> None:
        parts, fields = RANGE.fullmatch(evidence.payload), anchors.Fields(evidence.anchor)
        if not parts or not is_inside(parts[1]):
            raise anchors.damaged()
        self.path, self._line = parts[1], int(parts[2])
        self.label = f"the text of line{f's {parts[2]}-{parts[3]}' if parts[3] else f' {parts[2]}'}"
        self.digest = fields.text("code", anchors.DIGEST)
        self._length = fields.number("lines", 1, _MAX_LINES)
        self._hints = fields.text("hints", _HINTS, "").split() or [""]
        self._around = similarity.split(fields.text("around", similarity.MARKS))
        self._copies = fields.number("copies", 0, 1 << 31, 0)
        self._rival = fields.number("rival", 0, 2 * _CONTEXT, 0)
        self._twins = Twins.read(fields)
        marks = similarity.split(fields.text("marks", similarity.MARKS))
        if len(marks) != min(self._length, 2 * _ENDS) or len(self._around) != 2 * _CONTEXT:
            raise anchors.damaged()
        self._marks = marks[:_ENDS] + [""] * (self._length - len(marks)) + marks[_ENDS:]

    def search(self, context: CheckContext) -> Located:
        sources, here = context.sources, None
        if sources.has(self.path):
            if not sources.is_text(self.path):
                raise UnreadableError(f"{self.path} is no longer a text file")
            page = _FilledLines.of(self.path, sources)
            if same := self._own_copy(page):
                return Located(same, (Input.content(self.path),))
            here = self._edited(self.path, page)
            if here and self._twins.crowded:
                return Located(here, (Input.content(self.path),))
        there = moves.follow(self.path, self.digest, self._twins, self._others(sources))
        is_intact = there and there.digest == self.digest
        return Located(there if is_intact else here or there, (Input.content(ROOT),))

    def anchor_at(self, found: Candidate, context: CheckContext) -> Prepared:
        return _anchor(found.path, *found.spans[0], context)

    def lookalikes(self, own: int, sources: SourceFiles) -> dict[str, object]:
        """The anchor's fields about the copies that there are now, besides the one at `own`."""
        page = _FilledLines.of(self.path, sources)
        rivals = [self._fit(page, start) for start in self._starts(page) if start != own]
        twins = Twins.among(self._others(sources))
        return {"copies": len(rivals), "rival": max(rivals, default=0), **twins.fields}

    def _starts(self, page: _FilledLines) -> list[int]:
        """Where the page has the very lines."""
        head = self._marks[:_ENDS]
        return [
            start
            for start in range(len(page.marks) - self._length + 1)
            if page.marks[start] == head[0]
            and page.marks[start : start + len(head)] == head
            and digest(page.lines[start : start + self._length]) == self.digest
        ]

    def _fit(self, page: _FilledLines, start: int, length: int | None = None) -> int:
        """How many of the lines around are as they were."""
        around = page.around(start, start + (self._length if length is None else length))
        return sum(now == then for now, then in zip(around, self._around, strict=True))

    def _best(self, page: _FilledLines, starts: list[int]) -> int:
        return max(
            starts, key=lambda at: (self._fit(page, at), -abs(page.numbers[at] - self._line))
        )

    def _own_copy(self, page: _FilledLines) -> Candidate | None:
        if not (starts := self._starts(page)):
            return None
        start = self._best(page, starts)
        # With a copy fewer than before, only the surroundings can show that ours is left.
        if len(starts) <= self._copies and self._fit(page, start) <= self._rival:
            return None
        end = start + self._length
        if page.is_slight(start, end) and not self._is_at_home(page, start):
            return None
        return _candidate(self.path, page, start, end)

    def _is_at_home(self, page: _FilledLines, start: int) -> bool:
        """Whether some old neighbours are beside it, and they enclose no other place better."""
        around = page.around(start, start + self._length)
        sides = slice(_CONTEXT), slice(_CONTEXT, None)
        kept = [it in around[side] for side in sides for it in self._around[side] if it != _EDGE]
        # One side alone may have been pushed away by new lines. A length of 0 is a deletion.
        to_beat = max(self._fit(page, start), _CONTEXT)
        return sum(kept) >= len(kept) / 3 and not any(
            self._fit(page, at, length) > to_beat
            for at in range(len(page.lines) + 1)
            for length in (0, self._length)
            if not start <= at <= at + length <= start + self._length
        )

    def _others(self, sources: SourceFiles) -> list[Candidate]:
        candidates = []
        for path in sources.mentioning(self._hints, lambda path: path != self.path):
            page = _FilledLines.of(path, sources)
            if starts := self._starts(page):
                start = self._best(page, starts)
                end = start + self._length
                if not page.is_slight(start, end) or self._fit(page, start) >= _CONTEXT + 1:
                    candidates.append(_candidate(path, page, start, end))
            elif (edited := self._edited(path, page)) and edited.likeness > similarity.RELATED:
                candidates.append(edited)
        return candidates

    def _edited(self, path: str, page: _FilledLines) -> Candidate | None:
        """The lines that stand where the range did, judged by what is left in and around it."""
        then = [*self._around[:_CONTEXT], *self._marks, *self._around[_CONTEXT:]]
        now = [_EDGE] * _CONTEXT + page.marks + [_EDGE] * _CONTEXT
        pairs = _align(then, now)
        first, last = _CONTEXT, _CONTEXT + self._length - 1
        inside = [at for at in pairs if first <= at <= last]
        before = max((at for at in pairs if at < first), default=None)
        after = min((at for at in pairs if at > last), default=None)
        if not inside and (before is None or after is None):
            return None
        if first in pairs or before is None:
            start = pairs[inside[0]] - (inside[0] - first)
        else:
            start = pairs[before] + first - before
        if last in pairs or after is None:
            end = pairs[inside[-1]] + (last - inside[-1]) + 1
        else:
            end = pairs[after] - (after - last) + 1
        start, end = max(start - _CONTEXT, 0), min(end - _CONTEXT, len(page.lines))
        if start >= end:
            return None
        known = [at for at, mark in enumerate(then) if mark and mark != _EDGE]
        overall = sum(at in pairs for at in known) / max(len(known), 1)
        own = len(inside) / min(self._length, 2 * _ENDS) if len(inside) > 1 else 0.0
        found = _candidate(path, page, start, end, max(own, overall if len(known) > 2 else 0.0))
        # An untouched copy is not the edited range, and one stray line is no trace of it.
        is_trace = found.likeness > 1 / 3 or not (before is None or after is None)
        return found if found.digest != self.digest and is_trace else None


def _align(then: list[str], now: list[str]) -> dict[int, int]:
    """Where the lines of `then` are in `now`, near the offset that most of them agree on."""
    places = defaultdict(list)
    for at, mark in enumerate(now):
        places[mark].append(at)
    votes: Counter[int] = Counter()
    for offset, mark in enumerate(then):
        # A line such as `}` says little about where we are, and the file's edges say less.
        for at in places.get(mark, [])[:1000]:
            votes[at - offset] += 1 if mark == _EDGE else 1000 // len(places[mark])
    origin, slack = votes.most_common(1)[0][0] if votes else 0, max(len(then), 20)
    low = max(origin - slack, 0)
    window = now[low : max(origin + len(then) + slack, 0)]
    blocks = SequenceMatcher(None, then, window, autojunk=False).get_matching_blocks()
    return {a + step: low + b + step for a, b, size in blocks for step in range(size)}


def _candidate(
    path: str, page: _FilledLines, start: int, end: int, alike: float = 1.0
) -> Candidate:
    first, last = page.numbers[start], page.numbers[end - 1]
    return Candidate(path, first, ((first, last),), digest(page.lines[start:end]), alike)


def prepare(parts: re.Match[str], context: CheckContext) -> Prepared:
    path, sources = tracked_file(parts[1], context), context.sources
    first, last = int(parts[2]), int(parts[3] or parts[2])
    if not sources.is_text(path):
        raise DimError(f"{path} is not a text file", f"Use COMMIT_REF:HEAD:{path} for all of it.")
    total = len(sources.lines(path))
    if not 1 <= first <= last <= total:
        raise DimError(
            f"{parts[0].rpartition(':')[2]} is not a range of lines in {path}",
            f"It has {count(total, 'line')}. Count from 1, and put the first line before the last.",
        )
    return _anchor(path, first, last, context)


def _anchor(path: str, first: int, last: int, context: CheckContext) -> Prepared:
    sources = context.sources
    page, payload = (
        _FilledLines.of(path, sources),
        f"{path}:{first}{f'-{last}' if last > first else ''}",
    )
    chosen = [at for at, number in enumerate(page.numbers) if first <= number <= last]
    if not chosen:
        raise DimError(f"{payload} is blank", "Choose lines that have some text.")
    if len(chosen) > _MAX_LINES:
        raise DimError(f"{payload} is too long", f"Use COMMIT_REF:HEAD:{path} for the whole file.")
    start, end = chosen[0], chosen[-1] + 1
    lines, marks = page.lines[start:end], page.marks[start:end]
    # Hints get pushed, so they are names only: nothing that is quoted, assigned or has a digit.
    names = "\n".join(re.split(r"""[=:'"`]""", line, maxsplit=1)[0] for line in lines)
    words = set(re.findall(r"\b[A-Za-z_]{1,24}\b", names, re.ASCII))
    anchor = anchors.written(
        code=digest(lines),
        lines=len(lines),
        marks="".join(marks[:_ENDS] + marks[_ENDS:][-_ENDS:]),
        around="".join(page.around(start, end)),
        hints=" ".join(sorted(words, key=lambda word: (-len(word), word))[:3]),
    )
    lookalikes = LineRange(Evidence("CODE_REF", payload, anchor=anchor)).lookalikes(start, sources)
    return Prepared(payload, anchor | anchors.written(**lookalikes))
