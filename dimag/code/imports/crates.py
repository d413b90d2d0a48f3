"""The repository's own crates, and the names that each knows others by."""

import posixpath
from functools import cached_property
from typing import Any

from dimag.code.imports.family import folders_above, path_from
from dimag.code.imports.tsconfig import table, texts
from dimag.manifests.files import ManifestFiles
from dimag.model.errors import FormatError
from dimag.model.paths import is_inside

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
_ROOT_FOLDERS = ("src/bin", "tests", "examples", "benches")


class Crates:
    """Any method raises FormatError if a Cargo.toml that it needs does not parse."""

    def __init__(self, files: ManifestFiles) -> None:
        self._files = files
        self._above: dict[str, list[str]] = {}
        self._known: dict[str, dict[str, tuple[str, str | None]]] = {}

    def home(self, path: str) -> str | None:
        return next(iter(self._homes(path)), None)

    def library(self, home: str) -> str:
        given = texts(table(self._data(home).get("lib")).get("path"))
        return path_from(home, given[0] if given else "src/lib.rs")

    def is_root(self, path: str) -> bool:
        """Whether a crate starts in this file."""
        if posixpath.basename(path) in ("lib.rs", "main.rs"):
            return True
        if (home := self.home(path)) is None:
            return False
        inner = path[len(home) :].lstrip("/")
        if inner == "build.rs" or posixpath.dirname(inner) in _ROOT_FOLDERS:
            return True
        data = self._data(home)
        given = texts([data.get(key) for key in ("lib", "bin", "test", "example", "bench")])
        return inner in map(posixpath.normpath, given)

    def named(self, path: str, name: str) -> tuple[str, str | None]:
        """The package that a file means by a name, and its folder if it is in the repository."""
        if (home := self.home(path)) is None:
            return name, None
        if home not in self._known:
            self._known[home] = self._dependencies(home)
        return self._known[home].get(name) or (name, self.members.get(name))

    @cached_property
    def members(self) -> dict[str, str]:
        homes = map(posixpath.dirname, reversed(self._files.named("Cargo.toml".__eq__)))
        return {name: home for home in homes if (name := self._name(home))}

    def _name(self, home: str) -> str:
        names = texts([table(self._data(home).get(key)).get("name") for key in ("lib", "package")])
        return names[0].replace("-", "_") if names else ""

    def _dependencies(self, home: str) -> dict[str, tuple[str, str | None]]:
        data, found = self._data(home), {}
        for section in (data, *table(data.get("target")).values()):
            for key in _DEPENDENCIES:
                for name, given in table(table(section).get(key)).items():
                    found[name.replace("-", "_")] = self._dependency(home, name, table(given))
        return found

    def _dependency(self, home: str, name: str, given: dict[str, Any]) -> tuple[str, str | None]:
        for above in self._homes(f"{home}/Cargo.toml".lstrip("/")) if "workspace" in given else ():
            shared = table(table(self._data(above).get("workspace")).get("dependencies"))
            if name in shared:
                home, given = above, table(shared[name])
                break
        places = (path_from(home, it) for it in texts(given.get("path")))
        return next(iter(texts(given.get("package"))), name), next(filter(is_inside, places), None)

    def _homes(self, path: str) -> list[str]:
        if (folder := posixpath.dirname(path)) not in self._above:
            self._above[folder] = [
                it for it in folders_above(path) if self._files.has(path_from(it, "Cargo.toml"))
            ]
        return self._above[folder]

    def _data(self, home: str) -> dict[str, Any]:
        file = path_from(home, "Cargo.toml")
        return self._files.parsed(file, _read_cargo) if self._files.has(file) else {}


def _read_cargo(path: str, text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        raise FormatError(f"{path} does not parse") from None
