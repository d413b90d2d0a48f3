"""Go's imports, which name a folder by way of a go.mod."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from dimag.code.imports.family import ImportFamily, folders_above, path_from
from dimag.code.imports.masking import STRING, MaskedCode
from dimag.code.imports.statements import FileImports, Import, Link
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.paths import ROOT, is_under

_STATEMENT = re.compile(
    rf"import(?<!\wimport)\s*(?:\((?:[\w\s.;]|{STRING})*\)|(?:[\w.]+\s*)?{STRING})"
)
_STRING = re.compile(STRING)
_MODULE = re.compile(r'(?m)^\s*module\s+(?:\(\s*)?["`]?([^\s"`()]+)')
_REPLACE = re.compile(r'([^\s"(]+)"?(?:[ \t]+v\d\S*)?[ \t]*=>[ \t]*"?(\.\.?(?:/[^\s"]*)?)(?![\w])')
_STANDARD = frozenset(
    "archive compress container crypto database debug encoding go hash html image io log math "
    "mime net os path regexp runtime sync testing text time unicode".split()
)


class GoModule(NamedTuple):
    name: str
    replaced: dict[str, str]
    """The folder that stands in for each module."""


class GoImports(ImportFamily):
    suffixes = (".go",)
    settings = ("go.mod", "go.work")
    separator = "/"

    def read(self, masked: MaskedCode) -> FileImports:
        return FileImports(
            [
                Import.at(masked, match.start(), masked.string(match, 0))
                for statement in masked.statements(_STATEMENT)
                for match in _STRING.finditer(masked.code, *statement.span())
            ]
        )

    def resolve(self, path: str, item: Import) -> Iterable[Link]:
        yield Link(package=item.module)
        if item.module.startswith("."):
            yield Link(self._packages.get(path_from(path, "..", item.module), ()))
            return
        try:
            known = self._modules_for(posixpath.dirname(path))
        except (FormatError, UnreadableError) as error:
            yield Link(problem=error.message)
            return
        if (folder := _folder_of(item.module, known)) is not None:
            yield Link(self._packages.get(folder, ()))
        elif not any(posixpath.join(it, "go.mod") in self._manifests for it in folders_above(path)):
            # Without a go.mod, any import that ends like a folder may mean that folder.
            fitting = (it for it in self._packages if item.module.endswith(f"/{it}"))
            yield from (Link(self._packages[it], is_sure=False) for it in fitting)

    def places(self, name: str, importers: Sequence[str]) -> list[str]:
        folder = _folder_of(name, self._modules_for(posixpath.dirname(importers[0])))
        is_there = folder is not None and any(is_under(it, folder) for it in self._packages)
        return [folder or ROOT] if is_there else []

    def missing_module(self, name: str, importers: Sequence[str]) -> str | None:
        folder = _folder_of(name, self._modules_for(posixpath.dirname(importers[0])))
        return folder if folder and not self.files_under(folder) else None

    def is_built_in(self, name: str) -> bool:
        return name.partition("/")[0] in _STANDARD

    def can_reach(self, path: str) -> bool:
        return path.endswith(".go") and not path.endswith("_test.go")

    def _modules_for(self, folder: str) -> dict[str, str]:
        """The folder of each module, as the code in this folder sees them."""
        if folder not in self._views:
            view = dict(self._everywhere)
            for above in reversed([folder, *folders_above(folder)]):
                for file in (posixpath.join(above, name) for name in self.settings):
                    if file in self._manifests:
                        module = self.manifests.parsed(file, _read_module)
                        view |= module.replaced | ({module.name: above} if module.name else {})
            self._views[folder] = view
        return self._views[folder]

    @cached_property
    def _views(self) -> dict[str, dict[str, str]]:
        return {}

    @cached_property
    def _manifests(self) -> set[str]:
        return set(self.sources.paths(lambda path: posixpath.basename(path) in self.settings))

    @cached_property
    def _everywhere(self) -> dict[str, str]:
        files = reversed(self.manifests.named("go.mod".__eq__))
        return {self.manifests.parsed(it, _read_module).name: posixpath.dirname(it) for it in files}

    @cached_property
    def _packages(self) -> dict[str, tuple[str, ...]]:
        by_folder = defaultdict(list)
        for path in sorted(filter(self.can_reach, self.files)):
            by_folder[posixpath.dirname(path)].append(path)
        return {folder: tuple(paths) for folder, paths in by_folder.items()}


def _folder_of(name: str, modules: dict[str, str]) -> str | None:
    module = max((it for it in modules if it and is_under(name, it)), key=len, default=None)
    return path_from(modules[module], name[len(module) + 1 :]) if module else None


def _read_module(path: str, text: str) -> GoModule:
    text = re.sub(r"//.*", "", text)
    name = _MODULE.search(text)
    if re.search(r"(?m)^<{7}", text) or (path.endswith(".mod") and not name and text.strip()):
        raise FormatError(f"{path} does not parse")
    replaced = {module: path_from(path, "..", place) for module, place in _REPLACE.findall(text)}
    return GoModule(name[1] if name else "", replaced)
