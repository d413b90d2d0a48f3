"""Definitions in Python."""

from dimag.code.definitions.walk import Place, Steps, members
from dimag.code.nodes import Node, field, kinds, named, text

_TRANSPARENT = kinds(
    "block if_statement elif_clause else_clause try_statement except_clause finally_clause "
    "with_statement for_statement while_statement match_statement case_clause expression_statement"
)
_PATTERNS = kinds("pattern_list tuple_pattern list_pattern list_splat_pattern")


def look(place: Place) -> Steps:
    node, scope = place.node, place.scope
    match node.type:
        case kind if kind in _TRANSPARENT:
            yield from members(node, scope)
        case "decorated_definition" if inner := field(node, "definition"):
            yield Place(inner, scope, place.whole)
        case "function_definition" if name := field(node, "name"):
            yield place.define(text(name), scope.function_kind, name)
            yield from members(field(node, "body"), scope.inside(text(name), "function"))
        case "class_definition" if name := field(node, "name"):
            yield place.define(text(name), "class", name)
            yield from members(field(node, "body"), scope.inside(text(name), "class"))
        case "type_alias_statement" if name := field(node, "left"):
            yield place.define(text(name).partition("[")[0].strip(), "type", name)
        case "assignment" if scope.kind != "function":
            value = field(node, "right")
            # `total = money.total` is how a module keeps an old name alive.
            forwarded = value and scope.kind == "module" and text(field(value, "attribute"))
            for target in _targets(field(node, "left")):
                if text(target) != forwarded:
                    yield place.define(text(target), scope.value_kind, target)
            if value and value.type == "assignment":
                yield Place(value, scope, place.whole)
        case "augmented_assignment" if scope.kind != "function":
            yield from (
                place.define(text(it), "update", it) for it in _targets(field(node, "left"))
            )


def _targets(left: Node | None) -> list[Node]:
    names, pending = [], [left] if left else []
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            names.append(node)
        elif node.type in _PATTERNS:
            pending += named(node)
    return names
