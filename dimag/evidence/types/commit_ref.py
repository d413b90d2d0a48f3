"""COMMIT_REF: files are as they were at a commit, or the commit is in this history."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.git import changes
from dimag.git.ancestry import is_commit_id
from dimag.git.snapshot import Snapshot
from dimag.git.trees import Entry
from dimag.model.errors import DimError, FormatError
from dimag.model.evidence import (
    HEAD,
    HISTORY,
    MAX_FINDINGS,
    Evidence,
    Finding,
    Input,
    Outcome,
    Result,
)
from dimag.model.paths import ROOT, is_glob, is_inside
from dimag.model.values import Json, Oid, digest, short

_FOLDER = "folder-"
_MAX_TWINS = 20
# One empty file is much like another, so only its name can show that it moved.
_EMPTY_BLOBS = ("e69de29b", "473a0f4c")


class CommitRef(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        revision, colon, listed = payload.partition(":")
        commit = context.shared(("commit", revision), lambda: context.repo.commit(revision.strip()))
        if not colon:
            return _anchor_commit(commit, context)
        then = context.at(commit)
        # A name with a comma in it is taken whole.
        whole = "," in listed and then.under(user_paths.from_root(listed, context))
        paths = []
        for typed in [listed] if whole else listed.split(","):
            path = user_paths.from_root(typed.strip(), context)
            found = [path] if then.under(path) else is_glob(path) and list(then.matching([path]))
            if not found and context.snapshot.under(path):
                raise DimError(f"'{path}' is not in commit {short(commit)}", "Commit it first.")
            if not found:
                raise user_paths.no_such_path(path, context)
            paths += found
        return _anchor_paths(commit, paths, context)

    def announce(self, evidence: Evidence, context: CheckContext) -> None:
        if is_commit_id(evidence.payload):
            context.ancestry.expect([Oid(evidence.payload)])

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        commit, content = _read(evidence)
        if not content:
            return _check_history(commit, evidence.anchor, context)._replace(inputs=(HEAD,))
        differences = [it for path in content if (it := _difference(path, evidence, context))]
        # Looking for a path that is gone takes in every file, and git's view of renames.
        in_place = all(map(context.snapshot.under, content))
        inputs = (
            tuple(map(Input.content, content))
            if in_place and not any(path[:1] == "!" for path in content)
            else HISTORY
        )
        problems = [it for it in differences if it.is_edited]
        told = problems or differences
        return Outcome(
            Result.FAIL if problems else Result.PASS,
            "; ".join(it.sentence for it in told) or f"unchanged since {short(commit)}",
            inputs=inputs,
            moved=bool(differences) and not problems,
            findings=tuple(it.finding for it in told[:MAX_FINDINGS]),
        )

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        commit, content = _read(evidence)
        if not content:
            lost = self.check(evidence, context).result is Result.FAIL
            return _anchor_commit(context.repo.commit("HEAD"), context) if lost else None
        head, paths = context.repo.commit("HEAD"), []
        for old in content:
            path = old if context.snapshot.under(old) else None
            path = path or _pure_move(old, evidence, context) or _edited_move(old, commit, context)
            if not path:
                raise DimError(
                    f"cannot re-anchor {old}: it is gone",
                    "Replace that evidence with --remove-evidence and -e, or refute the memory.",
                )
            now, committed = (s.under(path) for s in (context.snapshot, context.at(head)))
            if _content_id(path, now) != _content_id(path, committed):
                raise DimError(f"{path} has uncommitted changes", "Commit them, then re-anchor.")
            paths.append(path)
        moved = _anchor_paths(head, paths, context)
        return None if moved.anchor["content"] == content else moved

    def paths(self, evidence: Evidence) -> list[str]:
        return list(_read(evidence)[1])


class _Change(NamedTuple):
    finding: Finding
    sentence: str
    is_edited: bool = True


def _difference(path: str, evidence: Evidence, context: CheckContext) -> _Change | None:
    commit, content = Oid(evidence.payload.partition(":")[0]), evidence.anchor["content"]
    changed = f"changed since {short(commit)}"
    if files := context.snapshot.under(path):
        if _content_id(path, files) == content[path]:
            return None
        finding = Finding(path, expected=f"its content at {short(commit)}", found="other content")
        return _Change(finding, f"{path} {changed}")
    if place := _pure_move(path, evidence, context):
        return _Change(_moved(path, place), f"{path} moved to {place}", is_edited=False)
    if place := _edited_move(path, commit, context):
        return _Change(_moved(path, place), f"{path} moved to {place} and {changed}")
    return _Change(Finding(path, expected=path), f"{path} is gone")


def _moved(path: str, place: str) -> Finding:
    return Finding(place, expected=path, found=place, replacement=place)


def _read(evidence: Evidence) -> tuple[Oid, Mapping[str, str]]:
    commit, has_paths, _ = evidence.payload.partition(":")
    content = evidence.anchor.get("content", {})
    if not (
        is_commit_id(commit)
        and isinstance(content, dict)
        and all(isinstance(value, str) for value in content.values())
        and bool(content) == bool(has_paths)
    ):
        raise FormatError("its anchor is missing or damaged; write the evidence again")
    return Oid(commit), content


def _anchor_commit(commit: Oid, context: CheckContext) -> Prepared:
    patch = changes.patch_ids(context.repo, [commit]).get(commit)
    if not patch:
        return Prepared(commit)
    touched = changes.touched(context.repo, commit)
    return Prepared(commit, {"patch": patch, "touches": min(touched, key=ascii)})


def _anchor_paths(commit: Oid, paths: list[str], context: CheckContext) -> Prepared:
    then = context.at(commit)
    content = {path: _content_id(path, then.under(path)) for path in paths}
    # A copy that was already there must not pass for a rename later.
    twins = {
        path: others if len(others) <= _MAX_TWINS else "many"
        for path, expected in content.items()
        if (others := [other for other in _holders(expected, then, context) if other != path])
    }
    anchor = {"content": content} | ({"twins": twins} if twins else {})
    return Prepared(f"{commit}:{','.join(content)}", anchor)


def _content_id(path: str, files: Mapping[str, Entry]) -> str:
    """A file's blob id, or for a folder a digest of the names and blob ids below it."""
    if path in files:
        return files[path].oid
    start = 0 if path == ROOT else len(path) + 1
    return _FOLDER + digest({name[start:]: entry.oid for name, entry in files.items()}, length=40)


