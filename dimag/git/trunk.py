"""The trunk, the branch that is checked out, and the other branches that this clone knows."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from dimag.git.repository import Repository
from dimag.model.values import Oid

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
_USUAL = ("main", "master")
_MAKES_A_COMMIT = re.compile(
    r"commit|cherry-pick|revert|am:|(?:merge|pull).*: Merge made by"
    r"|(?:rebase|pull)[^:]*\((?:pick|reword|edit|squash|fixup|continue)\)"
)
LEARNED = "remote.{}.dimagTrunk"
"""The remote's default branch, for a clone in which git has not noted it."""


class OwnCommit(NamedTuple):
    id: Oid
    branch: str
    at: int
    is_replayed: bool
    """A rebase made it of another one."""


class LastFetch(NamedTuple):
    refs: Mapping[str, Oid] = {}
    """What the user's last `git fetch` brought, besides branches and tags."""
    cloned_at: float = 0
    """If there has been none, when the branches came."""


class Branches:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._pushing: Mapping[str, Oid] = {}

    def expect(self, pushing: Mapping[str, Oid]) -> None:
        """Take these branches to be where a push is about to put them."""
        self._pushing = pushing
        for name in ("pushed", "trunk"):
            vars(self).pop(name, None)

    @cached_property
    def remote(self) -> str | None:
        """The one that the team shares: the enrolled one, else origin, else the only one."""
        config = self._repo.config
        keys = (key for key in config.names() if key.startswith("remote.") and key.endswith(".url"))
        names = [key.removeprefix("remote.").removesuffix(".url") for key in keys]
        ranked = [name for name in names if config.flag(f"remote.{name}.dimag")]
        ranked += ["origin"] if "origin" in names else names if len(names) == 1 else []
        return ranked[0] if ranked else None

    @cached_property
    def local(self) -> dict[str, Oid]:
        return self._below(_LOCAL)

    @cached_property
    def pushed(self) -> dict[str, Oid]:
        return {**self._below(f"{_REMOTE}{self.remote}/"), **self._pushing}

    @cached_property
    def default(self) -> str | None:
        """The remote's default branch, as far as git knows."""
        prefix = f"{_REMOTE}{self.remote}/"
        return self._rows.get(f"{prefix}HEAD", ("", ""))[1].removeprefix(prefix) or None

    @cached_property
    def trunk(self) -> str | None:
        config = self._repo.config
        if chosen := config.get("dimag.trunk"):
            name = chosen.removeprefix(_LOCAL).removeprefix(_REMOTE)
            return name if name in self.local else name.removeprefix(f"{self.remote}/")
        usual = (name for known in (self.pushed, self.local) for name in _USUAL if name in known)
        return self.default or config.get(LEARNED.format(self.remote)) or next(usual, None)

    @property
    def trunk_tip(self) -> Oid | None:
        """As the team has it, or as this clone does where there is no other."""
        return self.pushed.get(self.trunk or "") or self.local.get(self.trunk or "")

    @property
    def is_pushing_trunk(self) -> bool:
        return self.trunk in self._pushing

    @cached_property
    def current(self) -> str:
        """Also in the middle of a rebase. Empty for a detached HEAD."""
        ref = self._repo.git.maybe("symbolic-ref", "--quiet", "HEAD") or ""
        for folder in () if ref else ("rebase-merge", "rebase-apply"):
            if (file := self._repo.git_dir / folder / "head-name").exists():
                ref = file.read_text(errors="surrogateescape").strip()
        return ref.removeprefix(_LOCAL) if ref.startswith(_LOCAL) else ""

    @property
    def fetches_all(self) -> bool:
        """Whether a branch that this clone lacks is gone from the remote too."""
        specs = self._repo.config.all(f"remote.{self.remote}.fetch")
        return not self.remote or any(f"{_LOCAL}*:" in spec for spec in specs)

    @cached_property
    def last_fetch(self) -> LastFetch:
        with suppress(OSError):
            listed = (self._repo.git_dir / "FETCH_HEAD").read_text(errors="replace")
            found = re.findall(r"(?m)^([0-9a-f]+)\t.*\t'(refs/\S+)' of ", listed)
            return LastFetch({name: Oid(tip) for tip, name in found})
        with suppress(OSError):
            return LastFetch(cloned_at=(self._repo.common_dir / "packed-refs").stat().st_mtime)
        return LastFetch()

    def containing(self, commit: Oid) -> list[str]:
        """The names of the branches that have a commit, on any remote or here."""
        listed = self._repo.git.maybe(
            "for-each-ref", "--format=%(refname)", "--contains", commit, _LOCAL, _REMOTE
        )
        names = map(_branch_of, (listed or "").split())
        return [name for name in dict.fromkeys(names) if name != "HEAD"]

    def on_no_branch(self, commits: Iterable[Oid]) -> set[Oid]:
        """Of commits that this clone has."""
        names = "".join(f"{it}\n" for it in commits).encode()
        walk = ("rev-list", "--stdin", "--not", "--branches", "--remotes")
        return set(map(Oid, self._repo.git.text(*walk, stdin=names).split()))

    def has(self, name: str) -> bool:
        return name in self._pushing or name in map(_branch_of, self._rows)

    @cached_property
    def own_commits(self) -> list[OwnCommit]:
        """Those that were made in this worktree lately, oldest first, from HEAD's reflog."""
        found, branch = [], self.current
        for row in self._reflog("HEAD"):
            commit, when, action = row
            if action.startswith("checkout: moving from "):
                branch = action.split()[3]
            elif _MAKES_A_COMMIT.match(action):
                at, verb = int(when.partition("{")[2][:-1]), action.partition(":")[0]
                found.append(OwnCommit(Oid(commit), branch, at, verb.endswith("(pick)")))
        return found[::-1]

    def once_had(self, name: str, commit: Oid) -> bool:
        """Whether this very branch had a commit, before an amend or a rebase."""
        for tip, _, action in self._reflog(_LOCAL + name) if name in self.local else ():
            if tip == commit:
                return True
            if action.startswith("branch: "):
                break
        return False

    def _reflog(self, ref: str) -> list[list[str]]:
        style = ("--no-show-signature", "--date=unix", "--format=%H %gd %gs", "-500")
        rows = (self._repo.git.maybe("log", "-g", *style, ref, "--") or "").split("\n")
        return [row.split(" ", 2) for row in rows if row]

    @cached_property
    def _rows(self) -> dict[str, tuple[Oid, str]]:
        style = "--format=%(refname) %(objectname) %(symref)"
        listed = self._repo.git.maybe("for-each-ref", style, _LOCAL, _REMOTE) or ""
        rows = (row.split(" ") for row in listed.split("\n") if row)
        return {name: (Oid(tip), target) for name, tip, target in rows}

    def _below(self, prefix: str) -> dict[str, Oid]:
        return {
            name.removeprefix(prefix): tip
            for name, (tip, target) in self._rows.items()
            if name.startswith(prefix) and not target
        }


def _branch_of(ref: str) -> str:
    return ref.split("/", 3 if ref.startswith(_REMOTE) else 2)[-1]
