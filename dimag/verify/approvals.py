"""The memories' commands and the ledger: what waits for approval, revoking and exporting."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.model.memory import Memory
from dimag.session import Session
from dimag.trust.approval import Approval
from dimag.trust.gate import Refusal
from dimag.trust.ledger import Answer, Record


@dataclass(frozen=True)
class Request:
    evidence: Evidence
    memories: list[Memory]
    refusal: Refusal
    root: Path

    @cached_property
    def approval(self) -> Approval:
        """What a yes approves: the command, and its scripts as they were when first shown."""
        return Approval.of(self.evidence, self.root)


def waiting(session: Session, memories: Sequence[Memory]) -> list[Request]:
    """One request for each command, of either tier, that is neither approved nor denied."""
    users: dict[str, tuple[Evidence, list[Memory]]] = {}
    for memory in memories:
        for piece in memory.evidence:
            if piece.is_command and not memory.refuted and session.presence(memory).applies:
                users.setdefault(piece.digest, (piece, []))[1].append(memory)
    root = session.repo.root
    return [
        Request(piece, its_memories, refusal, root)
        for piece, its_memories in users.values()
        if (refusal := session.context.gate.refusal(piece, root)) and refusal is not Refusal.DENIED
    ]


def newly_waiting(session: Session, memories: Sequence[Memory]) -> int:
    """Count the requests that the user has not been told of, and note that now they have."""
    digests = [
        # A stranger's command is not even parsed here; one that was approved before is.
        request.approval.digest
        if request.refusal is Refusal.SCRIPT_CHANGED
        else request.evidence.digest
        for request in waiting(session, memories)
    ]
    return session.checks.announce(digests)


def revoke(session: Session, typed: str) -> list[Record]:
    """Drop the answer with this id, those for the commands of this memory, or "all"."""
    prefix, records = typed.strip().lower(), session.ledger.records()
    if prefix == "all":
        return session.ledger.remove(lambda _: True)
    named = [r.approval for r in records if prefix and r.approval.digest.startswith(prefix)]
    memories = session.index.starting_with(prefix) if prefix.isalnum() else []
    if len(named) + len(memories) != 1:
        problem = "is ambiguous" if named or memories else "names no approval and no memory"
        raise DimError(f"the id '{typed}' {problem}", "`dim trust list` shows the ids.")
    commands = {(e.type, e.payload) for memory in memories for e in memory.evidence}
    return session.ledger.remove(lambda r: r.approval in named or r.approval.key in commands)


def export(session: Session) -> str:
    """A trust file of the approved commands that some memory still uses."""
    from dimag.model import schema, variants
    from dimag.trust import trust_file

    # The file also serves CI on the branches that hold revisions.
    versions = (
        it for document in session.index.unsettled() for it in variants.every_version(document)
    )
    known = (*session.index.all(), *map(schema.to_memory, versions))
    live = (it for it in known if not (it.refuted or it.forgotten))
    used = {(piece.type, piece.payload) for memory in live for piece in memory.evidence}
    return trust_file.write(
        approval
        for approval, answer, _ in session.ledger.records()
        if answer is Answer.APPROVED and approval.key in used
    )
