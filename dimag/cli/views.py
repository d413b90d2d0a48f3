"""How memories and results look to people."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from dimag.api import Assessed, Evidence, Memory, Outcome, Report, Result, Status
from dimag.cli.terminal import Part, say
from dimag.model.evidence import MAX_FINDINGS, Finding
from dimag.model.imported import Presence
from dimag.model.lifecycle import RULE_STANDS, label
from dimag.model.memory import Staleness
from dimag.model.text import DIFF_NOISE, count, only_if
from dimag.verify.report import Checked

if TYPE_CHECKING:
    from dimag.model.deeds import MemoryChange

MARKS = {
    Status.VERIFIED: ("✓", "green"),
    Status.UNVERIFIED: ("?", "cyan"),
    Status.STALE: ("~", "yellow"),
    Status.REFUTED: ("✗", "red"),
}
COLOURS = {
    Result.PASS: "green",
    Result.FAIL: "red",
    Result.UNKNOWN: "yellow",
    Result.SKIPPED: "dim",
}

_OUTPUT_LINES, _OUTPUT_WIDTH = 8, 200


def when(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).strftime("%Y-%m-%d %H:%M")


def kind_of(memory: Memory) -> str:
    return f"{memory.kind} {memory.level}" if memory.level else memory.kind


def headline(assessed: Assessed, *, for_agents: bool = False) -> None:
    memory, (mark, colour) = assessed.memory, MARKS[assessed.status]
    label_of_branch = memory.provenance.label
    say(
        (memory.short_id, "dim"),
        (f"  {mark} {assessed.label if for_agents else assessed.status:10}", colour),
        f" {assessed.confidence:.2f}  ",
        (f"{kind_of(memory)}{only_if(memory.pinned, ', pinned')}: ", "dim"),
        memory.claim,
        (
            only_if(assessed.cause is Staleness.VIOLATED and not for_agents, "  (violated)"),
            "yellow",
        ),
        (only_if(not assessed.applies, f"  (does not apply: {assessed.presence.reason})"), "dim"),
        (only_if(assessed.applies and label_of_branch, f"  ({label_of_branch})"), "dim"),
    )


def memory_changes(changes: Sequence["MemoryChange"], most: int) -> None:
    """One line for each."""
    for change in changes[:most]:
        say(
            f"    {' and '.join(change.deeds)} ",
            (change.after.short_id, "dim"),
            f": {change.after.claim}",
            (only_if(change.held_for, f"  (held for {change.held_for})"), "dim"),
        )
    if len(changes) > most:
        say((f"    …and {len(changes) - most} more", "dim"))


def evidence_parts(piece: Evidence) -> list[Part]:
    named: list[Part] = [(f"  ({piece.label})", "dim")] if piece.label else []
    return [(f"{piece.type}:", "bold"), piece.brief, *named]


def status_line(item: Checked, *, for_agents: bool = False) -> None:
    memory, before, after = item.memory, item.before, item.after
    mark, colour = MARKS[after.status]
    was, now = (label(memory, it.status) if for_agents else it.status for it in (before, after))
    status = now if was == now else f"{was} → {now}"
    say(
        (f"{mark} {f'[{status}]':23}", colour),
        f" conf {before.confidence:.2f}→{after.confidence:.2f}",
        only_if(after.decayed, " (decayed)"),
        f"  {memory.claim}",
        (only_if(memory.provenance.is_guest, f"  ({memory.provenance.label})"), "dim"),
    )


def checked(item: Checked, *, for_agents: bool = False) -> None:
    status_line(item, for_agents=for_agents)
    if not item.memory.refuted:
        results(item.outcomes, item.presence)
    violation(item.after.cause)
    if item.after.status is Status.STALE:
        say((f"    Next: `dim why {item.memory.short_id}`", "dim"))


def violation(cause: Staleness | None) -> None:
    if cause is Staleness.VIOLATED:
        say((f"    Violated: {RULE_STANDS}.", "yellow"))


def results(outcomes: Sequence[tuple[Evidence, Outcome]], presence: Presence) -> None:
    for piece, outcome in outcomes:
        if (outcome.result is Result.PASS and not outcome.moved) or piece.digest in presence.moot:
            continue
        result = (outcome.result.value, COLOURS[outcome.result])
        say(f"    {piece.type}: ", result, f" ({outcome.detail})")
        if outcome.result is Result.FAIL:
            said_at(piece, presence)
        if outcome.result in (Result.FAIL, Result.UNKNOWN):
            if not piece.traits.names_commit:  # Its reason names all that there is to it.
                say((f"      {only_if(piece.is_command, '$ ')}{piece.brief}", "dim"))
            if piece.is_command:
                _quote(outcome.output.rstrip().splitlines()[-_OUTPUT_LINES:])
            else:
                findings(outcome.findings)


def said_at(piece: Evidence, presence: Presence) -> None:
    """For an imported rule, the line of its file that the evidence is about."""
    if place := presence.place_of(piece.label):
        say(f"      {place}", only_if(piece.label, f" says {piece.label}"))


def findings(found: Sequence[Finding]) -> None:
    quotes = [f"{finding.place}: {finding.text}" for finding in found if finding.text]
    if len(quotes) > _OUTPUT_LINES:
        number = f"{len(quotes) - _OUTPUT_LINES + 1}{only_if(len(found) == MAX_FINDINGS, '+')}"
        quotes[_OUTPUT_LINES - 1 :] = [f"…and {number} more"]
    _quote(quotes)


def _quote(lines: Sequence[str]) -> None:
    for line in lines:
        say((f"      │ {_fitted(line)}", "dim"))


def diff(patch: str, most: int = 60) -> None:
    lines = [line for line in patch.split("\n") if line and not line.startswith(DIFF_NOISE)]
    for line in lines[:most]:
        colour = {"+": "green", "-": "red", " ": ""}.get(line[0], "dim")
        say("      ", (_fitted(line.removesuffix("\r")), colour))
    if len(lines) > most:
        say((f"      …and {count(len(lines) - most, 'more line')}", "dim"))


def _fitted(line: str) -> str:
    return line[:_OUTPUT_WIDTH].expandtabs(4) + only_if(len(line) > _OUTPUT_WIDTH, "…")


def summary(report: Report) -> None:
    found = report.summary
    gaps = {
        "unknown": found.unknown,
        "unapproved": found.unapproved,
        "deep": found.deep_skipped,
        "out of time": found.not_reached,
    }
    line = Status.tally([item.after.status for item in report.memories]) + "."
    if total := sum(gaps.values()):
        listed = ", ".join(f"{number} {name}" for name, number in gaps.items() if number)
        line += f" {count(total, 'piece')} of evidence could not be checked: {listed}."
    say((line, "bold"))
    not_applying(report.memories)


def not_applying(items: Sequence[Checked | Assessed]) -> None:
    absent = [it for it in items if not (it.presence.applies or it.memory.refuted)]
    if number := sum(bool(it.presence.elsewhere) for it in absent):
        what = count(number, "memory is", "memories are")
        say(f"{what} about other branches than this one; `dim list` says which.")
    absent = [it for it in absent if not it.presence.elsewhere]
    # One that has an heir needs no answer: it is there only for older checkouts.
    left = sum(
        it.presence.has_left
        for it in absent
        if not (it.memory.origin and it.memory.origin.has_heir)
    )
    if left:
        rules = count(
            left,
            "imported rule has left its file, and no longer applies",
            "imported rules have left their file, and no longer apply",
        )
        say(f"{rules}. `dim import` reads new wording; `dim review` keeps or forgets the old.")
    if others := len(absent) - left:
        rules = count(others, "imported rule is", "imported rules are")
        say(f"{rules} about other commits than this checkout.")
