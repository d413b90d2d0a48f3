"""clap, by derive and by builder."""

import re

from dimag.code.command_lines.declarations import CommandRole, SymbolRef, Target, flags_in, kebab
from dimag.code.command_lines.masked import TextSpan
from dimag.code.command_lines.reader import DeclarationReader

_ATTRIBUTE = re.compile(r"\s*+#\[(?:(clap|command|arg|structopt)\()?")
_TYPE = re.compile(r"\s*+(?:pub(?:\([^()]*+\))? )?(struct|enum) (\w++)[^{;(]{0,200}+")
_MEMBER = re.compile(r"\s*+(?:pub(?:\([^()]*+\))? )?(?:r#)?(\w++)\s*+")
_ALIASES = ("alias", "aliases", "visible_alias", "visible_aliases")
_SHORT_ALIASES = ("short_alias", "short_aliases", "visible_short_alias", "visible_short_aliases")
_CONSTRUCTOR = r"\b(?:(?:Command|App)::new|SubCommand::with_name|command!)"
# Processes are started with a Command::new too.
_ONLY_IN_CLAP = re.compile(r"\.(?:about|subcommands?|version|get_matches)\(|\bArg::|\barg!")

Settings = dict[str, TextSpan | None]


class RustCommands(DeclarationReader):
    def find_commands(self) -> None:
        source = self.source
        for _, at in source.calls(_CONSTRUCTOR):
            start = at - len(source.callee(at))
            chain = TextSpan(max(0, start - 25), self.scopes.expression(start).end)
            outer = {source.callee(it) for it in source.around(at, 2)}
            is_clap = "clap::Command::" in source.code[chain.start : at]
            if is_clap or outer & {"subcommand", "subcommands"} or self._is_built(at, chain.end):
                command = self.declare(at, self.first_word(next(iter(source.items(at)), None)))
                command.label, command.built_in = "".join(command.names), ("help",)

    def connect(self) -> None:
        source = self.source
        for found in source.find(r"#\[derive\([^()]*?\b(Parser|Args|Subcommand|StructOpt)\b"):
            self._read_type(found.start(), is_parser=found[1] in ("Parser", "StructOpt"))
        for found in source.find(r"\bstruct (\w++)\((?:pub )?([\w:<>]++)\);"):
            self.found.exports.setdefault(found[1], [_type_named(found[2])])
        for method, at in source.calls(r"\.subcommands?"):
            children = source.items(at)
            if children and method == "subcommands":
                children = source.items(source.opener.get(children[0].end - 1, -1)) or children
            for child in children:
                self.register(self.receiver(at), self.target(child.end))
        for method, at in source.calls(rf"\.(?:long|short|{'|'.join(_ALIASES + _SHORT_ALIASES)})"):
            names, command = self.texts(source.within(at)), self.receiver(at)
            if isinstance(command, int):
                self.found.commands[command].aliases += names
            elif names := names or self.first_word(source.within(at)):
                self.add_flags(self._owner(at), names)
            elif method == "long" and source.items(at):
                self.found.computed_flags.append(self._owner(at))
        for _, at in source.calls(r"\barg!"):
            usage = source.of(source.within(at))
            quoted = self.texts(source.within(at))[:1] if '--"' in usage else []
            self.add_flags(self._owner(at), flags_in(usage) + quoted)

    def _is_built(self, start: int, end: int) -> bool:
        return _ONLY_IN_CLAP.search(self.source.code, start, end) is not None

    def _owner(self, at: int) -> Target:
        calls = (
            it for it in self.source.around(at, 2) if self.source.callee(it) in ("arg", "args")
        )
        return next(map(self.receiver, calls), None)

    def _settings(self, at: int) -> tuple[Settings, int]:
        """What the attributes from here on tell clap, and where they end."""
        source = self.source
        settings: Settings = {}
        while attribute := _ATTRIBUTE.match(source.code, at):
            for item in source.items(attribute.end() - 1) if attribute[1] else ():
                if key := re.match(r"(\w+)[\s=(]*", source.of(item)):
                    value = TextSpan(item.start + key.end(), item.end - key[0].count("("))
                    settings[key[1]] = value if value.start < value.end else None
                    if key[1] in _ALIASES:  # The same key may be given several times.
                        settings[f"alias {item.start}"] = value
            at = source.within(source.code.index("[", at)).end + 1
        return settings, at

    def _aliases(self, settings: Settings) -> list[str]:
        return self.texts(*(span for key, span in settings.items() if "alias" in key))

    def _read_type(self, at: int, *, is_parser: bool) -> None:
        settings, end = self._settings(at)
        if not (head := _TYPE.match(self.source.code, end)):
            return
        at = head.end()
        command = self.declare(at, role=CommandRole.PROGRAM if is_parser else CommandRole.EITHER)
        command.label = self.text(settings.get("bin_name") or settings.get("name")) or ""
        command.aliases = self._aliases(settings)
        self.found.exports.setdefault(head[2], []).append(at)
        style = self.text(settings.get("rename_all")) or ""
        if head[1] == "struct":
            self._read_fields(at, style)
            return
        command.built_in = ("help",)
        for variant in self.source.items(at):
            self._read_variant(at, variant, style)

    def _read_fields(self, owner: int, style: str) -> None:
        source = self.source
        for field in source.items(owner):
            settings, end = self._settings(field.start)
            if not (name := _MEMBER.match(source.code, end, field.end)):
                continue
            if "flatten" in settings or "subcommand" in settings:
                self.merge(owner, _type_named(source.code[name.end() : field.end]))
            own = self.text(settings.get("id") or settings.get("name")) or name[1]
            if "long" in settings:
                long = self.text(settings["long"]) if settings["long"] else _styled(own, style)
                self.add_flags(owner, [long] if long else [])
                self.found.computed_flags += [] if long else [owner]
            if "short" in settings:
                self.add_flags(owner, self.texts(settings["short"]) or [own[0]])
            self.add_flags(owner, self._aliases(settings))

    def _read_variant(self, parent: int, variant: TextSpan, style: str) -> None:
        source = self.source
        settings, end = self._settings(variant.start)
        if not (name := _MEMBER.match(source.code, end, variant.end)):
            return
        at = name.end()
        child: Target = at
        if source.code.startswith("(", at):
            child = _type_named(source.of(source.within(at)))
        else:
            self.declare(at)
            self._read_fields(at, style)
        names = self.first_word(settings.get("name")) or [_styled(name[1], style)]
        self.add_flags(parent, self.texts(settings.get("long_flag"), settings.get("short_flag")))
        if "external_subcommand" in settings:
            self.found.computed_commands.append(parent)
        elif "flatten" in settings:
            self.merge(parent, child)
        else:
            self.register(parent, child, [*names, *self._aliases(settings)])


def _type_named(written: str) -> Target:
    """The innermost type of `Option<Box<cloud::Sync>>`."""
    paths = re.findall(r"\w[\w:]*", written)
    *module, name = paths[-1].split("::") if paths else [""]
    return SymbolRef(name, tuple(it for it in module if it not in ("crate", "super", "self")))


def _styled(name: str, style: str) -> str:
    words = kebab(name).split("-")
    if style.startswith("camel"):
        return words[0] + "".join(map(str.title, words[1:]))
    if style == "verbatim":
        return name
    return {"snake": "_", "lower": ""}.get(style[:5], "-").join(words)
