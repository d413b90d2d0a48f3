"""`dim audit`: the memories whose evidence would pass whether or not they are true."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from dimag.evidence import registry, renames
from dimag.evidence.globbed import blind_spots
from dimag.git import changes
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.model.memory import Basis, Memory
from dimag.model.paths import ROOT
from dimag.model.text import count, memories
from dimag.model.traits import Tier
from dimag.model.values import MemoryId
from dimag.session import Session
from dimag.verify.counters import CounterExample, Trial, trial
from dimag.verify.fallibility import forbids, matches_anything, passing_on_nothing

_RECENT_COMMITS, _OFTEN = 200, 5


class Flaw(StrEnum):
    """The gravest first."""

    CANNOT_FAIL = "cannot-fail"
    COUNTER_MISSED = "counter-missed"
    MATCHES_NOTHING = "matches-nothing"
    NO_COUNTER = "no-counter"
    BUSY_FILE = "busy-file"
    UNTRIED = "untried"
    NO_EVIDENCE = "no-evidence"
    ONLY_MENTIONS = "only-mentions"


class Weakness(NamedTuple):
    flaw: Flaw
    reason: str
    next_step: str
    evidence: Evidence | None = None


class UncheckedLine(NamedTuple):
    """A statement of an instruction file that is no memory yet."""

    file: str
    line: int
    text: str
    details: int
    """How many of its details lint checks."""
    is_false: bool
    """Lint finds it wrong already, so it needs mending before it gets evidence."""


class Audit(NamedTuple):
    weak: list[tuple[Memory, list[Weakness]]]
    sound: int
    lines: Sequence[UncheckedLine] = ()
    places: Mapping[MemoryId, str] = {}
    """Where the weak memories that were imported stand in their files."""
    proposed: Collection[MemoryId] = ()
    """Those for which an update awaits review."""

    @property
    def verdict(self) -> str:
        total = len(self.weak) + self.sound
        if not total:
            return "" if self.lines else "Nothing to audit."
        return f"{memories(total)}: {len(self.weak)} weak, {self.sound} sound."


def audit(session: Session) -> Audit:
    applying = (it.memory for it in session.assess(session.index.all()) if it.applies)
    in_force = [session.in_force(it) for it in applying if not it.refuted]
    auditor = _Auditor(session, in_force)
    found = [(memory, list(auditor.weaknesses(memory))) for memory in in_force]
    weak = [pair for pair in found if pair[1]]
    weak.sort(key=lambda pair: min(list(Flaw).index(it.flaw) for it in pair[1]))
    return Audit(weak, len(found) - len(weak))


class _Auditor:
    def __init__(self, session: Session, audited: Sequence[Memory]) -> None:
        self._session = session
        pieces = {it.digest: it for memory in audited for it in _checks(memory)}
        self._refusals = {
            key: refusal
            for key, it in pieces.items()
            if it.is_command and (refusal := session.context.gate.refusal(it, session.repo.root))
        }
        asserting = [
            it
            for key, it in pieces.items()
            if not (it.is_rule or forbids(it, session.context) or key in self._refusals)
        ]
        self._passing_on_nothing = passing_on_nothing(asserting, session)

    def weaknesses(self, memory: Memory) -> Iterator[Weakness]:
        update, pieces = f"dim update {memory.short_id}", _checks(memory)
        if not pieces:
            yield _without_checks(memory, f"Test the claim with `{update} -e TYPE:payload`.")
            return
        proven: list[Evidence] = []
        for written in memory.counters:
            caught_by, weakness = self._tried(written, pieces, update)
            proven += caught_by
            yield from filter(None, [weakness])
        for piece in pieces:
            replace = f"{update} --remove-evidence {self._number(memory, piece)} -e"
            yield from self._of_piece(piece, update, replace, is_proven=piece in proven)
        unproven = [it for it in pieces if forbids(it, self._session.context) and it not in proven]
        # An example that is not caught has been reported, and may have been meant for these.
        for piece in unproven if proven or not memory.counters else ():
            step = f"Show that it can fail with `{update} --counter 'FILE :: TEXT'`."
            yield Weakness(
                Flaw.NO_COUNTER, "it forbids something, and has no counter-example", step, piece
            )

    def _tried(
        self, written: str, pieces: Sequence[Evidence], update: str
    ) -> tuple[list[Evidence], Weakness | None]:
        step = f"Mend the evidence, or give a new example with `{update} --counter`."
        try:
            found = trial(CounterExample.parse(written), pieces, self._session)
        except DimError as error:
            found = Trial([], [error.message], is_untried=False)
        caught_by, doubts, is_untried = found
        if caught_by or any(it.digest in self._refusals for it in pieces):
            return caught_by, None
        if is_untried:
            reason = f"its counter-example, {written}, could not be tried: {doubts[0]}"
            step = f"Read it, and give it again with `{update} --counter`."
            return [], Weakness(Flaw.UNTRIED, reason, step)
        reason = "; ".join([f"it no longer catches its counter-example, {written}", *doubts[:1]])
        return [], Weakness(Flaw.COUNTER_MISSED, reason, step)

    def _of_piece(
        self, piece: Evidence, update: str, replace: str, *, is_proven: bool
    ) -> Iterator[Weakness]:
        context = self._session.context
        mend = f"Replace it with `{replace} TYPE:payload`."
        if refusal := self._refusals.get(piece.digest):
            why, _, step = refusal.value.partition(" — ")
            reason = f"its command could not be tried: {why}"
            yield Weakness(Flaw.UNTRIED, reason, f"{step[:1].upper()}{step[1:]}.", piece)
        elif not forbids(piece, context) and matches_anything(piece, context):
            reason = "it cannot fail: its regex matches an empty file"
            yield Weakness(Flaw.CANNOT_FAIL, reason, mend, piece)
        elif piece.digest in self._passing_on_nothing and not is_proven:
            reason = "it cannot fail: it passes with its inputs emptied, and with them removed"
            mend += f" If it forbids something, use `{update} --counter`." * piece.is_command
            yield Weakness(Flaw.CANNOT_FAIL, reason, mend, piece)
        if piece.traits.judges_change:
            for gone in self._unmatched(piece):
                step = (
                    f"Follow a rename with `{update} --reanchor`, or use `{replace} TYPE:payload`."
                )
                yield Weakness(Flaw.MATCHES_NOTHING, f"a side matches nothing: {gone}", step, piece)
        for path in registry.paths(piece) if piece.traits.names_commit else ():
            if (times := self._recent_changes[path]) >= _OFTEN:
                reason = f"it anchors all of {path}, which changes often: "
                reason += f"{count(times, 'time')} in the last {_RECENT_COMMITS} commits"
                step = f"Anchor the part that matters with `{replace} CODE_REF:path::Name`."
                yield Weakness(Flaw.BUSY_FILE, reason, step, piece)

    def _number(self, memory: Memory, piece: Evidence) -> int:
        """As `dim show` has it, among the pieces that do not count here too."""
        return self._session.index.find(memory.id).evidence.index(piece) + 1

    def _unmatched(self, piece: Evidence) -> list[str]:
        try:
            gone = blind_spots(tuple(registry.paths(piece)), self._session.context)
        except DimError as error:
            return [error.message]
        return [renames.describe(it) for it in gone]

    @cached_property
    def _recent_changes(self) -> Counter[str]:
        """For each file and folder, the number of recent commits that changed it."""
        repo, touched = self._session.repo, set()
        if repo.head:
            start = repo.resolve(f"{repo.head}~{_RECENT_COMMITS}")
            for commit, path, *_ in changes.file_edits_since(repo, [start], repo.head):
                while path:
                    touched.add((commit, path))
                    path = path.rpartition("/")[0]
                touched.add((commit, ROOT))
        return Counter(path for _, path in touched)


def _checks(memory: Memory) -> list[Evidence]:
    return [it for it in memory.chosen_evidence if it.tier is not Tier.NONE or it.is_rule]


def _without_checks(memory: Memory, step: str) -> Weakness:
    if any(map(memory.is_derived, memory.evidence)):
        reason = "its evidence is only mentions: the details match, whatever the claim says"
        return Weakness(Flaw.ONLY_MENTIONS, reason, step)
    is_attested = memory.basis is Basis.CLAIM
    reason = "it has no evidence" + " but someone's word" * is_attested
    return Weakness(Flaw.NO_EVIDENCE, reason, step)
