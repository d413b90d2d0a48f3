"""The parts of a tree that its grammar could not read, or read though they are invalid."""

import re

from dimag.code.nodes import Node, field, kinds, text

_RUBY_CLOSERS = re.compile(rb"\b(?:end|else|elsif|when|rescue|ensure)\b")
_RUBY_NAMING = kinds("method singleton_method setter alias undef keyword_parameter")


def flaws_in(root: Node, source: bytes, family: str) -> list[Node]:
    strays = _stray_keywords(root, source) if family == "ruby" else []
    return sorted([*_errors(root), *strays], key=lambda it: it.start_byte)


def is_unbalanced(root: Node, flaws: list[Node], family: str) -> bool:
    """Whether a block ends too early or never, which can misplace any definition in the file."""
    if not flaws or family == "c":  # Macros and `#if` unbalance valid C.
        return False
    if family == "ruby":
        return any("end" in (it.type, text(it).strip()) for it in flaws)
    depth, pending = 0, [root]
    while pending:
        node = pending.pop()
        pending += node.children
        if not (node.is_named or node.is_missing):
            depth += node.type.count("{") - node.type.count("}")
    return depth != 0


def _errors(root: Node) -> list[Node]:
    errors, pending = [], [root] if root.has_error else []
    while pending:
        node = pending.pop()
        flawed = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += reversed(flawed)
        if not flawed:
            errors.append(node)
    return errors


def _stray_keywords(root: Node, source: bytes) -> list[Node]:
    """Ruby's grammar takes an `end` that closes nothing for a variable."""
    words = (root.descendant_for_byte_range(*it.span()) for it in _RUBY_CLOSERS.finditer(source))
    return [
        it
        for it in words
        if it and it.type == "identifier" and _RUBY_CLOSERS.fullmatch(it.text or b"")
        if not _names_a_method(it)
    ]


def _names_a_method(word: Node) -> bool:
    """As in `range.end` and `def end`, or a parameter, as in `def f(end:)`."""
    if not (parent := word.parent):
        return False
    if parent.type == "call":
        return field(parent, "receiver") not in (None, word)
    return parent.type in _RUBY_NAMING or parent.type == "scope_resolution"
