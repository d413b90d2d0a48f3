"""What a command line needs of the project: tasks, its package manager, subcommands and flags."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, takewhile

from dimag.code.command_lines import CommandTree, program_names
from dimag.evidence.placed import placed
from dimag.evidence.types.cli import tree_of
from dimag.instructions.detail import Detail, Lack, Reference, Topic
from dimag.instructions.details import words
from dimag.instructions.mentions import Sentence, Typed
from dimag.instructions.name_lookup import COMPOUND
from dimag.instructions.reading import Reading
from dimag.manifests.tasks import Invocation, Lookup, invocations, look_up
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.evidence import Evidence
from dimag.model.paths import ROOT, is_inside
from dimag.model.text import did_you_mean

_FLAG = re.compile(r"--[a-z][a-z0-9-]+")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:-]*")
_LAUNCHERS = {
    "uv",
    "poetry",
    "pdm",
    "pipenv",
    "run",
    "npx",
    "uvx",
    "bunx",
    "python",
    "python3",
    "-m",
}
_MAX_DEPTH = 3


def find(sentence: Sentence) -> Iterator[Detail]:
    for command in (it for it in sentence.commands if sentence.affirms(it.at)):
        tasks = invocations(command.words)
        yield from (Task(command, it) for it in tasks)
        if not any(it.is_sure and not it.is_manager for it in tasks):
            yield from _of_own_program(command.words)
        if posixpath.basename(command.words[0]) in ("gradle", "gradlew"):
            names = (word.rpartition(":")[2] for word in command.words[1:])
            yield from (GradleTask(it) for it in names if it.isalnum() and COMPOUND.search(it))
        for option, value in pairwise(command.words):
            if (
                command.words[0] == "uv"
                and option in ("--extra", "--group")
                and value.isidentifier()
            ):
                yield Extra(option, value)
    for span in sentence.spans:
        if (flag := _FLAG.match(span.text)) and sentence.affirms(span.at):
            yield Flag(flag[0], "", [])


def _of_own_program(typed: list[str]) -> Iterator[Detail]:
    start = next((at for at, word in enumerate(typed) if word not in _LAUNCHERS), len(typed))
    if not (rest := list(takewhile(lambda word: word != "--", typed[start:]))):
        return
    chain = list(takewhile(_SUBCOMMAND.fullmatch, rest[1:]))[:_MAX_DEPTH]
    yield from (Subcommand(rest[0], chain[:depth]) for depth in range(1, len(chain) + 1))
    yield from (Flag(flag[0], rest[0], chain) for word in rest if (flag := _FLAG.match(word)))


class Task(Detail):
    def __init__(self, command: Typed, invocation: Invocation) -> None:
        typed = command.words
        end = max((at for at, word in enumerate(typed) if word == invocation.name), default=0)
        text = invocation.name if invocation.is_manager else " ".join(typed[: end + 1])
        super().__init__(text if "\0" not in text else invocation.name)
        self._invocation = invocation
        self._folder = command.folder

    def reference(self, reading: Reading) -> Reference | None:
        for number, (folder, found) in enumerate(self._lookups(reading)):
            if found.found:
                return self._at(folder, found.files)._replace(is_certain=not number)
        return None

    def lack(self, reading: Reading) -> Lack | None:
        name = self._invocation.name
        folder, found = next(self._lookups(reading), (ROOT, None))
        if not (found and found.files) or self._invocation.is_manager:
            return None
        reference = self._at(folder, found.files)
        if commit := self._invocation.is_sure and reading.last_held(
            reference.evidence, found.files
        ):
            return Lack(
                Topic.TASK,
                f"{self.text} is no longer defined in {found.files[0]}",
                reference,
                last_held=commit,
            )
        if not self._invocation.is_sure:
            return None
        guess = did_you_mean(name, list(found.names)).strip().replace("Did", "; did")
        return Lack(Topic.TASK, f"{self.text}: {found.files[0]} does not define {name}{guess}")

    def _at(self, folder: str, files: tuple[str, ...]) -> Reference:
        payload = placed("" if folder == ROOT else folder, self._invocation.command)
        return Reference(Topic.TASK, Evidence("TASK", payload, self.text), files)

    def _lookups(self, reading: Reading) -> Iterator[tuple[str, Lookup]]:
        """From each folder that it may be typed in, the likeliest first."""
        setting, listing = reading.setting, reading.listing
        starts = [posixpath.join(home, self._folder) for home in setting.homes]
        starts += [*setting.leading, *setting.nearby, *setting.homes]
        for folder in dict.fromkeys(map(posixpath.normpath, starts)):
            is_folder = folder == ROOT or (folder in listing.all and folder not in listing.files)
            if is_inside(folder) and is_folder:
                with suppress(UnreadableError, FormatError):
                    yield (
                        folder,
                        look_up(reading.context.manifests, self._invocation.command, folder),
                    )


class GradleTask(Detail):
    """Plugins make tasks at run time, so all that can be seen is whether the build names it."""

    def reference(self, reading: Reading) -> Reference | None:
        return words.in_use(self.text, self.text, Topic.TASK, reading)


class Extra(Detail):
    def __init__(self, option: str, name: str) -> None:
        super().__init__(f"{option} {name}")
        table = "project.optional-dependencies" if option == "--extra" else "dependency-groups"
        self._key = f"{table}.{name}"

    def reference(self, reading: Reading) -> Reference | None:
        for home in reading.setting.homes:
            file = posixpath.normpath(f"{home}/pyproject.toml")
            piece = Evidence("VALUE", f"{file}::{self._key}", self.text)
            if file in reading.listing.files and reading.holds(piece):
                return Reference(Topic.DEPENDENCY, piece, (file,))
        return None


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
    context = reading.context
    names = context.shared("program names", lambda: program_names(context.manifests))
    return tree_of(context) if program in names else None
