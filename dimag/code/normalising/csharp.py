"""C#, without what its formatters change."""

import re

from dimag.code.nodes import Node, text
from dimag.code.normalising.quoted import string_items
from dimag.code.normalising.walk import (
    Item,
    Items,
    single_parentheses,
    verbatim,
    without_trailing_comma,
)
from dimag.code.respelling.csharp import KEPT

_TOKEN = re.compile(r"""//.*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\+\+|--|\S""")


def rewrite(node: Node, parts: list[Node], parent: Node) -> Items | None:
    if string := string_items(node, "csharp"):
        return string
    if any(map(_is_kept, node.children)):
        return _with_directives(node, parts)
    match node.type:
        case "character_literal" | "interpolation_format_clause":
            return verbatim(node)
        case "interpolation_brace":
            return []
        case "integer_literal" | "real_literal":
            return [text(node).lower()]
        case "parenthesized_expression":
            return single_parentheses(node)
    return None


def _is_kept(node: Node) -> bool:
    return node.type == "comment" and text(node).startswith(KEPT)


def _with_directives(node: Node, parts: list[Node]) -> Items:
    items: list[Item] = []
    code = set(without_trailing_comma(parts))
    for child in node.children:
        if child in code:
            items.append(child)
        elif _is_kept(child):
            tokens = _TOKEN.findall(text(child).removeprefix(KEPT))
            items += [it for it in tokens if not it.startswith(("//", "/*"))]
    return items
