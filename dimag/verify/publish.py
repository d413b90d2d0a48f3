"""Which results are news about a commit, and so belong in the shared history."""

from collections import defaultdict

from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.errors import DimError
from dimag.model.evidence import VERDICTS, Result
from dimag.model.history import SharedResult
from dimag.model.traits import Tier
from dimag.model.values import MemoryId
from dimag.session import Session
from dimag.verify.report import Checked

_Key = tuple[MemoryId, str]


def share(session: Session, memories: list[Checked]) -> None:
    """Record deep runs, and verdicts that differ from the last one known."""
    head = session.repo.head
    if head is None:
        return
    known: dict[_Key, list[SharedResult]] = defaultdict(list)
    for seen in session.result_log.of_each(checked.memory.id for checked in memories):
        known[seen.memory, seen.evidence].append(seen)

    news: dict[_Key, Result] = {}
    contested: dict[_Key, Result] = {}
    for checked in memories:
        for piece, outcome in checked.outcomes:
            key, result, tier = (checked.memory.id, piece.digest), outcome.result, piece.tier
            earlier = known.get(key, ())
            if outcome.skip or any(s.commit == head and s.result is result for s in earlier):
                continue
            # A cheap UNKNOWN says something about this machine, not about the commit.
            if tier is Tier.DEEP or (tier is Tier.CHEAP and result in VERDICTS and not earlier):
                news[key] = result
            elif result in VERDICTS and any(s.result is not result for s in earlier):
                contested[key] = result

    # "Last" means nearest in this history, so that what holds on another branch is no news here.
    distance = session.context.ancestry.distances(s.commit for key in contested for s in known[key])
    for key, result in contested.items():
        last = min(known[key], key=lambda s: (distance.get(s.commit, float("inf")), -s.at))
        if last.result is not result:
            news[key] = result
    # A file that was edited while the checks ran makes their results local too.
    if news and not WorkTreeSnapshot(session.repo).edits:
        from dimag.store.notes import record

        who, now = session.repo.author, session.now
        try:
            record(session.repo, (SharedResult(head, *k, r, who, now) for k, r in news.items()))
            session.result_log.catch_up()
        except (DimError, OSError) as error:
            session.warn(f"the results were not added to the shared history: {error}")
