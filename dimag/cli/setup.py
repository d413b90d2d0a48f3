"""`dim setup`."""

import click

from dimag.api import json
from dimag.cli import terminal
from dimag.cli.options import json_option, project
from dimag.cli.terminal import say
from dimag.install.clients.catalogue import CLIENTS
from dimag.install.clients.connect import Connection
from dimag.install.clients.files import FileChange


def _complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in CLIENTS if name.startswith(typed)]


@click.command()
@click.argument("client", metavar="|".join(CLIENTS), shell_complete=_complete)
@click.option("--dry-run", is_flag=True, help="Show the changes as a diff, and write nothing.")
@json_option
def setup(client: str, dry_run: bool, as_json: bool) -> None:
    """Connect a coding agent to this repository's memories.

    It adds `dim mcp` to the client's project configuration, keeps the rest of the file, and can
    be repeated. Claude Code also gets hooks that give it the brief when it starts, and a file's
    memories when it edits that file.

    \b
    Example:
      dim setup claude-code --dry-run
      dim setup cursor
    """
    done = project().setup(client, dry_run=dry_run)
    if as_json:
        terminal.say_json(_form(done, dry_run))
        return
    for change in done.files:
        _report(change, dry_run)
    for note in done.notes:
        terminal.note(note)
    if all(change.action == "keep" for change in done.files):
        return
    if dry_run:
        say(f"Nothing was written. Next: `dim setup {done.client}`")
    else:
        say(f"Next: {done.next_step}")
        say("Commit the change to share it with your team.")


def _report(change: FileChange, dry_run: bool) -> None:
    if change.action == "keep":
        say(f"{change.path} is already set up.")
    elif not dry_run:
        say(f"{'Created' if change.action == 'create' else 'Updated'} {change.path}.")
    else:
        say(f"Would {change.action} {change.path}:")
        terminal.show_diff(change.diff)


def _form(done: Connection, dry_run: bool) -> json.Object:
    return json.versioned(
        client=done.client,
        dry_run=dry_run,
        files=[{"path": one.path, "action": one.action, "diff": one.diff} for one in done.files],
        notes=done.notes,
        next_step=done.next_step,
    )
