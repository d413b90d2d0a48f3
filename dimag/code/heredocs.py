"""The text of a Ruby heredoc, which the grammar puts wherever the line of its `<<TAG` ends."""

from collections.abc import Iterator

from dimag.code.nodes import Node, text


def bodies_of(opening: Node) -> list[Node]:
    """Several, only if one line opens several with the same tag."""
    tag = text(opening).strip().lstrip("<~-").strip("'\"`")
    first = next((it for it in _after(opening) if it.type == "heredoc_body"), None)
    run = [first, *trailing(first)] if first else []
    return [it for it in run if it.children and text(it.children[-1]).strip() == tag]


def trailing(node: Node) -> Iterator[Node]:
    """The bodies that come straight after a node."""
    after = node.next_sibling
    while after and after.type in ("heredoc_body", "comment"):
        if after.type == "heredoc_body":
            yield after
        after = after.next_sibling


def _after(node: Node) -> Iterator[Node]:
    """Every later node, in the order of the file."""
    at: Node | None = node
    while at:
        while at and not at.next_sibling:
            at = at.parent
        at = at.next_sibling if at else None
        while at and at.child_count:
            yield at
            at = at.children[0]
