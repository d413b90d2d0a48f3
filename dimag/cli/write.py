"""The commands that write and change memories."""

import click

from dimag.cli import terminal, views
from dimag.cli.options import (
    complete_id,
    force_option,
    id_argument,
    json_option,
    kind_option,
    project,
)
from dimag.edit.editing import Written
from dimag.model.errors import DimError
from dimag.model.text import only_if
from dimag.model.traits import TRAITS, form

path_option = click.option(
    "-p", "--path", "paths", multiple=True, type=click.Path(), help="A path or glob it is about."
)
_symbol = click.option(
    "-s", "--symbol", "symbols", multiple=True, metavar="NAME", help="A symbol it is about."
)
evidence_option = click.option(
    "-e", "--evidence", multiple=True, metavar="TYPE:PAYLOAD", help="Evidence to add."
)
level_option = click.option(
    "-g", "--level", metavar="LEVEL", help="For a guardrail: never, ask-first or always."
)
counter_option = click.option(
    "--counter",
    multiple=True,
    metavar="'FILE :: TEXT'",
    help="Text that, added to that file, must break the claim.",
)
_allow_existing = click.option(
    "--allow-existing", is_flag=True, help="Allow today's violations, so that only new ones fail."
)

_branch = click.option("--branch", is_flag=True, help="Hold it for this branch, until that lands.")
_everywhere = click.option("--everywhere", is_flag=True, help="For all branches, right now.")
_SHOWN = 20
TYPES = "\b\nEvidence:\n" + "\n".join(
    f"  {form(name):33}{traits.meaning}" for name, traits in TRAITS.items()
)


