"""The subcommands and flags of the project's own programs."""

import posixpath
import re
from collections.abc import Collection, Iterator
from itertools import takewhile

from dimag.code.command_lines import CommandTree, program_names
from dimag.evidence.types.cli import tree_of
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.instructions.terms import terms_in
from dimag.manifests.tasks import invocations
from dimag.model.evidence import Evidence

_FLAG = re.compile(r"--[a-z][a-z0-9-]+")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:-]*")
_OF_COMMANDS = re.compile(r"(?i)\b(?:sub-?)?commands?(?::| \()|` (?:sub-?)?command\b")
_MAX_DEPTH = 3


def find(sentence: Sentence) -> Iterator[Detail]:
    for command in (it for it in sentence.commands if sentence.affirms(it.at)):
        tasks = invocations(command.words)
        if not any(it.is_sure and not it.is_manager for it in tasks):
            yield from _of_own_program(command.launched)
    for span in sentence.spans:
        if (flag := _FLAG.match(span.text)) and sentence.affirms(span.at):
            yield Flag(flag[0], "", [])
    if _OF_COMMANDS.search(sentence.bare):
        spans = (it.text for it in sentence.spans if sentence.affirms(it.at))
        named = [*spans, *(it.text for it in terms_in(sentence) if it.is_listed)]
        yield from (LoneSubcommand(it) for it in named if _SUBCOMMAND.fullmatch(it))


def _of_own_program(typed: list[str]) -> Iterator[Detail]:
    if not (rest := list(takewhile(lambda word: word != "--", typed))):
        return
    chain = list(takewhile(_SUBCOMMAND.fullmatch, rest[1:]))[:_MAX_DEPTH]
    yield from (Subcommand(rest[0], chain[:depth]) for depth in range(1, len(chain) + 1))
    yield from (Flag(flag[0], rest[0], chain) for word in rest if (flag := _FLAG.match(word)))


class Subcommand(Detail):
    def __init__(self, program: str, chain: list[str]) -> None:
        super().__init__(" ".join([program, *chain]))
        self._program, self._chain = posixpath.basename(program), chain

    def reference(self, reading: Reading) -> Reference | None:
        tree = _own_tree(self._program, reading)
        if not tree or tree.chain(self._chain) != self._chain:
            return None
        piece = Evidence("CLI", " ".join([self._program, *self._chain]), self.text)
        return Reference(Topic.COMMAND, piece, tuple(tree.files(self._chain)))


class LoneSubcommand(Detail):
    """Named without its program, as in "Key commands: run, list and stop"."""

    def reference(self, reading: Reading) -> Reference | None:
        programs = sorted(_own_programs(reading))
        tree = tree_of(reading.context) if programs else None
        if not tree or len(homes := tree.homes(self.text)) != 1:
            return None
        chain = [*homes[0], self.text]
        piece = Evidence("CLI", " ".join([programs[0], *chain]), self.text)
        return Reference(Topic.COMMAND, piece, tuple(tree.files(chain)), is_certain=False)


class Flag(Detail):
    def __init__(self, flag: str, program: str, chain: list[str]) -> None:
        super().__init__(flag, *chain[:1])
        self._program, self._chain = posixpath.basename(program), chain

    def reference(self, reading: Reading) -> Reference | None:
        tree = _own_tree(self._program, reading) if self._program else tree_of(reading.context)
        chain = tree.chain(self._chain) if tree else []
        files = tree and (
            tree.files(chain, self.text) if self._program else tree.files_with_flag(self.text)
        )
        if not files:
            return None
        piece = Evidence("CLI", " ".join([self._program, *chain, self.text]).strip(), self.text)
        return Reference(Topic.FLAG, piece, tuple(files)) if reading.holds(piece) else None


def _own_tree(program: str, reading: Reading) -> CommandTree | None:
    return tree_of(reading.context) if program in _own_programs(reading) else None


def _own_programs(reading: Reading) -> Collection[str]:
    context = reading.context
    return context.shared("program names", lambda: program_names(context.manifests))
