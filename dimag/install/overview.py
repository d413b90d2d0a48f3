"""`dim status`: how the memories, the queue, the hooks and the remotes stand."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.install import hooks
from dimag.install.hooks import HookState
from dimag.recall.refresh import refreshed
from dimag.review import queue
from dimag.review.held import Held, held
from dimag.session import Assessed, Session
from dimag.sync import remotes
from dimag.sync.exchange import Backlog, backlog
from dimag.verify.approvals import waiting


class Overview(NamedTuple):
    head: str | None
    memories: list[Assessed]
    to_review: int
    to_approve: int
    set_aside: int
    hooks: list[HookState]
    remotes: list[Backlog]
    held: Sequence[Held] = ()


def overview(session: Session, *, refresh: bool) -> Overview:
    repo, memories = session.repo, session.index.all()
    return Overview(
        repo.head,
        refreshed(session, memories) if refresh else session.assess(memories),
        len(queue.items(session)),
        len(waiting(session, memories)),
        len(session.index.set_aside()),
        hooks.states(repo),
        [backlog(repo, remote) for remote in remotes.enrolled(repo)],
        held(session),
    )
