"""Deciding which lines of history a change to the memories is for, and storing it so."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from dimag.branches.probe import WORK_TREE
from dimag.branches.sites import Sites
from dimag.code.languages import language_of
from dimag.model import revision as facts
from dimag.model import schema, variants
from dimag.model.document import EVIDENCE, FACTS, Document
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.model.memory import Memory
from dimag.model.revision import Revision, Site, revisions
from dimag.model.traces import Trace
from dimag.model.values import Json, MemoryId, Oid
from dimag.session import Assessed, Session
from dimag.store.document_store import Lookup
from dimag.store.refs import note_held

_OF_NO_BRANCH = frozenset({"pinned", "kept", "heir"})
_ABOUT_THE_CLAIM = frozenset({"claim", "refuted", "forgotten"})


class Where(Enum):
    AS_FITS = "as fits"
    BRANCH = "branch"
    EVERYWHERE = "everywhere"

    @classmethod
    def chosen(cls, *, branch: bool, everywhere: bool) -> "Where":
        if branch and everywhere:
            raise DimError("--branch and --everywhere contradict each other", "Give one of them.")
        return cls.BRANCH if branch else cls.EVERYWHERE if everywhere else cls.AS_FITS


class Placement(NamedTuple):
    changed: set[MemoryId]
    held: dict[MemoryId, str]
    """For each edit that was held, a line that says so."""


def write(
    session: Session,
    subject: str,
    change: Callable[[Lookup], Iterable[Document]],
    where: Where = Where.AS_FITS,
    proposed: Mapping[MemoryId, Site] = {},
) -> Placement:
    """`change` finds documents as this checkout sees them, and gives them back edited, or new."""
    session.settle()
    placer = _Placer(session, where, proposed)
    session.memories.write(subject, lambda find: placer.placed(change, find))
    if placer.holds_any:
        note_held(session.repo, is_any=True)
    return Placement(placer.changed, placer.held)


def add(
    session: Session,
    subject: str,
    documents: Iterable[Document],
    where: Where = Where.AS_FITS,
    proposed: Mapping[MemoryId, Site] = {},
) -> None:
    """Each is merged with any memory that has its id."""
    placer, batch = _Placer(session, where, proposed), list(documents)
    session.memories.write(subject, lambda find: (placer.added(it, find(it.id)) for it in batch))
    if placer.holds_any:
        note_held(session.repo, is_any=True)


def site_of(session: Session, memory: Memory) -> Site | None:
    """For a proposal: the code that it is about, unless the team has that already."""
    if not (memory.has_checks and session.repo.head and session.checkout.branches.trunk):
        return None
    site = _Placer(session, Where.AS_FITS, {}).site(memory, memory)
    return None if site.on_trunk and site.incidental else site


def adopt(session: Session, subject: str, ids: Sequence[MemoryId]) -> None:
    """Make new memories of another branch the trunk's."""
    commit = session.checkout.branches.trunk_tip

    def change(find: Lookup) -> Iterator[Document]:
        for document in filter(None, map(find, ids)):
            for birth in (it for it in revisions(document) if it.is_new and commit):
                assert commit
                document = variants.landed(document, birth, commit)
            yield document

    session.memories.write(subject, change)


class _Seen(NamedTuple):
    stored: Document
    known: list[Revision]
    here: set[str]
    document: Document

    @property
    def held_here(self) -> list[Revision]:
        return [it for it in self.known if it.is_held and it.id in self.here]


