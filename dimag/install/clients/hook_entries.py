"""dim's entries among a client's hooks."""

import re
from collections.abc import Iterator

from dimag.install.clients.catalogue import HookFile
from dimag.install.clients.config import ConfigFile, Keys
from dimag.model.values import Json


def command(client: str) -> str:
    # Teammates without dim run this too. Any other status than 0 would show them an error at each
    # edit, and 2 would block the edit. `cat` takes the input that nothing else has read.
    return f"command -v dim >/dev/null && dim hook {client} || cat >/dev/null; exit 0"


def merge(config: ConfigFile, client: str, file: HookFile) -> list[str]:
    """Add the hooks that are missing. One that the user has adapted is left, and is the model."""
    present = list(_ours(config, client, file))
    line = next((it for _, it in present if it != command(client)), command(client))
    for keys, it in reversed(present):
        if keys[1] not in file.events and it == command(client):
            _remove(config, keys)  # An earlier release used that event.
    if not file.is_grouped and "version" not in config.data:
        config.put(("version",), 1)
    for event, matcher in file.events.items():
        if not any(keys[1] == event for keys, _ in present):
            hook: dict[str, Json] = {"type": "command"} if file.names_type else {}
            hook |= {"command": line, "timeout": file.timeout}
            filters = {"matcher": matcher} if matcher else {}
            place = ("hooks", event, len(config.get(("hooks", event), list) or ()))
            config.put(place, {**filters, "hooks": [hook]} if file.is_grouped else hook | filters)
    if config.data.get("disableAllHooks") is True:
        return [f"`disableAllHooks` in {config.name} keeps dim's hooks from running."]
    return []


def remove(config: ConfigFile, client: str, file: HookFile) -> list[str]:
    present = list(_ours(config, client, file))
    for keys, _ in reversed(present):
        _remove(config, keys)
    if present and not file.is_grouped and list(config.data) == ["version"]:
        config.remove(("version",))
    return []


def _remove(config: ConfigFile, keys: Keys) -> None:
    is_grouped = keys[3:4] == ("hooks",)
    is_alone = is_grouped and len(config.get(keys[:4], list) or ()) == 1
    config.prune(keys[:3] if is_alone else keys)


def _ours(config: ConfigFile, client: str, file: HookFile) -> Iterator[tuple[Keys, str]]:
    """The place and the command line of each hook that runs dim for this client."""
    runs_dim = re.compile(rf"""\bdim(?:ag)?["']?\s+hook\s+{client}\b""")
    for event, listed in (config.get(("hooks",), dict) or {}).items():
        if event not in file.events and not isinstance(listed, list):
            continue  # Gemini CLI has had settings there too.
        places = _items(config, ("hooks", event))
        if event not in file.events:
            places = [it for it in places if isinstance(listed[it[-1]], dict)]
        if file.is_grouped:
            places = [it for group in places for it in _items(config, (*group, "hooks"))]
        for keys in places:
            words = [
                config.get((*keys, "command"), str) or "",
                *(config.get((*keys, "args"), list) or ()),
            ]
            if runs_dim.search(line := " ".join(map(str, words))):
                yield keys, line


def _items(config: ConfigFile, keys: Keys) -> list[Keys]:
    return [(*keys, index) for index in range(len(config.get(keys, list) or ()))]
