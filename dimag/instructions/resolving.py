"""From what a rule mentions to its references: paths first, since they place the rest."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dimag.code import languages
from dimag.evidence.context import CheckContext
from dimag.instructions import mentions, symbols, targets
from dimag.instructions.deleted_paths import DeletedPaths
from dimag.instructions.files import Source
from dimag.instructions.mentions import Form, Mention
from dimag.instructions.paths import Paths
from dimag.instructions.reference import Reference, Setting
from dimag.instructions.rules import Rule
from dimag.model.evidence import Evidence
from dimag.shell import parser

# The shell would take these for redirections.
_PLACEHOLDER = re.compile(r"<[A-Za-z][^<>\n]*>")
_NAME_IN_FILE = re.compile(r"(\S+\.\w+)::?([A-Za-z_][\w.:]*)(?:\(\))?")
_CREATING = ("mkdir", "touch", "rm", "echo", "curl", "wget", "docker", "ssh")


class Resolver:
    def __init__(self, context: CheckContext, sources: Sequence[Source]) -> None:
        """The context's paths start from the root."""
        watched = {source.path for source in sources}
        past = DeletedPaths(context, lambda path: path in watched or targets.is_build_file(path))
        self._context = context
        self._paths = Paths(context, past)
        self._targets = targets.Targets(context, past)
        self._symbols = symbols.Symbols(context, past) if languages.is_available() else None
        self.unread_names: set[str] = set()
        """Those that may be definitions, when there is no parser to tell."""

    def references(self, rule: Rule, source: Source) -> list[Reference]:
        setting = self._setting(rule, source)
        found = [it for mention in rule.mentions for it in self._resolve(mention, setting)]
        unique: dict[str, Reference] = {}
        for reference in found:
            unique.setdefault(reference.evidence.digest, reference)
        return list(unique.values())

    def anchored(self, pieces: Sequence[Evidence]) -> list[Evidence]:
        """Ready to store. It parses every file that spells a name, so it is left until last."""
        ready = (
            symbols.anchored(it, self._context) if it.traits.is_anchored and not it.anchor else it
            for it in pieces
        )
        return [piece for piece in ready if piece]

    def _setting(self, rule: Rule, source: Source) -> Setting:
        above = [*rule.headings, *rule.leads]
        setting = Setting(source)
        named: list[str] = []
        for text in above:
            found = self._live_paths(mentions.in_prose(text), setting)
            folders = [path for path in found if path not in self._paths.now.files]
            setting = setting._replace(leading=(*folders, *setting.leading))
            named += found
        nearby = (*self._live_paths(rule.mentions, setting), *named)
        words = frozenset(re.findall(r"\w+", " ".join((rule.text, *above))))
        return setting._replace(nearby=nearby, words=words)

    def _live_paths(self, found: Sequence[Mention], setting: Setting) -> list[str]:
        plain = (it for it in found if it.form not in (Form.COMMAND, Form.NAME))
        resolved = (self._paths.resolve(it._replace(may_be_gone=True), setting) for it in plain)
        return [reference.path for reference in resolved if reference]

    def _resolve(self, mention: Mention, setting: Setting) -> Iterator[Reference]:
        if mention.form is Form.COMMAND:
            yield from self._in_command(mention, setting)
        elif mention.form is Form.NAME:
            yield from self._definition(mention, setting)
        elif path := self._paths.resolve(mention, setting):
            inside = _NAME_IN_FILE.fullmatch(mention.text)
            yield path
            if inside and not path.is_dead:
                here = setting._replace(nearby=(path.path,))
                for found in self._definition(mention._replace(text=inside[2]), here):
                    if found.path == path.path:
                        yield found._replace(evidence=replace(found.evidence, label=mention.text))
        elif mention.is_spelling:
            return
        elif mention.form is Form.SPAN and symbols.is_name(mention):
            yield from self._definition(mention, setting)
        elif mention.form is Form.SPAN and re.search(r"[ (]", mention.text):
            yield from self._in_command(mention, setting)
            for name in mentions.names(mention.text):
                yield from self._definition(name, setting)

    def _definition(self, mention: Mention, setting: Setting) -> Iterator[Reference]:
        if not self._symbols:
            self.unread_names.update([mention.text] if symbols.is_name(mention) else [])
        elif found := self._symbols.resolve(mention, setting):
            yield found

    def _in_command(self, mention: Mention, setting: Setting) -> Iterator[Reference]:
        for call in parser.parse(_PLACEHOLDER.sub("$X", mention.text.removeprefix("$ "))).calls:
            folder = posixpath.normpath(posixpath.join(mention.folder, call.folder or ""))
            folder = "" if folder == "." else folder
            words = [word.text for word in call.words]
            run = self._targets.resolve(words, folder, setting)
            yield from (it for it in run if not (it.is_dead and mention.may_be_gone))
            may_be_gone = mention.may_be_gone or call.program in _CREATING
            for word in words:
                is_place = call.program == "cd" and word != "cd"
                form = Form.PLACE if is_place else Form.SPAN
                operand = Mention(word.rpartition("=")[2], form, folder, may_be_gone)
                if " " not in word and (path := self._paths.resolve(operand, setting)):
                    yield path
