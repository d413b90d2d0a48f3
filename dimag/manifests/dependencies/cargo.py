"""Cargo.toml."""

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import ManifestNode, read_toml

_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies")


def read_cargo(text: str, found: Declared) -> None:
    root = read_toml(text)
    workspace = root.at("workspace")
    for table in (root, workspace, *root.all("target", "*")):
        groups = (group for name, group in table.items if name.replace("_", "-") in _GROUPS)
        for key, entry in (item for group in groups for item in group.items):
            version, line = _version(entry)
            for name in dict.fromkeys([key, entry.at("package").text]):
                found.package(name, version, line)
            if table is workspace:
                found.define(f"{key}@workspace", version, line)
    for table in (root, workspace):
        version, line = _version(table.at("package", "rust-version"))
        found.floor("rust", version, line)
        if table is workspace and version:
            found.define("rust@workspace", version, line)


def _version(entry: ManifestNode) -> tuple[str, int]:
    version = entry.at("version") or entry
    return "workspace" if entry.at("workspace") else version.text, version.line
