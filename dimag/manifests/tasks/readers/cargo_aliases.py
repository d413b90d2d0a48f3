"""The aliases in Cargo's configuration."""

from dimag.manifests.tasks.documents import from_toml, table_at
from dimag.manifests.tasks.search import TaskSearch, upward

_FILES = (".cargo/config.toml", ".cargo/config")


def read(search: TaskSearch) -> None:
    search.start("alias", _FILES)
    for folder in upward(search.folder):
        if path := search.first(folder, _FILES):
            search.define_all(table_at(search.read(path, from_toml), "alias"), path)
