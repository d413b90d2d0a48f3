"""Which characters a fix replaces."""

import re
from typing import NamedTuple

_HARMLESS = re.compile(r"[^`<>|\r\n\0-\x1f]+")


class Replacement(NamedTuple):
    at: int
    """The offset in what is written."""
    old: str
    new: str


def replacement(text: str, fix: str | None, written: str) -> Replacement | None:
    """None if markup is in the way, or if the new words would be taken for markup."""
    old, new = _differing(text, fix or "")
    at = written.rfind(old)
    return Replacement(at, old, new) if at >= 0 and _HARMLESS.fullmatch(new) else None


def _differing(old: str, new: str) -> tuple[str, str]:
    """The words that differ, so that markup between the others stays."""
    olds, news = old.split(" "), new.split(" ")
    if len(olds) != len(news) or len(olds) == 1:
        return old, new
    changed = [pair for pair in zip(olds, news, strict=True) if pair[0] != pair[1]]
    return changed[0] if len(changed) == 1 else (old, new)