@click.command(epilog=TYPES)
@click.argument("claim")
@kind_option
@path_option
@_symbol
@evidence_option
@level_option
@counter_option
@_allow_existing
@click.option("--pin", is_flag=True, help="Keep its confidence from decaying.")
@_everywhere
@force_option
@json_option
def remember(
    claim: str,
    kind: str | None,
    paths: tuple[str, ...],
    symbols: tuple[str, ...],
    evidence: tuple[str, ...],
    level: str | None,
    counter: tuple[str, ...],
    allow_existing: bool,
    pin: bool,
    everywhere: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Store a claim with its evidence.

    Prints the new id. Commands typed here are approved on this machine, but run only from
    `dim verify` on, or to try a --counter. The kind defaults to GOTCHA.

    \b
    Example:
      dim remember "Prices are whole cents" -k invariant -p src/money.py \\
        -e "ABSENT:src/money.py :: float"
    """
    written = project().remember(
        claim,
        kind=kind,
        level=level,
        paths=paths,
        symbols=symbols,
        evidence=evidence,
        counter=counter,
        allow_existing=allow_existing,
        pinned=pin,
        source="cli",
        everywhere=everywhere,
        force=force,
        approve_commands=True,
    )
    if as_json:
        from dimag.api import json

        terminal.say_json(json.versioned(**json.of_memory(written.memory)))
    else:
        terminal.say(written.memory.short_id)
    for note in written.notes:
        terminal.note(note)


@click.command()
@id_argument
@click.option("-c", "--claim", help="The new wording.")
@evidence_option
@click.option(
    "--remove-evidence", multiple=True, type=int, metavar="N", help="As `dim show` numbers it."
)
@click.option("--reanchor", is_flag=True, help="Accept the anchored code as it is now.")
@counter_option
@_allow_existing
@kind_option
@level_option
@path_option
@_symbol
@_branch
@_everywhere
@force_option
def update(
    memory_id: str,
    claim: str | None,
    evidence: tuple[str, ...],
    remove_evidence: tuple[int, ...],
    reanchor: bool,
    counter: tuple[str, ...],
    allow_existing: bool,
    kind: str | None,
    level: str | None,
    paths: tuple[str, ...],
    symbols: tuple[str, ...],
    branch: bool,
    everywhere: bool,
    force: bool,
) -> None:
    """Change a memory's claim, evidence or scope.

    A new claim or new evidence starts it again as UNVERIFIED. -p and -s replace the old scope,
    and --counter the old examples. --allow-existing again shortens the list of violations.
    An edit that goes with this branch's code is held until the branch lands.

    \b
    Example:
      dim update 3f2a -c "Prices are whole cents, except in reports"
      dim update 3f2a --reanchor
    """
    lists = (
        evidence,
        remove_evidence,
        reanchor,
        counter,
        allow_existing,
        paths,
        symbols,
        everywhere,
    )
    if (claim, kind, level) == (None, None, None) and not any(lists):
        raise DimError("nothing to update", "Give -c, -e, --remove-evidence or --reanchor.")
    written = project().update(
        memory_id,
        claim=claim,
        kind=kind,
        level=level,
        paths=paths or None,
        symbols=symbols or None,
        add_evidence=evidence,
        remove_evidence=remove_evidence,
        reanchor=reanchor,
        counter=[it for it in counter if it] if counter else None,
        allow_existing=allow_existing,
        force=force,
        approve_commands=True,
        branch=branch,
        everywhere=everywhere,
    )
    confirm("Updated", written)


@click.command()
@id_argument
@click.option("--reason", help="Why it is false.")
@click.option(
    "--superseded-by", metavar="ID", shell_complete=complete_id, help="The memory that replaces it."
)
@click.option("--undo", is_flag=True, help="Take a refutation back.")
@_branch
@_everywhere
@force_option
def refute(
    memory_id: str,
    reason: str | None,
    superseded_by: str | None,
    undo: bool,
    force: bool,
    **where: bool,
) -> None:
    """Mark a claim as known to be false.

    It is kept as a warning. Its evidence is no longer run.

    \b
    Example:
      dim refute 3f2a --reason "Uploads go straight to the bucket"
    """
    if undo:
        confirm("Reinstated", project().reinstate(memory_id, **where))
    else:
        written = project().refute(
            memory_id, reason=reason, superseded_by=superseded_by, force=force, **where
        )
        confirm("Refuted", written)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=complete_id)
@click.option("--source", metavar="FILE", help="All the rules that were imported from this file.")
@_branch
@_everywhere
def forget(ids: tuple[str, ...], source: str | None, **where: bool) -> None:
    """Hide memories.

    `dim undo` brings them back. Their text stays in git's history; `dim purge` erases it.

    \b
    Example:
      dim forget 3f2a 77c0
      dim forget --source docs/old-rules.md
    """
    if not ids and source is None:
        raise click.UsageError("name an ID, or a --source")
    done = project().forget_all(ids, source=source, **where)
    for written in done[:_SHOWN]:
        confirm("Forgot", written if len(done) == 1 else written._replace(notes=()))
    if len(done) > _SHOWN:
        terminal.say(f"…and {len(done) - _SHOWN} more. `dim undo` brings them all back.")
    if len(done) > 1 and (held := [it.held for it in done if it.held]):
        terminal.note(f"{len(held)} of these {'is' if len(held) == 1 else 'are'} {held[0]}")


@click.command()
@id_argument
def pin(memory_id: str) -> None:
    """Keep a memory's confidence from decaying.

    It can still go stale.

    \b
    Example:
      dim pin 3f2a
    """
    confirm("Pinned", project().pin(memory_id))


@click.command()
@id_argument
def unpin(memory_id: str) -> None:
    """Let a memory's confidence decay again.

    \b
    Example:
      dim unpin 3f2a
    """
    confirm("Unpinned", project().pin(memory_id, pinned=False))


def confirm(verb: str, written: Written, *, show_diffs: bool = True) -> None:
    memory = written.memory
    terminal.say(f"{verb if written.changed else 'No change to'} {memory.short_id}: {memory.claim}")
    for old, new, diff in written.moves:
        terminal.say(
            f"    re-anchored {old.type}:{old.brief}"
            + only_if(new.brief != old.brief, f" → {new.brief}")
        )
        views.diff(diff if show_diffs else "")
    for note in written.notes:
        terminal.note(note)
