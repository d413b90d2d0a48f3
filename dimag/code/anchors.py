"""Reading an anchor, which is synced data and may hold anything."""

import re
from collections.abc import Mapping

from dimag.model.errors import FormatError, UnreadableError
from dimag.model.values import Json

VERSION = 1
DIGEST = re.compile(r"[0-9a-f]{16}")

_REWRITE = "Replace that evidence with --remove-evidence and -e."


class Fields:
    def __init__(self, anchor: Mapping[str, Json]) -> None:
        self._anchor = anchor
        if self.number("version", 1, 1 << 31) != VERSION:
            raise UnreadableError("its anchor needs a newer dim", "Upgrade dim.")

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self._anchor.get(key, default)
        if type(value) is not int or not low <= value <= high:
            raise damaged()
        return value

    def flag(self, key: str) -> bool:
        value = self._anchor.get(key, False)
        if not isinstance(value, bool):
            raise damaged()
        return value

    def text(self, key: str, shape: re.Pattern[str], default: str | None = None) -> str:
        value = self._anchor.get(key, default)
        if not isinstance(value, str) or not shape.fullmatch(value):
            raise damaged()
        return value

    def table(self, key: str) -> dict[str, str]:
        value = self._anchor.get(key, {})
        if not isinstance(value, dict):
            raise damaged()
        if not all(isinstance(text, str) for pair in value.items() for text in pair):
            raise damaged()
        return value


def written(**fields: Json) -> dict[str, Json]:
    """An anchor of this version. Empty fields are left out."""
    return {"version": VERSION} | {key: value for key, value in fields.items() if value}


def damaged() -> FormatError:
    return FormatError("its anchor is missing or damaged; write the evidence again", _REWRITE)
