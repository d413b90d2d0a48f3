"""`dim brief`."""

import click

from dimag.api import json
from dimag.cli.options import json_option, paths_option, project
from dimag.cli.terminal import say, say_json


@click.command()
@paths_option
@click.option(
    "--max-tokens", type=click.IntRange(20), default=1200, metavar="N", help="Default: 1200."
)
@json_option
def brief(paths: tuple[str, ...], max_tokens: int, as_json: bool) -> None:
    """Sum up what to know before touching some files.

    Guardrails come first, then what is in scope for the given or changed files, then stale
    warnings. Cheap evidence is checked again first.

    \b
    Example:
      dim brief -p src/money.py
    """
    found = project().brief(paths, max_tokens=max_tokens)
    if as_json:
        say_json(json.of_brief(found))
        return
    for line in (found.text or "No memory is in scope.").split("\n"):
        say(line)
