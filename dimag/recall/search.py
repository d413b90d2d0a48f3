"""`dim recall`, and the memories that a prompt is about."""

from collections.abc import Callable, Mapping, Sequence

from dimag.model.lifecycle import trust_rank
from dimag.model.memory import Kind, Memory, Status
from dimag.model.values import MemoryId
from dimag.recall import prose
from dimag.recall.refresh import refreshed
from dimag.session import Assessed, Session

# The terminal's form of a memory is a little longer than the one that is measured.
_LAYOUT_TOKENS = 5


def recall(
    session: Session,
    query: str,
    *,
    paths: Sequence[str],
    kind: Kind | None,
    limit: int,
    max_tokens: int | None,
    refuted: bool,
) -> list[Assessed]:
    """Better matches rank higher, then closer scope, then trust; what is false comes last."""
    paths = session.paths_from_root(paths)
    if query.strip():
        from dimag.recall.relevance import relevance

        most = None if paths else 3 * limit + 20
        scores, answers = relevance(session, query, most, kind, refuted)
        hits = answers[:most]
    else:
        memories = reversed(session.index.all())
        hits = [m for m in memories if kind in (None, m.kind) and (refuted or not m.refuted)]
        scores = {}
    merits = {memory.id: (scores.get(memory.id, 0), 0) for memory in hits}
    if paths:
        from dimag.verify.scope import ScopeMatcher

        scope = ScopeMatcher(paths, session.work_tree)
        near = ((memory.id, scope.closeness(memory)) for memory in hits)
        merits = {key: (scores.get(key, 0), close) for key, close in near if close is not None}
    found = _best(session, [memory for memory in hits if memory.id in merits], merits, limit)
    return found if max_tokens is None else prose.within(found, max_tokens, _LAYOUT_TOKENS)


def about(
    session: Session, prompt: str, limit: int, leave_out: Callable[[Memory], bool] | None = None
) -> list[Assessed]:
    """The few memories that a user's prompt is clearly about, freshly checked. By words alone.

    Those that `leave_out` picks keep their places, so that a repeated prompt brings no worse ones.
    """
    from dimag.recall.prompts import subjects

    if not (scored := subjects(session, prompt)):
        return []
    merits = {memory.id: (score, 0) for memory, score in scored}
    known = session.assess([memory for memory, _ in scored])
    best = [item.memory for item in known if item.applies][:limit]
    best += [item.memory for item in known if item.presence.elsewhere]
    return _best(session, [it for it in best if not (leave_out and leave_out(it))], merits, limit)


def _best(
    session: Session,
    memories: Sequence[Memory],
    merits: Mapping[MemoryId, tuple[float, int]],
    limit: int,
) -> list[Assessed]:
    """Those of most merit that apply here, freshly checked."""

    def rank(item: Assessed) -> tuple[float, int, int]:
        score, closeness = merits[item.memory.id]
        return -score, -closeness, trust_rank(item.memory, item.status)

    known = session.assess(memories)
    best = sorted((item for item in known if item.applies), key=rank)[:limit]
    # One from another line of history may have come to hold here since it was last checked.
    best += [item for item in known if item.presence.elsewhere]
    fresh = refreshed(session, [item.memory for item in best])
    found = sorted((item for item in fresh if item.applies), key=rank)[:limit]
    return sorted(found, key=lambda it: (it.status is Status.REFUTED, it.status is Status.STALE))
