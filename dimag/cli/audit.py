"""`dim audit`."""

import click

from dimag.api import json
from dimag.cli import views
from dimag.cli.options import json_option, project
from dimag.cli.terminal import say, say_json
from dimag.model.text import count, only_if

_LINES_SHOWN = 20


@click.command()
@click.argument("files", nargs=-1, type=click.Path())
@json_option
def audit(files: tuple[str, ...], as_json: bool) -> None:
    """List the memories whose evidence is weak.

    Evidence is tried on a copy with its inputs emptied and removed, and against its
    counter-examples. Only approved commands run. It also lists the lines of instruction
    files that are no memory yet. Nothing is recorded, and it exits 0.

    \b
    Example:
      dim audit
      dim audit AGENTS.md
    """
    found = project().audit(files)
    if as_json:
        say_json(json.of_audit(found))
        return
    for memory, weaknesses in found.weak:
        say((memory.short_id, "dim"), f"  {memory.claim}")
        if memory.id in found.proposed:
            say(("    An update awaits `dim review`.", "dim"))
            continue
        for _, reason, next_step, piece in weaknesses:
            if piece:
                say("    ", *views.evidence_parts(piece))
            say("    ", (f"{reason[:1].upper()}{reason[1:]}.", "yellow"))
            say((f"    {next_step}", "dim"))
    for line in found.lines if files else found.lines[:_LINES_SHOWN]:
        say(
            (f"{line.file}:{line.line}", "dim"),
            f"  {line.text}",
            (only_if(line.is_false, "  (false already)"), "yellow"),
        )
    if found.verdict:
        say((found.verdict, "bold"))
    if found.lines:
        lines = count(
            len(found.lines), "line of instruction files has", "lines of instruction files have"
        )
        rest = only_if(
            len(found.lines) > _LINES_SHOWN and not files, "; name a file to list them all"
        )
        say(f"{lines} no evidence{rest}. An agent can write it: see `dim propose --help`.")
