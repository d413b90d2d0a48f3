"""Answering the queue. No answer approves a command."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from dimag.edit import placing
from dimag.edit.draft import clean_claim
from dimag.edit.placing import Where
from dimag.edit.undoing import taken_back
from dimag.model import revision as facts
from dimag.model import schema, text
from dimag.model.document import Document, Stamp
from dimag.model.errors import DimError
from dimag.model.memory import Memory
from dimag.model.secrets import SecretError, find_secret
from dimag.model.text import count, only_if
from dimag.model.values import Json, MemoryId, short
from dimag.review import queue
from dimag.review.proposing import close
from dimag.review.queue import (
    KEPT_LEFTOVERS,
    FollowUp,
    Item,
    Leftover,
    Proposal,
    Retired,
    Rival,
    subject_of,
)
from dimag.review.ranking import best_first
from dimag.session import Session
from dimag.store import signature
from dimag.store.document_store import Lookup
from dimag.verify.engine import verify


def approve(
    session: Session, typed: str, source: str | None, *, verified: bool, force: bool
) -> list[Item]:
    """If `verified`, only proposals that pass now. A check is taken only by its own id."""
    items = _named(
        session, typed, source, lambda: [it for it in queue.proposals(session) if not it.checks]
    )
    if verified:
        proposals = [item for item in items if isinstance(item, Proposal)]
        items = [item for item in best_first(session, proposals) if item.passes]
    # A check or an update brings its rule along, if that is still waiting.
    proposals = [item for item in items if isinstance(item, Proposal)]
    meant = {target for it in proposals if (target := it.checks or it.updates)}
    others = meant - {item.id for item in items}
    rules = [it for it in queue.proposals(session) if it.id in others] if others else []
    _approve_all_but_secrets(session, rules, force=force)
    _approve_all_but_secrets(session, items, force=force)
    if verified and items:
        ids = {item.id for item in items} | meant
        verify(session, [memory for memory in session.index.all() if memory.id in ids])
    return items


def _approve_all_but_secrets(session: Session, items: Sequence[Item], *, force: bool) -> None:
    proposals = [] if force else [item for item in items if isinstance(item, Proposal)]
    held = {item.id: found for item in proposals if (found := find_secret(item.memory.texts))}
    _answer(session, [item for item in items if item.id not in held], approve=True)
    if held:
        others = only_if(
            len(items) > len(held), f" ({len(items) - len(held)} others were approved)"
        )
        raise SecretError(
            f"proposal {', '.join(map(short, held))}{others}", next(iter(held.values()))
        )


def _named(
    session: Session, typed: str, source: str | None, everything: Callable[[], list[Item]]
) -> list[Item]:
    """One item, "all", or the rules that have "left" their file; of those, one file's."""
    items: list[Item]
    if typed in ("all", "left"):
        items = everything() if typed == "all" else [*queue.retired(session)]
    else:
        items = [queue.find(session, typed)]
    if source is None:
        return items
    (path,), files = (
        session.paths_from_root([source]),
        {queue.file_of(subject_of(it)) for it in items},
    )
    if not files & {path, source}:
        known = ", ".join(sorted(files - {""})[:10])
        raise DimError(
            f"nothing from {source} is waiting",
            only_if(known, f"These have rules in the queue: {known}."),
        )
    return [
        item
        for item in items
        if queue.file_of(subject_of(item)) == (path if path in files else source)
    ]


def reject(session: Session, typed: str, source: str | None) -> list[Item]:
    items = _named(
        session,
        typed,
        source,
        lambda: [*([] if source else queue.follow_ups(session)), *queue.proposals(session)],
    )
    _answer(session, items, approve=False)
    return items


def _answer(session: Session, items: Sequence[Item], *, approve: bool) -> None:
    """Take or drop a proposal or a rival edit. A follow-up's memory stays stale either way."""
    follow_ups = [item for item in items if isinstance(item, FollowUp)]
    if follow_ups:
        session.checks.save(
            (it.memory, it.assessed.track._replace(acknowledged=True)) for it in follow_ups
        )
        ids = " ".join(it.memory.id for it in follow_ups)
        session.proposals.remove((), "Dismiss follow-ups", {signature.DISMISSED: ids})
    for rival in (item for item in items if isinstance(item, Rival)):
        if rival.clash:
            _choose(session, rival.memory, rival.clash.values if approve else {})
        else:
            _settle(session, rival, rival.edit.value if approve else rival.shown)
    if leftovers := [item for item in items if isinstance(item, Leftover)]:
        (_keep if approve else _drop)(session, leftovers)
    if retired := [item.memory for item in items if isinstance(item, Retired)]:
        _mark(session, retired, *(("Keep", "kept") if approve else ("Forget", "forgotten")))
    if proposals := [item for item in items if isinstance(item, Proposal)]:
        if approve:
            _adopt(session, proposals)
        close(session, [it.memory.id for it in proposals], rejected=not approve)


def reword(session: Session, proposal: Proposal, claim: str) -> None:
    def change(find: Lookup) -> Iterator[Document]:
        if document := find(proposal.memory.id):
            values: dict[str, Json] = {"claim": clean_claim(claim)}
            # Approving drops the record of the edit, which would tell that a rule was reworded.
            if proposal.updates:
                values["changes"] = sorted({"claim", *document.get("changes")})
            elif proposal.memory.origin and values["claim"] != proposal.memory.claim:
                values["reworded"] = True
            yield document.edit(values, session.stamp())

    session.proposals.write("Reword a proposal", change)


