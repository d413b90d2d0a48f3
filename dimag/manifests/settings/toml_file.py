"""TOML. `tomllib` says that it is valid; a pass over its tokens then finds lines and spellings."""

import re
import tomllib

from dimag.manifests.settings.tree import Datum, Shape, does_not_parse, line_finder, scalar

_STRING = (
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|"(?:[^"\\]|\\.)*+"'
    r"|'''(?:[^']|'(?!''))*+'{3,5}|'[^']*+'"
)
_GAP = re.compile(r"(?:[\s,]+|#[^\n]*)*+")
_NAME = re.compile(rf"{_STRING}|[\w-]+", re.DOTALL)
_SCALAR = re.compile(rf"{_STRING}|[^,\]}}#\n]+", re.DOTALL)


def read(path: str, text: str) -> list[Datum]:
    try:
        tomllib.loads(text)
    except ValueError as error:
        raise does_not_parse(path, None, str(error)) from None
    return [_TomlScanner(text).document()]


def _unquoted(token: str) -> str:
    if token[0] not in "\"'":
        return token.strip()
    if "\\" in token or token[:3] == token[0] * 3:
        return str(tomllib.loads(f"it = {token}")["it"])
    return token[1:-1]


class _TomlScanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._line_of = line_finder(text)

    def document(self) -> Datum:
        root = table = Datum(Shape.MAPPING, 1)
        while self._peek():
            line = self._line_of(self._at)
            if self._take("[["):
                parent, name = self._key(root)
                table = Datum(Shape.MAPPING, line)
                parent.children.setdefault(name, Datum(Shape.LIST, line)).append(table)
                self._take("]]")
            elif self._take("["):
                parent, name = self._key(root)
                table = parent.section(name, line)
                self._take("]")
            else:
                self._pair(table)
        return root

    def _pair(self, table: Datum) -> None:
        parent, name = self._key(table)
        self._take("=")
        parent.children[name] = self._value()

    def _key(self, table: Datum) -> tuple[Datum, str]:
        """The table that a dotted key leads to, and its last part."""
        while True:
            self._token(_GAP)
            name = _unquoted(self._token(_NAME))
            if not self._take("."):
                return table, name
            table = table.section(name, self._line_of(self._at))
            if table.shape is Shape.LIST:
                table = next(reversed(table.children.values()))

    def _value(self) -> Datum:
        self._token(_GAP)
        line = self._line_of(self._at)
        if self._take("["):
            items = Datum(Shape.LIST, line)
            while not self._take("]"):
                items.append(self._value())
            return items
        if self._take("{"):
            table = Datum(Shape.MAPPING, line)
            while not self._take("}"):
                self._pair(table)
            return table
        token = self._token(_SCALAR)
        bare = Shape.BARE if token[0].isalpha() else Shape.NUMBER
        return scalar(_unquoted(token), line, Shape.QUOTED if token[0] in "\"'" else bare)

    def _peek(self) -> str:
        self._token(_GAP)
        return self._text[self._at : self._at + 1]

    def _take(self, mark: str) -> bool:
        self._token(_GAP)
        found = self._text.startswith(mark, self._at)
        self._at += len(mark) * found
        return found

    def _token(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        assert match, "tomllib has accepted the text"
        self._at = match.end()
        return match[0]
