"""A configuration file's text, seen as data and edited in place."""

import re
from abc import ABC, abstractmethod
from functools import reduce
from operator import getitem
from typing import Any, TypeVar

from dimag.manifests.jsonc import Extra
from dimag.model.errors import FormatError

Keys = tuple[str | int, ...]
"""The way from the top of a file down to one value."""

_Shape = TypeVar("_Shape")
_MARK = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")


class ConfigFile(ABC):
    mapping_noun: str

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.newline = found[0] if (found := LINE_END.search(text)) else "\n"
        self.extras: set[Extra] = {Extra.MARK} if text.startswith(_MARK) else set()
        self._load(text.removeprefix(_MARK))

    @property
    def content(self) -> str:
        """The text as it is saved."""
        return _MARK + self.text if Extra.MARK in self.extras else self.text

    @abstractmethod
    def put(self, keys: Keys, value: Any) -> None:
        """Set a value, making the mappings above it. The index after a list's last appends."""

    @abstractmethod
    def remove(self, keys: Keys) -> None:
        """Take out a value that is there."""

    def prune(self, keys: Keys) -> None:
        """Take out a value, and whatever above it is then empty."""
        while len(keys) > 1 and self._is_alone(keys):
            keys = keys[:-1]
        self.remove(keys)

    def _is_alone(self, keys: Keys) -> bool:
        """Whether nothing else would be lost with what holds this value."""
        return len(reduce(getitem, keys[:-1], self.data)) == 1

    @abstractmethod
    def _parse(self) -> Any: ...

    @abstractmethod
    def _offset(self, keys: Keys) -> int: ...

    def get(self, keys: Keys, shape: type[_Shape]) -> _Shape | None:
        """The value, if it is there. One of another shape, or below one, refuses the file."""
        value = self.data
        if keys:
            holder: Any = self.get(keys[:-1], list if isinstance(keys[-1], int) else dict) or ()
            if keys[-1] not in (range(len(holder)) if isinstance(holder, list) else holder):
                return None
            value = holder[keys[-1]]
        if not isinstance(value, shape):
            nouns: dict[type, str] = {dict: self.mapping_noun, list: "a list", str: "a string"}
            raise self.refusal(keys, f"must be {nouns[shape]}")
        return value

    def refusal(self, keys: Keys, problem: str, remedy: str = "Mend it") -> FormatError:
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
        subject = f"`{path[1:]}`" if keys else "the top level"
        return self._error(self._offset(keys), f"{subject} {problem}", remedy)

    def _error(self, offset: int, problem: str, remedy: str = "Mend it") -> FormatError:
        line = len(LINE_END.findall(self.text, 0, offset)) + 1
        return refused(self.name, line, problem, remedy)

    def _load(self, text: str) -> None:
        self.text = text
        try:
            self.data = self._parse()
        except RecursionError:
            raise self._error(0, "it is nested too deeply") from None


def refused(name: str, line: int, problem: str, remedy: str = "Mend it") -> FormatError:
    return FormatError(
        f"{name}, line {line}: {problem}",
        f"Nothing was written. {remedy}, then run `dim setup` again.",
    )
