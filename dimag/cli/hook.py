"""`dim hook`, which the shims call."""

import click

from dimag.cli.events import respond


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("event")
@click.argument("arguments", nargs=-1)
def hook(event: str, arguments: tuple[str, ...]) -> int:
    """Do what a hook's event calls for.

    \b
    Example:
      dim hook post-merge 0
    """
    return respond(event, arguments)
