"""Whether a remote has this project, or another one with memories of its own."""

from collections.abc import Iterable

from dimag.git import changes
from dimag.git.ancestry import Ancestry, present
from dimag.git.network import Remote
from dimag.git.repository import Repository
from dimag.git.trunk import Branches
from dimag.model.errors import DimError
from dimag.model.values import MemoryId, Oid, digest
from dimag.store.document_store import DocumentStore, checked_out
from dimag.store.refs import MEMORIES
from dimag.sync import remotes

_CHECKED = "remote.{}.dimagRelated"
_TRIED = 20


class UnrelatedError(DimError):
    def __init__(self, remote: str) -> None:
        super().__init__(
            f"{remote} has another project, with no code or memories in common, so nothing was "
            "exchanged. Check its URL; if it is right, insist with `dim sync --allow-unrelated`"
        )


def require(repo: Repository, remote: Remote) -> None:
    """The remote is asked once for each URL that it is given."""
    key = _CHECKED.format(remote.name)
    if repo.config.get(key) != digest(remote.addresses):
        if not all(_is_related(repo, remote, url) for url in remote.urls):
            raise UnrelatedError(remote.name)
        remotes.note(repo, key, digest(remote.addresses))


def insist(repo: Repository) -> None:
    for name in remotes.enrolled(repo):
        repo.config.set(
            _CHECKED.format(name), digest(Remote(repo, name, may_prompt=False).addresses)
        )


def is_plainly_related(repo: Repository, theirs: Oid) -> bool:
    """For memories that git has fetched, from whatever URL the remote had then."""
    if _stores_are_related(repo, theirs):
        return True
    written_at = map(checked_out, changes.touching(repo, theirs, None, most=_TRIED))
    return _shares_history(repo, filter(None, written_at))


def _is_related(repo: Repository, remote: Remote, url: str) -> bool:
    listed = remote.listing(url)
    stores = [tip for name, tip in listed.items() if name in remotes.MEMORIES_THERE]
    code = {name: tip for name, tip in listed.items() if not remotes.is_ours(name)}
    if not (code and repo.head) or _shares_history(repo, code.values()):
        return True
    if remote.has_any_of(url, [repo.head, *Branches(repo).local.values()]):
        return True
    remote.fetch_objects(url, [name for name in listed if name in remotes.MEMORIES_THERE])
    # A shallow clone has too little to tell by, and is seldom given another URL.
    return any(_stores_are_related(repo, it) for it in stores) or (
        Ancestry(repo, repo.head).is_cut_off and MEMORIES not in repo.refs
    )


def _stores_are_related(repo: Repository, theirs: Oid) -> bool:
    if not (ours := repo.refs.get(MEMORIES)):
        return False
    if changes.merge_base(repo, ours, theirs):
        return True
    store = DocumentStore(repo, MEMORIES)  # A purge starts a new history.
    gone_here, gone_there = store.purged(ours), store.purged(theirs)
    is_known_there = any(store.lookup(theirs)(MemoryId(it)) for it in gone_here - gone_there)
    return is_known_there or not gone_there.isdisjoint(store.ids() if gone_there else ())


def _shares_history(repo: Repository, commits: Iterable[Oid]) -> bool:
    own = [it for it in {repo.head, *Branches(repo).local.values()} if it][:_TRIED]
    known = present(repo, dict.fromkeys(commits))[:_TRIED]
    return any(changes.merge_base(repo, commit, *own) for commit in known if own)
