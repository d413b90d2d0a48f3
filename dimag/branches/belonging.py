"""Whether a memory that fails here is stale, or is simply about another line of history.

A claim is stale here only if it was written on this line, has landed on it, or came from the trunk
and held where the two parted.
"""

from dimag.branches.checkout import Checkout
from dimag.evidence.context import CheckContext
from dimag.model.evidence import Result
from dimag.model.memory import Memory
from dimag.model.paths import fixed_part
from dimag.model.values import Oid, short
from dimag.store.result_log import ResultLog

_COMMITS_TRIED = 10


class Belonging:
    def __init__(self, checkout: Checkout, here: CheckContext, results: ResultLog) -> None:
        self._checkout = checkout
        self._ancestry = here.ancestry
        self._repo = here.repo
        self._results = results

    def elsewhere(self, memory: Memory) -> str:
        """For one whose evidence does not pass: where it belongs, or nothing if that is here."""
        origin, contains = memory.provenance, self._ancestry.contains
        if origin.is_guest:
            # It has proved true of the trunk as committed, so it did not need the edits after all.
            is_settled = origin.is_from_trunk and any(map(contains, self._passes(memory)))
            return "" if is_settled else origin.remarks[0]
        if not self._repo.head:
            return ""
        if origin.joined:
            commit = origin.joined[0]
            if self._may_have_held(memory, commit, self._repo.head):
                return ""
            trunk = self._checkout.branches.trunk or "the trunk"
            return f"it is from {trunk} at {short(commit)}, and never held on this line of history"
        return self._by_shared_results(memory, self._repo.head)

    def _by_shared_results(self, memory: Memory, head: Oid) -> str:
        """For one that was stored with no word of where it comes from."""
        passes = self._passes(memory)
        if not passes or any(map(self._ancestry.contains, passes)):
            return ""
        probe = self._checkout.probe
        if not all(map(probe.has, passes)) or any(
            self._may_have_held(memory, commit, head) for commit in passes
        ):
            return ""
        # A branch that is gone may have been squashed onto this line.
        names = self._checkout.branches.containing(passes[0])
        return f"it has held only on branch {names[0]}, which has not landed here" if names else ""

    def _passes(self, memory: Memory) -> list[Oid]:
        """Commits at which someone saw all of its checks pass, or the last of them."""
        digests = {piece.digest for piece in memory.evidence}
        shared = [it for it in self._results.of(memory.id) if it.evidence in digests]
        failing = {it.commit for it in shared if it.result is Result.FAIL}
        passes = [it for it in shared if it.result is Result.PASS and it.commit not in failing]
        firsts = {it.evidence: it.at for it in reversed(passes)}
        since = max(firsts.values(), default=0)
        commits = list(dict.fromkeys(it.commit for it in passes if it.at >= since))
        self._ancestry.expect(commits)
        return commits

    def _may_have_held(self, memory: Memory, commit: Oid, head: Oid) -> bool:
        """Where this line parted from that commit's, or since. What cannot be told may have."""
        from dimag.git.changes import last_changes

        probe, landings = self._checkout.probe, self._checkout.landings
        fork = landings.parting(commit, head)
        if (
            not fork
            or not probe.fails(memory.evidence, fork)
            or landings.was_rewritten(commit, head)
        ):
            return True
        if not probe.has(commit) and self._ancestry.is_cut_off:
            return True
        # A commit that this clone lacks may be from before the history was rewritten.
        since = fork if probe.has(commit) else None
        places = list(map(fixed_part, probe.reads(memory.evidence)))
        tried = last_changes(self._repo, head, places, _COMMITS_TRIED, since)
        return any(probe.passes(memory.evidence, it) for it in tried) or (
            not since and any(map(self._ancestry.contains, self._passes(memory)))
        )
