"""`dim purge`."""

import click

from dimag.cli import terminal, views
from dimag.cli.options import id_argument, project
from dimag.cli.terminal import say
from dimag.model.values import short


@click.command()
@id_argument
@click.option("-y", "--yes", is_flag=True, help="Do not ask, even on a terminal.")
def purge(memory_id: str, yes: bool) -> int:
    """Erase a memory from history, here and for the team.

    For a leaked secret. It starts a new history without any version of that memory, which also
    drops the past edits of the others, and publishes it. This cannot be undone.

    \b
    Example:
      dim purge 3f2a
    """
    if not yes and terminal.is_interactive():
        if memory := project().to_purge(memory_id):
            say((memory.short_id, "dim"), f"  {views.kind_of(memory)}: ", (memory.claim, "bold"))
            for piece in memory.evidence:
                say("    ", *views.evidence_parts(piece))
            say((f"    written {views.when(memory.created)} by {memory.author}", "dim"))
        click.confirm("This cannot be undone. Purge it?", abort=True)
    purged, exchanges = project().purge(memory_id)
    say(f"Purged {short(purged)} here.")
    for done in exchanges:
        if done.problem:
            terminal.error(done.problem, "It has the old history until `dim sync` succeeds.")
        else:
            say(f"{done.remote} has the new history. Each teammate follows at their next fetch.")
    say("git keeps the unreachable objects until `git gc --prune=now`, here and on the remote.")
    say("Copies made by `dim generate-context` or `dim export` are not touched.")
    say("If it was a credential, revoke it: whoever fetched it may still have it.")
    return int(any(done.problem for done in exchanges))
