"""The tasks of a Taskfile and of those that it includes."""

from collections.abc import Iterator
from typing import NamedTuple

from dimag.manifests.tasks.documents import from_toml, from_yaml, table_at, text_at, texts_at
from dimag.manifests.tasks.search import TaskSearch, fits, folder_of, join

_FILES = tuple(
    f"{stem}{kind}.{suffix}"
    for kind in ("", ".dist")
    for stem in ("Taskfile", "taskfile")
    for suffix in ("yml", "yaml")
)


class _Inclusion(NamedTuple):
    prefixes: list[str]
    """Each way to write the namespace, the main one first."""
    excluded: list[str]
    trail: tuple[str, ...]


def read(search: TaskSearch) -> None:
    if path := search.start("task", _FILES):
        _take(search, path, _Inclusion([""], [], ()))
    elif path := search.nearest(["pyproject.toml"]):
        # The program of taskipy is called `task` too.
        if tasks := table_at(search.read(path, from_toml), "tool", "taskipy", "tasks"):
            search.home = path
            search.define_all(tasks, path)


def _take(search: TaskSearch, path: str, inclusion: _Inclusion) -> None:
    document = search.read(path, from_yaml)
    for name, task in table_at(document, "tasks").items():
        if name in inclusion.excluded or text_at(task, "internal") == "true":
            continue
        main, *others = _names(name, texts_at(task, "aliases"), inclusion.prefixes)
        search.define(main, path, task)
        for other in others:
            search.alias(other, path, main)
        if any("*" in it and fits(search.name, it) for it in (main, *others)):
            search.accept(path)
    for namespace, include in table_at(document, "includes").items():
        if text_at(include, "internal") != "true":
            _include(search, namespace, include, inclusion._replace(trail=(*inclusion.trail, path)))


def _names(name: str, aliases: list[str], prefixes: list[str]) -> Iterator[str]:
    for prefix in prefixes:
        yield from (prefix + it for it in (name, *aliases))
        if name == "default" and prefix:
            yield prefix.removesuffix(":")


def _include(search: TaskSearch, namespace: str, include: object, outer: _Inclusion) -> None:
    includer = outer.trail[-1]
    own = [f"{name}:" for name in (namespace, *texts_at(include, "aliases"))]
    own = [""] if text_at(include, "flatten") == "true" else own
    # Aliases multiply with depth, so only those that could lead to the name are kept.
    main, *others = [before + it for before in outer.prefixes for it in own]
    wanted = [it for it in dict.fromkeys([main, *others]) if f"{search.name}:".startswith(it)]
    written = text_at(include) or text_at(include, "taskfile")
    place = written.replace("{{.TASKFILE_DIR}}", ".")
    start = folder_of(search.home if place.startswith("{{.ROOT_DIR}}") else includer)
    place = place.replace("{{.ROOT_DIR}}", ".")
    if path := search.first(start, [place, *(join(place, name) for name in _FILES)]):
        if search.can_enter(path, outer.trail):
            prefixes = list(dict.fromkeys([main, *wanted]))
            _take(search, path, _Inclusion(prefixes, texts_at(include, "excludes"), outer.trail))
    elif wanted:
        search.lacks(includer, written)
