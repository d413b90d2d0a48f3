"""The scripts of PDM."""

from dimag.manifests.tasks.documents import from_toml, table_at
from dimag.manifests.tasks.readers import entry_points
from dimag.manifests.tasks.search import TaskSearch


def read(search: TaskSearch) -> None:
    if path := search.start("script", [entry_points.PYPROJECT]):
        scripts = table_at(search.read(path, from_toml), "tool", "pdm", "scripts")
        search.define_all({name: it for name, it in scripts.items() if name != "_"}, path)
        if "run" in search.request.words:
            entry_points.of_environment(search)
