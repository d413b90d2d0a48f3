"""`dim lint`."""

import os
from urllib.parse import quote

import click

from dimag import __version__
from dimag.api import json
from dimag.cli import terminal
from dimag.cli.github import annotate
from dimag.cli.left_out import LeftOutFiles
from dimag.cli.options import json_option
from dimag.cli.progress import progress_bar
from dimag.cli.terminal import say
from dimag.instructions.lint import LintFinding, LintReport
from dimag.instructions.results import Verdict
from dimag.model.text import count

_LEVELS = {Verdict.STALE: "error", Verdict.MISSING: "warning"}
_COLOURS = {Verdict.STALE: "red", Verdict.MISSING: "yellow"}


@click.command()
@click.argument(
    "files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, dir_okay=False)
)
@click.option("--fix", is_flag=True, help="Rewrite the details that have one right answer.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option("--base", metavar="REV", help="Only what this branch has caused since it left REV.")
@click.option("--strict", is_flag=True, help="Exit 3 if something is missing.")
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "github", "sarif"]), default="text"
)
@json_option
def lint(
    files: tuple[str, ...],
    fix: bool,
    diff: bool,
    base: str | None,
    strict: bool,
    style: str,
    as_json: bool,
) -> int:
    """Find the statements that have gone false.

    It checks the paths, names, versions, commands and values in AGENTS.md, CLAUDE.md and the
    like, or in any Markdown FILE. One that matched the code when it was written, and does not
    now, is stale, and makes it exit 2. It needs no set-up and runs nothing.

    \b
    Example:
      dim lint
      dim lint README.md --fix
    """
    heard = LeftOutFiles()
    with progress_bar() as show:
        report = heard.project.lint(
            files, base=base, fix=fix and not diff, diff=diff, progress=show
        )
    if not (report.files or files):
        heard.refuse_if_any()
    if as_json or style == "json":
        terminal.say_json(json.of_lint(report))
    elif style == "sarif":
        terminal.say_json(_sarif(report))
    elif diff:
        terminal.write_diff(report.diff)
        terminal.aside(report.verdict)
    elif report.files:
        (_as_annotations if style == "github" else _as_text)(report)
        say(report.verdict)
    else:
        say("Found no AGENTS.md, CLAUDE.md or the like. `dim lint FILE` reads any Markdown file.")
    for note in report.notes:
        terminal.note(note)
    return report.exit_code(strict=strict)


def _as_text(report: LintReport) -> None:
    places = {it: f"{it.file}:{it.line}:{it.column}" for it in (*report.fixed, *report.findings)}
    width = min(max(map(len, places.values()), default=0), 40)
    for it in report.fixed:
        say(f"{places[it]:{width}}  ", (f"{'fixed':9}", "green"), f"{it.text} → {it.fix}")
    for it in report.findings:
        say(f"{places[it]:{width}}  ", (f"{it.level:9}", _COLOURS[it.level]), it.message)
    if report.fixed:
        say(f"Fixed {count(len(report.fixed), 'detail')}.")


def _as_annotations(report: LintReport) -> None:
    for it in report.findings:
        place = {"file": it.file, "line": str(it.line), "col": str(it.column)}
        annotate(_LEVELS[it.level], it.message, **place, title=f"{it.level} {it.kind}")


def _sarif(report: LintReport) -> json.Object:
    rules = [
        {"id": kind, "shortDescription": {"text": f"A {kind} that the code does not bear out"}}
        for kind in sorted({finding.kind for finding in report.findings})
    ]
    run = {
        "tool": {"driver": {"name": "dim lint", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding) for finding in report.findings],
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _result(finding: LintFinding) -> json.Object:
    file = {"uri": quote(os.fsencode(finding.file))}
    region = {"startLine": finding.line, "startColumn": finding.column}
    if is_as_written := finding.written == finding.text:
        region["endColumn"] = finding.column + len(finding.written)
    result: json.Object = {
        "ruleId": finding.kind,
        "level": _LEVELS[finding.level],
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
    }
    if finding.fix and is_as_written:
        change = {"deletedRegion": region, "insertedContent": {"text": finding.fix}}
        result["fixes"] = [
            {"artifactChanges": [{"artifactLocation": file, "replacements": [change]}]}
        ]
    return result
