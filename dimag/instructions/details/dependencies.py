"""Dependencies, as prose spells them: MkDocs, BLACK, Day.js, Bubble Tea."""

import re
from collections.abc import Iterator

from dimag.evidence.context import CheckContext
from dimag.instructions.detail import Detail, Reference, Topic
from dimag.instructions.mentions import Sentence
from dimag.instructions.reading import Reading
from dimag.instructions.terms import COMMON, terms_in
from dimag.manifests.dependencies import Declaration, dependencies, short_names
from dimag.model.evidence import Evidence

_ALSO_WORDS = frozenset(
    "precommit coverage requests next typecheck performance testing "
    # A project goes on using these when it changes the library that it reaches them with.
    "anthropic aws azure docker google graphql grpc kafka kubernetes mongodb mysql ollama openai "
    "postgres postgresql prometheus redis sentry slack sqlite stripe typescript".split()
)
_MANAGERS = frozenset("npm pnpm yarn bun pip uv poetry pdm pipenv cargo go node python".split())
_OWN = ("package.json", "Cargo.toml", "pyproject.toml", "go.mod", "pom.xml")
_OWNED = re.compile(r"(?<![\w./@-])[\w.-]+/[\w./-]*\w(?![\w/])", re.ASCII)


def find(sentence: Sentence) -> Iterator[Detail]:
    for term in terms_in(sentence):
        yield Dependency(term.text, is_code=False)
    for name in _OWNED.finditer(sentence.bare):
        if sentence.affirms(name.start()):
            yield Dependency(name[0], is_code=True)
    for command in sentence.commands:
        program = next(iter(command.launched), "")
        if re.fullmatch(r"\w[\w-]+", program) and sentence.affirms(command.at):
            yield Dependency(program, is_code=True)


class Dependency(Detail):
    def __init__(self, text: str, *, is_code: bool) -> None:
        super().__init__(text)
        self._is_code = is_code

    def reference(self, reading: Reading) -> Reference | None:
        return reference(self.text, reading, is_code=self._is_code)


def reference(text: str, reading: Reading, *, is_code: bool) -> Reference | None:
    if _folded(text) in _MANAGERS or (not is_code and _folded(text) in _ALSO_WORDS):
        return None
    if not (found := declared(text, reading.context)):
        return None
    name, declarations = found
    if not is_code and _is_a_part(name, reading):
        return None
    files = tuple(dict.fromkeys(it.path for it in declarations))
    return Reference(Topic.DEPENDENCY, Evidence("DEPENDS", name, text), files)


def _is_a_part(name: str, reading: Reading) -> bool:
    """One of a workspace's own packages stays when the others stop depending on it."""
    listing = reading.listing
    return any(f"{it}/{file}" in listing.files for it in listing.ending_in(name) for file in _OWN)


def declared(text: str, context: CheckContext) -> tuple[str, list[Declaration]] | None:
    """The name that DEPENDS knows it by, and its declarations."""
    known = context.shared("dependencies by spelling", lambda: _by_spelling(context))
    spellings = (_folded(text), _folded(re.sub(r"(?i)\.?js$", "", text)))
    return next((known[it] for it in spellings if it in known and it not in COMMON), None)


def _by_spelling(context: CheckContext) -> dict[str, tuple[str, list[Declaration]]]:
    known: dict[str, tuple[str, list[Declaration]]] = {}
    for declaration in dependencies(context.manifests):
        for name in sorted(short_names(declaration.name), key=len):
            known.setdefault(_folded(name), (name, []))[1].append(declaration)
    return known


def _folded(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
