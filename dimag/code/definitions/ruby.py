"""Definitions in Ruby. `Order#total` and `Order.total` are one name, like overloads."""

import re

from dimag.code import heredocs
from dimag.code.definitions.walk import Place, Scope, Steps, members
from dimag.code.names import dotted
from dimag.code.nodes import Node, field, kinds, named, text

_TRANSPARENT = kinds(
    "body_statement block_body begin if unless elsif else then case when rescue ensure"
)
_ATTRIBUTE = re.compile(r"(?:[cm]?attr|thread_[cm]attr)(?:_(reader|writer|accessor))?")
_NAMING = kinds("alias_method define_method define_singleton_method scope")
_REOPENING = kinds("included class_methods prepended class_eval module_eval")
_CLASS_MAKER = re.compile(r"(?:::)?(?:(?:Struct|Class|Module)\.new|Data\.define)\b")
_MIXIN = "mixin"
"""The scope of a module, which owns its methods and is only a namespace to its classes."""


def look(place: Place) -> Steps:
    node, scope = place.node, place.scope
    name, body = field(node, "name"), field(node, "body")
    match node.type:
        case kind if kind in _TRANSPARENT:
            yield from members(node, scope)
        case "if_modifier" | "unless_modifier" if body:
            yield Place(body, scope, place.whole)
        case "class" | "module" if name:
            outer, label = _home_of_class(name, scope)
            yield place._replace(scope=outer).define(label, "class", name)
            yield from members(
                body, outer.inside(label, _MIXIN if node.type == "module" else "class")
            )
        case "singleton_class":
            yield from members(body, _scope_of(field(node, "value"), scope))
        case "method" | "singleton_method" if name:
            owner = _scope_of(field(node, "object"), scope)
            yield _with_heredocs(place, owner).define(text(name), owner.function_kind, name)
        case "alias" if name:
            yield place.define(text(name).lstrip(":"), scope.function_kind, name)
        case "assignment" | "operator_assignment":
            yield from _assignment(_with_heredocs(place, scope))
        case "call" if text(field(node, "receiver")) in ("", "self"):
            yield from _call(place)


def _home_of_class(name: Node, scope: Scope) -> tuple[Scope, str]:
    """Where `class Shop::Order` is defined, and its own name."""
    outer, _, label = dotted(text(name)).rpartition(".")
    if text(name).startswith("::"):
        scope = Scope()
    elif scope.kind == _MIXIN:
        scope = Scope(scope.names)
    return scope.inside(outer.lstrip("."), "namespace") if outer else scope, label


def _scope_of(receiver: Node | None, scope: Scope) -> Scope:
    """Of the method in `def Order.find` or `class << Order`."""
    label = dotted(text(receiver)).lstrip(".")
    is_own = not label[:1].isupper() or f".{'.'.join(scope.names)}".endswith(f".{label}")
    return scope if is_own else scope.inside(label, "class")


def _with_heredocs(place: Place, scope: Scope) -> Place:
    return Place(place.node, scope, (*place.whole, *heredocs.trailing(place.whole[-1])))


def _assignment(place: Place) -> Steps:
    left, value = field(place.node, "left"), field(place.node, "right")
    if not (left and value):
        return
    is_update = text(field(place.node, "operator")) not in ("", "||=")
    for target in named(left) if left.type == "left_assignment_list" else [left]:
        if target.type not in ("constant", "scope_resolution", "class_variable", "global_variable"):
            continue
        if value.type == "call" and _CLASS_MAKER.match(text(value)):
            yield from _made_class(place, target, value)
        else:
            label = dotted(text(target)).lstrip(".")
            yield place.define(label, "update" if is_update else "constant", target)
    if value.type == "assignment":
        yield Place(value, place.scope, place.whole)


def _made_class(place: Place, name: Node, call: Node) -> Steps:
    """`Point = Struct.new(:x, :y) do ... end`."""
    outer, label = _home_of_class(name, place.scope)
    inside, block = outer.inside(label, "class"), field(call, "block")
    yield place._replace(scope=outer).define(label, "class", name)
    for argument in members(field(call, "arguments"), inside):
        if argument.node.type == "simple_symbol":
            yield argument.define(_label(argument.node), "field", argument.node)
    yield from members(field(block, "body") if block else None, inside)


def _call(place: Place) -> Steps:
    node, scope = place.node, place.scope
    method, listed, block = (field(node, it) for it in ("method", "arguments", "block"))
    arguments = named(listed) if listed else []
    if method and (attribute := _ATTRIBUTE.fullmatch(text(method))):
        endings = {"writer": ["="], "accessor": ["", "="]}.get(attribute[1], [""])
        # In `private attr_reader :a, :b`, each has the first two words and not the other name.
        words = [it for it in (field(place.whole[0], "method"), method) if it]
        for argument in filter(_label, arguments):
            own = Place(argument, scope, (*words, argument))
            yield from (own.define(_label(argument) + it, "field", argument) for it in endings)
    elif text(method) in _NAMING and arguments and _label(arguments[0]) and scope.names:
        yield place.define(_label(arguments[0]), "method", arguments[0])
    elif text(method) in _REOPENING and block:
        yield from members(field(block, "body"), scope)
    else:  # `private def total`
        inner = (it for it in arguments if it.type in ("method", "singleton_method", "call"))
        yield from (Place(it, scope, place.whole) for it in inner)


def _label(argument: Node) -> str:
    """The name that a symbol or a plain string gives."""
    is_literal = argument.type in ("simple_symbol", "delimited_symbol", "string")
    return text(argument).strip(":'\"") if is_literal and "#" not in text(argument) else ""
