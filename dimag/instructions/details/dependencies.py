"""Dependencies, as prose spells them: MkDocs, BLACK, Day.js, Bubble Tea."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from dimag.evidence.context import CheckContext
from dimag.evidence.placed import LOOSE, placed
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.instructions.terms import COMMON, Term, terms_in
from dimag.manifests.dependencies import Declaration, dependencies, short_names
from dimag.model.evidence import Evidence
from dimag.model.paths import ROOT, is_under

_ALSO_WORDS = frozenset("precommit coverage requests next typecheck performance testing".split())
# A project goes on using these when it changes the library that it reaches them with.
_SERVICES = frozenset(
    "anthropic aws azure docker google googlecloud graphql grpc kafka kubernetes mongodb mysql "
    "ollama openai postgres postgresql prometheus redis sentry slack sqlite stripe "
    "typescript".split()
)
_INSTALLED = re.compile(r"(?:(?:\./)?(?:vendor/bin|node_modules/\.bin|\.?venv/bin)/)?(\w[\w-]+)")
_MANAGERS = frozenset("npm pnpm yarn bun pip uv poetry pdm pipenv cargo go node python".split())
_OWN = ("package.json", "Cargo.toml", "pyproject.toml", "go.mod", "pom.xml")
_OWNED = re.compile(r"(?<![\w./@-])[\w.-]+/[\w./-]*\w(?![\w/])", re.ASCII)


class DeclaredPackage(NamedTuple):
    name: str
    """As DEPENDS knows it."""
    declarations: list[Declaration]
    place: str = ""
    is_own: bool = True
    """Otherwise only other parts of the repository declare it."""

    @property
    def payload(self) -> str:
        return placed(self.place, self.name)

    @property
    def anchor(self) -> dict[str, bool]:
        """The line does not say which manifest, so one above its folder will do."""
        return LOOSE if self.place else {}

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(it.path for it in self.declarations))


def find(sentence: Sentence) -> Iterator[Detail]:
    terms = terms_in(sentence)
    yield from (Dependency(term, terms) for term in terms)
    for name in _OWNED.finditer(sentence.bare):
        if sentence.affirms(name.start()):
            yield PackageName(name[0])
    for command in sentence.commands:
        program = _INSTALLED.fullmatch(next(iter(command.launched), ""))
        if program and sentence.affirms(command.at):
            yield PackageName(program[1])
    for span in sentence.spans:
        program = _INSTALLED.fullmatch(span.text)
        if program and "/" in span.text and sentence.affirms(span.at):
            yield PackageName(program[1], at=span.at)


class Dependency(Detail):
    def __init__(self, term: Term, terms: list[Term]) -> None:
        super().__init__(term.text, at=term.at)
        self._term, self._terms = term, terms

    def reference(self, reading: Reading) -> Reference | None:
        term, word = self._term, _folded(self.text)
        if word in _SERVICES or (word in _ALSO_WORDS and not term.is_called_a_package):
            return None
        if not (found := declared(self.text, reading)) or _is_a_part(found.name, reading):
            return None
        # npm has a package for each word, so "spacing, color and contrast" needs a second one.
        others = (it for it in self._terms if it.text != term.text)
        if term.is_only_listed and not any(declared(it.text, reading) for it in others):
            return None
        return reference(self.text, reading)


class PackageName(Detail):
    def reference(self, reading: Reading) -> Reference | None:
        return reference(self.text, reading)


def reference(text: str, reading: Reading) -> Reference | None:
    if _folded(text) in _MANAGERS or not (found := declared(text, reading)):
        return None
    piece = Evidence("DEPENDS", found.payload, text, found.anchor)
    return Reference(Topic.DEPENDENCY, piece, found.files, is_certain=found.is_own)


def _is_a_part(name: str, reading: Reading) -> bool:
    """One of a workspace's own packages stays when the others stop depending on it."""
    listing = reading.listing
    return any(f"{it}/{file}" in listing.files for it in listing.ending_in(name) for file in _OWN)


def declared(text: str, reading: Reading) -> DeclaredPackage | None:
    """In the manifests that the file speaks for, else those above them, else any."""
    context = reading.context
    known = context.shared("dependencies by spelling", lambda: _by_spelling(context))
    spellings = (_folded(text), _folded(re.sub(r"(?i)\.?js$", "", text)))
    found = next((known[it] for it in spellings if it in known and it not in COMMON), None)
    if not found:
        return None
    name, every = found
    if _is_a_part(name.rpartition("/")[2], reading):
        return DeclaredPackage(name, every)  # A file may well tell of the packages beside its own.
    paths = context.shared("manifests", lambda: {it.path for _, of in known.values() for it in of})
    homes = reading.setting.homes
    home = next(it for it in homes if any(is_under(path, it) for path in paths))
    if own := [it for it in every if is_under(it.path, home)]:
        return DeclaredPackage(name, own, "" if home == ROOT else home)
    above = [it for it in every if (posixpath.dirname(it.path) or ROOT) in homes]
    return DeclaredPackage(name, above or every, is_own=bool(above))


def _by_spelling(context: CheckContext) -> dict[str, tuple[str, list[Declaration]]]:
    known: dict[str, tuple[str, list[Declaration]]] = {}
    for declaration in dependencies(context.manifests):
        for name in sorted(short_names(declaration.name), key=len):
            known.setdefault(_folded(name), (name, []))[1].append(declaration)
    return known


def _folded(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
