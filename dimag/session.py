"""One worktree with its memories, results and approvals: what every use case starts from."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dimag import disk
from dimag.evidence.context import CheckContext
from dimag.git.lineage import WorkTreeLineage
from dimag.git.repository import Repository
from dimag.git.worktree import TouchedSnapshot, WorkTreeSnapshot
from dimag.model import lifecycle
from dimag.model.check_state import CheckState, EvidenceState, on_this_code
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Result
from dimag.model.imported import Presence
from dimag.model.memory import Basis, Memory, Staleness, Status
from dimag.model.text import only_if
from dimag.model.values import MemoryId, Oid, format_time
from dimag.store.check_store import CheckStore
from dimag.store.database import Warn
from dimag.store.memory_index import MemoryIndex
from dimag.store.refs import MEMORIES, PROPOSALS, note_held
from dimag.store.result_log import ResultLog
from dimag.sync.absorb import absorb
from dimag.trust.approval import Approval
from dimag.trust.gate import Gate
from dimag.trust.ledger import Ledger

if TYPE_CHECKING:
    from dimag.branches.checkout import Checkout
    from dimag.branches.probe import Probe
    from dimag.git.snapshot import Snapshot
    from dimag.model.document import Stamp
    from dimag.presence.rule_files import RuleFiles
    from dimag.store.document_store import DocumentStore
    from dimag.store.signature import ChangeSignature
    from dimag.trust.foreign import ForeignCode

_EVERYWHERE = Presence()
_CLOCK_SLACK = 3600
"""Clocks differ a little, and an import dates each record a moment after the one before."""


class Assessed(NamedTuple):
    """A memory, and how it stands in this checkout."""

    memory: Memory
    status: Status
    confidence: float
    track: CheckState
    failures: list[tuple[Evidence, EvidenceState]]
    out_of_time: bool = False
    """It was to be checked just now, but the time ran out, so this is how it stood before."""
    presence: Presence = _EVERYWHERE
    cause: Staleness | None = None

    @property
    def applies(self) -> bool:
        """False if it is about another branch, or has left its file. Then it reaches no agent."""
        return self.presence.applies

    @property
    def basis(self) -> Basis:
        return lifecycle.basis(self.memory, self.presence)

    @property
    def label(self) -> str:
        return lifecycle.label(self.memory, self.status)

    @property
    def why_stale(self) -> str:
        reasons = (
            f"`{piece.command}` fails" if piece.is_command else known.cause
            for piece, known in self.failures
        )
        return "; ".join(dict.fromkeys(reasons))

    @property
    def violated_at(self) -> str:
        """Where the code breaks it, as far as its evidence says."""
        reasons = []
        for piece, known in self.failures:
            if self.memory.cause([piece]) is Staleness.VIOLATED:
                places = ", ".join(it.place for it in known.findings[:3])
                command = f"`{piece.command}` fails" + only_if(places, f" at {places}")
                reasons.append(command if piece.is_command else known.cause)
        return "; ".join(dict.fromkeys(reasons))

    @property
    def stale_places(self) -> list[str]:
        """The lines of an imported rule's file that have the details that fail."""
        places = (self.presence.place_of(piece.label) for piece, _ in self.failures)
        return list(dict.fromkeys(filter(None, places)))

    def reading(self, piece: Evidence) -> EvidenceState | None:
        """What is known of a piece of its evidence."""
        if excuse := self.presence.excuse(piece.digest):
            return EvidenceState(Result.SKIPPED, excuse)
        return self.track.readings.get(piece.digest)


class Caller(NamedTuple):
    """Whom a session works for, where that is not someone at a shell."""

    has_the_environment: bool = True
    """False if variables may have been filtered out, so that a command's failure proves little."""
    has_left: Callable[[], bool] = bool
    """Once this is true, running commands are ended, and no more are started."""
    asks_for_checks: bool = True
    """False if its call of verify, check or why is not something that a user typed."""
    is_a_hook: bool = False
    """It waits for other processes no longer than its budget."""
    touched: Sequence[str] = ()
    """The files that it works on, which count as code even before they are added to git."""


_THE_USER = Caller()
A_HOOK = Caller(asks_for_checks=False, is_a_hook=True)


