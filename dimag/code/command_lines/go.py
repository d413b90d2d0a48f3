"""cobra with pflag, urfave/cli, and the standard library's flag."""

import re

from dimag.code.command_lines.declarations import CommandRole, Target
from dimag.code.command_lines.masked import TextSpan
from dimag.code.command_lines.reader import DeclarationReader

_COMMAND = r"(\[\]\*?)?\b(cobra\.Command|cli\.(?:Command|App))\{"
_FLAG = (
    r"\.(?:(?:Bool|String|U?[iI]nt|Float|Duration|Count|IP|Bytes|Text|Time)"
    r"(?:\d++|Slice|Array|To[A-Z][a-z]++|Mask|Net|Hex|Base)*+(?:Var|Func)?|Var|Func)(?:PF?)?"
)
_FLAG_SET = re.compile(r"flag|\b(?:fs|f|pf|set|CommandLine)\b", re.IGNORECASE)


class GoCommands(DeclarationReader):
    def passes_through(self, method: str, receiver: str) -> bool:
        return method in ("Flags", "PersistentFlags", "LocalFlags")

    def find_commands(self) -> None:
        source = self.source
        for found in source.find(_COMMAND):
            at = found.end() - 1
            literals = [item.start for item in source.items(at)] if found[1] else [at]
            for literal in literals:
                if source.code[literal] == "{":
                    self._find_command(literal, found[2])
        for _, at in source.calls(r"flag\.NewFlagSet"):
            self.declare(at, self.first_word(next(iter(source.items(at)), None)))
            # Other commands may take in a flag set, in ways that are not followed.
            self.merge(None, at)
            if self.found.commands[at].names:
                self.register(None, at)

    def connect(self) -> None:
        source = self.source
        for _, at in source.calls(r"\.AddCommand"):
            for child in source.items(at):
                self.register(self.receiver(at), self.target(child.end))
        for at in self.found.commands:
            fields = source.keyed(at)
            if children := fields.get("Commands") or fields.get("Subcommands"):
                for child in source.items(source.opener.get(children.end - 1, -1)) or [children]:
                    self.register(at, self.target(child.end))
        for method, at in source.calls(_FLAG):
            self._read_flag(method, at)
        for found in source.find(r"\bcli\.\w+Flag\{"):
            self._read_flag_literal(found.end() - 1)
        for _, at in source.calls(r"\.Add(?:Go)?FlagSet"):
            if not any(self._is_ours(item) for item in source.items(at)):
                self.found.computed_flags.append(self.receiver(at))

    def _is_ours(self, span: TextSpan) -> bool:
        target = self.target(span.end)
        return isinstance(target, int) and self.source.code[target] == "("

    def _find_command(self, at: int, kind: str) -> None:
        source, fields = self.source, self.source.keyed(at)
        function = self.scopes.function_at(at)
        holder = source.code[max(0, at - 60) : at].rpartition("\n")[2]
        is_root = re.search("[rR]oot", holder) or (
            function and re.search(r"[rR]oot|\Amain\Z", function.name) and ":=" in holder
        )
        command = self.declare(at, self.first_word(fields.get("Use") or fields.get("Name")))
        command.label, command.aliases = "".join(command.names), self.texts(fields.get("Aliases"))
        command.built_in = ("help", "completion") if "cobra" in kind else ("help",)
        if kind == "cli.App" or is_root:
            command.role = CommandRole.PROGRAM

    def _read_flag(self, method: str, at: int) -> None:
        source = self.source
        arguments = source.items(at)[1 if "Var" in method else 0 :]
        owner: Target = self.receiver(at)
        is_flag_set = _FLAG_SET.search(source.code[max(0, at - 60) : at].rpartition("\n")[2])
        if len(arguments) < 2 or not (is_flag_set or isinstance(owner, int)):
            return
        if (name := self.text(arguments[0])) is None:
            self.found.computed_flags.append(owner)
        short = self.text(arguments[1]) if method.endswith(("P", "PF")) else None
        self.add_flags(owner, filter(None, [name, short]))

    def _read_flag_literal(self, at: int) -> None:
        fields = self.source.keyed(at)
        owner = next((it for it in self.source.around(at, 3) if it in self.found.commands), None)
        if (name := self.text(fields.get("Name"))) is None:
            self.found.computed_flags.append(owner)
        names = (name or "").replace(",", " ").split()
        self.add_flags(owner, [*names, *self.texts(fields.get("Aliases"))])
