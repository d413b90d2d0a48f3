"""Whether the work tree descends from the code that a verdict was reached on."""

from dimag.git.ancestry import Ancestry, is_ancestor
from dimag.git.snapshot import CommitSnapshot, Snapshot
from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.check_state import Edits, EvidenceState
from dimag.model.errors import UnreadableError
from dimag.model.evidence import Result
from dimag.model.paths import ROOT
from dimag.model.values import Oid


class WorkTreeLineage:
    def __init__(self, work_tree: WorkTreeSnapshot, ancestry: Ancestry) -> None:
        self._work_tree = work_tree
        self._repo = work_tree.repo
        self._ancestry = ancestry
        self._pairs: dict[tuple[Oid, Oid], bool] = {}
        self._commits: dict[Oid | None, Snapshot] = {}
        self._committed: dict[Oid | None, set[tuple[str, Oid | None]]] = {}

    def includes(self, verdict: EvidenceState) -> bool:
        """When in doubt about uncommitted edits, a failure counts and a pass does not."""
        commit, edits = verdict.commit, verdict.edits
        if commit and not self._ancestry.contains(commit):
            return False
        if not edits:
            return True
        try:
            if verdict.verdict is Result.FAIL:
                return any(self._differs_from(commit, path) for path in edits)
            return all(self._has_edit(commit, *edit) for edit in edits.items())
        except UnreadableError:
            return verdict.verdict is Result.FAIL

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

    def _differs_from(self, commit: Oid | None, path: str) -> bool:
        then = self._commits.setdefault(commit, CommitSnapshot(self._repo, commit))
        return _content(then, path) != _content(self._work_tree, path)

    def _has_edit(self, commit: Oid | None, path: str, content: Oid | None) -> bool:
        """It is still there, is still being worked on, or was committed as it was."""
        head = self._repo.head
        if _content(self._work_tree, path) == content:
            return True
        if head is None or head == commit:
            return self._differs_from(commit, path)
        if commit not in self._committed:
            from dimag.git.changes import file_edits_since

            since = file_edits_since(self._repo, commit, head)
            self._committed[commit] = {(it.path, it.entry and it.entry.oid) for it in since}
        return (path, content) in self._committed[commit]


def _content(snapshot: Snapshot, path: str) -> Oid | None:
    entry = snapshot.under(path).get(path)
    return entry.oid if entry else None
