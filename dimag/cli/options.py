"""Options and arguments that several commands take."""

import click

from dimag.api import Kind, Project
from dimag.cli import terminal


def project() -> Project:
    return Project(warn=terminal.warn)


def complete_id(ctx: click.Context, param: click.Parameter, typed: str) -> list[object]:
    from click.shell_completion import CompletionItem

    from dimag.model.errors import DimError
    from dimag.model.text import visible

    try:
        memories = [assessed.memory for assessed in Project(warn=lambda _: None).memories()]
    except DimError:
        return []
    return [
        CompletionItem(max(memory.short_id, typed, key=len), help=visible(memory.claim)[:60])
        for memory in memories
        if memory.id.startswith(typed)
    ]


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
strict_option = click.option(
    "--strict", is_flag=True, help="Exit 3 if evidence was UNKNOWN, or not allowed to run."
)
trust_file_option = click.option(
    "--trust-file",
    type=click.Path(exists=True, dir_okay=False),
    help="Also run the commands listed here (for CI).",
)
paths_option = click.option(
    "-p", "--path", "paths", multiple=True, type=click.Path(), help="A file or folder of interest."
)
force_option = click.option("--force", is_flag=True, help="Even if it looks like a credential.")
id_argument = click.argument("memory_id", metavar="ID", shell_complete=complete_id)
kind_option = click.option(
    "-k",
    "--kind",
    metavar="KIND",
    shell_complete=lambda ctx, param, typed: [
        k.lower() for k in Kind if k.startswith(typed.upper())
    ],
    help="DECISION, CONVENTION, GOTCHA, FAILED_APPROACH, ARCHITECTURE, INVARIANT, TODO_CONTEXT, "
    "GUARDRAIL or SKILL.",
)
