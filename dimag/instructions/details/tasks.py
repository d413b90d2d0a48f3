"""The tasks that a command line names, what they are said to run, and the package manager."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from dimag.evidence.placed import placed
from dimag.instructions.detail import Detail, Lack, Reference, Topic
from dimag.instructions.details import dependencies, words
from dimag.instructions.mentions import Sentence, Typed
from dimag.instructions.name_lookup import COMPOUND
from dimag.instructions.reading import Reading
from dimag.instructions.terms import Term, terms_in
from dimag.manifests.tasks import Invocation, Lookup, invocations, look_up
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.evidence import Evidence, Finding
from dimag.model.paths import ROOT, is_inside, is_under
from dimag.model.text import did_you_mean

_DESCRIBES = re.compile(r"`+(?::| [-\u2013—(]| runs\b| to run\b)")


def find(sentence: Sentence) -> Iterator[Detail]:
    for command in (it for it in sentence.commands if sentence.affirms(it.at)):
        yield from (TaskCall(command, it) for it in invocations(command.words))
        if posixpath.basename(command.words[0]) in ("gradle", "gradlew"):
            names = (word.rpartition(":")[2] for word in command.words[1:])
            yield from (GradleTask(it) for it in names if it.isalnum() and COMPOUND.search(it))
    yield from _steps(sentence)


def _steps(sentence: Sentence) -> Iterator[Detail]:
    """As in "`make check`: runs ruff and mypy"."""
    commands = sentence.on.commands if sentence.on else sentence.commands[:1]
    if len(commands) != 1 or not sentence.is_prose:
        return
    (command,) = commands
    if not sentence.on and not _DESCRIBES.match(sentence.bare, command.at):
        return
    for invocation in invocations(command.words)[-1:]:
        for term in terms_in(sentence) if not invocation.is_manager else ():
            if (
                term.at >= command.at
                and " " not in term.text
                and (term.is_listed or not term.is_called_a_package)
                and term.text.lower() not in invocation.name
            ):
                yield TaskStep(term, TaskCall(command, invocation))


class TaskCall(Detail):
    def __init__(self, command: Typed, invocation: Invocation) -> None:
        typed = command.words
        end = max((at for at, word in enumerate(typed) if word == invocation.name), default=0)
        text = invocation.name if invocation.is_manager else " ".join(typed[: end + 1])
        super().__init__(text if "\0" not in text else invocation.name)
        self._invocation = invocation
        self._folder = command.folder

    def reference(self, reading: Reading) -> Reference | None:
        for number, (folder, found) in enumerate(self.lookups(reading)):
            if found.found:
                return self.run_in(folder, found.files)._replace(is_certain=not number)
        return None

    def lack(self, reading: Reading) -> Lack | None:
        name = self._invocation.name
        folder, found = next(self.lookups(reading), (ROOT, None))
        if not (found and found.files) or self._invocation.is_manager:
            return None
        reference = self.run_in(folder, found.files)
        if commit := self._invocation.is_sure and reading.last_held(
            reference.evidence, found.files
        ):
            return Lack(
                Topic.TASK,
                f"{self.text} is no longer defined in {found.files[0]}",
                reference,
                last_held=commit,
            )
        # In a folder of projects, it may be meant for each of them.
        if not (self._invocation.is_sure and is_under(found.files[0], reading.source.home)):
            return None
        guess = did_you_mean(name, list(found.names)).strip().replace("Did", "; did")
        return Lack(Topic.TASK, f"{self.text}: {found.files[0]} does not define {name}{guess}")

    def run_in(self, folder: str, files: tuple[str, ...]) -> Reference:
        payload = placed("" if folder == ROOT else folder, self._invocation.command)
        return Reference(Topic.TASK, Evidence("TASK", payload, self.text), files)

    def lookups(self, reading: Reading) -> Iterator[tuple[str, Lookup]]:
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


class TaskStep(Detail):
    """A tool or another task that a task is said to run."""

    def __init__(self, term: Term, task: TaskCall) -> None:
        super().__init__(term.text, task.text)
        self._is_listed, self._task = term.is_listed, task

    def reference(self, reading: Reading) -> Reference | None:
        word = self.text.lower()
        folder, found = next((it for it in self._task.lookups(reading) if it[1].found), ("", None))
        if not found:
            return None
        is_task = self._is_listed and word in found.names
        if not is_task and not dependencies.declared(word, reading):
            return None
        payload = self._task.run_in(folder, found.files).evidence.payload
        piece = Evidence("TASK", f"{payload} ~ {word}", self.text)
        return Reference(Topic.MEMBER, piece, found.files) if reading.holds(piece) else None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return None


class GradleTask(Detail):
    """Plugins make tasks at run time, so all that can be seen is whether the build names it."""

    def reference(self, reading: Reading) -> Reference | None:
        return words.in_use(self.text, self.text, Topic.TASK, reading)
