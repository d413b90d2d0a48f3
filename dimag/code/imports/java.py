"""Java's imports, and the qualified names that do without one."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from dimag.code.imports.family import ImportFamily, folders_above
from dimag.code.imports.masking import MaskedCode
from dimag.code.imports.statements import STAR, FileImports, Import, Link

_STATEMENT = re.compile(
    r"\b(?:(package|import\s+module)|import(?:\s+static)?)\s+([\w$]+(?:\s*\.\s*[\w$*]+)*)\s*;"
)
_QUALIFIED = re.compile(r"(?<![\w$.])(?:[a-z_][\w$]*+\s*\.\s*)+[A-Z][\w$]*(?:\.[\w$]+)*")
_PACKAGE = re.compile(rb"(?m)^[ \t]*package\s+([\w$.]+)\s*;")


class JavaImports(ImportFamily):
    suffixes = (".java",)
    separator = "."

    def read(self, masked: MaskedCode) -> FileImports:
        imports, declared = [], set()
        for match in masked.statements(_STATEMENT):
            declared.add(match.start(2))
            if not match[1]:
                name = "".join(match[2].split())
                item = Import.at(masked, match.start(), name)
                imports.append(item._replace(alias=name.rpartition(".")[2]))
        for match in _QUALIFIED.finditer(masked.code):
            name = "".join(match[0].split())
            # One word before a constant, as in `config.MAX`, is a variable and no package.
            if match.start() not in declared and not re.match(r"[\w$]+\.[A-Z\d_]+\b", name):
                imports.append(Import.at(masked, match.start(), name))
        aliases = {it.alias for it in imports}
        own = re.findall(r"\b(?:class|interface|enum|record)\s+([\w$]+)", masked.code)
        words = masked.words - aliases - {*own} if STAR in aliases else frozenset()
        return FileImports(imports, words=words)

    def resolve(self, path: str, item: Import) -> Iterable[Link]:
        name = item.module.removesuffix(".*")
        yield Link(package=name)
        yield from self._classes_in(path, name)
        if item.alias == STAR:
            whole = Link(self._in_package(name), needs_all=True)
            yield whole
            for word in sorted(self.imports_of(path).words):
                # A class of the file's own package goes before one from a wildcard.
                if word[0].isupper() and f"{posixpath.dirname(path)}/{word}.java" not in self.files:
                    links = [
                        Link(package=f"{name}.{word}"),
                        *self._classes_in(path, f"{name}.{word}"),
                    ]
                    yield from (it._replace(unless=(whole, Link(package=name))) for it in links)

    def places(self, name: str, importers: Sequence[str]) -> list[str]:
        if "." not in name:
            return []
        ending = "/" + name.replace(".", "/")
        folders = {it for path in self.files for it in folders_above(path)}
        return self._files_of(name) or sorted(it for it in folders if f"/{it}".endswith(ending))

    def missing_module(self, name: str, importers: Sequence[str]) -> str | None:
        package, _, simple = name.rpartition(".")
        beside = "." in package and simple[:1].isupper() and self._in_package(package)
        if beside and not self._files_of(name):
            return f"{posixpath.dirname(beside[0])}/{simple}.java"
        return None

    def _classes_in(self, path: str, name: str) -> list[Link]:
        """The file of the outermost class that the name has."""
        parts = name.split(".")
        for end in range(2, len(parts) + 1):
            if files := self._files_of(".".join(parts[:end])):
                shared = {it: len(posixpath.commonpath([it, path])) for it in files}
                nearest = [it for it in files if shared[it] == max(shared.values())]
                return [Link(tuple(nearest), needs_all=True), Link(tuple(nearest), is_sure=False)]
        return []

    def _files_of(self, name: str) -> list[str]:
        package, _, simple = name.rpartition(".")
        return [it for it in self._by_class.get(simple, ()) if self._package_of(it) == package]

    def _in_package(self, package: str) -> tuple[str, ...]:
        ending = "/" + package.replace(".", "/")
        files = [it for it in self.files if f"/{posixpath.dirname(it)}".endswith(ending)]
        return tuple(sorted([it for it in files if "/test/" not in f"/{it}"] or files))

    def _package_of(self, path: str) -> str:
        """A search is enough, and spares parsing every class that is imported."""
        if path not in self._package_names:
            found = _PACKAGE.search(self.sources.text_or_nothing(path))
            self._package_names[path] = found[1].decode() if found else ""
        return self._package_names[path]

    @cached_property
    def _package_names(self) -> dict[str, str]:
        return {}

    @cached_property
    def _by_class(self) -> dict[str, list[str]]:
        by_class = defaultdict(list)
        for path in sorted(self.files):
            by_class[posixpath.basename(path).removesuffix(".java")].append(path)
        return by_class
