"""What an expression comes to, as far as that shows without running it."""

import re
from collections.abc import Callable, Iterable

from dimag.code.constants import literals
from dimag.code.languages import Grammar, parser_for
from dimag.code.nodes import Node, children, field, kinds, named, text
from dimag.manifests.settings.tree import Datum, Shape

_NUMBERS = re.compile(r"integer|float|number|(\w+_)?(int|integer|float|number|point)_literal")
_STRINGS = kinds(
    "string template_string string_literal raw_string_literal interpreted_string_literal "
    "char_literal character_literal rune_literal"
)
_WORDS = kinds("true false none null nil undefined boolean_literal null_literal nullptr")
_WRAPPERS = kinds(
    "parenthesized_expression as_expression satisfies_expression non_null_expression "
    "literal_element literal_type type"
)
_LISTS = kinds(
    "list tuple set expression_list array array_expression tuple_expression array_initializer "
    "initializer_list literal_value dictionary object field_initializer_list"
)
_MAPPINGS = kinds("dictionary object field_initializer_list")
_PAIRS = kinds("pair keyed_element field_initializer initializer_pair keyword_argument")
_SHORTHANDS = kinds("shorthand_property_identifier shorthand_field_initializer")
_SPREADS = kinds("list_splat dictionary_splat spread_element base_field_initializer")
_CALLS = kinds("call call_expression new_expression method_invocation")
_FUNCTIONS = kinds("lambda arrow_function function_expression func_literal closure_expression")

_KEEPS_ARGUMENT = re.compile(
    r"(frozen)?set|tuple|list|Set|Some|String::from|Object\.freeze|(types\.)?MappingProxyType"
    r"|define\w*Config|z\.enum|.*\.default",
    re.DOTALL,
)
_LISTS_ARGUMENTS = re.compile(r"(Immutable)?(List|Set)\.of|Arrays\.asList")
_TAKES_DEFAULT_FIRST = re.compile(r"(\w+\.)*(Field|Option|Argument|Query|Body|Header|Form)")
_TAKES_DEFAULT = re.compile(r"(\w+\.)*(\w*Field|field|\w*[cC]olumn|ib|attrib)")
_MAX_TEXT = 10_000


