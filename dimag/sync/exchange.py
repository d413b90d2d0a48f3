"""Fetching from one remote, and publishing to it."""

import random
import re
import time
from collections.abc import Callable
from typing import NamedTuple

from dimag.git.ancestry import Ancestry
from dimag.git.network import RejectedError, Remote
from dimag.git.outer_push import is_dry_run
from dimag.git.program import GitError
from dimag.git.repository import Repository
from dimag.git.trunk import LEARNED, Branches
from dimag.git.upkeep import expire_reflogs
from dimag.model import text
from dimag.model.errors import DimError, UnreadableError
from dimag.model.values import Oid
from dimag.store import document_store
from dimag.store.database import Warn
from dimag.store.refs import ABANDONED_AFTER, MEMORIES, StoreRef, abandoned_locks
from dimag.sync import kinship, remotes
from dimag.sync.absorb import absorb
from dimag.sync.merge import merge

_MAX_TRIES = 40
_MAX_TRIES_IN_VAIN = 3
_VIA_BRANCH = "; if it takes only branches, run `dim init --via-branch`"


class Exchange(NamedTuple):
    """How many memories went each way, or why none could."""

    remote: str
    received: int = 0
    sent: int = 0
    problem: str | None = None


class Backlog(NamedTuple):
    """What a remote lacked when it was last heard from."""

    remote: str
    memories: int
    behind: bool
    """It lacks anything at all, which may be only results."""
    purge: bool
    """It still has the history of a memory that was purged."""
    goes_with_push: bool = True
    """A plain `git push` goes to this remote."""

    @property
    def description(self) -> str:
        if self.purge:
            return "a purge"
        if self.memories:
            return text.memories(self.memories)
        return "verification results" if self.behind else ""


class Purged(NamedTuple):
    id: str
    exchanges: list[Exchange]


def with_enrolled(
    repo: Repository, warn: Warn, *, push: bool, fetched: Callable[[], None]
) -> list[Exchange]:
    """`fetched` is called before anything is published."""
    if not (names := remotes.enrolled(repo)):
        raise DimError("no remote is enrolled", "Run `dim init`, or `dim init --remote NAME`.")
    return [
        exchange(repo, name, warn, fetch=True, push=push, may_prompt=True, fetched=fetched)
        for name in names
    ]


def beside_a_push(repo: Repository, name: str, warn: Warn) -> Exchange | None:
    """Publish from a pre-push hook, unless the user's push is a dry run or goes elsewhere."""
    dry_run = is_dry_run()
    if dry_run or name not in remotes.enrolled(repo):
        return None
    if dry_run is None:
        return Exchange(name, problem="cannot tell whether this push is a dry run")
    return exchange(repo, name, warn, fetch=False, push=True, may_prompt=False)


def exchange(
    repo: Repository,
    name: str,
    warn: Warn,
    *,
    fetch: bool,
    push: bool,
    may_prompt: bool,
    fetched: Callable[[], None] = lambda: None,
) -> Exchange:
    remote, before = Remote(repo, name, may_prompt=may_prompt), repo.refs.get(MEMORIES)
    sent, problem = 0, None
    try:
        kinship.require(repo, remote)
        if fetch:
            _fetch(repo, remote, warn)
            _learn_trunk(repo, remote)
            _follow_onto_branches(repo, remote, warn)
            fetched()
        if push and (_is_behind(repo, name) or not fetch):
            sent = _publish(repo, remote, warn)
    except RejectedError as error:
        problem = f"{name} refused {error.message}"
        if backlog(repo, name).purge:
            there = remotes.there(repo, name, MEMORIES)
            problem += f"; a purge needs it to allow a forced push of {there}"
        elif not (error.may_be_a_race or remotes.is_via_branch(repo, name)):
            problem += _VIA_BRANCH
    except GitError as error:
        problem = f"cannot sync with {name}: {error.reason}"
        problem += text.only_if(
            bool(re.search(r"\b403\b", error.stderr)) and not remotes.is_via_branch(repo, name),
            _VIA_BRANCH,
        )
    except DimError as error:
        problem = error.message
    return Exchange(name, _changed(repo, before, repo.refs.get(MEMORIES)), sent, problem)


def backlog(repo: Repository, remote: str) -> Backlog:
    ours, theirs = repo.refs.get(MEMORIES), _heard(repo, remote)[MEMORIES]
    memories, purges = (
        _changed(repo, theirs, ours),
        document_store.DocumentStore(repo, MEMORIES).purged,
    )
    try:
        purge = theirs not in (None, ours) and bool(purges(ours) - purges(theirs))
    except UnreadableError:
        purge = False
    return Backlog(
        remote, memories, _is_behind(repo, remote), purge, remotes.pushed_to(repo) == remote
    )


