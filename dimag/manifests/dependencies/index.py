"""The declarations of a whole snapshot, or of one place in it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

from dimag.manifests.dependencies.declared import Declaration, Declared
from dimag.manifests.dependencies.linking import linked
from dimag.manifests.dependencies.names import folded, short_names, tool_name
from dimag.manifests.dependencies.readers import (
    REQUIREMENTS,
    Authority,
    DependencyReader,
    reader_of,
)
from dimag.manifests.files import ManifestFiles
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.file_roles import is_sideline, is_vendored
from dimag.model.paths import ROOT, fixed_part, is_inside

_GRADLE_FOLDER = re.compile(r"(?:^|/)(?:gradle|buildSrc)(?:/.*)?$")


class WitnessRank(NamedTuple):
    """The lowest speaks for the project. An example's floor does not outrank the project's pin."""

    is_sideline: bool
    authority: Authority
    depth: int


class DeclarationIndex:
    def __init__(self, files: ManifestFiles, place: str = ROOT) -> None:
        self._files = files
        self._place = place
        self._linked: dict[str, Declared] = {}

    @cached_property
    def readers(self) -> dict[str, DependencyReader]:
        """Of each manifest in the place, shallowest first. What is vendored there is left out."""
        found = {}
        for path, entry in self._files.snapshot.matching([self._place]).items():
            is_list = path == self._place and path.endswith((".txt", ".in"))
            reader = reader_of(path) or (REQUIREMENTS if is_list else None)
            if reader and entry.is_file and not is_vendored(self._from_place(path)):
                found[path] = reader
        return dict(sorted(found.items(), key=lambda item: (item[0].count("/"), item[0])))

    @cached_property
    def manifests(self) -> list[Declared]:
        """Those that can declare a dependency, with the files that they include."""
        paths = [path for path, it in self.readers.items() if it.authority <= Authority.TOOLCHAIN]
        found = {path: self._declared(path) for path in paths}
        for path in paths:  # It grows.
            for included in found[path].includes:
                if included not in found:
                    found[included] = self._included(included, path)
                    paths.append(included)
        return list(found.values())

    def dependencies(self) -> list[Declaration]:
        return [it for found in self.manifests for it in (*found.packages, *found.tools)]

    def named(self, name: str) -> list[Declaration]:
        """Those with this very name, or else those that it is short for."""
        keys = [("exact", name.lower()), ("folded", folded(name)), ("tool", tool_name(name))]
        found = [it for key in keys for it in self._by_name.get(key, [])]
        found = found or self._by_name.get(("short", name.lower()), [])
        return sorted(set(found), key=lambda it: (it.path.count("/"), it.path, it.line, it))

    def doubts(self, name: str) -> list[str]:
        """Why there may be a declaration of this name that was not seen."""
        doubts = []
        for found in self.manifests:
            doubts += [found.problem] if found.problem else found.gaps
            if re.split("[/:]", name.lower())[-1] in found.unread_words:
                doubts.append(f"{found.path} mentions {name}, but dim cannot read that format")
        return doubts

    @cached_property
    def witnesses(self) -> list[tuple[WitnessRank, Declaration]]:
        ranked = {}
        for path, reader in self.readers.items():
            for tool in self._declared(path).tools:
                if tool.version not in ("", "*"):
                    pinned = max(reader.authority, Authority.TOOLCHAIN)
                    ranked[tool] = self._rank(path, Authority.PACKAGE if tool.is_floor else pinned)
        return sorted(((rank, tool) for tool, rank in ranked.items()), key=lambda pair: pair[0])

    def unreadable(self, tool: str) -> list[tuple[WitnessRank, str]]:
        """The problem with each file that might have been a witness for this tool."""
        return [
            (self._rank(path, reader.authority), problem)
            for path, reader in self.readers.items()
            if (problem := self._declared(path).problem)
            if path == self._place or {tool, "*"} & set(reader.tools.split())
        ]

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[Declaration]]:
        by_name = defaultdict(list)
        for found in self.manifests:
            folds = self.readers.get(found.path, REQUIREMENTS).folds_names
            for package in found.packages:
                key = ("folded", folded(package.name)) if folds else ("exact", package.name.lower())
                by_name[key].append(package)
            for tool in found.tools:
                by_name["tool", tool.name].append(tool)
            for declaration in (*found.packages, *found.tools):
                for name in short_names(declaration.name):
                    by_name["short", name].append(declaration)
        return by_name

    def _rank(self, path: str, authority: Authority) -> WitnessRank:
        return WitnessRank(is_sideline(self._from_place(path)), authority, path.count("/"))

    def _from_place(self, path: str) -> str:
        return path.removeprefix(f"{fixed_part(self._place)}/") if path != self._place else ""

    def _declared(self, path: str) -> Declared:
        if path not in self._linked:
            reader = self.readers[path]
            found = self._parsed(path, reader)
            scopes = [found, *self._above(path, reader.family)]
            self._linked[path] = linked(found, partial(_look_up, scopes))
        return self._linked[path]

    def _included(self, path: str, by: str) -> Declared:
        if is_inside(path) and self._files.has(path):
            return self._parsed(path, REQUIREMENTS)
        return Declared(path, problem=f"{by} includes {path}, which is not a tracked file")

    def _parsed(self, path: str, reader: DependencyReader) -> Declared:
        try:
            return self._files.parsed(path, reader.parse)
        except (FormatError, UnreadableError) as error:
            return Declared(path, problem=error.message)

    def _above(self, path: str, family: str) -> Iterator[Declared]:
        """The files of its family in its folder and those above, the nearest first."""
        while family and path:
            path = posixpath.dirname(path)
            for other, reader in self._by_folder.get((family, path), []):
                yield self._parsed(other, reader)

    @cached_property
    def _by_folder(self) -> dict[tuple[str, str], list[tuple[str, DependencyReader]]]:
        by_folder = defaultdict(list)
        for path, entry in self._files.snapshot.under(ROOT).items():
            if (reader := reader_of(path)) and entry.is_file:
                folder = posixpath.dirname(path)
                if reader.family == "gradle":  # These folders serve the build around them.
                    folder = _GRADLE_FOLDER.sub("", folder)
                by_folder[reader.family, folder].append((path, reader))
        return by_folder


def _look_up(scopes: list[Declared], key: str) -> Declaration | None:
    return next((scope.variables[key] for scope in scopes if key in scope.variables), None)
