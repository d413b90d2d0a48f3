"""Accepting the code as it is now, without leaving the claim behind."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from dimag.edit.editing import Move
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.evidence.renames import renamed
from dimag.model import quotations
from dimag.model.errors import DimError, UnreadableError
from dimag.model.evidence import ALLOWED, Evidence, Result
from dimag.model.memory import Memory
from dimag.model.paths import fixed_part, is_inside
from dimag.model.traits import SEPARATOR
from dimag.session import Session
from dimag.verify.relevant_diff import since_it_held
from dimag.verify.why import likely_passes


class OutdatedClaimError(DimError):
    def __init__(self, memory: Memory, quoted: str) -> None:
        super().__init__(
            f"the claim says '{quoted}', which is not what the code has now",
            f"Nothing was changed. Give the wording too: `dim update {memory.short_id} "
            '--reanchor -c "..."`.',
        )


def reanchor(session: Session, memory: Memory, pieces: Sequence[Evidence]) -> list[Move]:
    context, state, moves = session.context, session.states([memory])[memory.id], []
    for old in pieces:
        if moved := registry.type_named(old.type).reanchor(old, context):
            allowed = {key: value for key, value in old.anchor.items() if key == ALLOWED}
            new = Evidence(old.type, moved.payload, old.label, {**moved.anchor, **allowed})
            if new.digest != old.digest:
                for path, place in _renames(old, new, context):
                    label = new.label and quotations.with_path_renamed(new.label, path, place)
                    new = replace(new, label=label)
                moves.append(Move(old, new, since_it_held(old, state, context)))
    return moves


def followed_scope(memory: Memory, context: CheckContext) -> list[str]:
    return [renamed(path, context) or path for path in memory.paths]


def followed_counters(memory: Memory, context: CheckContext) -> list[str]:
    """A file that was never there goes with its folder."""

    def followed(path: str) -> str:
        folder, slash, name = path.rpartition("/")
        beside = renamed(folder, context) if folder else None
        return renamed(path, context) or (beside or folder) + slash + name

    parts = (written.partition(SEPARATOR) for written in memory.counters)
    return [(followed(path) if is_inside(path) else path) + gap + text for path, gap, text in parts]


def reworded(session: Session, memory: Memory, moves: Sequence[Move]) -> str:
    """The claim with its paths renamed. Anything else that it quotes is for a person to mend."""
    context, claim = session.context, memory.claim
    renames = [pair for old, new, _ in moves for pair in _renames(old, new, context)]
    renames += _changed(memory.paths, followed_scope(memory, context))
    for path, place in sorted(set(renames), key=lambda pair: -len(pair[0])):
        if _is_gone(path, context):
            claim = quotations.with_path_renamed(claim, path, place)
            if left := quotations.left_of_path(claim, path, place):
                raise OutdatedClaimError(memory, left)
        elif quotations.with_path_renamed(claim, path, place) != claim:
            # The file is still there, so the claim may mean it, or the code that left it.
            raise OutdatedClaimError(memory, path)
    before: str | None
    for old, new, _ in moves:
        if not old.traits.is_anchored:
            # Besides a path, its payload may have followed a name, such as that of a task.
            is_renamed = not _renames(old, new, context)
            before, after = (old.payload, new.payload) if is_renamed else ("", "")
        elif registry.paths(old) and registry.check(old, context).result is Result.FAIL:
            before, after = _code_when_it_held(session, memory, old), _code(new, context)
        else:
            continue
        if quoted := quotations.outdated_quotation(claim, before, after):
            raise OutdatedClaimError(memory, quoted)
    return claim


def _renames(old: Evidence, new: Evidence, context: CheckContext) -> list[tuple[str, str]]:
    paths, places = ([it.removeprefix("!") for it in e.traits.reads(e.payload)] for e in (old, new))
    if len(paths) != len(places):
        places = [renamed(path, context) or path for path in paths]
    return list(_changed(paths, places))


def _changed(globs: Sequence[str], places: Sequence[str]) -> Iterator[tuple[str, str]]:
    for glob, place in zip(globs, places, strict=True):
        if fixed_part(glob) != fixed_part(place):
            yield fixed_part(glob), fixed_part(place)


def _is_gone(path: str, context: CheckContext) -> bool:
    return not context.snapshot.under(path)


def _code_when_it_held(session: Session, memory: Memory, piece: Evidence) -> str | None:
    for commit in likely_passes(session, memory, piece):
        then = session.context.about(session.context.at(commit))
        if registry.check(piece, then).result is Result.PASS:
            return _code(piece, then)
    return None


def _code(piece: Evidence, context: CheckContext) -> str:
    """The text that anchored evidence is about."""
    if excerpt := registry.type_named(piece.type).excerpt(piece, context):
        return excerpt.text
    texts = []
    for path in (file for top in registry.paths(piece) for file in context.snapshot.under(top)):
        with suppress(UnreadableError):
            if context.sources.has(path) and context.sources.is_text(path):
                texts += context.sources.lines(path)
    return "\n".join(texts)
