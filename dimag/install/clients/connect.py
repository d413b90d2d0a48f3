"""Connecting clients, or disconnecting them: plan every file, and only then write."""

import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from dimag import disk
from dimag.install.clients import catalogue, files, hook_entries, server_entry, skill
from dimag.install.clients.catalogue import Client
from dimag.install.clients.config import ConfigFile
from dimag.install.clients.files import FileChange
from dimag.model.errors import DimError


class Connection(NamedTuple):
    client: str
    files: list[FileChange]
    notes: list[str]
    next_step: str


def connect(root: Path, names: Sequence[str], *, dry_run: bool, remove: bool) -> list[Connection]:
    """Without names, the clients that the repository shows signs of."""
    names = list(dict.fromkeys(name.lower() for name in names)) or _in_use(root, any_at_all=remove)
    plan = _Changes(root, leaving=names if remove else ())
    done = [plan.connection(name) for name in names]
    if not dry_run:
        for change in (change for connection in done for change in connection.files):
            _write(root, change, plan.linked)
    return done


def _in_use(root: Path, *, any_at_all: bool) -> list[str]:
    clients = catalogue.CLIENTS
    names = [it for it in clients if any((root / sign).exists() for sign in clients[it].signs)]
    if not (names or any_at_all):
        raise DimError(
            "this repository shows no sign of a coding client",
            f"Name yours, as in `dim setup codex`. Choose from {', '.join(clients)}.",
        )
    return names


class _Changes:
    def __init__(self, root: Path, leaving: Sequence[str]) -> None:
        self._root = root
        self._leaving = leaving
        self._planned: dict[Path, str | None] = {}
        """By real path, as one name may be a link to another."""
        self.linked = _linked(root)

    def connection(self, name: str) -> Connection:
        client, root = catalogue.named(name), self._root
        if _shares_its_file(root, client):
            client = client._replace(folder_variable="")  # The other client would not expand it.
        if client.file == "opencode.json" and (root / "opencode.jsonc").exists():
            client = client._replace(file="opencode.jsonc")
        edits: dict[str, list[Callable[[ConfigFile], list[str]]]] = defaultdict(list)
        server = server_entry.remove if self._leaving else server_entry.merge
        edits[client.file].append(partial(server, client=client))
        if client.hooks:
            hooks = hook_entries.remove if self._leaving else hook_entries.merge
            edits[client.hooks.name].append(partial(hooks, client=name, file=client.hooks))
        changes, notes = [], []
        for file, steps in edits.items():
            before = self._read(file)
            config = files.parse(file, before)
            notes += [note for step in steps for note in step(config)]
            notes += () if self._leaving else _unreadable(config, client)
            after: str | None = config.content
            if self._leaving and config.text.strip() in ("", "{}", "{\n}", "{\r\n}"):
                after = before if config.content == (before or "") else None
            changes.append(self._change(file, before, after))
        changes.append(self._skill(client))
        notes += () if self._leaving else _missing_here(client)
        return Connection(name, changes, notes, client.next_step)

    def _skill(self, client: Client) -> FileChange:
        before = self._read(client.skill)
        if before and not skill.is_ours(before):
            return FileChange(client.skill, before, before)
        if not self._leaving:
            is_current = before and before.replace("\r\n", "\n") == skill.text()
            return self._change(client.skill, before, before if is_current else skill.text())
        others = (it for name, it in catalogue.CLIENTS.items() if name not in self._leaving)
        is_needed = any(
            _real(self._root / it.skill) == _real(self._root / client.skill)
            and server_entry.NAME in (self._read(it.file) or "")
            for it in others
        )
        return self._change(client.skill, before, before if is_needed else None)

    def _read(self, file: str) -> str | None:
        target = _real(self._root / file)
        return self._planned[target] if target in self._planned else files.read(self._root, file)

    def _change(self, file: str, before: str | None, after: str | None) -> FileChange:
        target = _real(self._root / file)
        is_inside = target.is_relative_to(self._root) and not target.is_relative_to(
            self._root / ".git"
        )
        if before != after and not is_inside:
            raise DimError(
                f"{file} leads out of this repository, to {target}",
                "Nothing was written. Put a file of its own in place of the link, and try again.",
            )
        if after is None and before is not None and target in self.linked:
            after = "{}\n" if file.endswith("json") else ""
        self._planned[target] = after
        return FileChange(file, before, after)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it leaves a loop for `read` to report.


def _linked(root: Path) -> set[Path]:
    """Where links among the clients' files and folders lead. Deleting that would break them."""
    names = [
        Path(name)
        for it in catalogue.CLIENTS.values()
        for name in (it.file, it.skill, *it.signs, *([it.hooks.name] if it.hooks else ()))
    ]
    paths = {root / part for name in names for part in (name, *name.parents[:-1])}
    return {_real(path) for path in paths if os.path.islink(path)}


def _shares_its_file(root: Path, client: Client) -> bool:
    others = (other for other in catalogue.CLIENTS.values() if other is not client)
    return any(_real(root / other.file) == _real(root / client.file) for other in others)


def _write(root: Path, change: FileChange, linked: set[Path]) -> None:
    if change.action == "keep":
        return
    try:
        if change.after is not None:
            disk.replace(root / change.path, change.after.encode())
            return
        (root / change.path).unlink()
        with suppress(OSError):
            for folder in Path(change.path).parents[:-1]:
                if _real(root / folder) in linked:
                    break
                (root / folder).rmdir()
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
