"""One work tree and the repository behind it."""

import os
import re
import stat
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar, cast

from dimag.git.config import LIST, Config
from dimag.git.objects import Objects
from dimag.git.program import INSTALL_GIT, OFFLINE, OLDEST_GIT, Git, GitError, unbound_environment
from dimag.model.errors import DimError
from dimag.model.values import Oid

if TYPE_CHECKING:
    from dimag.git.safekeeping import RememberedObjects

_OUR_REFS = ("refs/dimag/", "refs/dimag-local/", "refs/dimag-remotes/")
_LIST_REFS = (
    *("for-each-ref", "--format=%(objecttype) %(objectname) %(refname)"),
    *_OUR_REFS,
)


class Closable(Protocol):
    def close(self) -> None: ...


T = TypeVar("T", bound=Closable)


class Repository:
    """Answers are remembered, so open one for each operation."""

    def __init__(self, folder: Path | None = None, *, offline: bool = False) -> None:
        """Find the repository at `folder`, or else the one that git would use here.

        If it is `offline`, not even a partial clone asks its remote for anything.
        """
        if folder is not None and not folder.is_dir():
            raise DimError(f"{folder} is not a folder", "Name a folder inside a git repository.")
        start = Git(folder or Path.cwd(), unbound_environment() if folder else dict(os.environ))
        start = start.with_environment(LANGUAGE="en")
        self.has_broken_refs = False
        self.other_refs: set[str] = set()
        """Those of dim's that point at something other than a commit."""
        self.misread: set[Oid] = set()
        """Blobs that git took files on disk to be, and that those turned out not to be."""
        self._companions: dict[object, Closable] = {}
        start.start_ahead("version")
        wanted = ("--show-toplevel", "--git-dir", "--git-common-dir", "--show-prefix")
        start.start_ahead("rev-parse", "--path-format=absolute", *wanted)
        self.version = tuple(map(int, re.findall(r"\d+", start.text("version"))[:2]))
        if self.version < OLDEST_GIT:
            start.close()
            raise DimError(f"git {'.'.join(map(str, self.version))} is too old", INSTALL_GIT)
        try:
            found = start.text("rev-parse", "--path-format=absolute", *wanted).split("\n")
        except GitError as error:
            if "not a git repository" in error.reason:
                raise DimError(
                    "not inside a git repository", "Change to one, or make one with `git init`."
                ) from None
            raise DimError(error.reason, "Run dim inside a work tree that git can open.") from None
        self.root, self.git_dir, self.common_dir = (Path(path).resolve() for path in found[:3])
        self.prefix = found[3]
        """The current folder, from the root: empty, or ending in `/`."""

        self._is_offline = offline
        environment = {**start.environment, **(OFFLINE if offline else {})}
        if "GIT_DIR" in environment or "GIT_WORK_TREE" in environment:
            environment |= {"GIT_DIR": str(self.git_dir), "GIT_WORK_TREE": str(self.root)}
        self.git = Git(self.root, environment)
        for question in (LIST, _LIST_REFS, _resolving("HEAD")):
            self.git.start_ahead(*question)

    def companion(self, make: Callable[["Repository"], T]) -> T:
        """The one object of its sort for this operation. It is closed with the repository."""
        if make not in self._companions:
            self._companions[make] = make(self)
        return cast(T, self._companions[make])

    def close(self) -> None:
        while self._companions:
            self._companions.popitem()[1].close()
        if "config" in vars(self) and self._shared_mode:
            self._share_files(self._shared_mode)
        self.git.close()
        if "objects" in vars(self):
            self.objects.close()

    @property
    def shared_folder(self) -> Path:
        """For dim's files that all worktrees share."""
        return self.common_dir / "dimag"

    @property
    def own_folder(self) -> Path:
        """For dim's files about this worktree."""
        return self.git_dir / "dimag"

    @property
    def report_file(self) -> Path:
        return self.own_folder / "report.html"

    @property
    def report_files(self) -> list[Path]:
        """That of each worktree."""
        git_dirs = [self.common_dir, *self.common_dir.glob("worktrees/*")]
        return [it / self.report_file.relative_to(self.git_dir) for it in git_dirs]

    @property
    def hooks_folder(self) -> Path:
        return Path(self.git.text("rev-parse", "--path-format=absolute", "--git-path", "hooks"))

    @cached_property
    def config(self) -> Config:
        return Config(self.git)

    @cached_property
    def objects(self) -> "RememberedObjects":
        from dimag.git.safekeeping import RememberedObjects

        return RememberedObjects(self._backend(), self.git, self.common_dir, self.hash_name)

    @property
    def hash_name(self) -> str:
        return (self.config.get("extensions.objectFormat") or "sha1").lower()

    def _backend(self) -> Objects:
        if self._suits_pygit2():
            # Importing it can fail too, as when the certificates that it never uses are missing.
            with suppress(Exception):
                from dimag.git.libgit2 import Libgit2Objects

                return Libgit2Objects(self.common_dir)
        from dimag.git.plumbing import PlumbingObjects

        return PlumbingObjects(self.git, self.common_dir)

    def _suits_pygit2(self) -> bool:
        if chosen := self.config.get("dimag.backend"):
            return chosen != "plumbing"
        formats = (self.config.get(f"extensions.{key}") for key in ("refStorage", "objectFormat"))
        # pygit2 ignores the modes that a shared repository asks for.
        is_usual = set(formats) <= {None, "files", "sha1"} and not self._shared_mode
        return is_usual and not self.is_partial

    @property
    def _shared_mode(self) -> int:
        """The permissions that `core.sharedRepository` gives every file."""
        value = (self.config.get("core.sharedRepository") or "").lower()
        if re.fullmatch("0[0-7]{3}", value):
            return int(value, 8) & 0o666
        if value in ("all", "world", "everybody", "2"):
            return 0o664
        return 0o660 if value in ("group", "true", "yes", "on", "1") else 0

    def _share_files(self, mode: int) -> None:
        for folder in {self.shared_folder, self.own_folder}:
            for path in (folder, *folder.glob("*")):
                with suppress(OSError):  # Another user's are shared already.
                    old = path.stat().st_mode
                    run = (mode & 0o444) >> 2 if old & stat.S_IXUSR else 0
                    path.chmod(old | mode | run | stat.S_ISGID * path.is_dir())

    @property
    def is_partial(self) -> bool:
        """Whether this clone leaves objects on its remote until they are needed."""
        keys = self.config.names()
        return any(key == "extensions.partialclone" or key.endswith(".promisor") for key in keys)

    def walk(self, *args: str, offline: bool = False) -> str:
        """What git prints of some history. Nothing, if it lacks trees and may not fetch them."""
        if (offline or self._is_offline) and self.is_partial:
            return self.git.with_environment(**OFFLINE).maybe(*args) or ""
        return self.git.text(*args)

    @cached_property
    def head(self) -> Oid | None:
        return self.resolve("HEAD")

    @cached_property
    def refs(self) -> dict[str, Oid]:
        """dim's own refs that point at commits."""
        if (rows := self.git.maybe(*_LIST_REFS)) is None:  # One points at a missing object.
            listed = self.git.text("for-each-ref", "--format=%(objectname) %(refname)", *_OUR_REFS)
            shape = "--batch-check=%(objecttype) %(objectname) %(rest)"
            offline = self.git.with_environment(**OFFLINE)
            rows = offline.text("cat-file", shape, stdin=os.fsencode(f"{listed}\n"))
            rows = "\n".join(row for row in rows.split("\n") if row.count(" ") == 2)
            self.has_broken_refs = True
        found = [row.split(" ") for row in rows.split("\n") if row]
        self.other_refs = {name for kind, _, name in found if kind != "commit"}
        return {name: Oid(oid) for kind, oid, name in found if kind == "commit"}

    def reload_refs(self) -> None:
        vars(self).pop("refs", None)

    def resolve(self, revision: str) -> Oid | None:
        """The commit that a revision names."""
        if "\0" in revision or revision.startswith("^"):
            return None
        found = self.git.maybe(*_resolving(revision))
        return Oid(found) if found else None

    def commit(self, revision: str) -> Oid:
        """The commit that a user's revision names."""
        if found := self.resolve(revision):
            return found
        if self.head is None:
            raise DimError(f"unknown revision '{revision}'", "Make the first commit, then retry.")
        raise DimError(f"unknown revision '{revision}'", "`git log --oneline` lists commits.")

    @cached_property
    def author(self) -> str:
        """`Name <email>`, also where git has not been told either."""

        def part(name: str) -> str:
            value = os.environ.get(f"GIT_AUTHOR_{name.upper()}") or self.config.get(f"user.{name}")
            text = os.fsencode(value or "").decode(errors="replace")
            return re.sub(r"[<>\x00-\x1f]", "", text).strip()

        return f"{part('name') or os.environ.get('USER') or 'unknown'} <{part('email')}>"

    @property
    def shallow_commits(self) -> set[str]:
        """The commits whose parents were left out of a shallow clone."""
        file = self.common_dir / "shallow"
        return set(file.read_text().split()) if file.exists() else set()


def _resolving(revision: str) -> tuple[str, ...]:
    return "rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}"
