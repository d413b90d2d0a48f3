"""The value of a string in C#, Ruby, PHP or Kotlin, however it is quoted."""

import re
import sys
from collections.abc import Callable
from typing import NamedTuple

from dimag.code import heredocs
from dimag.code.nodes import Node, between, kinds, named, text

UNREAD = "\0\\"
"""Stands before an escape that was not worked out, so that it equals no other spelling."""

_HOLE = "\ud800"  # Decoding a file never gives this one.
_ESCAPE = re.compile(r"\\(u\{[\da-fA-F]{1,6}\}|u[\da-fA-F]{4}|.)", re.S)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r"}
_CSHARP = re.compile(r'\s*([$@]*)("{3,}(?=[^"])|")(.*)\2([uU]8)?', re.S)
_PHP_TEXT = kinds("string_content escape_sequence nowdoc_string")


class StringValue(NamedTuple):
    texts: list[str]
    holes: list[Node]
    """The code that is put between each two texts."""
    mark: str = ""
    """What else sets it apart from a plain string of that text."""


def string_value(node: Node, family: str) -> StringValue | None:
    """None if the node is no string."""
    return _READERS[family](node)


def _csharp(node: Node) -> StringValue | None:
    if not node.type.endswith(("string_literal", "interpolated_string_expression")):
        return None
    holes = [it for it in node.children if it.type == "interpolation"]
    if not (parts := _CSHARP.fullmatch(whole := _with_holes(node, holes))):
        return None
    prefix, quote, content = parts[1], parts[2], parts[3]
    if "@" in prefix:
        content = whole[parts.start(2) + 1 : parts.end(3) + len(quote) - 1].replace('""', '"')
    elif quote == '"':
        content = _unescaped(content, "\\\"'")
    elif "\n" in content:
        content = _between_fences(content)
    return StringValue(content.split(_HOLE), holes, prefix.replace("@", "") + (parts[4] or ""))


def _kotlin(node: Node) -> StringValue | None:
    if node.type not in ("string_literal", "multiline_string_literal"):
        return None
    holes = [it for it in node.children if it.type == "interpolation" and "{" in text(it)]
    content, is_raw = _with_holes(node, holes).strip(), node.type != "string_literal"
    content = content[3:-3] if is_raw else content[1:-1]
    # The grammar does not always mark `$name`, so it is read here, and `${name}` becomes the same.
    escapes = "" if is_raw else r"\\.|"
    content = re.sub(
        rf"{escapes}\$([^\W\d]\w*)", lambda it: f"\0{it[1]}\0" if it[1] else it[0], content
    )
    first, *rest = content.split(_HOLE)
    texts, kept = [first], []
    for hole, after in zip(holes, rest, strict=True):
        if (name := text(hole).strip()[2:-1].strip()).isidentifier():
            texts[-1] += f"\0{name}\0{after}"
        else:
            texts.append(after)
            kept.append(hole)
    content = _HOLE.join(texts)
    if not is_raw:
        content = _unescaped(content, "\\\"'$")
    elif node.parent and text(node.parent.children[-1]) in ("trimIndent", "trimMargin"):
        content = _dedented(content.rstrip(" \t"))
    return StringValue(content.split(_HOLE), kept)


def _php(node: Node) -> StringValue | None:
    if node.type not in ("string", "encapsed_string", "heredoc", "nowdoc") or not node.is_named:
        return None
    is_quoted = node.type.endswith("string")
    bodies = [node] if is_quoted else [it for it in node.children if it.type.endswith("_body")]
    holes = [it for body in bodies for it in named(body) if it.type not in _PHP_TEXT]
    content = _with_holes(node, holes).strip()
    content = content.lstrip("bB")[1:-1] if is_quoted else _between_fences(content)
    if node.type == "string":
        content = re.sub(r"\\([\\'])", r"\1", content)
    elif node.type != "nowdoc":
        content = _unescaped(content, '\\$"' if is_quoted else "\\$", stays=r"[^efvxu0-7]")
    return StringValue(content.split(_HOLE), holes)


def _ruby(node: Node) -> StringValue | None:
    if node.type == "heredoc_beginning":
        return _ruby_heredoc(node)
    if node.type != "string" or node.child_count < 2:
        return None
    holes = [it for it in node.children if it.type == "interpolation"]
    opening, closing = text(node.children[0]).strip(), text(node.children[-1])[-1:]
    content = _with_holes(node, holes).lstrip()[len(opening) : -1]
    literal = f"\\{opening[-1:]}{closing}"
    if opening.startswith(("'", "%q")):
        content = re.sub(rf"\\([{re.escape(literal)}])", r"\1", content)
    else:
        content = _unescaped(content, f"{literal}\"'#")
    return StringValue(content.split(_HOLE), holes)


def _ruby_heredoc(opening: Node) -> StringValue:
    bodies, written = heredocs.bodies_of(opening), text(opening)
    holes = [it for body in bodies for it in body.children if it.type == "interpolation"]
    content = ""
    for body in bodies:
        lines = _with_holes(body, [it for it in holes if it.parent == body]).split("\n")[1:-1]
        content += "".join(f"{line}\n" for line in lines)
    content = _dedented(content) if written.startswith("<<~") else content
    content = content if written.endswith("'") else _unescaped(content, "\\\"'#")
    return StringValue(content.split(_HOLE), holes, "`" if written.endswith("`") else "")


def _with_holes(node: Node, holes: list[Node]) -> str:
    pieces, position = [], node.start_byte
    for hole in holes:
        # A grammar may count the spaces before a hole as part of it.
        start, end = hole.end_byte - len((hole.text or b"").lstrip()), hole.end_byte
        before, after = hole.prev_sibling, hole.next_sibling
        if before and after and (before.type, after.type) == ("{", "}"):  # PHP's `{$a}`
            start, end = before.end_byte - 1, after.end_byte
        pieces.append(between(node, position, start))
        position = end
    return _HOLE.join([*pieces, between(node, position, node.end_byte)])


def _unescaped(content: str, literal: str, stays: str = "(?!)") -> str:
    """A backslash is dropped before a `literal` sign, and is itself before one that `stays`."""

    def letter(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) > 1:
            number = int(code.strip("u{}"), 16)
            if 0 < number < 0xD800 or 0xDFFF < number <= sys.maxunicode:
                return chr(number)
        if code in _LETTERS or code in literal:
            return _LETTERS.get(code, code)
        return escape[0] if re.fullmatch(stays, code) else UNREAD + code

    return _ESCAPE.sub(letter, content)


def _between_fences(content: str) -> str:
    """Without the first and last line, and without the margin that the last one sets."""
    *lines, closing = content.split("\n")
    margin = _indent(closing)
    return "\n".join(line[min(margin, _indent(line)) :] for line in lines[1:])


def _dedented(content: str) -> str:
    lines = content.split("\n")
    margin = min((_indent(line) for line in lines if line.strip()), default=0)
    return "\n".join(line[margin:] for line in lines)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


_READERS: dict[str, Callable[[Node], StringValue | None]] = {
    "csharp": _csharp,
    "kotlin": _kotlin,
    "php": _php,
    "ruby": _ruby,
}
