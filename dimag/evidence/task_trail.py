"""Following a task through history, to the name that it has now."""

import os
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher

from dimag.evidence.context import CheckContext
from dimag.git import changes, trees
from dimag.git.objects import Objects
from dimag.git.snapshot import CommitSnapshot
from dimag.manifests.files import MAX_BYTES, ManifestFiles
from dimag.manifests.tasks.readers import search_for
from dimag.manifests.tasks.search import TaskSearch
from dimag.model.errors import FormatError, UnreadableError
from dimag.model.paths import is_glob, is_under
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
    nothing that it removed has the name's last word.
    """
    if not (tip := context.snapshot.commit):
        return
    yield tip, None
    word = name.rpartition(":")[2].encode(errors="replace")
    places = [it for it in now.watched if not is_glob(it) and context.snapshot.tracks(it)]
    homes = {now.home, *(task.path for task in now.tasks.values())}
    folders = [it for it in places if it != now.folder and not context.snapshot.has_file(it)]
    for path in [*(it for it in places if it in homes), *folders][:_MAX_PATHS]:
        for parent, commit, removed in _changes(path, tip, context):
            if word in removed:
                yield parent, commit


def _changes(path: str, tip: Oid, context: CheckContext) -> list[tuple[Oid, Oid, bytes]]:
    """Each recent commit that changed a path, after its parent, with what it removed there."""

    def listed() -> Iterator[tuple[Oid, Oid, bytes]]:
        objects = context.repo.objects
        for commit in changes.last_changes(context.repo, tip, [path], _RECENT_CHANGES):
            with suppress(UnreadableError):  # A shallow clone lacks its oldest commit's parent.
                if parent := trees.first_parent(objects, commit):
                    yield parent, commit, b"\n".join(_removed(objects, parent, commit, path))

    return context.shared(("task changes", path), lambda: list(listed()))


def _removed(objects: Objects, parent: Oid, commit: Oid, place: str) -> Iterator[bytes]:
    """The names of the files that went, and the lines that went from the others."""

    def lines(entry: trees.Entry) -> set[bytes]:
        is_small = entry.is_file and objects.size(entry.oid) <= MAX_BYTES
        return set(objects.read(entry.oid).splitlines()) if is_small else set()

    def matters(path: str) -> bool:
        return is_under(path, place) or is_under(place, path)

    tops = trees.tree_of(objects, parent), trees.tree_of(objects, commit)
    for path, old, new in trees.differences(objects, *tops, matters):
        if old and is_under(path, place):
            yield from lines(old) - lines(new) if new else [os.fsencode(path), *lines(old)]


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
