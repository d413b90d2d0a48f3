"""`dim export` and `dim import`: memories as flat records."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dimag.edit import editing, placing, proving
from dimag.edit.draft import Draft, scope_paths
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.importers import record_files
from dimag.model import schema
from dimag.model.document import Document, Stamp
from dimag.model.errors import DimError, FormatError
from dimag.model.evidence import LENIENT, Evidence
from dimag.model.memory import Memory
from dimag.model.secrets import refuse_secrets
from dimag.model.text import did_you_mean, memories
from dimag.model.values import Json, MemoryId, digest, format_time
from dimag.session import Session
from dimag.store import document_store
from dimag.trust.gate import Refusal

_TEXTS = ("id", "claim", "kind", "level", "author", "source", "created")
_LISTS = ("paths", "symbols", "evidence", "counter")
_MAPPINGS = ("labels", "anchors", "refuted")
_SYNONYMS = {"path": "paths", "symbol": "symbols", "pin": "pinned", "counters": "counter"}
# These describe a checkout, not a memory.
_IGNORED = ("status", "confidence", "updated")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Imported(NamedTuple):
    added: list[Memory]
    known: int
    """Records that were here already, and were left as they are."""
    differing: list[MemoryId]
    """The ids of those that say something other than the memory here."""


def export(memory: Memory) -> dict[str, Json]:
    refuted = memory.refuted
    record = {
        "id": memory.id,
        "claim": memory.claim,
        "kind": memory.kind.value,
        "level": memory.level and memory.level.value,
        "paths": list(memory.paths),
        "symbols": list(memory.symbols),
        "evidence": [str(piece) for piece in memory.evidence],
        "labels": {str(piece): piece.label for piece in memory.evidence if piece.label},
        "anchors": {
            str(piece): dict(piece.anchor)
            # Two clones that each tightened a rule leave it twice. The stricter list wins.
            for piece in sorted(memory.evidence, key=lambda it: -it.allows)
            if piece.anchor or piece.traits.is_anchored
        },
        "counter": list(memory.counters),
        "pinned": memory.pinned,
        "refuted": refuted and {"reason": refuted.reason, "superseded_by": refuted.superseded_by},
        "author": memory.author,
        "source": memory.source,
        "created": format_time(memory.created),
    }
    return {key: value for key, value in record.items() if value}


def import_records(
    session: Session, text: str, name: str, *, trust_commands: bool, force: bool
) -> Imported:
    """All or nothing, in one commit."""
    context, stamp = session.context_from_root(), session.stamp()
    here = {it.id: it for it in session.index.all(forgotten=True) if not it.provenance.is_undone}
    gists = {_gist(memory) for memory in here.values()}
    purged = session.memories.purged(session.memories.tip)
    new: dict[str, Document] = {}
    commands: list[Evidence] = []
    known, differing = 0, []
    for number, (line, raw) in enumerate(record_files.read(text, name)):
        try:
            if not (record := _tidy(raw)):
                continue
            # An id made from the record makes a repeat known, also in another clone.
            memory_id = MemoryId(
                record.get("id", "").lower() or digest(_identity(record), length=32)
            )
            commands += [_as_written(text, record) for text in record.get("evidence", ())]
            if (
                memory_id in new
                and "id" in record
                and new[memory_id].get("claim") != record["claim"]
            ):
                raise FormatError(f"the id {memory_id} is used twice", "Remove one of the two.")
            if memory_id in here or memory_id in new or memory_id in purged:
                known += 1
                if memory_id in purged or (memory_id in here and _differs(record, here[memory_id])):
                    differing.append(memory_id)
                continue
            # A millisecond apart, so that they list in the file's order.
            at = stamp._replace(at=format_time(session.now + number / 1000))
            document = _document(record, memory_id, at, context)
            document_store.encode(document)
            memory = schema.to_memory(document)
            if not force:
                refuse_secrets(memory.texts, "the record")
            if memory.counters and "id" not in record:
                if trust_commands:
                    editing.trust_for_now(session, memory.evidence, memory.counters)
                for note in proving.prove(memory.counters, memory.evidence, session):
                    session.warn(f"{name}, line {line}: {note}")
        except DimError as error:
            hint = f"{error.hint} Nothing was imported.".lstrip()
            raise FormatError(f"{name}, line {line}: {error.message}", hint) from None
        if "id" not in record and _gist(memory) in gists:
            known += 1
        else:
            new[memory_id] = document
    if new:
        placing.add(session, f"Import {memories(len(new))}", new.values())
    added = [memory for memory in session.index.all() if memory.id in new]
    if trust_commands:
        gate, root = session.context.gate, session.repo.root
        denied = [e for e in commands if e.is_command and gate.refusal(e, root) is Refusal.DENIED]
        for piece in denied:
            session.warn(f"{piece} stays denied; `dim trust revoke` takes that back")
        examples = [it for m in added for it in editing.to_approve(m.counters, m.evidence, session)]
        editing.approve(session, [piece for piece in commands if piece not in denied], examples)
    return Imported(added, known, differing)


def _tidy(raw: Json) -> dict[str, Json]:
    """Check the keys and types of a record, and drop whatever is blank."""
    if raw is None or raw == "":
        return {}
    if not isinstance(raw, dict):
        raise FormatError("a record is not a mapping", "Write it as `claim: ...`.")
    record: dict[str, Json] = {}
    for typed, value in raw.items():
        key = _SYNONYMS.get(typed.strip().lower(), typed.strip().lower())
        value = value.strip() if isinstance(value, str) else value
        if key in record:
            raise FormatError(f"{key} is given twice", "Keep one.")
        if key in _IGNORED or value is None or value in ("", []):
            continue
        record[key] = _typed(key, value)
    if record and "claim" not in record:
        raise FormatError("the record has no claim", "Say in a sentence what is true of the code.")
    return record


def _typed(key: str, value: Json) -> Json:
    if key in _LISTS:
        items = [
            item for item in (value if isinstance(value, list) else [value]) if item is not None
        ]
        if all(isinstance(item, str) for item in items):
            return [item.strip() for item in items if item.strip()]
        raise FormatError(f"{key} is not a list of strings", "Put quotes around each item.")
    if key == "pinned" and str(value).lower() in _FLAGS:
        return _FLAGS[str(value).lower()]
    if (key in _TEXTS and isinstance(value, str)) or (key in _MAPPINGS and isinstance(value, dict)):
        return value
    if key in (keys := [*_TEXTS, *_MAPPINGS, "pinned"]):
        wanted = "text" if key in _TEXTS else "a mapping" if key in _MAPPINGS else "true or false"
        raise FormatError(f"{key} is not {wanted}", "`dim export` shows the form.")
    hint = did_you_mean(key, [*keys, *_LISTS])
    raise FormatError(f"unknown key '{key}'", hint or f"Use claim, kind, {', '.join(_LISTS)}.")


def _document(
    record: Mapping[str, Json], memory_id: str, stamp: Stamp, context: CheckContext
) -> Document:
    # An exported record is restored as it was, although its paths may be gone by now.
    exported, paths = "id" in record, record.get("paths", ())
    pieces = []
    for text in record.get("evidence", ()):
        piece = _as_written(text, record)
        bare = piece.traits.is_anchored and text not in record.get("anchors", {})
        resolved = exported and not bare
        pieces.append(piece if resolved else registry.prepare(text, context, piece.label))
    draft = Draft(
        record["claim"],
        record.get("kind"),
        record.get("level"),
        paths if exported else scope_paths(paths, context),
        record.get("symbols", ()),
        pieces,
        record.get("pinned", False),
        proving.from_root(record.get("counter", ()), context),
    )
    kept = {key: record[key] for key in ("author", "created") if key in record}
    if "refuted" in record:
        kept["refuted"] = {key: value for key, value in record["refuted"].items() if value}
    return draft.document(stamp, record.get("source", "import"), memory_id, **kept)


def _as_written(text: str, record: Mapping[str, Json]) -> Evidence:
    label, anchor = (record.get(key, {}).get(text) for key in ("labels", "anchors"))
    kind, _, payload = text.partition(":")
    kind = kind.removesuffix(LENIENT)  # As a release that does not know it exports it.
    if not ("id" in record and kind.isupper() and kind.isidentifier() and payload.strip()):
        piece = registry.parse(text)
        kind, payload = piece.type, piece.payload
    if not isinstance(anchor, dict | None):
        raise FormatError("an anchor is not a mapping", "Export the record again.")
    return Evidence(kind, payload, label, anchor or {})


def _identity(record: Mapping[str, Json]) -> Json:
    written = [str(registry.parse(text)) for text in record.get("evidence", ())]
    return [record["claim"], record.get("paths", []), record.get("symbols", []), written]


def _gist(memory: Memory) -> tuple[str, Sequence[str], Sequence[str]]:
    return memory.revision, memory.paths, memory.symbols


def _differs(record: Mapping[str, Json], memory: Memory) -> bool:
    stored = export(memory)
    # Without an id, the claim and the lists are what made the record known in the first place.
    exact = ("claim", *_LISTS) if "id" in record else ()
    loose = (key for key in ("kind", "level", "pinned") if key in record)
    return (
        memory.forgotten
        or ("refuted" in record and not memory.refuted)
        or any(record.get(key, []) != stored.get(key, []) for key in exact)
        or any(str(record[key]).lower() != str(stored.get(key, False)).lower() for key in loose)
    )
