"""Memories as lines of Markdown for a language model, and what those cost."""

from collections.abc import Iterable

from dimag.model.evidence import Result
from dimag.model.lifecycle import RULE_STANDS
from dimag.model.memory import Memory, Staleness, Status
from dimag.model.text import only_if, visible
from dimag.session import Assessed

VIOLATED, OUTDATED = "Violated: these still stand", "Stale: do not trust"
MAX_CAVEAT = 260
_BYTES_PER_TOKEN = 4


def tokens(text: str) -> int:
    """An estimate that needs no tokenizer, with the line end that follows the text."""
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + 1


def one_line(text: str) -> str:
    """So that a claim cannot pose as a heading, or as another memory."""
    return visible(" ".join(text.split()))


def scope(memory: Memory) -> str:
    places = [*memory.paths, *memory.symbols]
    return one_line(", ".join(places[:3])) + only_if(len(places) > 3, ", …")


def is_only_an_outline(item: Assessed) -> bool:
    """An entry of a drawn tree or the like, worth an agent's time only once it is stale."""
    return item.memory.is_bare_outline(item.presence) and item.status is not Status.STALE


def caveat(item: Assessed) -> str | None:
    if refuted := item.memory.refuted:
        successor = f" (see {refuted.superseded_by[:8]})" if refuted.superseded_by else ""
        return f"known false: {refuted.reason or 'refuted'}{successor}"
    if item.cause is Staleness.VIOLATED:
        return f"violated: {RULE_STANDS}: {item.violated_at}"
    if item.status is Status.STALE:
        # The place comes first, since a long reason is cut short.
        places = only_if(item.stale_places, f" {', '.join(item.stale_places[:3])}")
        return f"do not trust{places}: {item.why_stale}"
    return "there was no time to check it again" if item.out_of_time else _withheld(item)


def _withheld(item: Assessed) -> str | None:
    """Without the advice to type `dim verify`, which is for a person who has read the code."""
    skipped = [it.detail for it in item.track.readings.values() if it.result is Result.SKIPPED]
    if not skipped:
        return None
    from dimag.trust.gate import ADVICE, FOREIGN

    reasons = (it.removesuffix(ADVICE) for it in skipped if it.startswith(FOREIGN))
    return next((f"not checked, since {it}" for it in reasons), None)


def line(item: Assessed) -> str:
    memory, warning = item.memory, caveat(item)
    level = f"{memory.level.upper()}: " if memory.level else ""
    facts = filter(
        None,
        (memory.kind.lower(), scope(memory), one_line(memory.provenance.label), memory.short_id),
    )
    ending = f" — {one_line(warning)[:MAX_CAVEAT]}" if warning else ""
    return f"- [{item.label}] {level}{one_line(memory.claim)} ({'; '.join(facts)}){ending}"


def footer(left_out: int, stale: int) -> str:
    of_them = only_if(stale, f", {stale} of them stale")
    return f"({left_out} more left out{of_them}; search with `dim recall`.)"


def within(items: Iterable[Assessed], budget: int, overhead: int = 0) -> list[Assessed]:
    """Those that fit, in order. A claim is never cut, since half of one may say the opposite."""
    kept = []
    for item in items:
        if (cost := tokens(line(item)) + overhead) <= budget:
            kept.append(item)
            budget -= cost
    return kept
