"""Format version 1: documents to and from plain data. docs/format.md describes it."""

import re
from collections.abc import Callable, Iterable

from dimag.model import imported
from dimag.model.document import EVIDENCE, FACTS, Document, Edit, latest
from dimag.model.errors import FormatError
from dimag.model.evidence import ALLOWED, LENIENT, Evidence
from dimag.model.imported import Origin
from dimag.model.memory import Kind, Level, Memory, Refutation
from dimag.model.paths import is_inside
from dimag.model.values import Json, MemoryId, digest, parse_time

FORMAT = 1
ID = re.compile(r"[0-9a-f]{8,64}")
NEEDS_NEWER = "needs a newer dim"
MAX_CONCURRENT_EDITS = 200
MAX_PAYLOAD = 32 * 1024

_STRUCTURE = ("format", "id", "evidence", "edits")
_ORDER = ("claim", "kind", "level", "scope", "evidence", "pinned", "refuted", "forgotten", "author")


def evidence_field(evidence: Evidence) -> str:
    return EVIDENCE + evidence.digest


def evidence_values(pieces: Iterable[Evidence], after: Document | None = None) -> dict[str, Json]:
    """The fields that add these pieces, numbered on from those that `after` has."""
    taken = {name: value.get("n", 0) for name, value in _evidence_items(after)} if after else {}
    values: dict[str, Json] = {}
    for piece in pieces:
        name = evidence_field(piece)
        taken.setdefault(name, max(taken.values(), default=0) + 1)
        values[name] = evidence_value(piece, taken[name])
    return values


def evidence_value(evidence: Evidence, number: int) -> Json:
    optional = {"label": evidence.label, "anchor": dict(evidence.anchor)}
    value = {"n": number, "type": evidence.stored_type, "payload": evidence.payload}
    return value | {key: item for key, item in optional.items() if item}


def to_evidence(value: Json) -> Evidence:
    stored, payload, anchor = value["type"], value["payload"], value.get("anchor") or {}
    name = stored.removesuffix(LENIENT) if ALLOWED in anchor else stored
    return Evidence(name, payload, value.get("label"), anchor, digest(stored, payload, anchor))


def to_data(document: Document) -> dict[str, Json]:
    """Current values on top, for people; below them the edit records, for merging."""
    values = {
        name: edits[0].value
        for name, edits in document.fields.items()
        if not name.startswith(EVIDENCE)
    }
    if items := _evidence_items(document):
        values["evidence"] = [value for _, value in items]
    names = [name for name in _ORDER if name in values] + sorted(values.keys() - set(_ORDER))
    data = {"format": FORMAT, "id": document.id} | {name: values[name] for name in names}
    records = {
        name: [_record(edits[0]), *(_record(edit) | {"value": edit.value} for edit in edits[1:])]
        for name, edits in sorted(document.fields.items())
        if edits != (Edit.first(edits[0].value),)
        or (name.startswith(EVIDENCE) and edits[0].value is None)
    }
    return data | ({"edits": records} if records else {})


def from_data(data: Json) -> Document:
    """Read a document, or say what is wrong with it."""
    _need(isinstance(data, dict), "it is not a mapping")
    version = data.get("format")
    _need(type(version) is int and version > 0, "it has no format version")
    _need(version <= FORMAT, f"it has format {version}, which {NEEDS_NEWER}")
    _need(isinstance(data.get("id"), str) and ID.fullmatch(data["id"]), "it has no valid id")
    values = {name: value for name, value in data.items() if name not in _STRUCTURE}
    _need(not any(name.startswith(EVIDENCE) for name in values), "a field has a reserved name")
    pieces, records = data.get("evidence", []), data.get("edits", {})
    _need(
        isinstance(pieces, list) and all(map(_is_evidence, pieces)),
        "its evidence is malformed, or longer than 32 KiB",
    )
    _need(isinstance(records, dict), "its edit records are malformed")
    _need(records.keys().isdisjoint(_STRUCTURE), "an edit record has a reserved name")
    evidence = list(map(to_evidence, pieces))
    values |= dict(zip(map(evidence_field, evidence), pieces, strict=True))

    fields = {name: (Edit.first(value),) for name, value in values.items()}
    read = {name: _edits(entries, values.get(name)) for name, entries in records.items()}
    document = Document(MemoryId(data["id"]), fields | read)
    _need("claim" in document.fields, "it has no claim")
    for name, edits in document.fields.items():
        if name in read or not name.startswith(EVIDENCE):  # The others were looked at above.
            _need(all(_fits(name, edit.value) for edit in edits), f"its {name} is not valid")
    _need(all(map(_stays_inside, evidence)), "its evidence leaves the repository")
    return document


def may_hold(name: str, value: Json) -> bool:
    """Whether a document stays valid if this field of it gets this value."""
    if name in _STRUCTURE or name.startswith(FACTS) or not _fits(name, value):
        return False
    return not (value and name.startswith(EVIDENCE)) or _stays_inside(to_evidence(value))


