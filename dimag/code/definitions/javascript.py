"""Definitions in JavaScript and TypeScript."""

import re

from dimag.code.definitions.walk import Place, Steps, counted, declarators, members
from dimag.code.nodes import Node, field, kinds, named, text

_TRANSPARENT = kinds(
    "statement_block if_statement else_clause try_statement catch_clause finally_clause"
)
_WRAPPERS = kinds("export_statement ambient_declaration expression_statement")
_ASSIGNMENTS = kinds("assignment_expression augmented_assignment_expression")
_FUNCTIONS = kinds(
    "function_declaration generator_function_declaration function_signature method_definition "
    "method_signature abstract_method_signature"
)
_FUNCTION_VALUES = kinds("arrow_function function_expression generator_function")
_FIELDS = kinds("field_definition public_field_definition property_signature pair")
_CASTS = kinds("parenthesized_expression as_expression satisfies_expression await_expression")
_PATTERNS = kinds("object_pattern array_pattern rest_pattern")
_DOTTED = re.compile(r"[\w$]+(\.[\w$]+)+")
_IMPORT = re.compile(r"(require|import)\s*\(")


def look(place: Place) -> Steps:
    node, scope = place.node, place.scope
    name = field(node, "name") or field(node, "key") or field(node, "property")
    label = text(name).strip("'\"")
    if node.type in _TRANSPARENT:
        yield from members(node, scope)
    elif node.type in _WRAPPERS:
        value = field(node, "value")
        if node.type == "export_statement" and value and value.type != "identifier":
            yield from _value(place, "default", value, value)
        else:
            yield from (Place(child, scope, place.whole) for child in named(node))
    elif node.type in ("lexical_declaration", "variable_declaration"):
        yield from declarators(place, named(node))
    elif node.type == "call_expression" and scope.kind == "module":
        # A script wrapped in `(function () { ... })()`.
        if (callee := _uncast(field(node, "function"))) and callee.type in _FUNCTION_VALUES:
            yield from members(field(callee, "body"), scope)
    elif node.type in _ASSIGNMENTS and scope.kind == "module":
        yield from _assignment(place)
    elif not name:
        return
    elif node.type in _FUNCTIONS:
        yield place.define(label, scope.function_kind, name)
        yield from members(field(node, "body"), scope.inside(label, "function"))
    elif node.type in ("class_declaration", "abstract_class_declaration"):
        yield place.define(label, "class", name)
        yield from members(field(node, "body"), scope.inside(label, "class"))
    elif node.type in ("interface_declaration", "type_alias_declaration"):
        yield place.define(label, "type", name)
        body = field(node, "body") or field(node, "value")
        if body and body.type in ("interface_body", "object_type"):
            yield from members(body, scope.inside(label, "class"))
    elif node.type == "enum_declaration" and (body := field(node, "body")):
        yield place.define(label, "type", name)
        constants = named(body)
        for constant in constants:
            own = field(constant, "name")
            at = counted(constant, constants, scope.inside(label, "class"), not own)
            yield at.define(text(own or constant).strip("'\""), "constant", own or constant)
    elif node.type in ("internal_module", "module"):
        yield place.define(label, "namespace", name)
        yield from members(field(node, "body"), scope.inside(label, "namespace"))
    elif node.type in _FIELDS:
        yield from _value(place, label, name, field(node, "value"))
    elif node.type == "variable_declarator":
        for target in _targets(name):
            yield from _value(place, text(target), target, field(node, "value"))


def _assignment(place: Place) -> Steps:
    """`exports.total = ...`, `Cart.prototype.total = ...` and `total += ...`."""
    target, value = field(place.node, "left"), field(place.node, "right")
    if target and target.type == "identifier":
        yield place.define(text(target), "update", target)
    if not target or not value or not _DOTTED.fullmatch(text(target)):
        return
    if text(target) == "module.exports":
        if value.type == "object":
            yield from members(value, place.scope)
        elif name := field(value, "name"):
            yield from _value(place, text(name), name, value)
    elif value.type != "identifier":
        label = re.sub(r"^(module\.)?exports\.|(?<=\.)prototype\.", "", text(target))
        yield from _value(place, label, target, value)


def _value(place: Place, label: str, name: Node, written: Node | None) -> Steps:
    scope, value = place.scope, _uncast(written)
    if value and value.type in _FUNCTION_VALUES:
        yield place.define(label, scope.function_kind, name)
        if (body := field(value, "body")) and body.type == "statement_block":
            yield from members(body, scope.inside(label, "function"))
    elif value and value.type == "class":
        yield place.define(label, "class", name)
        yield from members(field(value, "body"), scope.inside(label, "class"))
    elif scope.kind != "function" and not (scope.kind == "module" and _forwards(label, value)):
        yield place.define(label, scope.value_kind, name)
        if value and value.type == "object":
            yield from members(value, scope.inside(label, "class"))


def _forwards(label: str, value: Node | None) -> bool:
    spelling = text(value)
    is_same_name = spelling == label or (
        spelling.endswith(f".{label}") and bool(_DOTTED.fullmatch(spelling))
    )
    return is_same_name or bool(_IMPORT.match(spelling))


def _uncast(node: Node | None) -> Node | None:
    while node and node.type in _CASTS and named(node):
        node = named(node)[0]
    return node


def _targets(pattern: Node) -> list[Node]:
    names, pending = [], [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            names.append(node)
        elif node.type in _PATTERNS:
            pending += named(node)
        elif inner := field(node, "value") or field(node, "left"):
            pending.append(inner)
    return names
