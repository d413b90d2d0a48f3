"""`dim import` and `dim export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dimag import disk
from dimag.api import json
from dimag.cli import terminal
from dimag.cli.left_out import LeftOutFiles
from dimag.cli.options import force_option, json_option, project
from dimag.cli.progress import progress_bar
from dimag.cli.terminal import say
from dimag.importers.record_files import FORMATS, format_of
from dimag.markdown.files import is_markdown
from dimag.model.errors import DimError
from dimag.model.text import count, memories, only_if
from dimag.model.values import short

if TYPE_CHECKING:
    from dimag.importers.markdown import ImportedMarkdown
    from dimag.importers.records import Imported
    from dimag.model.memory import Memory

_MAX_DROPPED = 10
_MAX_RECORD_BYTES = 64 << 20


@click.command("import")
@click.argument(
    "files",
    metavar="[FILE]...",
    nargs=-1,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
)
@click.option("--trust-commands", is_flag=True, help="Approve the file's commands on this machine.")
@force_option
@json_option
def import_file(files: tuple[str, ...], trust_commands: bool, force: bool, as_json: bool) -> None:
    """Bring in memories from a file.

    Each rule of a Markdown file becomes a proposal, with evidence for the details that
    `dim lint` checks. Without FILE it finds AGENTS.md, CLAUDE.md, editors' rule files and decision
    records.

    Any other FILE holds records as YAML, JSON or JSON Lines: claim, kind, paths, symbols, and
    evidence as TYPE:payload strings. Only the claim is required. Each file is all or nothing.

    Both are safe to repeat.

    \b
    Example:
      dim import
      dim import AGENTS.md
      dim import memories.yaml
    """
    markdown = [file for file in files if is_markdown(file)]
    records = [file for file in dict.fromkeys(files) if not is_markdown(file)]
    report: json.Object = {"added": [], "known": 0}
    for file in records:
        imported = project().import_records(
            _content(file), file, trust_commands=trust_commands, force=force
        )
        report["added"] += map(json.of_memory, imported.added)
        report["known"] += imported.known
        if not as_json:
            origin = only_if(len(files) > 1, f" from {file}")
            known = only_if(imported.known, f"; {imported.known} here already")
            say(f"Imported {memories(len(imported.added))}{origin}{known}.")
        _advise(imported, trusted=trust_commands)
    if markdown or not files:
        heard = LeftOutFiles()
        with progress_bar() as show:
            done = heard.project.import_markdown(markdown, progress=show)
        if not (done.files or files):
            heard.refuse_if_any()
        report |= {
            "known": report["known"] + done.known,
            "files": done.files,
            "proposed": [json.of_memory(memory) for memory in done.proposed],
            "dead": [reference._asdict() for reference in done.dead],
            "dropped": [json.of_memory(memory) for memory in done.dropped],
            "carried": [json.of_memory(memory) for memory in done.carried],
            "extended": done.extended,
            "unmatched": done.unmatched,
            "checks": [json.of_memory(memory) for memory in done.checks],
        }
        if not as_json:
            _report(done, was_named=bool(files))
    if as_json:
        terminal.say_json(json.versioned(**report))


def _content(file: str) -> bytes:
    with click.open_file(file, "rb") as stream:
        content: bytes = stream.read(_MAX_RECORD_BYTES + 1)
    if len(content) > _MAX_RECORD_BYTES:
        name = "standard input" if file == "-" else file
        raise DimError(f"{name} is larger than {_MAX_RECORD_BYTES >> 20} MiB", "Split it up.")
    return content


def _advise(imported: Imported, *, trusted: bool) -> None:
    if ids := ", ".join(map(short, imported.differing)):
        terminal.note(f"an import only adds, so these stay changed, forgotten or purged: {ids}")
    if not trusted and any(piece.is_command for m in imported.added for piece in m.evidence):
        terminal.note("imported commands are not approved; read them with `dim verify --trust`")


def _report(done: ImportedMarkdown, *, was_named: bool) -> None:
    if not done.files and not was_named:
        say("Found no AGENTS.md, CLAUDE.md or the like. `dim import FILE` reads any Markdown file.")
        return
    origin = ", ".join(done.files) if 0 < len(done.files) <= 3 else count(len(done.files), "file")
    backed = sum(bool(memory.evidence) for memory in done.proposed)
    say(
        f"Proposed {count(len(done.proposed), 'rule')} from {origin}"
        + only_if(done.proposed, f", {backed} with evidence")
        + only_if(done.known, f"; {done.known} seen before")
        + "."
    )
    if done.dead:
        say((f"{count(len(done.dead), 'reference is', 'references are')} already dead:", "yellow"))
    for reference in done.dead:
        say(
            (f"  {reference.file}:{reference.line}", "dim"),
            f"  {reference.message}",
        )
    if done.unmatched:
        details = count(done.unmatched, "detail has", "details have")
        say(f"{details} never matched the code, and got no evidence. `dim lint` says which.")
    if done.carried:
        say(f"{count(len(done.carried), 'reworded rule')} kept what had been added to the old one.")
    if done.extended:
        say(f"{count(done.extended, 'rule')} imported before got new evidence.")
    if done.checks:
        say(
            f"Proposed {count(len(done.checks), 'check')} for what rules forbid, for you to choose."
        )
    if done.dropped:
        _report_dropped(done.dropped)
    if done.proposed or done.checks:
        say("Next: `dim review`")


def _report_dropped(dropped: list[Memory]) -> None:
    rules = count(
        len(dropped),
        "imported rule is no longer in its file",
        "imported rules are no longer in their files",
    )
    say((f"{rules}:", "yellow"))
    for memory in dropped[:_MAX_DROPPED]:
        say((f"  {memory.short_id}", "dim"), f"  {' '.join(memory.claim.split())}")
    if len(dropped) > _MAX_DROPPED:
        say(f"  and {len(dropped) - _MAX_DROPPED} more, which --json lists")
    say("Unless someone added to one, it no longer applies, and `dim review` offers to forget it.")


@click.command()
@click.option("-f", "--format", "file_format", type=click.Choice(FORMATS, case_sensitive=False))
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write to this file.")
@json_option
def export(file_format: str | None, output: str | None, as_json: bool) -> None:
    """Print the memories as records.

    The format follows the output file's name, and is otherwise YAML. `dim import` reads it back.

    \b
    Example:
      dim export -o memories.jsonl
    """
    chosen = file_format or ("json" if as_json else format_of(output or "") or "yaml")
    text = project().export(chosen)
    if output in (None, "-"):
        terminal.write_file(text)
    else:
        disk.replace(Path(output or ""), text.encode())
