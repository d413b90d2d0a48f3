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
@click.argument("clients", metavar=f"[{'|'.join(CLIENTS)}]", nargs=-1, shell_complete=_complete)
@click.option("--dry-run", is_flag=True, help="Show the changes as a diff, and write nothing.")
@click.option("--remove", is_flag=True, help="Take dim out of those files again.")
@json_option
def setup(clients: tuple[str, ...], dry_run: bool, remove: bool, as_json: bool) -> None:
    """Connect a coding agent to this repository's memories.

    It adds dim's MCP server, hooks and skill to the client's project files, keeps the rest of
    them, and can be repeated. Without a name, it takes the clients that the repository shows
    signs of.

    \b
    Example:
      dim setup --dry-run
      dim setup codex
    """
    done = project().setup_all(clients, dry_run=dry_run, remove=remove)
    if as_json:
        terminal.say_json(_form(done, dry_run))
        return
    for change in _files(done):
        if not (remove and change.action == "keep"):
            _report(change, dry_run)
    for note in dict.fromkeys(note for it in done for note in it.notes):
        terminal.note(note)
    changed = [it for it in done if any(change.action != "keep" for change in it.files)]
    if changed and dry_run:
        again = " ".join(["dim setup", *(it.client for it in changed), *["--remove"] * remove])
        say(f"Nothing was written. Next: `{again}`")
    elif changed:
        for connection in () if remove else changed:
            say(f"Next: {connection.next_step}")
        say("Commit the change to share it with your team.")
    elif remove:
        say("There is nothing of dim's to remove.")


def _files(done: list[Connection]) -> list[FileChange]:
    """A file that several clients share is not listed again where it needed nothing more."""
    changes = [change for connection in done for change in connection.files]
    return [
        it
        for at, it in enumerate(changes)
        if it.action != "keep" or it.path not in (other.path for other in changes[:at])
    ]


def _report(change: FileChange, dry_run: bool) -> None:
    if change.action == "keep":
        say(f"{change.path} is already set up.")
    elif not dry_run:
        say(f"{change.action.capitalize()}d {change.path}.")
    else:
        say(f"Would {change.action} {change.path}:")
        terminal.show_diff(change.diff)


def _form(done: list[Connection], dry_run: bool) -> json.Object:
    return json.versioned(
        client=done[0].client if len(done) == 1 else None,
        clients=[it.client for it in done],
        dry_run=dry_run,
        files=[{"path": it.path, "action": it.action, "diff": it.diff} for it in _files(done)],
        notes=[note for it in done for note in it.notes],
        next_step=" ".join(it.next_step for it in done),
    )
