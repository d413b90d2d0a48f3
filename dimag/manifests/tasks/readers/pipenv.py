"""The scripts of a Pipfile."""

from dimag.manifests.tasks.documents import from_toml, table_at
from dimag.manifests.tasks.readers import entry_points
from dimag.manifests.tasks.search import TaskSearch


def read(search: TaskSearch) -> None:
    if path := search.start("script", ["Pipfile"]):
        pipfile = search.read(path, from_toml)
        search.define_all(table_at(pipfile, "scripts"), path)
        entry_points.allow_for_dependency(search, path, pipfile)
        entry_points.of_environment(search)
