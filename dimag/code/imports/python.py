"""Python's imports, in flat, `src` and namespace layouts."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from dimag.code.imports.barrels import BarrelFamily
from dimag.code.imports.family import folders_above, path_from
from dimag.code.imports.masking import STRING, MaskedCode
from dimag.code.imports.statements import STAR, Chain, FileImports, Import, Link, members_of
from dimag.model.file_roles import is_sideline

_STATEMENT = re.compile(
    r"(?:from(?<!\wfrom)\b([\w. \t]+?)\bimport|import(?<!\wimport))"
    r"\b[ \t]*(\([^()]*\)|[\w*][^\n;]*)"
)
_CALL = re.compile(
    rf"(?:import_module(?<!\wimport_module)|__import__)\s*\(\s*(?:name\s*=\s*)?({STRING})\s*"
    rf"(?:\)|,\s*(?:(?:package\s*=\s*)?({STRING})|[^()\[]*(?:\(\)[^()\[]*)*\[\s*({STRING}))?)"
)
_DEFINED = re.compile(r"\n(?:[ \t]*+(?:async +)?(?:def|class|type) +(\w+)|(\w++) *[:=])")
_TOP_LINE = re.compile(r"(?m)^(?:(async|def|class)\b|\w)")
_SOURCE_FOLDERS = ("src", "lib")


class PythonImports(BarrelFamily):
    suffixes = (".py", ".pyi", ".pyw")
    settings = ("pyproject.toml", "setup.cfg")
    separator = "."

    def read(self, masked: MaskedCode) -> FileImports:
        imports, offers = list(_calls(masked)), defaultdict(list)
        for match in masked.statements(_STATEMENT):
            is_public = not _is_in_definition(masked.code, match.start())
            for item in _names(masked, match):
                imports.append(item)
                if is_public and item.alias:
                    offers[item.alias].append(item)
        return FileImports(
            sorted(imports, key=lambda it: it.statement),
            dict(offers),
            frozenset(a or b for a, b in _DEFINED.findall(f"\n{masked.code}")),
            members_of(masked, imports),
            masked.words if STAR in offers else frozenset(),
        )

    def locate(self, path: str, module: str, chain: Chain) -> Iterable[tuple[Link, Chain]]:
        dots = len(module) - len(module.lstrip("."))
        parts = (*filter(None, module.split(".")), *chain)
        if not dots:
            return [(Link(package=".".join(parts)), ()), *self._absolute(path, parts)]
        base = path_from(path, *[".."] * dots)
        if base.startswith(".."):
            return []
        roots = (it for it in self._roots_near(path) if it in folders_above(base))
        names = (".".join([*base[len(it) :].strip("/").split("/"), *parts]) for it in roots)
        return [*((Link(package=it), ()) for it in names), *self._descend(base, parts, True)]

    def places(self, name: str, importers: Sequence[str]) -> list[str]:
        parts = tuple(name.split("."))
        if self.is_built_in(name) or not all(map(str.isidentifier, parts)):
            return []
        near = {it for path in importers for it in self._roots_near(path)}
        for roots in (near, self._far_roots):
            paths = (path_from(root, *parts) for root in sorted(roots))
            found = [it if it in self._folders else self._module(it) for it in paths]
            # A bare folder or a neighbour with a library's name is no reason to mean that.
            if found := [it for it in found if it and (parts[1:] or self._is_package(it))]:
                return found
        return []

    def missing_module(self, name: str, importers: Sequence[str]) -> str | None:
        parent, _, last = name.rpartition(".")
        for folder in (
            self.places(parent, importers) if parent and not name.endswith(self.suffixes) else ()
        ):
            if folder in self._folders:
                init = self._module(folder)
                found = self.imports_of(init) if init else FileImports()
                if last not in found.defined and not {last, STAR} & {*found.offers}:
                    return f"{folder}/{last}.py"
        return None

    def spelled(self, name: str) -> str:
        return name.replace("-", "_").lower()

    def is_built_in(self, name: str) -> bool:
        return name.partition(".")[0] in sys.stdlib_module_names

    def _absolute(self, path: str, parts: Chain) -> list[tuple[Link, Chain]]:
        if not parts or self.is_built_in(parts[0]):
            return []
        for root in self._roots_near(path):
            if self._module(path_from(root, parts[0])) != path or path.endswith("/__init__.py"):
                if found := self._descend(root, parts):
                    return found
        found = [it for root in self._far_roots for it in self._descend(root, parts)]
        return [(link._replace(is_sure=len(found) == 1), left) for link, left in found]

    def _descend(
        self, folder: str, parts: Chain, is_relative: bool = False
    ) -> list[tuple[Link, Chain]]:
        """The deepest module that the names lead to."""
        init = is_relative and self._first_file(posixpath.join(folder, "__init__"))
        found = [(Link((init,)), parts)] if init else []
        for depth, part in enumerate(parts, 1):
            folder = posixpath.join(folder, part)
            if file := self._module(folder):
                found = [(Link((file,)), parts[depth:])]
            elif folder in self._folders and (depth > 1 or is_relative or not parts[1:]):
                is_sure = depth > 1 or is_relative
                found = [(Link(self.files_under(folder), needs_all=True, is_sure=is_sure), ())]
            if folder not in self._folders:
                break
        return found

    def _module(self, stem: str) -> str:
        return self._first_file(f"{stem}/__init__") or self._first_file(stem)

    def _first_file(self, stem: str) -> str:
        return next((stem + it for it in self.suffixes if stem + it in self.files), "")

    def _is_package(self, folder: str) -> bool:
        return bool(self._first_file(f"{folder}/__init__"))

    def _roots_near(self, path: str) -> list[str]:
        """The folders above a file that could be on `sys.path`, the nearest first."""
        folder = posixpath.dirname(path)
        if folder not in self._near:
            roots = [
                root
                for above in folders_above(path)
                if not self._is_package(above)
                for root in (above, *(posixpath.join(above, it) for it in _SOURCE_FOLDERS))
                if root in self._folders and (not self._is_package(root) or root.endswith("src"))
            ]
            self._near[folder] = list(dict.fromkeys(roots))
        return self._near[folder]

    @cached_property
    def _near(self) -> dict[str, list[str]]:
        return {}

    @cached_property
    def _far_roots(self) -> list[str]:
        """Those of the repository's other projects, which may be installed."""
        names = {*self.settings, "setup.py"}
        projects = map(posixpath.dirname, self.manifests.named(names.__contains__))
        roots = {posixpath.join(it, sub).rstrip("/") for it in projects for sub in ("", "src")}
        for folder in filter(self._is_package, self._folders):
            if not any(map(self._is_package, folders_above(folder))):
                roots.add(posixpath.dirname(folder))
        return sorted(it for it in roots & self._folders if not is_sideline(f"{it}/"))

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self.files for folder in folders_above(path)}


