"""`dim mine`."""

import click

from dimag.api import json
from dimag.cli import terminal
from dimag.cli.options import json_option, project
from dimag.cli.terminal import say
from dimag.model.text import count, only_if


@click.command()
@json_option
def mine(as_json: bool) -> None:
    """Propose a failed approach for each revert in the history.

    A revert that was itself reverted is left out. Safe to repeat: what was proposed once, or
    rejected, does not come back.

    \b
    Example:
      dim mine
    """
    proposed, known, relanded, is_shallow = project().mine()
    if as_json:
        listed = [json.of_memory(memory) for memory in proposed]
        terminal.say_json(json.versioned(proposed=listed, known=known, relanded=relanded))
    elif proposed or known or relanded:
        for memory in proposed:
            say((memory.short_id, "dim"), f"  {memory.claim}")
        say(
            f"Proposed {count(len(proposed), 'failed approach', 'failed approaches')}"
            + only_if(known, f"; {known} seen before")
            + only_if(relanded, f"; {relanded} landed again")
            + "."
            + only_if(proposed, " Next: `dim review`")
        )
    else:
        say("No reverts in this history.")
    if is_shallow:
        terminal.note("this clone is shallow; `git fetch --unshallow` brings the older commits")