def to_memory(document: Document) -> Memory:
    created = parse_time(document.get("created")) if "created" in document.fields else 0.0

    def time_of(name: str) -> float:
        at = document.fields[name][0].about.get("at")
        return created if at is None else parse_time(at)

    pieces = {name: to_evidence(value) for name, value in _evidence_items(document)}
    kind = Kind(document.get("kind") or Kind.GOTCHA)
    scope, refuted = document.get("scope") or {}, document.get("refuted")
    attestations = [time_of(name) for name in pieces if pieces[name].traits.attests]
    return Memory(
        id=document.id,
        claim=document.get("claim"),
        kind=kind,
        level=Level(document.get("level") or Level.ASK_FIRST) if kind is Kind.GUARDRAIL else None,
        paths=tuple(scope.get("paths", ())),
        symbols=tuple(scope.get("symbols", ())),
        evidence=tuple(pieces.values()),
        pinned=bool(document.get("pinned")),
        refuted=None
        if refuted is None
        else Refutation(refuted.get("reason"), refuted.get("superseded_by"), time_of("refuted")),
        forgotten=any(edit.value for edit in document.fields.get("forgotten", ())),
        author=document.get("author") or "",
        source=document.get("source") or "",
        created=created,
        written=max(time_of(n) for n in document.fields if n == "claim" or n.startswith(EVIDENCE)),
        attested=max(attestations, default=None),
        revision=digest(document.get("claim"), sorted(pieces)),
        origin=_origin(document),
        counters=tuple(counters) if _is_list(counters := document.get("counter"), _is_text) else (),
    )


def _origin(document: Document) -> Origin | None:
    """The first release stored no `rule`, so there the text is told from the claim and the id."""
    if not (place := imported.place_in(document.get("source") or "")):
        return None
    rule = document.get("rule")
    rule = rule if isinstance(rule, dict) and _is_text(rule.get("text")) else {}
    text = rule.get("text") or imported.text_within(document.get("claim"), place[0], document.id)
    return Origin(
        *place,
        text,
        is_outline=rule.get("outline") is True or imported.is_bare_entries(text),
        is_kept=document.get("kept") is True,
        is_reworded=not text
        or document.get("reworded") is True
        or any(edit.replaces for edit in document.fields["claim"]),
        lead=rule["lead"] if isinstance(rule.get("lead"), str) else "" if rule else None,
        is_outside=rule.get("outside") is True,
        has_heir=_is_text(document.get("heir")),
    )


def _evidence_items(document: Document) -> list[tuple[str, Json]]:
    present = (
        (name, edits[0].value)
        for name, edits in document.fields.items()
        if name.startswith(EVIDENCE) and edits[0].value is not None
    )
    return sorted(present, key=lambda item: (item[1].get("n", 0), item[0]))


def _stays_inside(evidence: Evidence) -> bool:
    return all(
        is_inside(glob.removeprefix("!")) for glob in evidence.traits.reads(evidence.payload)
    )


def _record(edit: Edit) -> dict[str, Json]:
    replaces = {"replaces": sorted(edit.replaces)} if edit.replaces else {}
    return {"id": edit.id, **dict(sorted(edit.about.items())), **replaces}


def _edits(records: Json, shown: Json) -> tuple[Edit, ...]:
    _need(isinstance(records, list) and records, "its edit records are malformed")
    _need(len(records) <= MAX_CONCURRENT_EDITS, "a field has too many concurrent edits")
    edits = []
    for record in records:
        _need(
            isinstance(record, dict)
            and _is_text(record.get("id"))
            and _is_list(record.get("replaces", []), _is_text)
            and isinstance(record.get("by", ""), str)
            and ("at" not in record or _is_time(record["at"])),
            "an edit record is malformed",
        )
        about = {key: record[key] for key in record.keys() - {"id", "replaces", "value"}}
        replaces = frozenset(record.get("replaces", ()))
        edits.append(Edit(record["id"], record.get("value", shown), replaces, about))
    return latest(edits)


def _need(condition: object, problem: str) -> None:
    if not condition:
        raise FormatError(problem)


def _is_text(value: Json) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_time(value: Json) -> bool:
    return parse_time(value) is not None


def _is_list(value: Json, is_item: Callable[[Json], bool]) -> bool:
    return isinstance(value, list) and all(map(is_item, value))


def _is_evidence(value: Json) -> bool:
    return (
        isinstance(value, dict)
        and _is_text(value.get("type"))
        and _is_text(value.get("payload"))
        and len(value["payload"]) <= MAX_PAYLOAD
        and type(value.get("n", 0)) is int
        and isinstance(value.get("label"), str | None)
        and isinstance(value.get("anchor"), dict | None)
    )


def _fits(name: str, value: Json) -> bool:
    match name:
        case "claim":
            return _is_text(value)
        case "kind":
            return value in tuple(Kind)
        case "level":
            return value is None or value in tuple(Level)
        case "scope":
            return (
                isinstance(value, dict)
                and _is_list(value.get("paths", []), lambda p: _is_text(p) and is_inside(p))
                and _is_list(value.get("symbols", []), _is_text)
            )
        case "pinned" | "forgotten":
            return isinstance(value, bool)
        case "refuted":
            return value is None or (
                isinstance(value, dict)
                and isinstance(value.get("reason"), str | None)
                and isinstance(value.get("superseded_by"), str | None)
            )
        case "author" | "source":
            return isinstance(value, str)
        case "created":
            return _is_time(value)
        case _ if name.startswith(EVIDENCE):
            return value is None or (
                _is_evidence(value) and evidence_field(to_evidence(value)) == name
            )
    return True
