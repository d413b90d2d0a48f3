"""`dim history`."""

import click

from dimag.api import json
from dimag.cli import views
from dimag.cli.options import complete_id, json_option, project
from dimag.cli.terminal import say, say_json
from dimag.model.text import name_of
from dimag.model.values import short


@click.command()
@click.argument("memory_id", metavar="[ID]", required=False, shell_complete=complete_id)
@click.option(
    "-n", "--limit", type=click.IntRange(1), default=100, metavar="N", help="The latest N (100)."
)
@json_option
def history(memory_id: str | None, limit: int, as_json: bool) -> None:
    """Show who changed or checked what, and when.

    Each line has the time, the commit that was checked out, the person, and what happened.

    \b
    Example:
      dim history 3f2a
    """
    events = project().history(memory_id, limit=limit)
    if as_json:
        say_json(json.versioned(events=[json.of_event(event) for event in events]))
        return
    width = min(20, max((len(name_of(event.by)) for event in events), default=0))
    for event in events:
        say(
            (f"{views.when(event.at)}  {short(event.commit or '-'):8}  ", "dim"),
            f"{name_of(event.by):{width}}  ",
            ("" if memory_id else f"{short(event.memory)}  ", "dim"),
            event.what,
        )
    if not events:
        say("Nothing has happened yet.")
