"""`dim purge`: a new history without one memory, and this clone's other traces of it removed."""

import json
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from dimag import disk
from dimag.git import changes, trees
from dimag.git.repository import Repository
from dimag.git.upkeep import delete_ref, expire_reflogs
from dimag.model import schema, variants
from dimag.model.errors import DimError
from dimag.model.values import MemoryId, Oid, format_time
from dimag.store import purged, signature
from dimag.store.check_store import CheckStore
from dimag.store.database import Warn
from dimag.store.document_store import DocumentStore
from dimag.store.layout import PURGE_JOURNAL, id_in, path_of
from dimag.store.memory_index import MemoryIndex
from dimag.store.refs import MEMORIES, PROPOSALS, writers_lock
from dimag.store.vector_cache import VectorCache
from dimag.sync import remotes
from dimag.trust.ledger import Ledger


def purge(repo: Repository, index: MemoryIndex, typed: str, warn: Warn) -> MemoryId:
    memories, memory_id = DocumentStore(repo, MEMORIES), named(repo, index, typed)
    if memory_id not in memories.purged(memories.tip):
        _start_again(memories, [memory_id])
        remove_traces(repo, warn)
    return memory_id


def named(repo: Repository, index: MemoryIndex, typed: str) -> MemoryId:
    memories = DocumentStore(repo, MEMORIES)
    # Besides a memory, it can name a file that was set aside, or a purge that is to be repeated.
    others = {*memories.purged(memories.tip), *map(id_in, index.set_aside())}
    fitting = [key for key in others if schema.ID.fullmatch(key) and key.startswith(typed.lower())]
    is_other = len(fitting) == 1 and typed and not index.starting_with(typed.lower())
    return MemoryId(fitting[0]) if is_other else index.find(typed, forgotten=True).id


def journal(repo: Repository, ids: Collection[str], old_tip: Oid | None) -> None:
    """Note what to clean up before the ref moves, so that a crash cannot skip it."""
    entries = _journal(repo) | dict.fromkeys(ids, old_tip)
    disk.replace(repo.shared_folder / PURGE_JOURNAL, json.dumps(entries).encode())


def first_message(
    repo: Repository, subject: str, old_tips: Sequence[Oid], purges: Sequence[str] = ()
) -> str:
    """For the first commit of a new history, which carries on who purged what."""
    roots = {root for tip in old_tips for root in changes.roots(repo, tip)}
    bodies = (changes.describe(repo, root).body for root in roots)
    earlier = {line for body in bodies for line in signature.trailers(body, signature.PURGED)}
    lines = (f"{signature.PURGED}: {line}" for line in sorted({*earlier, *purges}))
    return "\n".join([subject, "", *lines]).strip()


def remove_traces(repo: Repository, warn: Warn) -> None:
    """Every clone does this once, when it has moved onto the history of a purge."""
    memories, proposals = DocumentStore(repo, MEMORIES), DocumentStore(repo, PROPOSALS)
    with writers_lock(repo):  # No purge is then half way.
        repo.reload_refs()
        noted, marks = _journal(repo), memories.purged(memories.tip)
    old_tips = {MemoryId(key): tip for key, tip in noted.items() if key in marks}
    if any(map(proposals.get, old_tips)):
        _start_again(proposals, old_tips)
    # An enrolled remote's tracking ref is needed until the new history has replaced the old there.
    for remote, ref, tip in remotes.tracked(repo):
        if ref == MEMORIES and remote not in remotes.enrolled(repo):
            delete_ref(repo, remotes.tracking(remote, ref), tip)
    expire_reflogs(repo)

    for file in filter(Path.exists, repo.report_files):
        file.unlink(missing_ok=True)
    VectorCache(repo, warn).database.discard()
    index, results = MemoryIndex(repo, lambda _: None), CheckStore(repo, warn)
    with closing(index.database), closing(results.database):
        index.database.discard()
        results.erase(old_tips)
        commands = {pair for key, tip in old_tips.items() for pair in _commands(memories, key, tip)}
        commands -= {(piece.type, piece.payload) for m in index.all() for piece in m.evidence}
    try:
        if commands:
            Ledger(repo.common_dir).remove(lambda record: record.approval.key in commands)
    except DimError as error:
        warn(f"the purged memory's commands may still be in the ledger: {error}")
    with writers_lock(repo):
        if _journal(repo) == noted:
            (repo.shared_folder / PURGE_JOURNAL).unlink(missing_ok=True)


def _journal(repo: Repository) -> dict[str, Oid | None]:
    try:
        return dict(json.loads((repo.shared_folder / PURGE_JOURNAL).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _start_again(store: DocumentStore, ids: Collection[str]) -> None:
    objects = store.repo.objects

    def step(tip: Oid | None) -> Oid:
        repo, lines = store.repo, []
        if store.name == MEMORIES:
            journal(repo, ids, tip)
            lines = [f"{it} {format_time(time.time())} {repo.author}" for it in ids]
        tree = purged.erase(objects, trees.tree_of(objects, tip), ids)
        return store.commit(tree, [], first_message(repo, "Purge", [tip] if tip else [], lines))

    store.advance(step)


def _commands(
    memories: DocumentStore, memory_id: MemoryId, tip: Oid | None
) -> Iterator[tuple[str, str]]:
    """Every command that any version of a memory had."""
    if not (tip and memories.repo.resolve(tip)):
        return
    for edit in changes.touching(memories.repo, tip, path_of(memory_id)):
        with suppress(DimError):
            if document := memories.lookup(edit.id)(memory_id):
                every = map(schema.to_memory, (document, *variants.every_version(document)))
                pieces = [piece for memory in every for piece in memory.evidence]
                yield from ((piece.type, piece.payload) for piece in pieces if piece.is_command)
