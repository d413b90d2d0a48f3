"""Looking after dim's refs and the objects that they reach."""

from dimag.git.repository import Repository
from dimag.model.values import Oid


def has_missing_objects(repo: Repository) -> bool:
    """A partial clone lacks objects on purpose, so nothing counts as missing there."""
    walk = ("rev-list", "--quiet", "--objects", "--missing=error", *repo.refs.values(), "--")
    return bool(repo.refs) and not repo.is_partial and repo.git.maybe(*walk) is None


def delete_ref(repo: Repository, name: str, tip: Oid) -> None:
    """Unless it has left that tip."""
    repo.git.maybe("update-ref", "-d", name, tip)


def expire_reflogs(repo: Repository) -> None:
    repo.reload_refs()
    for name in repo.refs:
        repo.git.maybe("reflog", "expire", "--expire=now", name)
