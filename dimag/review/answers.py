"""Answering the queue. No answer approves a command."""

from collections.abc import Callable, Iterator, Sequence

from dimag.edit.draft import clean_claim
from dimag.model import schema
from dimag.model.document import Document, Stamp
from dimag.model.errors import DimError
from dimag.model.memory import Memory
from dimag.model.secrets import SecretError, find_secret
from dimag.model.text import count, only_if
from dimag.model.values import Json, short
from dimag.review import queue
from dimag.review.queue import FollowUp, Item, Proposal, Retired, Rival
from dimag.review.ranking import best_first
from dimag.session import Session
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
    # A check brings its rule along, if that is still waiting.
    meant = {item.checks for item in items if isinstance(item, Proposal) and item.checks}
    rules = [it for it in queue.proposals(session) if it.id in meant] if meant else []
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
    (path,), files = session.paths_from_root([source]), {queue.file_of(it.memory) for it in items}
    if not files & {path, source}:
        known = ", ".join(sorted(files - {""})[:10])
        raise DimError(
            f"nothing from {source} is waiting",
            only_if(known, f"These have rules in the queue: {known}."),
        )
    return [
        item for item in items if queue.file_of(item.memory) == (path if path in files else source)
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
    session.checks.save(
        {item.memory.id: item.assessed.track._replace(acknowledged=True) for item in follow_ups}
    )
    for rival in (item for item in items if isinstance(item, Rival)):
        _settle(session, rival, rival.edit.value if approve else rival.shown)
    if retired := [item.memory for item in items if isinstance(item, Retired)]:
        _mark(session, retired, *(("Keep", "kept") if approve else ("Forget", "forgotten")))
    if proposals := [item for item in items if isinstance(item, Proposal)]:
        if approve:
            _adopt(session, proposals)
        _close(session, proposals)


def reword(session: Session, proposal: Proposal, claim: str) -> None:
    def change(find: Lookup) -> Iterator[Document]:
        if document := find(proposal.memory.id):
            values: dict[str, Json] = {"claim": clean_claim(claim)}
            # Approving drops the record of the edit, which would tell that a rule was reworded.
            if proposal.memory.origin and values["claim"] != proposal.memory.claim:
                values["reworded"] = True
            yield document.edit(values, session.stamp())

    session.proposals.write("Reword a proposal", change)


def _mark(session: Session, memories: Sequence[Memory], verb: str, field: str) -> None:
    def change(find: Lookup) -> Iterator[Document]:
        for document in filter(None, (find(memory.id) for memory in memories)):
            yield document.edit({field: True}, session.stamp())

    session.memories.write(f"{verb} {count(len(memories), 'imported rule')}", change)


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
    proposed = session.proposals.lookup(session.proposals.tip)

    def change(find: Lookup) -> Iterator[Document]:
        for proposal in proposals:
            if proposal.refutes:
                if target := find(proposal.refutes):
                    refuted = {"reason": proposal.memory.claim}
                    yield target.edit({"refuted": refuted}, session.stamp())
            elif proposal.checks:
                if rule := find(proposal.checks):
                    yield _with_check(rule, proposal.memory, session.stamp())
            elif document := proposed(proposal.memory.id):
                # Afresh: an edit's record would carry a digest of the wording that it replaced.
                adopted = Document.create(
                    document.id, {name: document.get(name) for name in document.fields}
                )
                yield adopted.merge(find(document.id) or adopted)

    session.memories.write(f"Approve {count(len(proposals), 'proposal')}", change)


def _with_check(rule: Document, check: Memory, stamp: Stamp) -> Document:
    counters = [*schema.to_memory(rule).counters, *check.counters]
    return rule.edit(schema.evidence_values(check.evidence, rule) | {"counter": counters}, stamp)


def _close(session: Session, proposals: Sequence[Proposal]) -> None:
    """A closed proposal is kept, so that importing its source again does not bring it back."""

    def change(find: Lookup) -> Iterator[Document]:
        for document in filter(None, (find(proposal.memory.id) for proposal in proposals)):
            yield document.edit({"forgotten": True}, session.stamp())

    session.proposals.write(f"Close {count(len(proposals), 'proposal')}", change)
