"""Where the headers and keys stand in TOML that tomllib has already accepted."""

import re
import tomllib
from typing import NamedTuple

from dimag.install.clients.config import Keys

_TOKEN = re.compile(
    r"""  \#[^\r\n]*
        | "{3} (?:[^"\\]|\\.|"(?!""))*+ "{3,5}
        | '{3} (?:[^']|'(?!''))*+ '{3,5}
        | " (?:[^"\\]|\\.)*+ "
        | ' [^']* '
        | [][{}=,\n]
        | [^][{}=,\s"'\#]+
    """,
    re.VERBOSE | re.DOTALL,
)


class Header(NamedTuple):
    keys: Keys
    start: int


class Pair(NamedTuple):
    keys: Keys
    table: Keys
    """The header or inline table that its key is written relative to."""
    start: int
    value_start: int
    end: int


class TomlOutline:
    """Pairs inside arrays are left out, since no key leads to them."""

    def __init__(self, text: str) -> None:
        self.headers: list[Header] = []
        self.pairs: list[Pair] = []
        self._text = f"{text}\n"
        self._tokens = [token for token in _TOKEN.finditer(self._text) if token[0][0] != "#"]
        self._next = 0
        while self._next < len(self._tokens):
            if self._peek() == "\n":
                self._take()
            elif self._peek() == "[":
                start = self._take().start()
                self._skip_to("\n")
                written = self._text[start : self._end()].strip("[]")
                self.headers.append(Header(_keys(written), start))
            else:
                self._pair(self.headers[-1].keys if self.headers else ())

    def _pair(self, table: Keys) -> None:
        start = self._take().start()
        self._skip_to("=")
        keys = table + _keys(self._text[start : self._take().start()])
        opener = self._take()
        if opener[0] == "{":
            while self._peek() != "}":
                if self._peek() in (",", "\n"):
                    self._take()
                else:
                    self._pair(keys)
            self._take()
        elif opener[0] == "[":
            depth = 1
            while depth:
                depth += {"[": 1, "]": -1}.get(self._take()[0], 0)
        else:
            self._skip_to(",", "}", "\n")  # A date and its time are two tokens.
        self.pairs.append(Pair(keys, table, start, opener.start(), self._end()))

    def _peek(self) -> str:
        return self._tokens[self._next][0]

    def _take(self) -> re.Match[str]:
        self._next += 1
        return self._tokens[self._next - 1]

    def _skip_to(self, *marks: str) -> None:
        while self._peek() not in marks:
            self._take()

    def _end(self) -> int:
        return self._tokens[self._next - 1].end()


def _keys(written: str) -> Keys:
    """Split a dotted key, leaving its quotes and escapes to tomllib."""
    keys: Keys = ()
    table = tomllib.loads(f"[{written}]")
    while table:
        ((key, table),) = table.items()
        keys += (key,)
    return keys
