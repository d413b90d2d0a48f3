"""`dim mcp`."""

import os
import signal
from importlib.util import find_spec

import click

from dimag.api import DimError, Project
from dimag.cli import terminal


@click.command()
@click.option(
    "--repo", type=click.Path(exists=True, file_okay=False), help="Default: the current folder."
)
@click.option("--text-only", is_flag=True, help="Answer without JSON, within the token budget.")
def mcp(repo: str | None, text_only: bool) -> None:
    """Serve the memories to a coding agent over MCP.

    It speaks on stdin and stdout, and is started by the agent; `dim setup` arranges that.

    \b
    Example:
      dim mcp --repo ~/code/shop
    """
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise DimError(
            "the MCP SDK, version 2, is not installed",
            "Run `pip install '.[mcp]'` in your clone of dimag.",
        )
    from dimag.mcp.server import build

    # stdout belongs to the protocol, so warnings go to stderr without touching it.
    server = build(lambda: Project(repo, warn=terminal.log), text_only=text_only)

    def leave(number: int, _: object) -> None:
        server.calls.end_all()
        os._exit(128 + number)  # The thread that reads stdin would keep the process alive.

    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, leave)
    try:
        server.run()
    finally:
        server.calls.end_all()
