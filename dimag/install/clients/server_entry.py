"""dim's entry among a client's MCP servers."""

import re
from typing import Any

from dimag.install.clients.catalogue import Client
from dimag.install.clients.config import ConfigFile

NAME = "dimag"

_STARTS_DIM = re.compile(r"""(?:^|[\s/"'])dim(?:ag)?["']?\s+mcp(?![\w-])""")
_ADDRESSES = ("url", "httpUrl", "serverUrl")


def merge(config: ConfigFile, client: Client) -> list[str]:
    """Add or mend the entry. Returns what the user should know about one that was there."""
    keys, wanted = (client.servers_key, NAME), _entry(client)
    present = config.get(keys, dict)
    if present is None:
        config.put(keys, wanted)
        return []
    if any(address in present for address in _ADDRESSES):
        raise config.refusal(keys, "is a remote server", "Rename or remove that entry")
    notes = []
    line, usual = _command_line(present), _command_line(wanted)
    if _STARTS_DIM.search(line):
        # Such as `uv run dim mcp`: whoever wrote that knows where their dim is.
        del wanted["command"], wanted["args"]
        if line not in (usual, "dim mcp"):
            notes.append(f"{config.name} starts dim in its own way, which is kept: `{line}`.")
    elif "command" in present:
        notes.append(f"in {config.name}, `{usual}` takes the place of another command.")
    for key, value in wanted.items():
        if present.get(key) != value:
            config.put((*keys, key), value)
    if present.get("enabled") is False or present.get("disabled") is True:
        notes.append(f"the {NAME} server is switched off in {config.name}, and stays so.")
    return notes


def _entry(client: Client) -> dict[str, Any]:
    transport = {"type": "stdio"} if client.names_transport else {}
    folder = ["--repo", client.folder_variable] if client.folder_variable else []
    return {**transport, "command": "dim", "args": ["mcp", *folder]}


def _command_line(entry: dict[str, Any]) -> str:
    """What the entry runs, or nothing if it could not run."""
    command, args = entry.get("command"), entry.get("args")
    if not args or not isinstance(args, list):
        return ""
    words = [command, *args]
    return " ".join(map(str, words)) if all(isinstance(word, str) for word in words) else ""
