"""The versions that GitHub workflows and actions set up."""

import re
from collections import ChainMap
from collections.abc import Mapping

from dimag.manifests.dependencies.containers import add_image
from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import ManifestNode, read_yaml

_Values = dict[str, list[ManifestNode]]

_VERSION_KEY = re.compile(r"(?:matrix\.|inputs\.)?([\w-]+)[-_]version", re.IGNORECASE)
_EXPRESSION = re.compile(r"\$\{\{\s*+([\w.-]++)\s*+\}\}")
_ACTION_WORDS = ("setup", "action", "actions", "install", "installer", "gh", "github", "toolchain")


def read_workflow(text: str, found: Declared) -> None:
    root = read_yaml(text)
    inputs = [root.at("inputs"), *root.all("on", "*", "inputs")]
    defaults = {
        f"inputs.{key}": entry.all("default") for table in inputs for key, entry in table.items
    }
    _named_versions(defaults, {}, found)
    shared = defaults | _environment(root)
    for job in (*root.all("jobs", "*"), root.at("runs")):
        matrix = _matrix(job.at("strategy", "matrix"))
        values = ChainMap(matrix, _environment(job), shared)
        _named_versions(matrix, values, found)
        for step in (job, *job.all("steps", "*")):
            _step(step, values.new_child(_environment(step)), found)
        for container in (job.at("container"), *job.all("services", "*")):
            for image, line in _resolved(container.at("image") or container, values):
                add_image(image, line, found)


def _step(step: ManifestNode, values: Mapping[str, list[ManifestNode]], found: Declared) -> None:
    given, uses = step.at("with"), step.at("uses")
    _named_versions({key: [node] for key, node in given.items}, values, found)
    action, _, ref = uses.text.partition("@")
    if version := given.at("version") or given.at("toolchain"):
        for written, line in _resolved(version, values):
            found.pin(_tool_of(action), written, line)
    elif action.endswith("/rust-toolchain") and re.fullmatch(r"1\.[\d.]+", ref):
        found.pin("rust", ref, uses.line)


def _named_versions(
    entries: _Values, values: Mapping[str, list[ManifestNode]], found: Declared
) -> None:
    for key, nodes in entries.items():
        if named := _VERSION_KEY.fullmatch(key):
            for written, line in (it for node in nodes for it in _resolved(node, values)):
                found.pin(named[1], written, line)


def _tool_of(action: str) -> str:
    """`astral-sh/setup-uv` sets up uv, and `pnpm/action-setup` pnpm."""
    for name in reversed(action.split("/")):
        if words := [word for word in name.split("-") if word not in _ACTION_WORDS]:
            return "-".join(words)
    return ""


def _environment(node: ManifestNode) -> _Values:
    return {f"env.{key}": [value] for key, value in node.at("env").items}


def _matrix(matrix: ManifestNode) -> _Values:
    values: _Values = {}
    for table in (matrix, *matrix.all("include", "*")):
        for key, node in table.items:
            values.setdefault(f"matrix.{key}", []).extend(node.all("") or [node])
    return values


def _resolved(
    node: ManifestNode, values: Mapping[str, list[ManifestNode]]
) -> list[tuple[str, int]]:
    """Each text that a value can take, with the line where that is written."""
    use = _EXPRESSION.search(node.text)
    if use and (choices := values.get(use[1])):
        return [(node.text.replace(use[0], it.text, 1), it.line) for it in choices[:256]]
    return [(line, node.line) for line in node.text.split("\n") if line.strip()]
