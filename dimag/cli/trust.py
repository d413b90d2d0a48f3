"""`dim trust`."""

import click

from dimag.api import json
from dimag.cli.options import json_option, project
from dimag.cli.terminal import say, say_json, write_file
from dimag.model.text import count
from dimag.model.values import short
from dimag.trust.ledger import Answer, Record


@click.group(invoke_without_command=True)
@click.pass_context
def trust(ctx: click.Context) -> None:
    """List, revoke and export approved commands.

    `dim verify --trust` approves them.

    \b
    Example:
      dim trust list
    """
    if not ctx.invoked_subcommand:
        ctx.invoke(list_records)


@trust.command("list")
@json_option
def list_records(as_json: bool) -> None:
    """List what is approved or denied on this machine.

    \b
    Example:
      dim trust list
    """
    records, waiting = project().trust_records(), len(project().trust_requests())
    if as_json:
        say_json(json.versioned(commands=[json.of_record(r) for r in records], waiting=waiting))
        return
    for record in records:
        _line(record)
    if not records:
        say("No command is approved or denied here.")
    if waiting:
        say(f"{count(waiting, 'command')} awaiting approval: `dim verify --trust`")


@trust.command()
@click.argument("which", metavar="ID|all")
def revoke(which: str) -> None:
    """Take back an approval or a denial.

    ID is from `dim trust list`, or a memory's, which stands for all of its commands.

    \b
    Example:
      dim trust revoke 3f2a
    """
    removed = project().revoke(which)
    for record in removed:
        _line(record)
    say(f"Revoked {count(len(removed), 'answer')}.")


@trust.command()
def export() -> None:
    """Print the approvals as a file for CI.

    Commit it, review it like code, and name it with `dim verify --trust-file`.

    \b
    Example:
      dim trust export > .dimag-trust.yaml
    """
    write_file(project().export_trust())


def _line(record: Record) -> None:
    approval, colour = record.approval, "green" if record.answer is Answer.APPROVED else "red"
    say(
        (short(approval.digest), "dim"),
        (f"  {record.answer:8}  ", colour),
        f"{approval.type}:{approval.command}",
        *(
            (f"  [{path} {content[:8]}]", "dim")
            for path, content in approval.present_scripts.items()
        ),
    )
