"""Definitions in C and C++."""

import re

from dimag.code.definitions.walk import Place, Steps, counted, declarators, members
from dimag.code.nodes import Node, field, kinds, named, text

_TRANSPARENT = kinds(
    "preproc_ifdef preproc_else preproc_elifdef linkage_specification declaration_list"
)
_RECORDS = kinds("struct_specifier union_specifier class_specifier enum_specifier")
_DECLARATIONS = kinds("function_definition declaration field_declaration type_definition")
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")


def look(place: Place) -> Steps:
    node, scope = place.node, place.scope
    name, body = field(node, "name"), field(node, "body")
    match node.type:
        case kind if kind in _TRANSPARENT:
            yield from members(node, scope)
        case "preproc_if" | "preproc_elif":
            yield from _live_branches(place)
        case "template_declaration":
            yield from (Place(child, scope, place.whole) for child in named(node)[1:])
        case "namespace_definition":
            if name:
                yield place.define(_spelling(name), "namespace", name)
            yield from members(body, scope.inside(_spelling(name), "namespace") if name else scope)
        case "preproc_def" | "preproc_function_def" if name:
            yield place.define(text(name), "macro", name)
        case "alias_declaration" | "concept_definition" if name:
            yield place.define(text(name), "type", name)
        case kind if kind in _RECORDS and body:
            if name:
                yield place.define(_spelling(name), "class" if "class" in kind else "type", name)
            yield from _record_members(place, node, _spelling(name))
        case kind if kind in _DECLARATIONS:
            yield from _declared(place)


def _live_branches(place: Place) -> Steps:
    """`#if 0` is a way to comment code out, and so is the `#else` of `#if 1`."""
    condition = text(field(place.node, "condition")).strip("() ")
    otherwise = field(place.node, "alternative")
    for member in members(place.node, place.scope):
        if condition not in (("1", "true") if member.node == otherwise else ("0", "false")):
            yield member


def _record_members(place: Place, record: Node, owner: str) -> Steps:
    body = field(record, "body")
    inside = place.scope.inside(owner, "class") if owner else place.scope
    if body and record.type == "enum_specifier":
        is_scoped = any(child.type in ("class", "struct") for child in record.children)
        constants = named(body)
        for constant in constants:
            if constant.type == "enumerator" and (name := field(constant, "name")):
                scope = inside if is_scoped else place.scope
                at = counted(constant, constants, scope, not field(constant, "value"))
                yield at.define(text(name), "constant", name)
    elif owner or place.scope.kind == "class":
        yield from members(body, inside)


def _declared(place: Place) -> Steps:
    node, scope = place.node, place.scope
    record = field(node, "type")
    if record and record.type in _RECORDS:
        yield Place(record, scope)
    for own in declarators(place, node.children_by_field_name("declarator")):
        name, is_function = _innermost(own.node)
        label = _spelling(name)
        if node.type == "type_definition":
            kind = "type"
            if record and record.type == "struct_specifier" and not field(record, "name"):
                yield from members(field(record, "body"), scope.inside(label, "class"))
        elif node.type == "function_definition":
            kind = "method" if "." in label else scope.function_kind
        elif is_function or any(text(child) == "extern" for child in node.children):
            kind = "prototype"
        else:
            kind = scope.value_kind
        yield own.define(label, kind, name)


def _innermost(declarator: Node) -> tuple[Node, bool]:
    """The declared name, and whether it is a function's rather than a pointer's to one."""
    is_function = False
    while declarator.type.endswith("_declarator") and named(declarator):
        if declarator.type not in ("parenthesized_declarator", "attributed_declarator"):
            is_function = declarator.type == "function_declarator"
        declarator = field(declarator, "declarator") or named(declarator)[0]
    return declarator, is_function or declarator.type == "operator_cast"


def _spelling(name: Node | None) -> str:
    """`Cart.total`, out of `Cart<T>::total`."""
    owner, word, operator = re.sub(r"\s+", "", text(name)).partition("operator")
    while _TEMPLATE_ARGUMENTS.search(owner):
        owner = _TEMPLATE_ARGUMENTS.sub("", owner)
    if operator[:1].isalpha():
        operator = operator.partition("(")[0]
    return (owner + word + operator).replace("::", ".").lstrip(".")
