"""The `paths` and `baseUrl` that hold for a file, by its tsconfig.json or jsconfig.json."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from dimag.code.imports.family import folders_above, path_from
from dimag.manifests import jsonc
from dimag.manifests.files import ManifestFiles
from dimag.model.errors import FormatError
from dimag.model.paths import ROOT, is_inside, matcher


class PathAliases(NamedTuple):
    base_url: str | None = None
    paths: Mapping[str, Any] | None = None
    paths_folder: str = ""
    """Of the file that gives `paths`, which they start from unless there is a `baseUrl`."""
    out_dir: str | None = None
    root_dir: str | None = None

    def mapped(self, module: str) -> list[str]:
        base = self.paths_folder if self.base_url is None else self.base_url
        return [path_from(base, it) for it in substituted(self.paths or {}, module)]


class Tsconfigs:
    def __init__(self, files: ManifestFiles, in_package: Callable[[str, str], list[str]]) -> None:
        """`in_package` gives the paths that a package's name can mean in a file."""
        self._files = files
        self._in_package = in_package
        self._nearest: dict[str, str | None] = {}
        self._loaded: dict[str, PathAliases] = {}

    def aliases_for(self, path: str) -> PathAliases:
        """It raises FormatError if a file that has a say does not parse."""
        if not (config := self._config_above(path)):
            return PathAliases()
        # A tsconfig.json may only list the real ones, as those that Vite writes do.
        references = self._data(config).get("references")
        for reference in references if isinstance(references, list) else ():
            for name in texts(table(reference).get("path")):
                other = self._existing([path_from(config, "..", name)])
                if other and self._includes(other, path) and self._load(other).paths:
                    return self._load(other)
        return self._load(config)

    def _config_above(self, path: str) -> str | None:
        if (folder := posixpath.dirname(path)) not in self._nearest:
            names = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
            files = (posixpath.join(it, name) for it in folders_above(path) for name in names)
            self._nearest[folder] = next(filter(self._files.has, files), None)
        return self._nearest[folder]

    def _includes(self, config: str, path: str) -> bool:
        data = self._data(config)
        globs = texts(data.get("include")) + texts(data.get("files")) or [ROOT]
        return any(matcher(path_from(config, "..", it) or ROOT)(path) for it in globs)

    def _load(self, config: str) -> PathAliases:
        if config not in self._loaded:
            self._loaded[config] = self._merged(config, posixpath.dirname(config), ())
        return self._loaded[config]

    def _merged(self, config: str, top: str, seen: Sequence[str]) -> PathAliases:
        data, folder, found = self._data(config), posixpath.dirname(config), PathAliases()
        for name in texts(data.get("extends")):
            places = (
                [path_from(folder, name)] if name[:1] == "." else self._in_package(config, name)
            )
            if (parent := self._existing(places)) and parent not in seen:
                found = _overridden(found, self._merged(parent, top, [*seen, config]))
        options = table(data.get("compilerOptions"))
        to_top = posixpath.relpath(f"/{top}", f"/{folder}")

        def place(key: str) -> str | None:
            values = texts(options.get(key))
            return path_from(folder, values[0].replace("${configDir}", to_top)) if values else None

        paths = {
            key: [it.replace("${configDir}", to_top) for it in texts(values)]
            for key, values in table(options.get("paths")).items()
        }
        given = paths if "paths" in options else None
        own = PathAliases(place("baseUrl"), given, folder, place("outDir"), place("rootDir"))
        return _overridden(found, own)

    def _existing(self, places: Sequence[str]) -> str | None:
        files = (it for at in places for it in (at, f"{at}.json", path_from(at, "tsconfig.json")))
        usable = (it for it in files if it.endswith(".json") and is_inside(it))
        return next(filter(self._files.has, usable), None)

    def _data(self, config: str) -> dict[str, Any]:
        return self._files.parsed(config, read_object)


def _overridden(old: PathAliases, new: PathAliases) -> PathAliases:
    given = {key: value for key, value in new._asdict().items() if value is not None}
    if new.paths is None:
        del given["paths_folder"]
    return old._replace(**given)


def substituted(patterns: Mapping[str, Any], name: str) -> list[str]:
    """What the best of some patterns, each with at most one `*`, makes of a name."""
    if name in patterns:
        return texts(patterns[name])
    for pattern in sorted(patterns, key=lambda it: -it.find("*")):
        start, star, end = pattern.partition("*")
        if star and name.startswith(start) and name[len(start) :].endswith(end):
            middle = name[len(start) : len(name) - len(end)]
            return [it.replace("*", middle) for it in texts(patterns[pattern])]
    return []


def texts(value: object) -> list[str]:
    """Every string in a value, however it is nested."""
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return [text for member in members for text in texts(member)]
    return [value] if isinstance(value, str) else []


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def read_object(path: str, text: str) -> dict[str, Any]:
    try:
        root = jsonc.Parser(text).document()
    except jsonc.NotJsonError as error:
        line = text.count("\n", 0, error.offset) + 1
        raise FormatError(f"{path} does not parse at line {line}") from None
    except RecursionError:
        raise FormatError(f"{path} is nested too deeply") from None
    return table(root.value) if root else {}
