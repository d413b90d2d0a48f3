"""Where Rust's paths lead, through modules, `use` items and the crates of a workspace."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from dimag.code.imports import rust_syntax
from dimag.code.imports.crates import Crates
from dimag.code.imports.family import ImportFamily, path_from
from dimag.code.imports.masking import MaskedCode
from dimag.code.imports.statements import STAR, Chain, FileImports, Import, Link
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.paths import ROOT

_MAX_HOPS = 12


class RustModule(NamedTuple):
    file: str
    scope: Chain = ()


class RustImports(ImportFamily):
    suffixes = (".rs",)
    settings = ("Cargo.toml",)
    separator = "::"

    def read(self, masked: MaskedCode) -> FileImports:
        return rust_syntax.read(masked)

    def resolve(self, path: str, item: Import) -> Iterable[Link]:
        module, parts = RustModule(path, item.scope), _parts(item)
        try:
            links = list(self._from(module, parts, ()))
            if item.alias == STAR and (source := self._module_at(module, parts)):
                # What the file takes from itself has been counted where it was imported.
                used = self.imports_of(path).words if source.file != path else frozenset()
                for name in sorted(self._offered(source, module) & used):
                    links += self._within(source, (name,), ())
            elif parts[1:] and self._is_imported(module, parts[0]):
                earlier = tuple(self._from(module, parts[:1], ()))
                links = [it._replace(unless=earlier) for it in links]
        except (FormatError, UnreadableError) as error:
            return [Link(package="::".join(filter(None, parts))), Link(problem=error.message)]
        return [it._replace(via=tuple(file for file in it.via if file != path)) for it in links]

    def places(self, name: str, importers: Sequence[str]) -> list[str]:
        parts = tuple(self.spelled(name).split("::"))
        if not parts[1:]:
            home = self._crates.members.get(parts[0])
            return [] if home is None else [home or ROOT]
        start = parts if parts[0] == "crate" else ("", *parts)
        modules = (self._module_at(RustModule(path), start) for path in importers)
        files = sorted({it.file for it in modules if it and not it.scope})
        places = [it for file in files for it in (file, self._folder(RustModule(file)))]
        return [it for it in places if self.files_under(it) and not it.endswith("/mod.rs")]

    def spelled(self, name: str) -> str:
        return name.replace("-", "_")

    def _from(self, module: RustModule, parts: Chain, via: Chain) -> Iterator[Link]:
        """A path as it is written in a module."""
        first = parts[0]
        if first in ("crate", "self", "super") or (first and self._has(module, first, set())):
            yield from self._within(module, parts, via)
            return
        first, *rest = parts if first else parts[1:] or parts
        package, home = self._crates.named(module.file, first)
        for name in dict.fromkeys([package, first]):
            yield Link(package="::".join([name, *rest]), via=via)
        if home is not None and (library := self._crates.library(home)) in self.files:
            yield from self._within(RustModule(library), tuple(rest), via)

    def _within(self, start: RustModule, parts: Chain, via: Chain) -> Iterator[Link]:
        module, rest = self._walk(start, parts)
        if not module:
            yield Link(tail=rest[0] if rest else "", via=via)
            return
        yield Link((module.file,), via=via)
        if not rest or len(via) > _MAX_HOPS or (module, rest[0]) in self._following:
            return
        via = (*via, module.file)
        if problem := self.problem_with(module.file):
            yield Link(problem=problem, via=via)
        uses = [(*_parts(it), *rest[1:]) for it in self._uses(module, rest[0])]
        sources = [] if uses else self._globbed(module)
        if rest[0] in self.imports_of(module.file).defined and not module.scope:
            sources = []
        giving = [it for it in sources if rest[0] in self._offered(it, module)]
        self._following.add((module, rest[0]))
        try:
            for path in uses:
                yield from self._from(module, path, via)
            for source in giving:
                yield from self._within(source, rest, via)
        finally:
            self._following.discard((module, rest[0]))

    def _walk(self, start: RustModule, parts: Chain) -> tuple[RustModule | None, Chain]:
        """The deepest module that a path names, and what is left of the path."""
        module: RustModule | None = start
        for at, part in enumerate(parts):
            if not module:
                return None, parts[at:]
            if part in ("crate", "super"):
                module = self._root(module) if part == "crate" else self._parent(module)
            elif child := self._child(module, part):
                module = child
            elif part != "self":
                return module, parts[at:]
        return module, ()

    def _module_at(self, start: RustModule, parts: Chain) -> RustModule | None:
        module, rest = self._walk(start, parts) if parts[0] else (start, parts[1:])
        if module == start and rest and parts[0] not in ("crate", "self", "super"):
            home = self._crates.named(start.file, rest[0])[1]
            if home is None or (library := self._crates.library(home)) not in self.files:
                return None
            module, rest = self._walk(RustModule(library), rest[1:])
        return None if rest else module

    def _has(self, module: RustModule, name: str, seen: set[RustModule]) -> bool:
        """Whether a path that starts with this name stays in the crate, or goes by a `use`."""
        if (*module.scope, name) in self.imports_of(module.file).modules:
            return True
        # `use anyhow::anyhow` does not hide the crate.
        if any(_parts(it)[0] != name for it in self._uses(module, name)):
            return (module, name) not in self._following
        seen.add(module)
        sources = (it for it in self._globbed(module) if it not in seen)
        return (module, name) not in self._following and any(
            name in self._offered(it, module) and self._has(it, name, seen) for it in sources
        )

    def _is_imported(self, module: RustModule, name: str) -> bool:
        return self._has(module, name, set()) and not self._child(module, name)

    def _uses(self, module: RustModule, name: str) -> list[Import]:
        found = self.imports_of(module.file).offers.get(name, ())
        return [it for it in found if it.scope == module.scope]

    def _globbed(self, module: RustModule) -> list[RustModule]:
        if module not in self._globs:
            sources = (self._module_at(module, _parts(it)) for it in self._uses(module, STAR))
            self._globs[module] = [it for it in sources if it]
        return self._globs[module]

    def _offered(self, module: RustModule, to: RustModule) -> set[str]:
        """The names that a glob takes from a module. A child also gets the private ones."""
        if (module, to) not in self._offers:
            self._offers[module, to] = self._gather(module, to, set())
        return self._offers[module, to]

    def _gather(self, module: RustModule, to: RustModule, seen: set[RustModule]) -> set[str]:
        seen.add(module)
        found, is_open = self.imports_of(module.file), self._parent(to) == module
        uses = [it for its in found.offers.values() for it in its if it.scope == module.scope]
        uses = [it for it in uses if it.name or is_open]
        names = {it.alias for it in uses} | found.defined
        for item in uses:
            source = self._module_at(module, _parts(item)) if item.alias == STAR else None
            if source and source not in seen:
                names |= self._gather(source, module, seen)
        return names - {STAR}

    def _child(self, module: RustModule, name: str) -> RustModule | None:
        if (module, name) not in self._children:
            self._children[module, name] = self._find_child(module, name)
        return self._children[module, name]

    def _find_child(self, module: RustModule, name: str) -> RustModule | None:
        declared, scope = self.imports_of(module.file).modules, (*module.scope, name)
        if (given := declared.get(scope, "")) is None:
            return RustModule(module.file, scope)
        folder = self._folder(module)
        files = [path_from(folder, f"{name}.rs"), path_from(folder, name, "mod.rs")]
        if given:
            files = [path_from(folder if module.scope else f"{module.file}/..", given)]
        return next((RustModule(it) for it in files if it in self.files), None)

    def _folder(self, module: RustModule) -> str:
        """Where the files of its children are."""
        folder, name = posixpath.split(module.file)
        is_head = name == "mod.rs" or self._crates.is_root(module.file)
        return path_from(folder, "" if is_head else name.removesuffix(".rs"), *module.scope)

    def _root(self, module: RustModule) -> RustModule | None:
        for _ in range(4 * _MAX_HOPS):
            if not (parent := self._parent(module)):
                break
            module = parent
        if self._crates.is_root(module.file):
            return module
        # No `mod` item leads here, as when a macro declares it.
        home = self._crates.home(module.file) or ""
        roots = (self._crates.library(home), path_from(home, "src/main.rs"))
        return next((RustModule(it) for it in roots if it in self.files), None)

    def _parent(self, module: RustModule) -> RustModule | None:
        if module.scope:
            return RustModule(module.file, module.scope[:-1])
        if module.file not in self._parents:
            is_root = self._crates.is_root(module.file)
            self._parents[module.file] = None if is_root else self._declaring(module.file)
        return self._parents[module.file]

    def _declaring(self, file: str) -> RustModule | None:
        folder = posixpath.dirname(file.removesuffix("/mod.rs"))
        usual = [f"{folder}.rs", *(path_from(folder, it) for it in ("mod.rs", "lib.rs", "main.rs"))]
        usual = [it for it in usual if it in self.files and it != file]
        near = (folder, posixpath.dirname(folder))
        for other in (*usual, *sorted(it for it in self.files if posixpath.dirname(it) in near)):
            for name in self.imports_of(other).modules if other != file else ():
                if self._child(parent := RustModule(other, name[:-1]), name[-1]) == (file, ()):
                    return parent
        return RustModule(usual[0]) if usual else None

    @cached_property
    def _crates(self) -> Crates:
        return Crates(self.manifests)

    @cached_property
    def _parents(self) -> dict[str, RustModule | None]:
        return {}

    @cached_property
    def _offers(self) -> dict[tuple[RustModule, RustModule], set[str]]:
        return {}

    @cached_property
    def _children(self) -> dict[tuple[RustModule, str], RustModule | None]:
        return {}

    @cached_property
    def _globs(self) -> dict[RustModule, list[RustModule]]:
        return {}

    @cached_property
    def _following(self) -> set[tuple[RustModule, str]]:
        """Modules can take names from each other."""
        return set()


def _parts(item: Import) -> Chain:
    """The first is empty after a leading `::`."""
    return tuple(item.module.removesuffix("::*").split("::"))
