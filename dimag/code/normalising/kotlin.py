"""Kotlin, without what its formatters change."""

from dimag.code.nodes import Node, between, kinds, text
from dimag.code.normalising.quoted import string_items
from dimag.code.normalising.walk import (
    END,
    Items,
    single_parentheses,
    terminated,
    verbatim,
    without,
)
from dimag.code.respelling.kotlin import MADE_UP, WAS_OBJECT

_LISTS = kinds("block lambda_literal class_body enum_class_body when_expression")
_MAY_NOT_WRAP = kinds(
    "binary_expression index_expression range_expression in_expression is_expression "
    "infix_expression call_expression navigation_expression"
)
_CONTINUING = kinds("&& || ?: . ?. annotated_lambda")


def rewrite(node: Node, parts: list[Node], parent: Node) -> Items | None:
    if string := string_items(node, "kotlin"):
        return string
    match node.type:
        case "character_literal":
            return verbatim(node)
        case "number_literal" | "float_literal":
            return [text(node).lower()]
        case "parenthesized_expression":
            return single_parentheses(node)
        case kind if kind in _LISTS:
            return terminated(parts, ";", ",")
        case "type_parameters" if WAS_OBJECT in text(node):
            return ["<object>"]
        case "type_parameters":
            own = [it for it in parts if it.is_named and text(it) != MADE_UP]
            return ["<", *terminated(own), ">"] if own else []
        case "when_entry" | "lambda_parameters" | "property_declaration":
            return [it for part in without(parts, ";") for it in _unless_trailing(part, parts)]
        case kind if kind in _MAY_NOT_WRAP and _is_two_statements(node, parts):
            return [parts[0], END, *parts[1:]]
    return None


def _unless_trailing(part: Node, parts: list[Node]) -> list[Node]:
    if part.type != ",":
        return [part]
    after = parts[parts.index(part) + 1 :]
    return [part] if after and after[0].type != "->" else []


def _is_two_statements(node: Node, parts: list[Node]) -> bool:
    """Outside brackets, a line break before `- b` ends a statement. The grammar reads on."""
    if len(parts) < 2 or parts[1].type in _CONTINUING:
        return False
    if "\n" not in between(node, parts[0].end_byte, parts[1].start_byte):
        return False
    while (outer := node.parent) and outer.type not in _LISTS:
        signs = [it.type for it in outer.children if it.end_byte <= node.start_byte]
        if signs.count("(") + signs.count("[") > signs.count(")") + signs.count("]"):
            return False
        node = outer
    return True
