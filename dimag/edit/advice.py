"""What is worth telling someone about what they have just written."""

import shlex
from collections.abc import Iterator, Sequence

from dimag.evidence import inconclusive, registry
from dimag.evidence.command_files import nothing_to_read
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.model.memory import Memory
from dimag.model.paths import ROOT, is_under
from dimag.model.text import only_if
from dimag.session import Session
from dimag.shell.parser import parse
from dimag.shell.scripts import uncovered_warning


def on_evidence(pieces: Sequence[Evidence], session: Session) -> list[str]:
    return list(dict.fromkeys(note for piece in pieces for note in _notes(piece, session)))


def remarks_on(duplicates: Sequence[Memory], contradictions: Sequence[Memory]) -> list[str]:
    return [
        *(f"{it.short_id} says much the same: {it.claim}" for it in duplicates),
        *(f"{it.short_id} may contradict it: {it.claim}" for it in contradictions),
    ]


def _notes(piece: Evidence, session: Session) -> Iterator[str]:
    if warning := uncovered_warning(piece):
        yield warning
    if piece.is_command:
        if session.repo.prefix:
            yield "commands run from the root of the work tree, not from this folder"
        script, context = parse(piece.command), session.context
        missing = (nothing_to_read(call, context) for call in script.calls if not call.guarded)
        if reason := inconclusive.about_pass(script, "", context) or next(
            filter(None, missing), None
        ):
            yield f"as things are, {reason}"
    if typed := _without_shell(piece, session):
        yield f"on tracked files, this needs no shell and no approval, as {typed}"
    if piece.traits.names_commit:
        for path in registry.paths(piece):
            if path != ROOT and any(is_under(edit, path) for edit in session.work_tree.edits):
                yield f"{path} has uncommitted changes, which the anchor leaves out"


def _without_shell(piece: Evidence, session: Session) -> str | None:
    """The options that say the same, provided that they would be accepted here."""
    context = session.context_from_root()
    equals = registry.type_named(piece.type).without_shell(piece, context)
    try:
        for equal in equals:
            registry.prepare(str(equal), context)
    except DimError:
        return None
    options = " ".join(f"-e {shlex.quote(str(equal))}" for equal in equals)
    return options and options + only_if(session.repo.prefix, " (typed at the root)")
