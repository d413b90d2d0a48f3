"""`dim generate-context`."""

from contextlib import closing

import click

from dimag.api import json
from dimag.cli.options import json_option, project
from dimag.cli.terminal import say, say_json
from dimag.git.repository import Repository
from dimag.recall.context_file import default_file


@click.command("generate-context")
@click.argument("file", required=False, type=click.Path(dir_okay=False))
@click.option("--check", is_flag=True, help="Write nothing; exit 2 if the block is out of date.")
@json_option
def generate_context(file: str | None, check: bool, as_json: bool) -> int:
    """Keep a block of current memories in AGENTS.md.

    For tools without MCP. Everything outside the block stays as it is, and no hook ever writes it.

    \b
    Example:
      dim generate-context CLAUDE.md
    """
    outdated = project().generate_context(file, write=not check)
    with closing(Repository(None, offline=True)) as repo:
        name = file or default_file(repo.root).name
    if as_json:
        say_json(json.versioned(file=name, outdated=outdated, written=outdated and not check))
    elif not outdated:
        say(f"{name} is up to date.")
    elif check:
        say(f"{name} is out of date. Run this again without --check to update it.")
    else:
        say(f"Updated {name}.")
    return 2 if check and outdated else 0
