"""`dim list` and `dim show`."""

from itertools import zip_longest

import click

from dimag.api import Assessed, Kind, Status, json
from dimag.cli import views
from dimag.cli.options import id_argument, json_option, kind_option, project
from dimag.cli.terminal import say, say_json
from dimag.model.history import SharedResult
from dimag.model.lifecycle import RULE_STANDS
from dimag.model.memory import Basis, Staleness
from dimag.model.text import count, name_of, only_if
from dimag.model.traits import Tier
from dimag.model.values import short


@click.command("list")
@kind_option
@click.option("--status", metavar="STATUS", help="VERIFIED, UNVERIFIED, STALE or REFUTED.")
@json_option
def list_memories(kind: str | None, status: str | None, as_json: bool) -> None:
    """List the memories.

    Each stands as it did at its last check here; nothing is run.

    \b
    Example:
      dim list --status stale
    """
    kinds = {Kind.parse(kind)} if kind else set(Kind)
    statuses = {Status.parse(status)} if status else set(Status)
    everything = project().memories()
    found = [item for item in everything if item.memory.kind in kinds and item.status in statuses]
    if as_json:
        say_json(json.of_memories(found))
        return
    for item in found:
        views.headline(item)
    if not found:
        say(
            "No memory matches."
            if everything
            else "No memories yet. `dim remember` adds one, and `dim init` fetches your team's."
        )


@click.command()
@id_argument
@json_option
def show(memory_id: str, as_json: bool) -> None:
    """Show one memory in full.

    \b
    Example:
      dim show 3f2a
    """
    here = project()
    assessed, shared_results = here.get(memory_id), here.last_seen(memory_id)
    has_allowances = any(piece.allows for piece in assessed.memory.evidence)
    remaining = here.remaining_violations(memory_id) if has_allowances else []
    if as_json:
        described = json.of_assessed(assessed)
        for piece, number in zip_longest(described["evidence"], remaining):
            piece["remaining"] = number
        seen = [json.of_shared_result(seen, assessed.memory) for seen in shared_results]
        say_json(json.versioned(**described, last_seen=seen))
    else:
        _describe(assessed, shared_results, remaining)


def _describe(
    assessed: Assessed, shared_results: list[SharedResult], remaining: list[int | None]
) -> None:
    memory, refuted = assessed.memory, assessed.memory.refuted
    say((memory.claim, "bold"))
    is_violated = assessed.cause is Staleness.VIOLATED
    facts = {
        "id": memory.id,
        "status": f"{assessed.status}, confidence {assessed.confidence:.2f}"
        + only_if(memory.pinned, ", pinned"),
        "cause": assessed.cause and (f"violated: {RULE_STANDS}" if is_violated else assessed.cause),
        "applies": not assessed.applies and f"no: {assessed.presence.reason}",
        "branch": "; ".join(
            it for it in memory.provenance.remarks if it != assessed.presence.reason
        ),
        "basis": assessed.basis is Basis.MENTIONS and "only details of its text are checked",
        "in": assessed.presence.place_of(),
        "kind": views.kind_of(memory),
        "scope": ", ".join((*memory.paths, *memory.symbols)) or "the whole repository",
        "written": f"{views.when(memory.created)} by {memory.author} ({memory.source})",
        "updated": memory.written > memory.created and views.when(memory.written),
        "refuted": refuted and f"{views.when(refuted.at)}: {refuted.reason or 'no reason given'}",
        "see": refuted and refuted.superseded_by and short(refuted.superseded_by),
        "evidence": not memory.evidence and "none",
    }
    for name, value in facts.items():
        if value:
            say((f"  {name:9}", "dim"), str(value))
    for number, piece in enumerate(memory.evidence, 1):
        say(f"  {number}. ", *views.evidence_parts(piece))
        if piece.allows:
            left = remaining[number - 1]
            state = "it cannot be told how many remain" if left is None else f"{left} remaining"
            say(f"     allows {count(piece.allows, 'existing violation')}: {state}")
        if reading := assessed.reading(piece):
            result = (reading.result.value, views.COLOURS[reading.result])
            say("     ", result, f" ({reading.detail})")
            if reading.cause and reading.result is not reading.verdict:
                say(f"     before that: FAIL ({reading.cause})")
            views.findings(reading.findings)
        elif piece.tier is not Tier.NONE:
            say(("     not checked here yet", "dim"))
        for seen in [seen for seen in shared_results if seen.evidence == piece.digest][:5]:
            where = f"at {short(seen.commit)}, {views.when(seen.at)}"
            say((f"     {name_of(seen.by)} saw {seen.result} {where}", "dim"))
    for example in memory.counters:
        say((f"  {'counter':9}", "dim"), example)
