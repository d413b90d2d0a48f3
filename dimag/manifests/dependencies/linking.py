"""Filling in what a manifest takes from variables, catalogs and the manifests above it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from dimag.manifests.dependencies.declared import Declaration, Declared

_LookUp = Callable[[str], Declaration | None]

_VARIABLE = re.compile(r"\$\{([^${}]++)\}")
_MAX_HOPS = 5
_MAX_LENGTH = 512


def linked(found: Declared, look_up: _LookUp) -> Declared:
    """A copy, since what was parsed is shared with snapshots in which the others differ."""
    result = replace(found, packages=[], gaps=list(found.gaps))
    for written in found.packages:
        for package in _packages(written, look_up):
            name = _filled(package.name, look_up)
            if "$" in name.rpartition(":")[2]:
                result.computed(package.line)
            else:
                result.packages.append(_versioned(package, look_up)._replace(name=name))
    tools = (_versioned(tool, look_up) for tool in found.tools)
    result.tools = [it._replace(version=tool_version(it.name, it.version)) for it in tools]
    return result


def tool_version(tool: str, version: str) -> str:
    """Java 1.8 is Java 8."""
    return re.sub(r"(?<![\d.])1\.(?=[5-9]\b)", "", version) if tool == "java" else version


def _packages(package: Declaration, look_up: _LookUp, hops: int = 2) -> Iterator[Declaration]:
    """An alias stands for a package, and a bundle for several aliases."""
    alias = _VARIABLE.fullmatch(package.name)
    if not (hops and alias and (target := look_up(alias[1])) and target.name):
        yield package
        return
    for name in _VARIABLE.findall(target.name) if target.name.startswith("${package ") else [""]:
        named = package._replace(name=f"${{{name}}}" if name else target.name)
        yield from _packages(named._replace(version=target.version), look_up, hops - 1)


def _versioned(declaration: Declaration, look_up: _LookUp) -> Declaration:
    source = look_up(f"{declaration.name}@{declaration.version}") or declaration
    return declaration._replace(version=_filled(source.version, look_up))


def _filled(text: str, look_up: _LookUp) -> str:
    def value(use: re.Match[str]) -> str:
        return variable.version[:_MAX_LENGTH] if (variable := look_up(use[1])) else use[0]

    for _ in range(_MAX_HOPS):
        if "${" in text and len(text) < _MAX_LENGTH:
            text = _VARIABLE.sub(value, text)
    return text
