"""What a name stands for at some place in a file: functions, assignments and imports."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from dimag.code.command_lines.declarations import SymbolRef
from dimag.code.command_lines.masked import MaskedSource, TextSpan

_ASSIGNMENT = (
    r"(?:^|[;{])[ \t]*+(?:(?:export|const|let|var|mut|pub|static) )*+([\w$.]++)(?:, \w++)?"
    r"(?: ?:[^=\n;]{1,100}| [*\w.]++)? *+:?=(?![=>])\s*+"
)
_LOOP = r"\bfor\b([\w$ ,()\[\]]{1,100}?) (?:in|of|:= range)\b"
_EXPRESSION = re.compile(r"(?:[&*]|(?:new|await)\s++)?[\w$]++")
_MEMBER = re.compile(r"\s*+(?:\.|::)\s*+[\w$]++|!(?=\()")
_HEADS = {
    "python": r"^([ \t]*+)(?:async )?def (?P<name>\w++)\(",
    "go": r"\bfunc(?: (?:\([^()\n]*+\) )?(?P<name>\w++))?\(",
    "rust": r"\bfn (?P<name>\w++)(?:<[^()\n]{1,200}>)?\(",
    "javascript": r"(?:\bfunction ?|^[ \t]++(?:async )?(?!(?:if|for|while|switch|catch)\b))"
    r"(?P<name>[\w$]++)?\(",
}
_BODY = re.compile(r"(?:\s*+(?:->|:)[^{};=]{1,200}+| [\w*.\[\](), ]{0,200}+)?\s*+\{")
_ARROW = r"(?:\)(?::[^=\n()]{1,100})?|(?<![\w$])([\w$]++)) ?=>\s*+"
_ARROW_NAME = re.compile(r"([\w$]++)(?::[^=\n]*+)? = (?:async )?\Z")
_MAX_DEPTH = 30


@dataclass(eq=False)
class SourceFunction:
    name: str
    start: int
    """Of its parameters."""
    body: TextSpan
    parameters: list[str]
    outer: "SourceFunction | None" = None


class NameBinding(NamedTuple):
    scope: SourceFunction | None
    value: TextSpan | None
    """None for a parameter or the variable of a loop."""
    since: int


class NameScopes:
    def __init__(self, source: MaskedSource) -> None:
        self._source = source
        self.functions = sorted([*self._functions(), *self._arrows()], key=lambda it: it.start)
        self._starts = [function.start for function in self.functions]
        self.bindings: dict[tuple[str, SourceFunction | None], list[NameBinding]]
        self.bindings = defaultdict(list)
        self.imports = dict(self._imports())
        for function in self.functions:
            function.outer = self.function_at(function.start - 1)
            for name in function.parameters:
                self._bind(name, NameBinding(function, None, function.start))
        self._bind_variables()

    def function_at(self, at: int) -> SourceFunction | None:
        index = bisect_right(self._starts, at)
        function = self.functions[index - 1] if index else None
        while function and function.body.end < at:
            function = function.outer
        return function

    def lookup(self, name: str, at: int) -> NameBinding | None:
        scope = self.function_at(at)
        for _ in range(_MAX_DEPTH):
            if found := self.bindings.get((name, scope)):
                if index := bisect_right(found, at, key=lambda binding: binding.since):
                    return found[index - 1]
                if scope is not self.function_at(at):
                    return found[-1]
            if scope is None:
                break
            scope = scope.outer
        return None

    def expression(self, start: int) -> TextSpan:
        """A name with the members and calls that follow it, or a string or a literal."""
        source = self._source
        if start in source.strings:
            return TextSpan(start, start + len(source.strings[start]) + 2)
        head = _EXPRESSION.match(source.code, start)
        at = head.end() if head else start
        while True:
            if at in source.closer:
                at = source.closer[at] + 1
            elif member := _MEMBER.match(source.code, at):
                at = member.end()
            else:
                return TextSpan(start, at)

    def _bind(self, name: str, binding: NameBinding) -> None:
        self.bindings[name, binding.scope].append(binding)

    def _bind_variables(self) -> None:
        source = self._source
        functions = {(function.name, function.outer) for function in self.functions}
        for found in source.find(_ASSIGNMENT):
            name, at = found[1], found.start(1)
            scope = None if "." in name else self.function_at(at)
            is_keyword = source.language == "python" and source.enclosing(at) is not None
            if not is_keyword and (name, scope) not in functions:
                value = self.expression(found.end())
                self._bind(name, NameBinding(scope, value, value.end))
        for found in source.find(_LOOP):
            for name in re.findall(r"[\w$]+", found[1]):
                self._bind(name, NameBinding(self.function_at(found.end()), None, found.end()))
        for bindings in self.bindings.values():
            bindings.sort(key=lambda binding: binding.since)

    def _functions(self) -> Iterator[SourceFunction]:
        source = self._source
        for head in source.find(_HEADS[source.language]):
            opener = head.end() - 1
            if (closer := source.closer.get(opener)) is None:
                continue
            if source.language == "python":
                dedent = re.compile(rf"\n[ \t]{{0,{len(head[1])}}}[^\s)\]}}]")
                found = dedent.search(source.code, closer)
                body = TextSpan(closer, found.start() if found else len(source.code))
            elif brace := _BODY.match(source.code, closer + 1):
                body = source.within(brace.end() - 1)
            else:
                continue
            yield SourceFunction(head["name"] or "", opener, body, self._parameters(opener))

    def _arrows(self) -> Iterator[SourceFunction]:
        source = self._source
        for arrow in source.find(_ARROW) if source.language == "javascript" else ():
            start = source.opener.get(arrow.start(), arrow.start())
            is_block = source.code.startswith("{", arrow.end())
            body = source.within(arrow.end()) if is_block else self.expression(arrow.end())
            named = _ARROW_NAME.search(source.code, max(0, start - 100), start)
            parameters = [arrow[1]] if arrow[1] else self._parameters(start)
            yield SourceFunction(named[1] if named else "", start, body, parameters)

    def _parameters(self, opener: int) -> list[str]:
        items = (self._source.of(item) for item in self._source.items(opener))
        return [name[1] for item in items if (name := re.match(r"(?:mut |\W*+)([\w$]+)", item))]

    def _imports(self) -> Iterator[tuple[str, SymbolRef]]:
        source = self._source
        if source.language == "python":
            for found in source.find(r"\bfrom ([\w.]++) import (\([^()]*+\)|.*)"):
                yield from _imported(found[2], module_of(found[1]))
        elif source.language == "javascript":
            names = r"(?:\* as )?([\w$]++)?,? ?(\{[^{}]*+\})?"
            for found in source.find(rf'\b(?:import|const) {names} (?:from |= require\()"'):
                module = module_of(source.strings.get(found.end() - 1, ""))
                yield from _imported(found[2] or "", module)
                if found[1]:
                    yield found[1], SymbolRef("default", module)
        elif source.language == "go":
            for found in source.find(r'^(?:import |\t)(?:(\w++) )?("~*+")[ \r]*+$'):
                if module := module_of(source.strings.get(found.start(2), "")):
                    yield found[1] or module[-1], SymbolRef("", module)


def module_of(imported: str) -> tuple[str, ...]:
    plain = (
        re.sub(r"(?:/index)?(?:\.[cm]?[jt]sx?)?\Z", "", imported) if "/" in imported else imported
    )
    return tuple(re.findall(r"[\w-]+", plain))


def _imported(names: str, module: tuple[str, ...]) -> Iterator[tuple[str, SymbolRef]]:
    for name, alias in re.findall(r"([\w$]+)(?:(?: as|:) ([\w$]+))?", names):
        yield alias or name, SymbolRef(name, module)
