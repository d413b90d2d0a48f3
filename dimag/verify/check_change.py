"""`dim check`: would this change make a memory stale?"""

import posixpath
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dimag.evidence import registry
from dimag.git import changes
from dimag.git.snapshot import CommitSnapshot, Snapshot, StagedSnapshot
from dimag.git.worktree import UnstagedSnapshot
from dimag.model import text
from dimag.model.evidence import Evidence, Outcome, Result
from dimag.model.imported import Presence
from dimag.model.memory import Kind, Memory, Staleness
from dimag.model.paths import is_under
from dimag.model.values import short
from dimag.session import Assessed, Session
from dimag.verify.comparison import Sides, effects_of
from dimag.verify.scope import ScopeMatcher

if TYPE_CHECKING:
    from dimag.model.deeds import MemoryChange
    from dimag.store.journal import TeamChange


class Affected(NamedTuple):
    memory: Memory
    outcomes: list[tuple[Evidence, Outcome]]
    presence: Presence = Presence()

    @property
    def cause(self) -> Staleness | None:
        failing = [piece for piece, outcome in self.outcomes if outcome.result is Result.FAIL]
        return self.memory.cause(failing) if failing else None


class ChangeReport(NamedTuple):
    base: str | None
    paths: list[str]
    broken: list[Affected]
    """Evidence that fails with the change and did not without it, or has new violations."""
    already_stale: list[Affected]
    unchecked: list[Affected]
    reminders: list[Assessed]
    """The guardrails and failed approaches whose scope the change touches, nearest first."""
    memories: Sequence["MemoryChange"] = ()
    """With a base: what the branch does to the memories themselves."""
    purges: Sequence["TeamChange"] = ()

    @property
    def verdict(self) -> str:
        if not self.paths:
            return "There is no change to check. Stage one, or name a branch's base with --base."
        stale = text.memories(len(self.broken)) if self.broken else "no memory"
        line = f"This change ({text.count(len(self.paths), 'file')}) makes {stale} stale."
        if self.already_stale:
            line += f" {len(self.already_stale)} failed before it too."
        if self.unchecked:
            line += f" {len(self.unchecked)} could not be checked."
        if self.purges:
            ids = ", ".join(short(it.purged) for it in self.purges)
            line += f" Purged since it began, with the record of earlier edits: {ids}."
        return line

    def exit_code(self, *, strict: bool = False) -> int:
        return 2 if self.broken else 3 if strict and self.unchecked else 0


def check_change(session: Session, base: str | None, *, deep: bool, unstaged: bool) -> ChangeReport:
    before, after = _sides(session, base, unstaged=unstaged)
    memories = session.index.all()
    report = effect_on(session, memories, before, after, deep=deep)
    report = report._replace(reminders=_reminders(session, memories, report.paths, after))
    if base is None or not (fork := before.commit):
        return report
    from dimag.verify.branch_changes import memory_changes, purges

    return report._replace(memories=memory_changes(session, fork), purges=purges(session, fork))


def effect_on(
    session: Session,
    memories: Sequence[Memory],
    before: Snapshot,
    after: Snapshot,
    *,
    deep: bool = False,
    whole: bool = True,
    verdicts: Mapping[str, Result] = {},
) -> ChangeReport:
    """Evidence that judges a change as such counts only if this is the `whole` of it.

    `verdicts` are from before the change, by digest, where the recorded ones may be from after it.
    """
    paths = changes.changed_paths(before.commit, after)
    memories = [it for it in memories if not it.refuted and session.presence(it).applies]
    # What has not landed here cannot go stale here.
    evidence = {
        it.id: ()
        if it.provenance.is_guest and session.elsewhere(it)
        else session.in_force(it).evidence
        for it in memories
    }
    due = {
        piece.digest: piece
        for pieces in evidence.values()
        for piece in pieces
        if piece.runs_in(deep=deep) or (whole and piece.traits.judges_change)
    }
    pieces = [e for e in due.values() if paths and not _is_untouched(e, paths, after, session)]

    def last_verdicts() -> dict[str, Result | None]:
        states = session.states(memories).values()
        recorded = {key: it.verdict for state in states for key, it in state.readings.items()}
        return {**recorded, **verdicts}

    effects = effects_of(Sides(before, after, paths), pieces, session, last_verdicts)

    def affected(outcomes: dict[str, Outcome]) -> list[Affected]:
        return [
            Affected(memory, own, session.presence(memory))
            for memory in memories
            if (
                own := [
                    (e, outcomes[e.digest]) for e in evidence[memory.id] if e.digest in outcomes
                ]
            )
        ]

    def of_this_line(failing: list[Affected]) -> list[Affected]:
        return [it for it in failing if not session.elsewhere(session.in_force(it.memory))]

    return ChangeReport(
        before.commit,
        paths,
        of_this_line(affected(effects.broken)),
        of_this_line(affected(effects.old)),
        affected(effects.unchecked),
        [],
    )


def _reminders(
    session: Session, memories: Sequence[Memory], paths: list[str], after: Snapshot
) -> list[Assessed]:
    scope, kinds = ScopeMatcher(paths, after), (Kind.GUARDRAIL, Kind.FAILED_APPROACH)
    warnings = (it for it in memories if paths and it.kind in kinds and not it.refuted)
    in_scope = [(close, it) for it in warnings if (close := scope.closeness(it)) is not None]
    in_scope.sort(key=lambda pair: (pair[1].kind is not Kind.GUARDRAIL, -pair[0]))
    return [item for item in session.assess([it for _, it in in_scope]) if item.applies]


def _is_untouched(piece: Evidence, paths: list[str], after: Snapshot, session: Session) -> bool:
    """An approved command that reads none of the changed files need not run."""
    context = session.context
    approved = piece.is_command and context.gate.approves_alone(piece)
    inputs = registry.type_named(piece.type).command_inputs(piece, context) if approved else None
    if inputs is None:
        return False
    read = [posixpath.normpath(item.path) for item in inputs if item.kind != "program"]
    return all(
        # A path that git does not list may lie behind a symlink.
        after.tracks(top)
        and all(entry.is_file for entry in after.under(top).values())
        and not any(is_under(path, top) for path in paths)
        for top in read
    )


def _sides(session: Session, base: str | None, *, unstaged: bool) -> tuple[Snapshot, Snapshot]:
    repo = session.repo
    start = repo.head if base is None else changes.fork_point(repo, base)
    after = StagedSnapshot(repo) if base is None else CommitSnapshot(repo, repo.head)
    return CommitSnapshot(repo, start), UnstagedSnapshot(repo) if unstaged else after
