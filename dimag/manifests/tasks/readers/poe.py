"""The tasks of Poe the Poet."""

from dimag.manifests.tasks.documents import (
    Table,
    from_json,
    from_toml,
    from_yaml,
    list_at,
    table_at,
    text_at,
)
from dimag.manifests.tasks.search import TaskSearch, folder_of, join, upward

_FILES = ("pyproject.toml", "poe_tasks.toml", "poe_tasks.yaml", "poe_tasks.json")
_PARSERS = {"json": from_json, "yaml": from_yaml, "yml": from_yaml}


def read(search: TaskSearch) -> None:
    search.start("task", _FILES)
    paths = (join(folder, name) for folder in upward(search.folder) for name in _FILES)
    if path := next((it for it in paths if search.has(it) and _config(search, it)), None):
        search.home = path
        _take(search, path, ())


def _config(search: TaskSearch, path: str) -> Table:
    document = search.read(path, _PARSERS.get(path.rpartition(".")[2], from_toml))
    own = table_at(document, "tool", "poe") or table_at(document, "tool.poe")
    return own if own or path.endswith(_FILES[0]) else document


def _take(search: TaskSearch, path: str, trail: tuple[str, ...]) -> None:
    config = _config(search, path)
    for group in (config, *table_at(config, "groups").values()):
        search.define_all(table_at(group, "tasks"), path)
    if "include_script" in config:
        search.doubt(f"{path} has a script compute some of its tasks")
    for include in list_at(config, "include"):
        included = join(folder_of(path), text_at(include) or text_at(include, "path"))
        if not search.has(included):
            search.lacks(path, included)
        elif search.can_enter(included, (*trail, path)):
            _take(search, included, (*trail, path))
