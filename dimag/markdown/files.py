"""Which files are Markdown, where the usual ones are, and what each one governs."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dimag.git.listing import not_ignored
from dimag.git.repository import Repository
from dimag.markdown import includes, limits, preamble, scopes
from dimag.markdown.scopes import Scope
from dimag.model import decoding
from dimag.model.errors import DimError
from dimag.model.file_roles import is_vendored
from dimag.model.paths import is_under

LEFT_OUT = "so it was left out"

_MAX_LINKS = 3
_SUFFIXES = (".md", ".mdc", ".mdx", ".markdown", ".mdown", ".mkd")
_RULE_FILES = (".cursorrules", ".windsurfrules", ".clinerules", ".roorules", ".goosehints")
_FOR_AGENTS = re.compile(
    # Below the root, agents.md in lower case is more often a page of the manual.
    r"^(?:agents?|claude|gemini)\.md$"
    r"|(?:^|/)(?:(?-i:AGENTS?|CLAUDE|GEMINI)\.md|\.github/copilot-instructions\.md"
    r"|\.github/instructions/.+\.md|\.junie/guidelines\.md|\.clinerules/.+\.md"
    rf"|\.(?:cursor|claude|windsurf|roo)/rules/.+\.mdc?|{'|'.join(map(re.escape, _RULE_FILES))})$",
    re.I,
)
_DECIDING = re.compile(r"(?i)^decision(?! drivers)|consequences")
_SKILLS = re.compile(r"(?:^|/)(?:SKILL\.md|AGENTS\.override\.md|\.kiro/steering/.+\.md)$", re.I)
_DECISION = re.compile(r"(?:^|/)(?:adrs?|decisions|decision-records)/(?:adr-?)?\d[^/]*\.md$", re.I)
_TOOL_PLACE = re.compile(
    r"(?:^|/)(?:\.(?:claude|cursor|windsurf|roo|github|clinerules|junie|kiro)(?:/|$)"
    r"|(?:adrs?|decisions|decision-records)$)",
    re.I,
)


class Loading(NamedTuple):
    """How a file comes to be read: for which folder, and for which files."""

    home: str
    scope: Scope

    def on_to(self, text: str) -> "Loading":
        """That of a file which it leads to, whose own globs win."""
        globs = preamble.globs_of(text)
        return self._replace(scope=scopes.of_globs(globs, self.home)) if globs else self

    @classmethod
    def at(cls, path: str) -> "Loading":
        home = scopes.home_of(path)
        return cls(home, scopes.of_globs((), home))


class Source(NamedTuple):
    path: str
    """From the root. For a file outside the repository, only its name."""
    text: str
    file: Path
    is_in_repository: bool = True
    loadings: tuple[Loading, ...] = ()
    """One for each way to it: by its own name, by a link, or by an import."""

    @property
    def home(self) -> str:
        """The folder that its paths and commands are looked up from, before those above."""
        own = scopes.home_of(self.path)
        homes = {it.home for it in self.loadings}
        return homes.pop() if len(homes) == 1 and not is_under(own, *homes) else own

    @property
    def scope(self) -> Scope:
        loadings = self.loadings or [Loading.at(self.path).on_to(self.text)]
        return scopes.union([it.scope for it in loadings])

    @property
    def is_decision(self) -> bool:
        return _DECISION.search(self.path) is not None

    def is_background(self, headings: Sequence[str]) -> bool:
        """Whether this part of a decision record is not about what was decided."""
        return self.is_decision and not any(map(_DECIDING.search, headings))


def is_markdown(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES + _RULE_FILES)


def is_for_agents(path: str) -> bool:
    return _FOR_AGENTS.search(path) is not None


def usual(repo: Repository, *, skills: bool = False) -> list[str]:
    """Instruction files and decision records that git does not ignore, the shallowest first.

    `skills` adds those that are worth checking, though not worth importing unasked.
    """
    listed = not_ignored(repo.git)
    listed += [
        it for link in listed if _TOOL_PLACE.search(link) for it in _below(link, listed, repo)
    ]
    found = {
        path
        for path in filter(is_markdown, listed)
        if _FOR_AGENTS.search(path) or _DECISION.search(path) or (skills and _SKILLS.search(path))
        if not is_vendored(path)
        if not (_DECISION.search(path) and "template" in posixpath.basename(path).lower())
        if real_file(repo.root / path, repo)
    }
    return sorted(found, key=lambda path: (path.count("/"), path))


def _below(
    link: str, listed: list[str], repo: Repository, trail: tuple[Path, ...] = ()
) -> Iterator[str]:
    """If it is a link to a folder of the work tree, the files there, named through it."""
    if not (os.path.islink(repo.root / link) and os.path.isdir(repo.root / link)):
        return
    real = Path(os.path.realpath(repo.root / link))
    if real.is_relative_to(repo.root) and real not in trail and len(trail) < _MAX_LINKS:
        start = f"{real.relative_to(repo.root).as_posix()}/".removeprefix("./")
        for path in (f"{link}/{it[len(start) :]}" for it in listed if it.startswith(start)):
            yield path
            yield from _below(path, listed, repo, (*trail, real))


def read_named(repo: Repository, files: Iterable[Path]) -> list[Source]:
    reader = _SourceReader(repo)
    for file in files:
        if _leaves(file, repo):
            raise DimError(
                f"{file.name} is a link to outside the repository",
                "To read that file, name it by its own path.",
            )
        reader.start_at(file)
    return reader.sources


def read_usual(
    repo: Repository, warn: Callable[[str], None], *, skills: bool = False
) -> list[Source]:
    """Nobody asked for any one of these, so one that cannot be read stops no other."""
    reader = _SourceReader(repo, warn)
    for path in usual(repo, skills=skills):
        reader.start_at(repo.root / path)
    return reader.sources


def with_imports(file: Path, repo: Repository, seen: set[Path]) -> list[Source]:
    """Without those in `seen`, to which the rest are added."""
    reader = _SourceReader(repo)
    reader.start_at(file)
    found = [it for it in reader.sources if it.file not in seen]
    seen.update(it.file for it in found)
    return found


class _SourceReader:
    """Reads each real file once, and notes every way that leads to it."""

    def __init__(self, repo: Repository, warn: Callable[[str], None] | None = None) -> None:
        self._repo, self._warn = repo, warn
        self._texts: dict[Path, str | None] = {}
        self._hops: dict[Path, dict[Loading, int]] = {}

    @property
    def sources(self) -> list[Source]:
        """A file that only imports others has nothing to say itself."""
        root, lines = self._repo.root, preamble.IMPORT_LINE
        return [
            Source(self._name(file), text, file, file.is_relative_to(root), (*self._hops[file],))
            for file, text in self._texts.items()
            if text is not None and (lines.sub("", text).strip() or not lines.search(text))
        ]

    def start_at(self, file: Path) -> None:
        real, named = Path(os.path.realpath(file)), Path(os.path.abspath(file))
        # Tools know a link by its own name.
        is_known = named.is_relative_to(self._repo.root) and is_for_agents(self._name(named))
        self._visit(real, Loading.at(self._name(named if is_known else real)), 0)

    def _visit(self, file: Path, loading: Loading, hops: int) -> None:
        if (text := self._text(file)) is None:
            return
        loading, ways = loading.on_to(text), self._hops.setdefault(file, {})
        if ways.get(loading, hops + 1) <= hops:
            return
        ways[loading] = hops
        for name in includes.named_in(text) if hops < includes.MAX_HOPS else ():
            if imported := real_file(file.parent / name, self._repo):
                self._visit(imported, loading, hops + 1)
        if is_for_agents(self._name(file)):
            self._visit(file, Loading.at(self._name(file)), 0)

    def _text(self, file: Path) -> str | None:
        if file not in self._texts:
            self._texts[file] = None
            try:
                self._texts[file] = _read(file, self._name(file))
            except DimError as error:
                if not self._warn:
                    raise
                self._warn(f"{error.message}, {LEFT_OUT}. {error.hint}")
        return self._texts[file]

    def _name(self, file: Path) -> str:
        root = self._repo.root
        return file.relative_to(root).as_posix() if file.is_relative_to(root) else file.name


def _read(file: Path, name: str) -> str:
    try:
        text = decoding.text_of(limits.read(file, name), name)
    except OSError as error:
        raise DimError(f"cannot read {name}: {error.strerror}", "Check the path.") from None
    limits.check(text, name)
    return text


def real_file(file: Path, repo: Repository) -> Path | None:
    """The regular file of the work tree that a path leads to."""
    real = Path(os.path.realpath(file))
    inside = real.is_relative_to(repo.root) and ".git" not in real.relative_to(repo.root).parts
    return real if inside and os.path.isfile(real) else None


def _leaves(file: Path, repo: Repository) -> bool:
    """Whether a path enters the repository, and a symlink there leads out again."""
    steps = (Path(os.path.realpath(step)) for step in Path(os.path.abspath(file)).parents)
    enters = any(step.is_relative_to(repo.root) for step in steps)
    return enters and os.path.exists(file) and not os.path.isdir(file) and not real_file(file, repo)
