"""Which files on disk git tracks, ignores or has yet to hear of."""

import os

from dimag.git.program import Git


def is_tracked(git: Git, pathspec: str) -> bool:
    return bool(git.maybe("ls-files", "--", pathspec))


def is_ignored(git: Git, path: str) -> bool:
    return git.maybe("check-ignore", "--quiet", "--", path) is not None


def would_be_ignored(git: Git, path: str) -> bool:
    """Whether a rule covers the path, tracked or not. A folder's path ends in a slash."""
    asked = os.fsencode(f"{path}\0")
    return not git.attempt("check-ignore", "--no-index", "-z", "--stdin", stdin=asked).returncode


def may_have_new_files(git: Git, folder: str) -> bool:
    """False only if git says that the folder has no untracked file but ignored ones."""
    new = git.maybe("--literal-pathspecs", "ls-files", "-o", "--exclude-standard", "--", folder)
    return new != ""


def not_ignored(git: Git) -> list[str]:
    """The tracked files and the new ones."""
    return git.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
