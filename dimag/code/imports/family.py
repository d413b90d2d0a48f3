"""What each family of languages has to tell about imports."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from dimag.code.imports.masking import MaskedCode
from dimag.code.imports.statements import FileImports, Import, Link
from dimag.code.languages import Language, NoParserError, language_of
from dimag.code.source_files import SourceFiles
from dimag.manifests.files import ManifestFiles
from dimag.model.decoding import decode
from dimag.model.errors import UnreadableError
from dimag.model.paths import ROOT


class ImportFamily(ABC):
    """The imports of one snapshot's files in one family of languages."""

    suffixes: tuple[str, ...]
    """Of the files that an import can reach."""
    settings: tuple[str, ...] = ()
    """The names of the other files that decide where an import leads."""
    separator: str
    """Between the parts of a package's name."""

    def __init__(self, sources: SourceFiles, manifests: ManifestFiles) -> None:
        self.sources = sources
        self.manifests = manifests
        self._by_path: dict[str, FileImports] = {}
        self._links: dict[str, list[tuple[Import, list[Link]]]] = {}

    @abstractmethod
    def read(self, masked: MaskedCode) -> FileImports: ...

    @abstractmethod
    def resolve(self, path: str, item: Import) -> Iterable[Link]: ...

    @abstractmethod
    def places(self, name: str, importers: Sequence[str]) -> list[str]:
        """The file or folder, if this is the name of some of the repository's own code."""

    def missing_module(self, name: str, importers: Sequence[str]) -> str | None:
        """Where it would be, if the name starts as the repository's own but has no such module."""
        return None

    def spelled(self, name: str) -> str:
        """A package's name in the one form in which names are compared."""
        return name

    def is_built_in(self, name: str) -> bool:
        return False

    def can_reach(self, path: str) -> bool:
        return path.endswith(self.suffixes)

    def covers(self, package: str, name: str) -> bool:
        """Whether the name is that of the package, or of something in it."""
        return (self.spelled(name) + self.separator).startswith(
            self.spelled(package) + self.separator
        )

    @property
    def globs(self) -> list[str]:
        """All that it may read, or ask the existence of."""
        return [f"**/*{it}" for it in self.suffixes] + [f"**/{it}" for it in self.settings]

    def links(self, path: str) -> list[tuple[Import, list[Link]]]:
        if path not in self._links:
            imports = self.imports_of(path).imports
            self._links[path] = [(it, list(self.resolve(path, it))) for it in imports]
        return self._links[path]

    def imports_of(self, path: str) -> FileImports:
        if path not in self._by_path:
            try:
                self._by_path[path] = self._recall_or_parse(path)
            except NoParserError:
                raise
            except UnreadableError as error:
                self._by_path[path] = FileImports(problem=f"was not read ({error.message})")
        return self._by_path[path]

    def problem_with(self, path: str) -> str:
        problem = self.imports_of(path).problem
        return problem and f"{path} {problem}"

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(self.sources.paths(lambda path: path.endswith(self.suffixes)))

    def files_under(self, folder: str) -> tuple[str, ...]:
        return tuple(it for it in self.sources.snapshot.under(folder or ROOT) if it in self.files)

    def _recall_or_parse(self, path: str) -> FileImports:
        language = language_of(path)
        if not (language and self.sources.has(path)):
            return FileImports()
        data = self.sources.once(path, ("imports",), lambda: self._parse(path, language).to_data())
        return FileImports.from_data(data)

    def _parse(self, path: str, language: Language) -> FileImports:
        source = self.sources.source(path)
        try:
            text = source.decode()
        except UnicodeDecodeError:
            text = decode(source).text
        masked = MaskedCode(text.replace("\r", "\n").replace("\0", " "), language)
        found = self.read(masked)
        if not (flaw := masked.flaw()):
            return found
        # Beyond the flaw, what looks like code may be a comment.
        sure = [it for it in found.imports if it.line < flaw]
        return found._replace(imports=sure, problem=f"does not parse at line {flaw}")


def folders_above(path: str) -> Iterator[str]:
    """The nearest first. The root is the empty string."""
    while path:
        path = posixpath.dirname(path)
        yield path


def path_from(folder: str, *parts: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if path == ROOT else path
