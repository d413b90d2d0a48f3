"""Keeping held revisions up with their code, and moving those that have landed to the plain fields.

What a checkout sees does not wait for this. It is for releases that know no branches, for clones
with no history, and for the time after a branch is deleted.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from dimag.branches.checkout import Checkout
from dimag.branches.landing import Subject
from dimag.branches.probe import WORK_TREE
from dimag.branches.sites import Sites
from dimag.model import revision as facts
from dimag.model import schema, traces, variants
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
    settler = _Settler(checkout, facts.commits_named(documents))
    due = [document.id for document in documents if settler.settled(document) != document]

    def change(find: Lookup) -> Iterator[Document]:
        return map(settler.settled, filter(None, map(find, due)))

    with suppress(DimError, OSError):  # A repository that cannot be written is seen aright too.
        if due:
            DocumentStore(repo, MEMORIES).write("Follow the code", change)
        store.keep_note(_NOTE, [state(), *done[:1]])


class _Settler:
    def __init__(self, checkout: Checkout, commits: set[Oid]) -> None:
        checkout.probe.expect(commits)
        self._commits = commits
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
                carriers |= dict.fromkeys(
                    variants.with_what_they_need(known, [revision.id]), commit
                )
        for revision in reversed(known):
            is_in_doubt = revision.is_held and revision.id not in carriers
            if is_in_doubt and self._was_pushed_from_here(revision):
                document = variants.unlanded(document, revision)  # The push was refused.
        for revision in (it for it in known if it.is_held and it.id in carriers):
            if not (pusher and revision.landing):
                assert tip
                commit, loses = carriers[revision.id], self._landings.loses(document, revision, tip)
                document = variants.landed(document, revision, commit, pusher, overruled=loses)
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
            it for it in made if self._may_be_its_code(subject, it.id, it.branch)
        ]
        return self._site_at(found[0].id, found[0].branch, subject, document) if found else None

    def _may_be_its_code(self, subject: Subject, commit: Oid, branch: str) -> bool:
        """Whether it is the revision's code edited further, and not just a part of it."""
        landings, revision = self._landings, subject.revision
        share = landings.share(revision, commit)
        if not (landings.is_on_its_branch(subject, commit, branch) or (revision.is_new and share)):
            return False
        if landings.agrees(subject, commit) is not False:
            return True
        # An edit has the old revision to go stale in its place. A new memory has none.
        return revision.is_new and share >= landings.share(revision, WORK_TREE) and share > 0

    def _latest_state(self, subject: Subject, document: Document) -> Site | None:
        """Its branch, if that has a new name, has been pushed, or no longer fits the trace."""
        revision, branches, probe = subject.revision, self._branches, self._probe
        name, commit = revision.site.branch, revision.site.commit
        if revision.landing or (self._on_trunk(commit) if commit else False):
            return None
        if commit and (revision.site.on_trunk or not branches.has(name)):
            is_kept = probe.has(commit) and commit not in self._abandoned
            homes = branches.containing(commit) if is_kept else []
            name = homes[0] if homes and name not in homes else name
        is_pushed = name in branches.pushed and name != branches.trunk
        tip = branches.pushed.get(name) if is_pushed else branches.local.get(name)
        if not tip or self._on_trunk(tip):
            return None
        landings = self._landings
        if not (landings.carrier(subject, tip) or self._is_rewritten_as(subject, tip, name)):
            return None
        is_known = any(it.branch == name and it.pushed >= is_pushed for it in revision.sites)
        is_tied = any(it.commit for it in revision.sites)
        if is_known and is_tied and self._fits(revision, tip):
            return None
        site = self._site_at(tip, name, subject, document)._replace(pushed=is_pushed)
        is_news = site.trace and all(it.trace != site.trace for it in revision.sites)
        return None if is_known and is_tied and not is_news else site

    @cached_property
    def _abandoned(self) -> set[Oid]:
        return self._branches.on_no_branch(filter(self._probe.has, self._commits))

    def _fits(self, revision: Revision, commit: Oid) -> bool:
        """Whether a trace that it has would know this commit's code again."""
        known = (it.trace for it in revision.sites if not traces.only_removes(it.trace))
        return any(self._probe.share(trace, commit) == 1 for trace in known)

    def _is_rewritten_as(self, subject: Subject, tip: Oid, name: str) -> bool:
        landings = self._landings
        return landings.is_on_its_branch(subject, tip, name) and (
            landings.agrees(subject, tip) is not False
        )

    def _on_trunk(self, commit: Oid) -> bool:
        return self._probe.history(self._branches.trunk_tip).contains(commit)

    def _site_at(self, commit: Oid, branch: str, subject: Subject, document: Document) -> Site:
        revision = subject.revision
        base = self._probe.merge_base(self._branches.trunk_tip, commit)
        base = revision.site.base if base == commit else base
        site = Site(branch, branch == self._branches.trunk, base, commit, commit)
        if not base or self._fits(revision, commit):
            return site
        globs = self._probe.reads([*subject.old, *subject.new]) or schema.to_memory(document).paths
        trace = self._sites.trace(base, commit, globs)
        return site._replace(
            trace=trace or self._sites.trace(base, commit, [ROOT]), incidental=not trace
        )
