"""Code as a list of tokens that a formatter leaves alone.

Digests of these lists are stored. A change to what any rule emits needs a new `anchors.VERSION`.
"""

from collections.abc import Iterable

from dimag.code.nodes import Node
from dimag.code.normalising import compiled, csharp, javascript, kotlin, php, python, ruby
from dimag.code.normalising.walk import Rule, Tokens, walk

_RULES: dict[str, Rule] = {
    "python": python.rewrite,
    "javascript": javascript.rewrite,
    "go": compiled.rewrite_go,
    "rust": compiled.rewrite_rust,
    "java": compiled.rewrite_java,
    "c": compiled.rewrite_c,
    "csharp": csharp.rewrite,
    "kotlin": kotlin.rewrite,
    "php": php.rewrite,
    "ruby": ruby.rewrite,
}


def tokens(nodes: Iterable[Node], family: str) -> Tokens:
    return walk(nodes, _RULES[family])
