"""Connecting one client: plan every file, and only then write."""

import os
import shutil
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from dimag import disk
from dimag.install.clients import catalogue, claude_hooks, files, server_entry
from dimag.install.clients.catalogue import Client
from dimag.install.clients.config import ConfigFile
from dimag.install.clients.files import FileChange
from dimag.model.errors import DimError


class Connection(NamedTuple):
    client: str
    files: list[FileChange]
    notes: list[str]
    next_step: str


def connect(root: Path, name: str, *, dry_run: bool) -> Connection:
    client = catalogue.named(name)
    if _shares_its_file(root, client):
        client = client._replace(folder_variable="")  # The other client would not expand it.
    merges: dict[str, Callable[[ConfigFile], list[str]]] = {
        client.file: lambda config: server_entry.merge(config, client)
    }
    if client.hooks_file:
        merges[client.hooks_file] = claude_hooks.merge
    changes, notes = [], []
    planned: dict[Path, str] = {}  # By real path, as one name may be a link to the other.
    for file, merge in merges.items():
        target = _real(root / file)
        before = planned.get(target) or files.read(root, file)
        config = files.parse(file, before)
        notes += [*merge(config), *_unreadable(config, client)]
        if not target.is_relative_to(root):
            notes.append(f"{file} leads out of this repository, to {target}.")
        changes.append(FileChange(file, before, config.content))
        planned[target] = config.content
    if not dry_run:
        for change in changes:
            _write(root, change)
    return Connection(name.lower(), changes, [*notes, *_missing_here(client)], client.next_step)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it leaves a loop for `read` to report.


def _shares_its_file(root: Path, client: Client) -> bool:
    others = (other for other in catalogue.CLIENTS.values() if other is not client)
    return any(_real(root / other.file) == _real(root / client.file) for other in others)


def _write(root: Path, change: FileChange) -> None:
    if change.action == "keep":
        return
    try:
        disk.replace(root / change.path, change.after.encode())
    except OSError as error:
        raise DimError(
            f"cannot write {change.path}: {error.strerror}",
            "Mend that, then run `dim setup` again; it adds only what is still missing.",
        ) from None


def _unreadable(config: ConfigFile, client: Client) -> Iterator[str]:
    """What dim has kept, though it makes the client turn the whole file down."""
    for extra in client.rejects:
        if extra in config.extras:
            yield f"{client.title} cannot read {config.name} until you remove its {extra}."


def _missing_here(client: Client) -> Iterator[str]:
    if shutil.which("dim") is None:
        yield f"`dim` is not on PATH, where {client.title} looks for it. Add its folder to PATH."
    if find_spec("mcp") is None:
        yield "`dim mcp` needs the `mcp` extra. Run `pip install '.[mcp]'` in your clone of dimag."
