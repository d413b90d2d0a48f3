"""What commits changed: patches, renames and diffs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dimag.git.ancestry import present
from dimag.git.repository import Repository
from dimag.git.snapshot import CommitSnapshot, Snapshot
from dimag.git.trees import Entry
from dimag.model.errors import DimError
from dimag.model.paths import ROOT
from dimag.model.values import Oid

# `git diff` would rewrite the index, whatever --no-optional-locks says.
_DIFF = ("-c", "diff.autoRefreshIndex=false", "diff")
_PLAIN = ("--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/")
_LATEST = 253_370_764_800
"""The start of the year 9999. git takes dates that no calendar does, as from milliseconds."""


class Commit(NamedTuple):
    id: Oid
    author: str
    at: int
    subject: str
    body: str


class FileEdit(NamedTuple):
    commit: Oid
    path: str
    entry: Entry | None
    """What the commit left there."""
    before: Entry | None = None
    """What its first parent had."""


def _log(repo: Repository, *args: str) -> list[Commit]:
    style = ("--no-show-signature", "--no-notes", "--format=%H%x00%an%x00%at%x00%s%x00%b", "-z")
    fields = repo.git.run("log", *style, *args).decode(errors="replace").split("\0")[:-1]
    rows = (fields[start : start + 5] for start in range(0, len(fields), 5))
    return [
        Commit(Oid(oid), by, min(int(at or 0), _LATEST), subject, body)
        for oid, by, at, subject, body in rows
    ]


def history(repo: Repository, tip: Oid) -> list[Commit]:
    """Every commit, each before its parents."""
    return _log(repo, "--topo-order", tip, "--")


def touching(
    repo: Repository, tip: Oid, path: str | None, *, most: int = -1, merges: bool = True
) -> list[Commit]:
    """The commits on every line of history that changed a path, or anything; the latest first."""
    options = ("--full-history", f"--max-count={most}", *(() if merges else ("--no-merges",)))
    return _log(repo, *options, tip, "--", *([f":(literal){path}"] if path else ()))


def with_parents(repo: Repository, tip: Oid, *excluded: Oid) -> list[tuple[Commit, list[Oid]]]:
    """Each after its parents, and with its author's address."""
    style = ("--no-show-signature", "--no-notes", "--no-mailmap", "--encoding=UTF-8", "-z")
    shown = "--format=%H%x00%an <%ae>%x00%at%x00%s%x00%b%x00%P"
    walk = ("--topo-order", "--reverse", tip, *(f"^{it}" for it in excluded), "--")
    fields = repo.git.run("log", *style, shown, *walk).decode(errors="replace").split("\0")[:-1]
    rows = (fields[start : start + 6] for start in range(0, len(fields), 6))
    return [
        (Commit(Oid(oid), by, int(at or 0), subject, body), [Oid(it) for it in parents.split()])
        for oid, by, at, subject, body, parents in rows
    ]


def describe(repo: Repository, commit: Oid) -> Commit:
    return _log(repo, "-1", commit, "--")[0]


def touched(repo: Repository, commit: Oid) -> list[str]:
    """Against the first parent, since a merge has no changes of its own."""
    names = repo.git.maybe("diff-tree", "-r", "-z", "--name-only", f"{commit}^", commit, "--")
    return (names or "").split("\0")[:-1]


def roots(repo: Repository, tip: Oid) -> list[Oid]:
    return [Oid(oid) for oid in repo.git.text("rev-list", "--max-parents=0", tip).split()]


def last_before(repo: Repository, tip: Oid, moment: float) -> Oid:
    """The latest first parent from before a time, or else the very first."""
    found = repo.git.text("rev-list", "-1", "--first-parent", f"--before=@{int(moment)}", tip)
    return Oid(found) if found else first_parents(repo, tip)[-1]


def first_parents(repo: Repository, tip: Oid) -> list[Oid]:
    return [Oid(oid) for oid in repo.git.text("rev-list", "--first-parent", tip).split()]


