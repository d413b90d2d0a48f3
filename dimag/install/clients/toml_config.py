"""Editing TOML, whether a table is written as a header, with dotted keys or inline."""

import json
import re
import tomllib
from typing import Any

from dimag.install.clients.config import ConfigFile, Keys, refused
from dimag.install.clients.toml_outline import Pair, TomlOutline


class TomlConfig(ConfigFile):
    """Writes bare keys only, and strings, lists of them and flat tables."""

    mapping_noun = "a table"

    def put(self, keys: Keys, value: Any) -> None:
        pairs = self._outline.pairs
        if above := [pair for pair in pairs if _leads_to(pair.keys, keys)]:
            nearest = max(above, key=lambda pair: len(pair.keys))
            if nearest.keys == keys:
                self._splice((nearest.value_start, nearest.end, _written(value)))
            else:
                self._add_inline(nearest, _pair(keys[len(nearest.keys) :], value))
        elif isinstance(value, dict):
            self._add_table(keys, value)
        else:
            self._add_line(keys, value)

    def _parse(self) -> Any:
        try:
            data = tomllib.loads(self.text)
        except ValueError as error:
            # Before Python 3.14 the position is only in the message.
            problem, _, place = str(error).partition(" (at ")
            found = re.match(r"line (\d+)", place)
            line = int(found[1]) if found else self.text.rstrip().count("\n") + 1
            raise refused(self.name, line, problem[:1].lower() + problem[1:]) from None
        self._outline = TomlOutline(self.text)
        return data

    def _offset(self, keys: Keys) -> int:
        places = [(header.keys, header.start) for header in self._outline.headers]
        places += [(pair.keys, pair.start) for pair in self._outline.pairs]
        starts = [start for written, start in places if _leads_to(keys, written)]
        return min(starts) if starts else self._offset(keys[:-1]) if keys else 0

    def _add_inline(self, table: Pair, item: str) -> None:
        if ends := [pair.end for pair in self._outline.pairs if pair.table == table.keys]:
            self._splice((max(ends), max(ends), f", {item}"))
        else:
            self._splice((table.value_start + 1, table.value_start + 1, f" {item} "))

    def _add_line(self, keys: Keys, value: Any) -> None:
        parent = keys[:-1]
        siblings = [
            pair
            for pair in self._outline.pairs
            if _leads_to(parent, pair.keys) and _leads_to(pair.table, parent)
        ]
        headers = [header for header in self._outline.headers if header.keys == parent]
        if siblings:
            table, start, end = siblings[-1].table, siblings[-1].start, siblings[-1].end
        elif headers:
            table, start, end = parent, headers[0].start, headers[0].start
        else:
            self._add_table(parent, {keys[-1]: value})
            return
        at = self._line_end(end)
        self._splice((at, at, f"\n{self._margin(start)}{_pair(keys[len(table) :], value)}"))

    def _add_table(self, keys: Keys, content: dict[Any, Any]) -> None:
        """At the end, where it cannot take over the keys or comments of another table."""
        end = len(self.text)
        blanks = self.text[len(self.text.rstrip()) :].count("\n")
        gap = "\n" * (2 - blanks) if self.text.strip() else ""
        margin = self._key_margin()
        lines = "".join(f"{margin}{_pair((key,), value)}\n" for key, value in content.items())
        self._splice((end, end, f"{gap}[{_dotted(keys)}]\n{lines}"))

    def _key_margin(self) -> str:
        headers, pairs = self._outline.headers, self._outline.pairs
        return self._margin(pairs[-1].start) if headers and pairs else ""


def _leads_to(start: Keys, keys: Keys) -> bool:
    return keys[: len(start)] == start


def _dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


def _pair(keys: Keys, value: Any) -> str:
    return f"{_dotted(keys)} = {_written(value)}"


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair((key,), item) for key, item in value.items())} }}"
    return json.dumps(value)
