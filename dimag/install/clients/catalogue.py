"""Where each client looks for a project's MCP servers, and what it expects there."""

from typing import NamedTuple

from dimag.manifests.jsonc import Extra
from dimag.model.errors import DimError
from dimag.model.text import did_you_mean


class Client(NamedTuple):
    title: str
    file: str
    servers_key: str
    next_step: str
    names_transport: bool = True
    folder_variable: str = ""
    """Stands for the project folder, where the client does not promise to start servers there."""
    hooks_file: str = ""
    rejects: tuple[Extra, ...] = ()


CLIENTS = {
    "claude-code": Client(
        "Claude Code",
        ".mcp.json",
        "mcpServers",
        "start `claude` here, and approve the dimag server when it asks.",
        hooks_file=".claude/settings.json",
        rejects=(Extra.COMMENTS, Extra.TRAILING_COMMAS),
    ),
    "cursor": Client(
        "Cursor",
        ".cursor/mcp.json",
        "mcpServers",
        "open this folder in Cursor, and switch the dimag server on in its MCP settings.",
        folder_variable="${workspaceFolder}",
    ),
    "codex": Client(
        "Codex",
        ".codex/config.toml",
        "mcp_servers",
        "start `codex` here, and trust the project; until then it ignores the file.",
        names_transport=False,
    ),
    "vscode": Client(
        "VS Code",
        ".vscode/mcp.json",
        "servers",
        "open this folder in VS Code, and start dimag from `MCP: List Servers`.",
    ),
    "gemini": Client(
        "Gemini CLI",
        ".gemini/settings.json",
        "mcpServers",
        "start `gemini` at the repository's root, and trust the folder when it asks.",
        names_transport=False,
        rejects=(Extra.TRAILING_COMMAS, Extra.MARK),
    ),
}


def named(name: str) -> Client:
    if client := CLIENTS.get(name.lower()):
        return client
    guess = did_you_mean(name.lower(), list(CLIENTS))
    raise DimError(f"no such client '{name}'", f"{guess}Choose from {', '.join(CLIENTS)}.")
