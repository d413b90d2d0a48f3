"""The scripts of composer.json."""

from dimag.manifests.tasks.documents import from_json, table_at, texts_at
from dimag.manifests.tasks.search import TaskSearch


def read(search: TaskSearch) -> None:
    if path := search.start("script", ["composer.json"], climbs=False):
        package = search.read(path, from_json)
        search.define_all(table_at(package, "scripts"), path)
        for name in table_at(package, "scripts"):
            for alias in texts_at(package, "scripts-aliases", name):
                search.alias(alias, path, name)
