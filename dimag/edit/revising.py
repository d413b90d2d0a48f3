"""`dim update`: changing a memory's claim, evidence or scope."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.edit import adopting, advice, proving, reanchoring
from dimag.edit.draft import classify, clean_claim, scope, scope_paths
from dimag.edit.editing import Move, Written, approve, edit, to_approve, trust_for_now
from dimag.edit.placing import Where
from dimag.evidence import registry
from dimag.model import schema
from dimag.model.document import Document
from dimag.model.errors import DimError
from dimag.model.evidence import ALLOWED, Evidence
from dimag.model.memory import Kind, Memory
from dimag.model.text import count
from dimag.model.values import Json
from dimag.session import Session


class Amendment(NamedTuple):
    """What to change, as someone typed it. None leaves a part as it is."""

    claim: str | None = None
    kind: str | None = None
    level: str | None = None
    paths: Sequence[str] | None = None
    symbols: Sequence[str] | None = None
    add: Sequence[str] = ()
    remove: Sequence[int] = ()
    reanchor: bool = False
    counters: Sequence[str] | None = None
    allow_existing: bool = False


def revise(
    session: Session, memory: Memory, amendment: Amendment, where: Where, *, approve_commands: bool
) -> Written:
    if amendment.paths is not None:
        amendment = amendment._replace(paths=scope_paths(amendment.paths, session.context))
    added = [registry.prepare(text, session.context) for text in amendment.add]
    removed = numbered(memory, amendment.remove)
    if amendment.allow_existing:  # Writing a rule again adopts it afresh.
        again = set(map(str, added))
        removed += [it for it in memory.evidence if str(it) in again and it not in removed]
    kept = [piece for piece in memory.evidence if piece not in removed]
    moves = reanchoring.reanchor(session, memory, kept) if amendment.reanchor else []
    typed = proving.from_root(amendment.counters or (), session.context)
    if amendment.counters is not None:
        amendment = amendment._replace(counters=typed)
    if amendment.reanchor:
        amendment = _following(session, memory, amendment, moves)
    successors = {piece.digest: piece for piece in (*kept, *added)}
    successors |= {move.old.digest: move.new for move in moves}
    notes: list[str] = []
    if amendment.allow_existing:
        # Beside new evidence, a strict rule that is there already stays strict.
        chosen = {
            key: it
            for key, it in successors.items()
            if not memory.is_derived(it) and (not added or it in added or ALLOWED in it.anchor)
        }
        adopted, notes = adopting.allow_existing(list(chosen.values()), session.context)
        successors |= dict(zip(chosen, adopted, strict=True))
    added = [successors[piece.digest] for piece in added]
    if approve_commands:
        trust_for_now(session, added, typed)
    pieces = list(successors.values())
    notes += proving.prove(typed, pieces, session)
    if (added or removed) and not typed:
        notes += _about_old_examples(session, memory, amendment, pieces)

    def values(document: Document) -> dict[str, Json]:
        found = _wording(memory, amendment)
        found |= {schema.evidence_field(piece): None for piece in removed}
        for old in (it for it in kept if successors[it.digest].digest != it.digest):
            new = successors[old.digest]
            number = (document.get(schema.evidence_field(old)) or {}).get("n", 0)
            found[schema.evidence_field(old)] = None
            found[schema.evidence_field(new)] = schema.evidence_value(new, number)
        return found | schema.evidence_values(added, after=document)

    # Attesting again changes no value, but it is a new attestation.
    renewed = [schema.evidence_field(e) for e in added if e.traits.attests]
    (written,) = edit(session, [memory], "Update", values, where, renewed)
    if approve_commands:
        approve(session, added, to_approve(typed, pieces, session))
    notes += advice.on_evidence(added, session)
    if amendment.reanchor and not moves:
        notes.append("no evidence has an anchor that needs moving")
    if memory.refuted:
        notes.append(f"it stays refuted; `dim refute --undo {memory.short_id}` takes that back")
    return written._replace(notes=[*written.notes, *notes], moves=moves)


def numbered(memory: Memory, numbers: Sequence[int]) -> list[Evidence]:
    for number in numbers:
        if not 1 <= number <= len(memory.evidence):
            raise DimError(
                f"there is no evidence {number}: the memory has "
                + count(len(memory.evidence), "piece"),
                f"`dim show {memory.short_id}` numbers them.",
            )
    return [memory.evidence[number - 1] for number in numbers]


def _about_old_examples(
    session: Session, memory: Memory, amendment: Amendment, pieces: Sequence[Evidence]
) -> list[str]:
    """Missing one stops nothing, since the claim may have changed with the evidence."""
    counters = memory.counters if amendment.counters is None else amendment.counters
    try:
        return proving.prove(counters, pieces, session)
    except DimError as error:
        return [f"{error.message}; --counter replaces that example"]


def _following(
    session: Session, memory: Memory, amendment: Amendment, moves: Sequence[Move]
) -> Amendment:
    """The scope, the counter-examples and the claim go with the code, unless they were given."""
    paths = reanchoring.followed_scope(memory, session.context)
    if amendment.paths is None and paths != list(memory.paths):
        amendment = amendment._replace(paths=paths)
    counters = reanchoring.followed_counters(memory, session.context)
    if amendment.counters is None and counters != list(memory.counters):
        amendment = amendment._replace(counters=counters)
    if amendment.claim is None:
        claim = reanchoring.reworded(session, memory, moves)
        amendment = amendment._replace(claim=claim if claim != memory.claim else None)
    return amendment


def _wording(memory: Memory, amendment: Amendment) -> dict[str, Json]:
    values: dict[str, Json] = {}
    if amendment.claim is not None:
        values["claim"] = clean_claim(amendment.claim)
    if amendment.kind is not None or amendment.level is not None:
        stays = amendment.kind is not None and Kind.parse(amendment.kind) is memory.kind
        values |= classify(amendment.kind, amendment.level or (memory.level if stays else None))
    if amendment.paths is not None or amendment.symbols is not None:
        values["scope"] = scope(
            memory.paths if amendment.paths is None else amendment.paths,
            memory.symbols if amendment.symbols is None else amendment.symbols,
        )
    if amendment.counters is not None:
        values["counter"] = list(dict.fromkeys(amendment.counters)) or None
    return values
