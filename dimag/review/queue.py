"""What waits for a decision: stale memories, concurrent edits, retired rules, proposals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from dimag.model import schema
from dimag.model.document import Document, Edit
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.memory import Memory, Status
from dimag.model.traits import Tier
from dimag.model.values import Json, MemoryId, digest
from dimag.review import held
from dimag.review.held import Clash, Held
from dimag.review.proposing import approved_ids
from dimag.session import Assessed, Session


@dataclass(frozen=True)
class FollowUp:
    """Derived from this checkout's results, so it goes when the memory recovers or changes."""

    id: str
    memory: Memory
    assessed: Assessed
    source = "verify:stale"


@dataclass(frozen=True)
class Rival:
    """An edit that was concurrent with the one that is shown."""

    id: str
    memory: Memory
    field: str
    shown: Json
    edit: Edit
    clash: Clash | None = None
    """If it is a whole revision, from one of two branches that have both landed."""
    source = "sync:conflict"


@dataclass(frozen=True)
class Leftover:
    """What was held for a branch that is gone, and never landed."""

    id: str
    memory: Memory
    held: Held
    source = "branch:deleted"


@dataclass(frozen=True)
class Retired:
    """An imported rule that has left its file here. It can be kept all the same, or forgotten."""

    id: str
    memory: Memory
    source: str


@dataclass(frozen=True)
class Proposal:
    """A new memory; a check or an update for one; or its refutation, for the claim's reason."""

    id: str
    memory: Memory
    source: str
    refutes: MemoryId | None
    refuted_claim: str = ""
    outcomes: Sequence[tuple[Evidence, Outcome]] = ()
    """What its cheap evidence gives now, once `ranking.best_first` has tried it."""
    checks: MemoryId | None = None
    """The imported rule that its evidence is meant for. Only a person can tell that it fits."""
    updates: MemoryId | None = None
    target: Memory | None = None
    """The memory that it updates, as that is now."""
    removes: Sequence[Evidence] = ()
    changes: Sequence[str] = ()
    """Which of the claim, the kind and the scope it changes."""

    @property
    def subject(self) -> Memory:
        return self.target or self.memory

    @property
    def passes(self) -> bool:
        checks = [piece for piece in self.memory.evidence if piece.tier is not Tier.NONE]
        passed = [piece for piece, outcome in self.outcomes if outcome.result is Result.PASS]
        return bool(checks) and not self.refutes and all(piece in passed for piece in checks)


Item: TypeAlias = FollowUp | Rival | Leftover | Retired | Proposal
KEPT_LEFTOVERS = "kept leftovers"


def items(session: Session) -> list[Item]:
    return [*decisions(session), *proposals(session)]


def decisions(session: Session) -> list[Item]:
    """All that is about memories which exist already."""
    return [*follow_ups(session), *rivals(session), *leftovers(session), *retired(session)]


def find(session: Session, typed: str) -> Item:
    prefix = typed.strip().lower()
    if len(prefix) >= 32 and (exact := _proposal(session, session.proposals.get(MemoryId(prefix)))):
        return exact  # The walk names items in full, and need not read the whole queue for each.
    found = [item for item in items(session) if prefix and item.id.startswith(prefix)]
    if len(found) == 1:
        return found[0]
    problem = f"the id '{typed}' is ambiguous" if found else f"'{typed}' is not in the review queue"
    raise DimError(problem, "`dim review list` shows the ids.")


def follow_ups(session: Session) -> list[FollowUp]:
    return [
        FollowUp(assessed.memory.id, assessed.memory, assessed)
        for assessed in session.assess(session.index.all())
        if assessed.status is Status.STALE and not assessed.track.acknowledged
    ]


def rivals(session: Session) -> list[Rival]:
    edits = [
        Rival(digest(memory.id, name, edit.rank()), memory, name, document.get(name), edit)
        for memory in session.index.disputed()
        if (document := session.memories.get(memory.id))
        for name, edit in document.rivals()
    ]
    return [*edits, *map(_as_rival, held.clashes(session))]


def _as_rival(clash: Clash) -> Rival:
    shown, other, values, _ = clash
    field = min(values, key=lambda it: (it not in ("forgotten", "refuted"), it != "claim", it))
    edit = Edit(other.id, values[field], about={"by": other.stamp.by, "at": other.stamp.at})
    item_id = digest(shown.id, other.id, values)
    return Rival(item_id, schema.to_memory(shown), field, shown.get(field), edit, clash)


def leftovers(session: Session) -> list[Leftover]:
    found = [
        Leftover(digest(it.change.after.id, it.revisions[-1].id), it.change.after, it)
        for it in held.left_behind(session)
    ]
    kept = found and session.checks.note(KEPT_LEFTOVERS)
    return [item for item in found if item.id not in (kept or ())]


def retired(session: Session) -> list[Retired]:
    return [
        Retired(memory.id, memory, memory.source)
        for memory in sorted(session.index.all(), key=file_of)
        if memory.origin and not (memory.origin.has_heir or memory.refuted)
        if (presence := session.presence(memory)).has_left and not presence.applies
    ]


def subject_of(item: Item) -> Memory:
    """The memory that an item is about. For a new one, that is the proposal itself."""
    return item.subject if isinstance(item, Proposal) else item.memory


def file_of(memory: Memory) -> str:
    return memory.origin.file if memory.origin else ""


def proposals(session: Session) -> list[Proposal]:
    """One for a line that has since been mended or deleted waits unseen, in case it comes back."""
    found = [it for document in session.proposals.all() if (it := _proposal(session, document))]
    approved = approved_ids(session)
    waiting = {
        item.id: item
        for item in found
        if not (item.checks or item.updates)
        if not item.memory.origin
        or (item.id not in approved and session.presence(item.memory).applies)
    }
    checks = [it for it in found if it.checks and (it.checks in waiting or _lacks(it, session))]
    updates = [it for it in found if it.target]
    return sorted(
        [*waiting.values(), *checks, *updates],
        key=lambda item: (item.memory.created, bool(item.updates), item.id),
    )


def _lacks(check: Proposal, session: Session) -> bool:
    """Whether its rule is a memory in force, which has not been given that check meanwhile."""
    return any(
        not (rule.forgotten or rule.refuted)
        and session.presence(rule).applies
        and {*map(str, rule.evidence)}.isdisjoint(map(str, check.memory.evidence))
        for rule in session.index.starting_with(check.checks or "")
    )


def _proposal(session: Session, document: Document | None) -> Proposal | None:
    if document is None or (memory := schema.to_memory(document)).forgotten:
        return None
    refutes = document.get("refutes")
    targets = session.index.starting_with(refutes) if refutes else []
    refuted_claim, checks = targets[0].claim if targets else "", document.get("checks")
    proposal = Proposal(memory.id, memory, memory.source, refutes, refuted_claim, checks=checks)
    if not (updates := document.get("updates")):
        return proposal
    stored = [it for it in session.index.starting_with(updates) if not it.forgotten]
    if not stored and (rule := _proposal(session, session.proposals.get(updates))):
        stored = [rule.memory]
    removes = [it for one in stored for it in one.evidence if it.digest in document.get("removes")]
    target, changes = next(iter(stored), None), document.get("changes")
    return replace(proposal, updates=updates, target=target, removes=removes, changes=changes)
