"""From the words of a command to what it asks of each runner. No file is read."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from dimag.manifests.tasks.options import GivenOption, OptionRole, scan
from dimag.manifests.tasks.programs import (
    CARGO_RUN,
    COMPUTE_THEIR_TASKS,
    PROGRAMS,
    Operands,
    ProgramSyntax,
)
from dimag.manifests.tasks.request import MANAGER, TaskRequest
from dimag.model.errors import FormatError

_NAME = re.compile(r"\w[\w:./@+-]*")
_PROGRAM = re.compile(r"\w[\w-]*")
_SCRIPT_FILE = re.compile(r"/|\.(?:[cm]?[jt]sx?|py|sh|html)$")
_ASSIGNMENT = re.compile(r"[A-Za-z_][\w.]*[:+?]?=")
_PLACEHOLDER = re.compile(r"[\0$<>`]|^$")
_INTERPRETER = re.compile(r"python[\d.]*|node|sh|bash")
_CHOOSE_A_PLACE = {OptionRole.FOLDER, OptionRole.FILE, OptionRole.PACKAGE}
_CHOOSE_A_PLACE |= {OptionRole.EVERY, OptionRole.TOP, OptionRole.ENVIRONMENT}
_MAX_WORDS = 100
_EXAMPLES = "Write a runner and its task, such as TASK:make lint or TASK:npm run build."


def asserted(line: str) -> list[TaskRequest]:
    """What a line stands for as evidence: its tasks, or failing those its package manager."""
    words = _split(line)
    found = requests(words)
    if chosen := [request for request in found if not request.is_manager] or found:
        return chosen
    if program := next(filter(_computes_its_tasks, words), None):
        raise FormatError(
            f"the tasks of {program} cannot be known without running it",
            "Use CONTAINS on the build file, or a TEST_RESULT that runs the task.",
        )
    raise FormatError(f"'{line}' names no task that dim can look up", _EXAMPLES)


def respelled(line: str, old: TaskRequest, name: str) -> tuple[str, str] | None:
    """The line with another task for one of its own, and what was written in that one's place."""
    wanted = [(it.reader, name if it == old else it.name) for it in asserted(line)]
    # A short form serves only some names: `npm test`, but `npm run check`.
    for text in (name, f"run {name}"):
        for word in re.finditer(rf"(?<![\w:.-]){re.escape(old.name)}(?![\w:.-])", line):
            changed = line[: word.start()] + text + line[word.end() :]
            found = requests(_split(changed)) if _NAME.fullmatch(name) else []
            if [(it.reader, it.name) for it in found if not it.is_manager] == wanted:
                return changed, text
    return None


def requests(words: Sequence[str]) -> list[TaskRequest]:
    words = _without_settings(words) if len(words) <= _MAX_WORDS else []
    if words and words[0] not in PROGRAMS and _is_program(words[0]):
        return [TaskRequest("entry_points", "", words[0], (words[0],), is_sure=False)]
    return list(_of_runner(words))


def _split(line: str) -> list[str]:
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        raise FormatError(f"'{line}' has a quote that is not closed", _EXAMPLES) from None
    if "\n" in line or any(word and not word.strip("&|;()<>") for word in words):
        raise FormatError(
            f"'{line}' is not one simple command",
            "Give each command a TASK of its own. In place of cd, write TASK:folder :: command.",
        )
    return words


def _without_settings(words: Sequence[str]) -> list[str]:
    rest = list(dropwhile(_ASSIGNMENT.match, words))
    is_module = len(rest) > 2 and _INTERPRETER.fullmatch(rest[0]) and rest[1] == "-m"
    if (is_module and rest[2] in PROGRAMS) or rest[:2] == ["poetry", "poe"]:
        return rest[2 if is_module else 1 :]
    return rest


def _computes_its_tasks(word: str) -> bool:
    return word.rpartition("/")[2].partition(".")[0] in COMPUTE_THEIR_TASKS


def _is_program(word: str) -> bool:
    """Whether it could be a program that the project declares."""
    is_other = _INTERPRETER.fullmatch(word) or _computes_its_tasks(word)
    return bool(_PROGRAM.fullmatch(word)) and not is_other


def _of_runner(words: Sequence[str]) -> Iterator[TaskRequest]:
    if not words or words[0] not in PROGRAMS:
        return
    line = _RunnerLine(words[0], words[1:])
    if line.has(OptionRole.INERT) or any(_PLACEHOLDER.search(word) for word in line.place):
        return
    if line.uses_manager:
        folders = line.given(OptionRole.FOLDER)
        manager = (line.program, *_spelled(folders))
        yield TaskRequest(MANAGER, line.program, line.program, manager, folders)
    yield from line.requests()


def _spelled(options: Sequence[GivenOption]) -> list[str]:
    return [word for option in options for word in option.words]


