"""Whether a line of history has the code that a revision belongs to.

A merge brings the commit itself. After a rebase, a cherry-pick or a squash, the code is known by
its trace, and by the evidence turning from the old claim to the new one.
"""

from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from dimag.branches.probe import WORK_TREE, Probe
from dimag.git import changes
from dimag.git.snapshot import CommitSnapshot
from dimag.git.trunk import Branches
from dimag.model import schema, traces, variants
from dimag.model.document import EVIDENCE, Document
from dimag.model.evidence import Evidence, Result
from dimag.model.paths import fixed_part, is_under
from dimag.model.revision import Revision, provenance, revisions
from dimag.model.traces import Trace
from dimag.model.values import Json, Oid, digest, parse_time
from dimag.store.check_store import CheckStore

_NOTE = "searches for landings"
_TIPS_KEPT, _SEARCHES_KEPT = 8, 5000
_SKEW = 600


class Subject(NamedTuple):
    """A revision, with the memory's evidence before and after it."""

    revision: Revision
    old: Sequence[Evidence]
    """Before its branch held anything."""
    new: Sequence[Evidence]
    trunks: Sequence[Evidence]
    """What the trunk has now, which may have been revised since."""
    old_since: Sequence[Oid] = ()
    """Where the old evidence began to count, if that is known."""

    @classmethod
    def of(cls, document: Document, known: Sequence[Revision], revision: Revision) -> "Subject":
        def checks(chosen: Collection[str]) -> Sequence[Evidence]:
            memory = schema.to_memory(variants.seen_with(document, known, chosen))
            pieces = [piece for piece in memory.evidence if piece.runs_in(deep=True)]
            return () if memory.forgotten or memory.refuted else pieces

        seen = variants.with_forerunners(known, [revision.id])
        if revision.is_new:
            return cls(revision, (), checks(seen), ())
        landed = {it.id for it in known if it.landing and not it.is_held} - {revision.id}
        earlier = [it.landing.commit for it in known if it.id in seen & landed and it.landing]
        since = earlier[-1:] or provenance(document).joined
        return cls(revision, checks(seen & landed), checks(seen), checks(landed), since)

    @property
    def brings_evidence(self) -> bool:
        return any(piece not in self.old for piece in self.new)

    @property
    def is_telling(self) -> bool:
        """Evidence that only forbids the old code passes after any change to that."""
        return not all(piece.forbids for piece in self.new if piece not in self.old)

    @property
    def only_adds(self) -> bool:
        sets = self.revision.sets
        return all(value and name.startswith(EVIDENCE) for name, value in sets.items())


