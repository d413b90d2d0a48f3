"""Which files are Markdown, where the usual ones are, and what each one governs."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dimag.git.listing import not_ignored
from dimag.git.repository import Repository
from dimag.model import decoding
from dimag.model.errors import DimError
from dimag.model.file_roles import is_vendored
from dimag.model.paths import ROOT

IMPORT_LINE = re.compile(r"^[ \t]*(?:[-*+] +)?@(\S+\.(?:md|mdc|markdown))[ \t]*$", re.I | re.M)

MAX_BYTES = 4 << 20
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
# These folders hold writing about the code around them, not about themselves.
_ASIDE = re.compile(r"(?:^|/)(?:\.[^/]+|docs?|documentation|adrs?|decisions)/", re.I)
_TOOL_FOLDER = re.compile(r"(?:^|/)\.(?:claude|gemini|codex|cursor|agents)/")


class Source(NamedTuple):
    path: str
    """From the root. For a file outside the repository, only its name."""
    text: str
    file: Path
    is_in_repository: bool = True

    @property
    def home(self) -> str:
        """The folder that the file speaks for."""
        is_local = re.fullmatch(
            r"(?:AGENTS?|CLAUDE|GEMINI)(?:\.override)?\.(?i:md)", posixpath.basename(self.path)
        )
        aside = (_TOOL_FOLDER if is_local else _ASIDE).search(self.path)
        return (self.path[: aside.start()] if aside else posixpath.dirname(self.path)) or ROOT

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
    found = {
        path
        for path in filter(is_markdown, listed)
        if _FOR_AGENTS.search(path) or _DECISION.search(path) or (skills and _SKILLS.search(path))
        if not is_vendored(path)
        if not (_DECISION.search(path) and "template" in posixpath.basename(path).lower())
        if real_file(repo.root / path, repo)
    }
    return sorted(found, key=lambda path: (path.count("/"), path))


def read_named(repo: Repository, files: Iterable[Path]) -> list[Source]:
    seen: set[Path] = set()
    sources: list[Source] = []
    for file in files:
        real = Path(os.path.realpath(file))
        if _leaves(file, repo):
            raise DimError(
                f"{file.name} is a link to outside the repository",
                "To read that file, name it by its own path.",
            )
        sources += with_imports(real, repo, seen)
    return sources


def read_usual(
    repo: Repository, warn: Callable[[str], None], *, skills: bool = False
) -> list[Source]:
    """Nobody asked for any one of these, so one that cannot be read stops no other."""
    seen: set[Path] = set()
    sources: list[Source] = []
    for path in usual(repo, skills=skills):
        try:
            sources += with_imports(Path(os.path.realpath(repo.root / path)), repo, seen)
        except DimError as error:
            warn(f"{error.message}, so it was left out. {error.hint}")
    return sources


def with_imports(file: Path, repo: Repository, seen: set[Path]) -> Iterator[Source]:
    if file in seen:
        return
    seen.add(file)
    path = file.relative_to(repo.root).as_posix() if file.is_relative_to(repo.root) else file.name
    try:
        if file.stat().st_size > MAX_BYTES:
            raise DimError(f"{path} is larger than {MAX_BYTES >> 20} MiB", "Split it up.")
        text = decoding.text_of(file.read_bytes(), path)
    except OSError as error:
        raise DimError(f"cannot read {path}: {error.strerror}", "Check the path.") from None
    if IMPORT_LINE.sub("", text).strip() or not IMPORT_LINE.search(text):
        yield Source(path, text, file, file.is_relative_to(repo.root))
    for name in IMPORT_LINE.findall(text):
        if imported := real_file(file.parent / name, repo):
            yield from with_imports(imported, repo, seen)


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
