"""A temporary copy of a snapshot, for commands to run in. The user's repository is only read."""

import os
import shutil
import tempfile
from pathlib import Path

from dimag.git.altered import AlteredSnapshot
from dimag.git.program import Git, GitError, unbound_environment
from dimag.git.repository import Repository
from dimag.git.snapshot import Snapshot, StagedSnapshot
from dimag.model.errors import UnreadableError
from dimag.model.paths import ROOT


class Scratch:
    """A repository of its own that borrows the objects, so that `git grep` works in it too."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._git: Git | None = None

    def show(self, snapshot: Snapshot) -> Path:
        """Lay out a commit, the index or an altered work tree, in place of whatever was there."""
        try:
            git = self._git = self._git or self._create()
            tree = snapshot.commit or git.text("mktree")
            if isinstance(snapshot, StagedSnapshot):
                staging = git.with_environment(GIT_INDEX_FILE=str(git.folder / ".git/staged"))
                staging.run("update-index", "-z", "--index-info", stdin=snapshot.as_index_info())
                tree = staging.text("write-tree", "--missing-ok")
            git.run("read-tree", "--reset", "-u", "--no-recurse-submodules", tree)
            git.run("clean", "-ffdxq")
            if snapshot.commit:
                git.run("update-ref", "--no-deref", "HEAD", snapshot.commit)
            if isinstance(snapshot, AlteredSnapshot):
                _alter(git, snapshot)
        except OSError as error:
            raise UnreadableError(f"cannot make a temporary copy: {error.strerror}") from None
        except GitError as error:
            raise UnreadableError(f"cannot make a temporary copy: {error.reason}") from None
        return git.folder

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def _create(self) -> Git:
        self._folder = tempfile.TemporaryDirectory(prefix="dimag-", ignore_cleanup_errors=True)
        folder, source = Path(self._folder.name).resolve(), self._repo.common_dir
        git = Git(folder, unbound_environment() | {"GIT_LFS_SKIP_SMUDGE": "1"})
        hashing = self._repo.git.text("rev-parse", "--show-object-format")
        git.run("init", "--quiet", "--template=", f"--object-format={hashing}")
        for key, value in (("core.hooksPath", os.devnull), ("core.fsmonitor", "false")):
            git.run("config", key, value)
        (folder / ".git/objects/info/alternates").write_bytes(os.fsencode(source / "objects"))
        if (source / "shallow").exists():
            shutil.copy(source / "shallow", folder / ".git")
        return git


def _alter(git: Git, snapshot: AlteredSnapshot) -> None:
    entries = snapshot.under(ROOT)
    for path in snapshot.uncommitted:
        file, entry = git.folder / path, entries.get(path)
        # Nothing is written through a symlink, which could lead out of the copy.
        if file.parent.resolve() != file.parent or (entry and not entry.is_file):
            continue
        if file.is_symlink() or file.is_file():
            file.unlink()
        if entry:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(snapshot.read(path, entry))
            file.chmod(int(entry.mode[-3:], 8))
    git.run("add", "--all", "--force")
    git.run("clean", "-ffdxq")  # That takes the folders that have become empty.