def _names(masked: MaskedCode, match: re.Match[str]) -> Iterator[Import]:
    source = "".join((match[1] or "").split())
    for words in (it.split() for it in match[2].strip("()").split(",") if it.strip()):
        name, alias = ("".join(words[:-2]), words[-1]) if "as" in words else ("".join(words), "")
        item = Import.at(masked, match.start(), source or name)
        if source:
            yield item._replace(name=name, alias=alias or name)
        elif alias or "." not in name:
            yield item._replace(alias=alias or name)
        else:
            yield item


def _calls(masked: MaskedCode) -> Iterator[Import]:
    for match in _CALL.finditer(masked.code):
        module = masked.string(match, 1)
        if match[2] and module.startswith("."):
            name, package = module.lstrip("."), masked.string(match, 2).split(".")
            module = ".".join([*package[: len(package) + 1 - len(module) + len(name)], name])
        if re.fullmatch(r"[\w.]+", module):
            name = masked.string(match, 3) if match[3] else ""
            yield Import.at(masked, match.start(), module)._replace(name=name)


def _is_in_definition(code: str, offset: int) -> bool:
    while offset >= 0:
        start = code.rfind("\n", 0, offset) + 1
        if top := _TOP_LINE.match(code, start):
            return bool(top[1])
        offset = start - 1
    return False
