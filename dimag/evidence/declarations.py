"""What DEPENDS and VERSION share: a payload of `[place ::] name version`, and its findings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.manifests.dependencies.declared import Declaration
from dimag.manifests.dependencies.index import DeclarationIndex
from dimag.manifests.dependencies.ranges import is_version, restated
from dimag.model.errors import DimError, FormatError
from dimag.model.evidence import MAX_FINDINGS, Evidence, Finding
from dimag.model.file_roles import is_sideline
from dimag.model.paths import ROOT
from dimag.model.text import only_if
from dimag.model.traits import SEPARATOR, split_place

_NAME = re.compile(r"(?!.*::)@?[\w.][\w./:+-]*")
_SHOWN = 3


class VersionQuery(NamedTuple):
    place: str
    name: str
    version: str
    is_negated: bool

    def __str__(self) -> str:
        place = only_if(self.place, self.place + SEPARATOR)
        return f"{place}{only_if(self.is_negated, '!')}{self.name} {self.version}".strip()


class DeclarationEvidence(EvidenceType):
    usage = ""
    """The next step after a payload that is mistaken."""

    def query(self, payload: str) -> VersionQuery:
        place, rest = split_place(payload)
        name, version, *_ = *rest.removeprefix("!").split(maxsplit=1), "", ""
        if not _NAME.fullmatch(name):
            raise FormatError(f"'{name}' is not the name of a package or tool", self.usage)
        if version and not is_version(version):
            raise FormatError(f"'{version}' is not a version", self.usage)
        return VersionQuery(place, name, version, rest.startswith("!"))

    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        query = self.query(payload)
        if query.place:
            query = query._replace(place=user_paths.tracked(query.place, context))
            if context.snapshot.has_file(query.place) and not index_of(query, context).readers:
                raise DimError(
                    f"{query.place} is not a manifest that dim reads",
                    "Name a folder, or a file such as package.json. CONTAINS reads any file.",
                )
        return Prepared(str(query))

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        try:
            query = self.query(evidence.payload)
        except FormatError:
            return None
        place = query.place and renames.renamed(query.place, context)
        return Prepared(str(query._replace(place=place))) if place else None


def index_of(query: VersionQuery, context: CheckContext) -> DeclarationIndex:
    place = query.place or ROOT
    return context.shared(
        ("declarations", place), lambda: DeclarationIndex(context.manifests, place)
    )


def finding(declaration: Declaration, expected: str, context: CheckContext) -> Finding:
    lines = context.manifests.parsed(declaration.path, _lines)
    text = "".join(lines[declaration.line - 1 : declaration.line]).strip()[:200]
    return Finding(declaration.path, declaration.line, text, expected, declaration.version)


def wrong_versions(
    declarations: Sequence[Declaration], asked: str, context: CheckContext
) -> tuple[Finding, ...]:
    """There is a replacement only where they agree on it, examples and the like aside."""
    own = [it for it in declarations if not is_sideline(it.path)] or declarations
    answers = {restated(it.version, asked) for it in own}
    answer = answers.pop() if len(answers) == 1 else None
    ordered = list(dict.fromkeys([*own, *declarations]))[:MAX_FINDINGS]
    return tuple(
        finding(it, asked, context)._replace(replacement=answer if it in own else None)
        for it in ordered
    )


def summary(parts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(parts))
    return "; ".join(distinct[:_SHOWN]) + only_if(len(distinct) > _SHOWN, "; and more")


def _lines(path: str, text: str) -> list[str]:
    return text.split("\n")
