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
    rows = [[Oid(it) for it in row.split()] for row in repo.git.text(*walk).splitlines()]
    blobs = blobs_at(repo, [(row[0], path) for row in rows])
    pairs = zip(rows, blobs, strict=True)
    return {commit: FileVersion(commit, blob, earlier) for (commit, *earlier), blob in pairs}


def blobs_at(repo: Repository, places: list[tuple[Oid, str]]) -> list[Oid | None]:
    objects = repo.objects
    entries = (trees.find(objects, trees.tree_of(objects, at), path) for at, path in places)
    return [entry.oid if entry and entry.is_file else None for entry in entries]
