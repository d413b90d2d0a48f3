"""Parts of the project that a tool's command line names: crates, extras, services, markers."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.details import words
from dimag.instructions.details.values import WHOLE
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.model.evidence import Evidence, Finding
from dimag.model.file_roles import is_sideline
from dimag.model.paths import is_under


class _Usage(NamedTuple):
    command: str
    """A pattern whose group has one name or several."""
    files: str
    """A pattern for the names of the files that declare them."""
    assertions: tuple[str, ...] = ()
    """The ways for VALUE to find a name there. Without any, it has to be a word of the file."""
    topic: Topic = Topic.MEMBER


_NAMES = r"(\w[\w-]*(?:, ?\w[\w-]*)*)(?![\w/@:.-])"
_EXTRAS = ("project.optional-dependencies.{}", "tool.poetry.extras.{}")
_GROUPS = ("dependency-groups.{}", "tool.poetry.group.{}")
_COMPOSE = r"^docker[ -]compose (?:-f \S+ )*"
_COMPOSE_FILES, _PYPROJECT = r"(?:docker-)?compose[\w.-]*\.ya?ml", r"pyproject\.toml"
_USAGES = (
    _Usage(rf"^cargo .*?(?:-p|--package)[ =]{_NAMES}", r"Cargo\.toml", ("package.name == {}",)),
    _Usage(rf"^cargo .*?(?:-F|--features)[ =]{_NAMES}", r"Cargo\.toml", ("features.{}",)),
    _Usage(rf"\binstall .*?(?<!\S)\.\[{_NAMES}\]", _PYPROJECT, _EXTRAS, Topic.DEPENDENCY),
    _Usage(rf"(?:--extras?|-E)[ =]{_NAMES}", _PYPROJECT, _EXTRAS, Topic.DEPENDENCY),
    _Usage(rf"(?:--group|install --with)[ =]{_NAMES}", _PYPROJECT, _GROUPS, Topic.DEPENDENCY),
    _Usage(rf"{_COMPOSE}(?:run|exec) (?:-[-a-zT]+ )*{_NAMES}", _COMPOSE_FILES, ("services.{}",)),
    _Usage(
        rf"{_COMPOSE}(?:up|logs|build|restart|start|stop) (?:-[-a-z]+ )*(\w[\w -]*)",
        _COMPOSE_FILES,
        ("services.{}",),
    ),
    _Usage(
        r"\bturbo (?:run )?(\w[\w :-]*)", r"turbo\.jsonc?", ("tasks.{}", "pipeline.{}"), Topic.TASK
    ),
    _Usage(r"(?<!\S):(?:[\w-]+:)*?([\w-]+):\w+(?!\S)", r"settings\.gradle(?:\.kts)?"),
)
_TOOLS = re.compile(r"\b(?:cargo|pip3?|uv|poetry|pdm|docker|turbo|gradlew?)\b")
_MARKER = re.compile(r"\bpytest .*?-m (?!not )(\w+)")
_MAX_FILES = 200


def find(sentence: Sentence) -> Iterator[Detail]:
    for command in (it for it in sentence.commands if sentence.affirms(it.at)):
        line = " ".join(command.words).partition(" -- ")[0]
        for usage in _USAGES if _TOOLS.search(line) else ():
            for said in re.finditer(usage.command, line):
                names = re.findall(r"\w[\w:-]*", said[1].partition(" -")[0])
                yield from (Operand(it, usage, command.words[0]) for it in names)
        if marker := _MARKER.search(line):
            yield PytestMarker(marker[1], "pytest")


class Operand(Detail):
    def __init__(self, name: str, usage: _Usage, program: str) -> None:
        super().__init__(name, program)
        self._usage = usage

    def reference(self, reading: Reading) -> Reference | None:
        usage = self._usage
        for path in self._files(reading):
            if not usage.assertions:
                return words.in_use(self.text, self.text, usage.topic, reading, path)
            for assertion in usage.assertions:
                payload = f"{path}::{assertion.format(self.text)}"
                if reading.holds(piece := Evidence("VALUE", payload, self.text, WHOLE)):
                    return Reference(usage.topic, piece, (path,))
        return None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return None

    def _files(self, reading: Reading) -> list[str]:
        """Those that have the word, the nearest first."""
        context, pattern, home = reading.context, self._usage.files, reading.source.home
        named = context.shared(
            ("files called", pattern),
            lambda: context.manifests.named(re.compile(pattern).fullmatch),
        )
        own = (it for it in named[:_MAX_FILES] if not is_sideline(it.removeprefix(f"{home}/")))
        having = (it for it in own if self.text in context.manifests.parsed(it, _as_text))
        return sorted(having, key=lambda it: not is_under(it, home))


class PytestMarker(Detail):
    """`pytest -m slow` runs nothing once no test has that mark."""

    def reference(self, reading: Reading) -> Reference | None:
        folders = (posixpath.normpath(f"{home}/tests") for home in reading.setting.homes)
        found = (
            words.in_use(f"mark.{self.text}", self.text, Topic.MEMBER, reading, it)
            for it in folders
            if it in reading.listing.all
        )
        return next(filter(None, found), None)

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return None


def _as_text(path: str, text: str) -> str:
    return text
