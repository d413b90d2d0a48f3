"""A memory as someone words it, and the document that is made of it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dimag.edit import proving
from dimag.evidence import user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.registry import prepare
from dimag.model import schema
from dimag.model.document import Document, Stamp
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.model.memory import Kind, Level
from dimag.model.values import Json, MemoryId


@dataclass(frozen=True)
class Draft:
    """Paths are from the root, and the evidence is prepared."""

    claim: str
    kind: str | None = None
    level: str | None = None
    paths: Sequence[str] = ()
    symbols: Sequence[str] = ()
    evidence: Sequence[Evidence] = ()
    pinned: bool = False
    counters: Sequence[str] = ()

    def citing(
        self, paths: Sequence[str], evidence: Sequence[str], context: CheckContext
    ) -> "Draft":
        """With paths and evidence as someone typed them. So are its counter-examples."""
        pieces = [prepare(text, context) for text in evidence]
        return replace(
            self,
            paths=scope_paths(paths, context),
            evidence=pieces,
            counters=proving.from_root(self.counters, context),
        )

    def document(
        self, stamp: Stamp, source: str, memory_id: str | None = None, **extra: Json
    ) -> Document:
        values = {
            "claim": clean_claim(self.claim),
            **classify(self.kind, self.level),
            "scope": scope(self.paths, self.symbols),
            "counter": list(dict.fromkeys(self.counters)),
            "pinned": self.pinned,
            "author": stamp.by,
            "source": source,
            "created": stamp.at,
            **schema.evidence_values(self.evidence),
        }
        present = {name: value for name, value in values.items() if value}
        return Document.create(MemoryId(memory_id or os.urandom(16).hex()), present | extra)


def clean_claim(claim: str) -> str:
    if not claim.strip():
        raise DimError("the claim is empty", "Say in a sentence what is true of the code.")
    return claim.strip()


def classify(kind: str | None, level: str | None) -> dict[str, Json]:
    """A level alone makes a guardrail."""
    parsed = Kind.parse(kind) if kind is not None else Kind.GUARDRAIL if level else Kind.GOTCHA
    if parsed is Kind.GUARDRAIL:
        strictness = Level.ASK_FIRST if level is None else Level.parse(level)
        return {"kind": parsed.value, "level": strictness.value}
    if level is not None:
        raise DimError(f"a {parsed} has no level", "Make it a GUARDRAIL, or leave the level out.")
    return {"kind": parsed.value, "level": None}


def scope(paths: Sequence[str], symbols: Sequence[str]) -> dict[str, list[str]]:
    if not all(symbol.strip() for symbol in symbols):
        raise DimError("a symbol is empty", "Name a function or a class, or leave it out.")
    lists = {"paths": paths, "symbols": [symbol.strip() for symbol in symbols]}
    return {name: list(dict.fromkeys(items)) for name, items in lists.items() if items}


def scope_paths(typed: Sequence[str], context: CheckContext) -> list[str]:
    return [user_paths.existing(path, context) for path in typed]
