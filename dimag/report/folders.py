"""The folders of the repository, by the claims about them and by how often they change."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from dimag.git import changes
from dimag.git.snapshot import Snapshot
from dimag.model.file_roles import is_vendored
from dimag.model.paths import ROOT, with_their_folders
from dimag.report.claims import Claim
from dimag.report.health import COUNTED, Counts, counts

RECENT_COMMITS = 300
_MOST_KNOWN, _MOST_BARE = 24, 8
_BUSY_FROM = 3
_SPLIT_FROM = 1 / 6
"""The share of the claims or of the commits at which a folder's own folders are shown too."""


class Folder(NamedTuple):
    path: str
    counts: Counts
    commits: int

    @property
    def claims(self) -> int:
        return sum(self.counts.values())


def place(claims: Sequence[Claim], code: Snapshot) -> None:
    """Tell each claim its folders, with those above. One that names none is about the root."""

    @cache
    def folders_of(path: str) -> set[str]:
        path = posixpath.normpath(path)
        while path != ROOT and (code.has_file(path) or not code.tracks(path)):
            path = posixpath.dirname(path.lstrip("/")) or ROOT
        return _below_the_root([path])

    for claim in claims:
        claim.folders = sorted(set[str]().union(*map(folders_of, claim.paths))) or [ROOT]


def folder_map(claims: Sequence[Claim], code: Snapshot) -> list[Folder]:
    """Those with the most at stake, and the busiest of those that no claim is about."""
    healths = defaultdict(list)
    for claim in (it for it in claims if it.health in COUNTED):
        for folder in claim.folders:
            healths[folder].append(claim.health)
    commits = _commits(code)
    most = max(commits.values(), default=0)

    def is_shown(path: str) -> bool:
        above = posixpath.dirname(path)
        return not above or (
            len(healths.get(above, ())) > _SPLIT_FROM * len(claims)
            or commits[above] > _SPLIT_FROM * most
        )

    found = [
        Folder(path, counts(healths.get(path, ())), commits[path])
        for path in sorted({*healths, *commits})
        if is_shown(path)
    ]
    known = sorted(
        (it for it in found if it.claims),
        key=lambda it: (
            not any(n for health, n in it.counts.items() if health.is_false),
            -it.claims,
        ),
    )
    bare = {it.path: it for it in found if not it.claims and it.commits >= _BUSY_FROM}
    bare = {path: it for path, it in bare.items() if posixpath.dirname(path) not in bare}
    busiest = sorted(bare.values(), key=lambda it: -it.commits)
    return sorted(known[:_MOST_KNOWN], key=lambda it: -it.claims) + busiest[:_MOST_BARE]


def _commits(code: Snapshot) -> Counter[str]:
    """For each folder that is still there, how many of the recent ones changed it."""
    repo, touched = code.repo, defaultdict(set)
    if not repo.head:
        return Counter()
    # A partial clone that lacks the trees would fetch them one commit at a time.
    for edit in changes.latest_file_edits(repo, repo.head, RECENT_COMMITS, offline=True):
        if not is_vendored(edit.path):
            touched[edit.commit].add(posixpath.dirname(edit.path) or ROOT)
    found = Counter(it for paths in touched.values() for it in _below_the_root(paths))
    return Counter({path: number for path, number in found.items() if code.tracks(path)})


def _below_the_root(folders: Iterable[str]) -> set[str]:
    return with_their_folders(folders) - {ROOT}
