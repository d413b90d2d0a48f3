"""A memory as people see it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.model.imported import Origin, Presence
from dimag.model.provenance import NOWHERE, Provenance
from dimag.model.text import memories
from dimag.model.traits import Tier
from dimag.model.values import MemoryId, short


class _Choice(StrEnum):
    @classmethod
    def parse(cls, text: str) -> Self:
        """Find a member whatever its letter case and word separator."""
        name = text.strip().upper().replace("-", "_").replace(" ", "_")
        if name not in cls.__members__:
            raise DimError(
                f"unknown {cls.__name__.lower()} '{text}'", f"Choose from {', '.join(cls)}."
            )
        return cls[name]


class Kind(_Choice):
    DECISION = "DECISION"
    CONVENTION = "CONVENTION"
    GOTCHA = "GOTCHA"
    FAILED_APPROACH = "FAILED_APPROACH"
    ARCHITECTURE = "ARCHITECTURE"
    INVARIANT = "INVARIANT"
    TODO_CONTEXT = "TODO_CONTEXT"
    GUARDRAIL = "GUARDRAIL"
    SKILL = "SKILL"


class Level(_Choice):
    """How strict a guardrail is."""

    NEVER = "never"
    ASK_FIRST = "ask-first"
    ALWAYS = "always"


class Status(_Choice):
    VERIFIED = "VERIFIED"
    UNVERIFIED = "UNVERIFIED"
    STALE = "STALE"
    REFUTED = "REFUTED"

    @classmethod
    def tally(cls, statuses: list["Status"]) -> str:
        return tally(statuses)


DETAILS_MATCH = "DETAILS MATCH"


def tally(labels: Sequence[str]) -> str:
    """How many memories there are of each status, or of each label for agents."""
    order = (Status.VERIFIED, DETAILS_MATCH, *list(Status)[1:])
    counts = [f"{labels.count(label)} {label.lower()}" for label in order if label in labels]
    return memories(len(labels)) + (f": {', '.join(counts)}" if counts else "")


class Basis(StrEnum):
    """What a pass would show."""

    CLAIM = "claim"
    """Someone chose the evidence to test the claim."""
    MENTIONS = "mentions"
    """dim derived all of it from details in the text, so it shows only that those match."""
    NONE = "none"


class Staleness(StrEnum):
    """What a failure means."""

    VIOLATED = "violated"
    """The rule stands, and the code breaks it."""
    OUTDATED = "outdated"
    """The code has moved on."""


@dataclass(frozen=True, slots=True)
class Refutation:
    reason: str | None
    superseded_by: MemoryId | None
    at: float


@dataclass(frozen=True, slots=True)
class Memory:
    """The current values of a stored document. Times are seconds since the epoch."""

    id: MemoryId
    claim: str
    kind: Kind
    level: Level | None
    paths: tuple[str, ...]
    symbols: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    pinned: bool
    refuted: Refutation | None
    forgotten: bool
    author: str
    source: str
    created: float
    written: float
    """When the claim or the evidence last changed."""
    attested: float | None
    """When its newest HUMAN_ATTESTED evidence was written."""
    revision: str
    """Changes with the claim and the evidence, and with nothing else."""
    origin: Origin | None = None
    """For a rule that was imported from Markdown."""
    counters: tuple[str, ...] = ()
    """Counter-examples, as `path :: text`: text that, added to that file, breaks the claim."""
    provenance: Provenance = NOWHERE

    def is_derived(self, piece: Evidence) -> bool:
        """Whether dim made it from the text. In an imported rule, only those have a label."""
        return self.origin is not None and piece.label is not None

    def cause(self, failing: Iterable[Evidence]) -> Staleness:
        """Why it is stale, if this evidence fails."""
        is_guardrail = self.kind is Kind.GUARDRAIL
        chosen = (piece for piece in failing if not self.is_derived(piece))
        is_violated = any(it.is_rule or (is_guardrail and it.is_command) for it in chosen)
        return Staleness.VIOLATED if is_violated else Staleness.OUTDATED

    def without(self, digests: Collection[str]) -> Self:
        if not digests:
            return self
        return replace(self, evidence=tuple(it for it in self.evidence if it.digest not in digests))

    @property
    def has_checks(self) -> bool:
        """Whether any of its evidence is for a machine to check."""
        return any(piece.tier is not Tier.NONE for piece in self.evidence)

    @property
    def chosen_evidence(self) -> list[Evidence]:
        return [piece for piece in self.evidence if not self.is_derived(piece)]

    @property
    def basis(self) -> Basis:
        derived = False
        for piece in self.evidence:
            if self.is_derived(piece):
                derived = True
            elif piece.tier is not Tier.NONE or piece.traits.attests or piece.is_rule:
                return Basis.CLAIM
        return Basis.MENTIONS if derived else Basis.NONE

    @property
    def follows_its_file(self) -> bool:
        """An imported rule does, unless someone has made more of it than its file says."""
        origin = self.origin
        if origin is None or origin.has_heir:
            return origin is not None
        return not (origin.is_kept or origin.is_reworded or self.pinned or self.chosen_evidence)

    def is_bare_outline(self, presence: Presence) -> bool:
        """An entry of a drawn tree or the like, of which nobody has made more."""
        is_outline = self.origin and (self.origin.is_outline or presence.is_outline)
        return bool(is_outline) and self.follows_its_file

    @property
    def texts(self) -> list[str | None]:
        """Everything in it that someone wrote."""
        evidence = [text for piece in self.evidence for text in (piece.payload, piece.label)]
        reason = self.refuted.reason if self.refuted else None
        return [self.claim, *self.symbols, *evidence, *self.counters, reason]

    @property
    def short_id(self) -> str:
        return short(self.id)
