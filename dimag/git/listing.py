"""Which files on disk git tracks, ignores or has yet to hear of."""

import os

from dimag.git.program import Git


def is_tracked(git: Git, pathspec: str) -> bool:
    return bool(git.maybe("ls-files", "--", pathspec))


def is_ignored(git: Git, path: str) -> bool:
    return git.maybe("check-ignore", "--quiet", "--", path) is not None


def ignoring_rule(git: Git, path: str) -> tuple[str, str] | None:
    """The file and the pattern that cover a path, tracked or not. A folder's ends in a slash."""
    asked = os.fsencode(f"{path}\0")
    answer = git.attempt("check-ignore", "--no-index", "-v", "-z", "--stdin", stdin=asked)
    if answer.returncode:
        return None
    file, _, pattern, *_ = map(os.fsdecode, answer.stdout.split(b"\0"))
    return None if pattern.startswith("!") else (file, pattern)


def may_have_new_files(git: Git, folder: str) -> bool:
    """False only if git says that the folder has no untracked file but ignored ones."""
    new = git.maybe("--literal-pathspecs", "ls-files", "-o", "--exclude-standard", "--", folder)
    return new != ""


def not_ignored(git: Git) -> list[str]:
    """The tracked files and the new ones."""
    return git.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
