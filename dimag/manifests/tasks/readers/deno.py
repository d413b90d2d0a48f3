"""The tasks of deno.json, and the scripts of package.json, which Deno runs too."""

from dimag.manifests.tasks.documents import from_json, table_at, text_at, texts_at
from dimag.manifests.tasks.options import OptionRole
from dimag.manifests.tasks.readers import workspaces
from dimag.manifests.tasks.search import TaskSearch, fits, folder_of, join, upward

_FILES = {"deno.json": "tasks", "deno.jsonc": "tasks", "package.json": "scripts"}


def read(search: TaskSearch) -> None:
    if not (path := search.start("task", list(_FILES))):
        return
    top, members = _workspace(search, folder_of(path))
    if names := search.request.values(OptionRole.PACKAGE):
        paths = [it for it in members if any(_is_called(search, it, name) for name in names)]
    elif search.request.values(OptionRole.EVERY):
        paths = [path, *members]
    else:
        paths = [path, *(join(it, name) for it in (folder_of(path), top) for name in _FILES)]
    for file in filter(search.has, paths):
        key = _FILES.get(file.rpartition("/")[2], "tasks")
        search.define_all(table_at(search.read(file, from_json), key), file)


def _is_called(search: TaskSearch, path: str, pattern: str) -> bool:
    name = text_at(search.read(path, from_json), "name")
    return any(fits(it, pattern) for it in (name, name.rpartition("/")[2]))


def _workspace(search: TaskSearch, start: str) -> tuple[str, list[str]]:
    for folder in upward(start):
        if path := search.first(folder, _FILES):
            config = search.read(path, from_json)
            places = (("workspace",), ("workspace", "members"), ("workspaces",))
            if globs := [glob for keys in places for glob in texts_at(config, *keys)]:
                found = (workspaces.members(search, folder, globs, name) for name in _FILES)
                return folder, [path for paths in found for path in paths]
    return start, []
