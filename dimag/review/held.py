"""What branches hold, and what of that needs a decision."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from dimag.model import schema, variants
from dimag.model.deeds import MemoryChange
from dimag.model.document import Document
from dimag.model.errors import DimError
from dimag.model.revision import Revision, revisions
from dimag.model.values import Json, parse_time
from dimag.session import Session
from dimag.store.refs import MEMORIES


class Held(NamedTuple):
    """All that one branch holds of one memory."""

    change: MemoryChange
    branch: str
    revisions: Sequence[Revision]
    applies: bool


class Clash(NamedTuple):
    """Two branches have landed, each with a revision that did not know of the other."""

    shown: Document
    other: Revision
    values: Mapping[str, Json]
    """What the other would have instead."""
    branches: tuple[str, str]


def held(session: Session) -> list[Held]:
    found = []
    for document in session.index.unsettled():
        known = revisions(document)
        here = session.checkout.applying(document, known)
        waiting = sorted((it for it in known if it.is_held), key=lambda it: it.site.name)
        for name, group in groupby(waiting, lambda it: it.site.name):
            own = list(group)
            before = variants.around(document, known, own[0])[0]
            after = variants.around(document, known, own[-1])[1]
            old = None if own[0].is_new else schema.to_memory(before)
            change = MemoryChange.between(old, schema.to_memory(after), name)
            if change.deeds and not (document.get("forgotten") and not own[0].landing):
                found.append(Held(change, own[-1].site.branch, own, own[-1].id in here))
    return sorted(found, key=lambda it: (it.change.held_for, it.change.after.created))


def left_behind(session: Session) -> list[Held]:
    """By a branch that was deleted without landing, or by edits that were never committed."""
    return [it for it in held(session) if not it.applies and _is_gone(session, it)]


def clashes(session: Session) -> Iterator[Clash]:
    for document in session.index.revised():
        known = revisions(document)
        if len(known) < 2:
            continue
        here = session.checkout.applying(document, known)
        shown = variants.seen_with(document, known, here)
        for pair in variants.conflicts(known, here):
            for other, dropped in (pair, pair[::-1]):
                mine, theirs = (
                    variants.with_forerunners(known, [it.id]) for it in (other, dropped)
                )
                alone = variants.seen_with(document, known, here - (theirs - mine))
                if values := variants.differences(shown, alone):
                    yield Clash(shown, other, values, (dropped.site.name, other.site.name))
                    break


def _is_gone(session: Session, item: Held) -> bool:
    revision = item.revisions[-1]
    branches, probe, site = session.checkout.branches, session.checkout.probe, revision.site
    commits = [it.commit for it in revision.sites if it.commit and probe.has(it.commit)]
    if revision.landing or (not site.on_trunk and branches.has(site.branch)):
        return False
    # A teammate's branch may be alive in their clone, unless it has been on the remote.
    is_loose = not any(it.commit or it.pushed for it in revision.sites)
    is_known = bool(commits) or (is_loose and revision.stamp.by == session.repo.author)
    is_known = is_known or _was_pushed_before_the_last_fetch(session, item)
    return is_known and branches.fetches_all and not any(map(branches.containing, commits))


def _was_pushed_before_the_last_fetch(session: Session, item: Held) -> bool:
    """`dim sync` brings word of a branch, but not the branch."""
    last, fetched = item.revisions[-1], session.checkout.branches.last_fetch
    known = [last] if parse_time(last.stamp.at) < fetched.cloned_at else []
    if tip := fetched.refs.get(MEMORIES):
        with suppress(DimError):
            document = session.memories.lookup(tip)(item.change.after.id)
            known = revisions(document) if document else []
    return any(site.pushed for it in known if it.id == last.id for site in it.sites)
