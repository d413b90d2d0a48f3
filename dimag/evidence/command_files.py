"""Whether the files that a shell command names are there to be read."""

import glob
import os
from fnmatch import fnmatchcase
from pathlib import Path

from dimag.evidence.context import CheckContext
from dimag.git import listing
from dimag.git.program import Git, unbound_environment
from dimag.model.paths import is_inside
from dimag.shell.operands import operands
from dimag.shell.parser import Call, parse
from dimag.shell.programs import Reader, reader
from dimag.shell.scripts import called


def nothing_to_read(call: Call, context: CheckContext) -> str | None:
    """Which of a reading program's inputs is missing or hollow."""
    found = reader(called(call))
    if called(call).program in ("test", "["):
        return None
    git = context.shared("git in its folder", lambda: Git(context.folder, unbound_environment()))
    for word in operands(call):
        name, path = word.text, context.folder / word.text
        if found and found.program.startswith("git "):
            if not (listing.is_tracked(git, name) or context.repo.resolve(name)):
                return f"no tracked file matches {name}"
        elif word.is_pattern:
            if not (os.path.lexists(path) or any(glob.iglob(name, root_dir=context.folder))):
                return f"no file matches {name}"
        elif not os.path.exists(path):
            return f"{name} does not exist"
        elif path.is_dir() and not (found and found.program == "find"):
            if found and found.program.endswith("grep") and not found.is_recursive:
                return f"{name} is a folder, which grep skips without -r"
            if not _has_file(path, found):
                wanted = found.values("include") if found else []
                return f"{name} holds no file" + (f" named {wanted[0]}" if wanted else " to read")
            if _only_leftovers(name, git, context):
                return f"{name} holds only ignored files"
    return None


def _has_file(folder: Path, found: Reader | None) -> bool:
    def fits(name: str, option: str) -> bool:
        return any(fnmatchcase(name, glob) for glob in (found.values(option) if found else ()))

    takes_all = not (found and found.has("include"))
    for _, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not fits(name, "exclude-dir")]
        if any(
            (takes_all or fits(name, "include")) and not fits(name, "exclude") for name in files
        ):
            return True
    return False


def outside_git(command: str, context: CheckContext) -> str | None:
    """A path that the command names and this checkout has, but that a clean copy lacks."""
    for word in (word for call in parse(command).calls for word in operands(call)):
        path = word.text
        if is_inside(path) and os.path.lexists(context.repo.root / path):
            ignored = listing.is_ignored(context.repo.git, path)
            if ignored or context.snapshot.submodule_above(f"{path}/"):
                return path
    return None


def _only_leftovers(folder: str, git: Git, context: CheckContext) -> bool:
    """git keeps a deleted folder while something like `__pycache__` is in it."""
    if not is_inside(folder) or context.snapshot.tracks(folder):
        return False
    if ".git" in folder.split("/") or context.snapshot.submodule_above(folder):
        return False
    if listing.may_have_new_files(git, folder):
        return False
    if os.path.realpath(context.folder / folder) != str(context.folder / folder):
        return False
    return not listing.is_ignored(git, folder)
