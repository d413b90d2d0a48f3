"""The recipes of a justfile, with its imports, modules and aliases."""

import re
from typing import NamedTuple

from dimag.manifests.tasks.search import TaskSearch, folder_of, join

_FILES = ("justfile", "Justfile", ".justfile", "JUSTFILE", ".Justfile")
_RECIPE = re.compile(r"""@?([\w-]++)(?:[^:'"#]|'[^']*+'|"(?:[^"\\]|\\.)*+")*+:(?!=)(.*)""")
_ALIAS = re.compile(r"alias\s+([\w-]+)\s*:=\s*([\w:-]+)")
_IMPORT = re.compile(r"""import\??\s++x?['"]([^'"]+)""")
_MODULE = re.compile(r"""mod\??\s++([\w-]++)\s*+(?:x?['"]([^'"]+)['"]\s*+)?(?:#.*)?$""")
_LONG_STRING = re.compile("'''|\"\"\"|```")


class _Justfile(NamedTuple):
    recipes: dict[str, list[str]]
    aliases: dict[str, str]
    imports: list[str]
    modules: dict[str, str]


def read(search: TaskSearch) -> None:
    # `just docs/build` starts in docs.
    below, _, search.name = search.name.rpartition("/")
    search.folder = join(search.folder, below)
    if not (path := search.start("recipe", _FILES)):
        return
    modules: set[str] = set()
    _take(search, path, "", (), modules)
    while not search.found and _falls_back(search, path) and folder_of(path) != ".":
        search.folder = folder_of(folder_of(path))
        if not (path := search.nearest(_FILES)):
            break
        _take(search, path, "", (), modules)
    for word in search.request.arguments:
        if search.name in modules:
            search.name += f"::{word}"


def _falls_back(search: TaskSearch, path: str) -> bool:
    return search.read(path, _has_fallback)


def _has_fallback(path: str, text: str) -> bool:
    return re.search(r"(?m)^set +fallback *+(?!:= *false)", text) is not None


def _take(
    search: TaskSearch, path: str, prefix: str, trail: tuple[str, ...], modules: set[str]
) -> None:
    if not search.can_enter(path, trail):
        return
    file, folder, trail = search.read(path, _parse), folder_of(path), (*trail, path)
    for name, body in file.recipes.items():
        search.define(prefix + name, path, body)
    for name, target in file.aliases.items():
        search.alias(prefix + name, path, target)
    for imported in (join(folder, name) for name in file.imports):
        if search.has(imported):
            _take(search, imported, prefix, trail, modules)
        else:
            search.lacks(path, imported)
    for name, place in file.modules.items():
        inside = [join(place or name, it) for it in ("mod.just", *_FILES)]
        if source := search.first(folder, [place or f"{name}.just", *inside]):
            modules.add(prefix + name)
            search.define(prefix + name, path, None)
            _take(search, source, f"{prefix}{name}::", trail, modules)
        elif f"{search.name}::".startswith(f"{prefix}{name}::"):
            search.lacks(path, f"the module {name}")


def _parse(path: str, text: str) -> _Justfile:
    file = _Justfile({}, {}, [], {})
    body: list[str] | None = None
    quote = ""
    for line in text.replace("\\\n", " ").split("\n"):
        if not quote and body is not None and line[:1] in " \t":
            body.append(line)
            continue
        if line.startswith("#") and not quote:
            continue
        is_quoted, body = bool(quote), None
        for mark in _LONG_STRING.findall(line):
            quote = "" if mark == quote else quote or mark
        if is_quoted:
            continue
        if alias := _ALIAS.match(line):
            file.aliases[alias[1]] = alias[2]
        elif imported := _IMPORT.match(line):
            file.imports.append(imported[1])
        elif module := _MODULE.match(line):
            file.modules[module[1]] = module[2] or ""
        elif recipe := _RECIPE.match(re.sub(r"^\[[^\]]*\]\s*", "", line)):
            body = file.recipes.setdefault(recipe[1], [])
            body.append(recipe[2])
    return file
