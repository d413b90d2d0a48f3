"""`dim undo`: taking a change back with a new one, and leaving later edits as they are."""

from collections.abc import Iterator
from heapq import merge
from itertools import takewhile
from typing import NamedTuple

from dimag.model import revision as facts
from dimag.model import variants
from dimag.model.deeds import Deed
from dimag.model.document import EVIDENCE, FACTS, Document, Stamp
from dimag.model.errors import DimError
from dimag.model.memory import Memory
from dimag.model.revision import UNDONE, revisions
from dimag.model.values import Json, short
from dimag.session import Session
from dimag.store import journal, signature
from dimag.store.document_store import Lookup
from dimag.store.journal import Logged, TeamChange


class Undone(NamedTuple):
    target: Logged
    result: Logged | None
    """The new change, if any memory was changed."""
    standing: list[Memory]
    """Those that have been edited since, in what the change touched."""
    reopened: int = 0
    """Items that are back in the review queue."""
    withdrawn: int = 0
    """Proposals that have been taken out of it."""


def undo(session: Session, typed: str | None) -> Undone:
    repo = session.repo
    local = list(journal.history(repo, session.proposals.tip))
    change = _named(session, typed, local) if typed is not None else _last_own(session, local)
    is_shared = change not in local
    target = journal.logged(repo, change) if is_shared else Logged(change, [])
    if change.purged:
        raise DimError("a purge cannot be undone", "Write the memory again, without its secret.")
    if any(it.deeds != [Deed.ADDED] for it in change.remains):
        raise DimError(
            f"change {short(change.id)} is from before a purge, which dropped what it replaced",
            "Edit the memory with `dim update`.",
        )
    before = session.memories.tip
    standing = _undo_shared(session, change) if is_shared else []
    made = takewhile(lambda it: it.undoes, journal.history(repo, session.memories.tip, before))
    result = next((journal.logged(repo, it) for it in made if it.undoes == change.id), None)
    queued = [_undo_local(session, it) for it in local if it.id == change.id]
    if not (result or queued):  # So that the next call goes further back.
        session.proposals.remove((), "Undo nothing", {signature.UNDOES: change.id})
    return Undone(target, result, standing, *(queued[0] if queued else ()))


def taken_back(document: Document, stamp: Stamp) -> Document:
    """As if it had never been added, so that it can be added again."""
    bare = facts.struck(document, [name for name in document.fields if name.startswith(FACTS)])
    return bare.edit({"forgotten": True, UNDONE: True}, stamp)


def _named(session: Session, typed: str, local: list[TeamChange]) -> TeamChange:
    prefix = typed.strip().lower()
    known = (*local, *journal.history(session.repo, session.memories.tip))
    found = {it.id: it for it in known if prefix and it.id.startswith(prefix)}
    if len(found) == 1:
        return found.popitem()[1]
    problem = f"the id '{typed}' is ambiguous" if found else f"no change has the id '{typed}'"
    raise DimError(problem, "`dim log` shows the ids of changes, which are not those of memories.")


def _last_own(session: Session, local: list[TeamChange]) -> TeamChange:
    """Each further call goes one further back."""
    repo, undone = session.repo, set[str]()
    shared = list(journal.history(repo, session.memories.tip))
    ids = {it.id for it in shared}
    own = (it for it in local if it.id not in ids and not _is_a_suggestion(session, it))
    for change in merge(shared, own, key=lambda it: -it.at):
        if change.id in undone:
            continue
        if change.undoes:
            undone.add(change.undoes)
        elif change.by == repo.author:
            return change
    raise DimError("you have no change to undo", "`dim log` lists everyone's; name one of those.")


def _is_a_suggestion(session: Session, change: TeamChange) -> bool:
    """An agent proposes under its user's name."""
    made = journal.versions(session.repo, change)
    return bool(made) and any(
        not old and new.get("source") in ("mcp", "api", "agent") for old, new in made
    )


def _undo_shared(session: Session, change: TeamChange) -> list[Memory]:
    pairs, stamp, standing = journal.versions(session.repo, change), session.stamp(), {}
    for it in change.remains:
        if document := session.memories.get(it.after.id):
            first = {
                name: (edits[0],) for name, edits in document.fields.items() if not edits[0].about
            }
            pairs.append((None, Document(document.id, first)))

    def revert(find: Lookup) -> Iterator[Document]:
        for before, after in pairs:
            if now := find(after.id):
                reverted, standing[now.id] = _reverted(before, after, now, stamp)
                yield reverted

    session.memories.write(f"Undo {short(change.id)}", revert, {signature.UNDOES: change.id})
    return [session.index.find(key, forgotten=True) for key, stands in standing.items() if stands]


