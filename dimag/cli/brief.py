"""`dim brief`."""

import click

from dimag.api import json
from dimag.cli.options import json_option, paths_option, project
from dimag.cli.terminal import say, say_json


@click.command()
@paths_option
@click.option(
    "--task", default="", metavar="TEXT", help="What you are about to do, in plain words."
)
@click.option(
    "--max-tokens", type=click.IntRange(20), default=1200, metavar="N", help="Default: 1200."
)
@json_option
def brief(paths: tuple[str, ...], task: str, max_tokens: int, as_json: bool) -> None:
    """Sum up what to know before touching some files.

    Guardrails come first, then what is in scope for the given or changed files, then stale
    warnings. Cheap evidence is checked again first. If not everything fits, what is most relevant
    to the task or the files stays.

    \b
    Example:
      dim brief -p src/money.py
      dim brief --task "add partial refunds"
    """
    found = project().brief(paths, max_tokens=max_tokens, task=task)
    if as_json:
        say_json(json.of_brief(found))
        return
    for line in (found.text or "No memory is in scope.").split("\n"):
        say(line)
