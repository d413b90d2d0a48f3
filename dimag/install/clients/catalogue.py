"""Where each client looks for a project's MCP servers, hooks and skills, and what it expects."""

from collections.abc import Mapping
from typing import NamedTuple

from dimag.manifests.jsonc import Extra
from dimag.model.errors import DimError
from dimag.model.text import did_you_mean
from dimag.model.values import Json


class HookFile(NamedTuple):
    name: str
    events: Mapping[str, str]
    """Each with the matcher for its tools, if it needs one."""
    is_grouped: bool = True
    """Hooks stand in groups that share a matcher. Otherwise the file has a `version`."""
    timeout: int = 30
    names_type: bool = True


class Client(NamedTuple):
    title: str
    file: str
    servers_key: str
    next_step: str
    signs: tuple[str, ...]
    """Paths that show that a repository is used with it."""
    hooks: HookFile | None = None
    entry: Mapping[str, Json] = {}
    """What its entry for a server needs, besides the command."""
    settings: Mapping[str, Json] = {}
    """What dim needs at the top of its file, unless the user has chosen otherwise."""
    splits_command: bool = True
    folder_variable: str = ""
    """Stands for the project folder, where the client does not promise to start servers there."""
    skill: str = ".agents/skills/dimag/SKILL.md"
    rejects: tuple[Extra, ...] = ()


_LIKE_CLAUDE = dict.fromkeys(("SessionStart", "SubagentStart", "UserPromptSubmit", "Stop"), "")
# They say where the approvals, git's settings and the model for searching are.
_VARIABLES = [
    *("XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"),
    *("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"),
    *("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "VIRTUAL_ENV"),
]

CLIENTS = {
    "claude-code": Client(
        "Claude Code",
        ".mcp.json",
        "mcpServers",
        "start `claude` here, and approve the dimag server when it asks.",
        (".claude", "CLAUDE.md", ".mcp.json"),
        HookFile(
            ".claude/settings.json",
            _LIKE_CLAUDE | {"PostToolUse": "Read|Edit|MultiEdit|NotebookEdit|Write"},
        ),
        entry={"type": "stdio"},
        skill=".claude/skills/dimag/SKILL.md",
        rejects=(Extra.COMMENTS, Extra.TRAILING_COMMAS),
    ),
    "cursor": Client(
        "Cursor",
        ".cursor/mcp.json",
        "mcpServers",
        "open this folder in Cursor, and switch the dimag server on in its MCP settings.",
        (".cursor", ".cursorrules"),
        HookFile(
            ".cursor/hooks.json",
            {"sessionStart": "", "postToolUse": "Read|Write|Delete", "preCompact": "", "stop": ""},
            is_grouped=False,
            names_type=False,
        ),
        entry={"type": "stdio"},
        folder_variable="${workspaceFolder}",
    ),
    "codex": Client(
        "Codex",
        ".codex/config.toml",
        "mcp_servers",
        "start `codex` here, trust the project, and trust dim's hooks in `/hooks`.",
        (".codex", "AGENTS.override.md"),
        HookFile(
            ".codex/hooks.json",
            # It reads files through the shell.
            _LIKE_CLAUDE | {"PostToolUse": "apply_patch|Edit|Write|Bash", "PostCompact": ""},
        ),
        entry={"env_vars": _VARIABLES},
        # Its first turn would wait only a second for the server.
        settings={"mcp_optional_startup_grace_ms": 5000},
    ),
    "vscode": Client(
        "VS Code",
        ".vscode/mcp.json",
        "servers",
        "open this folder in VS Code, and start dimag from `MCP: List Servers`.",
        (".vscode", ".github/copilot-instructions.md", ".github/instructions", ".github/hooks"),
        HookFile(
            ".github/hooks/dimag.json",
            _LIKE_CLAUDE | {"PostToolUse": "", "PreCompact": ""},
            is_grouped=False,
        ),
        entry={"type": "stdio"},
    ),
    "gemini": Client(
        "Gemini CLI",
        ".gemini/settings.json",
        "mcpServers",
        "start `gemini` at the repository's root, and trust the folder when it asks.",
        (".gemini", "GEMINI.md"),
        HookFile(
            ".gemini/settings.json",
            {
                # PreCompress comes before every request. A matcher would also lose the real ones.
                **dict.fromkeys(("SessionStart", "BeforeAgent", "PreCompress", "AfterAgent"), ""),
                "AfterTool": "read_file|write_file|replace",
            },
            timeout=30_000,
        ),
        rejects=(Extra.TRAILING_COMMAS, Extra.MARK),
    ),
    "opencode": Client(
        "OpenCode",
        "opencode.json",
        "mcp",
        "start `opencode` here.",
        ("opencode.json", "opencode.jsonc", ".opencode"),
        entry={"type": "local"},
        splits_command=False,
    ),
}


def named(name: str) -> Client:
    if client := CLIENTS.get(name.lower()):
        return client
    guess = did_you_mean(name.lower(), list(CLIENTS))
    raise DimError(f"no such client '{name}'", f"{guess}Choose from {', '.join(CLIENTS)}.")
