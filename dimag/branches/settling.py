"""Keeping held revisions up with their code, and moving those that have landed to the plain fields.

What a checkout sees does not wait for this. It is for releases that know no branches, for clones
with no history, and for the time after a branch is deleted.
"""

from collections.abc import Iterator
from contextlib import suppress

from dimag.branches.checkout import Checkout
from dimag.branches.landing import Subject
from dimag.branches.sites import Sites
from dimag.model import revision as facts
from dimag.model import schema, variants
from dimag.model.document import Document
from dimag.model.errors import DimError
from dimag.model.paths import ROOT
from dimag.model.revision import Revision, Site, revisions
from dimag.model.values import Oid, digest, parse_time
from dimag.store.check_store import CheckStore
from dimag.store.document_store import DocumentStore, Lookup
from dimag.store.refs import MEMORIES

_NOTE = "settled"
_MAX_SITES = 8


def settle(checkout: Checkout, documents: list[Document], store: CheckStore) -> None:
    repo, branches = checkout.repo, checkout.branches

    def state() -> str:
        where = (repo.head, branches.trunk, branches.local, branches.pushed)
        return digest(
            repo.refs.get(MEMORIES), *where, branches.is_pushing_trunk, checkout.probe.runs
        )

    if state() in (done := store.note(_NOTE) or []):
        return
    settler = _Settler(checkout)
    due = [document.id for document in documents if settler.settled(document) != document]

    def change(find: Lookup) -> Iterator[Document]:
        return map(settler.settled, filter(None, map(find, due)))

    with suppress(DimError, OSError):  # A repository that cannot be written is seen aright too.
        if due:
            DocumentStore(repo, MEMORIES).write("Follow the code", change)
        store.keep_note(_NOTE, [state(), *done[:1]])


class _Settler:
    def __init__(self, checkout: Checkout) -> None:
        self._repo = checkout.repo
        self._branches = checkout.branches
        self._probe = checkout.probe
        self._landings = checkout.landings
        self._sites = Sites(checkout)

    def settled(self, document: Document) -> Document:
        for held in [it.id for it in revisions(document) if it.is_held]:
            for find in (self._first_commit, self._latest_state):
                known = revisions(document)
                revision = next(it for it in known if it.id == held)
                if len(revision.sites) < _MAX_SITES:
                    if site := find(Subject.of(document, known, revision), document):
                        document = facts.with_site(document, revision, site)
        return variants.upheld(self._promoted(document))

    def _promoted(self, document: Document) -> Document:
        known, tip = revisions(document), self._branches.trunk_tip
        pusher = self._repo.author if self._branches.is_pushing_trunk else ""
        carriers: dict[str, Oid] = {}
        for revision in (it for it in reversed(known) if it.is_held and tip):
            assert tip
            if commit := self._landings.carrier(Subject.of(document, known, revision), tip):
                carriers |= dict.fromkeys(variants.with_forerunners(known, [revision.id]), commit)
        for revision in reversed(known):
            is_in_doubt = revision.is_held and revision.id not in carriers
            if is_in_doubt and self._was_pushed_from_here(revision):
                document = variants.unlanded(document, revision)  # The push was refused.
        landing = [it for it in known if it.is_held and it.id in carriers]
        for rival in {
            it.id: it for pair in variants.conflicts(known, carriers) for it in pair
        }.values():
            # Of two branches that have both landed, the one whose code won is shown.
            if rival in landing and self._probe.passes(Subject.of(document, known, rival).new, tip):
                landing.append(landing.pop(landing.index(rival)))
        for revision in landing:
            if not (pusher and revision.landing):
                commit = carriers[revision.id]
                document = variants.landed(document, revision, commit, pusher)
        return document

    def _was_pushed_from_here(self, revision: Revision) -> bool:
        landing, author = revision.landing, self._repo.author
        return bool(landing and landing.pushed_by == author and self._probe.has(landing.commit))

    def _first_commit(self, subject: Subject, document: Document) -> Site | None:
        """For one that was written over uncommitted code, the commit that was made of that."""
        revision, site = subject.revision, subject.revision.site
        if revision.stamp.by != self._repo.author or any(it.commit for it in revision.sites):
            return None
        written, before = int(parse_time(revision.stamp.at)), self._probe.history(site.head)
        made = [it for it in self._branches.own_commits if it.at >= written]
        made = [it for it in made if not before.contains(it.id)]
        found = [it for it in made if self._landings.brings(subject, it.id)] or [
            it
            for it in made
            if self._landings.is_on_its_branch(revision, it.id, it.branch)
            # No earlier revision would go stale in its place if the code was edited further.
            or (revision.is_new and self._landings.share(revision, it.id) > 0)
        ]
        return self._site_at(found[0].id, found[0].branch, subject, document) if found else None

    def _latest_state(self, subject: Subject, document: Document) -> Site | None:
        """Its branch, if that has a new name, has been pushed, or no longer fits the trace."""
        revision, branches, probe = subject.revision, self._branches, self._probe
        name, commit = revision.site.branch, revision.site.commit
        if revision.landing or (self._on_trunk(commit) if commit else False):
            return None
        if commit and (revision.site.on_trunk or not branches.has(name)):
            homes = branches.containing(commit) if probe.has(commit) else []
            name = homes[0] if homes and name not in homes else name
        is_pushed = name in branches.pushed and name != branches.trunk
        tip = branches.pushed.get(name) if is_pushed else branches.local.get(name)
        if not tip or self._on_trunk(tip):
            return None
        landings = self._landings
        if not (landings.carrier(subject, tip) or landings.is_on_its_branch(revision, tip, name)):
            return None
        is_known = any(it.branch == name and it.pushed >= is_pushed for it in revision.sites)
        is_tied = any(it.commit for it in revision.sites)
        if is_known and is_tied and landings.share(revision, tip) == 1:
            return None
        site = self._site_at(tip, name, subject, document)._replace(pushed=is_pushed)
        return None if is_known and is_tied and not site.trace else site

    def _on_trunk(self, commit: Oid) -> bool:
        return self._probe.history(self._branches.trunk_tip).contains(commit)

    def _site_at(self, commit: Oid, branch: str, subject: Subject, document: Document) -> Site:
        revision = subject.revision
        base = self._probe.merge_base(self._branches.trunk_tip, commit)
        base = revision.site.base if base == commit else base
        site = Site(branch, branch == self._branches.trunk, base, commit, commit)
        if not base or self._landings.share(revision, commit) == 1:
            return site
        globs = self._probe.reads([*subject.old, *subject.new]) or schema.to_memory(document).paths
        trace = self._sites.trace(base, commit, globs)
        return site._replace(
            trace=trace or self._sites.trace(base, commit, [ROOT]), incidental=not trace
        )
