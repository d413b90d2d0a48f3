"""Reading tree-sitter's nodes, without importing it."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tree_sitter import Node
else:
    Node = Any

__all__ = ["Node", "between", "children", "field", "kinds", "named", "text"]

# `is_extra` cannot stand in for this: it is also true of what error recovery skipped.
_UNREAD = frozenset(
    {"comment", "line_comment", "block_comment", "html_comment", "line_continuation"}
)


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="surrogateescape") if node else ""


def between(node: Node, start: int, end: int) -> str:
    """Part of a node's text, by offsets in the file."""
    part = (node.text or b"")[start - node.start_byte : end - node.start_byte]
    return part.decode(errors="surrogateescape")


def children(node: Node) -> list[Node]:
    """Without comments, and without the tokens that error recovery made up."""
    return [child for child in node.children if child.type not in _UNREAD and not child.is_missing]


def named(node: Node) -> list[Node]:
    return [child for child in children(node) if child.is_named]


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)
