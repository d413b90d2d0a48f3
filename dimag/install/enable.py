"""`dim init` and `dim uninstall`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimag.install import hooks, lost_hooks
from dimag.install.hooks import HookState
from dimag.model.errors import DimError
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
    pushed_to: str | None = None
    """Where a plain `git push` goes."""
    warnings: Sequence[str] = ()


def init(
    session: Session,
    *,
    with_hooks: bool,
    pre_commit: bool,
    sync: bool,
    remote: str | None,
    notes: bool,
    via_branch: bool = False,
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
    if via_branch and not remotes.enrolled(repo):
        raise DimError("there is no remote to share with", "Name one with --remote.")
    if notes:
        repo.config.add(*_NOTES)
    states = hooks.install(repo, gate=pre_commit) if with_hooks else []
    if with_hooks:
        repo.config.remove("dimag.hooks")
        lost_hooks.acknowledge(repo, [it.event for it in states if not it.installed])
    elif not hooks.dispatcher(repo).exists():
        repo.config.set("dimag.hooks", "false")  # So that `dim doctor` knows that it is meant.
    for name in remotes.enrolled(repo) if via_branch else ():
        exchange(repo, name, session.warn, fetch=True, push=False, may_prompt=False)
        remotes.go_via_branch(repo, name)
    fetched = [
        exchange(repo, name, session.warn, fetch=True, push=False, may_prompt=False)
        for name in remotes.enrolled(repo)
    ]
    news.drop(repo)
    automatic = all(remotes.comes_with_fetch(repo, done.remote) for done in fetched)
    stored, warnings = session.index.count(), list(_warnings(session, states))
    return Initialised(states, fetched, stored, automatic, remotes.pushed_to(repo), warnings)


def _warnings(session: Session, states: list[HookState]) -> Iterator[str]:
    is_in_files = any(it.installed and it.how != "added by hand" for it in states)
    if is_in_files and (tool := hooks.endangered_by(session.repo)):
        yield (
            f"this project uses {tool}, which replaces git's hooks when it is installed. Run "
            "`dim init` again after that, or use git 2.54 or later"
        )
    if remotes.uses_jj(session.repo):
        yield (
            "jj runs no git hooks, so run `dim sync` beside `jj git fetch` and `jj git push`, and "
            "`dim verify` to check. To rename or remove the remote, use `git remote`, since "
            "`jj git remote` refuses one that has dim's settings"
        )


def uninstall(session: Session) -> int:
    """Remove hooks and settings, and tell how many memories remain."""
    repo = session.repo
    remotes.withdraw(repo)
    repo.config.remove(*_NOTES)
    for name in repo.config.names():
        if name.startswith("dimag."):
            repo.config.remove(name)
    hooks.uninstall(repo)
    return session.index.count()
