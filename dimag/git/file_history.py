"""The versions that one file has had."""

from typing import NamedTuple

from dimag.git import trees
from dimag.git.repository import Repository
from dimag.model.values import Oid


class FileVersion(NamedTuple):
    commit: Oid
    blob: Oid | None
    """None where the commit has no such file, or this clone lacks it."""
    earlier: list[Oid]
    """The commits of the versions that it was made from."""


def versions(repo: Repository, tip: Oid, path: str) -> dict[Oid, FileVersion]:
    """By commit, starting with the version that the tip has."""
    walk = ("--literal-pathspecs", "rev-list", "--parents", "--topo-order", tip, "--", path)
    rows = [[Oid(it) for it in row.split()] for row in repo.walk(*walk).splitlines()]
    if not rows and repo.is_partial and blob_at(repo, tip, path):
        rows = [[tip]]
    return {
        commit: FileVersion(commit, blob_at(repo, commit, path), earlier)
        for commit, *earlier in rows
    }


def blob_at(repo: Repository, commit: Oid, path: str) -> Oid | None:
    entry = trees.find(repo.objects, trees.tree_of(repo.objects, commit), path)
    return entry.oid if entry and entry.is_file else None
