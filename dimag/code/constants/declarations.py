"""From the node that has a name to the expression that gives its value."""

from collections.abc import Iterator
from itertools import pairwise

from dimag.code.nodes import Node, children, field, kinds, named, text

_AROUND_NAME = kinds("pointer_declarator array_declarator reference_declarator")
_AROUND_FUNCTION = _AROUND_NAME | kinds("parenthesized_expression as_expression")
_ENUM_BODIES = kinds("enum_body enumerator_list enum_variant_list enum_member_declaration_list")
_MEMBERS = kinds("enum_assignment enumerator enum_variant enum_member_declaration")
_MAX_LOOK_BACK = 500


def value_of(name: Node) -> Node | None:
    parent = name.parent
    while parent and parent.type in _AROUND_NAME:
        parent = parent.parent
    if not parent:
        return None
    match parent.type:
        case "const_spec" | "var_spec":
            return _go_value(parent, name)
        case "pattern_list" | "tuple_pattern":
            values = field(parent.parent, "right") if parent.parent else None
            is_spelled_out = values and values.type in ("expression_list", "tuple")
            return _paired(name, named(parent), values) if is_spelled_out else None
        case "left_assignment_list":
            values = field(parent.parent, "right") if parent.parent else None
            is_spelled_out = values and values.type in ("right_assignment_list", "array")
            return _paired(name, named(parent), values) if is_spelled_out else None
        case "variable_declaration" if parent.parent:  # A getter may give anything.
            has_getter = any(it.type == "getter" for it in parent.parent.children)
            return None if has_getter else _after_equals(parent.parent)
        case "variable_declarator" | "const_element" | "class_parameter" | "parameter":
            return field(parent, "value") or _after_equals(parent)
        case "arguments":  # PHP's `define('A', 1)`
            return next(iter(named(parent)[1:]), None)
        case "enum_constant" | "enum_entry":
            arguments = field(parent, "arguments") or _child(parent, "value_arguments")
            return named(arguments)[0] if arguments and len(named(arguments)) == 1 else None
        case "type_alias_declaration":
            value = field(parent, "value")
            return value if value and value.type in ("union_type", "literal_type") else None
        case "preproc_function_def" | "object_assignment_pattern" | "assignment_pattern":
            return None
        case "pair_pattern" | "type_alias_statement":
            return None
    value = field(parent, "value") or field(parent, "right") or field(parent, "default_value")
    while value and value.type == "assignment":
        value = field(value, "right")
    return value


def _after_equals(node: Node) -> Node | None:
    return next((after for it, after in pairwise(children(node)) if it.type == "="), None)


def _child(node: Node, kind: str) -> Node | None:
    return next((it for it in node.children if it.type == kind), None)


def is_member(name: Node) -> bool:
    """Of an object literal."""
    return name.parent is not None and name.parent.type == "pair"


def _paired(name: Node, names: list[Node], values: Node | None) -> Node | None:
    items = named(values) if values else []
    is_plain = len(items) == len(names) and not any("splat" in it.type for it in (*items, *names))
    return items[names.index(name)] if is_plain else None


def _go_value(spec: Node, name: Node) -> Node | None:
    """A constant without an expression repeats the last one."""
    names = [it for it in spec.children_by_field_name("name") if it.is_named]
    for it in [spec] if spec.type == "var_spec" else _back_from(spec):
        if values := field(it, "value"):
            return _paired(name, names, values)
    return None


def iota_of(name: Node) -> int | None:
    if not name.parent or name.parent.type != "const_spec":
        return None
    position = sum(1 for _ in _back_from(name.parent))
    return position - 1 if position < _MAX_LOOK_BACK else None


def counted_from(name: Node) -> tuple[Node | None, int] | None:
    """For an enum member without a value: the last value before it, and how many steps back."""
    member = name.parent if name.parent and name.parent.type in _MEMBERS else name
    body = member.parent
    if not body or body.type not in _ENUM_BODIES:
        return None
    steps = -1
    for steps, it in enumerate(_back_from(member)):
        if it.type.startswith("preproc") or steps + 1 == _MAX_LOOK_BACK:
            return None
        if value := field(it, "value"):
            return value, steps
    return None, steps


def _back_from(node: Node) -> Iterator[Node]:
    at: Node | None = node
    for _ in range(_MAX_LOOK_BACK):
        while at and ("comment" in at.type or at.type == "attribute_item"):
            at = at.prev_named_sibling
        if not at:
            return
        yield at
        at = at.prev_named_sibling


def unscoped_members(name: Node) -> list[Node]:
    """C defines an enum's members beside it, not in it."""
    body = field(name.parent, "body") if name.parent else None
    members = named(body) if body and body.type == "enumerator_list" else []
    return [it for member in members if (it := field(member, "name"))]


def defaults_of(name: Node) -> Iterator[tuple[str, Node]]:
    """Each parameter that has a default, for the function of that name."""
    function = name.parent
    if function and (listed := _child(function, "function_value_parameters")):
        # Kotlin's grammar puts a default beside its parameter.
        parts = children(listed)
        for parameter, sign, value in zip(parts, parts[1:], parts[2:], strict=False):
            if sign.type == "=" and named(parameter):
                yield text(named(parameter)[0]), value
        return
    if function and not field(function, "parameters"):
        function = field(function, "value") or field(function, "right")
    while function and function.type in _AROUND_FUNCTION and named(function):
        function = named(function)[0]
    parameters = field(function, "parameters") if function else None
    pending = named(parameters)[::-1] if parameters else []
    while pending:
        node = pending.pop()
        if node.type == "pair_pattern":  # `{tries: n = 3}`
            inner, target = field(node, "value"), field(node, "key")
            default = field(inner, "right") if inner else None
        else:
            target = _first(node, "name", "pattern", "left", "declarator") or node
            default = _first(node, "value", "right", "default_value")
            default = default or (_after_equals(node) if node.type == "parameter" else None)
        if target and target.type == "object_pattern":
            pending += named(target)[::-1]
        elif target and default:
            yield text(target).lstrip("*&$ " if target.type == "variable_name" else "*& "), default


def _first(node: Node, *fields: str) -> Node | None:
    return next(filter(None, (field(node, name) for name in fields)), None)
