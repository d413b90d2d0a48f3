"""How keys are written, and looking them up."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from dimag.manifests.settings.tree import MAX_DEPTH, Datum
from dimag.model.errors import UnreadableError

KEY = r"""(?:"(?:[^"]|"")*+"|'[^']*+'|[^\s"'=!<>~])++"""
"""A regex for a key as it is typed."""

_PART = re.compile(r"""\[?"((?:[^"]|"")*+)"\]?|\[?'([^']*+)'\]?|\[(\d+)\]|([^."'\[]+|\[)""")
_PLAIN = re.compile(r"""[^\s"'=!<>~\[\]]+""")
_MAX_KEYS, _MAX_LETTERS = 200_000, 32 << 20
_MAX_GUESSES = 5_000


class KeyedDatum(NamedTuple):
    parts: tuple[str, ...]
    datum: Datum
    document: int = 0


def split_key(key: str) -> tuple[str, ...]:
    """`a.b[0]`, `a.b.0` and `a."b".0` are one key."""
    found = _PART.findall(key)
    return tuple(double.replace('""', '"') or "".join(others) for double, *others in found)


def _spelled(parts: Iterable[str], *, quote_dots: bool = False) -> str:
    def spell(part: str) -> str:
        is_plain = _PLAIN.fullmatch(part) and all(part.split("."))
        if is_plain and not (quote_dots and "." in part):
            return part
        return '"' + part.replace('"', '""') + '"'

    return ".".join(map(spell, parts))


def _joined(parts: Iterable[str]) -> str:
    """The same however the dots are shared out, so that a key that holds some needs no quotes."""
    return ".".join(filter(None, ".".join(parts).split(".")))


class Settings:
    """Every key of one file."""

    def __init__(
        self, path: str, documents: Sequence[Datum], unread: frozenset[str] = frozenset()
    ) -> None:
        """`unread` has the words on lines that did not parse."""
        self.all = _flattened(path, documents)
        self._unread = unread
        self._by_name: dict[str, list[KeyedDatum]] = defaultdict(list)
        for it in self.all:
            self._by_name[_joined(it.parts)].append(it)
            if len(documents) > 1:
                self._by_name[_joined((str(it.document), *it.parts))].append(it)

    def find(self, key: str, *, is_whole: bool = False) -> list[KeyedDatum]:
        """Those with that key, or failing that, those whose key ends so."""
        parts = split_key(key)
        name = _joined(parts)
        if found := self._by_name.get(name):
            exact = [it for it in found if parts in (it.parts, (str(it.document), *it.parts))]
            return exact or found
        if is_whole:
            return []
        namesakes = self._by_last_word.get(name.rpartition(".")[2], ())
        return [it for it in namesakes if _joined(it.parts).endswith(f".{name}")]

    def key_of(self, setting: KeyedDatum) -> str:
        """The plainest whole key that finds nothing else."""
        if len(self._by_name[_joined(setting.parts)]) == 1:
            return _spelled(setting.parts)
        parts = setting.parts
        if self._has(setting, numbered := (str(setting.document), *parts)):
            parts = numbered
        return _spelled(parts, quote_dots=len(self._by_name[_joined(parts)]) > 1)

    def holder_of(self, key: str, *, is_whole: bool = False) -> KeyedDatum | None:
        """The innermost that a missing key would be part of."""
        parts = split_key(key)[:MAX_DEPTH]
        for length in range(len(parts) - 1, 0, -1):
            if found := self.find(_spelled(parts[:length]), is_whole=is_whole):
                return found[0]
        return None

    def may_hide(self, key: str) -> bool:
        return not self._unread.isdisjoint(split_key(key))

    def nearest(self, key: str) -> str | None:
        from difflib import get_close_matches

        name = _joined(split_key(key))
        last = name.rpartition(".")[2]
        if len(namesakes := self._by_last_word.get(last, [])) == 1:
            return self.key_of(namesakes[0])
        holder = self.holder_of(key)
        near = [it for it in self.all if holder and it.parts[:-1] == holder.parts]
        for wanted, choices in (
            (last, {it.parts[-1]: it for it in near[:_MAX_GUESSES]}),
            (name, {_joined(it.parts): it for it in self.all[:_MAX_GUESSES]}),
            (last, {it.parts[-1]: it for it in self.all[:_MAX_GUESSES]}),
        ):
            lowered = {word[:200].lower(): it for word, it in choices.items() if it is not holder}
            if close := get_close_matches(wanted[:200].lower(), lowered, n=1):
                return self.key_of(lowered[close[0]])
        return None

    def _has(self, setting: KeyedDatum, parts: tuple[str, ...]) -> bool:
        return any(it is setting for it in self._by_name.get(_joined(parts), ()))

    @cached_property
    def _by_last_word(self) -> dict[str, list[KeyedDatum]]:
        found = defaultdict(list)
        for it in self.all:
            found[it.parts[-1].rpartition(".")[2]].append(it)
        return found


def _flattened(path: str, documents: Sequence[Datum]) -> list[KeyedDatum]:
    """Aliases share their data, so a small file can have any number of keys."""
    found: list[KeyedDatum] = []
    letters = 0
    pending = [KeyedDatum((), root, number) for number, root in enumerate(documents)][::-1]
    while pending:
        parts, datum, document = setting = pending.pop()
        letters += sum(map(len, parts))
        if len(found) > _MAX_KEYS or letters > _MAX_LETTERS or len(parts) > MAX_DEPTH:
            raise UnreadableError(f"{path} has too many keys, or nests them too deeply")
        if parts:
            found.append(setting)
        for name, child in reversed(datum.children.items()):
            pending.append(KeyedDatum((*parts, name), child, document))
    return found
