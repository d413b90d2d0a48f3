"""`dim recall`."""

import click

from dimag.api import json
from dimag.cli import views
from dimag.cli.options import json_option, kind_option, paths_option, project
from dimag.cli.terminal import say, say_json
from dimag.model.text import only_if
from dimag.recall.prose import MAX_CAVEAT, caveat


@click.command()
@click.argument("words", nargs=-1)
@paths_option
@kind_option
@click.option("-n", "--limit", type=click.IntRange(1), default=10, metavar="N", help="Default: 10.")
@click.option(
    "--max-tokens", type=click.IntRange(1), metavar="N", help="Leave out what exceeds this."
)
@click.option("--all", "refuted", is_flag=True, help="Include refuted memories.")
@json_option
def recall(
    words: tuple[str, ...],
    paths: tuple[str, ...],
    kind: str | None,
    limit: int,
    max_tokens: int | None,
    refuted: bool,
    as_json: bool,
) -> None:
    """Search the memories.

    More matching words rank higher, and a query with no good answer gets none. After
    `dim init --semantic`, meaning counts too. Cheap evidence is checked again first, and what is
    stale comes last.

    \b
    Example:
      dim recall database connection
      dim recall -p src/money.py -k guardrail
    """
    found = project().recall(
        " ".join(words), paths=paths, kind=kind, limit=limit, max_tokens=max_tokens, refuted=refuted
    )
    if as_json:
        say_json(json.of_memories(found))
        return
    for item in found:
        views.headline(item, for_agents=True)
        if warning := caveat(item):
            say((f"          {warning[:MAX_CAVEAT]}", "yellow"))
    if not found:
        say("No memory matches" + only_if(max_tokens, " within that budget") + ".")
