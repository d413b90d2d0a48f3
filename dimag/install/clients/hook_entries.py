"""dim's entries among a client's hooks."""

import re
from collections.abc import Iterator

from dimag.install.clients.catalogue import HookFile
from dimag.install.clients.config import ConfigFile, Keys
from dimag.model.values import Json

_SEPARATOR = re.compile(r"[;|\n]|(?<![<>])&(?!>)")
# Steps that only find dim, or keep its absence quiet.
_PLUMBING = re.compile(
    r"""(?:if|then|else)?\s*(?:(?:command -v|which|type|cd|export|exit)\s.*"""
    r"""|(?:\.|source)\s.*/activate["']?|cat\s*>\s*/dev/null|true|:|fi|)"""
)


def command(client: str) -> str:
    # Teammates without dim run this too. Any other status than 0 would show them an error at each
    # edit, and 2 would block the edit. `cat` takes the input that nothing else has read.
    return f"command -v dim >/dev/null && dim hook {client} || cat >/dev/null; exit 0"


def merge(config: ConfigFile, client: str, file: HookFile) -> list[str]:
    """Add the hooks that are missing. One that the user has adapted is left.

    It is the model for the others, unless it also does something else.
    """
    present = list(_ours(config, client, file))
    adapted = (it for _, it in present if it != command(client) and _only_launches(it, client))
    line = next(adapted, command(client))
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
    notes = []
    for keys, line in reversed(present):
        if _only_launches(line, client):
            _remove(config, keys)
        else:
            notes.append(
                f"the {keys[1]} hook in {config.name} does more than start dim, so it stays. "
                f"Take dim out of it by hand: `{line}`."
            )
    if present and not file.is_grouped and list(config.data) == ["version"]:
        config.remove(("version",))
    return notes


def _runs_dim(line: str, client: str) -> bool:
    return bool(re.search(rf"""\bdim(?:ag)?["']?\s+hook\s+{client}\b""", line))


def _only_launches(line: str, client: str) -> bool:
    steps = (step.strip(" \t{}()") for step in _SEPARATOR.split(line))
    return all(_runs_dim(step, client) or _PLUMBING.fullmatch(step) for step in steps)


def _remove(config: ConfigFile, keys: Keys) -> None:
    is_grouped = keys[3:4] == ("hooks",)
    is_alone = is_grouped and len(config.get(keys[:4], list) or ()) == 1
    config.prune(keys[:3] if is_alone else keys)


def _ours(config: ConfigFile, client: str, file: HookFile) -> Iterator[tuple[Keys, str]]:
    """The place and the command line of each hook that runs dim for this client."""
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
            if _runs_dim(line := " ".join(map(str, words)), client):
                yield keys, line


def _items(config: ConfigFile, keys: Keys) -> list[Keys]:
    return [(*keys, index) for index in range(len(config.get(keys, list) or ()))]
