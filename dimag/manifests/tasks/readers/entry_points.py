"""The programs that a project installs: Python's entry points, and package.json's `bin`."""

import re

from dimag.manifests.tasks.documents import (
    Table,
    from_ini,
    from_json,
    from_toml,
    table_at,
    text_at,
    texts_at,
)
from dimag.manifests.tasks.options import OptionRole
from dimag.manifests.tasks.readers import node_programs, workspaces
from dimag.manifests.tasks.search import TaskSearch, folder_of, join, upward
from dimag.model.errors import FormatError
from dimag.model.file_roles import is_sideline

PYPROJECT = "pyproject.toml"
_PYTHON_FILES = (PYPROJECT, "setup.cfg", "setup.py")
_FILES = (*_PYTHON_FILES, "package.json")
_TABLES = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))
_ENTRY = re.compile(r"""(?m)(?:^|["'])[ \t]*+([\w.-]++) *+= *+([\w.]++:[\w.]+)""")


def read(search: TaskSearch) -> None:
    if search.request.program:
        search.start("entry point", _PYTHON_FILES)
        of_environment(search)
        return
    # A bare word is the project's program wherever below the folder that is declared.
    search.start("entry point", _FILES)
    above = [join(folder, name) for folder in upward(search.folder) for name in _FILES]
    for path in filter(search.has, above):
        _take(search, path)
    if not search.found:
        for name in _FILES:
            for path in search.glob(join(search.folder, "**", name)):
                if not is_sideline(path.removeprefix(f"{search.folder}/")):
                    _take(search, path)


def of_environment(search: TaskSearch) -> None:
    """The programs that the nearest Python project, and its workspace, install."""
    if not (nearest := search.nearest(_PYTHON_FILES)):
        return
    paths = [*(join(folder_of(nearest), name) for name in _PYTHON_FILES), *_workspace(search)]
    paths = list(filter(search.has, dict.fromkeys(paths)))
    projects = {path: search.read(path, from_toml) for path in paths if path.endswith(".toml")}
    if packages := search.request.values(OptionRole.PACKAGE):
        names = {_normal(text_at(it, "project", "name")): path for path, it in projects.items()}
        if _normal(packages[-1]) not in names:
            search.problem = f"the workspace has no package {packages[-1]}"
            return
        search.home = names[_normal(packages[-1])]
    for path in paths:
        _take(search, path)
    for path, project in projects.items():
        allow_for_dependency(search, path, project)


def allow_for_dependency(search: TaskSearch, path: str, document: Table) -> None:
    """Each tool has its own tables of dependencies, so this looks in all that are so named."""
    waiting: list[tuple[object, bool]] = [(document, False)]
    while waiting:
        part, is_listed = waiting.pop()
        if isinstance(part, dict):
            for key, value in part.items():
                waiting.append((value, is_listed or "dependenc" in key or key.endswith("packages")))
                waiting += [(key, True)] if is_listed and not isinstance(value, list) else []
        elif isinstance(part, list):
            waiting += [(item, is_listed) for item in part]
        elif is_listed and _normal(re.split(r"[^\w.-]", str(part))[0]) == _normal(search.name):
            search.doubt(f"{search.name} is a dependency in {path}, whose programs dim cannot see")


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name.lower())


def _workspace(search: TaskSearch) -> list[str]:
    for path in filter(search.has, (join(folder, PYPROJECT) for folder in upward(search.folder))):
        workspace = table_at(search.read(path, from_toml), "tool", "uv", "workspace")
        globs = texts_at(workspace, "members") + [f"!{it}" for it in texts_at(workspace, "exclude")]
        if globs:
            return [path, *workspaces.members(search, folder_of(path), globs, PYPROJECT)]
    return []


def _take(search: TaskSearch, path: str) -> None:
    try:
        search.define_all(_programs(search, path), path)
    except FormatError as error:
        search.doubt(error.message)


def _programs(search: TaskSearch, path: str) -> Table:
    if path.endswith(".json"):
        return node_programs.declared(search.read(path, from_json))
    if path.endswith(".toml"):
        project = search.read(path, from_toml)
        is_dynamic = "scripts" in texts_at(project, "project", "dynamic")
        if is_dynamic or table_at(project, "tool", "maturin").get("bindings") == "bin":
            search.doubt(f"{path} leaves its entry points to the build")
        return {name: it for keys in _TABLES for name, it in table_at(project, *keys).items()}
    if path.endswith(".cfg"):
        groups = table_at(search.read(path, from_ini), "options.entry_points")
        listed = (text_at(groups, key) for key in ("console_scripts", "gui_scripts"))
        return dict(_ENTRY.findall("\n".join(listed)))
    if (found := search.read(path, _in_setup_py)) == {}:
        search.doubt(f"{path} computes its entry points as it runs")
    return found or {}


def _in_setup_py(path: str, text: str) -> Table | None:
    """None if it declares none."""
    if not re.search(r"entry_points|\bscripts *=", text):
        return None
    lists = re.findall(r"(?:console|gui)_scripts([^\])}]*+)", re.sub(r"(?m)^ *+#.*", "", text))
    return dict(_ENTRY.findall("\n".join(lists)))
