"""Looking after dim's refs and the objects that they reach."""

from collections.abc import Iterable

from dimag.git.repository import Repository
from dimag.model.values import Oid


def has_missing_objects(repo: Repository) -> bool:
    """A partial clone lacks objects on purpose, so nothing counts as missing there."""
    walk = ("rev-list", "--quiet", "--objects", "--missing=error", *repo.refs.values(), "--")
    return bool(repo.refs) and not repo.is_partial and repo.git.maybe(*walk) is None


def delete_ref(repo: Repository, name: str, tip: Oid) -> None:
    """Unless it has left that tip."""
    repo.git.maybe("update-ref", "-d", name, tip)


def damaged_refs(repo: Repository, expected: Iterable[str]) -> list[str]:
    """Those that are there and lead to no commit. Where all is well, git is not asked again."""
    lacking = [name for name in expected if name not in repo.refs]
    names = {name for name in lacking if (repo.common_dir / name).is_file()}
    if repo.has_broken_refs or repo.other_refs:
        listed = repo.git.text("for-each-ref", "--format=%(refname)", "refs/dimag*/**").split()
        names |= set(listed) - repo.refs.keys()
    # What a remote has there is its own affair, as long as git can read it.
    return sorted(it for it in names if not (it in repo.other_refs and "-remotes/" in it))


def remove_ref(repo: Repository, name: str) -> None:
    """git itself will not delete one whose file is empty."""
    if repo.git.maybe("update-ref", "-d", name) is None:
        (repo.common_dir / name).unlink(missing_ok=True)
    repo.reload_refs()


def expire_reflogs(repo: Repository) -> None:
    repo.reload_refs()
    on_branches = ("refs/remotes/**/dimag/memories", "refs/remotes/**/dimag/history")
    for name in (
        *repo.refs,
        *repo.git.text("for-each-ref", "--format=%(refname)", *on_branches).split(),
    ):
        repo.git.maybe("reflog", "expire", "--expire=now", name)
