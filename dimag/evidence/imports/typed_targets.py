"""Deciding, once, whether each word that a user wrote is a path or a package."""

import difflib
import posixpath
import re
from contextlib import suppress

from dimag.code.imports.family import folders_above
from dimag.evidence import user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import files_in
from dimag.evidence.imports.importers import Importers
from dimag.manifests.dependencies.index import DeclarationIndex
from dimag.model.errors import DimError, FormatError, UnreadableError
from dimag.model.import_targets import (
    PACKAGE,
    ImportTargets,
    is_file_name,
    reads_as_package,
    signed,
)
from dimag.model.paths import ROOT, is_glob, is_under, split_globs, wanted

_NAME = re.compile(r"(?:node:|[@#$])?\w[\w$~+-]*(?:(?:[./]|::)[\w$~+-]+)*")
_EXAMPLE = "Name files or packages, with spaces between them, as in `src/db.py lodash`."


def require_sound(targets: ImportTargets) -> None:
    for _, name in map(signed, targets.packages):
        if not _NAME.fullmatch(name):
            start = _NAME.match(name)
            raise FormatError(
                f"'{name}' is no path and no package name, from its character "
                f"{start.end() + 1 if start else 1} on",
                _EXAMPLE,
            )
    if not wanted([*targets.globs, *targets.packages]):
        raise FormatError("there are only exclusions after the colons", _EXAMPLE)


class TypedTargets:
    def __init__(self, importers: Importers, context: CheckContext) -> None:
        self._importers = importers
        self._context = context

    def read(self, typed: str) -> ImportTargets:
        globs, packages = [], []
        is_one_name = " " in typed and ".." not in typed and self._files(typed)
        words = [typed] if is_one_name else split_globs(typed)
        if words[1:] and words[0] in ("import", "from", "use"):
            raise DimError(f"'{typed}' is a statement, and not what it imports", _EXAMPLE)
        for sign, word in map(signed, words):
            if paths := self._paths(word, is_exclusion=bool(sign)):
                globs += [sign + it for it in paths]
            else:
                packages.append(sign + word.removeprefix(PACKAGE))
        targets = ImportTargets(tuple(dict.fromkeys(globs)), tuple(dict.fromkeys(packages)))
        require_sound(targets)
        return targets

    def _paths(self, word: str, *, is_exclusion: bool) -> list[str]:
        """From the root. There are none if it is a package."""
        if word.startswith((PACKAGE, "node:")) or word in ("", "::"):
            return []
        if word.startswith((".", "/", ":/")) or word.endswith("/") or is_glob(word):
            find = user_paths.from_root if is_exclusion else user_paths.tracked
            return self._with_module_file(find(word, self._context))
        own, files = self._own_places(word), self._files(word)
        if files and (self._can_reach(files) or not reads_as_package(word)):
            path = user_paths.from_root(word, self._context)
            if path not in files and path not in own and self._is_library(word):
                raise DimError(
                    f"'{word}' is both a folder and a package",
                    f"Write ./{word} for the folder, or {PACKAGE}{word} for the package.",
                )
            return self._with_module_file(path)
        if not own and not self._is_library(word):
            self._refuse_mistyped_path(word)
        return own

    def _with_module_file(self, path: str) -> list[str]:
        """Rust's module `db` is the folder `db` and the file `db.rs` together."""
        return [path, *[it for it in [f"{path}.rs"] if self._context.snapshot.has_file(it)]]

    def _own_places(self, name: str) -> list[str]:
        """A name of the project's own code is kept as its path, so that a move is noticed."""
        places = []
        for family, paths in self._importers.items():
            with suppress(FormatError, UnreadableError):
                places += family.places(name, paths)
        everyone = [path for paths in self._importers.values() for path in paths]
        # Code that imports its own package by name can only be caught by that name.
        is_home = all(any(is_under(path, it) for it in places) for path in everyone)
        return [] if is_home else list(dict.fromkeys(places))

    def _refuse_mistyped_path(self, word: str) -> None:
        context = self._context
        if guess := self._meant_path(word):
            error = user_paths.no_such_path(guess, context)
            if context.snapshot.under(guess):
                typed = posixpath.relpath(f"/{guess}", f"/{context.prefix}")
                error = DimError(f"no tracked file matches '{word}'", f"Did you mean {typed}?")
            hint = f"{error.hint.rstrip()} For a package, write {PACKAGE}{word}."
            raise DimError(error.message, hint.replace(":/ For", ":/. For"))
        if re.match(r"(?:crate|self|super)::", word):
            raise DimError(f"there is no module {word}", "Name its file, or start with crate::.")

    def _meant_path(self, word: str) -> str | None:
        """If it looks more like a path than a package: the one meant, or else the one written."""
        for family, paths in self._importers.items():
            with suppress(FormatError, UnreadableError):
                if missing := family.missing_module(word, paths):
                    return missing
        snapshot, first = self._context.snapshot, word.partition("/")[0]
        if "/" in word and reads_as_package(word):
            return None
        files = [it for it in snapshot.under(ROOT) if self._can_reach([it])]
        folders = sorted({it for file in files for it in folders_above(file) if it})
        written = user_paths.from_root(word, self._context)
        # `org.json` is a file only to a language that can import one.
        is_file = self._can_reach([word]) if word.endswith(".json") else is_file_name(word)
        if "/" not in word and not is_file:
            namesakes = (it for it in folders if posixpath.basename(it) == word)
            return None if self._is_imported(word) else next(namesakes, None)
        stems = {posixpath.splitext(it)[0]: it for it in files} | {it: it for it in folders}
        if same := next((stems[it] for it in stems if f"/{it}".endswith(f"/{word}")), None):
            return same
        if is_file or self._files(first) or snapshot.under(first):
            return written
        close = difflib.get_close_matches(written, list(stems)[-20_000:], 1, 0.8)
        return stems[close[0]] if close and not self._is_imported(word) else None

    def _files(self, word: str) -> list[str]:
        return list(files_in((user_paths.from_root(word, self._context),), self._context))

    def _can_reach(self, files: list[str]) -> bool:
        return any(family.can_reach(it) for family in self._importers for it in files)

    def _is_library(self, word: str) -> bool:
        if any(family.is_built_in(word) for family in self._importers):
            return "/" not in word or not self._files(word)
        declared = DeclarationIndex(self._context.manifests).dependencies()
        names = {it.name.lower().replace("_", "-") for it in declared}
        return any(is_under(word.lower().replace("_", "-"), name) for name in names if name != ROOT)

    def _is_imported(self, name: str) -> bool:
        return any(
            family.covers(name, item.module)
            for family, paths in self._importers.items()
            for path in paths
            for item in family.imports_of(path).imports
        )
