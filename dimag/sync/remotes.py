"""Which remotes get memories, and the config that makes `git fetch` bring theirs."""

from contextlib import suppress

from dimag.git.program import GitError
from dimag.git.repository import Repository
from dimag.git.trunk import Branches
from dimag.model.errors import DimError
from dimag.model.values import Oid
from dimag.store.refs import HISTORY, MEMORIES

SHARED = (MEMORIES, HISTORY)
TRACKING = "refs/dimag-remotes/"

_USUALLY, _ON_BRANCHES = "refs/dimag/", "refs/heads/dimag/"
MEMORIES_THERE = (f"{_USUALLY}memories", f"{_ON_BRANCHES}memories")
_SOURCES = tuple(f"+{prefix}*:{TRACKING}" for prefix in (_USUALLY, _ON_BRANCHES))
_SETTINGS = ("dimag", "dimagTrunk", "dimagRelated", "dimagBranches")


def is_via_branch(repo: Repository, remote: str) -> bool:
    return repo.config.flag(f"remote.{remote}.dimagBranches")


def go_via_branch(repo: Repository, remote: str) -> None:
    repo.config.set(f"remote.{remote}.dimagBranches", "true")
    _set_refspec(repo, remote, refspec(repo, remote))


def is_ours(ref_there: str) -> bool:
    on_branches = (f"{_ON_BRANCHES}memories", f"{_ON_BRANCHES}history")
    return ref_there.startswith(_USUALLY) or ref_there in on_branches


def there(repo: Repository, remote: str, ref: str) -> str:
    """The name that one of dim's refs has on a remote."""
    return (_ON_BRANCHES if is_via_branch(repo, remote) else _USUALLY) + ref.rpartition("/")[2]


def refspec(repo: Repository, remote: str) -> str:
    # A glob, since an exact refspec is fatal while the remote lacks the ref.
    return f"+{there(repo, remote, '*')}:{TRACKING}{remote}/*"


def note(repo: Repository, key: str, value: str) -> None:
    with suppress(GitError):  # Another process has the config locked; it can be found out again.
        repo.config.set(key, value)


def pushed_to(repo: Repository) -> str | None:
    """Where a plain `git push` goes."""
    config, branch = repo.config, Branches(repo).current
    keys = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote")
    names = known(repo)
    return next(filter(None, map(config.get, keys)), names[0] if len(names) == 1 else "origin")


def uses_jj(repo: Repository) -> bool:
    return (repo.root / ".jj").is_dir()


def tracking(remote: str, ref: str) -> str:
    return f"{TRACKING}{remote}/{ref.rpartition('/')[2]}"


def tracked(repo: Repository) -> list[tuple[str, str, Oid]]:
    """Each remote that has been heard from, with one of the shared refs and its tip there."""
    found = []
    for name, tip in repo.refs.items():
        remote, _, leaf = name.removeprefix(TRACKING).rpartition("/")
        if name.startswith(TRACKING) and f"refs/dimag/{leaf}" in SHARED:
            found.append((remote, f"refs/dimag/{leaf}", tip))
    return found


def known(repo: Repository) -> list[str]:
    keys = (key for key in repo.config.names() if key.startswith("remote."))
    return [
        key.removeprefix("remote.").removesuffix(".url") for key in keys if key.endswith(".url")
    ]


def enrolled(repo: Repository) -> list[str]:
    # The mark is in the remote's own section, so it is renamed and removed with the remote.
    return [remote for remote in known(repo) if repo.config.flag(f"remote.{remote}.dimag")]


def enrol(repo: Repository, remote: str) -> None:
    """Share with this remote, in place of any other."""
    if remote not in known(repo):
        raise DimError(f"there is no remote named '{remote}'", "`git remote -v` lists them.")
    withdraw(repo, but=remote)
    repo.config.set(f"remote.{remote}.dimag", "true")
    _set_refspec(repo, remote, refspec(repo, remote))


def withdraw(repo: Repository, but: str | None = None) -> None:
    for remote in known(repo):
        if remote != but:
            for setting in _SETTINGS:
                repo.config.remove(f"remote.{remote}.{setting}")
            _set_refspec(repo, remote, None)


def comes_with_fetch(repo: Repository, remote: str) -> bool:
    return refspec(repo, remote) in repo.config.all(f"remote.{remote}.fetch")


def repair(repo: Repository) -> None:
    """`git remote set-branches` drops the refspec, and `git remote rename` leaves it outdated."""
    for remote in enrolled(repo):
        with suppress(GitError):  # Another process has the config locked; next time will do.
            # git has fetched a teammate's memories as a branch. `dim sync` finds a packed one.
            if (repo.common_dir / f"refs/remotes/{remote}/dimag/memories").is_file():
                go_via_branch(repo, remote)
            _set_refspec(repo, remote, refspec(repo, remote))


def _set_refspec(repo: Repository, remote: str, wanted: str | None) -> None:
    key = f"remote.{remote}.fetch"
    # Alone, ours would take the place of git's default, and `git pull` would fetch no code.
    if all(value.startswith(_SOURCES) for value in repo.config.all(key)):
        wanted = None
    if uses_jj(repo):  # It will not rename a remote that has a refspec of another shape.
        wanted = None
    for value in repo.config.all(key):
        if value.startswith(_SOURCES) and value != wanted:
            repo.config.remove(key, value)
    if wanted:
        repo.config.add(key, wanted)
