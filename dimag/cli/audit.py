"""`dim audit`."""

import click

from dimag.api import json
from dimag.cli import views
from dimag.cli.options import json_option, project
from dimag.cli.terminal import say, say_json


@click.command()
@json_option
def audit(as_json: bool) -> None:
    """List the memories whose evidence is weak.

    Evidence is tried on a copy with its inputs emptied and removed, and against its
    counter-examples. Only approved commands run. Nothing is recorded, and it exits 0.

    \b
    Example:
      dim audit
    """
    found = project().audit()
    if as_json:
        say_json(json.of_audit(found))
        return
    for memory, weaknesses in found.weak:
        say((memory.short_id, "dim"), f"  {memory.claim}")
        for _, reason, next_step, piece in weaknesses:
            if piece:
                say("    ", *views.evidence_parts(piece))
            say("    ", (f"{reason[:1].upper()}{reason[1:]}.", "yellow"))
            say((f"    {next_step}", "dim"))
    say((found.verdict, "bold"))
