"""Whether a memory can be left alone until something changes, and what would have to change.

That is more than its checks read: it is all that its status rests on.
"""

import posixpath
from collections.abc import Iterator

from dimag.model import lifecycle
from dimag.model.check_state import CheckState
from dimag.model.errors import UnreadableError
from dimag.model.evidence import HEAD, Evidence, Input, Outcome, Result, Skip
from dimag.model.memory import Basis, Kind, Memory, Staleness, Status
from dimag.model.paths import ROOT, fixed_part, included
from dimag.model.traits import Tier
from dimag.model.values import DAY, Oid
from dimag.session import Session
from dimag.store.check_store import state_key
from dimag.store.watchlist import Dormant, Watched
from dimag.verify.fingerprints import Fingerprints
from dimag.verify.report import Checked
from dimag.verify.reuse import Reuse
from dimag.verify.scope import subjects

COMMITS, LEDGER = "/commits", "/ledger"
"""Places that are no paths: for inputs that change only with HEAD, or with the ledger."""


class _RestlessError(Exception):
    """Something that it rests on cannot be watched."""


class Facts:
    """Fingerprints of what checks read, and of what else a status rests on."""

    def __init__(self, session: Session, at_rest_since: int | None = None) -> None:
        self._session = session
        self.files = Fingerprints(session.work_tree, at_rest_since)

    def of(self, kind: str, name: str) -> str | None:
        """Those that only wake a memory by ceasing to be true are None unless they are."""
        match kind:
            case "ancestor":
                return "yes" if self._session.context.ancestry.contains(Oid(name)) else None
            case "edited":
                return "yes" if self._session.work_tree.edits else None
            case "deep runs":
                return self.files.of_file(str(self._session.checks.deep_file))
            case "approval":
                return self._session.context.gate.answer_on_record(*name.split(":", 1))
        return self.files.of(kind, name)


class Dormancy:
    def __init__(self, session: Session, reuse: Reuse, *, tells: bool) -> None:
        """A run that `tells` has announced the commands that await approval."""
        self._session = session
        self._reuse = reuse
        self._tells = tells
        self._facts = Facts(session, session.opened_ns)
        self._watched: dict[tuple[str, str, str | None], Watched] = {}

    def of(self, item: Checked, state: CheckState) -> Dormant | None:
        """Given what a run has just found. None if it has to be looked at every time."""
        memory, after, outcomes = item.memory, item.after, [it for _, it in item.outcomes]
        try:
            inputs = {*self._of_its_place(item), *self._of_its_state(state), *self._of_checks(item)}
            judged = self._session.in_force(memory)
            passes = after.status is Status.VERIFIED and lifecycle.cheaply_passes(judged, state)
            until = None if passes else self._until(item, state)
        except (_RestlessError, UnreadableError):
            return None
        is_skipped = any(piece.is_command and it.skip for piece, it in item.outcomes)
        return Dormant(
            state=state_key(memory),
            until=until,
            passes=passes,
            gains=judged.basis is Basis.CLAIM,
            is_stale=after.status is Status.STALE,
            has_gaps=any(map(_is_gap, outcomes)),
            is_untold=is_skipped and not self._tells,
            is_general=not (memory.paths or memory.symbols or memory.refuted),
            urgency=_urgency(item),
            size=len(memory.claim),
            inputs=inputs,
            subjects=subjects(memory),
        )

    def _of_its_place(self, item: Checked) -> Iterator[Watched]:
        """Which revision this checkout sees, and whether that applies."""
        memory, origin = item.memory, item.memory.provenance
        is_ahead = self._session.dated(memory) is not memory
        if origin.is_held or item.presence.elsewhere or is_ahead:
            raise _RestlessError
        yield from (self._watch("ancestor", it) for it in origin.landings)
        if item.after.status is Status.STALE and not origin.is_native:
            joined = filter(self._session.context.ancestry.contains, origin.joined)
            yield self._watch("ancestor", next(joined, ""))
        if memory.origin:
            from dimag.presence.rule_files import inputs

            yield from (self._watch(*it) for it in inputs(memory, item.presence))

    def _of_its_state(self, state: CheckState) -> Iterator[Watched]:
        """That its verdicts count for this code."""
        if any(len({it.verdict for it in its}) > 1 for its in state.deep_verdicts.values()):
            raise _RestlessError
        for group in (state.readings.values(), *state.deep_verdicts.values()):
            for known in group:
                if known.edits or known.elsewhere:
                    raise _RestlessError
                if known.commit:
                    yield self._watch("ancestor", known.commit)
                if known.is_dirty:  # On a clean tree it is news for the shared history.
                    yield self._watch("edited", "")

    def _of_checks(self, item: Checked) -> Iterator[Watched]:
        for piece, outcome in item.outcomes:
            if piece.tier is Tier.NONE or outcome.skip is Skip.NEVER_RUN:
                continue
            if piece.tier is Tier.DEEP:  # One may have ended since the state was read.
                yield self._watch("deep runs", "")
            if piece.is_command:
                yield (approval := self._watch("approval", str(piece)))
                if piece.tier is Tier.DEEP or _is_refused(outcome, approval):
                    continue
            yield from self._read_by(piece)

    def _read_by(self, piece: Evidence) -> list[Watched]:
        if (inputs := self._reuse.inputs_of(piece)) is None:
            raise _RestlessError
        return [self._watch(*it) for it in inputs]

    def _until(self, item: Checked, state: CheckState) -> float | None:
        """What is VERIFIED without being checked ages, so it is looked at again within a day."""
        if item.after.status is not Status.VERIFIED or item.memory.pinned:
            return None
        then, judged = self._session.now + DAY, self._session.in_force(item.memory)
        if lifecycle.assess(judged, state, then).status is not Status.VERIFIED:
            raise _RestlessError
        return then

    def _watch(self, kind: str, name: str, known: str | None = None) -> Watched:
        if (key := (kind, name, known)) not in self._watched:
            if not (fingerprint := known or self._facts.of(kind, name)):
                raise _RestlessError
            item = Input(kind, name)
            self._watched[key] = Watched(item, fingerprint, self._place(item))
        return self._watched[key]

    def _place(self, item: Input) -> str:
        work_tree = self._session.work_tree
        match item:
            case "approval", _:
                return LEDGER
            case "ancestor", _:
                return COMMITS
            case "file", path if work_tree.has_file(path) and work_tree.under(path)[path].is_file:
                return path
            case "content", globs:
                tops = [fixed_part(glob) for glob in included(globs.split("\0"))]
                if all(map(work_tree.tracks, tops)):
                    return ROOT if ROOT in tops else posixpath.commonpath(tops) or ROOT
        return COMMITS if item == HEAD else ""


def _is_refused(outcome: Outcome, approval: Watched) -> bool:
    return outcome.skip is Skip.UNAPPROVED and approval.fingerprint != "approved"


def _is_gap(outcome: Outcome) -> bool:
    return outcome.result is Result.UNKNOWN or outcome.skip is Skip.UNAPPROVED


def _urgency(item: Checked) -> int | None:
    memory: Memory = item.memory
    is_stale = item.after.status is Status.STALE
    if not item.presence.applies or (memory.is_bare_outline(item.presence) and not is_stale):
        return None
    if memory.kind is Kind.GUARDRAIL or item.after.cause is Staleness.VIOLATED or memory.pinned:
        return 0
    return 1 + lifecycle.trust_rank(memory, item.after.status)
