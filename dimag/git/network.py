"""Fetching and pushing, always through `git`, so that the user's credentials and proxies apply."""

import os
import re
from collections.abc import Mapping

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


class RejectedError(DimError):
    """The remote answered, and did not take a ref."""


class Remote:
    def __init__(self, repo: Repository, name: str, *, may_prompt: bool) -> None:
        self.name = name
        self._repo = repo
        self._timeout = None
        self._git = repo.git
        if not may_prompt:
            self._timeout = repo.config.seconds("dimag.syncTimeout", 30) or None
            silent = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
            self._git = Git(repo.root, {**repo.git.environment, **silent}, detached=True)

    def fetch(self, refspec: str, *, deepen: bool = False, from_push_url: bool = False) -> None:
        whole = ["--depth=1000000"] if deepen else []
        if self._repo.is_partial:
            whole.append("--no-filter")
        url, push_url = (
            self._git.maybe("remote", "get-url", *kind, "--", self.name)
            for kind in ([], ["--push"])
        )
        source = push_url if from_push_url and push_url and push_url != url else self.name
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
