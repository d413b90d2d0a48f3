"""Whether the work tree descends from the code that a verdict was reached on."""

import os

from dimag.git.ancestry import Ancestry, is_ancestor
from dimag.git.snapshot import CommitSnapshot, Snapshot
from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.check_state import Edits, EvidenceState
from dimag.model.errors import UnreadableError
from dimag.model.paths import ROOT
from dimag.model.values import Oid

_UNTRACKED = Oid("untracked")


class WorkTreeLineage:
    def __init__(self, work_tree: WorkTreeSnapshot, ancestry: Ancestry) -> None:
        self._work_tree = work_tree
        self._repo = work_tree.repo
        self._ancestry = ancestry
        self._pairs: dict[tuple[Oid, Oid], bool] = {}
        self._commits: dict[Oid | None, Snapshot] = {}
        self._committed: dict[Oid | None, set[tuple[str, Oid | None]]] = {}

    def includes(self, verdict: EvidenceState) -> bool:
        commit = verdict.commit
        if commit and not self._ancestry.contains(commit):
            return False
        has_unnamed_edits = verdict.is_dirty and not verdict.edits
        if has_unnamed_edits and commit == self._repo.head and not self._work_tree.edits:
            return False
        try:
            return all(self._has_edit(commit, *edit) for edit in verdict.edits.items())
        except UnreadableError:
            return False

    def may_include(self, verdict: EvidenceState) -> bool:
        """Whether a file that it changed is changed here too, since the two last agreed."""
        from dimag.git import changes

        commit, head, paths = verdict.commit, self._repo.head, list(verdict.edits)
        if commit and head and not self._ancestry.contains(commit):
            if not (fork := changes.merge_base(self._repo, commit, head)):
                return False
            paths += changes.changed_paths(fork, self._at(commit))
            commit = fork
        try:
            return any(self._differs_from(commit, path) for path in paths)
        except UnreadableError:
            return True

    def is_ancestor(self, older: Oid, newer: Oid) -> bool:
        if (older, newer) not in self._pairs:
            self._pairs[older, newer] = is_ancestor(self._repo, older, newer)
        return self._pairs[older, newer]

    def edits(self) -> Edits:
        """How the files on disk differ from HEAD."""
        paths = self._work_tree.edits
        try:
            files = self._work_tree.under(ROOT) if paths else {}
        except UnreadableError:
            files = {}
        changed = (path for path in paths if not files or self._differs_from(self._repo.head, path))
        return {path: files[path].oid if path in files else None for path in changed}

    def new_files(self, *, every: bool = True) -> Edits:
        """Or just those that the work tree is seen with. Only that they are there counts."""
        paths = self._work_tree.untracked() if every else self._work_tree.new_files
        return dict.fromkeys(paths, _UNTRACKED)

    def _at(self, commit: Oid | None) -> Snapshot:
        return self._commits.setdefault(commit, CommitSnapshot(self._repo, commit))

    def _differs_from(self, commit: Oid | None, path: str) -> bool:
        return _content(self._at(commit), path) != _content(self._work_tree, path)

    def _has_edit(self, commit: Oid | None, path: str, content: Oid | None) -> bool:
        """It is still there, or was committed as it was."""
        head = self._repo.head
        if content == _UNTRACKED:
            return os.path.lexists(self._repo.root / path)
        if _content(self._work_tree, path) == content:
            return True
        if head is None or head == commit:
            return False
        if commit not in self._committed:
            from dimag.git.changes import file_edits_since

            since = file_edits_since(self._repo, [commit], head)
            self._committed[commit] = {(it.path, it.entry and it.entry.oid) for it in since}
        return (path, content) in self._committed[commit]


def _content(snapshot: Snapshot, path: str) -> Oid | None:
    entry = snapshot.under(path).get(path)
    return entry.oid if entry else None