class Landings:
    def __init__(self, probe: Probe, branches: Branches, store: CheckStore) -> None:
        self._probe = probe
        self._branches = branches
        self._store = store
        self._repo = probe.repo
        self._edits = cache(self._list_edits)
        self._has_news = False

    def save(self) -> None:
        if self._has_news:
            self._store.keep_note(_NOTE, dict(list(self._searches.items())[-_SEARCHES_KEPT:]))
        self._has_news = False

    def is_here(self, subject: Subject) -> bool:
        """Whether it applies to the work tree."""
        revision, probe, head = subject.revision, self._probe, self._repo.head
        if head is None:
            return not revision.is_held
        if self.carrier(subject, head) or self.is_on_its_branch(subject, WORK_TREE):
            return True
        landing = None if revision.is_held else revision.landing
        if probe.history(head).is_cut_off and not probe.merge_base(_start(revision), head):
            return bool(landing) or self._seems_here(subject)
        if landing and not probe.has(landing.commit):
            # The trunk has moved on without this clone, or its history was rewritten.
            is_due = self._branches.current == self._branches.trunk or probe.fails(
                subject.old, head
            )
            return is_due and not probe.fails(subject.new, head)
        return self._is_being_written(subject) or self.brings(subject, WORK_TREE)

    def carrier(self, subject: Subject, tip: Oid) -> Oid | None:
        """The commit that brings its code into the history of a tip."""
        revision, history = subject.revision, self._probe.history(tip)
        known = [site.commit for site in revision.sites]
        known += [revision.landing.commit] if revision.landing else []
        key = digest(revision.id, revision.sites, known)
        search = self._searches.setdefault(key, {"found": [], "not in": []})
        if tip in search["not in"]:
            return None
        commits = [Oid(it) for it in (*known, *search["found"]) if it]
        history.expect(commits)
        if found := next(filter(history.contains, commits), None):
            return found
        gaps = self._probe.gaps
        found = self._search(subject, tip, search["not in"])
        if found or self._probe.gaps == gaps:
            noted = "found" if found else "not in"
            search[noted] = [found or tip, *search[noted]][:_TIPS_KEPT]
            self._has_news = True
        return found

    def loses(self, document: Document, revision: Revision, at: Oid) -> bool:
        """Whether the trunk has a revision that it had not seen, and this code is that one's."""
        known = revisions(document)
        seen = variants.with_forerunners(known, [revision.id])
        if revision.is_new or all(it.id in seen for it in known if it.landing):
            return False
        subject = Subject.of(document, known, revision)
        trunks = schema.to_memory(variants.on_the_trunk(document, known)).evidence
        return self._probe.passes(trunks, at) and self._probe.fails(subject.new, at)

    def agrees(self, subject: Subject, at: Oid) -> bool | None:
        """Whether the evidence takes the code there for the new code. None if it cannot tell."""
        old, new = (self._probe.result(it, at) for it in (subject.old, subject.new))
        if new is Result.FAIL:
            return old is Result.FAIL
        if subject.revision.was_stale and not (subject.brings_evidence and new):
            return None if old is None else old is Result.FAIL
        return True if new or not subject.new else None

    def is_on_its_branch(self, subject: Subject, at: Oid, name: str | None = None) -> bool:
        """The name alone is not enough, since a later branch may have the same one."""
        revision, branches = subject.revision, self._branches
        sites = [it for it in revision.sites if it.branch and not it.on_trunk]
        name = branches.current if name is None and sites else name
        if not (name and revision.is_held and any(it.branch == name for it in sites)):
            return False
        if all(not it.commit and (it.incidental or not it.trace) for it in revision.sites):
            return True
        is_same = self.share(revision, at) > 0 or any(
            branches.once_had(name, it.commit) for it in sites if it.commit and it.incidental
        )
        return is_same and (revision.is_new or self.agrees(subject, at) is not False)

    def brings(self, subject: Subject, at: Oid) -> bool:
        """Whether this commit, or what is uncommitted, completes the change."""
        known = [site.trace for site in subject.revision.sites]
        known += [] if subject.new else list(filter(None, map(traces.as_deletion, known)))
        risen = max(self._rise(trace, at) for trace in known)
        if risen in (0, 1):
            return bool(risen)
        if risen > 1 / 2:
            # A part may have been picked without what the claim is about.
            return bool(self.agrees(subject, at))
        probe = self._probe
        has_turned = probe.passes(subject.new, at) and probe.fails(subject.new, probe.parent(at))
        return has_turned and subject.is_telling

    def _rise(self, trace: Trace, at: Oid) -> float:
        """The share of a trace that some code has, if its parent has less. Otherwise 0."""
        probe, share = self._probe, self._probe.share(trace, at)
        if not share or share <= probe.share(trace, parent := probe.parent(at)):
            return 0
        if traces.only_removes(trace):
            own = {it: traces.marks(probe.lines(parent, it), probe.lines(at, it)) for it in trace}
            is_gone = at != WORK_TREE and not all(probe.lines(at, path) for path in trace)
            moved = changes.renames_in(self._repo, at) if is_gone else {}
            is_rewritten = any(it[0] == "+" for found in own.values() for it in found)
            if is_rewritten or moved.keys() & own.keys():
                return min(share, 1 / 2)  # The lines were rewritten or moved, not removed.
        return share

    def share(self, revision: Revision, at: Oid | None) -> float:
        return max(self._probe.share(site.trace, at) for site in revision.sites)

    def parting(self, commit: Oid, tip: Oid) -> Oid | None:
        """Where a line of history left the trunk that has this commit."""
        known = commit if self._probe.has(commit) else self._branches.trunk_tip
        return self._probe.merge_base(known, tip)

    def was_rewritten(self, commit: Oid, tip: Oid) -> bool:
        """Whether the trunk has replaced a commit of its own, and this line has what came after."""
        probe, trunk = self._probe, self._branches.trunk_tip
        last_shared = probe.merge_base(commit, trunk) if probe.has(commit) else None
        if last_shared in (None, commit, trunk) or self._branches.containing(commit):
            return False
        return last_shared == probe.merge_base(commit, tip) != probe.merge_base(trunk, tip)

    def _is_being_written(self, subject: Subject) -> bool:
        """Its writer has gone on editing the uncommitted code that it was written over."""
        revision, head = subject.revision, self._repo.head
        return (
            revision.stamp.by == self._repo.author
            and revision.site.head == head
            and not any(site.commit for site in revision.sites)
            and self.share(revision, WORK_TREE) > self.share(revision, head)
        )

    def _seems_here(self, subject: Subject) -> bool:
        """With no history to look at."""
        probe, (revision, _, new, old, _) = self._probe, subject
        share, head = self.share(revision, WORK_TREE), self._repo.commit("HEAD")
        # Even a commit whose parents are cut off names them.
        is_child = any(it.commit and it.commit == probe.parent(head) for it in revision.sites)
        if share == 1 or is_child or (revision.landing and share):
            return True
        if revision.is_new:
            return share > 1 / 2 and not probe.fails(new, WORK_TREE)
        if not probe.fails(old, WORK_TREE):
            return False
        if subject.brings_evidence:
            return probe.passes(new, WORK_TREE)
        # Having less evidence, it would pass after any other break too.
        is_traced = any(site.trace for site in revision.sites)
        return (share > 1 / 2 or not is_traced) and not probe.fails(new, WORK_TREE)

    def _search(self, subject: Subject, tip: Oid, searched: Sequence[Oid]) -> Oid | None:
        probe, (revision, old, new, _, since) = self._probe, subject
        landing = None if revision.is_held else revision.landing
        if landing and self.was_rewritten(landing.commit, tip):
            return probe.merge_base(self._branches.trunk_tip, tip)
        traced = {path for site in revision.sites for path in site.trace}
        places = tuple(sorted({*traced, *map(fixed_part, probe.reads([*old, *new]))}))
        is_lost = any(
            "+file" not in words and not probe.lines(tip, path)
            for site in revision.sites
            for path, words in site.trace.items()
        )
        if searched and not is_lost:
            changed = {edit.path for edit in self._edits(tip, tuple(searched), ())}
            if not any(is_under(path, place) for path in changed for place in places):
                return None
        start = _start(revision)
        if start and (landing or probe.has(start)):
            fork = self.parting(start, tip)
        elif probe.history(tip).is_cut_off:
            return None
        else:  # It can only have landed after it was written.
            fork = changes.last_before(self._repo, tip, parse_time(revision.stamp.at) - _SKEW)
        if not fork:
            return None
        if is_lost and (moved := changes.renames(fork, CommitSnapshot(self._repo, tip))):
            followed = [
                it._replace(trace={moved.get(path, path): it.trace[path] for path in it.trace})
                for it in revision.sites
            ]
            subject = subject._replace(
                revision=revision._replace(sites=(*followed, *revision.sites))
            )
            traced |= {moved.get(path, path) for path in traced}
        had_the_old = landing and (not since or any(map(probe.history(fork).contains, since)))
        if had_the_old and probe.fails(old, fork) and not probe.fails(new, fork):
            return fork  # The code had changed before the memory followed.
        edits = self._edits(tip, (fork, *searched), tuple(sorted(traced))) if traced else []
        for commit in dict.fromkeys(edit.commit for edit in reversed(edits)):
            if self.brings(subject, commit):
                return commit
        if not subject.brings_evidence or (tip == fork and not revision.site.on_trunk):
            return None
        if revision.site.on_trunk and subject.only_adds:
            is_due = tip == self._branches.trunk_tip and revision.is_held
            return tip if is_due and probe.passes(new, tip) else None
        has_turned = (
            (probe.fails(old, tip) or (revision.is_new and self.share(revision, tip) > 0))
            and probe.passes(new, tip)
            and probe.fails(new, fork)
            and (subject.is_telling or self.share(revision, tip) > 1 / 2)
        )
        return tip if has_turned else None

    def _list_edits(
        self, tip: Oid, known: tuple[Oid, ...], paths: tuple[str, ...]
    ) -> list[changes.FileEdit]:
        starts = list(filter(self._probe.has, known))
        return list(changes.file_edits_since(self._repo, starts, tip, paths))

    @cached_property
    def _searches(self) -> dict[str, Json]:
        """What was found for each revision, and the tips in whose history there is nothing."""
        return self._store.note(_NOTE) or {}


def _start(revision: Revision) -> Oid | None:
    """The commit of the trunk that other lines of history are compared with."""
    if revision.landing and not revision.is_held:
        return revision.landing.commit
    return next((site.base for site in revision.sites if site.base), None)
