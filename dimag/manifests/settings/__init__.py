"""The keys and values of configuration files. One file for each family of formats."""

import re
from collections.abc import Callable
from importlib import import_module

from dimag.manifests.settings.tree import Datum

Reader = Callable[[str, str], list[Datum]]
"""From a file's path and text to its documents. It may raise FormatError."""

FORMATS = "JSON, YAML, TOML, INI, .env, properties, go.mod, Makefiles, shell scripts"

_READERS = {
    "json_file.read": r".*\.(jsonc?|webmanifest|code-workspace)|\.(babel|swc)rc|composer\.lock",
    "yaml_file.read": r".*\.(ya?ml|cff)|\.(clang-format|clang-tidy|yamllint)",
    "yaml_file.read_neon": r".*\.neon",
    "toml_file.read": r".*\.toml|pipfile|(cargo|poetry|uv)\.lock",
    "ini_file.read": r".*\.(ini|cfg)|\.(editorconfig|flake8|coveragerc|npmrc|gitmodules)"
    r"|\.?pylintrc",
    "ini_file.read_properties": r".*\.properties",
    "go_mod.read": r"go\.(mod|work)",
    "assignments.read_shell": r".*\.(sh|bash|zsh)|\.envrc",
    "assignments.read_make": r"(gnu)?makefile(\.(am|in|inc|common))?|.*\.(mk|make)",
    "assignments.read_env": r".*\.env|\.env[._-].*|.*env\.(example|sample|template|dist)",
}
_NAMES = re.compile(
    "|".join(f"(?P<_{number}>{names})" for number, names in enumerate(_READERS.values())), re.I
)
_TEMPLATE = re.compile(r"\.(?:example|sample|template|dist)$")


def is_configuration(path: str) -> bool:
    return _reader_name(path) is not None


def reader_for(path: str) -> Reader | None:
    if not (name := _reader_name(path)):
        return None
    module, _, function = name.partition(".")
    reader: Reader = getattr(import_module(f"{__name__}.{module}"), function)
    return reader


def _reader_name(path: str) -> str | None:
    name = path.rpartition("/")[2]
    match = _NAMES.fullmatch(name) or _NAMES.fullmatch(_TEMPLATE.sub("", name))
    return list(_READERS)[int(match.lastgroup[1:])] if match and match.lastgroup else None
