"""The hooks through which Claude Code gets the brief, and the memories of a file that it edits."""

import re

from dimag.install.clients.config import ConfigFile

# Teammates without dim run this too. Any other status than 0 would show them an error at each
# edit, and 2 would block the edit. `cat` takes the input that nothing else has read.
COMMAND = "command -v dim >/dev/null && dim hook claude-code || cat >/dev/null; exit 0"

_RUNS_DIM = re.compile(r"""\bdim(?:ag)?["']?\s+hook\s+claude-code\b""")
_TIMEOUT_SECONDS = 30
# SessionStart has no matcher, so the brief comes back after /clear and after compaction.
_EVENTS = {"SessionStart": {}, "PreToolUse": {"matcher": "Edit|MultiEdit|NotebookEdit|Write"}}


def merge(config: ConfigFile) -> list[str]:
    """Add the hooks that are missing. One that the user has adapted is left as it is."""
    hook = {"type": "command", "command": COMMAND, "timeout": _TIMEOUT_SECONDS}
    for event, filters in _EVENTS.items():
        groups = len(config.get(("hooks", event), list) or ())
        commands = [line for group in range(groups) for line in _commands(config, event, group)]
        if not any(map(_RUNS_DIM.search, commands)):
            config.put(("hooks", event, groups), {**filters, "hooks": [hook]})
    if config.data.get("disableAllHooks") is True:
        return [f"`disableAllHooks` in {config.name} keeps dim's hooks from running."]
    return []


def _commands(config: ConfigFile, event: str, group: int) -> list[str]:
    keys = ("hooks", event, group, "hooks")
    lines = []
    for index in range(len(config.get(keys, list) or ())):
        command = config.get((*keys, index, "command"), str) or ""
        args = config.get((*keys, index, "args"), list) or ()
        lines.append(" ".join([command, *map(str, args)]))
    return lines
