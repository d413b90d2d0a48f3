"""The tasks of mise: those in its configuration, and the scripts in its task folders."""

import posixpath
import re

from dimag.git.trees import EXECUTABLE, SYMLINK
from dimag.manifests.tasks.documents import Table, from_toml, table_at, texts_at
from dimag.manifests.tasks.options import OptionRole
from dimag.manifests.tasks.search import TaskSearch, join, upward
from dimag.model.paths import is_glob

_CONFIGS = ("mise", ".mise", "mise/config", ".mise/config", ".config/mise", ".config/mise/config")
_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_HEADER = re.compile(r"(?:#|//|::) ?(?:MISE|\[MISE\]|mise) +(.*)")
_ALIAS = re.compile(r"alias(?:es)? *=(.*)")


def read(search: TaskSearch) -> None:
    variants = ["", ".local", *(f".{it}" for it in search.request.values(OptionRole.ENVIRONMENT))]
    for folder in upward(search.folder):
        names = [f"{name}{variant}.toml" for variant in variants for name in _CONFIGS]
        includes: list[str] | None = None
        for name in (*names, ".config/mise/conf.d/*.toml"):
            for path in search.glob(join(folder, name)):
                search.home = search.home or path
                config = search.read(path, from_toml)
                _define(search, table_at(config, "tasks"), path)
                if "includes" in table_at(config, "task_config"):
                    includes = (includes or []) + texts_at(config, "task_config", "includes")
        for name in _FOLDERS if includes is None else includes:
            if not _include(search, join(folder, name)) and includes and name not in _FOLDERS:
                search.lacks(search.home, name)
    search.home = search.home or next(iter(search.files_read), join(search.folder, "mise.toml"))


def _define(search: TaskSearch, tasks: Table, path: str) -> None:
    search.define_all(tasks, path)
    for name, task in tasks.items():
        for alias in texts_at(task, "alias") + texts_at(task, "aliases"):
            search.alias(alias, path, name)


def _include(search: TaskSearch, place: str) -> bool:
    """Whether there is anything at the place."""
    if place.endswith(".toml"):
        for path in (paths := search.glob(place)):
            _define(search, search.read(path, from_toml), path)
        return bool(paths) or is_glob(place)
    for path, mode in (modes := search.modes_below(place)).items():
        name = path.removeprefix(f"{place}/").replace("/", ":")
        if mode == EXECUTABLE:
            _script(search, name, path)
        elif mode == SYMLINK and search.name.startswith(posixpath.splitext(name)[0]):
            search.doubt(f"{path} is a symlink, which dim does not follow")
        elif path.endswith(".toml") and search.has(path):
            _define(search, search.read(path, from_toml), path)
        elif search.name == posixpath.splitext(name)[0]:
            search.problem = f"{path} is not executable, so mise does not take it for a task"
    return bool(modes)


def _script(search: TaskSearch, file_name: str, path: str) -> None:
    name = posixpath.splitext(file_name)[0].removesuffix(":_default")
    aliases, body = search.read(path, _parse_script)
    search.define(name, path, body)
    for alias in aliases:
        search.alias(alias, path, name)
    if search.name == file_name:
        search.accept(path)


def _parse_script(path: str, text: str) -> tuple[list[str], list[str]]:
    aliases, body = [], []
    for line in text.split("\n"):
        if not (header := _HEADER.match(line)):
            body += [] if line.startswith("#") else [line]
        elif alias := _ALIAS.match(header[1]):
            aliases += re.findall(r"""["']([^"']+)["']""", alias[1])
    return aliases, body
