"""Which memories the context block has room for."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.model.memory import Kind, Memory

FILE_BYTES = 32 << 10
"""Codex reads this much of its instruction files, and cuts off the rest."""
_MOST_BYTES, _LEAST_BYTES = 16 << 10, 4 << 10
_FRAME_BYTES = 600
"""For the marks, the headings and the footer."""


class BlockLine(NamedTuple):
    section: str
    text: str
    memory: Memory
    is_warning: bool


def size(text: str) -> int:
    """As with CRLF, so that checkouts of either kind get the same block."""
    return len(text.replace("\r", "").encode(errors="replace")) + text.count("\n")


def fitting(lines: Sequence[BlockLine], around: str) -> list[BlockLine]:
    """In their own order. `around` is the rest of the file.

    The choice rests on nothing that differs between clones, such as confidence or a setting.
    """
    room = max(min(FILE_BYTES - size(around), _MOST_BYTES), _LEAST_BYTES) - _FRAME_BYTES
    ranked = sorted(lines, key=_rank)
    warnings = [it for it in ranked if it.is_warning]
    guardrails = [it for it in ranked if it.memory.kind is Kind.GUARDRAIL]
    kept = set[str]()
    # A flood of warnings must not push out every guardrail, nor the other way round.
    for group, spared in ((warnings, room // 2), (guardrails, 0), (warnings, 0), (ranked, 0)):
        for line in group:
            if line.memory.id not in kept and (cost := size(f"{line.text}\n")) <= room - spared:
                kept.add(line.memory.id)
                room -= cost
    return [it for it in lines if it.memory.id in kept]


def _rank(line: BlockLine) -> tuple[int | str, ...]:
    memory = line.memory
    return (
        memory.kind is not Kind.GUARDRAIL,
        not memory.pinned,
        not memory.chosen_evidence,
        # An agent that reads only this file is helped most by what holds everywhere.
        bool(memory.paths or memory.symbols),
        len(line.text),
        line.text,
    )
