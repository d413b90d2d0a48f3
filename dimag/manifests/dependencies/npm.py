"""package.json and pnpm's catalogs."""

import re

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import ManifestNode, read_json, read_yaml

_GROUPS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_ALIAS = re.compile(r"(?:npm|jsr):(@?[^@]+)@?(.*)")


def read_package(text: str, found: Declared) -> None:
    root = read_json(text)
    for group in _GROUPS:
        for name, version in root.at(group).items:
            _package(name, version, found)
    _catalogs(root, found)
    _catalogs(root.at("workspaces"), found)
    for tool, version in root.at("engines").items:
        if tool:
            found.floor(tool, version.text, version.line)
    manager = root.at("packageManager")
    tool, _, pinned = manager.text.partition("@")
    found.pin(tool, pinned.partition("+")[0], manager.line)
    for tool, version in root.at("volta").items:
        if tool != "extends":
            found.pin(tool, version.text, version.line)
    for group_of_engines in root.all("devEngines", "*"):
        for engine in group_of_engines.all("") or [group_of_engines]:
            version = engine.at("version")
            found.pin(engine.at("name").text, version.text, version.line or engine.line)


def read_workspace(text: str, found: Declared) -> None:
    _catalogs(read_yaml(text), found)


def _catalogs(table: ManifestNode, found: Declared) -> None:
    for label, catalog in [("default", table.at("catalog")), *table.at("catalogs").items]:
        for name, version in catalog.items:
            written = _package(name, version, found)
            for spelling in {label, "" if label == "default" else label}:
                found.define(f"{name}@catalog:{spelling}", written, version.line)


def _package(name: str, node: ManifestNode, found: Declared) -> str:
    version = node.text.removeprefix("workspace:")
    if alias := _ALIAS.fullmatch(version):
        version = alias[2]
        if alias[1] != name:
            found.package(alias[1], version, node.line)
    found.package(name, version, node.line)
    return version
