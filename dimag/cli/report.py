"""`dim report`."""

import webbrowser

import click

from dimag.api import json
from dimag.cli import terminal
from dimag.cli.options import json_option, project, trust_file_option
from dimag.cli.progress import progress_bar
from dimag.cli.terminal import say
from dimag.model.text import count, only_if


@click.command()
@click.option(
    "-o", "--output", "file", type=click.Path(), help="Write it here, and not under the git dir."
)
@click.option("--open", "opens", is_flag=True, help="Open it in your browser.")
@click.option("--with-output", is_flag=True, help="Include what commands printed.")
@click.option("-d", "--deep", is_flag=True, help="Run TEST_RESULT and EXEC_TRACE too.")
@trust_file_option
@json_option
def report(
    file: str | None,
    opens: bool,
    with_output: bool,
    deep: bool,
    trust_file: str | None,
    as_json: bool,
) -> None:
    """Show on one HTML page what is known and checked.

    It covers the instruction files and the memories, needs no set-up, and changes no memory.
    The page works offline, so it can be attached to a CI run.

    \b
    Example:
      dim report --open
      dim report -o report.html
    """
    if file in ("-", ""):
        raise click.BadParameter("name a file, such as report.html", param_hint="--output")
    with progress_bar() as show:
        saved = project().report(
            file, deep=deep, with_output=with_output, trust_file=trust_file, progress=show
        )
    if as_json:
        terminal.say_json(json.of_saved_report(saved))
    else:
        listed = ", ".join(
            f"{number} {health}" for health, number in saved.counts.items() if number
        )
        say(count(sum(saved.counts.values()), "claim"), only_if(listed, f": {listed}"), ".")
        say(f"Wrote {saved.file}")
    for note in saved.notes:
        terminal.note(note)
    if opens and not webbrowser.open(saved.file.absolute().as_uri()):
        terminal.warn("no browser could be started. Open the file yourself, or set BROWSER")
