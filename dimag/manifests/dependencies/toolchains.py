"""Files that pin the tools a project is worked on with."""

import posixpath
import re
from collections.abc import Iterator

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import read_toml, read_yaml

_DISTRIBUTION = re.compile(r"^(?!nightly|beta|stable|ref)[a-z][a-z0-9]*+(?:-[a-z]++)*+[-@:](?=\d)")
_HOOK_REPOSITORY = re.compile(r"^(?:mirrors-|pre-commit-)|(?:-pre-commit|-mirror|-py)?(?:\.git)?$")


def read_version_file(text: str, found: Declared) -> None:
    """`.nvmrc`, `.python-version` and the like, whose name says which tool."""
    tool = posixpath.basename(found.path)[1:].removesuffix("-version").replace("nvmrc", "node")
    for number, words in _lines(text):
        found.pin(tool, _without_distribution(words[0]), number)


def read_tool_versions(text: str, found: Declared) -> None:
    for number, (tool, *versions) in _lines(text):
        for version in versions:
            found.pin(_without_backend(tool), _without_distribution(version), number)


def read_mise(text: str, found: Declared) -> None:
    for tool, entry in read_toml(text).at("tools").items:
        for choice in entry.all("") or [entry]:
            version = choice.at("version") or choice
            written = _without_distribution(version.text).replace("{{", "${{")
            found.pin(_without_backend(tool), written, version.line)


def read_rust_toolchain(text: str, found: Declared) -> None:
    if "=" not in text and "[" not in text:
        for number, words in _lines(text):
            found.pin("rust", words[0], number)
    elif channel := read_toml(text).at("toolchain", "channel"):
        found.pin("rust", channel.text, channel.line)


def read_pre_commit(text: str, found: Declared) -> None:
    """A `rev` is a tool's version only where the repository is named after that tool."""
    for repository in read_yaml(text).all("repos", "*"):
        name = posixpath.basename(repository.at("repo").text.rstrip("/")).lower()
        tool, rev = _HOOK_REPOSITORY.sub("", name), repository.at("rev")
        hooks = repository.all("hooks", "*", "id")
        if rev and any(f"{hook.text}-".startswith(f"{tool}-") for hook in hooks):
            found.pin(tool, rev.text, rev.line)
        for hook in hooks:
            if not (rev and hook.text == tool):
                found.package(hook.text, "", hook.line)


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(text.split("\n"), 1):
        if words := line.partition("#")[0].split():
            yield number, words


def _without_distribution(version: str) -> str:
    """`temurin-21.0.2` is 21.0.2."""
    return _DISTRIBUTION.sub("", version)


def _without_backend(tool: str) -> str:
    """`npm:prettier` is prettier, and `aqua:golangci/golangci-lint` is golangci-lint."""
    name = tool.partition("[")[0].rpartition(":")[2]
    return name if name.startswith("@") else posixpath.basename(re.sub(r"/v\d+$", "", name))