def _holders(content_id: str, snapshot: Snapshot, context: CheckContext) -> list[str]:
    """The files or folders that have a content id."""
    of_folders = content_id.startswith(_FOLDER)

    def by_content() -> dict[str, list[str]]:
        groups: dict[str, dict[str, Entry]] = defaultdict(dict)
        for path, entry in snapshot.under(ROOT).items():
            place = posixpath.dirname(path) if of_folders else path
            while place:
                groups[place][path] = entry
                place = posixpath.dirname(place) if of_folders else ""
        holders = defaultdict(list)
        for place, files in groups.items():
            holders[_content_id(place, files)].append(place)
        return holders

    return context.shared(("holders", snapshot, of_folders), by_content).get(content_id, [])


def _pure_move(path: str, evidence: Evidence, context: CheckContext) -> str | None:
    all_twins = evidence.anchor.get("twins", {})
    twins = all_twins.get(path, []) if isinstance(all_twins, dict) else None
    if not isinstance(twins, list):
        return None
    holders = _holders(evidence.anchor["content"][path], context.snapshot, context)
    name = posixpath.basename(path)
    new = [holder for holder in holders if holder not in twins]
    if evidence.anchor["content"][path][:8] in _EMPTY_BLOBS:
        new = [holder for holder in new if posixpath.basename(holder) == name]
    return min(new, key=lambda place: posixpath.basename(place) != name, default=None)


def _edited_move(path: str, commit: Oid, context: CheckContext) -> str | None:
    return renames.destination(path, context.renames_since(commit))


def _check_history(commit: Oid, anchor: Mapping[str, Json], context: CheckContext) -> Outcome:
    if context.ancestry.contains(commit):
        return Outcome(Result.PASS, f"{short(commit)} is in this history")
    tip, patch, path = context.snapshot.commit, anchor.get("patch"), anchor.get("touches")
    if tip and isinstance(patch, str) and isinstance(path, str) and is_inside(path):
        if copy := changes.find_copy(context.repo, tip, commit, patch, path or ROOT):
            return Outcome(Result.PASS, f"{short(commit)} is in this history as {short(copy)}")
    if context.ancestry.is_cut_off:
        return Outcome(Result.UNKNOWN, f"a shallow clone cannot tell if {short(commit)} is in it")
    return Outcome(Result.FAIL, f"{short(commit)} is not in this history")


TYPE = CommitRef()
