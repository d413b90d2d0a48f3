"""What a file defines. A mention, an import and a re-export define nothing."""

import re
from typing import NamedTuple

from dimag.code.definitions import c, compiled, csharp, javascript, kotlin, php, python, ruby
from dimag.code.definitions.walk import Found, Place, Rule, Scope, members, walk
from dimag.code.nodes import Node

SECONDARY_KINDS = frozenset({"prototype", "impl", "update"})
"""These are part of a name's code, but are not enough to show that it is still defined."""

# An object's key can be any string, and error recovery makes up empty names.
_UNTYPABLE = re.compile(r"\s|::|^\.|\.$|^$|[\0\ud800-\udfff]")
_RULES: dict[str, Rule] = {
    "python": python.look,
    "javascript": javascript.look,
    "go": compiled.look_go,
    "rust": compiled.look_rust,
    "java": compiled.look_java,
    "c": c.look,
    "csharp": csharp.look,
    "kotlin": kotlin.look,
    "php": php.look,
    "ruby": ruby.look,
}
_SHOWN_THE_ROOT = ("csharp", "php")
"""There, `namespace Shop;` governs the statements after it."""


class Definition(NamedTuple):
    name: str
    """Qualified with dots, in every language: `Cart.total`."""
    kind: str
    """function, method, class, companion, type, constant, field, macro, namespace, or secondary."""
    line: int
    """The line that has the name."""
    first_line: int
    last_line: int
    bare: str
    """The name without its namespaces."""


def definitions_in(root: Node, family: str) -> list[Found]:
    top = [Place(root, Scope())] if family in _SHOWN_THE_ROOT else members(root, Scope())
    found = [it for it in walk(top, _RULES[family]) if not _UNTYPABLE.search(it.name)]
    return sorted(found, key=lambda it: it.at.start_byte)
