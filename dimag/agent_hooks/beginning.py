"""What an agent's work is compared with: the code that it found, and what others have added."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from dimag.git.program import GitError
from dimag.model.evidence import Result
from dimag.model.values import Oid
from dimag.session import Session
from dimag.store.refs import MEMORIES


class Beginning(NamedTuple):
    """How a work tree was when the agent came to it."""

    code: Oid | None
    head: Oid | None
    at: float
    passing: Sequence[str] = ()
    """The digests of the commands that had passed, since some can run in no copy of the code."""


class Work(NamedTuple):
    commits: list[Oid]
    """Those that the agent has made, from its last merge on."""
    baselines: list[Oid | None]
    """The code without its work. There are several where two sides changed the same file."""


def beginning(session: Session, but: Sequence[str]) -> Beginning:
    """The work tree now, less the files that have just been edited."""
    from dimag.git.keepsake import commit_of_work_tree

    code = session.repo.head
    with suppress(GitError, OSError):
        code = commit_of_work_tree(session.repo, but)
    memories = session.index.all() if MEMORIES in session.repo.refs else []
    with_commands = [it for it in memories if any(piece.is_command for piece in it.evidence)]
    states = session.states(with_commands).values() if with_commands else ()
    passing = [key for it in states for key, at in it.readings.items() if at.verdict is Result.PASS]
    return Beginning(code, session.repo.head, session.now, passing)


def work_since(session: Session, began: Beginning) -> Work:
    repo = session.repo
    code = began.code if began.code and session.checkout.probe.has(began.code) else began.head
    commits, below, baselines = list[Oid](), set[Oid](), [code]
    if repo.head and repo.head != began.head:
        commits, below = _own_commits(session, repo.head, began)
    if below - {began.head}:
        uncommitted = [(began.head, code)] if code and code != began.head else []
        baselines = _combined(session, sorted(below), uncommitted)
        # An amend or a reset takes away commits that it found, and keeps their code.
        if began.head and all(session.lineage.is_ancestor(it, began.head) for it in below):
            baselines.append(code)
    session.foreign_code.copies |= {it for it in baselines if it and it not in {began.head, *below}}
    return Work(commits, baselines)


def _own_commits(session: Session, head: Oid, began: Beginning) -> tuple[list[Oid], set[Oid]]:
    """Also the commits that they stand on."""
    from dimag.git import changes

    start = int(began.at)
    made = {it.id: it for it in session.checkout.branches.own_commits if it.at >= start}
    parents = {
        commit.id: its
        for commit, its in changes.with_parents(session.repo, head, *filter(None, [began.head]))
        if commit.id in made and not (made[commit.id].is_replayed and commit.at < start)
    }
    commits = list(parents)
    last_merge = max((at for at, it in enumerate(commits) if len(parents[it]) > 1), default=0)
    return commits[last_merge:], {
        head,
        *(it for its in parents.values() for it in its),
    } - parents.keys()


def _combined(
    session: Session, bases: Sequence[Oid], uncommitted: Sequence[tuple[Oid | None, Oid]]
) -> list[Oid | None]:
    """Their merge, by whole files. Each side has the last word in one of the results."""
    from dimag.git import changes, trees
    from dimag.git.keepsake import overlaid

    repo, found = session.repo, dict[Oid | None, Oid | None]()
    fork = changes.oldest(repo, bases)
    sides = [*((fork, it) for it in bases), *uncommitted]
    if len(bases) == 1 and uncommitted and (head := uncommitted[0][0]):
        sides[0] = head, bases[0]
    for last in sides:
        commit = overlaid(repo, bases, [*sides, last])
        found.setdefault(trees.tree_of(repo.objects, commit), commit)
    return list(found.values())
