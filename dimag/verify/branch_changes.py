"""What a branch does to the memories themselves, for whoever reviews it."""

from itertools import takewhile

from dimag.branches.landing import Subject
from dimag.git import changes
from dimag.model import schema, variants
from dimag.model.deeds import MemoryChange
from dimag.model.document import Document
from dimag.model.revision import revisions
from dimag.model.values import DAY, Json, MemoryId, Oid
from dimag.session import Session
from dimag.store import journal
from dimag.store.journal import TeamChange

# A branch's name may have been used before, so only so much before its first commit counts.
_BEFORE_THE_FIRST_COMMIT = 14 * DAY


def memory_changes(session: Session, fork: Oid) -> list[MemoryChange]:
    """Those that are held for it, and those that were made on it for everyone."""
    earlier = _made_for_everyone(session, fork)
    documents = {it.id: it for it in session.index.revised()}
    for memory_id in earlier.keys() - documents.keys():
        if document := session.memories.get(memory_id):
            documents[memory_id] = document
    found = (_change(session, it, fork, earlier.get(it.id, {})) for it in documents.values())
    return sorted((it for it in found if it and it.deeds), key=lambda it: it.after.created)


def purges(session: Session, fork: Oid) -> list[TeamChange]:
    """Those since the branch began. Each drops a memory, and the record of earlier edits."""
    repo = session.repo
    commits = changes.with_parents(repo, repo.commit("HEAD"), fork)
    if not (commits and session.memories.purged(session.memories.tip)):
        return []
    since = min(it.at for it, _ in commits)
    recent = takewhile(lambda it: it.at >= since, journal.history(repo, session.memories.tip))
    return [it for it in recent if it.purged]


def _change(
    session: Session, document: Document, fork: Oid, earlier: dict[str, Json] | None
) -> MemoryChange | None:
    checkout, known = session.checkout, revisions(document)
    here = checkout.applying(document, known)
    subjects = (Subject.of(document, known, it) for it in known if it.id in here)
    old = [it.revision.id for it in subjects if checkout.landings.carrier(it, fork)]
    at_fork = variants.with_what_they_need(known, old)
    births = {it.id for it in known if it.is_new}
    if births and not here:
        return None
    own = [it for it in known if it.id in here - at_fork]
    before = variants.seen_with(document, known, at_fork).edit(earlier or {}, None)
    is_new = earlier is None or (births and not at_fork)
    return MemoryChange.between(
        None if is_new else schema.to_memory(before),
        schema.to_memory(variants.seen_with(document, known, here)),
        own[-1].site.name if own and own[-1].is_held else "",
    )


def _made_for_everyone(session: Session, fork: Oid) -> dict[MemoryId, dict[str, Json] | None]:
    """What the plain fields had before the branch edited them. None for a memory that it added."""
    repo, branches, head = session.repo, session.checkout.branches, session.repo.commit("HEAD")
    commits = changes.with_parents(repo, head, fork)
    own = {commit.id for commit, _ in commits}
    # CI checks out a pull request without its branch's name, and often merged with its base.
    tips = {head, *(commits[-1][1][1:] if commits else ())}
    named = {name for name, tip in branches.pushed.items() if tip in tips}
    names = ({branches.current} if branches.current else named) - {branches.trunk}
    since = min((it.at for it, _ in commits), default=session.now) - _BEFORE_THE_FIRST_COMMIT
    found: dict[MemoryId, dict[str, Json] | None] = {}
    for change in journal.history(repo, session.memories.tip):
        if change.checked_out in own or (change.branch in names and change.at >= since):
            for before, after in journal.versions(repo, change):
                later = found.get(after.id) or {}
                found[after.id] = later | variants.differences(after, before) if before else None
    return found