class _RunnerLine:
    """`program [options] [verb] [options] operands`."""

    def __init__(self, program: str, words: Sequence[str]) -> None:
        self.program, self.verb = program, ""
        self.syntax: ProgramSyntax = PROGRAMS[program]
        self.options: list[GivenOption] = []
        self.rest = self._after_options(words)
        self.is_alone = not self.rest
        self.kind = self.syntax.operands
        first = self.rest[0] if self.rest else ""
        if program == "cargo" and first in ("run", "r", "build", "b"):
            self.syntax, self.kind, self.verb = CARGO_RUN, Operands.NOTHING, "run"
        elif first in self.syntax.shortcuts:
            self.kind = Operands.TASK
        elif first in self.syntax.built_in:
            self.kind = Operands.NOTHING
        elif first in self.syntax.verbs:
            self.kind, self.verb = self.syntax.verbs[first], first
        self._take_later_options()

    def _after_options(self, words: Sequence[str]) -> list[str]:
        """Some options are plain words: `yarn workspace web`, and `cargo +nightly`."""
        while True:
            options, rest = scan(words, self.syntax.options)
            self.options += options
            role = self.syntax.options.get(rest[0]) if rest else None
            if role is OptionRole.PACKAGE and len(rest) > 1:
                self.options.append(GivenOption(role, rest[1], tuple(rest[:2])))
                words = rest[2:]
            elif role is OptionRole.EVERY:
                taken = rest[: 2 if rest[1:2] == ["foreach"] else 1]
                self.options.append(GivenOption(role, "", tuple(taken)))
                words = rest[len(taken) :]
            elif rest and (rest[0].startswith("+") or _ASSIGNMENT.match(rest[0])):
                words = rest[1:]
            else:
                return rest

    def _take_later_options(self) -> None:
        words = self.rest[1:] if self.verb else self.rest
        is_runners = self.syntax.options_anywhere and self.kind is not Operands.FETCHED_COMMAND
        if is_runners or self.kind is Operands.NOTHING:
            options, self.rest = scan(words, self.syntax.options, anywhere=True)
            self.options += options
        else:
            self.rest = self._after_options(words)

    def given(self, *roles: OptionRole) -> tuple[GivenOption, ...]:
        return tuple(option for option in self.options if option.role in roles)

    def has(self, role: OptionRole) -> bool:
        return bool(self.given(role))

    @property
    def place(self) -> list[str]:
        return _spelled(self.given(*_CHOOSE_A_PLACE))

    @property
    def uses_manager(self) -> bool:
        if not self.syntax.is_manager or self.kind is Operands.FETCHED_COMMAND:
            return False
        if self.kind is Operands.NOTHING:
            return bool(self.verb) or self.is_alone
        # `bun x.ts` uses it as a runtime, in whatever project.
        runs_file = self.rest and _SCRIPT_FILE.search(self.rest[0])
        return not (runs_file and self.kind is Operands.TASK_OR_PROGRAM)

    def requests(self) -> Iterator[TaskRequest]:
        kind, rest = self.kind, self.rest
        if self.has(OptionRole.TASK):
            yield from self._named_by_options()
        elif kind is Operands.NOTHING or not rest:
            return
        elif kind is Operands.TASKS:
            names = (word.partition("[")[0] for word in rest if not word.isdigit())
            yield from (self._request(name) for name in names if _NAME.fullmatch(name))
        elif kind is Operands.TASK:
            starts = [0, *(at + 1 for at, word in enumerate(rest[:-1]) if word == ":::")]
            for at in (at for at in starts if _NAME.fullmatch(rest[at])):
                arguments = tuple(takewhile(_NAME.fullmatch, rest[at + 1 :]))
                yield self._request(rest[at])._replace(arguments=arguments)
        elif kind is not Operands.TASK_OR_PROGRAM and self._wraps_runner():
            # In the packages of a workspace, it starts from folders that only files can tell.
            if self.syntax.reader != "node" or self.place == _spelled(
                self.given(OptionRole.FOLDER)
            ):
                yield from map(self._placed, _of_runner(self._wrapped()))
        elif self._names_task_or_program():
            yield self._request(rest[0])._replace(
                is_sure=False,
                takes_programs=True,
                may_fetch=kind is Operands.FETCHED_COMMAND or self.has(OptionRole.FETCHES),
            )
        elif kind is Operands.COMMAND and not self.syntax.reader and not self.verb:
            yield from map(self._placed, requests(rest))

    def _wrapped(self) -> list[str]:
        """`mise exec node@20 -- make` names its tools first."""
        is_tool = "@" in self.rest[0] and "--" in self.rest
        return _without_settings(self.rest[self.rest.index("--") + 1 :] if is_tool else self.rest)

    def _wraps_runner(self) -> bool:
        inner = self._wrapped()
        # A script may be called `make`, so `yarn make` is one, and `yarn make lint` is not.
        may_be_script = len(inner) == 1 and self.kind is Operands.TASK_OR_COMMAND and not self.verb
        return bool(inner) and inner[0] in PROGRAMS and not may_be_script

    def _names_task_or_program(self) -> bool:
        word = self.rest[0]
        if self.kind is Operands.COMMAND or not self.syntax.reader:
            return False
        is_other = _SCRIPT_FILE.search(word) or _INTERPRETER.fullmatch(word)
        return bool(_NAME.fullmatch(word)) and not (is_other or _computes_its_tasks(word))

    def _named_by_options(self) -> Iterator[TaskRequest]:
        for option in self.given(OptionRole.TASK):
            # Only nox takes several words after its option.
            values = [option.value, *(self.rest if self.program == "nox" else ())]
            for name in (it for value in values for it in value.partition("(")[0].split(",")):
                if _NAME.fullmatch(name):
                    yield self._request(name, option.words[0])

    def _request(self, name: str, *before: str) -> TaskRequest:
        words = (*self._start(), *before, name)
        options = self.given(*_CHOOSE_A_PLACE)
        return TaskRequest(self.syntax.reader, self.program, name, words, options)

    def _start(self) -> list[str]:
        verb = [self.verb] if self.verb else []
        place_first = self.program in ("npm", "pnpm", "yarn", "poetry", "hatch")
        return [self.program, *(self.place + verb if place_first else verb + self.place)]

    def _placed(self, inner: TaskRequest) -> TaskRequest:
        """A wrapper stays in the command only if it changes the folder."""
        folders = [it for it in self.given(OptionRole.FOLDER) if "--project" not in it.words]
        if not folders:
            return inner
        words = (*self._start(), *inner.words)
        return inner._replace(words=words, options=(*folders, *inner.options))
