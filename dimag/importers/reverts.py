"""`dim mine`: each revert in the history is an approach that failed."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from dimag.edit.draft import Draft
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.changes import Commit
from dimag.model.memory import Kind, Memory
from dimag.model.values import Oid, digest, format_time, short
from dimag.review.proposing import propose
from dimag.session import Session

SOURCE = "mine:revert"

_REVERTS = re.compile(r"This reverts\s+commit\s+([0-9a-f]{7,64})\b", re.I)
_QUOTED = re.compile(r'(?:\w+(?:\([^)]*\))?: )?(revert|reapply|reland):? +"(.*)"(.*)', re.I)
_PULL_NUMBER = re.compile(r"\s*\([#!]\d+\)$")
_BOILERPLATE = re.compile(
    r"This reverts\s+commit\s+[0-9a-f]+(?:,\s+reversing\s+changes\s+made\s+to\s+[0-9a-f]+)?[.,]?"
    r"|^Reverts \S*[#!]\d+\.?|^(?:\* )?Revert \".*|^[\w-]+-(?:by|id|on):.*|^[>#].*|^-{3,}$"
    r"|\(cherry picked from commit \w+\)|(?s:<!--.*?-->)|^Original change's description:"
    r"|^Reason(?: for revert)?:",
    re.I | re.M,
)
_MAX_REASON = 300
_MAX_PATHS = 8


class Mined(NamedTuple):
    proposed: list[Memory]
    known: int
    """Reverts that were proposed before, whatever became of them."""
    relanded: int
    """Reverts that were undone in turn."""
    is_shallow: bool


class _Revert(NamedTuple):
    commit: Commit
    subject: str
    """Of the change that it takes back."""
    originals: list[Commit]


def mine(session: Session) -> Mined:
    repo, context, stamp = session.repo, session.context_from_root(), session.stamp()
    history = changes.history(repo, repo.head) if repo.head else []
    standing, relanded = _standing(_reverts(history))
    documents = [
        _draft(revert, context).document(
            # A millisecond apart, so that the latest revert lists first.
            stamp._replace(at=format_time(session.now + number / 1000)),
            SOURCE,
            # Not the commit's id, which a rebase would change.
            digest(SOURCE, revert.commit.subject, revert.commit.at, length=32),
        )
        for number, revert in enumerate(standing)
    ]
    proposed = propose(session, documents)
    return Mined(proposed, len(documents) - len(proposed), relanded, bool(repo.shallow_commits))


def _reverts(history: Sequence[Commit]) -> list[_Revert]:
    """The latest first, as the history is."""
    by_prefix: dict[str, list[Commit]] = {}
    by_subject: dict[str, Commit] = {}
    found: list[_Revert] = []
    for commit in reversed(history):
        quoted = _QUOTED.fullmatch(commit.subject)
        named = _REVERTS.findall(commit.body)
        originals = [
            it
            for prefix in dict.fromkeys(map(str.lower, named))
            for it in by_prefix.get(prefix[:7], [])
            if it.id.startswith(prefix)
        ]
        if quoted and not originals:
            # A squash or a rebase leaves only the subject to go by.
            sought = quoted[2] if quoted[1].lower() == "revert" else f'Revert "{quoted[2]}"'
            original = by_subject.get(sought) or by_subject.get(_PULL_NUMBER.sub("", sought))
            originals = [original] if original else []
        # A squashed branch lists its commits, and may have taken back one of its own.
        is_internal = not originals and re.search(r'(?m)^\* Revert "', commit.body)
        if quoted or (named and not is_internal):
            subject = quoted[2] if quoted else originals[0].subject if originals else ""
            found.append(_Revert(commit, subject, originals))
        by_prefix.setdefault(commit.id[:7], []).append(commit)
        by_subject[commit.subject] = by_subject[_PULL_NUMBER.sub("", commit.subject)] = commit
    return found[::-1]


def _standing(reverts: list[_Revert]) -> tuple[list[_Revert], int]:
    """The reverts that took a change out for good, and how many others were undone."""
    restores: dict[Oid, bool] = {}
    for revert in reversed(reverts):
        earlier = [restores[it.id] for it in revert.originals if it.id in restores]
        restores[revert.commit.id] = not earlier[0] if earlier else _restores(revert.commit.subject)
    undone = {it.id for revert in reverts for it in revert.originals}
    removals = [revert for revert in reverts if not restores[revert.commit.id]]
    standing = [revert for revert in removals if revert.commit.id not in undone]
    return standing, len(removals) - len(standing)


def _restores(subject: str) -> bool:
    """By the subject alone: two reverts cancel out, and "Reapply" stands for two."""
    reverts = 0
    while quoted := _QUOTED.fullmatch(subject):
        reverts += 1 if quoted[1].lower() == "revert" else 2
        subject = quoted[2]
    return reverts > 0 and reverts % 2 == 0


def _draft(revert: _Revert, context: CheckContext) -> Draft:
    commit, subject = revert.commit, revert.subject
    while quoted := _QUOTED.fullmatch(subject):
        subject = quoted[2]
    what = f'"{subject}"' if subject else "a change"
    claim = f"Tried {what} and reverted it in {short(commit.id)}"
    reason = _reason(commit)
    pieces = [
        registry.prepare(f"COMMIT_REF:{it.id}", context, label)
        for it, label in [*((it, "the attempt") for it in revert.originals), (commit, "the revert")]
    ]
    claim = f"{claim}: {reason}" if reason else f"{claim}."
    return Draft(claim, Kind.FAILED_APPROACH, paths=_scope(commit, context), evidence=pieces)


def _reason(commit: Commit) -> str:
    quoted = _QUOTED.fullmatch(commit.subject)
    remark = _PULL_NUMBER.sub("", quoted[3] if quoted else commit.subject).strip(" :,-")
    body = " ".join(_BOILERPLATE.sub("", commit.body.replace("\r", "")).split())
    # The body of a squashed branch lists its commits, and gives no reason for this one.
    body = "" if body.startswith("* ") and not quoted else body
    reason = ". ".join(filter(None, (remark.rstrip("."), body)))
    if len(reason) <= _MAX_REASON:
        return reason
    start = reason[:_MAX_REASON]
    return f"{start.rpartition('. ')[0]}." if ". " in start else f"{start.rsplit(' ', 1)[0]} …"


def _scope(commit: Commit, context: CheckContext) -> list[str]:
    """The touched files that are still there, or their folders if they are many."""
    files = changes.touched(context.repo, commit.id)
    paths = [path for path in files if context.snapshot.under(path)]
    # Without a scope it would apply to every change.
    paths = paths or list(dict.fromkeys(_nearest_folder(path, context) or path for path in files))
    while len(paths) > _MAX_PATHS and (depth := max(path.count("/") for path in paths)):
        paths = list(dict.fromkeys("/".join(path.split("/")[:depth]) for path in paths))
    return paths


def _nearest_folder(path: str, context: CheckContext) -> str:
    """The closest one above it that still exists, short of the root."""
    folder = posixpath.dirname(path)
    while folder and not context.snapshot.under(folder):
        folder = posixpath.dirname(folder)
    return folder
