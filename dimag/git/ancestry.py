"""Questions about the history of one commit."""

import re
from collections.abc import Iterable
from functools import cached_property

from dimag.git.program import OFFLINE, Git, GitError
from dimag.git.repository import Repository
from dimag.model.values import Oid

_FULL_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def is_commit_id(text: object) -> bool:
    return isinstance(text, str) and _FULL_ID.fullmatch(text) is not None


def is_ancestor(repo: Repository, older: Oid, newer: Oid) -> bool:
    return repo.git.maybe("merge-base", "--is-ancestor", older, newer) is not None


def present(repo: Repository, commits: Iterable[Oid]) -> list[Oid]:
    """Those of the commits that this clone has."""
    names = "".join(f"{commit}\n" for commit in commits if is_commit_id(commit))
    if not names:
        return []
    rows = _offline(repo).text("cat-file", "--batch-check", stdin=names.encode()).split("\n")
    return [Oid(row.split()[0]) for row in rows if " commit " in row]


def _offline(repo: Repository) -> Git:
    """A partial clone would otherwise ask its remote for each missing commit."""
    return repo.git.with_environment(**OFFLINE)


class Ancestry:
    def __init__(self, repo: Repository, tip: Oid | None) -> None:
        self._repo = repo
        self._tip = tip
        self._known = {tip: True}
        self._expected: set[Oid] = set()

    def expect(self, commits: Iterable[Oid]) -> None:
        """Name commits that may be asked about, so that one walk answers for all."""
        self._expected.update(commits)

    def contains(self, commit: Oid) -> bool:
        if commit not in self._known:
            asked = [oid for oid in {commit, *self._expected} if oid not in self._known]
            try:
                inside = self._inside(list(filter(is_commit_id, asked)))
            except GitError:
                inside = self._inside(present(self._repo, asked))
            self._known |= {oid: oid in inside for oid in asked}
        return self._known[commit]

    def _inside(self, commits: list[Oid]) -> set[Oid]:
        if not (self._tip and commits):
            return set()
        revisions = "\n".join([*(f"{it}^{{commit}}" for it in commits), f"^{self._tip}", ""])
        listed = _offline(self._repo).text("rev-list", "--stdin", stdin=revisions.encode())
        return set(commits).difference(listed.split())

    def distances(self, commits: Iterable[Oid]) -> dict[Oid, int]:
        """For those of the commits that are in this history, how far back each is."""
        commits = set(commits)
        self.expect(commits)
        wanted = set(filter(self.contains, commits))
        found: dict[Oid, int] = {}
        if self._tip and wanted:
            with self._repo.git.lines("rev-list", self._tip) as history:
                for distance, line in enumerate(history):
                    if line in wanted:
                        found[Oid(line)] = distance
                    if len(found) == len(wanted):
                        break
        return found

    @cached_property
    def is_cut_off(self) -> bool:
        """Whether a shallow clone hides part of this history."""
        boundary = self._repo.shallow_commits
        if not (boundary and self._tip):
            return False
        roots = self._repo.git.text("rev-list", "--max-parents=0", self._tip).split()
        return not boundary.isdisjoint(roots)