class _Placer:
    def __init__(self, session: Session, where: Where, proposed: Mapping[MemoryId, Site]) -> None:
        self._session = session
        self._proposed = proposed
        self._where = where
        self._probe = session.checkout.probe
        self._sites = Sites(session.checkout)
        self._stamp = session.stamp()
        self.changed: set[MemoryId] = set()
        self.held: dict[MemoryId, str] = {}
        self.holds_any = False

    def placed(
        self, change: Callable[[Lookup], Iterable[Document]], find: Lookup
    ) -> Iterator[Document]:
        found: dict[MemoryId, _Seen] = {}

        def find_as_seen(memory_id: MemoryId) -> Document | None:
            if not (stored := find(memory_id)):
                return None
            known = revisions(stored)
            here = self._session.checkout.applying(stored, known)
            found[memory_id] = _Seen(stored, known, here, variants.seen_with(stored, known, here))
            return found[memory_id].document

        self.changed, self.held = set(), {}
        for edited in change(find_as_seen):
            seen = found.get(edited.id)
            result = self._edited(seen, edited) if seen else self.added(edited, None)
            if not seen or result != seen.stored:
                self.changed.add(result.id)
                yield result

    def added(self, new: Document, stored: Document | None) -> Document:
        born = self._born(new)
        if not (stored and facts.provenance(stored).is_undone):
            return born.merge(stored) if stored else born
        stored = stored.edit(variants.differences(stored, born), self._stamp)
        joined = {name: born.get(name) for name in born.fields if name.startswith(FACTS)}
        return stored.edit(joined, None)

    @cached_property
    def _has_branches(self) -> bool:
        if self._session.repo.head and self._session.checkout.branches.trunk:
            return True
        if self._where is Where.BRANCH:
            raise DimError(
                "there is no trunk for a branch to land on",
                "Make a commit, and name the trunk with `git config dimag.trunk NAME`.",
            )
        return False

    def _born(self, document: Document) -> Document:
        if self._where is Where.EVERYWHERE:
            return facts.joined_at(document, None)
        if not self._has_branches:
            return document
        if self._sites.is_the_trunk_itself and document.id not in self._proposed:
            return facts.joined_at(document, self._sites.base)
        memory = schema.to_memory(document)
        site = self._proposed_site(memory) or self.site(memory, memory)
        is_unaffected = site.incidental or self._hold_at(site.base, _checks(memory))
        if memory.origin and not (memory.has_checks if site.on_trunk else site.trace):
            return facts.joined_at(document, site.base)  # Its file decides where it applies.
        if site.on_trunk and is_unaffected:
            return facts.joined_at(document, site.base)
        # A release that knows no branches would call it stale on the trunk.
        names = [] if is_unaffected else [it for it in document.fields if it.startswith(EVIDENCE)]
        sets = {name: document.get(name) for name in names} if memory.has_checks else {}
        plain = {name: edits for name, edits in document.fields.items() if name not in sets}
        self.holds_any = True
        return facts.with_revision(Document(document.id, plain), self._stamp, site, sets, new=True)[
            0
        ]

    def _edited(self, seen: _Seen, edited: Document) -> Document:
        fields = seen.document.fields
        values = {it: edited.get(it) for it in edited.fields if edited.fields[it] != fields.get(it)}
        if self._where is Where.EVERYWHERE:
            return self._for_everyone(seen, values)
        old, new = schema.to_memory(seen.document), schema.to_memory(edited)
        if not (self._has_branches and self._is_about_code(seen, values, old)):
            return seen.stored.edit(values, self._stamp)
        proposed = self._proposed_site(new)
        site = proposed or self.site(old, new, seen.held_here)
        more = {
            "was": variants.earlier_values(seen.document, values),
            "had": sorted(map(schema.evidence_field, old.evidence)),
            "stale": all(it in old.evidence for it in new.evidence) and self._is_stale(old),
            "after": sorted({*seen.here, *(it.id for it in seen.known if it.is_new)}),
        }
        if site.base and site.on_trunk and not (proposed or self._waits(seen, site, old, new)):
            return self._at_once(seen, site, values, more)
        self.holds_any = True
        self.held[edited.id] = self._announcement(site)
        return facts.with_revision(seen.stored, self._stamp, site, values, **more)[0]

    def _is_about_code(self, seen: _Seen, values: Mapping[str, Json], memory: Memory) -> bool:
        if self._where is Where.BRANCH or variants.touches_evidence(values):
            return True
        if not (names := values.keys() - _OF_NO_BRANCH):
            return False
        # What is said of this branch's own revision is not said of the trunk's.
        own = variants.differences(variants.on_the_trunk(seen.stored, seen.known), seen.document)
        is_other_claim = "claim" in own or variants.touches_evidence(own)
        if names & own.keys() or (is_other_claim and names & _ABOUT_THE_CLAIM):
            return True
        return self._session.presence(memory).has_left or self._is_stale(memory)

    def _is_stale(self, memory: Memory) -> bool:
        """People edit the code and then the memory, with no check in between."""
        session = self._session
        for listed in session.index.starting_with(memory.id):
            judged = session.in_force(listed)
            (known,) = session.assess([listed])
            due = [it for it in judged.evidence if not self._is_known(it, known)]
            fails = any(piece not in due for piece, _ in known.failures)
            fails = fails or self._probe.fails(due, WORK_TREE)
            return fails and not session.elsewhere(judged)
        return False

    def _is_known(self, piece: Evidence, known: Assessed) -> bool:
        """No command is run on code that is as it was at its last run, or when it was written."""
        if not (piece.is_command and piece.runs_in(deep=False)):
            return piece.is_command
        last, session = known.reading(piece), self._session
        since = [last.commit] if last and last.verdict else known.memory.provenance.joined
        is_dirty = session.work_tree.edits or (last and last.is_dirty)
        return session.repo.head in since and not is_dirty

    def _waits(self, seen: _Seen, site: Site, old: Memory, new: Memory) -> bool:
        """On the trunk: whether it rests on code that the team does not have yet."""
        if seen.held_here:
            return True
        if site.incidental:
            return False
        if self._where is Where.BRANCH or self._session.presence(old).has_left:
            return True
        added = [piece for piece in _checks(new) if piece not in old.evidence]
        if added and not self._hold_at(site.base, added):
            return True
        return self._is_stale(old) and not self._probe.fails(old.evidence, site.base)

    def _at_once(
        self, seen: _Seen, site: Site, values: Mapping[str, Json], more: Mapping[str, Json]
    ) -> Document:
        """The old revision is kept, for the lines of history that lack this commit."""
        assert site.base
        stored = seen.stored
        for birth in (it for it in seen.known if it.is_new):
            stored = variants.landed(stored, birth, site.base)
        trace = self._what_broke(schema.to_memory(seen.document), site)
        stored, revision = facts.with_revision(
            stored, self._stamp, Site(site.branch, True, trace=trace), values, direct=True, **more
        )
        # At an old commit of the trunk, it is an edit of the revision that was current then.
        is_behind = any(it.landing and it.id not in seen.here for it in seen.known if not it.is_new)
        if is_behind:
            self.held[stored.id] = "held for older commits, since the trunk has a later revision"
        return variants.landed(stored, revision, site.base, overruled=is_behind)

    def _what_broke(self, memory: Memory, site: Site) -> Trace:
        """So that a release branch gets the revision along with a cherry-pick of that change."""
        from dimag.verify.why import likely_passes

        probe, pieces = self._probe, [it for it in memory.evidence if not it.is_command]
        if not site.base or not memory.has_checks or probe.passes(pieces, site.base):
            return {}
        history = probe.history(site.base)
        for commit in likely_passes(self._session, memory, _checks(memory)[0]):
            if commit != site.base and history.contains(commit) and not probe.fails(pieces, commit):
                return self._sites.trace(commit, site.base, probe.reads(memory.evidence))
        return {}

    def _for_everyone(self, seen: _Seen, values: Mapping[str, Json]) -> Document:
        """What this checkout sees of the edited fields becomes what every checkout sees."""

        def overlaps(fields: Mapping[str, Json]) -> bool:
            both = variants.touches_evidence(values) and variants.touches_evidence(fields)
            return both or not values.keys().isdisjoint(fields)

        named = [it.id for it in seen.held_here if not values or overlaps(it.sets)]
        named += [it.id for it in seen.known if it.is_new and overlaps(it.sets)]
        held = {it.id for it in seen.known if it.is_held}
        released = variants.with_forerunners(seen.known, named) & held
        landed = [it for it in seen.known if it.landing]
        lacking = {
            it.id
            for it in landed
            if it.landing and it.id not in seen.here and overlaps(it.landing.before)
        }
        # A new wording alone is for the trunk's revision, and leaves older lines their own.
        outdated = {it.id for it in landed if overlaps(dict.fromkeys(it.sets.keys() - {"claim"}))}
        known = [it for it in seen.known if not it.is_new or it.id in released]
        chosen = {*(it.id for it in landed), *released} - lacking
        wanted = variants.seen_with(seen.stored, known, chosen).edit(values, self._stamp)
        changes = variants.differences(seen.stored, wanted)
        changes |= {it: values[it] for it in values if values[it] and it.startswith(EVIDENCE)}
        changes |= {it: values[it] for it in values if len(seen.stored.fields.get(it, ())) > 1}
        result = facts.without(
            seen.stored.edit(changes, self._stamp), released | lacking | outdated
        )
        is_moved = released or variants.touches_evidence(changes)
        return facts.joined_at(result, None) if is_moved else result

    def site(self, old: Memory, new: Memory, earlier: Sequence[Revision] = ()) -> Site:
        globs = self._probe.reads([*old.evidence, *new.evidence]) or [*old.paths, *new.paths]
        globs += [path for it in earlier if not it.site.incidental for path in it.sites[0].trace]
        added = [it for it in _checks(new) if new is old or it not in old.evidence]
        shell_free = [it for it in added if not it.is_command]

        def may_need(path: str) -> object:
            is_wanting = self._probe.fails(shell_free, self._session.repo.head)
            return is_wanting or (len(shell_free) < len(added) and language_of(path))

        site = self._sites.here([*globs, *([old.origin.file] if old.origin else [])], may_need)
        if site.commit and not site.on_trunk and self._probe.fails(shell_free, site.commit):
            is_shared = len(self._session.checkout.branches.containing(site.commit)) > 1
            if is_shared if new is old else not self._probe.fails(old.evidence, site.commit):
                # It was written before its code, so the commits so far do not carry it.
                return site._replace(commit=None, trace={}, incidental=True)
        return site

    def _proposed_site(self, memory: Memory) -> Site | None:
        """Where it was proposed, if it is being approved in a checkout that lacks that code."""
        site = self._proposed.get(memory.id)
        return site if site and not self._hold_at(WORK_TREE, _checks(memory)) else None

    def _hold_at(self, commit: Oid | None, pieces: Sequence[Evidence]) -> bool:
        """Writing a memory never starts the commands that come with it."""
        return not any(it.is_command for it in pieces) and self._probe.passes(pieces, commit)

    def _announcement(self, site: Site) -> str:
        branches = self._session.checkout.branches
        until = f"lands on {branches.trunk}"
        if site.on_trunk:
            until = "is pushed" if branches.trunk in branches.pushed else "is committed"
        return f"held for {site.name} until that {until}; --everywhere would not wait"


def _checks(memory: Memory) -> list[Evidence]:
    return [piece for piece in memory.evidence if piece.runs_in(deep=True)]
