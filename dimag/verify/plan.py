"""Deciding which checks a run has to make."""

from collections.abc import Mapping, Sequence

from dimag.model.evidence import Outcome
from dimag.model.lifecycle import Run
from dimag.model.memory import Memory
from dimag.session import Session
from dimag.verify.fingerprints import Fingerprints
from dimag.verify.reuse import Reuse


class Plan:
    def __init__(
        self,
        session: Session,
        memories: Sequence[Memory],
        fingerprints: Fingerprints | None,
        *,
        deep: bool,
        fresh: bool,
    ) -> None:
        self.due = {
            piece.digest: piece
            for memory in memories
            for piece in session.in_force(memory).evidence
            if piece.runs_in(deep=deep)
        }
        # Asked before any check runs, since results belong to the code as it was then.
        head, is_clean = session.repo.head, bool(self.due) and not session.work_tree.edits
        edits = session.lineage.edits() if deep else {}
        new_files = session.lineage.new_files(every=deep)
        self.run = Run(head, session.now, deep, is_clean, edits, new_files)
        self.reuse = Reuse(session, list(self.due.values()), fingerprints)
        self.foreseen = self.reuse.outcomes()
        self.reused = {} if fresh else self.foreseen
        self.deferred = session.checks.deferred()
        order = dict.fromkeys([*self.deferred, *self.due])
        self.pending = [self.due[it] for it in order if it in self.due and it not in self.reused]
        """What has to run, starting with what the last hook had no time for."""

    def repeats(self, ran: Mapping[str, Outcome]) -> set[str]:
        """The checks that ran only for being asked to, and found what was foreseen."""
        return {
            key
            for key, it in ran.items()
            if (was := self.foreseen.get(key))
            and (was.result, was.detail) == (it.result, it.detail)
        }