def is_in_any_history(repo: Repository, path: str) -> bool:
    walk = ("rev-list", "-1", "--branches", "--remotes", "--tags", "--reflog")
    return bool(repo.git.maybe("--literal-pathspecs", *walk, "--", path))


def last_changes(
    repo: Repository, tip: Oid, paths: Sequence[str], most: int, since: Oid | None = None
) -> list[Oid]:
    """The commits that changed any of the paths, the latest first."""
    walk = ("rev-list", f"-{most}", tip, *([f"^{since}"] if since else []))
    listed = repo.walk("--literal-pathspecs", *walk, "--", *paths)
    return [Oid(oid) for oid in listed.split()]


def on_the_main_line(repo: Repository, tip: Oid, paths: Sequence[str], most: int) -> list[Oid]:
    """The first parents that changed any of the paths, the latest first."""
    walk = ("rev-list", "--first-parent", f"-{most}", tip, "--", *paths)
    return [Oid(oid) for oid in repo.git.text("--literal-pathspecs", *walk).split()]


def _file_edits(repo: Repository, *walk: str, offline: bool = False) -> Iterator[FileEdit]:
    """What each commit of a walk did to each file. No blob is read, so a long one is cheap."""
    shown = ("--raw", "--root", "--no-renames", "--no-abbrev", "--format=%H", "-z")
    plain = ("--no-show-signature", "--no-notes", "--no-color", "--no-relative")
    listed = repo.walk("--literal-pathspecs", "log", *shown, *plain, *walk, offline=offline)
    fields = iter(listed.split("\0")[:-1])
    commit = Oid("")
    for field in fields:
        if field.lstrip().startswith(":"):
            # A merge has a mode and a blob for each parent, before its own.
            *sides, status = field.split()
            modes, blobs = sides[: len(sides) // 2], sides[len(sides) // 2 :]
            old, new = (Entry(modes[at].lstrip(":"), Oid(blobs[at])) for at in (0, -1))
            yield FileEdit(
                commit,
                next(fields),
                None if "D" in status else new,
                None if status.startswith("A") else old,
            )
        elif field.strip():  # An empty field follows the id of a merge.
            commit = Oid(field.strip())


def deletions(repo: Repository, tip: Oid, most: int) -> Iterator[FileEdit]:
    """In the last so many commits of the first-parent line, the latest first."""
    oldest = repo.resolve(f"{tip}~{most}")
    walk = ("--first-parent", "-m", "--diff-filter=D", tip, *([f"^{oldest}"] if oldest else []))
    return _file_edits(repo, *walk, "--")


def latest_file_edits(
    repo: Repository, tip: Oid, most: int = -1, *, offline: bool = False
) -> Iterator[FileEdit]:
    """Those of the last so many commits that are no merges, the latest first."""
    walk = ("--no-merges", "--date-order", f"--max-count={most}", tip, "--")
    return _file_edits(repo, *walk, offline=offline)


def file_edits_since(
    repo: Repository, starts: Iterable[Oid | None], tip: Oid, paths: Sequence[str] = ()
) -> Iterator[FileEdit]:
    """The latest first. A merge counts only where it differs from all its parents."""
    walk = ("--topo-order", "-c", tip, *(f"^{start}" for start in starts if start))
    return _file_edits(repo, *walk, "--", *paths)


def patch_ids(repo: Repository, commits: Sequence[str]) -> dict[Oid, str]:
    """Merges, empty commits, roots and shallow boundaries have no patch, and are left out."""
    names = "".join(f"{commit}\n" for commit in commits).encode()
    # Without context lines, a rebase past nearby edits keeps the id.
    options = ("--stdin", "-p", "-U0", "--no-renames", "--full-index", *_PLAIN)
    patches = repo.git.run("-c", "core.quotePath=true", "diff-tree", *options, stdin=names)
    rows = repo.git.text("patch-id", "--stable", stdin=patches).split()
    return {Oid(commit): patch for patch, commit in zip(rows[::2], rows[1::2], strict=True)}


def find_copy(repo: Repository, tip: Oid, original: Oid, patch: str, path: str) -> Oid | None:
    """A commit in the history of `tip` with the given patch, which touches `path`."""
    # What came before the original cannot be a rebased copy of it.
    earlier = [f"^{commit}" for commit in present(repo, [original])]
    walk = ("rev-list", "--no-merges", "--full-history", tip, *earlier)
    candidates = repo.git.text("--literal-pathspecs", *walk, "--", path).split()
    for start in range(0, len(candidates), 200):
        for commit, found in patch_ids(repo, candidates[start : start + 200]).items():
            if found == patch:
                return commit
    return None


def merge_base(repo: Repository, one: Oid, *others: Oid) -> Oid | None:
    found = repo.git.maybe("merge-base", one, *others)
    return Oid(found) if found else None


def fork_point(repo: Repository, base: str) -> Oid:
    """Where HEAD left a revision, so that what that has gained since is not laid on the branch."""
    if found := merge_base(repo, repo.commit(base), repo.commit("HEAD")):
        return found
    raise DimError(
        f"HEAD and {base} have no commit in common here",
        "In a shallow clone, fetch more history with `git fetch --unshallow`.",
    )


def oldest(repo: Repository, commits: Iterable[Oid]) -> Oid | None:
    """One that all the commits descend from."""
    found = repo.git.maybe("merge-base", "--octopus", *sorted(commits))
    return Oid(found) if found else None


def descent(repo: Repository, ancestor: Oid, tip: Oid) -> dict[Oid, list[Oid]]:
    """The parents of each commit on the ways from an ancestor up to the tip."""
    rows = repo.git.text("rev-list", "--parents", "--ancestry-path", tip, f"^{ancestor}")
    split = ([Oid(oid) for oid in row.split()] for row in rows.splitlines())
    return {commit: parents for commit, *parents in split}


def renames(since: Oid, snapshot: Snapshot) -> dict[str, str]:
    """Where the files of a commit have gone, as far as git can tell."""
    if not present(snapshot.repo, [since]):
        return {}
    return _renames(snapshot.repo, since, *snapshot.diff_arguments)


def renames_in(repo: Repository, commit: Oid) -> dict[str, str]:
    parent = repo.resolve(f"{commit}^")
    return _renames(repo, parent, commit) if parent else {}


def _renames(repo: Repository, *sides: str) -> dict[str, str]:
    options = ("-M", "-l5000", "--diff-filter=R", "--name-status", "-z", "--no-ext-diff")
    # A partial clone that is offline cannot compare blobs; then nothing is known to have moved.
    fields = (repo.git.maybe(*_DIFF, *options, *sides, "--") or "").split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def changed_paths(since: Oid | None, snapshot: Snapshot) -> list[str]:
    if since is None:
        return list(snapshot.under(ROOT))
    options = ("--no-renames", "--name-only", "-z")
    paths = snapshot.repo.git.fields(*_DIFF, *options, since, *snapshot.diff_arguments, "--")
    if snapshot.diff_arguments:
        return paths
    # Without a refreshed index, git also lists files of the work tree that were only touched.
    then = CommitSnapshot(snapshot.repo, since)
    new = {path for path in snapshot.new_files if not then.has_file(path)}
    edited = (it for it in paths if snapshot.under(it).get(it) != then.under(it).get(it))
    return sorted({*edited, *new})


def diff(since: Oid, snapshot: Snapshot, paths: Sequence[str]) -> str:
    if not paths or not present(snapshot.repo, [since]):
        return ""
    command = ("--literal-pathspecs", "-c", "core.quotePath=false", *_DIFF, "-M", *_PLAIN)
    output = snapshot.repo.git.run(*command, since, *snapshot.diff_arguments, "--", *paths)
    return output.decode(errors="replace")