class Session:
    """It keeps what it has read, so make one for each operation, and close it."""

    def __init__(
        self, repo: Repository, warn: Warn, *, checks: bool = False, caller: Caller = _THE_USER
    ) -> None:
        """If it `checks`, approved cheap commands may also run to tell what applies here."""
        self.caller = caller
        self.repo = repo
        self.warn = warn
        self.now = time.time()
        self.opened_ns = time.time_ns()
        self._may_run = checks and caller.has_the_environment
        self.index = MemoryIndex(repo, warn, lambda memories: self.checkout.view(memories))
        self.result_log = ResultLog(repo, warn)
        self.checks = CheckStore(repo, warn)
        self.ledger = Ledger(repo.common_dir)
        self.work_tree = (
            TouchedSnapshot(repo, caller.touched) if caller.touched else WorkTreeSnapshot(repo)
        )
        self.context = CheckContext(self.work_tree, self.gate, prefix=repo.prefix)
        self.lineage = WorkTreeLineage(self.work_tree, self.context.ancestry)
        self.is_asked_to_check = False
        """The user has typed verify, check or why, and so accepts that the checkout's code runs."""
        self.unmerged: Sequence[str] = ()
        """Why something that was fetched is not among the memories yet."""
        self.trusted_for_now: Sequence[Approval] = ()

    def close(self) -> None:
        if "checkout" in vars(self):
            self.checkout.close()
        for cache in (self.index, self.result_log, self.checks):
            cache.database.close()
        self.repo.close()

    def gate(self) -> Gate:
        return Gate(
            self.ledger, self.warn, self.trusted_for_now, self.caller.has_left, self._foreign_in
        )

    @cached_property
    def foreign_code(self) -> "ForeignCode":
        from dimag.trust.foreign import ForeignCode

        return ForeignCode(self.repo)

    def _foreign_in(self, code: "Snapshot") -> str:
        is_checked_out = not code.commit or self.context.ancestry.contains(code.commit)
        if self.is_asked_to_check:
            return "" if is_checked_out else self.foreign_code.found_in(code)
        # Run on a copy of other code, it may still reach the checkout, as an editable install does.
        return self.foreign_code.found_in(code) or self.foreign_code.found_in(self.work_tree)

    @cached_property
    def memories(self) -> "DocumentStore":
        from dimag.store.document_store import DocumentStore

        return DocumentStore(self.repo, MEMORIES, lambda: self._signature)

    @cached_property
    def proposals(self) -> "DocumentStore":
        from dimag.store.document_store import DocumentStore

        return DocumentStore(self.repo, PROPOSALS, lambda: self._signature)

    @cached_property
    def _signature(self) -> "ChangeSignature":
        """All that one session writes is one change."""
        from dimag.store.signature import ChangeSignature

        return ChangeSignature(os.urandom(6).hex(), self.now, self.checkout.branches.current)

    @cached_property
    def checkout(self) -> "Checkout":
        from dimag.branches.checkout import Checkout

        def probe() -> "Probe":
            from dimag.branches.probe import Probe

            return Probe(self.context_from_root(), self.lineage, self.checks, runs=self._may_run)

        return Checkout(self.repo, self.index, self.checks, probe)

    def settle(self, pushing: Mapping[str, Oid] = {}) -> None:
        """Bring held revisions up to date with the branches, or with where a push will put them."""
        documents = self.index.unsettled() if MEMORIES in self.repo.refs else []
        if documents:
            from dimag.branches.settling import settle

            self.checkout.branches.expect(pushing)
            settle(self.checkout, documents, self.checks)
        note_held(self.repo, is_any=bool(documents))

    @cached_property
    def _rule_files(self) -> "RuleFiles":
        from dimag.presence.rule_files import RuleFiles

        return RuleFiles(self.context, self.checks)

    def presence(self, memory: Memory) -> Presence:
        """How it stands to its file. Whether it is about this branch takes a verdict to tell."""
        if memory.origin is None:
            return _EVERYWHERE
        return self.context.shared(memory.id, lambda: self._rule_files.presence(memory))

    def presence_given(self, memory: Memory, state: CheckState) -> Presence:
        """Whether it applies here, with these results."""
        presence, judged = self.presence(memory), self.in_force(memory)
        # What cannot be told of a memory from the trunk is no reason to hide it.
        if memory.provenance.is_guest and not memory.provenance.is_from_trunk:
            is_in_doubt = judged.has_checks and not lifecycle.passes(judged, state)
        else:
            is_in_doubt = bool(lifecycle.failing(judged, state))
        where = self.elsewhere(judged) if is_in_doubt else ""
        return presence._replace(applies=False, elsewhere=where) if where else presence

    def elsewhere(self, memory: Memory) -> str:
        """If its evidence does not pass: the other line of history that it is about, if any."""
        origin = memory.provenance
        if origin.is_native or any(map(self.context.ancestry.contains, origin.joined)):
            return ""
        from dimag.branches.belonging import Belonging

        return Belonging(self.checkout, self.context, self.result_log).elsewhere(memory)

    def in_force(self, memory: Memory) -> Memory:
        """The memory with only the evidence that is to be checked here, which may be none."""
        presence = self.presence(memory)
        if memory.refuted or not presence.applies:
            return replace(memory, evidence=())
        return self.dated(memory.without(presence.moot))

    def dated(self, memory: Memory) -> Memory:
        """What a clock that runs ahead has stamped ages from when this clone first saw it."""
        if memory.written <= self.now + _CLOCK_SLACK:
            return memory
        seen = self.checks.derived(("first seen", memory.id), str(memory.written), lambda: self.now)
        return replace(
            memory, written=seen, attested=memory.attested and min(memory.attested, seen)
        )

    def stamp(self) -> "Stamp":
        from dimag.model.document import Stamp

        return Stamp(self.repo.author, format_time(self.now), os.urandom(8).hex())

    def context_from_root(self) -> CheckContext:
        """For paths that were not typed here, and so do not start from the current folder."""
        return CheckContext(self.work_tree, self.gate)

    def paths_from_root(self, typed: Sequence[str]) -> list[str]:
        """They need not exist: a file that is about to be written has a scope too."""
        if not typed:
            return []
        from dimag.evidence.user_paths import from_root

        return [from_root(path, self.context) for path in typed]

    def select(self, ids: Iterable[str], shard: tuple[int, int] = (1, 1)) -> list[Memory]:
        """The memories that a user named, or else all; of those, the i-th of n parts."""
        part, parts = shard
        if not 1 <= part <= parts:
            raise DimError(f"there is no shard {part}/{parts}", "Write I/N, with I from 1 to N.")
        named = {memory.id: memory for memory in map(self.index.find, ids)}
        chosen = list(named.values()) or self.index.all()
        return [memory for memory in chosen if int(memory.id[:8], 16) % parts == part - 1]

    def states(self, memories: Sequence[Memory]) -> dict[MemoryId, CheckState]:
        """What is known of each, on the code as it is now."""
        stored = self.checks.states(memories)
        self.context.ancestry.expect(
            known.commit
            for state in stored.values()
            for group in (state.readings.values(), *state.deep_verdicts.values())
            for known in group
            if known.commit
        )
        self.context.ancestry.expect(
            commit
            for memory in memories
            if (was := stored[memory.id].reported) and was.status is not Status.VERIFIED
            for commit in memory.provenance.joined
        )
        return {it.id: on_this_code(it, stored[it.id], self.lineage) for it in memories}

    def assess(self, memories: Sequence[Memory]) -> list[Assessed]:
        """From recorded results alone: nothing is run."""
        states, assessed = self.states(memories), []
        for memory in memories:
            state = states[memory.id]
            presence = self.presence_given(memory, state)
            judged = self.dated(memory.without(presence.moot))
            status, confidence, _, cause = lifecycle.assess(
                judged, state, self.now, applies=presence.applies
            )
            failures = lifecycle.failing(judged, state) if status is Status.STALE else []
            assessed.append(
                Assessed(
                    memory, status, confidence, state, failures, presence=presence, cause=cause
                )
            )
        return assessed


@contextmanager
def opened(
    folder: Path | None,
    warn: Warn,
    *,
    checks: bool = False,
    settles: bool = True,
    typed: bool = False,
    trusted: Sequence[Approval] = (),
    caller: Caller = _THE_USER,
) -> Iterator[Session]:
    """With what git has fetched merged. A call that may be refused does not settle on opening."""
    with (
        disk.waiting(warn),
        closing(Session(Repository(folder), warn, checks=checks, caller=caller)) as session,
    ):
        session.trusted_for_now = trusted
        session.is_asked_to_check = typed and caller.asks_for_checks
        if caller.is_a_hook:
            disk.give_up_after(session.repo.config.seconds("dimag.hookBudget", 5))
        session.unmerged = absorb(session.repo, warn)
        for problem in session.unmerged:
            warn(problem)
        if settles:
            session.settle()
        yield session
