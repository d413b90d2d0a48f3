"""`dim recall`."""

from collections.abc import Sequence

from dimag.model.memory import Kind, Status
from dimag.model.words import query_words
from dimag.recall import prose
from dimag.recall.refresh import refreshed
from dimag.session import Assessed, Session

_TRUST = {Status.VERIFIED: 0, Status.UNVERIFIED: 1, Status.STALE: 2, Status.REFUTED: 3}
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
    """More matching words rank higher, then closer scope, then trust; what is false comes last."""
    paths = session.paths_from_root(paths)
    if query.strip():
        most = -1 if paths else 3 * limit + 20
        hits = session.index.search(query_words(query), most, kind=kind, refuted=refuted)
    else:
        memories = reversed(session.index.all())
        hits = [(m, 0) for m in memories if kind in (None, m.kind) and (refuted or not m.refuted)]
    relevance = {memory.id: (-matched, 0) for memory, matched in hits}
    if paths:
        from dimag.verify.scope import ScopeMatcher

        focus = ScopeMatcher(paths, session.work_tree)
        near = ((memory, matched, focus.closeness(memory)) for memory, matched in hits)
        relevance = {m.id: (-matched, -close) for m, matched, close in near if close is not None}

    def rank(item: Assessed) -> tuple[tuple[int, int], int]:
        return relevance[item.memory.id], _TRUST[item.status]

    best = sorted(session.assess([m for m, _ in hits if m.id in relevance]), key=rank)[:limit]
    found = refreshed(session, [item.memory for item in best])
    found.sort(key=lambda item: (max(1, _TRUST[item.status]), rank(item)))
    return found if max_tokens is None else prose.within(found, max_tokens, _LAYOUT_TOKENS)
