"""What was done to memories, in words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from dimag.model.memory import Kind, Level, Memory
from dimag.model.text import memories


class Deed(StrEnum):
    """The weightiest first."""

    ADDED = "added"
    FORGOT = "forgot"
    RESTORED = "restored"
    REFUTED = "refuted"
    REINSTATED = "reinstated"
    REWORDED = "reworded"
    WEAKENED = "weakened"
    UPDATED = "updated"


class MemoryChange(NamedTuple):
    before: Memory | None
    """None for a new memory, and where a purge has dropped the earlier version."""
    after: Memory
    deeds: Sequence[Deed]
    held_for: str = ""

    @classmethod
    def between(cls, before: Memory | None, after: Memory, held_for: str = "") -> "MemoryChange":
        return cls(before, after, _deeds(before, after), held_for)

    @property
    def participles(self) -> str:
        return " and ".join(self.deeds).replace(Deed.FORGOT, "forgotten")

    @property
    def details(self) -> list[tuple[str, str, str]]:
        """Each part that differs, with what it was and what it is. Either may be empty."""
        old, new = _parts(self.before) if self.before else [], _parts(self.after)
        if self.after.forgotten:
            new = []
        lost = [(name, text, "") for name, text in old if (name, text) not in new]
        gained = [(name, "", text) for name, text in new if (name, text) not in old]
        order = list(dict.fromkeys(name for name, _ in (*old, *new)))
        return sorted([*lost, *gained], key=lambda it: order.index(it[0]))


def summed_up(deeds: Iterable[Deed]) -> str:
    """Such as "added 2 memories and forgot 1"."""
    counts = Counter(deeds)
    ordered = [deed for deed in Deed if counts[deed]]
    return listed(
        [f"{it} {counts[it] if n else memories(counts[it])}" for n, it in enumerate(ordered)]
    )


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def _deeds(before: Memory | None, after: Memory) -> list[Deed]:
    if before is None or before.provenance.is_undone:
        return [] if after.forgotten else [Deed.ADDED]
    if before.forgotten or after.forgotten:
        is_same = before.forgotten == after.forgotten
        return [] if is_same else [Deed.FORGOT if after.forgotten else Deed.RESTORED]
    done = {
        Deed.REFUTED: after.refuted and not before.refuted,
        Deed.REINSTATED: before.refuted and not after.refuted,
        Deed.REWORDED: before.claim != after.claim,
        Deed.WEAKENED: _is_weaker(before, after),
    }
    is_updated = _parts(before) != _parts(after) or before.attested != after.attested
    return [deed for deed in done if done[deed]] or [Deed.UPDATED] * is_updated


def _is_weaker(before: Memory, after: Memory) -> bool:
    """Whether new evidence is as strong as what it replaces cannot be told, so that counts too."""
    kept = {str(piece): piece.allows for piece in after.evidence}
    is_softer = before.level in (Level.NEVER, Level.ALWAYS) and after.level != before.level
    is_no_rule = before.kind is Kind.GUARDRAIL and after.kind is not Kind.GUARDRAIL
    lost = [it for it in before.evidence if kept.get(str(it), it.allows + 1) > it.allows]
    is_rewritten = before.claim != after.claim and len(after.evidence) >= len(before.evidence)
    return is_softer or is_no_rule or bool(lost and not is_rewritten)


def _parts(memory: Memory) -> list[tuple[str, str]]:
    parts = [
        ("claim", memory.claim),
        ("kind", " ".join(filter(None, (memory.kind, memory.level)))),
        ("scope", ", ".join((*memory.paths, *memory.symbols))),
        ("pinned", "yes" * memory.pinned),
        ("kept", "whatever its file says" * bool(memory.origin and memory.origin.is_kept)),
        ("refuted", (memory.refuted.reason or "no reason given") if memory.refuted else ""),
        *(("counter", example) for example in memory.counters),
    ]
    for piece in memory.evidence:
        anchor = f" (anchor {piece.digest[:6]})" if piece.traits.is_anchored else ""
        allows = f" (allows {piece.allows})" if piece.allows else ""
        parts.append(("evidence", f"{piece.type}:{piece.brief}{allows or anchor}"))
    return [(name, text) for name, text in parts if text]
