"""Definitions in Kotlin. As in Java, a name does not include its package."""

import re

from dimag.code.definitions.walk import Place, Scope, Steps, members
from dimag.code.names import dotted
from dimag.code.nodes import Node, children, field, kinds, named, text

_BODIES = kinds("class_body enum_class_body")
_RECEIVERS = kinds("user_type nullable_type parenthesized_type")


def look(place: Place) -> Steps:
    node, scope = place.node, place.scope
    name = field(node, "name")
    match node.type:
        case "class_declaration" | "object_declaration" if name:
            yield place.define(_spelling(name), "class", name)
            yield from _members(node, scope.inside(_spelling(name), "class"))
        case "companion_object":
            # Its members are reached through the class, as `Cart.LIMIT`.
            where = name or _first(node, "companion") or node
            yield place.define(_spelling(name) or "companion", "companion", where)
            yield from _members(node, scope)
        case "function_declaration" if name:
            yield place.define(_extending(place, name), scope.function_kind, name)
        case "secondary_constructor" if at := _first(node, "constructor"):
            yield place.define("constructor", "method", at)
        case "property_declaration" if variable := _first(node, "variable_declaration"):
            if own := _first(variable, "identifier"):
                is_constant = "const" in text(_first(node, "modifiers")).split()
                kind = "constant" if is_constant else scope.value_kind
                yield place.define(_extending(place, own), kind, own)
        case "class_parameter" if _first(node, "val") or _first(node, "var"):
            if own := _first(node, "identifier"):
                yield place.define(_spelling(own), "field", own)
        case "enum_entry" if own := _first(node, "identifier"):
            yield place.define(_spelling(own), "constant", own)
        case "type_alias" if own := _first(node, "identifier"):
            yield place.define(_spelling(own), "type", own)


def _members(owner: Node, scope: Scope) -> Steps:
    for part in named(owner):
        if part.type in _BODIES:
            yield from members(part, scope)
        elif part.type == "primary_constructor":
            yield from members(_first(part, "class_parameters"), scope)


def _extending(place: Place, name: Node) -> str:
    """`List.total`, out of `fun List<Item>.total()`. Within a class, that class is the owner."""
    before = (it for it in children(place.node) if it.end_byte <= name.start_byte)
    receiver = next((text(it) for it in before if it.type in _RECEIVERS), "")
    owners = re.findall(r"\w+", re.sub(r"\.Companion\b", "", receiver.partition("<")[0]))
    return ".".join([*(owners[-1:] if place.scope.kind == "module" else []), _spelling(name)])


def _first(node: Node, kind: str) -> Node | None:
    return next((it for it in node.children if it.type == kind), None)


def _spelling(name: Node | None) -> str:
    return dotted(text(name), "kotlin")
