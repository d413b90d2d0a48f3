"""Taking in whatever the tracking refs have gained. Every command starts with this."""

from dimag.git.ancestry import is_ancestor
from dimag.git.repository import Repository
from dimag.model.errors import DimError
from dimag.model.values import Oid
from dimag.store.database import Warn
from dimag.store.layout import PURGE_JOURNAL
from dimag.store.refs import MEMORIES
from dimag.sync import remotes


def absorb(repo: Repository, warn: Warn) -> list[str]:
    """Returns what went wrong. Whatever could not be merged is tried again next time."""
    remotes.repair(repo)
    problems = []
    for remote, ref, theirs in remotes.tracked(repo):
        ours = repo.refs.get(ref)
        if ours != theirs and not (ours and is_ancestor(repo, theirs, ours)):
            try:
                _take_in(repo, remote, ref, theirs, warn)
            except (DimError, OSError) as error:
                problems.append(f"{ref} from {remote} is not merged yet: {error}")
    if (repo.shared_folder / PURGE_JOURNAL).exists():
        from dimag.sync.purge import remove_traces

        try:
            remove_traces(repo, warn)
        except (DimError, OSError) as error:
            problems.append(f"a purge is not finished: {error}")
    return problems


def _take_in(repo: Repository, remote: str, ref: str, theirs: Oid, warn: Warn) -> None:
    from dimag.git.network import Remote
    from dimag.sync import news
    from dimag.sync.heal import heal
    from dimag.sync.merge import merge

    if repo.is_partial:
        Remote(repo, remote, may_prompt=False).complete(theirs, repo.refs.get(ref))
    ours = repo.refs.get(ref)
    if merge(repo, ref, theirs) and ref == MEMORIES:
        news.note(repo, ours, theirs)
        heal(repo, warn)
