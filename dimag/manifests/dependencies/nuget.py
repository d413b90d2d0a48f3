"""MSBuild projects and their shared properties, packages.config, and .NET's own JSON files."""

import re

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import ManifestNode, read_json, read_xml

_ITEMS = ("PackageReference", "PackageVersion", "GlobalPackageReference")
_FRAMEWORK = re.compile(r"net(?:coreapp)?(\d+\.\d+)(?:-.*)?|(\$.*)")


def read_project(text: str, found: Declared) -> None:
    root = read_xml(text)
    for part in (root, *root.all("Choose", "*")):
        for group in part.all("PropertyGroup"):
            for key, value in group.items:
                found.define(key, _text(value), value.line)
                if key in ("TargetFramework", "TargetFrameworks"):
                    for target in _text(value).split(";"):
                        if framework := _FRAMEWORK.fullmatch(target.strip()):
                            found.floor("dotnet", framework[1] or framework[2], value.line)
        for kind in _ITEMS:
            for item in part.all("ItemGroup", kind):
                version = item.at("VersionOverride") or item.at("Version") or item.at("version")
                for name in _text(item.at("Include")).split(";"):
                    found.package(name.strip(), _text(version), version.line or item.line)
                    if kind == "PackageVersion":
                        found.define(f"{name.strip()}@", _text(version), item.line)
    for package in root.all("package"):
        found.package(package.at("id").text, package.at("version").text, package.line)


def _text(node: ManifestNode) -> str:
    return re.sub(r"\$\(([\w.]+)\)", r"${\1}", node.text)


def read_global_json(text: str, found: Declared) -> None:
    if version := read_json(text).at("sdk", "version"):
        found.pin("dotnet", version.text, version.line)


def read_dotnet_tools(text: str, found: Declared) -> None:
    for name, tool in read_json(text).at("tools").items:
        found.package(name, tool.at("version").text, tool.at("version").line or tool.line)
