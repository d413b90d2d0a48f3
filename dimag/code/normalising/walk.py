"""The walk from nodes to tokens, and the rewrites that languages share.

Only source text and a few marks come out, never the name of a node, so a grammar can rename or
regroup its nodes without changing a digest.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from dimag.code.nodes import Node, between, children, named, text

END = "<end>"
"""The end of a statement, whether a semicolon or a line break marked it."""


class Text(NamedTuple):
    """Part of a string's value. Neighbouring parts are joined."""

    value: str


class Tokens(NamedTuple):
    all: list[str]
    words: set[str]
    """The names and literals among them, which tell one piece of code from another."""


Item: TypeAlias = Node | Text | str
Items: TypeAlias = Sequence[Item]
Rule: TypeAlias = Callable[[Node, list[Node], Node], Items | None]
"""Given a node, its children and its parent: what stands for it, or None for the usual."""


def walk(roots: Iterable[Node], rule: Rule) -> Tokens:
    found: list[str] = []
    words: set[str] = set()
    pieces: list[str] = []
    # A stack of our own, since generated code nests deeper than Python recurses.
    stack: list[tuple[Item, Node]] = [
        (item, root) for root in reversed(list(roots)) for item in (END, root)
    ]
    while stack:
        item, parent = stack.pop()
        if isinstance(item, Text):
            pieces.append(item.value)
        elif isinstance(item, str):
            if value := "".join(pieces):
                found.append(f"'{value}")
                words.add(value)
            pieces.clear()
            if item and not (item == END and found[-1:] == [END]):
                found.append(item)
        else:
            parts = children(item)
            items = rule(item, parts, parent)
            if items is None:
                items = _usual(item, parts)
            if item.is_named and not item.child_count:
                words.update(word for word in items if isinstance(word, str))
            stack += [(part, item) for part in reversed(items)]
    return Tokens(found, words)


def _usual(node: Node, parts: list[Node]) -> Items:
    if not node.child_count:
        return [text(node).strip()]
    kept = without_trailing_comma(parts)
    # A grammar may hide tokens from the tree. Whatever no child covers still counts.
    hidden, position = [], node.start_byte
    for start, end in [*(child.byte_range for child in node.children), (node.end_byte, 0)]:
        if start > position:
            hidden += between(node, position, start).replace("\\\n", "").split()
        position = end
    return [*kept, *hidden]


def without_trailing_comma(parts: list[Node]) -> list[Node]:
    # After another comma or the bracket, it makes a hole in a JavaScript array.
    if len(parts) > 2 and parts[-2].type == "," and parts[-3].type not in (",", "["):
        if parts[-1].type in (")", "]", "}", ">", "|"):
            return [*parts[:-2], parts[-1]]
    return parts


def without(parts: Iterable[Node], *kinds: str) -> list[Node]:
    return [part for part in parts if part.type not in kinds]


def terminated(parts: Iterable[Node], *separators: str) -> Items:
    """A list of statements or members, with END after each in place of any separator."""
    items: list[Item] = []
    for part in without(parts, *separators):
        items += [part, END] if part.is_named and part.type != "decorator" else [part]
    return items


def unwrapped(node: Node) -> Node:
    """What is inside any number of parentheses."""
    while node.type in ("parenthesized_expression", "parenthesized_type"):
        inner = named(node)
        if len(inner) != 1:
            break
        node = inner[0]
    return node


def verbatim(node: Node) -> Items:
    return ["<string>", Text(text(node)), "</string>"]


def single_parentheses(node: Node, keep: bool = True) -> Items | None:
    inner = unwrapped(node)
    if inner == node:
        return None
    return ["(", inner, ")"] if keep else [inner]


def interleaved(
    node: Node, span: tuple[int, int], holes: Iterable[Node], value: Callable[[str], str] = str
) -> Items:
    """The text in a span, with the code in its holes left as nodes."""
    items: list[Item] = []
    position, end = span
    for hole in holes:
        items += [Text(value(between(node, position, hole.start_byte))), hole]
        position = hole.end_byte
    return [*items, Text(value(between(node, position, end)))]


def ranks(*levels: str) -> dict[str, int]:
    """Operators by how tightly they bind, from levels listed loosest first."""
    return {name: rank for rank, level in enumerate(levels) for name in level.split()}
