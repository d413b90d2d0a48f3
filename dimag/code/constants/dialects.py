"""What an expression comes to in C#, Ruby, PHP and Kotlin, whose grammars have other shapes."""

import re

from dimag.code.constants import literals
from dimag.code.constants.expressions import Evaluator, joined
from dimag.code.names import dotted
from dimag.code.nodes import Node, children, field, kinds, named, text
from dimag.code.strings import string_value
from dimag.manifests.settings.tree import Datum, Shape

FAMILIES = kinds("csharp kotlin php ruby")

_WORDS = kinds("true false null nil")
_NAMES = kinds(
    "identifier constant name scope_resolution class_constant_access_expression "
    "member_access_expression navigation_expression"
)
_WRAPPERS = kinds(
    "parenthesized_expression parenthesized_statements arrow_expression_clause argument "
    "value_argument collection_element expression_element array_element_initializer"
)
_LISTS = kinds(
    "array string_array symbol_array right_assignment_list collection_expression "
    "initializer_expression array_creation_expression hash"
)
_SIGNED = kinds("unary unary_expression prefix_unary_expression unary_op_expression")
_SPREADS = kinds(
    "splat_argument hash_splat_argument variadic_unpacking spread_element spread_expression"
)
_COLLECTS = re.compile(r"(?:mutable|hash|linked|array)?(?:[lL]ist|[sS]et|[mM]ap)Of|\w*[aA]rrayOf")
_COLLECTION = re.compile(r"(?:\w+\.)*(?:List|HashSet|SortedSet|(?:Sorted)?Dictionary)<.*", re.S)


class DialectEvaluator(Evaluator):
    def _known(self, node: Node) -> Datum | None:
        kind, line, parts = node.type, self._line_of(node), named(node)
        if string := string_value(node, self._family):
            is_plain = not string.holes and "\0" not in string.texts[0] and not string.mark
            return Datum(Shape.QUOTED, line, string.texts[0]) if is_plain else None
        if node.end_byte - node.start_byte < 6 and text(node).lower() in _WORDS:
            return Datum(Shape.BARE, line, text(node).lower())
        match kind:
            case "integer" | "float" | "real_literal":
                number = literals.number_text(re.sub(r"[mM]$", "d", text(node)))
                return Datum(Shape.NUMBER, line, number) if number else None
            case "integer_literal" | "number_literal" | "float_literal" | "character_literal":
                return super()._known(node)
            case "simple_symbol" | "hash_key_symbol" | "bare_string" | "bare_symbol":
                is_plain = not re.search(r"\\|#\{", text(node))
                word = text(node).removeprefix(":") if kind == "simple_symbol" else text(node)
                return Datum(Shape.QUOTED, line, word) if is_plain else None
            case _ if kind in _NAMES:
                found = self._operand(dotted(text(node), self._family).removeprefix("self."))
                return found if found and found.shape is not Shape.COMPUTED else None
            case _ if kind in _WRAPPERS and len(parts) == 1:
                return self._value(parts[0])
            case _ if kind in _SIGNED and parts:
                return self._signed(text(node.children[0]), self._value(parts[-1]), line)
            case "chained_string":
                return joined(map(self._value, parts), line)
            case "binary" | "binary_expression":
                return self._operation(node)
            case "call" if text(field(node, "method")) == "freeze" and len(parts) == 2:
                return self._value(parts[0])
            case "call_expression" if _COLLECTS.fullmatch(text(parts[0])):
                is_map = text(parts[0]).lower().endswith("mapof")
                return self._container(node, named(parts[-1]), is_mapping=is_map)
            case _ if kind.endswith("_creation_expression") and self._family == "csharp":
                return self._created(node)
            case _ if kind in _LISTS:
                return self._container(node, parts, is_mapping=kind == "hash")
        return None

    def _operation(self, node: Node) -> Datum | None:
        sign = text(field(node, "operator"))
        if self._family == "php" and sign == ".":
            return joined(map(self._value, named(node)), self._line_of(node))
        return self._binary(node)

    def _created(self, node: Node) -> Datum | None:
        """`new[] { 1 }` or `new List<int> { 1 }`. Arguments may bring more items."""
        *heading, items = named(node) or [node]
        kind = field(node, "type")
        is_collection = "array" in node.type or not kind or _COLLECTION.fullmatch(text(kind))
        if items.type != "initializer_expression" or not is_collection:
            return None
        whole = self._container(node, named(items), is_mapping=False)
        whole.is_partial |= any(it.type == "argument_list" and named(it) for it in heading)
        return whole

    def _container(self, node: Node, items: list[Node], *, is_mapping: bool) -> Datum:
        items = [it for it in items if it.type != "heredoc_body"]
        pairs = [_pair(it, node, is_mapping=is_mapping) for it in items]
        is_mapping = is_mapping or any(pairs)
        whole = Datum(Shape.MAPPING if is_mapping else Shape.LIST, self._line_of(node))
        for item, pair in zip(items, pairs, strict=True):
            spread = next((it for it in (item, *named(item)[:1]) if it.type in _SPREADS), None)
            if spread and named(spread):
                self._spread(self._value(named(spread)[0]), whole, spread.type)
            elif not is_mapping:
                whole.append(self._value(item))
            elif pair and (key := self._value(pair[0])).is_scalar:
                whole.children[key.text] = self._value(pair[1])
            else:
                whole.is_partial = True
        return whole


def _pair(item: Node, container: Node, *, is_mapping: bool) -> tuple[Node, Node] | None:
    """The key and value of `a: 1`, `'a' => 1`, `["a"] = 1`, `{ "a", 1 }` or `"a" to 1`."""
    item = named(item)[-1] if item.type == "value_argument" else item
    parts = named(item)
    match item.type:
        case "pair" | "array_element_initializer" if len(parts) == 2:
            return parts[0], parts[1]
        case "initializer_expression" if len(parts) == 2 and "object" in container.type:
            return parts[0], parts[1]
        case "assignment_expression" if container.type.endswith("object_creation_expression"):
            return (named(parts[0]) or parts)[0], parts[-1]
        case "infix_expression" if is_mapping and text(children(item)[1]) == "to":
            return parts[0], parts[-1]
    return None
