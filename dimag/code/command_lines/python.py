"""argparse, click, Typer and Cyclopts."""

import re
from collections import defaultdict

from dimag.code.command_lines.declarations import CommandRole, Target, flags_in, kebab
from dimag.code.command_lines.masked import MaskedSource, TextSpan
from dimag.code.command_lines.reader import DeclarationReader
from dimag.code.command_lines.scopes import SourceFunction

_PARTS = re.compile(r"add_(?:subparsers|argument_group|mutually_exclusive_group|option_group)")
_DECORATOR = r"^[ \t]*+@(?:([\w.]+)\.)?(\w++)(\()?"
_FRAMEWORKS = ("", "click", "rich_click", "asyncclick", "cloup")
_DROPPED_SUFFIX = re.compile(r"-(?:command|cmd|group|grp)\Z")
_READY_MADE = {"confirmation_option": "yes", "password_option": "password"}


class PythonCommands(DeclarationReader):
    def __init__(self, source: MaskedSource) -> None:
        super().__init__(source)
        self._uses = {found[0] for found in source.find(r"\b(?:click|typer|cyclopts)\b")}
        self._decorated: dict[int, int] = {}
        """The function that each decorator's bracket stands above."""
        self._decorators: dict[int, list[re.Match[str]]] = defaultdict(list)
        self._subparsers: list[tuple[int, int]] = []
        """Each command, with the add_parser call that registers it."""

    def passes_through(self, method: str, receiver: str) -> bool:
        return _PARTS.fullmatch(method) is not None

    def find_commands(self) -> None:
        source = self.source
        for _, at in source.calls("ArgumentParser|OptionParser"):
            label = self.text(source.keyed(at).get("prog")) or ""
            self.declare(at, role=CommandRole.PROGRAM).label = label
        for kind, at in source.calls(r"\b(?:Typer|click\.Group|App)"):
            if kind == "App" and "cyclopts" not in self._uses:
                continue
            command = self.declare(at, self._names(at))
            command.label, command.aliases = "".join(command.names[:1]), self._aliases(at)
            if kind == "Typer":
                command.runs_only_child = True
                self.add_flags(at, ["install-completion", "show-completion"])
        for _, at in source.calls(r"\.add_parser"):
            self._find_subparser(at)
        self._find_decorators()
        for function in self.scopes.functions:
            self._find_function(function)

    def connect(self) -> None:
        source = self.source
        for command, call in self._subparsers:
            if self.found.commands[command].names:
                self.register(self.receiver(call), command)
            else:
                self.found.computed_commands.append(self.receiver(call))
        for _, at in source.calls(r"ArgumentParser|\.add_parser"):
            if parents := source.keyed(at).get("parents"):
                for parent in source.items(parents.start) or [parents]:
                    self.merge(at, self.target(parent.end))
        for _, at in source.calls(r"\.add_(?:argument|option)"):
            self._read_option(self.receiver(at), at)
        for kind, at in source.calls(r"\.(?:add_typer|add_command|command)"):
            if at not in self._decorated:
                self._read_registration(kind, at)
        for _, at in source.calls(r"typer\.run"):
            self.merge(None, self.target(source.before(source.within(at).end)))
        for function in self.scopes.functions:
            self._read_function(function)
        for _, at in source.calls(r"\b(?:option|Option|Parameter)"):
            self._read_loose_option(at)
        if any(source.find(r"def (?:get_command|list_commands)\(")):
            self.found.computed_commands.append(None)

    def _names(self, at: int, position: int = 0) -> list[str]:
        span = self._name_span(at, position)
        if span and self.source.code[span.start] in "[(":
            return self.texts(span)
        return self.first_word(span)

    def _name_span(self, at: int, position: int = 0) -> TextSpan | None:
        return self.source.keyed(at).get("name") or next(
            iter(self.source.positional(at)[position:]), None
        )

    def _aliases(self, at: int) -> list[str]:
        keyed = self.source.keyed(at)
        return self.texts(keyed.get("aliases"), keyed.get("alias"))

    def _find_subparser(self, at: int) -> None:
        """Where a function hands its parameter on as the name, each of its calls is a command."""
        source, name, wrapper = self.source, self._name_span(at), self.scopes.function_at(at)
        self.declare(at, self._names(at)).aliases = self._aliases(at)
        calls = []
        if name and wrapper and source.of(name) in wrapper.parameters:
            position = wrapper.parameters.index(source.of(name)) - ("self" in wrapper.parameters)
            calls = [it for _, it in source.calls(rf"\b{wrapper.name}") if it != wrapper.start]
            for call in calls:
                self.declare(call, self._names(call, position)).aliases = self._aliases(call)
                self.merge(call, at)
        self._subparsers += [(command, at) for command in calls or [at]]

    def _find_decorators(self) -> None:
        functions = iter(self.scopes.functions)
        function = next(functions, None)
        for decorator in self.source.find(_DECORATOR):
            while function and function.start < decorator.end():
                function = next(functions, None)
            if function:
                self._decorators[function.start].append(decorator)
                self._decorated[decorator.end() - 1] = function.start

    def _find_function(self, function: SourceFunction) -> None:
        name = kebab(function.name)
        names = [name, _DROPPED_SUFFIX.sub("", name)] if self._is_click(function) else [name]
        kinds = {decorator[2] for decorator in self._decorators[function.start]}
        if kinds & {"command", "group"}:
            self.declare(function.start, names)
        elif kinds & {"callback", "default"} or self._uses - {"click"}:
            self.declare(function.start, names, CommandRole.FUNCTION)

    def _is_click(self, function: SourceFunction) -> bool:
        kinds = {decorator[2] for decorator in self._decorators[function.start]}
        return not self._uses - {"click"} or bool(kinds & {"option", "argument", "group"})

    def _read_function(self, function: SourceFunction) -> None:
        command = self.found.commands.get(function.start)
        owner = function.start if command and command.role is CommandRole.EITHER else None
        for decorator in self._decorators[function.start]:
            holder, kind, at = decorator[1] or "", decorator[2], decorator.end() - 1
            parent = None if holder in _FRAMEWORKS else self.target(decorator.end(1))
            if command and kind in ("command", "group"):
                names = command.names
                if decorator[3] and self._name_span(at):
                    names = self._names(at)
                    command.label = "".join(names[:1])
                command.aliases += self._aliases(at) if decorator[3] else []
                if not names:
                    self.found.computed_commands.append(parent)
                if holder in _FRAMEWORKS or not names:
                    command.names = names
                else:
                    self.register(parent, function.start, names)
            elif command and kind in ("callback", "default"):
                self.merge(parent, function.start)
            elif kind.endswith("option"):
                self.add_flags(owner, [_READY_MADE[kind]] if kind in _READY_MADE else [])
                if decorator[3]:
                    self._read_option(owner, at)
        if not self._is_click(function) or (command and not self._uses):
            for parameter in self.source.items(function.start):
                self._read_parameter(function.start, parameter)

    def _read_parameter(self, owner: int, parameter: TextSpan) -> None:
        source, code = self.source, self.source.of(parameter)
        options = [at for _, at in source.calls(r"\b(?:Option|Parameter)", parameter)]
        named = [flag for at in options for flag in self._option_names(at)]
        if options and self.found.commands[owner].role is CommandRole.FUNCTION:
            self.add_flags(None, named)
        self.add_flags(owner, named)
        if code.startswith("**") or "*" in self.texts(*map(self._name_span, options)):
            self.found.computed_flags.append(owner)
        is_renamed = named and "cyclopts" not in self._uses
        if (name := re.match(r"\w+", code)) and not is_renamed and "Argument(" not in code:
            self.add_flags(owner, [kebab(name[0])])

    def _option_names(self, at: int) -> list[str]:
        keyed = self.source.keyed(at)
        spans = [*self.source.positional(at), *map(keyed.get, ("name", "alias", "negative"))]
        texts = [text for span in spans for text in self.texts(span) or [self.text(span) or ""]]
        return [it for text in texts if text.lstrip(" /").startswith("-") for it in flags_in(text)]

    def _read_option(self, owner: Target, at: int) -> None:
        self.add_flags(owner, self._option_names(at))
        if any(self.text(span) is None for span in self.source.positional(at)[:2]):
            self.found.computed_flags.append(owner)

    def _read_loose_option(self, at: int) -> None:
        """One that is kept in a variable or an annotation, for commands to share."""
        function = self.scopes.function_at(at)
        is_parameter = function and at < function.body.start
        if self._uses and at not in self._decorated and not is_parameter:
            self.add_flags(None, self._option_names(at))

    def _read_registration(self, kind: str, at: int) -> None:
        source, parent = self.source, self.receiver(at)
        applied = source.within(at).end + 1
        is_curried = source.code.startswith("(", applied)
        children = source.positional(applied if is_curried else at)
        if not children or (kind == "command" and not self._uses and not is_curried):
            return
        position = 0 if is_curried else 1
        names = self._names(at, position)
        if self._name_span(at, position) and not names:
            self.found.computed_commands.append(parent)
            return
        child = self.target(children[0].end)
        self.register(parent, child, names)
        if aliases := self._aliases(at):
            self.register(parent, child, aliases)
