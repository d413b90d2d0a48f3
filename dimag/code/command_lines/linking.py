"""Joining the declarations of many files into commands that know their subcommands and flags."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from dimag.code.command_lines.declarations import (
    CommandRole,
    DeclaredCommand,
    FileDeclarations,
    Registration,
    SymbolRef,
    Target,
)


@dataclass(eq=False)
class LinkedCommand:
    path: str
    declared: DeclaredCommand
    children: dict[str, list["LinkedCommand"]] = field(default_factory=dict)
    merged: list["LinkedCommand"] = field(default_factory=list)
    flags: dict[str, list[str]] = field(default_factory=dict)
    """With the files that declare each."""
    computes_commands: bool = False
    computes_flags: bool = False

    def adopt(self, child: "LinkedCommand", names: list[str]) -> None:
        for name in dict.fromkeys([*names, *child.declared.aliases]):
            self.children.setdefault(name, []).append(child)

    def with_merged(self) -> list["LinkedCommand"]:
        found, seen = [self], {self}
        for command in found:
            fresh = [it for it in dict.fromkeys(command.merged) if it not in seen]
            seen.update(fresh)
            found += fresh
        return found


class CommandLinker:
    def __init__(self, files: Mapping[str, FileDeclarations]) -> None:
        self._files = files
        self.commands = {
            (path, at): LinkedCommand(path, declared)
            for path, file in files.items()
            for at, declared in file.commands.items()
        }
        self.anywhere = LinkedCommand("", DeclaredCommand(0))
        """The owner of all whose real owner is not known."""
        self.roots: list[LinkedCommand] = []
        self._registered: set[LinkedCommand] = set()
        self._exporters: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._resolved: dict[tuple[str, Target], list[LinkedCommand]] = {}
        for path, file in files.items():
            for name in file.exports:
                self._exporters[file.language, name].append(path)
        for path, file in files.items():
            self._link(path, file)
        for command in self.commands.values():
            self._settle(command)

    def _link(self, path: str, file: FileDeclarations) -> None:
        for registration in file.registrations:
            self._register(path, registration)
        for target, flag in file.flags:
            for owner in self._owners(path, target):
                owner.flags.setdefault(flag, []).append(path)
        for target in file.computed_commands:
            for owner in self._owners(path, target):
                owner.computes_commands = True
        for target in file.computed_flags:
            for owner in self._owners(path, target):
                owner.computes_flags = True

    def _register(self, path: str, registration: Registration) -> None:
        for child in self._resolve(path, registration.child) or [_unseen(path)]:
            self._registered.add(child)
            names = list(registration.names) or child.declared.names
            for parent in self._owners(path, registration.parent):
                if names and not registration.merges:
                    parent.adopt(child, names)
                elif registration.merges or child.declared.runs_only_child:
                    parent.merged.append(child)
                else:
                    parent.computes_commands = True

    def _settle(self, command: LinkedCommand) -> None:
        """Find a place for a command that nothing is seen to register."""
        declared = command.declared
        if command in self._registered or declared.role is CommandRole.FUNCTION:
            return
        self.roots.append(command)
        if declared.role is CommandRole.EITHER and declared.names:
            self.anywhere.adopt(command, declared.names)
        children = {child for named in command.children.values() for child in named}
        if declared.runs_only_child and len(children) == 1:
            command.merged += children
        for name in {name for part in command.with_merged() for name in part.declared.built_in}:
            command.children.setdefault(name, [_unseen(command.path)])

    def _owners(self, path: str, target: Target) -> list[LinkedCommand]:
        return self._resolve(path, target) or [self.anywhere]

    def _resolve(self, path: str, target: Target) -> list[LinkedCommand]:
        if (key := (path, target)) not in self._resolved:
            found, queue, seen = [], [key], {key}
            for file, step in queue:
                if isinstance(step, SymbolRef):
                    fresh = [it for it in self._definitions(file, step) if it not in seen]
                    seen.update(fresh)
                    queue += fresh
                elif step is not None and (file, step) in self.commands:
                    found.append(self.commands[file, step])
            self._resolved[key] = found
        return self._resolved[key]

    def _definitions(self, path: str, symbol: SymbolRef) -> list[tuple[str, Target]]:
        paths = self._exporters.get((self._files[path].language, symbol.name), [])
        ranks = {other: rank for other in paths if (rank := _rank(other, path, symbol.module))}
        best = max(ranks.values(), default=None)
        return [
            (other, target)
            for other, rank in ranks.items()
            if rank == best
            for target in self._files[other].exports[symbol.name]
        ]


def _unseen(path: str) -> LinkedCommand:
    """A command whose declaration is out of sight, so that it may have anything."""
    return LinkedCommand(path, DeclaredCommand(0), computes_commands=True, computes_flags=True)


def _rank(path: str, user: str, module: tuple[str, ...]) -> tuple[int, ...]:
    """How well a file fits the module that `user` names. Empty if it does not."""
    folder, own_folder = posixpath.dirname(path), posixpath.dirname(user)
    if not module:
        return path == user, folder == own_folder
    stem = folder if path.endswith(".go") else posixpath.splitext(path)[0]
    parts = [it for it in re.findall(r"[\w-]+", stem) if it not in ("__init__", "index", "mod")]
    if module[-1] not in parts:
        return ()
    shared = posixpath.commonpath([folder, posixpath.splitext(user)[0]])
    return parts[-1] == module[-1], len(set(module) & set(parts)), len(shared)
