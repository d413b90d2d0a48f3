"""Which remotes get memories, and the config that makes `git fetch` bring theirs."""

from contextlib import suppress

from dimag.git.program import GitError
from dimag.git.repository import Repository
from dimag.model.errors import DimError
from dimag.model.values import Oid
from dimag.store.refs import HISTORY, MEMORIES

SHARED = (MEMORIES, HISTORY)
TRACKING = "refs/dimag-remotes/"

_SOURCE = f"+refs/dimag/*:{TRACKING}"


def refspec(remote: str) -> str:
    # A glob, since an exact refspec is fatal while the remote lacks the ref.
    return f"{_SOURCE}{remote}/*"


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
    _set_refspec(repo, remote, refspec(remote))


def withdraw(repo: Repository, but: str | None = None) -> None:
    for remote in known(repo):
        if remote != but:
            repo.config.remove(f"remote.{remote}.dimag")
            repo.config.remove(f"remote.{remote}.dimagTrunk")
            _set_refspec(repo, remote, None)


def comes_with_fetch(repo: Repository, remote: str) -> bool:
    return refspec(remote) in repo.config.all(f"remote.{remote}.fetch")


def repair(repo: Repository) -> None:
    """`git remote set-branches` drops the refspec, and `git remote rename` leaves it outdated."""
    for remote in enrolled(repo):
        with suppress(GitError):  # Another process has the config locked; next time will do.
            _set_refspec(repo, remote, refspec(remote))


def _set_refspec(repo: Repository, remote: str, wanted: str | None) -> None:
    key = f"remote.{remote}.fetch"
    # Alone, ours would take the place of git's default, and `git pull` would fetch no code.
    if all(value.startswith(_SOURCE) for value in repo.config.all(key)):
        wanted = None
    for value in repo.config.all(key):
        if value.startswith(_SOURCE) and value != wanted:
            repo.config.remove(key, value)
    if wanted:
        repo.config.add(key, wanted)
