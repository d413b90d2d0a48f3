"""`dim log` and `dim undo`."""

import click

from dimag.api import json
from dimag.cli import views
from dimag.cli.options import json_option, project
from dimag.cli.terminal import say, say_json
from dimag.model.text import count, name_of, only_if
from dimag.model.values import short
from dimag.store.journal import Logged

_SHOWN = 5


@click.command()
@click.option(
    "-n", "--limit", type=click.IntRange(1), metavar="N", help="The latest N (in text: 50)."
)
@json_option
def log(limit: int | None, as_json: bool) -> None:
    """List the team's changes, newest first.

    There is one entry for each command that someone ran. Its id is the same in every clone, and
    `dim undo` takes it.

    \b
    Example:
      dim log -n 10
    """
    if as_json:
        say_json(json.versioned(changes=[json.of_logged(it) for it in project().log(limit=limit)]))
        return
    entries = project().log(limit=(limit or 50) + 1)
    for entry in entries[: limit or 50]:
        _entry(entry)
    if len(entries) > (limit or 50):
        say(("There are earlier changes; a larger -n lists them.", "dim"))
    elif not entries:
        say("Nothing has been changed yet.")


@click.command()
@click.argument("change_id", metavar="[CHANGE]", required=False)
@json_option
def undo(change_id: str | None, as_json: bool) -> None:
    """Take back a change, yours or a teammate's.

    That is a new change, which syncs like any other. Later edits stand. Without an id from
    `dim log` it takes your last change, and the next time the one before that.

    \b
    Example:
      dim undo
      dim undo 7c1e09ab
    """
    undone = project().undo(change_id)
    if as_json:
        say_json(json.of_undone(undone))
        return
    target, result, standing, reopened, withdrawn = undone
    named = short(target.change.id)
    if result or reopened or withdrawn:
        whose = f": {name_of(target.change.by)} {target.summary}"
        say(f"Undid {named}{only_if(target.memories, whose)}.")
    else:
        say(f"Nothing is left of {named} to undo.")
    views.memory_changes(result.memories if result else [], most=_SHOWN)
    for memory in standing[:_SHOWN]:
        say(f"A later edit stands in {memory.short_id}: {memory.claim}")
    if len(standing) > _SHOWN:
        say(f"…and in {len(standing) - _SHOWN} more.")
    if reopened:
        say(f"{count(reopened, 'item is', 'items are')} back in the review queue.")
    if withdrawn:
        say(f"{count(withdrawn, 'proposal has', 'proposals have')} left the review queue.")


def _entry(entry: Logged) -> None:
    change = entry.change
    say(
        (short(change.id), "yellow"),
        (f"  {views.when(change.at)}  ", "dim"),
        f"{name_of(change.by)} {entry.summary}",
        only_if(change.undoes, f", undoing {short(change.undoes)}"),
        (only_if(entry.undone_by, f"  (undone by {short(entry.undone_by)})"), "dim"),
    )
    views.memory_changes(entry.memories, most=_SHOWN)
