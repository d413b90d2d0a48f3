"""Fetching and pushing, always through `git`, so that the user's credentials and proxies apply."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from dimag.git.program import DURABLY, Git, GitError
from dimag.git.repository import Repository
from dimag.model.errors import DimError
from dimag.model.values import Oid

# Touch nothing else: no tags, no FETCH_HEAD, no submodules.
_FETCH = (
    *("--quiet", "--no-tags", "--no-prune-tags", "--no-write-fetch-head"),
    *("--no-recurse-submodules", "--no-auto-gc"),
)
_MAX_TREE_DEPTH = 5
_RACE = re.compile(
    r"\[rejected\]|\b(lock|failed to update|old value|already exists|stale|but expected)\b"
)


class RejectedError(DimError):
    """The remote answered, and did not take a ref."""

    @property
    def may_be_a_race(self) -> bool:
        return bool(_RACE.search(self.message))


class Remote:
    def __init__(self, repo: Repository, name: str, *, may_prompt: bool) -> None:
        self.name = name
        self._repo = repo
        # Someone who is typing a password gets no limit, unless they have set one.
        self._timeout = repo.config.seconds("dimag.syncTimeout", 0 if may_prompt else 30) or None
        self._git = repo.git
        if not may_prompt:
            silent = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
            self._git = Git(repo.root, {**repo.git.environment, **silent}, detached=True)

    @cached_property
    def addresses(self) -> list[str]:
        """The URL to fetch from, then those to push to, as `insteadOf` has rewritten them."""
        found = (
            self._git.maybe("remote", "get-url", *kind, "--", self.name) or ""
            for kind in ([], ["--push", "--all"])
        )
        return "\n".join(found).split("\n")

    @property
    def urls(self) -> list[str]:
        """Its name, which stands for the URL to fetch from, and any other that pushes go to."""
        url, *push_urls = self.addresses
        return [self.name, *(it for it in push_urls if it not in ("", url))]

    def listing(self, url: str, *, only_branches: bool = False) -> dict[str, Oid]:
        command = ("ls-remote", "--refs", *(["--heads"] if only_branches else []), "--", url)
        rows = os.fsdecode(self._git.run(*command, timeout=self._timeout))
        return {row[1]: Oid(row[0]) for row in map(str.split, rows.split("\n")) if len(row) == 2}

    def has_any_of(self, url: str, tips: Sequence[Oid]) -> bool:
        """Whether it has any commit of their histories."""
        options = ["--negotiate-only", *(f"--negotiation-tip={it}" for it in tips[:100])]
        done = self._git.attempt("fetch", *options, "--", url, timeout=self._timeout)
        if not done.returncode:
            return bool(done.stdout.strip())
        head = self._git.run("ls-remote", "--", url, "HEAD", timeout=self._timeout).split()[:1]
        self.fetch_objects(url, ["HEAD"] * len(head))  # An older server cannot negotiate.
        return any(self._git.maybe("merge-base", it.decode(), *tips[:100]) for it in head)

    def fetch_objects(self, url: str, refs: Sequence[str]) -> None:
        """No ref of this clone moves."""
        if refs:
            self._git.run("fetch", "--refmap=", *_FETCH, "--", url, *refs, timeout=self._timeout)

    def fetch(self, refspec: str, *, deepen: bool = False, from_push_url: bool = False) -> None:
        whole = ["--depth=1000000"] if deepen else []
        if self._repo.is_partial:
            whole.append("--no-filter")
        is_elsewhere = from_push_url and self.addresses[1] not in ("", self.addresses[0])
        source = self.addresses[1] if is_elsewhere else self.name
        try:
            command = ("fetch", "--prune", "--refmap=", *_FETCH, *whole, "--", source, refspec)
            self._git.run(*DURABLY, *command, timeout=self._timeout)
        finally:
            self._repo.reload_refs()

    def default_branch(self) -> str | None:
        done = self._git.attempt(
            "ls-remote", "--symref", "--", self.name, "HEAD", timeout=self._timeout
        )
        found = re.match(rb"ref: refs/heads/(\S+)\tHEAD\n[0-9a-f]", done.stdout)
        return os.fsdecode(found[1]) if found else None

    def complete(self, commit: Oid, known: Oid | None) -> None:
        """In a partial clone, fetch what a commit's history lacks: in batches, not blob by blob."""
        walk = (
            "rev-list",
            "--objects",
            "--missing=print",
            commit,
            *([f"^{known}"] if known else []),
        )
        fetch = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--filter=blob:none", "--stdin")
        for _ in range(_MAX_TREE_DEPTH):
            missing = [row[1:] for row in self._git.text(*walk).split("\n") if row.startswith("?")]
            if not missing:
                return
            wanted = "\n".join([*missing, ""]).encode()
            self._git.run(
                *DURABLY, *fetch, *_FETCH, "--", self.name, stdin=wanted, timeout=self._timeout
            )

    def push(self, refs: Mapping[str, Oid], replacing: Mapping[str, Oid]) -> None:
        """Refs in `replacing` are forced, provided that they are still at the commits given."""
        options = [f"--force-with-lease={ref}:{oid}" for ref, oid in replacing.items()]
        only = ("--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")
        done = self._git.attempt(
            *("-c", f"remote.{self.name}.mirror=false", "push", "--porcelain", *only, *options),
            *("--", self.name, *(f"{oid}:{ref}" for ref, oid in refs.items())),
            timeout=self._timeout,
        )
        self._repo.reload_refs()
        for line in done.stdout.decode(errors="replace").splitlines():
            if line.startswith("!\t"):
                _, refspec, verdict = line.split("\t", 2)
                said = re.search(rb"(?m)^remote: *(\S.*?) *$", done.stderr)
                reason = f": {said[1].decode(errors='replace')}" if said else ""
                raise RejectedError(f"{refspec.partition(':')[2]} {verdict}{reason}")
        if done.returncode:
            raise GitError("push", done.stderr)
