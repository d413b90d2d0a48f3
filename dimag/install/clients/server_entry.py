"""dim's entry among a client's MCP servers."""

import re
from typing import Any

from dimag.install.clients.catalogue import Client
from dimag.install.clients.config import ConfigFile

NAME = "dimag"
_TEXT_ONLY = "--text-only"
_STARTS_DIM = re.compile(r"""(?:^|[\s/"'])dim(?:ag)?["']?\s+mcp(?![\w-])""")
_ADDRESSES = ("url", "httpUrl", "serverUrl")


def merge(config: ConfigFile, client: Client) -> list[str]:
    """Add or mend the entry. Returns what the user should know about one that was there."""
    keys, wanted = (client.servers_key, NAME), _entry(client)
    present = config.get(keys, dict)
    if present and any(address in present for address in _ADDRESSES):
        raise config.refusal(keys, "is a remote server", "Rename or remove that entry")
    notes = [] if present is None else _mend(config, client, present, wanted)
    if present is None:
        config.put(keys, wanted)
    for key, value in client.settings.items():
        if key not in config.data:
            config.put((key,), value)
    return notes


def remove(config: ConfigFile, client: Client) -> list[str]:
    keys = (client.servers_key, NAME)
    if (present := config.get(keys, dict)) is None:
        return []
    if not _STARTS_DIM.search(_command_line(present)):
        return [f"the {NAME} entry in {config.name} does not start dim, so it stays."]
    config.prune(keys)
    for key, value in client.settings.items():
        if config.data.get(key) == value:
            config.remove((key,))
    return []


def _mend(
    config: ConfigFile, client: Client, present: dict[str, Any], wanted: dict[str, Any]
) -> list[str]:
    notes = []
    line, usual = _command_line(present), _command_line(wanted)
    earlier = (usual, usual.removesuffix(f" {_TEXT_ONLY}"), "dim mcp")
    if _STARTS_DIM.search(line) and line not in earlier:
        # Such as `uv run dim mcp`: whoever wrote that knows where their dim is.
        wanted = {key: value for key, value in wanted.items() if key not in ("command", "args")}
        advice = "" if _TEXT_ONLY in line else f" With {_TEXT_ONLY}, its answers cost less."
        notes.append(f"{config.name} starts dim in its own way, which is kept: `{line}`.{advice}")
    elif "command" in present and line not in earlier:
        notes.append(f"in {config.name}, `{usual}` takes the place of another command.")
    for key, value in wanted.items():
        if isinstance(client.entry.get(key), list) and isinstance(own := present.get(key), list):
            value = [*own, *(it for it in value if it not in own)]
        if present.get(key) != value:
            config.put((client.servers_key, NAME, key), value)
    if present.get("enabled") is False or present.get("disabled") is True:
        notes.append(f"the {NAME} server is switched off in {config.name}, and stays so.")
    return notes


def _entry(client: Client) -> dict[str, Any]:
    folder = ["--repo", client.folder_variable] if client.folder_variable else []
    args = ["mcp", *folder, _TEXT_ONLY]
    start = (
        {"command": "dim", "args": args} if client.splits_command else {"command": ["dim", *args]}
    )
    first = {key: value for key, value in client.entry.items() if key == "type"}
    return {**first, **start, **client.entry}


def _command_line(entry: dict[str, Any]) -> str:
    """What the entry runs, or nothing if it could not run."""
    command, args = entry.get("command"), entry.get("args")
    words = (
        command if isinstance(command, list) else [command, *args] if isinstance(args, list) else []
    )
    return (
        " ".join(map(str, words))
        if len(words) > 1 and all(isinstance(it, str) for it in words)
        else ""
    )
