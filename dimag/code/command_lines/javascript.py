"""commander, yargs, cac and citty, and tables of options such as that of `parseArgs`."""

import re

from dimag.code.command_lines.declarations import CommandRole, SymbolRef, Target, flags_in, kebab
from dimag.code.command_lines.masked import MaskedSource, TextSpan
from dimag.code.command_lines.reader import DeclarationReader
from dimag.code.command_lines.scopes import SourceFunction, module_of

_FRAMEWORK = re.compile(r"@?(commander|yargs|cac|citty)\b")
_FLUENT = re.compile(
    r"command|name|description|version|usage|alias|help|(?:add|required)[A-Z]\w*|option"
)
_OPTION_ENTRY = r'(?<![\w$])([\w$]++|"~*+"): ?\{'
_DEFAULT = ("$0", "*")


class JavaScriptCommands(DeclarationReader):
    def __init__(self, source: MaskedSource) -> None:
        super().__init__(source)
        self._uses = {it[1] for it in map(_FRAMEWORK.match, source.strings.values()) if it}
        self._tables: set[int] = set()
        """The tables of options whose owner is known."""

    def passes_through(self, method: str, receiver: str) -> bool:
        return receiver not in self.scopes.imports or _FLUENT.fullmatch(method) is not None

    def parameter(self, function: SourceFunction) -> Target:
        """yargs hands a command to its builder."""
        opener = self.source.enclosing(function.start)
        return opener if "yargs" in self._uses and opener in self.found.commands else None

    def target(self, end: int) -> Target:
        """The program that a framework exports is known by the start of the file."""
        found = super().target(end)
        module = "/".join(found.module) if isinstance(found, SymbolRef) else ""
        if _FRAMEWORK.match(module):
            if 0 not in self.found.commands:
                self.declare(0, role=CommandRole.PROGRAM)
            return 0
        return found

    def find_commands(self) -> None:
        source = self.source
        if self._uses:
            for kind, at in source.calls(r"new (?:\w+\.)?Command|\b(?:createCommand|cac|yargs)"):
                names = self.first_word(next(iter(source.items(at)), None))
                role = CommandRole.EITHER if "Command" in kind else CommandRole.PROGRAM
                command = self.declare(at, names, role)
                command.label = "".join(names)
                command.built_in = ("help",) if "Command" in kind else ()
        for _, at in source.calls(r"\.command"):
            self._find_subcommand(at)
        for found in source.find(r"\bcommand: ?[\"\[]") if "yargs" in self._uses else ():
            if (module := source.enclosing(found.start())) is not None:
                fields = source.keyed(module)
                command = self.declare(module, self._names(fields.get("command")))
                command.aliases = self.texts(fields.get("aliases"))
        for _, at in source.calls(r"\bdefineCommand") if "citty" in self._uses else ():
            meta = self._fields(source.keyed(at + 1).get("meta"))
            command = self.declare(at, self.first_word(meta.get("name")))
            command.label, command.aliases = "".join(command.names), self.texts(meta.get("alias"))

    def connect(self) -> None:
        source = self.source
        for method, at in source.calls(r"\.(?:name|scriptName|alias|aliases)"):
            self._read_name(method, at)
        for _, at in source.calls(r"\.(?:command|addCommand)"):
            self._read_registration(at)
        for _, at in source.calls(r"\.(?:options?|requiredOption)"):
            self._read_option(self.receiver(at), at)
        for _, at in source.calls(r"new Option|\.createOption"):
            outer = source.enclosing(at)
            is_added = outer is not None and source.callee(outer) == "addOption"
            self._read_option(self.receiver(outer) if outer and is_added else None, at)
        for _, at in source.calls(r"\.(?:boolean|string|number|array|count)"):
            if "yargs" in self._uses:
                self.add_flags(self.receiver(at), _spellings(self.texts(source.within(at))))
        for at in list(self.found.commands):
            self._read_definition(at)
        for _, at in source.calls(r"\.commandDir"):
            self.found.computed_commands.append(self.receiver(at))
        for found in source.find(r"(?:\bexport default|\bmodule\.exports =) "):
            self.found.exports["default"] = [self.target(self.scopes.expression(found.end()).end)]
        self._read_loose_tables()

    def _fields(self, span: TextSpan | None) -> dict[str, TextSpan]:
        return self.source.keyed(span.start) if span else {}

    def _names(self, span: TextSpan | None) -> list[str]:
        if span and self.source.code[span.start] == "[":
            return [word for text in self.texts(span) for word in text.split()[:1]]
        return self.first_word(span)

    def _find_subcommand(self, at: int) -> None:
        arguments = self.source.items(at)
        if not arguments or not (names := self._names(arguments[0])):
            return
        self.declare(at, names)
        is_described = len(arguments) > 1 and self.source.code[arguments[1].start] != "{"
        is_executable = is_described and "commander" in self._uses
        if "yargs" in self._uses or len(arguments) > 2 or is_executable:
            self.returns_receiver.add(at)
        if is_executable:
            self.found.computed_flags.append(at)
        if is_executable or re.match(r"\S+ \w", self.text(arguments[0]) or ""):
            self.found.computed_commands.append(at)

    def _read_name(self, method: str, at: int) -> None:
        names, owner = self.texts(self.source.within(at)), self.receiver(at)
        if method == "alias" and "yargs" in self._uses:
            self.add_flags(owner, _spellings([*names, *self.source.keyed(at + 1)]))
        elif not isinstance(owner, int):
            self.found.quoted.update(names)
        elif method.startswith("alias"):
            self.found.commands[owner].aliases += names
        elif names := self.first_word(self.source.within(at)):
            self.found.commands[owner].names, self.found.commands[owner].label = names, names[0]

    def _read_registration(self, at: int) -> None:
        source, parent = self.source, self.receiver(at)
        if not (arguments := source.items(at)):
            return
        child = at if at in self.found.commands else self.target(arguments[0].end)
        self.register(parent, child)
        names = self.found.commands[child].names if isinstance(child, int) else []
        is_default = any(name in _DEFAULT or name[0] in "[<" for name in names if name)
        if is_default or "isDefault" in self._fields(arguments[-1]):
            self.merge(parent, child)
        if child == at and len(arguments) > 2 and source.code[arguments[2].start] == "{":
            self._read_table(at, arguments[2])

    def _read_option(self, owner: Target, at: int) -> None:
        if not (arguments := self.source.items(at)):
            return
        if self.source.code[arguments[0].start] == "{":
            self._read_table(owner, arguments[0])
        elif (usage := self.text(arguments[0])) is None:
            self.found.computed_flags.append(owner)
        elif usage.startswith("-"):
            names = flags_in(usage)
            self.add_flags(owner, _spellings(names) if "cac" in self._uses else names)
        else:
            self._read_entry(owner, usage, self._fields(arguments[-1]))

    def _read_definition(self, at: int) -> None:
        """The object that citty takes, or a yargs module."""
        source = self.source
        is_citty = source.callee(at) == "defineCommand"
        opener = at + 1 if is_citty else at
        if source.code[opener] != "{":
            return
        fields = source.keyed(opener)
        if table := fields.get("args" if is_citty else "builder"):
            if is_citty or source.code[table.start] == "{":
                self._read_table(at, table)
        if children := fields.get("subCommands"):
            for name, child in source.keyed(children.start).items():
                self.register(at, self._lazily(child), [name])
            for child in source.positional(children.start):
                if source.of(child).isidentifier():
                    self.register(at, self.target(child.end), [source.of(child)])
                else:
                    self.found.computed_commands.append(at)
        if (children and source.code[children.start] != "{") or "subCommands" in map(
            source.of, source.positional(opener)
        ):
            self.found.computed_commands.append(at)

    def _lazily(self, span: TextSpan) -> Target:
        """A command, or `() => import("./build").then((m) => m.default)`."""
        for _, at in self.source.calls("import", span):
            member = re.search(r"=> ?\w+\.(\w+)\)\Z", self.source.of(span))
            module = module_of("".join(self.texts(self.source.within(at))))
            return SymbolRef(member[1] if member else "default", module)
        return self.target(span.end)

    def _read_table(self, owner: Target, table: TextSpan) -> None:
        self._tables.add(table.start)
        if self.source.code[table.start] != "{" or self.source.positional(table.start):
            self.found.computed_flags.append(owner)
        for name, entry in self._fields(table).items():
            self._read_entry(owner, name, self._fields(entry))

    def _read_entry(self, owner: Target, name: str, fields: dict[str, TextSpan]) -> None:
        if self.text(fields.get("type")) != "positional":
            others = self.texts(*map(fields.get, ("alias", "short", "shortFlag")))
            self.add_flags(owner, _spellings([name, *others]))

    def _read_loose_tables(self) -> None:
        source = self.source
        if not self._uses and not any(source.find(r"\bparseArgs\(")):
            return
        for entry in source.find(_OPTION_ENTRY):
            fields = source.keyed(entry.end() - 1)
            is_option = self.text(fields.get("type")) in ("boolean", "string", "number", "array")
            if is_option and source.enclosing(entry.start()) not in self._tables:
                self._read_entry(None, source.strings.get(entry.start(), entry[1]), fields)


def _spellings(names: list[str]) -> list[str]:
    """These parsers take --dry-run and --dryRun alike."""
    camel = [re.sub(r"-(\w)", lambda found: found[1].upper(), name) for name in names]
    return [*names, *camel, *(kebab(name) for name in names if len(name) > 1)]
