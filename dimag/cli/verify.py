"""`dim verify`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from dimag.api import Evidence, json
from dimag.cli import views
from dimag.cli.options import complete_id, json_option, project, strict_option, trust_file_option
from dimag.cli.terminal import say, say_json
from dimag.model.text import visible
from dimag.verify.report import Progress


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
    with _progress_bar(deep and not quiet and sys.stderr.isatty()) as progress:
        report = here.verify(
            ids,
            deep=deep,
            fresh=fresh,
            jobs=jobs,
            shard=shard,
            trust_file=trust_file,
            progress=progress,
        )
    if as_json:
        say_json(json.of_report(report))
    else:
        for item in report.memories:
            if not quiet or item.before.status is not item.after.status:
                views.checked(item)
        if report.memories and not quiet:
            views.summary(report)
        elif not quiet:
            say(
                "No memories to verify"
                + (" in this shard." if shard[1] > 1 else ". `dim remember` adds one.")
            )
    return report.exit_code(strict=strict)


@contextmanager
def _progress_bar(wanted: bool) -> Iterator[Progress | None]:
    if not wanted:
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(20),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("cheap checks", total=None)

        def started(done: int, total: int, piece: Evidence) -> None:
            bar.update(task, completed=done, total=total, description=visible(piece.command)[:50])

        yield started
