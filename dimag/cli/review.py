"""`dim review`."""

from itertools import groupby

import click

from dimag.api import json
from dimag.cli import review_walk, terminal, views
from dimag.cli.options import force_option, json_option, project
from dimag.cli.terminal import say
from dimag.model.text import count, only_if
from dimag.model.values import short
from dimag.review.queue import FollowUp, Item, Leftover, Proposal, Retired, Rival

_which = click.argument("item_id", metavar="ID|all|left", required=False)
_source = click.option("--source", metavar="FILE", help="Only the rules of this file.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def review(ctx: click.Context, as_json: bool) -> None:
    """Decide on stale memories, conflicts and proposals.

    On a terminal it walks the queue, one key for each item. Elsewhere it lists it.

    \b
    Example:
      dim review
      dim review list --json
    """
    if ctx.invoked_subcommand:
        return
    if terminal.is_interactive() and not as_json:
        review_walk.walk(project())
    else:
        ctx.invoke(list_queue, as_json=as_json)


@review.command("list")
@json_option
def list_queue(as_json: bool) -> None:
    """List the queue.

    \b
    Example:
      dim review list
    """
    items = project().review_queue()
    if as_json:
        terminal.say_json(json.versioned(items=[json.of_item(item) for item in items]))
        return
    # Approving an update approves the rule that it waits with, so the two are shown as one.
    updated = {it.updates for it in items if isinstance(it, Proposal)}
    rules = {it.id: it for it in items if isinstance(it, Proposal) and it.id in updated}
    items = [it for it in items if it.id not in rules]
    for file, group in groupby(items, review_walk.group_of):
        listed = list(group)
        review_walk.introduce(file, listed)
        for item in listed:
            review_walk.describe(item)
            if isinstance(item, Proposal) and (rule := rules.get(item.updates or "")):
                review_walk.describe_import(rule, item)
    if items:
        say(f"{count(len(items), 'item')}. Answer with `dim review`, or `dim review approve ID`.")
    else:
        say("Nothing to review.")


@review.command()
@_which
@_source
@click.option("--verified", is_flag=True, help="Only proposals whose evidence passes now.")
@force_option
def approve(item_id: str | None, source: str | None, verified: bool, force: bool) -> None:
    """Take a proposal or a rival edit, or keep a memory stale.

    `all` takes every proposal but the checks proposed for rules, and `left` keeps every imported
    rule that has left its file. No command is approved by this.

    \b
    Example:
      dim review approve 3f2a
      dim review approve all --verified
      dim review approve --source AGENTS.md
    """
    _confirm(
        project().approve(_or_all(item_id, source), verified=verified, force=force, source=source),
        approved=True,
    )


@review.command()
@_which
@_source
def reject(item_id: str | None, source: str | None) -> None:
    """Drop a proposal, a rival edit or a follow-up.

    `all` drops every proposal and follow-up. Stale memories stay stale. `left` forgets every
    imported rule that has left its file.

    \b
    Example:
      dim review reject all
    """
    _confirm(project().reject(_or_all(item_id, source), source=source), approved=False)


def _or_all(item_id: str | None, source: str | None) -> str:
    if item_id is None and source is None:
        raise click.UsageError("name an ID, `all`, `left` or a --source")
    return "all" if item_id is None else item_id


def _confirm(items: list[Item], *, approved: bool) -> None:
    for item in items:
        named = item.memory.id
        if isinstance(item, FollowUp):
            verb = "Kept stale"
        elif isinstance(item, Retired):
            verb = "Kept" if approved else "Forgot"
        elif isinstance(item, Leftover):
            verb = f"{'Kept' if approved else 'Dropped'} what {item.held.change.held_for} left of"
        elif isinstance(item, Rival) and item.clash:
            source = item.clash.branches[approved]
            verb = f"{'Took' if approved else 'Kept'} the revision from {source} for"
        elif isinstance(item, Rival):
            verb = f"Took the other {item.field} of" if approved else f"Kept the {item.field} of"
        elif item.updates:
            verb, named = "Updated" if approved else "Rejected the update of", item.updates
        elif item.checks:
            verb, named = (
                "Added the check to" if approved else "Rejected the check for",
                item.checks,
            )
        else:
            verb = ("Approved" if approved else "Rejected") + only_if(
                item.refutes, " the refutation"
            )
        say(f"{verb} {short(named)}: {item.memory.claim}")
        if approved and isinstance(item, Proposal) and item.updates:
            for sign, pieces in (("-", item.removes), ("+", item.memory.evidence)):
                for piece in pieces:
                    say(f"    {sign} ", *views.evidence_parts(piece))
    if not items:
        say("No such proposal is waiting.")
    if approved and any(
        piece.is_command
        for item in items
        if isinstance(item, Proposal)
        for piece in item.memory.evidence
    ):
        terminal.note("that approves no command; read them with `dim verify --trust`")
