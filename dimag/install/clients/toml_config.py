"""Editing TOML: tomlkit writes it, and tomllib checks what was written."""

import json
import re
import tomllib
from contextlib import suppress
from difflib import SequenceMatcher
from functools import reduce
from operator import getitem
from typing import Any

from dimag.install.clients.config import ConfigFile, Keys, refused


class TomlConfig(ConfigFile):
    mapping_noun = "a table"

    def put(self, keys: Keys, value: Any) -> None:
        from tomlkit.exceptions import TOMLKitError

        wanted = table = _data(self.text)
        for key in keys[:-1]:
            table = table.setdefault(key, {})
        table[keys[-1]] = value
        for edit in (_appended, _edited) if keys[1:] else (_prepended,):
            with suppress(TOMLKitError, ValueError):
                text = edit(self.text, keys, value)
                if "\n" not in self.text.replace(self.newline, ""):  # Mixed line ends stay mixed.
                    text = re.sub(r"\r?\n", self.newline, text)
                # tomlkit can misplace a key among dotted keys and out-of-order tables.
                if _data(text) == wanted:
                    self._load(text)
                    return
        remedy = f"Set it to `{_inline(value)}` by hand"
        raise self.refusal(keys, "cannot be set safely in this layout", remedy)

    def remove(self, keys: Keys) -> None:
        from tomlkit.exceptions import TOMLKitError

        wanted = _data(self.text)
        del reduce(getitem, keys[:-1], wanted)[keys[-1]]
        with suppress(TOMLKitError, ValueError):
            if _data(text := _without(self.text, keys)) == wanted:
                ending = self.newline * self.text.endswith("\n")
                self._load(text.strip("\r\n") + ending if text.strip() else "")
                return
        raise self.refusal(keys, "cannot be removed safely in this layout", "Remove it by hand")

    def _parse(self) -> Any:
        try:
            return tomllib.loads(self.text)
        except ValueError as error:
            # Before Python 3.14 the position is only in the message.
            problem, _, place = str(error).partition(" (at ")
            found = re.match(r"line (\d+)", place)
            line = int(found[1]) if found else self.text.rstrip().count("\n") + 1
            raise refused(self.name, line, problem[:1].lower() + problem[1:]) from None

    def _offset(self, keys: Keys) -> int:
        """Neither library keeps positions, so read ever more lines until the keys appear."""
        start = 0
        for line in re.finditer(r".+\n?|\n", self.text):
            try:
                reduce(getitem, keys, _data(self.text[: line.end()]))
                return start
            except KeyError:
                start = line.end()
            except tomllib.TOMLDecodeError:
                pass  # The value goes on in the next line.
        return self._offset(keys[:-1]) if keys else 0


def _data(text: str) -> Any:
    return tomllib.loads(text, parse_float=str)  # As a float, `nan` would differ from itself.


def _prepended(text: str, keys: Keys, value: Any) -> str:
    """A new key of the top level goes first, below only a directive such as `#:schema`."""
    directive = text[: text.find("\n") + 1] if text.startswith("#:") else ""
    rest = text.removeprefix(directive)
    return f"{directive}{keys[0]} = {_inline(value)}\n" + "\n" * rest.startswith(("[", "#")) + rest


def _appended(text: str, keys: Keys, value: Any) -> str:
    """A new table goes last, where it cannot come between another table and its comments."""
    import tomlkit

    table = tomlkit.dumps(reduce(lambda inner, key: {key: inner}, reversed(keys), value))
    margins = re.findall(r"""(?m)^([ \t]*)[\w"'.-]+ *=""", text) or [""]
    gap = "\n" * (2 - text[len(text.rstrip()) :].count("\n")) if text.strip() else ""
    return text + gap + re.sub(r"\n(?=.)", f"\n{margins[-1]}", table)


def _edited(text: str, keys: Keys, value: Any) -> str:
    import tomlkit
    from tomlkit.items import AbstractTable, InlineTable

    document = tomlkit.parse(text)
    if document.as_string() != text:
        raise ValueError("tomlkit would move tables away from their comments")
    table: Any = reduce(getitem, map(str, keys[:-1]), document)
    is_new = keys[-1] not in table
    body, below = table.value.body if is_new and isinstance(table, AbstractTable) else [], []
    # tomlkit would add a key below the comments that introduce the next table.
    while body and (not body[-1][0] or (body[-1][1].is_table() and not body[-1][0].is_dotted())):
        below.append(body.pop())
    margin = body[-1][1].trivia.indent if body else None
    table[keys[-1]] = item = tomlkit.value(_inline(value))
    if margin is not None:
        item.trivia.indent = " " if isinstance(table, InlineTable) else margin
    body += reversed(below)
    return document.as_string()


def _without(text: str, keys: Keys) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    if document.as_string() != text:
        raise ValueError("tomlkit would move tables away from their comments")
    table: Any = reduce(getitem, map(str, keys[:-1]), document)
    del table[keys[-1]]
    # tomlkit takes the comments that introduce the next table for part of this one.
    old, new = text.splitlines(keepends=True), document.as_string().splitlines(keepends=True)
    lines = []
    for tag, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        comments = [it for it in old[start:end] if tag != "equal" and it.lstrip().startswith("#")]
        lines += [*comments, *new[first:last]]
    return "".join(lines)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_inline(item)}' for key, item in value.items())} }}"
    return json.dumps(value)
