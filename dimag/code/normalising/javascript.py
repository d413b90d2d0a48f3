"""JavaScript, TypeScript and JSX, without what prettier changes."""

import re
from contextlib import suppress

from dimag.code.nodes import Node, between, field, kinds, named, text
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
    without_trailing_comma,
)

_RANKS = ranks(
    "sequence_expression",
    "assignment_expression augmented_assignment_expression arrow_function yield_expression",
    "ternary_expression",
    "??",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== != === !==",
    "< > <= >= in instanceof as_expression satisfies_expression",
    "<< >> >>>",
    "+ -",
    "* / %",
    "**",
    "unary_expression await_expression type_assertion",
    "update_expression",
    "atom",
)
_TYPE_RANKS = ranks(
    "function_type constructor_type conditional_type infer_type",
    "union_type",
    "intersection_type",
    "index_type_query readonly_type",
    "type_query",
    "array_type lookup_type optional_type atom",
)
_POSTFIX = kinds(
    "member_expression subscript_expression call_expression non_null_expression "
    "instantiation_expression"
)
_STATEMENTS = kinds(
    "expression_statement return_statement throw_statement break_statement continue_statement "
    "debugger_statement do_statement import_statement export_statement lexical_declaration "
    "variable_declaration type_alias_declaration function_signature ambient_declaration"
)
_KEYED = kinds(
    "pair pair_pattern property_signature method_signature method_definition "
    "field_definition public_field_definition enum_assignment"
)
_PLAIN_KEY = re.compile(r"(?!\d)[\w$]+|0|[1-9]\d{0,14}")
_ESCAPE = re.compile(r"\\(x\w\w|u\{\w+\}|u\w{4}|[0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = dict(zip("bfnrtv", "\b\f\n\r\t\v", strict=True)) | {"\n": ""}


def rewrite(node: Node, parts: list[Node], parent: Node) -> Items | None:
    match node.type:
        case kind if kind in _STATEMENTS:
            return [*without(parts, ";"), END]
        case "statement_block" | "switch_case" | "switch_default":
            return without(parts, "empty_statement")
        case "class_body" | "interface_body" | "object_type":
            return terminated(parts, ";", ",")
        case "object":
            # Marked, so that `() => ({})` and `() => {}` differ without their parentheses.
            return ["<object>", *without_trailing_comma(parts)]
        case "arrow_function" if parameter := field(node, "parameter"):
            at = parts.index(parameter)
            return [*parts[:at], "(", parameter, ")", *parts[at + 1 :]]
        case "new_expression" if not field(node, "arguments"):
            return [*parts, "(", ")"]
        case "union_type" | "intersection_type" if len(parts) == 2:
            return parts[1:]
        case "parenthesized_expression" if (inner := unwrapped(node)) != node:
            return ["(", inner, ")"] if _needs_parentheses(node, inner, parent) else [inner]
        case "parenthesized_type" if (inner := unwrapped(node)) != node:
            return ["(", inner, ")"] if _type_needs_parentheses(node, inner, parent) else [inner]
        case "number":
            return [_number(text(node).lower())]
        case "string":
            return _string(node, parent)
        case "template_string" | "template_literal_type":
            holes = [it for it in parts if it.type in ("template_substitution", "template_type")]
            return ["`", *interleaved(node, node.byte_range, holes), "`"]
        case "regex":
            return [
                f"/{text(field(node, 'pattern'))}/{''.join(sorted(text(field(node, 'flags'))))}"
            ]
        case "jsx_element" if len(parts) > 1:
            return [parts[0], *_jsx_children(node, parts), parts[-1]]
    return None


def _rank(node: Node) -> int:
    name = text(field(node, "operator")) if node.type == "binary_expression" else node.type
    return _RANKS.get(name, _RANKS["atom"])


def _needs_parentheses(node: Node, inner: Node, parent: Node) -> bool:
    rank, outer = _rank(inner), _rank(parent)
    is_first = node.start_byte == parent.start_byte
    if parent.type in ("if_statement", "while_statement", "switch_statement", "with_statement"):
        return True
    if parent.type in ("new_expression", "decorator"):
        return rank < _RANKS["atom"] or any(it.type == "call_expression" for it in _chain(inner))
    if parent.type in _POSTFIX and is_first:
        # `(a?.b).c` throws where `a?.b.c` does not.
        optional = (child.type for link in _chain(inner) for child in link.children)
        return rank < _RANKS["atom"] or not {"optional_chain", "?."}.isdisjoint(optional)
    if rank == _RANKS["sequence_expression"]:
        return parent.type not in _STATEMENTS and parent.type != "for_statement"
    if outer in (_RANKS["atom"], 0) or rank > outer:
        return False
    if outer <= _RANKS["ternary_expression"]:
        return is_first
    if rank < outer or parent.type != "binary_expression":
        return rank < outer
    if outer == _RANKS["**"]:
        return is_first
    return not is_first and outer > _RANKS["&&"]


def _chain(node: Node) -> list[Node]:
    """The links of `a.b().c`, outermost first."""
    links = []
    while node.type in _POSTFIX:
        links.append(node)
        node = node.children[0]
    return links


def _type_needs_parentheses(node: Node, inner: Node, parent: Node) -> bool:
    # A leading `|` makes a union of one.
    while inner.type == "union_type" and len(named(inner)) == 1:
        inner = unwrapped(named(inner)[0])
    rank = _TYPE_RANKS.get(inner.type, _TYPE_RANKS["atom"])
    if parent.type == "conditional_type":
        return rank == 0 and node in (field(parent, "left"), field(parent, "right"))
    if parent.type == "lookup_type" and node.start_byte != parent.start_byte:
        return False
    return rank < _TYPE_RANKS.get(parent.type, 0)


def _number(spelling: str) -> str:
    # A leading zero makes an old-style octal.
    if not re.match(r"0[\dxob]", spelling):
        with suppress(ValueError):
            return repr(float(spelling)).removesuffix(".0")
    return spelling


def _string(node: Node, parent: Node) -> Items:
    spelling = text(node)[1:-1]
    if parent.type == "jsx_attribute":
        value = spelling.replace("&quot;", '"').replace("&apos;", "'")
    else:
        value = _ESCAPE.sub(lambda escape: _unescape(escape[1]), spelling)
    is_key = parent.type == "enum_body" or (
        parent.type in _KEYED and node in (field(parent, it) for it in ("key", "name", "property"))
    )
    if is_key and _PLAIN_KEY.fullmatch(value):
        return [value]
    return ["<string>", Text(value), "</string>"]


def _unescape(code: str) -> str:
    with suppress(ValueError, OverflowError):
        if code[0] in "xu":
            return chr(int(code[1:].strip("{}"), 16))
        if code[0] in "01234567":
            return chr(int(code, 8))
    return _ESCAPED.get(code, code)


def _jsx_children(node: Node, parts: list[Node]) -> Items:
    """Text as it is rendered: a line break beside a tag is nothing, and `{" "}` is a space."""
    items: list[Item] = []
    pending, position = "", parts[0].end_byte
    for part in without(parts[1:], "jsx_text", "html_character_reference"):
        written = between(node, position, part.start_byte)
        pending += " ".join(filter(None, re.split(r"[ \t]*\n[ \t\n]*", written)))
        position = part.end_byte
        inside = [text(it) for it in named(part)] if part.type == "jsx_expression" else None
        if inside in (['" "'], ["' '"]):
            pending += " "
        elif inside != []:
            items += [Text(re.sub(r"[ \t]+", " ", pending)), part]
            pending = ""
    return items[:-1]
