"""The environments of tox."""

import re

from dimag.manifests.tasks.documents import (
    Table,
    from_ini,
    from_toml,
    list_at,
    table_at,
    text_at,
)
from dimag.manifests.tasks.search import TaskSearch, join, upward
from dimag.model.errors import UnreadableError

_FILES = ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml")
_PYTHON = re.compile(r"(?:py|pypy|cpython)[\d.]*t?|\d\.\d+t?")
_ITEM = re.compile(r"(?:[^\s,{]|\{[^}]*+\}?)++")
_BRACES = re.compile(r"\{([^{}]*)\}")
_CONDITION = re.compile(r"(?m)^([\w{},.!-]++) *+: ")
_MAX_NAMES = 20_000


def read(search: TaskSearch) -> None:
    if not (first := search.start("environment", _FILES)):
        return
    others = (join(folder, name) for folder in upward(search.folder) for name in _FILES)
    for path in filter(search.has, [first, *others]):
        if _from_toml(search, path) if path.endswith(".toml") else _from_ini_file(search, path):
            search.home = path
            break
    else:
        return
    # Any version of Python can be asked for, alone or with the factors of an environment.
    factors = _factors(search.name)
    known = [_factors(name) for name in search.tasks]
    if not factors or factors in known or search.name == "ALL":
        search.accept(path)
    elif factors <= set().union(*known):
        search.doubt(f"{search.name} is made of factors that {path} has, which tox may accept")


def _factors(name: str) -> set[str]:
    return {factor for factor in name.split("-") if not _PYTHON.fullmatch(factor)}


def _from_toml(search: TaskSearch, path: str) -> bool:
    config = search.read(path, from_toml)
    config = table_at(config, "tool", "tox") if path.endswith("pyproject.toml") else config
    if legacy := text_at(config, "legacy_tox_ini"):
        return _from_sections(search, path, from_ini(path, legacy))
    search.define_all(table_at(config, "env"), path)
    for name in list_at(config, "env_list") + list_at(config, "envlist"):
        if isinstance(name, str):
            search.define_all(dict.fromkeys(_expanded(name, path)), path)
        else:
            search.doubt(f"{path} computes some of its environments")
    return bool(config)


def _from_ini_file(search: TaskSearch, path: str) -> bool:
    sections = search.read(path, from_ini)
    is_for_tox = "tox:tox" in sections or not path.endswith("setup.cfg")
    return is_for_tox and _from_sections(search, path, sections)


def _from_sections(search: TaskSearch, path: str, sections: Table) -> bool:
    for section, body in sections.items():
        if section.startswith("testenv:"):
            search.define_all(dict.fromkeys(_expanded(section[8:], path), body), path)
    core = table_at(sections, "tox") or table_at(sections, "tox:tox")
    listed = text_at(core, "envlist") or text_at(core, "env_list")
    if "{[" in listed or "{env:" in listed:
        search.doubt(f"{path} computes some of its environments")
    settings = "\n".join(filter(None, table_at(sections, "testenv").values()))
    conditions = " ".join(_CONDITION.findall(settings)).replace("!", "")
    for text in (re.sub(r"#.*", "", listed), conditions):
        search.define_all(dict.fromkeys(_expanded(text, path)), path)
    return True


def _expanded(text: str, path: str) -> list[str]:
    """`py{311,312}-a, b` is three names."""
    names: list[str] = []
    waiting, room = _ITEM.findall(text)[::-1], _MAX_NAMES
    while waiting:
        if braces := _BRACES.search(name := waiting.pop()):
            choices = braces[1].split(",")
            if (room := room - len(choices) * (1 + len(name) // 100)) < 0:
                raise UnreadableError(f"{path} has too many environments")
            before, after = name[: braces.start()], name[braces.end() :]
            waiting += [before + choice.strip() + after for choice in reversed(choices)]
        else:
            names.append(name)
    return names
