"""Writing and changing memories."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from dimag.edit import adopting, advice, placing, proving
from dimag.edit.draft import Draft
from dimag.edit.placing import Where
from dimag.model import text
from dimag.model.document import Document
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.model.memory import Memory
from dimag.model.values import Json
from dimag.session import Session
from dimag.store.document_store import Lookup
from dimag.trust.approval import Approval
from dimag.trust.ledger import Answer, LedgerError
from dimag.verify.counters import CounterExample, may_run_it


class Move(NamedTuple):
    """Evidence before and after it was re-anchored, and the change that this accepted."""

    old: Evidence
    new: Evidence
    diff: str


class Written(NamedTuple):
    memory: Memory
    changed: bool = True
    notes: Sequence[str] = ()
    """Advice for whoever wrote it."""
    moves: Sequence[Move] = ()
    held: str = ""
    """If it counts only where its code is, a line that says so. That is among the notes too."""


def remember(
    session: Session,
    draft: Draft,
    *,
    source: str,
    approve_commands: bool,
    allow_existing: bool,
    where: Where,
) -> Written:
    notes: list[str] = []
    if allow_existing:
        pieces, notes = adopting.allow_existing(draft.evidence, session.context)
        draft = replace(draft, evidence=pieces)
    document = draft.document(session.stamp(), source)
    if approve_commands:
        trust_for_now(session, draft.evidence, draft.counters)
    notes += proving.prove(draft.counters, draft.evidence, session)
    placing.add(session, f"Remember {document.id[:8]}", [document], where)
    if approve_commands:
        approve(session, draft.evidence, to_approve(draft.counters, draft.evidence, session))
    notes += advice.on_evidence(draft.evidence, session)
    return Written(session.index.find(document.id), notes=notes)


def refute(
    session: Session, memory: Memory, reason: str | None, successor: Memory | None, where: Where
) -> Written:
    if successor and successor.id == memory.id:
        raise DimError("a memory cannot supersede itself", "Name the memory that replaces it.")
    given = {"reason": reason and reason.strip(), "superseded_by": successor and successor.id}
    details = {name: value for name, value in given.items() if value}

    def values(old: Document) -> dict[str, Json]:
        return {"refuted": (old.get("refuted") or {}) | details}

    return edit(session, [memory], "Refute", values, where)[0]


def imported_from(session: Session, typed: str) -> list[Memory]:
    """The rules of a Markdown file, under the name that it had or has now."""
    (path,), files = session.paths_from_root([typed]), dict[str, list[Memory]]()
    for memory in session.index.all():
        if memory.origin:
            for file in {memory.origin.file, session.presence(memory).file} - {""}:
                files.setdefault(file, []).append(memory)
    if found := files.get(path) or files.get(typed):
        return found
    known = ", ".join(sorted(files)[:10])
    raise DimError(
        f"no memory was imported from {typed}",
        text.only_if(known, f"These files have rules: {known}. ")
        + "`dim undo` takes back an import of records.",
    )


def trust_for_now(session: Session, pieces: Sequence[Evidence], counters: Sequence[str]) -> None:
    """What the user typed may be tried before it is stored and approved."""
    session.trusted_for_now = _approvals(session, pieces, counters)


def approve(session: Session, pieces: Sequence[Evidence], counters: Sequence[str] = ()) -> None:
    """The memory is already safe, so a ledger that cannot be written is only a warning."""
    try:
        session.ledger.answer(_approvals(session, pieces, counters), Answer.APPROVED)
    except LedgerError as error:
        session.warn(f"{error.message}. {error.hint}")


def to_approve(counters: Sequence[str], pieces: Sequence[Evidence], session: Session) -> list[str]:
    """Counter-examples need approval only beside a command that could run them."""
    return list(counters) if counters and any(may_run_it(it, session) for it in pieces) else []


def _approvals(
    session: Session, pieces: Sequence[Evidence], counters: Sequence[str]
) -> list[Approval]:
    commands = [piece for piece in pieces if piece.is_command]
    examples = [CounterExample.parse(it).as_command for it in counters]
    return [Approval.of(it, session.repo.root) for it in (*commands, *examples)]


def edit(
    session: Session,
    memories: Sequence[Memory],
    verb: str,
    values: Callable[[Document], Mapping[str, Json]],
    where: Where,
    renewed: Sequence[str] = (),
) -> list[Written]:
    """All of them, as one change."""

    def change(find: Lookup) -> Iterator[Document]:
        for memory in memories:
            document = find(memory.id)
            if document is None:
                raise DimError(f"memory {memory.short_id} is gone", "`dim list` shows the rest.")
            # What is so on this branch already may be news to the others.
            is_widened = where is Where.EVERYWHERE
            different = {
                name: value
                for name, value in values(document).items()
                if name in renewed or is_widened or not _says(document, name, value)
            }
            if different or is_widened:
                yield document.edit(different, session.stamp())

    named = memories[0].short_id if len(memories) == 1 else text.memories(len(memories))
    changed, held = placing.write(session, f"{verb} {named}", change, where)
    return [
        Written(
            session.index.find(it.id, forgotten=True),
            it.id in changed,
            [held[it.id]] if it.id in held else [],
            held=held.get(it.id, ""),
        )
        for it in memories
    ]


def _says(document: Document, name: str, value: Json) -> bool:
    """Whether every concurrent edit of a field already has this value."""
    held = [edit.value for edit in document.fields.get(name, ())]
    return all(item == value for item in held) if held else value in (None, False)
