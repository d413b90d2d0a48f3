"""`dim init` and `dim uninstall`."""

from typing import NamedTuple

from dimag.install import hooks
from dimag.install.hooks import HookState
from dimag.session import Session
from dimag.store.refs import HISTORY
from dimag.sync import news, remotes
from dimag.sync.exchange import Exchange, exchange

# A glob, because git warns at every `log` about a plain name that does not exist yet.
_NOTES = ("notes.displayRef", f"{HISTORY}*")


class Initialised(NamedTuple):
    hooks: list[HookState]
    remotes: list[Exchange]
    memories: int
    comes_with_fetch: bool


def init(
    session: Session,
    *,
    with_hooks: bool,
    pre_commit: bool,
    sync: bool,
    remote: str | None,
    notes: bool,
) -> Initialised:
    repo = session.repo
    if not sync:
        remotes.withdraw(repo)
        repo.config.set("dimag.sync", "false")  # So that a later plain `init` does not share them.
    elif remote is not None:
        remotes.enrol(repo, remote)
        repo.config.remove("dimag.sync")
    elif (
        repo.config.flag("dimag.sync", True)
        and "origin" in remotes.known(repo)
        and not remotes.enrolled(repo)
    ):
        remotes.enrol(repo, "origin")
    if notes:
        repo.config.add(*_NOTES)
    states = hooks.install(repo, gate=pre_commit) if with_hooks else []
    fetched = [
        exchange(repo, name, session.warn, fetch=True, push=False, may_prompt=False)
        for name in remotes.enrolled(repo)
    ]
    news.drop(repo)
    automatic = all(remotes.comes_with_fetch(repo, done.remote) for done in fetched)
    return Initialised(states, fetched, len(session.index.all()), automatic)


def uninstall(session: Session) -> int:
    """Remove hooks and settings, and tell how many memories remain."""
    repo = session.repo
    hooks.uninstall(repo)
    remotes.withdraw(repo)
    repo.config.remove(*_NOTES)
    for name in repo.config.names():
        if name.startswith("dimag."):
            repo.config.remove(name)
    return len(session.index.all())
