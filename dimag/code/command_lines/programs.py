"""What a project calls its own programs."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dimag.manifests.files import ManifestFiles
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.file_roles import is_sideline

_ENTRY_POINT = re.compile(r"(?<![\w.-])([\w.-]++) *+= *+[\w.]++:\w")
_SCRIPTS = re.compile(
    r"console_scripts(?:['\"]\W{1,9}\[[^\]]*+| *+=.*+(?:\n[ \t]++[\w.-]++ *+=.*+)*+)"
)
_GO_COMMAND = re.compile(r"(?:\A|/)cmd/([^/]+)/main\.go\Z")
_RUST_BINARY = re.compile(r"(?:\A|/)src/bin/([^/]+?)(?:/main)?\.rs\Z")


def program_names(files: ManifestFiles) -> set[str]:
    names: set[str] = set()
    for path in files.named(
        lambda name: name in _READERS or name.endswith((".rs", "main.go", "go.mod"))
    ):
        folder, name = posixpath.split(path)
        if is_sideline(path):
            continue
        if found := _GO_COMMAND.search(path) or _RUST_BINARY.search(path):
            names.add(found[1])
        # A manifest that does not parse names no programs.
        with suppress(UnreadableError, FormatError, ValueError, RecursionError):
            if name in _READERS:
                names.update(files.parsed(path, _READERS[name]))
            if name in _PACKAGES and files.has(posixpath.join(folder, _PACKAGES[name][0])):
                names.update(files.parsed(path, _PACKAGES[name][1]))
    return names


def _table(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _name_of(table: Any) -> list[str]:
    name = _table(table).get("name")
    return [name.rpartition("/")[2]] if isinstance(name, str) else []


def _pyproject(path: str, text: str) -> list[str]:
    data = tomllib.loads(text)
    tables = [("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts")]
    return [name for keys in tables for name in _table(data, *keys)]


def _setuptools(path: str, text: str) -> list[str]:
    return [name for block in _SCRIPTS.findall(text) for name in _ENTRY_POINT.findall(block)]


def _package_json(path: str, text: str) -> list[str]:
    data = _table(json.loads(text))
    return _name_of(data) if isinstance(data.get("bin"), str) else list(_table(data, "bin"))


def _cargo_bins(path: str, text: str) -> list[str]:
    bins = tomllib.loads(text).get("bin")
    return [name for it in bins for name in _name_of(it)] if isinstance(bins, list) else []


def _cargo_package(path: str, text: str) -> list[str]:
    return _name_of(tomllib.loads(text).get("package"))


def _go_module(path: str, text: str) -> list[str]:
    modules = re.findall(r'^module[ \t]++"?([^\s"]+)', text, re.MULTILINE)
    return [re.sub(r"/v\d+\Z", "", module).rpartition("/")[2] for module in modules]


_READERS: dict[str, Callable[[str, str], list[str]]] = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _setuptools,
    "setup.py": _setuptools,
    "package.json": _package_json,
    "Cargo.toml": _cargo_bins,
}
_PACKAGES = {"Cargo.toml": ("src/main.rs", _cargo_package), "go.mod": ("main.go", _go_module)}
"""A package is a program if it has this file."""
