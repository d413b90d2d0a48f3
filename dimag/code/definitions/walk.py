"""The walk that finds definitions, and what each language's rule tells it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from dimag.code.names import dotted
from dimag.code.nodes import Node, children, field, named, text


class Scope(NamedTuple):
    names: tuple[str, ...] = ()
    bare: tuple[str, ...] = ()
    """The same without namespaces, which a move to another file may change."""
    kind: str = "module"

    def inside(self, name: str, kind: str) -> "Scope":
        names = tuple(name.split("."))
        if kind == "namespace":
            return Scope(self.names + names, self.bare, "module")
        return Scope(self.names + names, self.bare + names, kind)

    @property
    def function_kind(self) -> str:
        return "function" if self.kind in ("module", "function") else "method"

    @property
    def value_kind(self) -> str:
        return "constant" if self.kind == "module" else "field"


class Place(NamedTuple):
    """A node to look at."""

    node: Node
    scope: Scope
    code: tuple[Node, ...] = ()
    """Its whole code, where that is more than the node: decorators, `export` or `template`."""

    @property
    def whole(self) -> tuple[Node, ...]:
        return self.code or (self.node,)

    def define(self, name: str, kind: str, at: Node) -> "Found":
        scope = self.scope.inside(name, "type")
        return Found(".".join(scope.names), ".".join(scope.bare), kind, at, self.whole)


class Found(NamedTuple):
    name: str
    bare: str
    kind: str
    at: Node
    """Where the name is written."""
    code: tuple[Node, ...]


Steps: TypeAlias = Iterable[Place | Found]
Rule: TypeAlias = Callable[[Place], Steps]


def walk(top: Iterable[Place], rule: Rule) -> Iterator[Found]:
    stack = list(top)
    while stack:
        place = stack.pop()
        # Error recovery often leaves whole definitions inside an ERROR node.
        for step in members(place.node, place.scope) if place.node.is_error else rule(place):
            if isinstance(step, Found):
                yield step
            else:
                stack.append(step)


def members(body: Node | None, scope: Scope) -> Iterator[Place]:
    """A body's children, each with the decorators or attributes that stand before it."""
    marks: list[Node] = []
    for child in named(body) if body else []:
        if child.type in ("decorator", "attribute_item"):
            marks.append(child)
        else:
            yield Place(child, scope, (*marks, child))
            marks = []


def namespaced(root: Node, kind: str) -> Steps:
    """A file's statements, where one of this kind and with no body opens a namespace."""
    runs: list[list[Node]] = [[]]
    for child in named(root):
        if child.type == kind:
            runs.append([])
        runs[-1].append(child)
    for run in filter(None, runs):
        scope, name = Scope(), field(run[0], "name")
        if run[0].type == kind and name and not field(run[0], "body"):
            label = dotted(text(name).replace("\\", "."))
            yield Place(run[0], scope, tuple(run)).define(label, "namespace", name)
            # Some releases of a grammar put the statements inside it, and some after it.
            inner = [it for it in named(run[0]) if it != name]
            scope, run = scope.inside(label, "namespace"), [*inner, *run[1:]]
        yield from (Place(child, scope) for child in run)


def declarators(place: Place, declared: list[Node]) -> Iterator[Place]:
    """Each of `int a = 1, b = 2`, with the words that they share and without the others."""
    if not declared:
        return
    shared: list[Node] = []
    inner = declared[0]
    while inner != place.whole[-1] and (outer := inner.parent):
        shared[:0] = [it for it in children(outer) if it.end_byte <= inner.start_byte]
        inner = outer
    rest = [it for it in children(place.node) if it.end_byte > declared[0].start_byte]
    wanted = set(declared)
    for _, group in groupby(rest, lambda it: it.type in (",", ";")):
        own = list(group)
        for node in filter(wanted.__contains__, own):
            yield Place(node, place.scope, (*place.whole[:-1], *shared, *own))


def counted(node: Node, siblings: list[Node], scope: Scope, is_implicit: bool) -> Place:
    """A constant that takes its value from its position changes with those before it."""
    earlier = siblings[: siblings.index(node)] if is_implicit else []
    return Place(node, scope, (*earlier, node))
