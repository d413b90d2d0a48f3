"""Whether some code is foreign: neither the trunk's, nor written in this clone.

Either its history has a commit that was not made here, or its files have lines from such a commit.
"""

import os
import re
import threading
from contextlib import suppress
from functools import cached_property

from dimag.git import authorship, changes
from dimag.git.authorship import Lines
from dimag.git.repository import Repository
from dimag.git.snapshot import CommitSnapshot, Snapshot, StagedSnapshot
from dimag.git.trees import SUBMODULE, SYMLINK
from dimag.git.trunk import Branches
from dimag.git.worktree import UnstagedSnapshot
from dimag.model.errors import DimError
from dimag.model.values import Oid, digest, short

_MAX_OWN, _MAX_OTHERS = 2000, 2000
_SEEN = "foreign-lines"


class ForeignCode:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._lock = threading.Lock()
        self._known: dict[object, str] = {}
        self.copies: set[Oid] = set()
        """Commits that dim has made of the work tree. They are judged by their lines."""

    def found_in(self, code: Snapshot) -> str:
        """What is foreign in it. Empty if nothing is."""
        is_on_disk = not isinstance(code, CommitSnapshot | StagedSnapshot)
        key = None if is_on_disk else (type(code), code.commit)
        with self._lock:
            if key not in self._known:
                code = UnstagedSnapshot(self._repo) if is_on_disk else code
                try:
                    self._known[key] = self._in_history(code.commit) or self._in_files(code)
                except (DimError, OSError) as error:
                    self._known[key] = f"where it is from cannot be told ({error})"
            return self._known[key]

    @cached_property
    def _trunk(self) -> Oid | None:
        branches = Branches(self._repo)
        has_remote = any(
            key.startswith("remote.") and key.endswith(".url") for key in self._repo.config.names()
        )
        return (branches.pushed if has_remote else branches.local).get(branches.trunk or "")

    @cached_property
    def _made_here(self) -> set[Oid]:
        return authorship.made_here(self._repo)

    @cached_property
    def _own_lines(self) -> Lines:
        return set().union(*authorship.changed_lines(self._repo, self._made_here).values())

    def _in_history(self, tip: Oid | None) -> str:
        if (self._repo.git_dir / "rebase-apply/applying").exists():
            return "a patch is being applied"
        commits = authorship.beyond(self._repo, tip, self._trunk, _MAX_OWN) if tip else {}
        if len(commits) == _MAX_OWN:
            return "it is too far from the trunk to tell"
        others = [it for it in commits if it not in self._made_here and it not in self.copies]
        # A rebase or a cherry-pick of one's own work brings no line that was not written here.
        lines = authorship.changed_lines(self._repo, others)
        strange = (it for it in others if not lines[it] <= self._own_lines)
        return next((f"commit {short(it)} was not made here" for it in strange), "")

    def _in_files(self, code: Snapshot) -> str:
        repo = self._repo
        base = self._trunk and code.commit and changes.merge_base(repo, self._trunk, code.commit)
        if not (paths := changes.changed_paths(base, code)):
            return ""
        before, seen = CommitSnapshot(repo, base), self._seen()
        # git carries a change over to the name that its file has now.
        renames = authorship.former_names(repo, code.commit, paths) if code.commit else set()
        names = [*{*paths, *(old for old, _ in renames)}]
        others = (
            set(authorship.off_the_trunk(repo, self._trunk, names, _MAX_OTHERS)) - self._made_here
        )
        lines = authorship.changed_lines(repo, others, names)
        replayed = authorship.replayed_here(repo) if lines else set()
        # What a rebase made of one's own work is no source of foreign lines.
        sources = (it for it in lines if it not in replayed or not lines[it] <= self._own_lines)
        theirs = set().union(*map(lines.__getitem__, sources))
        for old_name, name in renames:
            theirs |= {(name, line) for path, line in theirs if path == old_name}
        suspects, found = {path for path, _ in theirs}, dict[str, str]()
        theirs |= {(path, b"") for path in suspects}
        for path in (it for it in paths if it in suspects or digest(it) in seen):
            old, new = _lines_of(before, path), _lines_of(code, path)
            came = {(path, b"+" + it) for it in new - old if re.search(rb"\w", it)}
            went = {(path, b"-" + it) for it in old - new if re.search(rb"\w", it)}
            # Where lines have only moved, there is no telling who moved them.
            shared = {
                it for it in came or went or {(path, b"")} if it in theirs or _mark(it) in seen
            }
            found |= dict.fromkeys(map(_mark, shared), path)
        self._remember({*found, *map(digest, found.values())} - seen)
        return next(
            (f"{it} has lines from a commit that was not made here" for it in found.values()), ""
        )

    def _seen(self) -> set[str]:
        """The lines that were found foreign before, since their commit may be gone by now."""
        with suppress(FileNotFoundError):
            return set((self._repo.shared_folder / _SEEN).read_text().split())
        return set()

    def _remember(self, marks: set[str]) -> None:
        if marks:
            with suppress(OSError), (self._repo.shared_folder / _SEEN).open("a") as file:
                file.writelines(f"{mark}\n" for mark in marks)


def _mark(line: tuple[str, bytes]) -> str:
    return digest(line[0], line[1].hex())


def _lines_of(code: Snapshot, path: str) -> set[bytes]:
    entry = code.under(path).get(path)
    if entry is None or entry.mode == SUBMODULE:
        return {f"Subproject commit {entry.oid}".encode()} if entry else set()
    file = code.repo.root / path
    is_link = entry.mode == SYMLINK and isinstance(code, UnstagedSnapshot)
    content = os.fsencode(os.readlink(file)) if is_link else code.read(path, entry)
    return {line.strip() for line in content.split(b"\n")}
