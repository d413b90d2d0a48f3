"""Where the imports of JavaScript and TypeScript lead."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from dimag.code.imports import javascript_syntax
from dimag.code.imports.barrels import BarrelFamily
from dimag.code.imports.family import path_from
from dimag.code.imports.masking import MaskedCode
from dimag.code.imports.node_packages import NodePackages, split_name
from dimag.code.imports.statements import Chain, FileImports, Link
from dimag.code.imports.tsconfig import Tsconfigs
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.paths import ROOT, is_inside, is_under

_TYPED = (".ts", ".tsx", ".d.ts", ".mts", ".cts")
_PLAIN = (".js", ".jsx", ".mjs", ".cjs")
_ASSETS = tuple(
    ".json .vue .svelte .astro .css .scss .sass .less .svg .png .jpg .jpeg .gif .webp .wasm "
    ".graphql .gql .mdx .html".split()
)
_COMPILED_FROM = {
    ".js": (".ts", ".tsx", ".d.ts", ".jsx"),
    ".jsx": (".tsx",),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}
_BUILT = re.compile(r"^(?:dist|build|lib|out|esm|cjs)/(?:(?:esm|cjs|types|src)/)?")
_EXTENSION = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_NODE = frozenset(
    "assert buffer child_process cluster crypto dns events fs http https net os path process "
    "readline stream timers tls url util vm worker_threads zlib".split()
)


class JavaScriptImports(BarrelFamily):
    suffixes = (*_TYPED, *_PLAIN, *_ASSETS)
    settings = ("pnpm-workspace.yaml",)
    separator = "/"

    def read(self, masked: MaskedCode) -> FileImports:
        return javascript_syntax.read(masked)

    def locate(self, path: str, module: str, chain: Chain) -> Iterable[tuple[Link, Chain]]:
        key = posixpath.dirname(path), path.endswith(_TYPED), module
        if key not in self._located:
            # Bundlers take options after the name, as in `./icon.svg?raw`.
            self._located[key] = list(self._links_of(path, module.partition("?")[0]))
        return [(link, chain) for link in self._located[key]]

    def places(self, name: str, importers: Sequence[str]) -> list[str]:
        package, subpath = split_name(name)
        if not subpath and (folder := self._packages.folder_of(importers[0], package)) is not None:
            return [folder or ROOT]
        if name[0] in "~#" or name.startswith("@/"):
            aliased = self._configs.aliases_for(importers[0]).mapped(name)
            folders = [it for it in aliased if is_inside(it) and self.files_under(it)]
            links = self._links_of(importers[0], name)
            return folders[:1] or [file for link in links for file in link.files[:1]]
        return []

    def spelled(self, name: str) -> str:
        return re.sub(r"^(?:node|npm|jsr):|(?<=\w)@[^/]*", "", name)

    def is_built_in(self, name: str) -> bool:
        return name.partition("/")[0] in _NODE

    def _links_of(self, path: str, module: str) -> Iterator[Link]:
        if re.match(r"\.\.?(?:/|$)", module):
            place = path_from(path, "..", module)
            is_folder = module.endswith(("/", "."))
            file = self._file(path, [path_from(place, "index") if is_folder else place])
            # A file of any other kind matters only if it is a target, and then it exists.
            yield Link((file or place,))
            return
        try:
            yield from self._bare(path, module)
        except (FormatError, UnreadableError) as error:
            yield Link(package=module)
            if not module.startswith("node:"):
                yield Link(problem=error.message)

    def _bare(self, path: str, module: str) -> Iterator[Link]:
        aliases = self._configs.aliases_for(path)
        mapped = aliases.mapped(module)
        based = [] if aliases.base_url is None else [path_from(aliases.base_url, module)]
        package, subpath = split_name(module)
        if file := self._file(path, [*mapped, *based]):
            yield Link((file,), module if mapped else "")
            return
        yield Link(tuple(mapped[:1]), module)
        if module.startswith("#") and (private := self._packages.private(path, module))[1]:
            folder, given = private
            yield from (Link(package=it) for it in given if not it.startswith("."))
            for place in (path_from(folder, it) for it in given if it.startswith(".")):
                yield Link((self._file(path, self._with_sources(folder, [place])) or place,))
        elif (home := self._packages.folder_of(path, package)) is not None:
            places = [*self._packages.entries(home, subpath), path_from(home, "src", subpath)]
            if file := self._file(path, self._with_sources(home, places)):
                yield Link((file,))
            else:
                code = tuple(it for it in self.files_under(home) if it.endswith(_TYPED + _PLAIN))
                yield Link(code, needs_all=True)
                yield Link(code, is_sure=False) if not subpath else Link(tail=subpath)
        elif not (
            mapped or self._packages.version_of(path, package)[0] or self.is_built_in(module)
        ):
            # It may be an alias that only a bundler's configuration knows.
            tail = re.sub(r"^[@~#$]*/?", "", module)
            if tail != module or "/" in module:
                yield Link(tail=_EXTENSION.sub("", tail))

    def _with_sources(self, folder: str, places: list[str]) -> list[str]:
        """Each path, and before it those that it may have been built from."""
        aliases = self._configs.aliases_for(path_from(folder, "package.json"))
        source = path_from(folder, "src") if aliases.root_dir is None else aliases.root_dir
        found = []
        for place in places:
            stem = _EXTENSION.sub("", place)
            inner = stem[len(folder) :].lstrip("/")
            if aliases.out_dir and is_under(stem, aliases.out_dir):
                found.append(path_from(source, stem[len(aliases.out_dir) + 1 :]))
            if built := _BUILT.match(inner):
                found += [path_from(it, inner[built.end() :]) for it in (source, folder)]
            found.append(place)
        return [it for it in places if it in self.files] + found

    def _file(self, importer: str, places: Iterable[str]) -> str | None:
        is_typed = importer.endswith(_TYPED)
        endings = (*_TYPED, *_PLAIN) if is_typed else (*_PLAIN, *_TYPED)
        for place in places:
            stem, extension = posixpath.splitext(place)
            sources = [stem + it for it in _COMPILED_FROM.get(extension, ())]
            files = [
                *(it for it in sources if is_typed and ".d." not in it),
                place,
                *sources,
                *(place + it for it in (*endings, ".json", ".vue")),
                *(posixpath.join(place, f"index{it}") for it in endings),
            ]
            if file := next((it for it in files if it in self.files), None):
                return file
        return None

    def _in_package(self, path: str, module: str) -> list[str]:
        package, subpath = split_name(module)
        folder = self._packages.folder_of(path, package)
        return [] if folder is None else [*self._packages.entries(folder, subpath), folder]

    @cached_property
    def _located(self) -> dict[tuple[str, bool, str], list[Link]]:
        return {}

    @cached_property
    def _packages(self) -> NodePackages:
        return NodePackages(self.manifests)

    @cached_property
    def _configs(self) -> Tsconfigs:
        return Tsconfigs(self.manifests, self._in_package)
