"""Go, Rust, Java, C and C++, without what their formatters change."""

import re
import textwrap

from dimag.code.nodes import Node, children, field, kinds, named, text
from dimag.code.normalising.walk import (
    END,
    Item,
    Items,
    Text,
    single_parentheses,
    terminated,
    verbatim,
    without,
    without_trailing_comma,
)

_GO_LISTS = kinds(
    "block statement_list field_declaration_list interface_type const_declaration "
    "var_declaration var_spec_list type_declaration"
)
_GO_HEADERS = kinds(
    "if_statement for_statement for_clause expression_switch_statement range_clause"
)
_RUST_JUMPS = kinds("return_expression break_expression continue_expression")
_RUST_TUPLES = kinds("tuple_expression tuple_type tuple_pattern")
# Other escapes are matched too, so that the second half of one starts no continuation.
_RUST_CONTINUATION = re.compile(r"\\\n[ \t\n\r]*|(\\.)")
_C_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w.]+"""
    r"|->|\+\+|--|&&|\|\||##|::|(?:<<|>>|[-+*/%&|^<>=!])=?|\S"
)
_OPEN_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]*|[0-7]{1,2})$")


def rewrite_go(node: Node, parts: list[Node], parent: Node) -> Items | None:
    match node.type:
        case kind if kind in _GO_LISTS:
            return terminated(parts, ";")
        case "expression_case" | "default_case" | "type_case" | "communication_case":
            return without(parts, ";")
        case "const_spec" | "var_spec":
            # The keyword stands outside, since a group shares it.
            return [node.type.removesuffix("_spec"), *parts]
        case "for_clause" if not named(node):
            return []
        case "interpreted_string_literal" | "raw_string_literal" | "rune_literal":
            return verbatim(node)
        case "int_literal" | "float_literal" | "imaginary_literal":
            return [text(node).lower()]
        case "parenthesized_expression" if parent.type in _GO_HEADERS:
            return single_parentheses(node, keep=False)
        case "parenthesized_expression":
            return single_parentheses(node)
        case "parameter_list" if node == field(parent, "result") and len(named(node)) == 1:
            return None if field(named(node)[0], "name") else named(node)
    return None


def rewrite_rust(node: Node, parts: list[Node], parent: Node) -> Items | None:
    match node.type:
        case "string_literal":
            return ["<string>", Text(_RUST_CONTINUATION.sub(r"\1", text(node))), "</string>"]
        case "raw_string_literal" | "char_literal":
            return verbatim(node)
        case "integer_literal" | "float_literal":
            return [text(node).lower()]
        case "parenthesized_expression":
            return single_parentheses(node)
        case kind if kind in _RUST_TUPLES and len(named(node)) == 1:
            return parts
        case "token_tree" | "token_tree_pattern":
            return parts if _may_be_tuple_of_one(node, parts) else without_trailing_comma(parts)
        case "match_arm":
            return [*without(parts, ","), END]
        case "where_clause":
            return parts[:-1] if parts[-1].type == "," else parts
        case "or_pattern" if len(parts) == 2:
            return parts[1:]
        case "expression_statement" if parts and parts[0].type in _RUST_JUMPS:
            return [parts[0], END]
        case kind if kind in _RUST_JUMPS:
            return [*parts, END] if parent.type == "block" else None
        case "block" if parent.type in ("match_arm", "closure_expression"):
            return _lone_expression(parts)
    return None


def _may_be_tuple_of_one(node: Node, parts: list[Node]) -> bool:
    """A macro's arguments are not parsed, so `(a,)` is a call only if a name comes before it."""
    if not parts or parts[0].type != "(" or sum(part.type == "," for part in parts) != 1:
        return False
    before = node.prev_sibling
    return not before or before.type not in ("identifier", "!")


def _lone_expression(block: list[Node]) -> Items | None:
    """rustfmt adds and removes the braces of `=> { a }` and `|| { a }` to fit the line."""
    if len(block) != 3:
        return None
    only = block[1]
    if only.type == "expression_statement":
        inside = children(only)
        return inside[:1] if len(inside) == 1 or inside[0].type in _RUST_JUMPS else None
    if only.type in _RUST_JUMPS:
        return children(only)
    return None if only.type.endswith(("_declaration", "_item", "_statement")) else [only]


def rewrite_java(node: Node, parts: list[Node], parent: Node) -> Items | None:
    match node.type:
        case "string_literal" if text(node).startswith('"""'):
            # The compiler strips the margin of a text block, which its last line helps to set.
            return ["<string>", Text(textwrap.dedent(text(node).partition("\n")[2])), "</string>"]
        case "string_literal" | "character_literal":
            return verbatim(node)
        case kind if kind.endswith(("_integer_literal", "_floating_point_literal")):
            return [text(node).lower()]
        case "parenthesized_expression":
            return single_parentheses(node)
        case "enum_body":
            return without(parts, ",")
        case "enum_body_declarations" if len(parts) == 1:
            return []
        case "resource_specification" if len(parts) > 2 and parts[-2].type == ";":
            return [*parts[:-2], parts[-1]]
    return None


def rewrite_c(node: Node, parts: list[Node], parent: Node) -> Items | None:
    """Parentheses all count here: any name may be a macro that needs them."""
    match node.type:
        case "string_literal":
            return _c_strings([node])
        case "concatenated_string":
            return _c_strings(parts)
        case "raw_string_literal" | "char_literal" | "system_lib_string":
            return verbatim(node)
        case "number_literal":
            # A sign is part of the literal only when no space follows it.
            return re.findall(r"^[-+]|.+", text(node).lower())
        case "preproc_arg":
            found = _C_TOKEN.findall(text(node).replace("\\\n", ""))
            return [Text(f"{token} ") for token in found if not token.startswith(("//", "/*"))]
        case "preproc_params":
            # `#define F(x)` takes an argument, and `#define F (x)` does not.
            return ["<parameters>", *parts]
        case "preproc_def" | "preproc_function_def" | "preproc_call":
            return [*parts, END]
        case "\n":
            return [END]
        case kind if not parts and (kind.startswith("#") or kind == "preproc_directive"):
            return ["".join(text(node).split())]
    return None


def _c_strings(strings: list[Node]) -> Items:
    items: list[Item] = ["<string>"]
    for string in strings:
        prefix, _, rest = text(string).partition('"')
        if string.type != "string_literal":
            items.append(string)
            continue
        items += [prefix, Text(rest[:-1])] if prefix else [Text(rest[:-1])]
        # Joined to what follows, an escape such as \x1 would become another one.
        if _OPEN_ESCAPE.search(rest[:-1]):
            items.append("<break>")
    return [*items, "</string>"]
