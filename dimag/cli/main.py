"""The table of commands, and the parsing of a command line."""

from collections.abc import Sequence
from importlib import import_module

import click

from dimag import __version__
from dimag.cli import entry
from dimag.model.errors import DimError

# The summaries stand here so that `dim --help` imports no command. Each is: module, summary.
SECTIONS = {
    "Write": {
        "remember": ("write", "Store a claim with its evidence."),
        "import": ("transfer", "Bring in memories from a file."),
        "mine": ("mine", "Propose a failed approach for each revert in the history."),
        "update": ("write", "Change a memory's claim, evidence or scope."),
        "refute": ("write", "Mark a claim as known to be false."),
        "forget": ("write", "Hide memories."),
        "undo": ("log", "Take back a change, yours or a teammate's."),
        "purge": ("purge", "Erase a memory from history, here and for the team."),
        "pin": ("write", "Keep a memory's confidence from decaying."),
        "unpin": ("write", "Let a memory's confidence decay again."),
    },
    "Check": {
        "lint": ("lint", "Find the statements that have gone false."),
        "verify": ("verify", "Check the evidence, and mark what broke as stale."),
        "check": ("check", "Tell whether a change would make a memory stale."),
        "why": ("why", "Find the commit that broke a claim."),
        "audit": ("audit", "List the memories whose evidence is weak."),
        "review": ("review", "Decide on stale memories, conflicts and proposals."),
    },
    "Share": {
        "sync": ("sync", "Fetch, merge and publish memories now."),
        "trust": ("trust", "List, revoke and export approved commands."),
        "export": ("transfer", "Print the memories as records."),
    },
    "Read": {
        "recall": ("recall", "Search the memories."),
        "list": ("read", "List the memories."),
        "show": ("read", "Show one memory in full."),
        "log": ("log", "List the team's changes, newest first."),
        "history": ("history", "Show who changed or checked what, and when."),
        "status": ("status", "Sum up the memories, the queue and the hooks."),
        "report": ("report", "Show on one HTML page what is known and checked."),
    },
    "Agents": {
        "brief": ("brief", "Sum up what to know before touching some files."),
        "try": ("propose", "Try evidence without storing it."),
        "propose": ("propose", "Suggest a memory or an update, for a person to review."),
        "generate-context": ("context", "Keep a block of current memories in AGENTS.md."),
        "mcp": ("mcp", "Serve the memories to a coding agent over MCP."),
        "setup": ("setup", "Connect a coding agent to this repository's memories."),
    },
    "Set up": {
        "init": ("init", "Set this repository up."),
        "doctor": ("doctor", "Check the hooks, sync, ledger and store, and name remedies."),
        "uninstall": ("init", "Remove the hooks and settings; keep the memories."),
    },
}
_MODULES = {"hook": "hook"} | {
    name: module for commands in SECTIONS.values() for name, (module, _) in commands.items()
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"dimag.cli.{_MODULES[cmd_name]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not ctx.resilient_parsing:
            from dimag.model.text import did_you_mean

            guess = did_you_mean(args[0], list(_MODULES))
            raise DimError(f"no such command '{args[0]}'", f"{guess}`dim --help` lists them.")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:16}", text) for name, (_, text) in commands.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "-V", "--version", message="dim %(version)s")
def dim() -> None:
    """Verified memory for a codebase: claims with evidence, re-checked as the code moves.

    \b
    Example:
      dim lint
      dim init
      dim remember "The CLI has one entry point" -e PATH_EXISTS:src/main.py
      dim verify
    """


def run(args: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    return entry.guarded(lambda: _parse_and_run(args))


def _parse_and_run(args: Sequence[str]) -> int:
    try:
        status = dim.main(args or ["--help"], "dim", standalone_mode=False)
    except click.UsageError as error:
        # click would exit 2, which here means "stale".
        command = error.ctx.command_path if error.ctx else "dim"
        raise DimError(error.format_message(), f"See `{command} --help`.") from None
    except click.ClickException as error:
        raise DimError(error.format_message()) from None
    except click.Abort:
        raise KeyboardInterrupt from None
    return status if isinstance(status, int) else 0


main = entry.main
"""The `dim` script of an editable install made by release 0.1 calls this."""
