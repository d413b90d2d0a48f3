"""`dim verify`."""

import sys

import click

from dimag.api import json
from dimag.cli import news, views
from dimag.cli.options import complete_id, json_option, project, strict_option, trust_file_option
from dimag.cli.progress import progress_bar
from dimag.cli.terminal import error, say, say_json


def _shard(ctx: click.Context, param: click.Parameter, text: str) -> tuple[int, int]:
    part, _, parts = text.partition("/")
    if not (part.isdecimal() and parts.isdecimal()):
        raise click.BadParameter("write it as I/N, such as 2/4")
    return int(part), int(parts)


@click.command()
@click.option("-d", "--deep", is_flag=True, help="Run TEST_RESULT and EXEC_TRACE too.")
@click.option(
    "-i", "--id", "ids", multiple=True, metavar="ID", shell_complete=complete_id, help="Only this."
)
@click.option("-q", "--quiet", is_flag=True, help="Print only changes of status.")
@click.option("--trust", is_flag=True, help="First ask about each unapproved command.")
@strict_option
@click.option("--require-memories", is_flag=True, help="Exit 3 if there are no memories at all.")
@click.option("--fresh", is_flag=True, help="Run every check, even where nothing changed.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Commands at once (deep default: 1)."
)
@trust_file_option
@click.option(
    "--shard", metavar="I/N", default="1/1", callback=_shard, help="Check the I-th of N parts."
)
@json_option
def verify(
    deep: bool,
    ids: tuple[str, ...],
    quiet: bool,
    trust: bool,
    strict: bool,
    require_memories: bool,
    fresh: bool,
    jobs: int | None,
    trust_file: str | None,
    shard: tuple[int, int],
    as_json: bool,
) -> int:
    """Check the evidence, and mark what broke as stale.

    Exits 0 if nothing checked is stale, 2 if something is, and 1 on an error.

    \b
    Example:
      dim verify
      dim verify --deep -i 3f2a
    """
    here = project()
    if trust:
        from dimag.cli.trust_prompt import ask

        ask(here, ids, sys.stderr if as_json else sys.stdout)
    if quiet and not (as_json or ids or deep or fresh or trust_file or shard != (1, 1)):
        swept = news.verify_quietly(jobs)
        return (
            _none_here() if require_memories and swept.is_empty else swept.exit_code(strict=strict)
        )
    with progress_bar(wanted=deep and not quiet) as show:
        report = here.verify(
            ids,
            deep=deep,
            fresh=fresh,
            jobs=jobs,
            shard=shard,
            trust_file=trust_file,
            progress=lambda done, total, piece: show(done, total, piece.command),
        )
    if as_json:
        say_json(json.of_report(report))
    elif quiet:
        news.show_changes(report)
    elif report.memories:
        for item in (item for item in report.memories if item.presence.applies):
            views.checked(item)
        views.summary(report)
    else:
        why = " in this shard." if shard[1] > 1 else ". `dim remember` adds one."
        say(f"No memories to verify{why}")
    if require_memories and not (report.memories or here.memories()):
        return _none_here()
    return report.exit_code(strict=strict)


def _none_here() -> int:
    error(
        "this clone has no memories",
        "`dim init` fetches them. A fork has none until `refs/dimag/*` is pushed to it.",
    )
    return 3
