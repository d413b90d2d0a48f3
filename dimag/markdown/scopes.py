"""The part of the repository that an instruction file's rules are for."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache

from dimag.model.paths import ROOT, excluded, is_glob, is_inside, wanted

Scope = tuple[str, ...]
"""Globs and `!globs` from the root. Empty for the whole repository."""

# These folders hold writing about the code around them, not about themselves.
_ASIDE = re.compile(r"(?:^|/)(?:\.[^/]+|docs?|documentation|adrs?|decisions)/", re.I)
_TOOL_FOLDER = re.compile(r"(?:^|/)\.(?:claude|gemini|codex|cursor|agents)/")
_LOCAL = re.compile(r"(?:AGENTS?|CLAUDE|GEMINI)(?:\.override)?\.(?i:md)")
_EVERYTHING = {"*", "**", "**/*"}


@cache
def home_of(path: str) -> str:
    """The folder that a file at this path speaks for."""
    aside = (_TOOL_FOLDER if _LOCAL.fullmatch(posixpath.basename(path)) else _ASIDE).search(path)
    return (path[: aside.start()] if aside else posixpath.dirname(path)) or ROOT


def of_globs(globs: Sequence[str], home: str) -> Scope:
    """From those of a file's front matter, which start at its home."""
    exceptions = tuple(f"!{it}" for it in _placed(excluded(globs), home))
    if wanted(globs) and _EVERYTHING.isdisjoint(globs):
        return (*_placed(wanted(globs), home), *exceptions)
    if home == ROOT:
        return ("**", *exceptions) if exceptions else ()
    return (home, *exceptions)


def union(scopes: Sequence[Scope]) -> Scope:
    """An exclusion stays only if all of them make it."""
    if not all(scopes):
        return ()
    globs = dict.fromkeys(glob for scope in scopes for glob in scope)
    return tuple(it for it in globs if it[0] != "!" or all(it in scope for scope in scopes))


def _placed(globs: Sequence[str], home: str) -> list[str]:
    # For the tools that read these, `*.ts` means at any depth.
    deep = (f"**/{glob}" if is_glob(glob) and "/" not in glob else glob for glob in globs)
    placed = (
        glob if glob.startswith(f"{home}/") else posixpath.join(home, glob.lstrip("/"))
        for glob in deep
    )
    return [glob for glob in map(posixpath.normpath, placed) if is_inside(glob)]
