"""Ruby, without what its formatters change.

Every list of arguments gets parentheses and every statement an END, so that `a -1` differs
from `a - 1`, and `return a` from the same on two lines.
"""

from dimag.code.nodes import Node, field, kinds, named, text
from dimag.code.normalising.quoted import string_items
from dimag.code.normalising.walk import END, Items, terminated, verbatim, without

_STATEMENTS = kinds("body_statement block_body then else do begin ensure parenthesized_statements")
_SECTIONS = kinds("public protected private module_function")
_BRANCHES = kinds("if unless elsif then else begin if_modifier unless_modifier")
_VERBATIM = kinds("regex subshell character bare_string bare_symbol")


def rewrite(node: Node, parts: list[Node], parent: Node) -> Items | None:
    if not node.is_named:
        return None
    if string := string_items(node, "ruby"):
        return string
    parts = without(parts, "heredoc_body", ";", "empty_statement")
    match node.type:
        case "heredoc_body":
            return []  # It counts where it is opened.
        case kind if kind in _VERBATIM:
            return verbatim(node)
        case "delimited_symbol":
            content = text(node)[2:-1]
            return [f":{content}"] if content.isidentifier() else verbatim(node)
        case "integer" | "float":
            return [text(node).lower().replace("_", "")]
        case "string_array" | "symbol_array":
            return [text(parts[0]).strip()[:2], *named(node), "]"]
        case kind if kind in _STATEMENTS:
            return _statements(parts)
        case "block" | "do_block":
            return ["{", *(it for it in parts if it.is_named), END, "}"]
        case "argument_list" | "method_parameters" | "lambda_parameters":
            return _listed(node, parts, parent)
        case "array" | "hash" | "element_reference" if parts[2:] and parts[-2].type == ",":
            return [*parts[:-2], parts[-1]]
        case "pair" if len(parts) == 3 and parts[0].type == "hash_key_symbol":
            return [f":{text(parts[0])}", "=>", parts[2]]
        case "method":
            owner = ["self", "."] if _is_singleton(node) else []
            # Within a class's code, the `private` line already counts where it stands.
            return [*(_visibility(node) if node == parent else []), parts[0], *owner, *parts[1:]]
        case "identifier" if text(node).startswith("attr"):
            section = _visibility(node.parent) if node == parent and node.parent else []
            return [*section, *(["self", "."] if _is_singleton(node) else []), text(node)]
        case "if_modifier" | "unless_modifier" if node == parent and parts[0].type == "method":
            return [*_visibility(node), *parts]
        case "call" if node == parent and text(field(node, "method")) == "define_method":
            return [*_visibility(node), *parts]
    # The comma counts in `|a,|`, which takes an array apart.
    return parts or None


def _statements(parts: list[Node]) -> Items:
    kept = [it for it in parts if it.is_named or it.type not in ("then", "do")]
    return terminated(kept) if kept and not kept[0].is_named else [END, *terminated(kept)]


def _listed(node: Node, parts: list[Node], parent: Node) -> Items:
    inside = without(parts, "(", ")")
    inside = inside[:-1] if inside and inside[-1].type == "," else inside
    # Without a receiver, `a()` is a call where `a` may be a variable, and `super()` passes nothing.
    is_needed = node.type == "argument_list" and not field(parent, "receiver")
    return ["(", *inside, ")"] if inside or is_needed else []


def _visibility(method: Node) -> list[str]:
    """The `private` or `protected` line that it comes under."""
    words: list[str] = []
    while outer := method.parent:
        earlier = outer.children[: outer.children.index(method)]
        words[:0] = [text(it) for it in earlier if it.type == "identifier"]
        if outer.type not in _BRANCHES:
            break
        method = outer
    return [it for it in [it for it in words if it in _SECTIONS][-1:] if it != "public"]


def _is_singleton(node: Node) -> bool:
    """Whether it is defined in `class << self`."""
    while (outer := node.parent) and outer.type not in ("class", "module", "method"):
        if outer.type == "singleton_class":
            return True
        node = outer
    return False