def _reverted(
    before: Document | None, after: Document, now: Document, stamp: Stamp
) -> tuple[Document, bool]:
    """Also whether a later edit stands in the way of some of it."""
    if before is None or (facts.provenance(before).is_undone and not after.get("forgotten")):
        if now.get("forgotten"):
            return now, False
        is_edited = _has_been_edited(after, now)
        return (now if is_edited else taken_back(now, stamp)), is_edited
    wanted = variants.differences(after, before)
    left = variants.earlier_values(after, wanted)
    own = {it.id for it in revisions(after)} - {it.id for it in revisions(before)}
    withdrawn = [it for it in revisions(now) if it.id in own]
    for revision in withdrawn:
        built_on_it = (it for it in revisions(now) if revision.id in it.after and it.id not in own)
        if not revision.landing and any(
            it.sets.keys() & revision.sets.keys() for it in built_on_it
        ):
            return now, True
        for name, value in (revision.landing.before if revision.landing else {}).items():
            if name in revision.sets or name.startswith(EVIDENCE):
                wanted[name], left[name] = value, revision.sets.get(name)
    current = variants.earlier_values(now, wanted)
    later = {name for name in wanted if current[name] not in (left[name], wanted[name])}
    if _has_other_evidence(now, left, wanted):
        later |= {name for name in wanted if name.startswith(EVIDENCE)}
    values = {it: wanted[it] for it in wanted.keys() - later if current[it] != wanted[it]}
    if later and not values:
        return now, True
    struck = {
        name: before.get(name)
        for name in before.fields
        if name.startswith(FACTS) and before.get(name) and not (after.get(name) or now.get(name))
    }
    added = [it for it in after.fields if it.startswith(facts.JOINED) and not before.get(it)]
    now = facts.struck(facts.without(now, own), added)
    return now.edit(struck, None).edit(values, stamp), bool(later)


def _has_other_evidence(now: Document, left: dict[str, Json], wanted: dict[str, Json]) -> bool:
    """Whether what the change brought has been replaced since, so that the old has no place."""
    brought = [name for name, value in left.items() if value and name.startswith(EVIDENCE)]
    removals = [now.fields[it][0].about for it in brought if it in now.fields and not now.get(it)]
    return any(
        name.startswith(EVIDENCE) and name not in wanted and edit.value and edit.about in removals
        for name, (edit, *_) in now.fields.items()
    )


def _has_been_edited(then: Document, now: Document) -> bool:
    old, new = revisions(then), revisions(now)
    if {it.id for it in new if not it.is_new} - {it.id for it in old}:
        return True
    landed = [it.id for it in (*old, *new) if it.landing]
    return bool(
        variants.differences(
            variants.seen_with(then, old, landed), variants.seen_with(now, new, landed)
        )
    )


def _undo_local(session: Session, change: TeamChange) -> tuple[int, int]:
    """How many items came back to the queue, and how many left it."""
    pairs, store = journal.versions(session.repo, change), session.proposals
    trailers = {signature.UNDOES: change.id}
    find = store.lookup(store.tip)
    waiting = [
        (old, new)
        for old, new in pairs
        if (now := find(new.id)) and not variants.differences(now, new)
    ]
    reopened = [
        new.edit(variants.differences(new, old), session.stamp()) for old, new in waiting if old
    ]
    withdrawn = [new.id for old, new in waiting if not old]
    bodies = (commit.body for _, commit in change.steps)
    ids = {it for body in bodies for it in signature.trailer(body, signature.DISMISSED).split()}
    dismissed = [
        it
        for it in session.assess([m for key in ids for m in session.index.starting_with(key)])
        if it.track.acknowledged
    ]
    session.checks.save((it.memory, it.track._replace(acknowledged=False)) for it in dismissed)
    store.write(f"Undo {short(change.id)}", lambda _: reopened, trailers)
    store.remove(withdrawn, f"Undo {short(change.id)}", trailers)
    return len(reopened) + len(dismissed), len(withdrawn)
