"""Which files declare dependencies or versions, and how each is read."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from dimag.manifests.dependencies import (
    bundler,
    cargo,
    composer,
    containers,
    go,
    gradle,
    maven,
    npm,
    nuget,
    pyproject,
    requirements,
    setuptools,
    toolchains,
    workflows,
)
from dimag.manifests.dependencies.declared import Declared
from dimag.model.errors import FormatError

_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)


class Authority(IntEnum):
    """How far a file speaks for the project's versions; the lower the further."""

    PACKAGE = 0
    TOOLCHAIN = 1
    IMAGE = 2
    WORKFLOW = 3


class DependencyReader(NamedTuple):
    globs: str
    """How its files' paths end."""
    read: Callable[[str, Declared], None]
    family: str = ""
    """Files of one family share their variables."""
    tools: str = "*"
    """Those whose version it can give, which are in doubt if it does not parse."""
    authority: Authority = Authority.PACKAGE

    @property
    def folds_names(self) -> bool:
        return self.family in ("python", "cargo")

    def parse(self, path: str, text: str) -> Declared:
        found = Declared(path)
        try:
            if _CONFLICT.search(text):
                raise FormatError("a merge conflict is not resolved")
            self.read(text, found)
        except FormatError as error:
            return Declared(path, problem=f"{path} does not parse: {error.message}")
        except RecursionError:
            return Declared(path, problem=f"{path} is nested too deeply")
        return found


def _read_words(text: str, found: Declared) -> None:
    found.unread_words = frozenset(re.findall(r"[\w-]+", text.lower()))


def _pins(globs: str, read: Callable[[str, Declared], None], tools: str = "*") -> DependencyReader:
    return DependencyReader(globs, read, "", tools, Authority.TOOLCHAIN)


REQUIREMENTS = DependencyReader(
    "requirements*.txt requirements*.in *-requirements.txt *-requirements.in *_requirements.txt "
    "requirements/*.txt requirements/*.in",
    requirements.read_requirements,
    "python",
    "",
)
_READERS = (
    DependencyReader("package.json", npm.read_package, "npm", "node npm pnpm yarn bun deno"),
    DependencyReader("pnpm-workspace.yaml", npm.read_workspace, "npm", ""),
    DependencyReader("pyproject.toml", pyproject.read_pyproject, "python", "python uv poetry"),
    DependencyReader("Pipfile", pyproject.read_pipfile, "python", "python"),
    DependencyReader("setup.cfg", setuptools.read_setup_cfg, "python", "python"),
    DependencyReader("setup.py", setuptools.read_setup_py, "python", "python"),
    DependencyReader(
        "environment.yml environment.yaml", requirements.read_environment, "python", "python"
    ),
    REQUIREMENTS,
    DependencyReader("go.mod go.work", go.read_go_mod, "go", "go"),
    DependencyReader("Cargo.toml", cargo.read_cargo, "cargo", "rust"),
    DependencyReader("Gemfile gems.rb *.gemspec", bundler.read_gems, "bundler", "ruby"),
    DependencyReader("composer.json", composer.read_composer, "composer", "php"),
    DependencyReader("pom.xml", maven.read_pom, "maven", "java"),
    DependencyReader(
        "*.gradle *.gradle.kts buildSrc/**/*.kt", gradle.read_build, "gradle", "java kotlin"
    ),
    DependencyReader("*.versions.toml", gradle.read_catalog, "gradle", "kotlin"),
    DependencyReader("gradle.properties", gradle.read_properties, "gradle", ""),
    DependencyReader(
        "*.csproj *.fsproj *.vbproj Directory.*.props Directory.*.targets packages.config",
        nuget.read_project,
        "nuget",
        "dotnet",
    ),
    DependencyReader("dotnet-tools.json", nuget.read_dotnet_tools, "nuget", ""),
    DependencyReader(
        "pubspec.yaml Package.swift Podfile mix.exs build.sbt deno.json deno.jsonc vcpkg.json "
        "conanfile.txt conanfile.py *.cabal deps.edn",
        _read_words,
        tools="",
    ),
    _pins(
        ".nvmrc .node-version .python-version .ruby-version .go-version .java-version "
        ".php-version .bun-version .terraform-version",
        toolchains.read_version_file,
    ),
    _pins(".tool-versions", toolchains.read_tool_versions),
    _pins("mise.toml .mise.toml mise/config.toml .mise/config.toml", toolchains.read_mise),
    _pins("rust-toolchain rust-toolchain.toml", toolchains.read_rust_toolchain, "rust"),
    _pins("global.json", nuget.read_global_json, "dotnet"),
    _pins("gradle-wrapper.properties", gradle.read_properties, "gradle"),
    _pins(".pre-commit-config.yaml .pre-commit-config.yml", toolchains.read_pre_commit),
    DependencyReader(
        "Dockerfile Dockerfile.* Dockerfile-* *.Dockerfile *.dockerfile Containerfile",
        containers.read_dockerfile,
        authority=Authority.IMAGE,
    ),
    DependencyReader(
        "docker-compose*.yml docker-compose*.yaml compose.yml compose.yaml compose.*.yml "
        "compose.*.yaml",
        containers.read_compose,
        authority=Authority.IMAGE,
    ),
    DependencyReader(
        ".github/workflows/*.yml .github/workflows/*.yaml action.yml action.yaml",
        workflows.read_workflow,
        authority=Authority.WORKFLOW,
    ),
)


def _as_regex(globs: str) -> str:
    escaped = "|".join(map(re.escape, globs.split()))
    return escaped.replace(r"\*\*/", "(?:.*/)?").replace(r"\*", "[^/]*")


_ANY = re.compile(f"(?s:.*/)?(?:{'|'.join(f'({_as_regex(it.globs)})' for it in _READERS)})")


@lru_cache(1 << 16)
def reader_of(path: str) -> DependencyReader | None:
    match = _ANY.fullmatch(path)
    return _READERS[match.lastindex - 1] if match and match.lastindex else None


def is_manifest(path: str) -> bool:
    return reader_of(path) is not None


def manifest_glob(down_to: Authority) -> str:
    """One glob for every file of at least that authority."""
    ends = (end for it in _READERS if it.authority <= down_to for end in it.globs.split())
    return f"**/{{{','.join(ends)}}}"
