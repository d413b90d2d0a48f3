"""The memories that a brief for some files could hold, found without loading the others."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from dimag.model.memory import Memory
from dimag.model.values import MemoryId
from dimag.session import Session
from dimag.verify.scope import near

_ALL_UP_TO = 500
"""With more memories about the whole repository than this, only the likeliest are ranked."""
_MOST_URGENT = _CLOSEST = 100
_LEAST_TOKENS = 10
"""That a memory takes of a brief."""
_WORDS_TRIED, _RARE = 150, 100


class Shortlist(NamedTuple):
    memories: list[Memory]
    others: int = 0
    """How many more are in scope, as they stood at the last sweep."""
    stale_others: int = 0


def shortlist(
    session: Session,
    paths: Sequence[str],
    also: Collection[MemoryId],
    max_tokens: int,
    *,
    general: bool,
) -> Shortlist:
    watchlist, found = session.checks.watchlist, near(session, paths) if paths else None
    if found is None:
        return Shortlist(session.index.all())
    ids, others = {*found, *also}, (0, 0)
    most = max(_MOST_URGENT, min(max_tokens, 1 << 31) // _LEAST_TOKENS)
    widest = watchlist.general(max(most, _ALL_UP_TO) + 1) if general else []
    if len(widest) > max(most, _ALL_UP_TO):
        ids.update(widest[:most], watchlist.stale(most // 4), _alike(session, paths))
        others = watchlist.count_general(but=ids)
    else:
        ids.update(widest)
    if not watchlist.has_mark():
        return Shortlist(session.index.all())
    return Shortlist([it for it in session.index.with_ids(ids) if not it.forgotten], *others)


def _alike(session: Session, paths: Sequence[str]) -> list[MemoryId]:
    """Those whose claims share the most rare words with the files."""
    from dimag.recall.file_words import telling_words

    weights, scores = telling_words(paths, session.work_tree, _WORDS_TRIED), Counter[MemoryId]()
    for weight, ids in zip(weights.values(), session.index.having(weights, _RARE), strict=True):
        for it in ids:
            scores[it] += round(100 * weight * math.log(1 + _RARE / len(ids)))
    return [it for it, _ in scores.most_common(_CLOSEST)]
