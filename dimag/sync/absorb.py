"""Taking in whatever the tracking refs have gained. Every command starts with this."""

from dimag.git.ancestry import is_ancestor
from dimag.git.repository import Repository
from dimag.git.upkeep import damaged_refs, remove_ref
from dimag.model.errors import DimError
from dimag.model.values import Oid
from dimag.store.database import Warn
from dimag.store.layout import PURGE_JOURNAL
from dimag.store.refs import MEMORIES, PROPOSALS
from dimag.sync import remotes


def absorb(repo: Repository, warn: Warn, vouched_for: str = "") -> list[str]:
    """Returns what went wrong. Whatever could not be merged is tried again next time.

    What has come from the remote that is `vouched_for` is known to be this project's.
    """
    remotes.repair(repo)
    problems, in_doubt = _mend(repo, warn), set()
    for remote, ref, theirs in sorted(remotes.tracked(repo), key=lambda it: it[1] != MEMORIES):
        if remote in in_doubt or repo.refs.get(remotes.tracking(remote, ref)) != theirs:
            continue
        ours = repo.refs.get(ref)
        if ours != theirs and not (ours and is_ancestor(repo, theirs, ours)):
            try:
                if ref == MEMORIES and remote != vouched_for and _is_in_doubt(repo, theirs):
                    in_doubt.add(remote)
                    problems += _fetch_again(repo, remote, warn)
                else:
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


def _mend(repo: Repository, warn: Warn) -> list[str]:
    heard = (remotes.tracking(it, ref) for it in remotes.enrolled(repo) for ref in remotes.SHARED)
    if damaged := damaged_refs(repo, [*remotes.SHARED, PROPOSALS, *heard]):
        from dimag.sync.mending import mend

        try:
            mend(repo, damaged, warn)
        except (DimError, OSError) as error:
            return [f"{damaged[0]} is damaged, and cannot be mended: {error}"]
    return []


def _is_in_doubt(repo: Repository, theirs: Oid) -> bool:
    from dimag.sync.kinship import is_plainly_related

    return not is_plainly_related(repo, theirs)


def _fetch_again(repo: Repository, remote: str, warn: Warn) -> list[str]:
    """They may be another project's, so they make way for what the remote is found to have."""
    from dimag.git.network import Remote
    from dimag.sync import kinship
    from dimag.sync.exchange import exchange

    problem = None
    try:
        kinship.require(repo, Remote(repo, remote, may_prompt=False))
    except kinship.UnrelatedError as error:
        problem = error.message
    for ref in remotes.SHARED:
        remove_ref(repo, remotes.tracking(remote, ref))
    problem = (
        problem or exchange(repo, remote, warn, fetch=True, push=False, may_prompt=False).problem
    )
    return [problem] if problem else []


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
