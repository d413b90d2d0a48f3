"""`dim sync`."""

import click

from dimag.api import json
from dimag.cli import terminal
from dimag.cli.options import json_option, project
from dimag.model.text import memories


@click.command()
@click.option("--no-push", is_flag=True, help="Only fetch and merge.")
@click.option("--allow-unrelated", is_flag=True, help="Even if the remote has another project.")
@json_option
def sync(no_push: bool, allow_unrelated: bool, as_json: bool) -> int:
    """Fetch, merge and publish memories now.

    `git fetch` and `git push` do the same along the way. Your branches are not touched.

    \b
    Example:
      dim sync
    """
    here = project()
    exchanges, news = here.sync(push=not no_push, allow_unrelated=allow_unrelated), here.news()
    if as_json:
        terminal.say_json(
            json.versioned(remotes=[done._asdict() for done in exchanges], news=news or None)
        )
    for done in exchanges:
        if done.problem:
            terminal.error(f"{done.problem}. Nothing is lost; run `dim sync` again later.")
        elif not as_json:
            sent = "" if no_push else f", sent {done.sent}"
            terminal.say(f"{done.remote}: received {memories(done.received)}{sent}.")
    if news and not as_json:
        terminal.say(f"{news}.")
    return int(any(done.problem for done in exchanges))
