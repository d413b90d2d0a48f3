"""Python, without what black and ruff change."""

import re
import unicodedata
from contextlib import suppress

from dimag.code.nodes import Node, children, field, kinds, named, text
from dimag.code.normalising.walk import (
    END,
    Item,
    Items,
    Text,
    interleaved,
    ranks,
    terminated,
    unwrapped,
    without,
)

_RANKS = ranks(
    "yield named_expression as_pattern list_splat",
    "lambda",
    "conditional_expression",
    "or",
    "and",
    "not_operator",
    "comparison_operator",
    "| union_type",
    "^",
    "&",
    "<< >>",
    "+ -",
    "* @ / // %",
    "unary_operator",
    "**",
    "await",
    "atom",
)
_POSTFIX = kinds("attribute call subscript")
_TUPLES = kinds("tuple expression_list pattern_list tuple_pattern")
_ESCAPE = re.compile(r"\\(x\w\w|[0-7]{1,3}|u\w{4}|U\w{8}|N\{[^}]*\}|.)", re.DOTALL)
_ESCAPED = dict(zip("abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\"", strict=True)) | {"\n": ""}


def rewrite(node: Node, parts: list[Node], parent: Node) -> Items | None:
    match node.type:
        case "block":
            documented = parent.type in ("function_definition", "class_definition")
            skip = documented and bool(parts) and _is_docstring(parts[0])
            return ["<indent>", *terminated(parts[skip:], ";"), "<dedent>"]
        case "decorator":
            return [*parts, END]
        case "string":
            return _strings([node])
        case "concatenated_string":
            return _strings(parts)
        case "interpolation" | "format_expression" if any(part.type == "=" for part in parts):
            return [text(node)]  # f"{x = }" prints its own spelling.
        case "format_specifier":
            return interleaved(node, node.byte_range, named(node))
        case "integer" | "float":
            return [_number(text(node).lower(), node.type)]
        case "parenthesized_expression" if (inner := unwrapped(node)) != node:
            return ["(", inner, ")"] if _needs_parentheses(node, inner, parent) else [inner]
        case "tuple_pattern" if len(parts) == 3:
            return _bracketed_pattern(node, parts[1], parent)
        case kind if kind in _TUPLES:
            return _tuple(without(parts, "(", ")"))
        case "expression_statement":
            return _tuple_if_commas(parts)
        case "subscript":
            return [*parts[:2], *_tuple_if_commas(parts[2:-1]), *parts[-1:]]
        case "type_parameter":
            # `x: A[B,]` holds a tuple, and `def f[B,]()` does not.
            inside = parts[1:-1]
            is_value = parent.type == "generic_type"
            return ["[", *(_tuple_if_commas(inside) if is_value else without(inside, ",")), "]"]
        case "except_clause" | "case_clause" | "match_statement":
            return _header(parts)
        case "with_clause":
            return _with_items(parts)
        case "argument_list" if len(inside := named(node)) < 2:
            if not inside and parent.type == "class_definition":
                return []
            if inside and unwrapped(inside[0]).type == "generator_expression":
                return inside
        case "lambda_parameters" if parts and parts[-1].type == ",":
            return parts[:-1]
        case "import_from_statement":
            return _imported(parts)
    return None


def _imported(parts: list[Node]) -> Items:
    bare = without(parts, "(", ")")
    return bare[:-1] if bare[-1].type == "," else bare


def _tuple(parts: list[Node]) -> Items:
    return ["<tuple>", *(parts[:-1] if parts and parts[-1].type == "," else parts), "</tuple>"]


def _tuple_if_commas(parts: list[Node]) -> Items:
    return _tuple(parts) if any(part.type == "," for part in parts) else parts


def _header(parts: list[Node]) -> Items:
    """`case a, b:` and its like hold a tuple that has no node of its own."""
    start = next((at for at, part in enumerate(parts) if part.is_named), 0)
    end = next((at for at, part in enumerate(parts) if part.type in (":", "if_clause")), start)
    return [*parts[:start], *_tuple_if_commas(parts[start:end]), *parts[max(start, end) :]]


