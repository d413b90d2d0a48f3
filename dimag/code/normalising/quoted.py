"""Strings in C#, Ruby, PHP and Kotlin as tokens."""

from dimag.code.nodes import Node, named
from dimag.code.normalising.walk import END, Item, Items, Text
from dimag.code.strings import string_value


def string_items(node: Node, family: str) -> Items | None:
    """None if the node is no string."""
    if not (value := string_value(node, family)):
        return None
    items: list[Item] = [f"<string{value.mark}>", Text(value.texts[0])]
    for hole, after in zip(value.holes, value.texts[1:], strict=False):
        code = named(hole) if hole.type == "interpolation" else [hole]
        items += ["<code>", *(it for part in code for it in (part, END)), "</code>", Text(after)]
    return [*items, "</string>"]
