"""Rewriting what a grammar misreads into what it reads, before a file is parsed."""

from collections.abc import Callable

from dimag.code.respelling import c, csharp, kotlin

_RULES: dict[str, Callable[[bytes], bytes]] = {
    "c": c.respelled,
    "csharp": csharp.respelled,
    "kotlin": kotlin.respelled,
}


def respelled(source: bytes, family: str) -> bytes:
    """The same code on the same lines."""
    return _RULES[family](source) if family in _RULES else source


def for_grammar(source: bytes, family: str) -> bytes:
    """The same code at the same offsets, perhaps on fewer lines."""
    return kotlin.with_annotations_joined(source) if family == "kotlin" else source