def _fetch(repo: Repository, remote: Remote, warn: Warn, *, from_push_url: bool = False) -> None:
    # The user's `fetch --depth` cuts our refs short too, and nothing can be pushed from there.
    shallow = any(Ancestry(repo, tip).is_cut_off for tip in set(repo.refs.values()))
    for tries in range(1, _MAX_TRIES_IN_VAIN + 1):
        try:
            remote.fetch(
                remotes.refspec(repo, remote.name), deepen=shallow, from_push_url=from_push_url
            )
            break
        except GitError as error:
            # Another fetch in this clone is moving a tracking ref, or crashed while it did.
            if "lock" not in error.stderr or tries == _MAX_TRIES_IN_VAIN:
                raise
            time.sleep(ABANDONED_AFTER / 2)
            for lock in abandoned_locks(repo):
                lock.unlink(missing_ok=True)
    if problems := absorb(repo, warn, vouched_for=remote.name):
        raise DimError(problems[0])


def _learn_trunk(repo: Repository, remote: Remote) -> None:
    """Only `git clone` notes a remote's default branch, and not when it takes another one alone."""
    key = LEARNED.format(remote.name)
    if not (repo.config.get(key) or Branches(repo).default) and (name := remote.default_branch()):
        remotes.note(repo, key, name)


def _follow_onto_branches(repo: Repository, remote: Remote, warn: Warn) -> bool:
    """Whether a teammate turns out to have begun to carry the memories on branches."""
    if remotes.is_via_branch(repo, remote.name):
        return False
    if remotes.MEMORIES_THERE[1] not in remote.listing(remote.name, only_branches=True):
        return False
    remotes.go_via_branch(repo, remote.name)
    _fetch(repo, remote, warn)
    return True


def _publish(repo: Repository, remote: Remote, warn: Warn) -> int:
    """Push; and while that loses a race, fetch, merge and push again."""
    in_vain = 0
    for tries in range(1, _MAX_TRIES + 1):
        heard = _heard(repo, remote.name)
        try:
            return _push(repo, remote)
        except RejectedError as error:
            if not error.may_be_a_race and _follow_onto_branches(repo, remote, warn):
                continue
            _back_off(tries)
            _fetch(repo, remote, warn, from_push_url=True)
            # git words a lost race in many ways. What tells it from a refusal is a moved ref.
            in_vain = in_vain + 1 if _heard(repo, remote.name) == heard else 0
            if in_vain >= (_MAX_TRIES_IN_VAIN if error.may_be_a_race else 1):
                raise
    raise RejectedError(f"{_MAX_TRIES} pushes in a row, as others kept getting there first")


def _push(repo: Repository, remote: Remote) -> int:
    """Both refs go every time, in case the remote has lost one that it is thought to have."""
    lacking, replacing = backlog(repo, remote.name), {}
    if lacking.purge and (theirs := _heard(repo, remote.name)[MEMORIES]):
        # The only forced push. Merging first makes sure that it drops nothing else.
        merge(repo, MEMORIES, theirs)
        replacing[MEMORIES] = theirs
    refs = {ref: repo.refs[ref] for ref in remotes.SHARED if ref in repo.refs}
    if refs:
        remote.push(
            *(
                {remotes.there(repo, remote.name, ref): tip for ref, tip in it.items()}
                for it in (refs, replacing)
            )
        )
    for ref, tip in refs.items():  # git does this itself only where it has our refspec.
        StoreRef(repo, remotes.tracking(remote.name, ref)).point_at(tip)
    if replacing:
        expire_reflogs(repo)
    return lacking.memories


def _heard(repo: Repository, remote: str) -> dict[str, Oid | None]:
    return {ref: repo.refs.get(remotes.tracking(remote, ref)) for ref in remotes.SHARED}


def _is_behind(repo: Repository, remote: str) -> bool:
    return any(repo.refs.get(ref) not in (None, tip) for ref, tip in _heard(repo, remote).items())


def _changed(repo: Repository, old: Oid | None, new: Oid | None) -> int:
    if old == new:
        return 0
    try:
        differences = document_store.differences(repo.objects, old, new)
        return sum(path.startswith("memories/") and bool(now) for path, _, now in differences)
    except UnreadableError:
        return 0


def _back_off(tries: int) -> None:
    time.sleep(random.uniform(0, min(2.0, 0.03 * 2**tries)))
