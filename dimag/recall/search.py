"""`dim recall`."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from dimag.model.lifecycle import trust_rank
from dimag.model.memory import Kind, Status
from dimag.model.words import query_words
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
    """More matching words rank higher, then closer scope, then trust; what is false comes last."""
    paths = session.paths_from_root(paths)
    if query.strip():
        most = -1 if paths else 3 * limit + 20
        search = partial(session.index.search, query_words(query), kind=kind, refuted=refuted)
        hits = search(most)
        if len(hits) == most and not all(session.presence(memory).applies for memory, _ in hits):
            # Rules that have left their file must not crowd out those that apply.
            hits = list(islice((it for it in search(-1) if session.presence(it[0]).applies), most))
    else:
        memories = reversed(session.index.all())
        hits = [(m, 0) for m in memories if kind in (None, m.kind) and (refuted or not m.refuted)]
    relevance = {memory.id: (-matched, 0) for memory, matched in hits}
    if paths:
        from dimag.verify.scope import ScopeMatcher

        scope = ScopeMatcher(paths, session.work_tree)
        near = ((memory, matched, scope.closeness(memory)) for memory, matched in hits)
        relevance = {m.id: (-matched, -close) for m, matched, close in near if close is not None}

    def rank(item: Assessed) -> tuple[tuple[int, int], int]:
        return relevance[item.memory.id], trust_rank(item.memory, item.status)

    known = session.assess([memory for memory, _ in hits if memory.id in relevance])
    best = sorted((item for item in known if item.applies), key=rank)[:limit]
    # One from another line of history may have come to hold here since it was last checked.
    best += [item for item in known if item.presence.elsewhere]
    fresh = refreshed(session, [item.memory for item in best])
    found = [item for item in fresh if item.applies]
    found = sorted(found, key=rank)[:limit] if len(found) > limit else found
    found.sort(
        key=lambda item: (item.status is Status.REFUTED, item.status is Status.STALE, rank(item))
    )
    return found if max_tokens is None else prose.within(found, max_tokens, _LAYOUT_TOKENS)