def _mark(session: Session, memories: Sequence[Memory], verb: str, field: str) -> None:
    def change(find: Lookup) -> Iterator[Document]:
        for document in filter(None, (find(memory.id) for memory in memories)):
            yield document.edit({field: True}, session.stamp())

    held = placing.write(session, f"{verb} {count(len(memories), 'imported rule')}", change).held
    _announce(session, held)


def _announce(session: Session, held: Mapping[MemoryId, str]) -> None:
    for line in dict.fromkeys(held.values()):
        session.warn(f"that is {line.partition(';')[0]}")


def _choose(session: Session, memory: Memory, values: Mapping[str, Json]) -> None:
    """A revision that has seen both ends their conflict, even if it changes nothing."""

    def change(find: Lookup) -> Iterator[Document]:
        if document := find(memory.id):
            yield document.edit(values, session.stamp())

    subject = f"Choose between revisions of {memory.short_id}"
    _announce(session, placing.write(session, subject, change, Where.BRANCH).held)


def _keep(session: Session, items: Sequence[Leftover]) -> None:
    """A new memory that holds here becomes the trunk's. The rest stays held, unasked about."""
    new = [it.memory.id for it in items if all(each.is_new for each in it.held.revisions)]
    checked = verify(session, [session.index.find(it, forgotten=True) for it in new]).memories
    adopted = [it.memory.id for it in checked if it.presence.applies]
    if adopted:
        placing.adopt(session, f"Keep {text.memories(len(adopted))}", adopted)
    kept = [it.id for it in items if it.memory.id not in adopted]
    session.checks.keep_note(KEPT_LEFTOVERS, [*(session.checks.note(KEPT_LEFTOVERS) or ()), *kept])


def _drop(session: Session, items: Sequence[Leftover]) -> None:
    def change(find: Lookup) -> Iterator[Document]:
        for item in items:
            if document := find(item.memory.id):
                rest = facts.without(document, [it.id for it in item.held.revisions])
                is_all = item.held.revisions[0].is_new and not facts.provenance(rest).joined
                is_all &= not any(it.is_new for it in facts.revisions(rest))
                yield taken_back(document, session.stamp()) if is_all else rest

    session.memories.write("Drop what a deleted branch left", change)


def _settle(session: Session, rival: Rival, value: Json) -> None:
    def change(find: Lookup) -> Iterator[Document]:
        if document := find(rival.memory.id):
            # Only the two that were compared are settled; a third stays on offer.
            held = document.fields[rival.field]
            compared = tuple(e for e in held if e.value in (rival.shown, rival.edit.value))
            choice = Document(document.id, {rival.field: compared})
            yield document.merge(choice.edit({rival.field: value}, session.stamp()))

    session.memories.write(f"Choose between edits of {rival.memory.short_id}", change)


def _adopt(session: Session, proposals: Sequence[Proposal]) -> None:
    # Updates of one memory from several branches are each held for their own, so they take turns.
    first = {it.updates: it.id for it in reversed(proposals)}
    later = [it for it in proposals if it.updates and first[it.updates] != it.id]
    _adopt_together(session, [it for it in proposals if it not in later])
    for update in later:
        _adopt_together(session, [update])


def _adopt_together(session: Session, proposals: Sequence[Proposal]) -> None:
    proposed = session.proposals.lookup(session.proposals.tip)

    def change(find: Lookup) -> Iterator[Document]:
        edited: dict[MemoryId, Document] = {}
        for proposal in proposals:
            if proposal.refutes:
                if target := find(proposal.refutes):
                    refuted = {"reason": proposal.memory.claim}
                    yield target.edit({"refuted": refuted}, session.stamp())
            elif (target_id := proposal.checks or proposal.updates) and (
                document := proposed(proposal.memory.id)
            ):
                if target := edited.get(target_id) or find(target_id):
                    edited[target_id] = _amended(target, document, session.stamp())
        yield from edited.values()

    subject = f"Approve {count(len(proposals), 'proposal')}"
    new = (
        proposed(it.memory.id) for it in proposals if not (it.refutes or it.checks or it.updates)
    )
    # Afresh: an edit's record would carry a digest of the wording that it replaced.
    adopted = (
        Document.create(
            it.id, {name: it.get(name) for name in it.fields if name not in ("forgotten", "site")}
        )
        for it in filter(None, new)
    )
    sites = {
        it.updates or it.memory.id: facts.site_from(site)
        for it in proposals
        if (document := proposed(it.memory.id)) and (site := document.get("site"))
    }
    placing.add(session, subject, adopted, proposed=sites)
    _announce(session, placing.write(session, subject, change, proposed=sites).held)


def _amended(target: Document, proposal: Document, stamp: Stamp) -> Document:
    """With a proposal's evidence and counter-examples, and whatever else it changes."""
    old, new = schema.to_memory(target), schema.to_memory(proposal)
    gone = [it for it in old.evidence if it.digest in (proposal.get("removes") or ())]
    changes = proposal.get("changes") or []
    values = {name: proposal.get(name) for name in [*changes, *["level"] * ("kind" in changes)]}
    if "scope" in changes:  # Paths replace paths, and symbols replace symbols.
        values["scope"] = (target.get("scope") or {}) | values["scope"]
    values |= dict.fromkeys(map(schema.evidence_field, gone))
    values |= schema.evidence_values(
        [it for it in new.evidence if it not in old.evidence or it in gone], target
    )
    if new.counters:
        values["counter"] = list(dict.fromkeys([*(() if gone else old.counters), *new.counters]))
    return target.edit(values, stamp)
