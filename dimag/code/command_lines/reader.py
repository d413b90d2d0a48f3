"""What the readers of all languages share: following an expression to the command that it is."""

import re
from collections.abc import Iterable

from dimag.code.command_lines.declarations import (
    CommandRole,
    DeclaredCommand,
    FileDeclarations,
    Registration,
    SymbolRef,
    Target,
)
from dimag.code.command_lines.masked import MaskedSource, TextSpan
from dimag.code.command_lines.scopes import NameScopes, SourceFunction

_PATH_AT_END = re.compile(r"(?<![\w$])[\w$]++(?:(?:\.|::)[\w$]++)*+!?\Z")
_MAX_STEPS = 2000


class DeclarationReader:
    """A command is known by the offset of the bracket whose call or literal makes it."""

    def __init__(self, source: MaskedSource) -> None:
        self.source = source
        self.scopes = NameScopes(source)
        self.found = FileDeclarations(source.language)
        self.understood: set[int] = set()
        """The strings that have been read as names."""
        self.returns_receiver: set[int] = set()
        """Calls that make a command, but give back its parent."""
        self._targets: dict[int, Target] = {}

    def read(self) -> FileDeclarations:
        self.find_commands()
        self.connect()
        self._export()
        return self.found

    def find_commands(self) -> None:
        raise NotImplementedError

    def connect(self) -> None:
        """Give the commands their parents and flags."""
        raise NotImplementedError

    def passes_through(self, method: str, receiver: str) -> bool:
        """Whether calling the method on a command gives something that stands for that command."""
        return True

    def parameter(self, function: SourceFunction) -> Target:
        """The command that a function is known to be called with."""
        return None

    def declare(
        self, at: int, names: Iterable[str] = (), role: CommandRole = CommandRole.EITHER
    ) -> DeclaredCommand:
        self.found.commands[at] = DeclaredCommand(self.source.line(at), role, list(names))
        return self.found.commands[at]

    def register(self, parent: Target, child: Target, names: Iterable[str] = ()) -> None:
        self.found.registrations.append(Registration(parent, child, tuple(names)))

    def merge(self, parent: Target, child: Target) -> None:
        self.found.registrations.append(Registration(parent, child, merges=True))

    def add_flags(self, owner: Target, names: Iterable[str]) -> None:
        self.found.flags += [(owner, name) for name in names]

    def text(self, span: TextSpan | None) -> str | None:
        """A string, or a constant of this file that holds one."""
        if span and (binding := self.scopes.lookup(self.source.of(span), span.start)):
            span = binding.value
        text = self.source.literal(span) if span else None
        if span is None or text is None or "${" in text:
            return None
        self.understood.add(span.start)
        return text

    def texts(self, *spans: TextSpan | None) -> list[str]:
        """Every string in some lists."""
        starts = [at for span in spans if span for at in self.source.string_starts(span)]
        self.understood.update(starts)
        return [self.source.strings[at] for at in starts if at in self.source.strings]

    def first_word(self, span: TextSpan | None) -> list[str]:
        """The name in a usage line such as "add <file>"."""
        return (self.text(span) or "").split()[:1]

    def receiver(self, opener: int) -> Target:
        """The command whose method is called."""
        end = self._receiver_end(opener)
        return None if end is None else self.target(end)

    def target(self, end: int) -> Target:
        """The command that the expression ending here stands for."""
        passed: list[int] = []
        step: TextSpan | Target = TextSpan(end, end)
        while isinstance(step, TextSpan):
            if step.end in self._targets:
                step = self._targets[step.end]
            elif len(passed) > _MAX_STEPS:
                step = None
            else:
                passed.append(step.end)
                step = self._step(step.end)
        self._targets.update(dict.fromkeys(passed, step))
        return step

    def results(self, function: SourceFunction) -> list[Target]:
        returns = self.source.find(r"\breturn\s++", function.body)
        own = [it.end() for it in returns if self.scopes.function_at(it.end()) is function]
        ends = [self.scopes.expression(at).end for at in own]
        if not ends and self.source.language in ("rust", "javascript"):
            ends = [self.source.before(function.body.end)]
        return [self.target(end) for end in ends]

    def _step(self, end: int) -> TextSpan | Target:
        """The command, or another expression that has the same value."""
        source = self.source
        if (opener := source.opener.get(end - 1)) is None:
            return self._named(end)
        if opener in self.found.commands and opener not in self.returns_receiver:
            return opener
        if source.code[opener] != "(":
            return None
        method, receiver = source.callee(opener), self._receiver_end(opener)
        if not method:
            return TextSpan(opener, source.before(end - 1))
        if receiver is not None and self.passes_through(method, source.callee(receiver)):
            return TextSpan(receiver, receiver)
        if receiver is None or source.callee(receiver) in self.scopes.imports:
            return self._named(opener)
        return SymbolRef(method)

    def _named(self, end: int) -> TextSpan | Target:
        path = _PATH_AT_END.search(self.source.code, max(0, end - 200), end)
        if not path or self.source.code.endswith(".", 0, self.source.before(path.start())):
            return None
        if binding := self.scopes.lookup(path[0], path.start()):
            is_parameter = binding.scope and binding.since == binding.scope.start
            return (
                self.parameter(binding.scope) if binding.scope and is_parameter else binding.value
            )
        *module, name = re.split(r"\.|::", path[0])
        if not module:
            return self.scopes.imports.get(name, SymbolRef(name))
        if self.scopes.lookup(module[0], path.start()) or module[0] in ("self", "this"):
            return None
        if imported := self.scopes.imports.get(module[0]):
            is_whole = imported.name in ("", "default")
            module[:1] = imported.module if is_whole else [*imported.module, imported.name]
        return SymbolRef(name, tuple(module))

    def _receiver_end(self, opener: int) -> int | None:
        dot = self.source.before(opener - len(self.source.callee(opener))) - 1
        return self.source.before(dot) if dot > 0 and self.source.code[dot] == "." else None

    def _export(self) -> None:
        exports = self.found.exports
        for (name, scope), bindings in self.scopes.bindings.items():
            if scope is None:
                values = [binding.value for binding in bindings if binding.value]
                exports.setdefault(name, []).extend(self.target(value.end) for value in values)
        for function in self.scopes.functions:
            if function.name:
                is_command = function.start in self.found.commands
                results = [function.start] if is_command else self.results(function)
                exports.setdefault(function.name, []).extend(results)
