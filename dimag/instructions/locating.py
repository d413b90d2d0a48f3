"""Where in its file a detail stands."""

import re
from typing import NamedTuple

from dimag.markdown.ignoring import ignored_lines
from dimag.markdown.rule import Lines

_GAP = r"(?:[\s*_`>|]|\\\n|[\"'])+"


class Spot(NamedTuple):
    line: int
    column: int
    written: str
    """With its emphasis and line breaks. Empty if only the line is known."""


class Locator:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._ignored = ignored_lines(self._lines) if "dim:" in text.lower() else set()

    def spots(self, text: str, lines: Lines) -> list[Spot]:
        """Each place within the lines that has the text, unless it is silenced."""
        block = "\n".join(self._lines[lines.first - 1 : lines.last])
        words = ("[*`\\\\]*".join(map(re.escape, re.findall(r"\w+|.", it))) for it in text.split())
        whole = rf"(?<![A-Za-z0-9/-])(?<!\w[._]){_GAP.join(words)}(?![A-Za-z0-9/]|[._-]\w)"
        found = list(re.finditer(whole, block)) or list(re.finditer(re.escape(text), block))
        # Where it is in backticks, the same word in plain text is only a word.
        quoted = [it for it in found if block[it.start() - 1 : it.start()] in ("`", "(")]
        spots = [
            Spot(
                lines.first + block.count("\n", 0, it.start()),
                it.start() - block.rfind("\n", 0, it.start()),
                it[0],
            )
            for it in (quoted if quoted and text.isalpha() else found)
        ]
        spots = spots or self._link_targets(text) or [Spot(lines.first, 1, "")]
        return [it for it in spots if it.line not in self._ignored]

    def _link_targets(self, text: str) -> list[Spot]:
        """`[the style][1]` has its path elsewhere, as `[1]: docs/style.md`."""
        target = re.compile(rf" {{0,3}}\[[^]]+\]: *<?(?={re.escape(text)}(?![\w./-]))")
        found = ((number, target.match(line)) for number, line in enumerate(self._lines, 1))
        return [Spot(number, it.end() + 1, text) for number, it in found if it]

    def silences(self, lines: Lines) -> bool:
        return self._ignored.issuperset(range(lines.first, lines.last + 1))

    def is_ignored(self, line: int) -> bool:
        return line in self._ignored