class Evaluator:
    def __init__(
        self,
        family: str,
        line_of: Callable[[Node], int],
        resolve: Callable[[str], Datum | None],
    ) -> None:
        """`resolve` gives the value of another constant in the file."""
        self._family = family
        self._line_of = line_of
        self._resolve = resolve
        self._iota: int | None = None

    def value(self, node: Node, *, iota: int | None = None) -> Datum:
        self._iota = iota
        try:
            return self._value(node)
        except RecursionError:
            return Datum(Shape.COMPUTED, self._line_of(node))

    def macro(self, body: Node) -> Datum:
        """The grammar leaves the body of a `#define` as text."""
        line = self._line_of(body)
        source = f"int it = {text(body)}\n;".encode(errors="replace")
        root = parser_for(Grammar("tree_sitter_c")).parse(source).root_node
        declarator = None if root.has_error else field(named(root)[0], "declarator")
        if not (value := declarator and field(declarator, "value")):
            return Datum(Shape.COMPUTED, line)
        datum = Evaluator(self._family, lambda _: line, self._operand).value(value)
        # It is pasted in as text, so `A * 2` is not twice `1 + 1`.
        datum.is_partial |= value.type == "binary_expression"
        return datum

    def counted(self, start: Node | None, steps: int, line: int) -> Datum:
        first = self._number(self.value(start)) if start else 0
        if first is None:
            return Datum(Shape.COMPUTED, line)
        return Datum(Shape.NUMBER, line, str(first + steps))

    def _operand(self, name: str) -> Datum | None:
        found = self._resolve(name)
        return None if found and found.is_scalar and found.is_partial else found

    def _value(self, node: Node) -> Datum:
        if found := None if node.has_error else self._known(node):
            return found
        is_short = node.end_byte - node.start_byte < _MAX_TEXT and node.type not in _FUNCTIONS
        return Datum(Shape.COMPUTED, self._line_of(node), text(node) if is_short else "")

    def _known(self, node: Node) -> Datum | None:
        kind, line = node.type, self._line_of(node)
        if _NUMBERS.fullmatch(kind):
            number = literals.number_text(text(node))
            return Datum(Shape.NUMBER, line, number) if number else None
        if kind in _STRINGS:
            if any(it.type in ("interpolation", "template_substitution") for it in node.children):
                return None
            string = literals.string_text(text(node), self._family)
            return None if string is None else Datum(Shape.QUOTED, line, string)
        if kind in _WORDS:
            return Datum(Shape.BARE, line, text(node))
        if kind in _LISTS:
            is_repeated = field(node, "length")  # `[0; 16]`
            return None if is_repeated else self._collection(node, named(node))
        if kind in _CALLS:
            return self._call(node)
        match kind:
            case _ if kind in _WRAPPERS and named(node):
                return self._value(named(node)[0])
            case "iota" if self._iota is not None:
                return Datum(Shape.NUMBER, line, str(self._iota))
            case "identifier" | "shorthand_property_identifier" | "shorthand_field_initializer":
                found = self._operand(text(node))
                return found if found and found.shape is not Shape.COMPUTED else None
            case "composite_literal" | "struct_expression" if body := field(node, "body"):
                return self._value(body)
            case "reference_expression" | "array_creation_expression" if it := field(node, "value"):
                return self._value(it)
            case "macro_invocation" if text(field(node, "macro")) == "vec":
                tokens = children(named(node)[-1])[1:-1]
                is_plain = all(it.type == "," for it in tokens[1::2])
                return self._collection(node, tokens[::2]) if is_plain else None
            case "subscript" if text(field(node, "value")).rpartition(".")[2] == "Literal":
                return self._collection(node, node.children_by_field_name("subscript"))
            case "union_type":
                return self._collection(node, _alternatives(node))
            case "concatenated_string":
                return joined(map(self._value, named(node)), line)
            case "unary_operator" | "unary_expression":
                return self._signed(text(node.children[0]), self._value(named(node)[-1]), line)
            case "binary_operator" | "binary_expression":
                return self._binary(node)
        return None

    def _collection(self, node: Node, items: list[Node]) -> Datum:
        is_mapping = node.type in _MAPPINGS or any(it.type in _PAIRS for it in items)
        whole = Datum(Shape.MAPPING if is_mapping else Shape.LIST, self._line_of(node))
        for item in items:
            if item.type in _SPREADS:
                self._spread(self._value(named(item)[0]), whole, item.type)
            elif not is_mapping:
                whole.append(self._value(item))
            elif name := self._key(item):
                is_pair = item.type in _PAIRS
                whole.children[name] = self._value(named(item)[-1] if is_pair else item)
            else:
                whole.is_partial = True
        return whole

    def _key(self, item: Node) -> str | None:
        if item.type not in _PAIRS:
            return text(item if item.type in _SHORTHANDS else field(item, "name"))
        key = named(item)[0]
        is_name = self._family != "python" or item.type == "keyword_argument"
        if is_name and (name := text(key).removeprefix(".")).replace("$", "_").isidentifier():
            return name
        value = self._value(key)
        return value.text if value.is_scalar else None

    def _spread(self, other: Datum, whole: Datum, kind: str) -> None:
        is_known = other.shape is whole.shape
        whole.is_partial |= other.is_partial or not is_known
        if whole.shape is Shape.LIST:
            if not is_known or len(whole.children) + len(other.children) > _MAX_TEXT:
                whole.append(Datum(Shape.COMPUTED, other.line))
                whole.is_partial = True
                return
            for item in other.children.values():
                whole.append(item)
        elif kind == "base_field_initializer":  # Rust's `..base` only fills the gaps.
            whole.children = other.children | whole.children
        else:
            if other.is_partial or not is_known:  # It may replace any of them.
                earlier = whole.children.items()
                whole.children = {name: Datum(Shape.COMPUTED, it.line) for name, it in earlier}
            whole.children |= other.children

    def _call(self, node: Node) -> Datum | None:
        listed = field(node, "arguments")
        if not listed or listed.type not in ("arguments", "argument_list"):
            return None
        callee = text(field(node, "function") or field(node, "constructor"))
        callee = callee or f"{text(field(node, 'object'))}.{text(field(node, 'name'))}"
        arguments = named(listed)
        keywords = {text(field(it, "name")): it for it in arguments if it.type in _PAIRS}
        is_first = _TAKES_DEFAULT_FIRST.fullmatch(callee)
        if "default" in keywords and (is_first or _TAKES_DEFAULT.fullmatch(callee)):
            return self._value(named(keywords["default"])[-1])
        if is_first and arguments and arguments[0].type not in _PAIRS:
            first = self._value(arguments[0])
            return None if first.text.startswith("-") and first.shape is Shape.QUOTED else first
        if len(arguments) == 1 and _KEEPS_ARGUMENT.fullmatch(callee):
            inner = self._value(arguments[0])
            converts = callee.lower().endswith(("set", "tuple", "list"))
            return None if converts and inner.shape is not Shape.LIST else inner
        is_dict = callee == "dict" and keywords and len(keywords) == len(arguments)
        if is_dict or _LISTS_ARGUMENTS.fullmatch(callee):
            return self._collection(node, arguments)
        return None

    def _signed(self, sign: str, operand: Datum, line: int) -> Datum | None:
        if sign == "&" and operand.is_container:
            return operand
        if sign not in ("-", "+") or operand.shape is not Shape.NUMBER:
            return None
        negated = operand.text[1:] if operand.text.startswith("-") else f"-{operand.text}"
        return Datum(Shape.NUMBER, line, negated if sign == "-" else operand.text)

    def _binary(self, node: Node) -> Datum | None:
        sign, line = text(field(node, "operator")), self._line_of(node)
        left, right = self._value(named(node)[0]), self._value(named(node)[-1])
        first, second = self._number(left), self._number(right)
        if first is not None and second is not None:
            result = literals.calculated(first, sign, second, self._family)
            return None if result is None else Datum(Shape.NUMBER, line, str(result))
        if sign == "+" and left.shape is Shape.LIST and self._family == "python":
            whole = Datum(Shape.LIST, line)
            self._spread(left, whole, node.type)
            self._spread(right, whole, node.type)
            return whole
        return joined([left, right], line) if sign == "+" else None

    def _number(self, datum: Datum) -> literals.Number | None:
        return literals.number(datum.text) if datum.shape is Shape.NUMBER else None


def joined(pieces: Iterable[Datum], line: int) -> Datum | None:
    texts = []
    for piece in pieces:
        if piece.shape is not Shape.QUOTED:
            return None
        texts.append(piece.text)
    return Datum(Shape.QUOTED, line, "".join(texts)) if sum(map(len, texts)) < _MAX_TEXT else None


def _alternatives(union: Node) -> list[Node]:
    found, pending = [], [union]
    while pending:
        node = pending.pop()
        if node.type == "union_type":
            pending += reversed(named(node))
        else:
            found.append(node)
    return found
