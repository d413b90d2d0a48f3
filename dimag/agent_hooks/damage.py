"""What an agent's work has broken: nothing that was broken before it, or that it only pulled."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dimag.agent_hooks.beginning import Beginning, Work, work_since
from dimag.git.snapshot import CommitSnapshot
from dimag.git.worktree import UnstagedSnapshot
from dimag.model.evidence import Result
from dimag.model.memory import Memory
from dimag.model.values import Oid
from dimag.session import Session
from dimag.verify.scope import may_break, near

if TYPE_CHECKING:
    from dimag.instructions.lint import LintFinding
    from dimag.verify.check_change import Affected


_LATEST_COMMITS = 3


def by_an_edit(
    session: Session, paths: Sequence[str], began: Beginning
) -> tuple[list[Memory], list["Affected"]]:
    """The memories that these files could break, and those that are broken."""
    from dimag.verify.engine import verify

    ids = near(session, paths, edited=True)
    known = session.index.all() if ids is None else session.index.with_ids(ids)
    memories = [it for it in known if may_break(it, paths) and not (it.refuted or it.forgotten)]
    if not memories:
        return [], []
    budget = session.repo.config.seconds("dimag.hookBudget", 5)
    checked = verify(session, memories, budget=budget).memories
    failing = [it.memory for it in checked if any(o.result is Result.FAIL for _, o in it.outcomes)]
    if not failing:
        return memories, []
    return memories, broken_memories(session, began, work_since(session, began), failing)


def by_its_work(session: Session, began: Beginning, work: Work) -> list["Affected"]:
    from dimag.git.changes import changed_paths

    now = UnstagedSnapshot(session.repo)
    paths = changed_paths(work.baselines[0], now)
    memories = [
        it
        for it in session.index.all()
        if it.written >= int(began.at)
        or any(piece.is_command or piece.traits.judges_change for piece in it.evidence)
        or may_break(it, paths)
    ]
    return broken_memories(session, began, work, memories, now) if memories else []


def broken_memories(
    session: Session,
    began: Beginning,
    work: Work,
    memories: Sequence[Memory],
    whole: UnstagedSnapshot | None = None,
) -> list["Affected"]:
    """Only of the `whole` of a change can it be said that it lacks something."""
    from dimag.verify.check_change import effect_on

    now, passing = (
        whole or UnstagedSnapshot(session.repo),
        dict.fromkeys(began.passing, Result.PASS),
    )

    def broken_since(commit: Oid | None, suspects: Sequence[Memory]) -> list["Affected"]:
        if not suspects:
            return []
        before, is_whole = CommitSnapshot(session.repo, commit), whole is not None
        return effect_on(session, suspects, before, now, whole=is_whole, verdicts=passing).broken

    found = broken_since(work.baselines[0], memories)
    for other in work.baselines[1:]:
        found = broken_since(other, [it.memory for it in found])
    # One that was written meanwhile may be about code that the agent has added.
    for commit in work.commits[: -_LATEST_COMMITS - 1 : -1]:
        known = {it.memory.id for it in found}
        new = [it for it in memories if it.written >= int(began.at) and it.id not in known]
        found += [it for it in broken_since(commit, new) if not _judges_change(it)]
    return found


def broken_lines(session: Session, work: Work) -> list["LintFinding"]:
    from dimag.instructions.lint import broken_since
    from dimag.markdown import files

    sources = files.read_usual(session.repo, session.warn)
    points = [it for it in work.baselines if it]
    return broken_since(session, sources, points) if sources and points else []


def _judges_change(item: "Affected") -> bool:
    return any(piece.traits.judges_change for piece, _ in item.outcomes)
