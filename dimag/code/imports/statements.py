"""Imports as they are written, and where they lead."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from dimag.code.imports.masking import MaskedCode
from dimag.model.values import Json

STAR = "*"
Chain = tuple[str, ...]
"""Names that follow each other, as in `store.db.connect`."""

_DOTTED = re.compile(r"(?<![\w$])(?<![^.]\.)([\w$]++)((?:\??\.[\w$]+)+)")


class Import(NamedTuple):
    """One name that a statement imports, or the module as a whole."""

    module: str
    statement: int
    """The offset that the imports of one statement share."""
    line: int
    text: str
    name: str = ""
    """What is taken from the module. STAR is all that it has."""
    alias: str = ""
    """What the file calls it."""
    scope: Chain = ()
    """The modules within the file that it stands in."""

    @classmethod
    def at(cls, masked: MaskedCode, offset: int, module: str) -> "Import":
        return cls(module, offset, masked.line(offset), masked.line_text(offset))


class FileImports(NamedTuple):
    """What is kept of a file. It depends on nothing but the content."""

    imports: Sequence[Import] = ()
    offers: Mapping[str, Sequence[Import]] = {}
    """The imports that other files can take from this one, by the name that they go by."""
    defined: frozenset[str] = frozenset()
    """The names of its own that other files can take."""
    members: Mapping[str, Iterable[Chain]] = {}
    """For each alias, what the code takes from it with a dot."""
    words: frozenset[str] = frozenset()
    """Kept only where a wildcard makes it matter which names are used."""
    modules: Mapping[Chain, str | None] = {}
    """Rust's `mod` items: None if inline, or else its `#[path]`, which may be empty."""
    problem: str = ""
    """Why some imports may be missing."""

    def to_data(self) -> Json:
        members = {alias: list(chains) for alias, chains in self.members.items()}
        sets = sorted(self.defined), sorted(self.words)
        return [self.imports, self.offers, members, *sets, [*self.modules.items()], self.problem]

    @classmethod
    def from_data(cls, data: Json) -> "FileImports":
        def listed(rows: Json) -> list[Import]:
            return [Import._make([*row[:-1], tuple(row[-1])]) for row in rows]

        imports, offers, members, defined, words, modules, problem = data
        return cls(
            listed(imports),
            {name: listed(rows) for name, rows in offers.items()},
            frozenset(defined),
            {alias: list(map(tuple, chains)) for alias, chains in members.items()},
            frozenset(words),
            {tuple(chain): place for chain, place in modules},
            problem,
        )


class Link(NamedTuple):
    """One thing that an import reaches. An import often has several."""

    files: tuple[str, ...] = ()
    package: str = ""
    """The full name of what is imported, in the language's own spelling."""
    via: tuple[str, ...] = ()
    """The files that passed it on."""
    needs_all: bool = False
    """It reaches some of the files, and there is no telling which."""
    is_sure: bool = True
    tail: str = ""
    """How the path ends, less its extension, of a file that could not be found."""
    problem: str = ""
    """Why it could not be followed."""
    unless: tuple["Link", ...] = ()
    """Those of an earlier import that it builds on. What they reach is not counted twice."""


def members_of(masked: MaskedCode, imports: Iterable[Import]) -> dict[str, list[Chain]]:
    aliases, members = {it.alias for it in imports}, defaultdict(list)
    for alias, rest in dict.fromkeys(_DOTTED.findall(masked.code)):
        if alias in aliases:
            members[alias].append(tuple(rest.replace("?", "").split(".")[1:]))
    return dict(members)
