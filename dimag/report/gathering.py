"""Everything that the report shows, found out once."""

from collections.abc import Sequence
from typing import NamedTuple

from dimag.git import changes
from dimag.git.changes import Commit
from dimag.model.evidence import Result, Skip
from dimag.model.text import count
from dimag.report import folders, margins
from dimag.report.claims import Claim, claims_of
from dimag.report.culprits import blame
from dimag.report.folders import Folder
from dimag.report.health import Counts, counts
from dimag.report.margins import MarkedFile
from dimag.report.statements import LintedFile
from dimag.report.stories import Story, stories_of
from dimag.report.trend import TrendPoint, trend
from dimag.session import Session
from dimag.store.refs import MEMORIES
from dimag.verify.preview import preview
from dimag.verify.report import Checked


class Contents(NamedTuple):
    name: str
    branch: str
    head: Commit | None
    is_edited: bool
    at: float
    claims: list[Claim]
    attention: list[Claim]
    files: list[MarkedFile]
    folders: list[Folder]
    trend: list[TrendPoint]
    stories: dict[str, Story]
    notes: list[str]
    """What could not be known."""

    @property
    def counts(self) -> Counts:
        return counts(it.health for it in self.claims)


def gather(
    session: Session,
    files: Sequence[LintedFile],
    notes: Sequence[str],
    *,
    deep: bool,
    with_output: bool,
) -> Contents:
    repo = session.repo
    every = session.index.all(forgotten=True) if MEMORIES in repo.refs else []
    memories = [it for it in every if not it.forgotten]
    checked = preview(session, memories, deep=deep) if memories else []
    claims = claims_of(checked, files, with_output=with_output)
    folders.place(claims, session.work_tree)
    attention = [it for it in claims if it.problems]
    attention.sort(key=lambda it: margins.WORST_FIRST.index(it.mark))
    stories = stories_of(session, every)
    blame(session, attention, stories, with_output=with_output)
    if memories and session.context.ancestry.is_cut_off:
        notes = [*notes, "the chart misses failures that are older than this shallow clone"]
    return Contents(
        repo.root.name,
        session.checkout.branches.current,
        changes.describe(repo, repo.head) if repo.head else None,
        bool(session.work_tree.edits),
        session.now,
        claims,
        attention,
        [*margins.marked(files, claims)],
        folders.folder_map(claims, session.work_tree),
        trend(session, claims, stories),
        stories,
        [*notes, *_gaps(checked)],
    )


def _gaps(checked: Sequence[Checked]) -> list[str]:
    gaps = [it.skip or it.result for item in checked for _, it in item.outcomes]
    remedies: dict[Skip | Result, str] = {
        Skip.UNAPPROVED: "not allowed to run here; see `dim verify --trust`",
        Skip.DEEP: "too slow to run unasked; add `--deep`",
        Result.UNKNOWN: "without a verdict; `dim verify` says why",
    }
    return [
        f"{count(number, 'piece of evidence was', 'pieces of evidence were')} {remedy}"
        for gap, remedy in remedies.items()
        if (number := gaps.count(gap))
    ]
