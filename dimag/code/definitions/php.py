"""Definitions in PHP. A property or a variable keeps its `$`, as a method may share its name."""

from dimag.code.definitions.walk import Place, Scope, Steps, declarators, members, namespaced
from dimag.code.names import dotted
from dimag.code.nodes import Node, field, kinds, named, text

_TRANSPARENT = kinds(
    "compound_statement colon_block if_statement else_clause else_if_clause try_statement "
    "catch_clause finally_clause declare_statement"
)
_CLASSES = kinds("class_declaration interface_declaration trait_declaration enum_declaration")


def look(place: Place) -> Steps:
    node, scope = place.node, place.scope
    name, body = field(node, "name"), field(node, "body")
    match node.type:
        case "program":
            yield from namespaced(node, "namespace_definition")
        case kind if kind in _TRANSPARENT:
            yield from members(node, scope)
        case "namespace_definition":
            label = dotted(text(name), "php")
            if name:
                yield place.define(label, "namespace", name)
            yield from members(body, scope.inside(label, "namespace") if name else scope)
        case kind if kind in _CLASSES and name:
            yield place.define(text(name), "class", name)
            yield from members(body, scope.inside(text(name), "class"))
        case "function_definition" | "method_declaration" if name:
            yield place.define(text(name), scope.function_kind, name)
            parameters = members(field(node, "parameters"), scope)
            yield from (it for it in parameters if it.node.type == "property_promotion_parameter")
        case "const_declaration" | "property_declaration":
            yield from declarators(place, [it for it in named(node) if "_element" in it.type])
        case "const_element" if named(node):
            yield place.define(text(named(node)[0]), "constant", named(node)[0])
        case "enum_case" if name:
            yield place.define(text(name), "constant", name)
        case "property_element" | "property_promotion_parameter" if name:
            yield place.define(text(name).lstrip("& "), "field", name)
        case "expression_statement" if named(node):
            yield from _statement(place, named(node)[0])


def _statement(place: Place, expression: Node) -> Steps:
    """`$total = 0` outside functions, and `define('LIMIT', 3)`."""
    target, arguments = field(expression, "left"), field(expression, "arguments")
    if "assignment" in expression.type and target and target.type == "variable_name":
        kind = "update" if expression.type.startswith("augmented") else "constant"
        # Neither a variable nor what `define` names is in the file's namespace.
        yield place._replace(scope=Scope()).define(text(target), kind, target)
    elif expression.type == "binary_expression" and (right := field(expression, "right")):
        yield from _statement(place, right)  # `defined('A') or define('A', 1)`
    elif arguments and text(field(expression, "function")).lstrip("\\").lower() == "define":
        for first in named(arguments)[:1]:
            label = dotted(text(first)[1:-1], "php")
            if text(first)[0] in "'\"" and label.replace(".", "_").isidentifier():
                yield place._replace(scope=Scope()).define(label, "constant", first)
