"""Definitions in Go, Rust and Java."""

import re

from dimag.code.definitions.walk import Place, Scope, Steps, counted, declarators, members
from dimag.code.nodes import Node, field, kinds, named, text

_RUST_KINDS = {
    "struct_item": "type",
    "union_item": "type",
    "trait_item": "type",
    "type_item": "type",
    "associated_type": "type",
    "const_item": "constant",
    "static_item": "constant",
    "field_declaration": "field",
    "macro_definition": "macro",
}
_JAVA_CLASSES = kinds(
    "class_declaration interface_declaration enum_declaration record_declaration "
    "annotation_type_declaration"
)
_JAVA_METHODS = kinds(
    "method_declaration constructor_declaration compact_constructor_declaration "
    "annotation_type_element_declaration"
)


def look_go(place: Place) -> Steps:
    node, scope = place.node, place.scope
    names = [it for it in node.children_by_field_name("name") if it.is_named and text(it) != "_"]
    match node.type:
        case "type_declaration" | "var_declaration" | "var_spec_list":
            yield from members(node, scope)
        case "struct_type" | "interface_type" | "field_declaration_list":
            yield from members(node, scope)
        case "const_declaration":
            specs = named(node)
            for spec in specs:
                value = field(spec, "value")
                yield counted(spec, specs, scope, not value or "iota" in text(value))
        case "const_spec" | "var_spec" | "field_declaration":
            yield from (place.define(text(name), scope.value_kind, name) for name in names)
        case "function_declaration" | "method_elem" if names:
            yield place.define(text(names[0]), scope.function_kind, names[0])
        case "method_declaration" if names and (receiver := field(node, "receiver")):
            for parameter in named(receiver)[:1]:
                owner = _type_name(field(parameter, "type"))
                yield place.define(f"{owner}.{text(names[0])}", "method", names[0])
        case "type_spec" | "type_alias" if names:
            yield place.define(text(names[0]), "type", names[0])
            if body := field(node, "type"):
                yield Place(body, scope.inside(text(names[0]), "class"))


def look_rust(place: Place) -> Steps:
    node, scope = place.node, place.scope
    name, body = field(node, "name"), field(node, "body")
    match node.type:
        case "function_item" | "function_signature_item" if name:
            yield place.define(text(name), scope.function_kind, name)
        case "impl_item" if owner := field(node, "type"):
            yield place.define(_type_name(owner), "impl", owner)
            yield from members(body, scope.inside(_type_name(owner), "class"))
        case "mod_item" if name and body:
            yield place.define(text(name), "namespace", name)
            yield from members(body, scope.inside(text(name), "namespace"))
        case "foreign_mod_item":
            yield from members(body, scope)
        case "enum_item" if name:
            yield place.define(text(name), "type", name)
            yield from _variants(body, scope.inside(text(name), "class"))
        case kind if kind in _RUST_KINDS and name:
            yield place.define(text(name), _RUST_KINDS[kind], name)
            yield from members(body, scope.inside(text(name), "class"))


def _variants(body: Node | None, scope: Scope) -> Steps:
    """The names and values before a variant give it its number. Their fields do not."""
    earlier: list[Node] = []
    for place in members(body, scope):
        if name := field(place.node, "name"):
            value = field(place.node, "value")
            numbered = place if value else place._replace(code=(*earlier, *place.whole))
            yield numbered.define(text(name), "constant", name)
            yield from members(field(place.node, "body"), scope.inside(text(name), "class"))
            earlier += [name, value] if value else [name]


def _type_name(node: Node | None) -> str:
    """`Cart`, out of `*Cart[T]` or `&mut shop::Cart<T>`."""
    words = re.findall(r"\w+", re.split(r"(?<=\w)\s*[<\[]", text(node))[0])
    return words[-1] if words else "_"


def look_java(place: Place) -> Steps:
    node, scope = place.node, place.scope
    name = field(node, "name")
    match node.type:
        case kind if kind in _JAVA_CLASSES and name:
            yield place.define(text(name), "class", name)
            yield from members(field(node, "body"), scope.inside(text(name), "class"))
        case kind if kind in _JAVA_METHODS and name:
            yield place.define(text(name), "method", name)
        case "enum_constant" if name:
            yield place.define(text(name), "constant", name)
        case "enum_body_declarations":
            yield from members(node, scope)
        case "field_declaration" | "constant_declaration":
            yield from declarators(place, node.children_by_field_name("declarator"))
        case "variable_declarator" if name:
            yield place.define(text(name), "field", name)
