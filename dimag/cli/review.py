"""`dim review`."""

import click

from dimag.api import json
from dimag.cli import review_walk, terminal
from dimag.cli.options import force_option, json_option, project
from dimag.cli.terminal import say
from dimag.model.text import count, only_if
from dimag.model.values import short
from dimag.review.queue import FollowUp, Item, Proposal, Rival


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
    for item in items:
        review_walk.describe(item)
    if items:
        say(f"{count(len(items), 'item')}. Answer with `dim review`, or `dim review approve ID`.")
    else:
        say("Nothing to review.")


@review.command()
@click.argument("item_id", metavar="ID|all")
@click.option("--verified", is_flag=True, help="Only proposals whose evidence passes now.")
@force_option
def approve(item_id: str, verified: bool, force: bool) -> None:
    """Take a proposal or a rival edit, or keep a memory stale.

    `all` takes every proposal, and answers nothing else. No command is approved by this.

    \b
    Example:
      dim review approve 3f2a
      dim review approve all --verified
    """
    _confirm(project().approve(item_id, verified=verified, force=force), approved=True)


@review.command()
@click.argument("item_id", metavar="ID|all")
def reject(item_id: str) -> None:
    """Drop a proposal, a rival edit or a follow-up.

    `all` drops every proposal and follow-up. Stale memories stay stale.

    \b
    Example:
      dim review reject all
    """
    _confirm(project().reject(item_id), approved=False)


def _confirm(items: list[Item], *, approved: bool) -> None:
    for item in items:
        if isinstance(item, FollowUp):
            verb = "Kept stale"
        elif isinstance(item, Rival):
            verb = f"Took the other {item.field} of" if approved else f"Kept the {item.field} of"
        else:
            verb = ("Approved" if approved else "Rejected") + only_if(
                item.refutes, " the refutation"
            )
        say(f"{verb} {short(item.memory.id)}: {item.memory.claim}")
    if not items:
        say("No such proposal is waiting.")
    if approved and any(
        piece.is_command
        for item in items
        if isinstance(item, Proposal)
        for piece in item.memory.evidence
    ):
        terminal.note("that approves no command; read them with `dim verify --trust`")
