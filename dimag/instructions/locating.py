"""Where in its file a detail stands."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from dimag.instructions.mentions import Sentence
from dimag.markdown.ignoring import ignored_lines
from dimag.markdown.rule import Lines

_GAP = r"(?:[\s*_`>|]|\\\n|[\"'])+"
_TO_ITS_TARGET = re.compile(r"[`*_]*\]\(<?")
_MARKUP = re.compile(r"[\W_]+")
_CONTEXT = 120


class Spot(NamedTuple):
    line: int
    column: int
    written: str
    """With its emphasis and line breaks. Empty if only the line is known."""


class _Surroundings(NamedTuple):
    """The letters and digits on each side, from the nearest on. Markup does not change those."""

    before: str
    after: str

    @classmethod
    def of(cls, found: re.Match[str]) -> "_Surroundings":
        text, (start, end) = found.string, found.span()
        before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        return cls(_MARKUP.sub("", before)[::-1], _MARKUP.sub("", after))

    def likeness(self, other: "_Surroundings") -> int:
        sides = (map(eq, mine, theirs) for mine, theirs in zip(self, other, strict=True))
        return sum(sum(takewhile(bool, side)) for side in sides)


class _Occurrences:
    """Of one text in some lines of the file."""

    def __init__(self, pattern: re.Pattern[str], block: str, first_line: int) -> None:
        self.found = list(pattern.finditer(block))
        self._block, self._first_line = block, first_line
        self._around = [*map(_Surroundings.of, self.found)]
        self._likest: dict[_Surroundings, list[int]] = {}

    def like(self, said: re.Match[str], repeat: int) -> int:
        """The number of the one that a sentence has. Repeats of a sentence take turns."""
        if (wanted := _Surroundings.of(said)) not in self._likest:
            before, after = wanted
            fits = [
                it.before.startswith(before) and it.after.startswith(after) for it in self._around
            ]
            scores = [*map(int, fits)] if any(fits) else [*map(wanted.likeness, self._around)]
            best = max(scores)
            self._likest[wanted] = [number for number, it in enumerate(scores) if it == best]
        return self._likest[wanted][min(repeat, len(self._likest[wanted]) - 1)]

    def with_twins(self, number: int) -> list[int]:
        """A sentence has `[docs/a.md](docs/a.md)` once."""
        found = self.found
        pairs = ((it, it + 1) for it in (number - 1, number) if 0 <= it < len(found) - 1)
        for label, target in pairs:
            if _TO_ITS_TARGET.fullmatch(self._block, found[label].end(), found[target].start()):
                return [label, target]
        return [number]

    def spot(self, number: int) -> Spot:
        block, start = self._block, self.found[number].start()
        line = self._first_line + block.count("\n", 0, start)
        return Spot(line, start - block.rfind("\n", 0, start), self.found[number][0])


class Locator:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._ignored = ignored_lines(self._lines) if "dim:" in text.lower() else set()
        self._occurrences: dict[tuple[re.Pattern[str], Lines], _Occurrences] = {}
        self._repeats: dict[Sentence, int] = {}
        self._seen = Counter[tuple[str, Lines]]()

    def spots(self, text: str, sentence: Sentence, at: int | None) -> list[Spot]:
        """Where the file has what a sentence has at an offset, or anywhere, unless silenced."""
        spots = self._at(text, sentence, at) if at is not None and sentence.is_prose else []
        spots = spots or self._anywhere(text, sentence) or self._link_targets(text)
        spots = spots or [Spot(sentence.lines.first, 1, "")]
        return [it for it in dict.fromkeys(spots) if it.line not in self._ignored]

    def _at(self, text: str, sentence: Sentence, at: int) -> list[Spot]:
        pattern = _pattern(text, is_whole=False)
        said = _matches(pattern, sentence.text)
        own = said[(first := _number(said, at)) : first + 1]
        return self._spots(self._in(pattern, sentence.lines), own, said, sentence)

    def _anywhere(self, text: str, sentence: Sentence) -> list[Spot]:
        for pattern in (_pattern(text, is_whole=True), re.compile(re.escape(text))):
            if (written := self._in(pattern, sentence.lines)).found:
                said = list(pattern.finditer(sentence.text)) if sentence.is_prose else []
                # Where it is in backticks, the same word in plain text is only a word.
                quoted = [it for it in said if it.string.endswith(("`", "("), 0, it.start())]
                own = quoted if quoted and text.isalpha() else said
                found = self._spots(written, own, said, sentence)
                return found or [*map(written.spot, range(len(written.found)))]
        return []

    def _spots(
        self,
        written: _Occurrences,
        own: list[re.Match[str]],
        said: list[re.Match[str]],
        sentence: Sentence,
    ) -> list[Spot]:
        """`own` are some of `said`, which are all the occurrences in the sentence."""
        if sentence not in self._repeats:
            self._repeats[sentence] = self._seen[sentence.text, sentence.lines]
            self._seen[sentence.text, sentence.lines] += 1
        if len(said) == len(written.found):
            return [written.spot(_number(said, it.start())) for it in own]
        numbers = (written.like(it, self._repeats[sentence]) for it in own if written.found)
        return [written.spot(it) for number in numbers for it in written.with_twins(number)]

    def _in(self, pattern: re.Pattern[str], lines: Lines) -> _Occurrences:
        if (pattern, lines) not in self._occurrences:
            block = "\n".join(self._lines[lines.first - 1 : lines.last])
            self._occurrences[pattern, lines] = _Occurrences(pattern, block, lines.first)
        return self._occurrences[pattern, lines]

    def _link_targets(self, text: str) -> list[Spot]:
        """`[the style][1]` has its path elsewhere, as `[1]: docs/style.md`."""
        target = re.compile(rf" {{0,3}}\[[^]]+\]: *<?(?={re.escape(text)}(?![\w./-]))")
        found = ((number, target.match(line)) for number, line in self._links if text in line)
        return [Spot(number, it.end() + 1, text) for number, it in found if it]

    @cached_property
    def _links(self) -> list[tuple[int, str]]:
        return [(number, line) for number, line in enumerate(self._lines, 1) if "]:" in line]

    def silences(self, lines: Lines) -> bool:
        return self._ignored.issuperset(range(lines.first, lines.last + 1))

    def is_ignored(self, line: int) -> bool:
        return line in self._ignored


@lru_cache(maxsize=1024)
def _matches(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    return list(pattern.finditer(text))


def _number(matches: list[re.Match[str]], at: int) -> int:
    """Of the first that starts at the offset or after it."""
    return bisect_left(matches, at, key=re.Match.start)


@lru_cache(maxsize=1024)
def _pattern(text: str, *, is_whole: bool) -> re.Pattern[str]:
    """The text, with any emphasis and wrapping."""
    words = ("[*`\\\\]*".join(map(re.escape, re.findall(r"\w+|.", it))) for it in text.split())
    if not is_whole:
        return re.compile(_GAP.join(words))
    return re.compile(rf"(?<![A-Za-z0-9/-])(?<!\w[._]){_GAP.join(words)}(?![A-Za-z0-9/]|[._-]\w)")
