"""PHP, without what its formatters change."""

from dimag.code.nodes import Node, kinds, text
from dimag.code.normalising.quoted import string_items
from dimag.code.normalising.walk import (
    Items,
    single_parentheses,
    verbatim,
    without,
    without_trailing_comma,
)

_ANY_CASE = kinds("boolean null integer float cast_type primitive_type")


def rewrite(node: Node, parts: list[Node], parent: Node) -> Items | None:
    if string := string_items(node, "php"):
        return string
    match node.type:
        case "text" | "shell_command_expression":
            return verbatim(node)
        case kind if kind in _ANY_CASE or not (node.is_named or parts):
            return [text(node).strip().lower()]
        case "array_creation_expression" | "list_literal" if len(parts) > 2:
            kept = without_trailing_comma(parts)
            return ["[", *without(kept, "array", "list", "(", ")", "[", "]"), "]"]
        case "parenthesized_expression":
            return single_parentheses(node)
    return None
