"""`dim history`: edits and results, in the order in which they happened."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from dimag.git import changes, trees
from dimag.model.document import EVIDENCE, Document
from dimag.model.history import SharedResult
from dimag.model.memory import Memory
from dimag.model.revision import revisions
from dimag.model.schema import to_evidence, to_memory
from dimag.model.text import only_if
from dimag.model.values import Json, MemoryId, parse_time, short
from dimag.session import Session
from dimag.store import document_store, signature
from dimag.store.layout import path_of


class Event(NamedTuple):
    at: float
    commit: str | None
    """What was checked out."""
    by: str
    memory: MemoryId
    what: str


def timeline(session: Session, memory: Memory | None, limit: int | None) -> list[Event]:
    """The latest events of one memory, or of all that are not forgotten, oldest first."""
    known = {each.id: each for each in ([memory] if memory else session.index.all())}
    edits = (event for event in _edits(session, memory) if event.memory in known)
    shared_results = session.result_log.of(memory.id if memory else None)
    results = (
        of_result(seen, known[seen.memory]) for seen in shared_results if seen.memory in known
    )
    events = sorted([*islice(edits, limit), *results], key=lambda event: event.at)
    return events[-limit:] if limit else events


def of_result(seen: SharedResult, memory: Memory) -> Event:
    piece = next((piece for piece in memory.evidence if piece.digest == seen.evidence), None)
    subject = f"{piece.type}:{piece.brief}" if piece else "evidence that has since been changed"
    return Event(seen.at, seen.commit, seen.by, memory.id, f"{seen.result} {subject}")


def _edits(session: Session, memory: Memory | None) -> Iterator[Event]:
    """Newest first."""
    repo, tip = session.repo, session.memories.tip
    if tip is None:
        return
    only = path_of(memory.id) if memory else None

    for commit in changes.touching(repo, tip, only, merges=False):
        if signature.trailer(commit.body, signature.UPKEEP):
            continue
        parent = trees.first_parent(repo.objects, commit.id)
        parent = None if commit.id in repo.shallow_commits else parent
        code = document_store.checked_out(commit)
        for path, old, new in document_store.differences(repo.objects, parent, commit.id):
            if only in (None, path):
                before, after = (
                    document_store.if_valid(repo.objects, path, it) for it in (old, new)
                )
                yield from edits_between(before, after, code) if after else ()


def edits_between(before: Document | None, after: Document, commit: str | None) -> Iterator[Event]:
    if before:
        yield from _changes(before, after, commit)
        yield from _held(before, after, commit)
    else:
        yield from _first_seen(after, commit)


def remembering(first: Memory, commit: str | None) -> Event:
    return Event(first.created, commit, first.author, first.id, f"remembered: {first.claim}")


def _first_seen(document: Document, commit: str | None) -> Iterator[Event]:
    """After a purge it has edits already, whose first wording is no longer known."""
    first = to_memory(document)
    unedited = {name: edits for name, edits in document.fields.items() if not edits[0].about}
    yield from _changes(Document(document.id, unedited), document, commit)
    event = remembering(first, commit)
    yield event if "claim" in unedited else event._replace(what="remembered it, in other words")
    yield from _held(None, document, commit)


def _held(before: Document | None, after: Document, commit: str | None) -> Iterator[Event]:
    earlier = {it.id for it in revisions(before)} if before else set()
    for revision in revisions(after):
        if not (revision.id in earlier or revision.landing or revision.is_new):
            by, at, _ = revision.stamp
            held = only_if(not revision.site.on_trunk, f" (for {revision.site.name})")
            for name, value in sorted(revision.sets.items()):
                what = _describe(name, revision.was.get(name), value)
                yield Event(parse_time(at), commit, by, after.id, what + held)


def _changes(before: Document, after: Document, commit: str | None) -> Iterator[Event]:
    for name, edits in sorted(after.fields.items()):
        for edit in edits:
            if edit not in before.fields.get(name, ()) and "at" in edit.about:
                what = _describe(name, before.get(name), edit.value)
                at, by = parse_time(edit.about["at"]), edit.about.get("by", "")
                yield Event(at, commit, by, after.id, what)


def _describe(name: str, old: Json, new: Json) -> str:
    if name.startswith(EVIDENCE) and not (old or new):
        return "removed a piece of evidence"
    if name.startswith(EVIDENCE):
        piece = to_evidence(new or old)
        verb = "renewed" if old and new else "added" if new else "removed"
        return f"{verb} {piece.type}:{piece.brief}"
    match name:
        case "claim":
            return f"reworded: {new}"
        case "pinned":
            return "pinned" if new else "unpinned"
        case "forgotten":
            return "forgot it" if new else "restored it"
        case "undone":
            return "took back its adding" if new else "added it again"
        case "refuted" if new is None:
            return "took the refutation back"
        case "refuted":
            successor = f" (see {short(new['superseded_by'])})" if new.get("superseded_by") else ""
            return f"refuted: {new.get('reason') or 'no reason given'}{successor}"
    return f"set the {name} to {new if isinstance(new, str) else json.dumps(new)}"
