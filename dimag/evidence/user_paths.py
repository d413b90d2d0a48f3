"""Paths as users type them."""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path

from dimag.evidence.context import CheckContext
from dimag.model.errors import DimError, UnreadableError
from dimag.model.paths import ROOT, is_inside
from dimag.model.text import did_you_mean


def from_root(typed: str, context: CheckContext) -> str:
    """Read a path as git would: from the current folder, or after `:/` from the root."""
    if not typed.strip():
        raise DimError("a path is empty", "Use . for the current folder.")
    if typed.startswith(":/"):
        path = typed[2:]
    elif posixpath.isabs(typed):
        real = typed if Path(typed).is_relative_to(context.repo.root) else os.path.realpath(typed)
        path = os.path.relpath(real, context.repo.root)
    else:
        path = context.prefix + typed
    path = posixpath.normpath(path)
    if not is_inside(path):
        raise DimError(f"'{typed}' is outside the repository", "Name a path inside it.")
    return path


def tracked(typed: str, context: CheckContext) -> str:
    """A path or glob that some tracked file fits."""
    path = from_root(typed, context)
    if not context.snapshot.matching([path]):
        raise no_such_path(path, context)
    return path


def existing(typed: str, context: CheckContext) -> str:
    """Like `tracked`, but a file that is only on disk will do, and so will a `!glob`."""
    if typed.startswith("!") and typed[1:]:
        return f"!{from_root(typed[1:], context)}"
    path = from_root(typed, context)
    return path if os.path.lexists(context.repo.root / path) else tracked(typed, context)


def require_visible(globs: Sequence[str], context: CheckContext) -> None:
    """What has moved into a submodule may well exist, out of sight."""
    for glob in globs:
        if submodule := context.snapshot.submodule_above(glob):
            raise UnreadableError(f"{glob} is inside the submodule {submodule}")


def no_such_path(path: str, context: CheckContext) -> DimError:
    if submodule := context.snapshot.submodule_above(path):
        return DimError(
            f"'{path}' is inside the submodule {submodule}",
            f"Name {submodule} itself, use a STATIC_CHECK, or run dim inside the submodule.",
        )
    if os.path.lexists(context.repo.root / path):
        return DimError(f"'{path}' is not tracked by git", "Add it with `git add` first.")
    files = list(context.snapshot.under(ROOT))
    name = posixpath.basename(path)
    namesakes = [file for file in files if posixpath.basename(file) == name]
    nearby = [*files, *{posixpath.dirname(file) for file in files}][:20_000]
    guess = f"Did you mean {namesakes[0]}? " if len(namesakes) == 1 else did_you_mean(path, nearby)
    return DimError(
        f"no tracked file matches '{path}'",
        f"{guess}Paths start from the current folder, or from the root after :/",
    )
