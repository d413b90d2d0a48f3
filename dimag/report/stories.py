"""What has happened to each memory, from one walk of the store's history."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from dimag.git import changes
from dimag.git.changes import Commit, FileEdit
from dimag.model.history import SharedResult
from dimag.model.memory import Memory
from dimag.model.schema import to_memory
from dimag.recall import timeline
from dimag.recall.timeline import Event
from dimag.session import Session
from dimag.store import document_store, signature
from dimag.store.layout import path_of


class Story(NamedTuple):
    events: list[Event]
    versions: list[tuple[float, Memory]]
    """Each with the time from which on it was the trunk's. Like the rest, oldest first."""
    results: list[SharedResult]
    branches: list[str]
    """Those that it was written or edited on."""


def stories_of(session: Session, memories: Sequence[Memory]) -> dict[str, Story]:
    repo, tip = session.repo, session.memories.tip
    if not (tip and memories):
        return {}
    commits = {it.id: it for it in changes.touching(repo, tip, None, merges=False)}
    edits: dict[str, list[tuple[Commit, FileEdit]]] = defaultdict(list)
    results: dict[str, list[SharedResult]] = defaultdict(list)
    for edit in reversed([*changes.latest_file_edits(repo, tip)]):
        edits[edit.path] += [(commits[edit.commit], edit)] if edit.commit in commits else []
    for seen in session.result_log.of():
        results[seen.memory].append(seen)
    return {it.id: _story(session, it, edits[path_of(it.id)], results[it.id]) for it in memories}


def _story(
    session: Session,
    memory: Memory,
    edits: list[tuple[Commit, FileEdit]],
    results: list[SharedResult],
) -> Story:
    typed = [it for it, _ in edits if not signature.trailer(it.body, signature.UPKEEP)]
    events, versions = list[Event](), list[tuple[float, Memory]]()
    # Most were never edited, and parsing those would take longer than all the rest.
    for commit, edit in edits if len(typed) > 1 or memory.written > memory.created else ():
        old, new = (
            document_store.if_valid(session.repo.objects, edit.path, it)
            for it in (edit.before, edit.entry)
        )
        if new:
            versions.append((commit.at if versions else memory.created, to_memory(new)))
            if commit in typed:
                events += timeline.edits_between(old, new, document_store.checked_out(commit))
    if not versions:
        versions = [(memory.created, memory)]
        events = [
            timeline.remembering(memory, (typed and document_store.checked_out(typed[0])) or None)
        ]
    # Two clones that imported the same rule have both remembered it.
    events = [*dict.fromkeys(events), *(timeline.of_result(it, memory) for it in results)]
    branches = [
        *(signature.trailer(it.body, signature.BRANCH) for it in typed),
        memory.provenance.branch,
    ]
    return Story(
        sorted(events, key=lambda it: it.at),
        versions,
        results,
        [*filter(None, dict.fromkeys(branches))],
    )
