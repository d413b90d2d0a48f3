"""What a reader finds in one file."""

import posixpath
from dataclasses import dataclass, field
from typing import NamedTuple

from dimag.manifests.dependencies.names import tool_name


class Declaration(NamedTuple):
    name: str
    version: str
    """As written, maybe empty. One that is kept in a catalog or a variable is taken from there."""
    path: str
    line: int
    is_floor: bool = False
    """It is the oldest runtime that a package supports, rather than the one in use."""

    @property
    def is_computed(self) -> bool:
        return "$" in self.version


@dataclass
class Declared:
    """A version may hold `${variable}`, and a package may be named `${variable}` as a whole."""

    path: str
    packages: list[Declaration] = field(default_factory=list)
    tools: list[Declaration] = field(default_factory=list)
    variables: dict[str, Declaration] = field(default_factory=dict)
    """For this file and those below it. `name@version` stands in for a package written so."""
    includes: list[str] = field(default_factory=list)
    """Requirements files whose packages are this file's too."""
    gaps: list[str] = field(default_factory=list)
    """Why it may have more packages than these."""
    unread_words: frozenset[str] = frozenset()
    """Those of a manifest in a format that has no reader. Any of them may be a package."""
    problem: str = ""
    """Why it could not be read at all."""

    def package(self, name: str, version: str, line: int) -> None:
        if name:
            self.packages.append(Declaration(name, version.strip(), self.path, line))

    def pin(self, tool: str, version: str, line: int) -> None:
        if tool:
            self.tools.append(Declaration(tool_name(tool), version.strip(), self.path, line))

    def floor(self, tool: str, version: str, line: int) -> None:
        if version := version.strip():
            self.tools.append(Declaration(tool_name(tool), version, self.path, line, True))

    def define(self, key: str, version: str, line: int, name: str = "") -> None:
        """Which of two different values counts is decided at run time."""
        new = Declaration(name, version.strip(), self.path, line)
        if self.variables.setdefault(key, new)[:2] != new[:2]:
            self.variables[key] = new._replace(version=f"${key}")

    def include(self, relative: str) -> None:
        joined = posixpath.join(posixpath.dirname(self.path), relative)
        self.includes.append(posixpath.normpath(joined))

    def computed(self, line: int) -> None:
        self.gaps.append(f"{self.path}:{line} computes a dependency at run time")
