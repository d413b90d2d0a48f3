"""The repository's own npm packages: which there are, and what their names lead to."""

import posixpath
import re
from functools import cached_property
from typing import Any

from dimag.code.imports.family import folders_above, path_from
from dimag.code.imports.tsconfig import read_object, substituted, table, texts
from dimag.manifests.dependencies.documents import read_yaml
from dimag.manifests.files import ManifestFiles
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.file_roles import is_sideline
from dimag.model.paths import is_inside, matcher

_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def split_name(module: str) -> tuple[str, str]:
    """The package, and the path within it."""
    parts = module.split("/")
    size = 2 if module.startswith("@") else 1
    return "/".join(parts[:size]), "/".join(parts[size:])


class NodePackages:
    def __init__(self, files: ManifestFiles) -> None:
        self._files = files
        self._above: dict[str, list[str]] = {}

    def version_of(self, path: str, package: str) -> tuple[str, str]:
        """What the nearest package.json that depends on it asks for, and that file's folder."""
        for folder in self._folders_above(path):
            for key in _DEPENDENCIES:
                if versions := texts(table(self._data(folder).get(key)).get(package)):
                    return versions[0], folder
        return "", ""

    def folder_of(self, path: str, package: str) -> str | None:
        version, folder = self.version_of(path, package)
        if local := re.match(r"(?:file:|link:|portal:|workspace:(?=\.))(.*)", version):
            place = path_from(folder, local[1])
            return place if is_inside(place) else None
        for folder in self._folders_above(path)[:1]:
            if self._data(folder).get("name") == package and not version:
                return folder
        return None if version.startswith("npm:") else self._members.get(package)

    def entries(self, folder: str, subpath: str) -> list[str]:
        """The paths that its package.json gives for a part of it, which may be built ones."""
        data = self._data(folder)
        exports = data.get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        given = substituted(table(exports), f"./{subpath}" if subpath else ".")
        if not subpath:
            given += texts([data.get(key) for key in ("source", "module", "main", "types")])
        return [path_from(folder, it) for it in (*given, subpath or "index")]

    def private(self, path: str, module: str) -> tuple[str, list[str]]:
        """What `imports` makes of `#name`, and the folder that this starts from."""
        for folder in self._folders_above(path)[:1]:
            return folder, substituted(table(self._data(folder).get("imports")), module)
        return "", []

    def _folders_above(self, path: str) -> list[str]:
        if (folder := posixpath.dirname(path)) not in self._above:
            self._above[folder] = [
                it for it in folders_above(path) if self._files.has(path_from(it, "package.json"))
            ]
        return self._above[folder]

    def _data(self, folder: str) -> dict[str, Any]:
        file = path_from(folder, "package.json")
        return self._files.parsed(file, read_object) if self._files.has(file) else {}

    @cached_property
    def _members(self) -> dict[str, str]:
        """An example that is named after a library is not that library, so workspaces decide."""
        names, globs, broken = {}, [], {}
        for file in self._files.named({"package.json", "pnpm-workspace.yaml"}.__contains__):
            folder = posixpath.dirname(file)
            try:
                if file.endswith(".yaml"):
                    listed = self._files.parsed(file, _read_workspace)
                else:
                    listed = texts(self._data(folder).get("workspaces"))
                    names[folder] = "".join(texts(self._data(folder).get("name")))
                globs += [path_from(folder, it) for it in listed if it[:1] != "!"]
            except (FormatError, UnreadableError) as error:
                broken[folder] = error

        def is_member(folder: str) -> bool:
            fits = (matcher(glob)(folder) for glob in globs if glob)
            return any(fits) if globs else not is_sideline(f"{folder}/")

        for folder, problem in broken.items():
            if not folder or (globs and is_member(folder)):
                raise problem
        return {name: folder for folder, name in reversed(names.items()) if is_member(folder)}


def _read_workspace(path: str, text: str) -> list[str]:
    try:
        return [it.text for it in read_yaml(text).at("packages").texts]
    except FormatError:
        raise FormatError(f"{path} does not parse") from None