def _with_items(parts: list[Node]) -> Items:
    items = without(parts, "(", ")", ",")
    value = field(items[0], "value") if len(items) == 1 else None
    # The grammar reads `with (a as b,):` as a tuple, which Python does not.
    if value and value.type == "tuple" and parts[0].type != "(":
        items = named(value)
    return [piece for item in items for piece in (item, ",")]


def _bracketed_pattern(node: Node, inner: Node, parent: Node) -> Items:
    """`(a)` is no tuple. Within a `case` pattern, its brackets can still group."""
    groups = inner.type == "case_pattern" and not (
        parent.byte_range == node.byte_range
        and parent.parent
        and parent.parent.type != "as_pattern"
    )
    return ["(", inner, ")"] if groups else [inner]


def _rank(node: Node) -> int:
    # The grammar reads `await a ** b` as `await (a ** b)`.
    if node.type == "await" and node.children[-1].type == "binary_operator":
        node = node.children[-1]
    is_binary = node.type in ("binary_operator", "boolean_operator")
    return _RANKS.get(text(field(node, "operator")) if is_binary else node.type, _RANKS["atom"])


def _needs_parentheses(node: Node, inner: Node, parent: Node) -> bool:
    rank, outer = _rank(inner), _rank(parent)
    is_first = node.start_byte == parent.start_byte
    if rank == _RANKS["atom"]:
        return False
    # The grammar binds `*` and `await` to the wrong operand, so their surroundings prove nothing.
    if parent.type in ("list_splat", "await") or (parent.type in _POSTFIX and is_first):
        return True
    # It also has `^` and `&` the wrong way round.
    if {rank, outer} <= {_RANKS["^"], _RANKS["&"]}:
        return True
    if parent.type == "type":
        return bool(parent.parent and parent.parent.type == "union_type")
    if outer == _RANKS["atom"] or rank > outer or outer == 0:
        return False
    if rank < outer or parent.type in ("comparison_operator", "boolean_operator"):
        return True
    if parent.type == "conditional_expression":
        return node.end_byte != parent.end_byte
    if outer == _RANKS["**"]:
        return is_first
    return not is_first and parent.type == "binary_operator"


def _number(spelling: str, kind: str) -> str:
    with suppress(ValueError):
        if spelling.endswith("j"):
            return f"{float(spelling[:-1])}j"
        return repr(float(spelling)) if kind == "float" else hex(int(spelling, 0))
    return spelling


def _prefix(string: Node) -> str:
    return text(string.child(0)).lower().rstrip("'\"")


def _is_docstring(statement: Node) -> bool:
    parts = children(statement)
    if statement.type != "expression_statement" or len(parts) != 1:
        return False
    value = unwrapped(parts[0])
    strings = named(value) if value.type == "concatenated_string" else [value]
    return all(it.type == "string" and _prefix(it) in ("", "r", "u") for it in strings)


def _strings(strings: list[Node]) -> Items:
    """Adjacent literals, as the one value that they make."""
    sort = {letter for string in strings for letter in _prefix(string) if letter in "bft"}
    items: list[Item] = [f"<{''.join(sorted(sort))}string>"]
    for string in strings:
        items += _string(string) if string.child_count > 1 else [Text(text(string))]
    return [*items, "</string>"]


def _string(string: Node) -> Items:
    prefix, parts = _prefix(string), string.children
    # The closing token of a raw string can take backslashes with it, so count the quotes.
    quotes = len(text(parts[0])) - len(prefix)

    def value(spelling: str) -> str:
        if "f" in prefix or "t" in prefix:
            spelling = spelling.replace("{{", "{").replace("}}", "}")
        if "r" in prefix:
            return spelling
        return _ESCAPE.sub(lambda escape: _unescape(escape[1], "b" in prefix), spelling)

    holes = [part for part in parts if part.type == "interpolation"]
    return interleaved(string, (parts[0].end_byte, string.end_byte - quotes), holes, value)


def _unescape(code: str, is_bytes: bool) -> str:
    with suppress(ValueError, KeyError, OverflowError):
        if code[0] in "01234567":
            return chr(int(code, 8))
        if code[0] in ("x" if is_bytes else "xuU"):
            return chr(int(code[1:], 16))
        if code[0] == "N" and not is_bytes:
            return unicodedata.lookup(code[2:-1])
    return _ESCAPED.get(code, "\\" + code)
