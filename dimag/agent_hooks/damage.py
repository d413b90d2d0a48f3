"""What an agent's work has broken: nothing that was broken before it, or that it only pulled."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dimag.evidence import registry
from dimag.git.snapshot import CommitSnapshot
from dimag.git.worktree import UnstagedSnapshot
from dimag.model.evidence import Evidence, Result
from dimag.model.memory import Memory
from dimag.model.paths import matcher
from dimag.model.values import Oid
from dimag.session import Session

if TYPE_CHECKING:
    from dimag.instructions.lint import LintFinding
    from dimag.verify.check_change import Affected


class Beginning(NamedTuple):
    """How a work tree was when the agent came to it."""

    code: Oid | None
    head: Oid | None
    at: float


def by_an_edit(
    session: Session, paths: Sequence[str], began: Beginning
) -> tuple[list[Memory], list["Affected"]]:
    """The memories that these files could break, and those that are broken."""
    from dimag.verify.engine import verify

    memories = [it for it in session.index.all() if _may_break(it, paths) and not it.refuted]
    if not memories:
        return [], []
    suspects = memories
    if all(map(session.work_tree.tracks, paths)):
        budget = session.repo.config.seconds("dimag.hookBudget", 5)
        checked = verify(session, memories, budget=budget, cut_short=True).memories
        suspects = [
            it.memory for it in checked if any(o.result is Result.FAIL for _, o in it.outcomes)
        ]
    found = broken_memories(session, began, suspects, whole=False) if suspects else []
    return memories, found


def broken_memories(
    session: Session, began: Beginning, memories: Sequence[Memory], *, whole: bool
) -> list["Affected"]:
    """Only of a `whole` change can it be said that it lacks something."""
    from dimag.verify.check_change import effect_on

    now, found = UnstagedSnapshot(session.repo), []
    for before in _starting_points(session, began):
        report = effect_on(
            session, memories, CommitSnapshot(session.repo, before), now, whole=whole
        )
        found = report.broken
        if not (memories := [it.memory for it in found]):
            break
    return found


def broken_lines(session: Session, began: Beginning) -> list["LintFinding"]:
    from dimag.instructions.lint import broken_since
    from dimag.markdown import files

    sources = files.read_usual(session.repo, session.warn)
    points = [it for it in _starting_points(session, began) if it]
    return broken_since(session, sources, points) if sources and points else []


def _starting_points(session: Session, began: Beginning) -> list[Oid | None]:
    """The code that it began with, and the commits of others that it has come to stand on."""
    from dimag.git import changes

    repo, probe = session.repo, session.checkout.probe
    code = began.code if began.code and probe.has(began.code) else began.head
    session.foreign_code.copies |= {code} if code and code != began.head else set()
    if not repo.head or repo.head == began.head:
        return [code]
    made = session.checkout.branches.own_commits
    own = {it.id for it in made if it.at >= int(began.at)}
    since = changes.with_parents(repo, repo.head, *filter(None, [began.head]))
    parents = {commit.id: its for commit, its in since if commit.id in own}
    below = {repo.head, *(it for its in parents.values() for it in its)} - parents.keys()
    return [*sorted(below - {began.head}), code]


def _may_break(memory: Memory, paths: Sequence[str]) -> bool:
    def touches(globs: Sequence[str]) -> bool:
        return any(matcher(glob)(path) for glob in globs for path in paths)

    def reads(piece: Evidence) -> bool:
        # Most evidence names its paths, and telling so takes no import of its type.
        if named := [it for it in piece.traits.reads(piece.payload) if it[:1] != "!"]:
            return touches(named)
        if piece.is_command:
            return touches(registry.paths(piece) or memory.paths or ["."])
        return True

    return any(piece.runs_in(deep=False) and reads(piece) for piece in memory.evidence)
