"""Python's TOML manifests: pyproject.toml and the Pipfile."""

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import ManifestNode, read_toml
from dimag.manifests.dependencies.requirements import add_requirement

_LISTS = """
    project.dependencies project.optional-dependencies.* dependency-groups.* build-system.requires
    tool.uv.dev-dependencies tool.rye.dev-dependencies tool.pdm.dev-dependencies.*
    tool.hatch.envs.*.dependencies tool.hatch.envs.*.extra-dependencies
    tool.hatch.metadata.hooks.*.dependencies tool.hatch.metadata.hooks.*.optional-dependencies.*
""".split()
_TABLES = """
    tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group.*.dependencies
""".split()
_FILES = """
    tool.setuptools.dynamic.dependencies.file tool.setuptools.dynamic.optional-dependencies.*.file
    tool.hatch.metadata.hooks.requirements_txt.files
    tool.hatch.metadata.hooks.requirements_txt.optional-dependencies.*
""".split()
_PIPFILE_SETTINGS = ("source", "requires", "scripts", "pipenv")


def read_pyproject(text: str, found: Declared) -> None:
    root = read_toml(text)

    def each(paths: list[str]) -> list[ManifestNode]:
        return [node for path in paths for node in root.all(*path.split("."))]

    files = [file for node in each(_FILES) for file in node.texts]
    for file in files:
        found.include(file.text)
    for line in (line for node in each(_LISTS) for line in node.texts if line not in files):
        if not add_requirement(line.text, line.line, found):
            found.computed(line.line)
    for table in each(_TABLES):
        _table(table, found)
    for tool, version in (
        ("python", root.at("project", "requires-python")),
        ("uv", root.at("tool", "uv", "required-version")),
        ("poetry", root.at("tool", "poetry", "requires-poetry")),
    ):
        found.floor(tool, version.text, version.line)


def read_pipfile(text: str, found: Declared) -> None:
    root = read_toml(text)
    for name, table in root.items:
        if name not in _PIPFILE_SETTINGS:
            _table(table, found)
    for key in ("python_version", "python_full_version"):
        if version := root.at("requires", key):
            found.pin("python", version.text, version.line)


def _table(table: ManifestNode, found: Declared) -> None:
    for name, entry in table.items:
        for choice in entry.all("") or [entry]:
            version = choice.at("version") or choice
            (found.floor if name == "python" else found.package)(name, version.text, version.line)
