"""Parts of the project that a tool's command line names: crates, extras, services, markers."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.details import words
from dimag.instructions.details.values import WHOLE
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.model.evidence import Evidence, Finding
from dimag.model.file_roles import is_sideline, is_vendored
from dimag.model.paths import is_under
from dimag.model.traits import SEPARATOR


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
_MAY_MOVE_TO = {
    ".json": "turbo.json*",
    ".jsonc": "turbo.json*",
    ".yml": "*.y*ml",
    ".yaml": "*.y*ml",
}
"""Compose can include a file of any name. Others keep their names."""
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
            ways = [it.format(self.text) for it in usage.assertions]
            name = PurePosixPath(path)
            anchor = WHOLE | {"ways": ways, "files": _MAY_MOVE_TO.get(name.suffix, name.name)}
            for way in ways:
                if reading.holds(Evidence("VALUE", f"{path}::{way}", anchor=WHOLE)):
                    piece = Evidence("VALUE", f"{path}::{way}", self.text, anchor)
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
        sources, pattern = reading.context.sources, rf"(?:\bmark\.|add_marker\(.){self.text}\b"
        for path in sources.mentioning([self.text], _is_python):
            if re.search(pattern.encode(), sources.source(path)):
                piece = Evidence("CONTAINS", f"**/*.py{SEPARATOR}{pattern}", self.text)
                return Reference(Topic.MEMBER, piece, (path,))
        return None

    def fixed(self, reference: Reference, finding: Finding, reading: Reading) -> str | None:
        return None


def _is_python(path: str) -> bool:
    return path.endswith(".py") and not is_vendored(path)


def _as_text(path: str, text: str) -> str:
    return text
