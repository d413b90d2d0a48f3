"""Putting right those of dim's refs that no longer lead to a commit."""

from contextlib import closing

from dimag.git.repository import Repository
from dimag.git.upkeep import remove_ref
from dimag.model.values import short
from dimag.store.database import Warn
from dimag.store.memory_index import MemoryIndex
from dimag.store.refs import HISTORY, MEMORIES, StoreRef, writers_lock
from dimag.store.result_log import ResultLog

_CACHES = {MEMORIES: MemoryIndex, HISTORY: ResultLog}


def mend(repo: Repository, names: list[str], warn: Warn) -> None:
    """A cache knows where its ref last was. What was synced comes back with the next merge."""
    for name in names:
        with writers_lock(repo):
            repo.reload_refs()
            if name in repo.refs:
                continue
            remove_ref(repo, name)
        last = None
        if name in _CACHES:
            cache = _CACHES[name](repo, warn)
            with closing(cache.database):
                last = cache.last_tip()
        if last and repo.resolve(last):
            StoreRef(repo, name).point_at(last)
            warn(f"{name} was damaged, and is back at {short(last)}, where it was last read")
        elif name.startswith("refs/dimag-remotes/"):
            warn(f"{name} was damaged, and has been removed. The next fetch brings it back")
        else:
            warn(
                f"{name} was damaged, and has been removed. `dim sync` restores what was shared, "
                "and `git fsck --lost-found` finds the rest"
            )
