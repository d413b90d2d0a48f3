"""Definitions in C#."""

import re

from dimag.code.definitions.walk import Place, Scope, Steps, counted, members, namespaced
from dimag.code.nodes import Node, children, field, kinds, named, text

_CLASSES = kinds(
    "class_declaration struct_declaration interface_declaration record_declaration "
    "record_struct_declaration"
)
_TRANSPARENT = kinds("global_statement extension_declaration extension_body")
_KINDS = {
    "method_declaration": "method",
    "constructor_declaration": "method",
    "local_function_statement": "function",
    "delegate_declaration": "type",
    "property_declaration": "field",
    "event_declaration": "field",
}


def look(place: Place) -> Steps:
    node, scope = place.node, place.scope
    name, body = field(node, "name"), field(node, "body")
    match node.type:
        case "compilation_unit":
            yield from namespaced(node, "file_scoped_namespace_declaration")
        case kind if kind in _TRANSPARENT:
            yield from members(node, scope)
        case "namespace_declaration" if name:
            yield place.define(_spelling(name), "namespace", name)
            yield from members(body, scope.inside(_spelling(name), "namespace"))
        case kind if kind in _CLASSES and name:
            inside = scope.inside(_spelling(name), "class")
            yield place.define(_spelling(name), "class", name)
            yield from members(body, inside)
            if kind.startswith("record"):
                yield from _positional_properties(node, inside)
        case "enum_declaration" if name and body:
            yield place.define(_spelling(name), "type", name)
            constants, inside = named(body), scope.inside(_spelling(name), "class")
            for constant in constants:
                if own := field(constant, "name"):
                    numbered = counted(constant, constants, inside, not field(constant, "value"))
                    yield numbered.define(_spelling(own), "constant", own)
        case "field_declaration" | "event_field_declaration":
            yield from _fields(place)
        case "using_directive" if name and any(it.type == "=" for it in node.children):
            # `using Cart = Shop.Cart` only imports.
            if text(named(node)[-1]).rpartition(".")[2] != text(name):
                yield place.define(_spelling(name), "type", name)
        case "destructor_declaration" if name:
            yield place.define(f"~{_spelling(name)}", "method", name)
        case "indexer_declaration" if at := _keyword(node, "this"):
            yield place.define("this[]", "method", at)
        case "operator_declaration" | "conversion_operator_declaration":
            if at := field(node, "operator") or field(node, "type"):
                yield place.define(f"operator{_spelling(at).rpartition('.')[2]}", "method", at)
        case kind if kind in _KINDS and name:
            yield place.define(_spelling(name), _KINDS[kind], name)


def _positional_properties(record: Node, scope: Scope) -> Steps:
    lists = (it for it in named(record) if it.type == "parameter_list")
    for parameter in (it for parameters in lists for it in named(parameters)):
        if name := field(parameter, "name"):
            yield Place(parameter, scope).define(_spelling(name), "field", name)


def _fields(place: Place) -> Steps:
    """Each of `const int A = 1, B = 2`, with the words that they share."""
    *modifiers, declaration = named(place.node)
    shared = [it for it in children(place.node) if it.end_byte <= declaration.start_byte]
    kind = "constant" if "const" in map(text, modifiers) else "field"
    for declarator in named(declaration)[1:]:
        if name := field(declarator, "name"):
            code = (*shared, named(declaration)[0], declarator)
            yield Place(declarator, place.scope, code).define(_spelling(name), kind, name)


def _keyword(node: Node, word: str) -> Node | None:
    return next((it for it in node.children if it.type == word), None)


def _spelling(name: Node) -> str:
    """`@class` is the name `class`."""
    return re.sub(r"[\s@]", "", text(name))
