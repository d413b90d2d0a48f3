"""The memories as one checkout sees them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from dimag.git.repository import Repository
from dimag.git.trunk import Branches
from dimag.model.memory import Memory
from dimag.model.values import Oid, digest
from dimag.store.check_store import CheckStore
from dimag.store.memory_index import MemoryIndex

if TYPE_CHECKING:
    from dimag.branches.landing import Landings
    from dimag.branches.probe import Probe
    from dimag.model.document import Document
    from dimag.model.revision import Revision


class Checkout:
    """Where nothing is held and nothing is lacking, it imports and reads next to nothing."""

    def __init__(
        self, repo: Repository, index: MemoryIndex, store: CheckStore, probe: Callable[[], "Probe"]
    ) -> None:
        self.repo = repo
        self.branches = Branches(repo)
        self._index = index
        self._store = store
        self._make_probe = probe
        self._seen: dict[str, Memory] = {}
        self._seen_at: Oid | None = None

    def close(self) -> None:
        if "landings" in vars(self):
            self.landings.save()
        if "probe" in vars(self):
            self.probe.close()

    @cached_property
    def probe(self) -> "Probe":
        return self._make_probe()

    @cached_property
    def landings(self) -> "Landings":
        from dimag.branches.landing import Landings

        return Landings(self.probe, self.branches, self._store)

    def view(self, memories: list[Memory]) -> list[Memory]:
        """Each with the revision that applies here."""
        if (tip := self.repo.refs.get(self._index.ref)) != self._seen_at:
            self._seen, self._seen_at = {}, tip
        unseen = [memory for memory in memories if memory.id not in self._seen]
        lacking = self._lacking({it for memory in unseen for it in memory.provenance.landings})
        in_doubt = {
            it.id: self._index.revised(it.id)
            for it in unseen
            if it.provenance.is_held or not lacking.isdisjoint(it.provenance.landings)
        }
        if in_doubt:
            from dimag.model.revision import commits_named

            self.probe.expect(commits_named(it for its in in_doubt.values() for it in its))
        for memory in unseen:
            if memory.id in in_doubt:
                for document in in_doubt[memory.id]:
                    memory = self._revision_of(memory, document)
            else:
                memory = replace(memory, provenance=memory.provenance._replace(is_native=True))
            self._seen[memory.id] = memory
        return [self._seen[memory.id] for memory in memories]

    def applying(self, document: "Document", known: Sequence["Revision"]) -> set[str]:
        """The ids of the revisions that apply here."""
        from dimag.branches.landing import Subject
        from dimag.branches.probe import WORK_TREE
        from dimag.model.variants import with_forerunners, with_what_they_need

        here: set[str] = set()
        for revision in reversed(known):
            if revision.id not in here:
                if self.landings.is_here(Subject.of(document, known, revision)):
                    here |= with_what_they_need(known, [revision.id])
        # A branch that has merged the trunk may have taken its side of a conflict.
        merged = {it.id for it in known if it.id in here and not it.is_held}
        rivals = (
            it
            for it in known
            if it.id in here - merged and merged - with_forerunners(known, [it.id])
        )
        return here - {it.id for it in rivals if self.landings.loses(document, it, WORK_TREE)}

    def _lacking(self, commits: set[Oid]) -> set[Oid]:
        from dimag.git.ancestry import Ancestry

        def ask() -> list[Oid]:
            history = Ancestry(self.repo, self.repo.head)
            history.expect(commits)
            return [commit for commit in commits if not history.contains(commit)]

        if commits <= {self.repo.head}:
            return set()
        basis = digest(self.repo.head, sorted(commits), len(self.repo.shallow_commits))
        return set(self._store.derived(("lacking", len(commits)), basis, ask))

    def _revision_of(self, plain: Memory, document: "Document") -> Memory:
        from dimag.model import schema, variants
        from dimag.model.revision import revisions

        known = revisions(document)
        here = self.applying(document, known)
        births = [it for it in known if it.is_new]
        is_guest = bool(births) and not (here or plain.provenance.joined)
        is_guest &= not plain.provenance.is_native
        own = births if is_guest else [it for it in known if it.is_held and it.id in here]
        away = [it for it in known if it.id not in here and not it.is_new]
        provenance = plain.provenance._replace(
            is_native=plain.provenance.is_native or bool(here),
            is_guest=is_guest,
            is_from_trunk=is_guest and births[0].site.on_trunk,
            branch=own[-1].site.branch if own else "",
            held_for=own[-1].site.name if own else "",
            lacks=next((it.landing.commit for it in away if it.landing and not it.is_held), None),
            others=list(dict.fromkeys(it.site.name for it in away if it.is_held)),
        )
        seen = schema.to_memory(variants.seen_with(document, known, here))
        return replace(seen, provenance=provenance)
