"""Following a task through history, to the name that it has now."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher

from dimag.evidence.context import CheckContext
from dimag.git import changes, trees
from dimag.git.snapshot import CommitSnapshot
from dimag.manifests.files import ManifestFiles
from dimag.manifests.tasks.readers import search_for
from dimag.manifests.tasks.search import TaskSearch
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.paths import is_glob
from dimag.model.values import Oid

_MAX_HOPS = 8
_MAX_PATHS = 20
_RECENT_CHANGES = 50
_MAX_WORDS = 500
_NEARLY_THE_SAME = 0.8


def new_name(now: TaskSearch, folder: str, context: CheckContext) -> str | None:
    """`now` is a failed search from the folder. A partial clone would have to fetch its past."""
    if not context.snapshot.commit or context.repo.is_partial:
        return None
    name: str | None = now.name
    for _ in range(_MAX_HOPS):
        if name is None or name in now.tasks:
            return name
        name = _successor(name, now, folder, context)
    return None


def _successor(name: str, now: TaskSearch, folder: str, context: CheckContext) -> str | None:
    def search(commit: Oid | None) -> TaskSearch:
        snapshot = CommitSnapshot(context.repo, commit) if commit else None
        files = ManifestFiles(snapshot, context.manifests) if snapshot else context.manifests
        return search_for(now.request, files, folder)

    for earlier, later in _steps(name, now, context):
        with suppress(UnreadableError, FormatError):
            if name in (before := search(earlier)).tasks:
                if name not in (after := search(later)).tasks:
                    return _arrival(name, before, after)
    return None


def _steps(name: str, now: TaskSearch, context: CheckContext) -> Iterator[tuple[Oid, Oid | None]]:
    """The commits before and after each change that may have taken the name away.

    Uncommitted edits come first. Listing a whole commit is slow, so a change is left out if
    its file did not have the name's last word.
    """
    repo, tip = context.repo, context.snapshot.commit
    if not tip:
        return
    yield tip, None
    word = name.rpartition(":")[2].encode(errors="replace")
    places = [it for it in now.watched if not is_glob(it) and context.snapshot.tracks(it)]
    homes = {now.home, *(task.path for task in now.tasks.values())}
    folders = [it for it in places if it != now.folder and not context.snapshot.has_file(it)]
    for path in [*(it for it in places if it in homes), *folders][:_MAX_PATHS]:
        for parent, commit, entry in _changes(path, tip, context):
            if not entry.is_file or word in repo.objects.read(entry.oid):
                yield parent, commit


def _changes(path: str, tip: Oid, context: CheckContext) -> list[tuple[Oid, Oid, trees.Entry]]:
    """Each recent commit that changed a path, after its parent, with what the parent had there."""

    def listed() -> Iterator[tuple[Oid, Oid, trees.Entry]]:
        objects = context.repo.objects
        for commit in changes.last_changes(context.repo, tip, path, _RECENT_CHANGES):
            with suppress(UnreadableError):  # A shallow clone lacks its oldest commit's parent.
                if parent := trees.first_parent(objects, commit):
                    if entry := trees.find(objects, trees.tree_of(objects, parent), path):
                        yield parent, commit, entry

    return context.shared(("task changes", path), lambda: list(listed()))


def _arrival(name: str, before: TaskSearch, after: TaskSearch) -> str | None:
    """The one new task with the same body, or failing any, the one with nearly the same."""
    if not (body := before.tasks[name].words):
        return None
    arrived = {new: task.words for new, task in after.tasks.items() if new not in before.tasks}
    heirs = [new for new, words in arrived.items() if words == body] or [
        new
        for new, words in arrived.items()
        if SequenceMatcher(None, body[:_MAX_WORDS], words[:_MAX_WORDS]).ratio() >= _NEARLY_THE_SAME
    ]
    return heirs[0] if len(heirs) == 1 else None
