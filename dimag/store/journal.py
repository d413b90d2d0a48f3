"""The history of a ref as a list of changes, one for each command that someone ran."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dimag.git import changes, trees
from dimag.git.changes import Commit
from dimag.git.repository import Repository
from dimag.model import revision as facts
from dimag.model import schema, variants
from dimag.model.deeds import Deed, MemoryChange, summed_up
from dimag.model.document import FACTS, Document
from dimag.model.errors import FormatError
from dimag.model.memory import Memory
from dimag.model.revision import revisions
from dimag.model.values import Json, Oid, digest, parse_time, short
from dimag.store import document_store, purged, signature
from dimag.store.document_store import if_valid
from dimag.store.layout import id_in
from dimag.store.signature import trailer

_STEP = 0.001


class TeamChange(NamedTuple):
    id: str
    at: float
    by: str
    branch: str = ""
    checked_out: Oid | None = None
    undoes: str = ""
    steps: Sequence[tuple[Oid | None, Commit]] = ()
    """Its commits, each with the one before. There are none left of a change before a purge."""
    remains: Sequence[MemoryChange] = ()
    """For such a change, what the memories themselves still tell of it."""
    purged: str = ""


class Logged(NamedTuple):
    change: TeamChange
    memories: Sequence[MemoryChange]
    undone_by: str = ""

    @property
    def summary(self) -> str:
        if self.change.purged:
            return f"purged {short(self.change.purged)}"
        return summed_up(it.deeds[0] for it in self.memories) or "changed no wording"


def history(repo: Repository, tip: Oid | None, since: Oid | None = None) -> Iterator[TeamChange]:
    """Newest first, and the same in every clone. What was there at `since` is left out."""
    times: dict[Oid, float] = {}
    found: dict[str, TeamChange] = {}
    roots: list[tuple[Oid | None, Commit]] = []
    commits = changes.with_parents(repo, tip, *filter(None, [since])) if tip else []
    for commit, parents in commits:
        change_id, _, at = trailer(commit.body, signature.CHANGE).partition(" ")
        # No clock can put a change before one that it has seen.
        after = [times[it] + _STEP for it in parents if it in times]
        times[commit.id] = max([_time(at, commit.at), *after])
        if (
            len(parents) > 1
            or trailer(commit.body, signature.UPKEEP)
            or commit.subject == "Restore"
        ):
            continue
        if commit.subject in ("Purge", "Merge") or commit.id in repo.shallow_commits:
            if not parents:
                roots.append((since, commit))
                found |= {it.id: it for it in _purges(repo, commit, since)}
            else:
                found |= {it.id: it for it in _remains(repo, parents[0], commit.id)}
            continue
        change_id = change_id if change_id.isalnum() else commit.id[:12]
        change = found.get(change_id) or TeamChange(
            change_id,
            times[commit.id],
            commit.author,
            trailer(commit.body, signature.BRANCH),
            document_store.checked_out(commit),
            trailer(commit.body, signature.UNDOES),
        )
        step = parents[0] if parents else None, commit
        found[change_id] = change._replace(steps=(*change.steps, step))
    yield from _newest_first(list(found.values()))
    for before, root in roots:
        yield from _newest_first(
            [it for it in _remains(repo, before, root.id) if it.id not in found]
        )


def versions(repo: Repository, change: TeamChange) -> list[tuple[Document | None, Document]]:
    """Each document that it touched, before and after."""
    found: dict[str, tuple[Document | None, Document]] = {}
    for parent, commit in change.steps:
        for before, after in _versions(repo, parent, commit.id):
            found[after.id] = found.get(after.id, (before,))[0], after
    return list(found.values())


def logged(repo: Repository, change: TeamChange, undone_by: str = "") -> Logged:
    described = [*change.remains, *(_described(*pair) for pair in versions(repo, change))]
    return Logged(change, [it for it in described if it.deeds], undone_by)


def undoings(known: Sequence[TeamChange]) -> dict[str, str]:
    """For each change that is undone, the one that undid it. Give them newest first."""
    found: dict[str, str] = {}
    for change in known:
        if change.undoes and change.id not in found:
            found.setdefault(change.undoes, change.id)
    return found


def deeds(repo: Repository, change: TeamChange) -> dict[str, Deed]:
    """The weightiest for each memory. Those that are new are not even read."""
    found: dict[str, Deed] = {it.after.id: it.deeds[0] for it in change.remains}
    for parent, commit in change.steps:
        for path, before, after in document_store.differences(repo.objects, parent, commit.id):
            if not before and path.startswith("memories/"):
                found[id_in(path)] = Deed.ADDED
            elif new := if_valid(repo.objects, path, after):
                for deed in _described(if_valid(repo.objects, path, before), new).deeds[:1]:
                    found.setdefault(new.id, deed)
    return found


def _newest_first(found: list[TeamChange]) -> list[TeamChange]:
    return sorted(found, key=lambda it: (it.at, it.id), reverse=True)


def _time(text: Json, default: float) -> float:
    with suppress(FormatError):
        return parse_time(text)
    return default


def _purges(repo: Repository, root: Commit, since: Oid | None) -> Iterator[TeamChange]:
    objects = repo.objects
    told = (line.split(" ", 2) for line in signature.trailers(root.body, signature.PURGED))
    known = {it[0]: (_time(it[1], root.at), it[2]) for it in told if len(it) == 3}
    old, new = (purged.marks(objects, trees.tree_of(objects, it)) for it in (since, root.id))
    for memory_id in new - old:
        # Release 0.1 does not say. Its commit has the author of the latest purge at least.
        is_latest = root.subject == "Purge" and len(new - old - known.keys()) == 1
        at, by = known.get(memory_id, (root.at, root.author if is_latest else "someone"))
        yield TeamChange(digest("purge", memory_id, length=12), at, by, purged=memory_id)


def _versions(
    repo: Repository, old: Oid | None, new: Oid
) -> Iterator[tuple[Document | None, Document]]:
    for path, before, after in document_store.differences(repo.objects, old, new):
        if document := if_valid(repo.objects, path, after):
            yield if_valid(repo.objects, path, before), document


def _memory(document: Document, chosen: set[str] | None = None) -> Memory:
    known = revisions(document)
    chosen = {it.id for it in known if it.landing} if chosen is None else chosen
    seen = schema.to_memory(variants.seen_with(document, known, chosen))
    return replace(seen, provenance=facts.provenance(document))


def _described(before: Document | None, after: Document) -> MemoryChange:
    """As whoever made the change saw it."""
    old, new = revisions(before) if before else [], revisions(after)
    old_ids, new_ids = {it.id for it in old}, {it.id for it in new}
    came = [it for it in new if it.id not in old_ids and not it.landing]
    went = [it for it in old if it.id not in new_ids and not it.landing]
    held_for = came[-1].site.name if came else ""
    if before and any(not it.is_new for it in came):
        chosen = variants.with_forerunners(new, [it.id for it in came])
        return MemoryChange.between(_memory(before, chosen), _memory(after, chosen), held_for)
    plain = MemoryChange.between(_memory(before) if before else None, _memory(after), held_for)
    if before and went and not plain.deeds:
        chosen = variants.with_forerunners(old, [it.id for it in went])
        return MemoryChange.between(
            _memory(before, chosen), _memory(after, chosen), went[-1].site.name
        )
    return plain


def _remains(repo: Repository, old: Oid | None, new: Oid) -> list[TeamChange]:
    """Where a purge has dropped the commits, each field still says who edited it last."""
    grouped: dict[tuple[str, int], list[MemoryChange]] = defaultdict(list)
    for before, after in _versions(repo, old, new):
        memory, earlier = _memory(after), before.fields if before else {}
        done: dict[tuple[str, float], dict[str, Json]] = defaultdict(dict)
        for name, edits in (before.merge(after) if before else after).fields.items():
            for edit in (it for it in edits if it not in earlier.get(name, ())):
                fact = edit.value if name.startswith(FACTS) and isinstance(edit.value, dict) else {}
                stamp = edit.about or fact
                values = fact.get("sets") if fact else {name: edit.value}
                if isinstance(stamp.get("by"), str) and isinstance(values, dict):
                    done[stamp["by"], _time(stamp.get("at"), 0)] |= values
        if not before:
            done = {
                key: it
                for key, it in done.items()
                if int(key[1]) != int(memory.created) or _deed(it) is not Deed.UPDATED
            }
            added = MemoryChange(None, memory, [Deed.ADDED])
            grouped[memory.author, int(memory.created)].append(added)
        for (by, at), values in done.items():
            grouped[by, int(at)].append(MemoryChange(None, memory, [_deed(values)]))
    return [
        TeamChange(digest(by, at, length=12), at, by, remains=found)
        for (by, at), found in grouped.items()
    ]


def _deed(values: dict[str, Json]) -> Deed:
    if "forgotten" in values:
        return Deed.FORGOT if values["forgotten"] else Deed.RESTORED
    if "refuted" in values:
        return Deed.REINSTATED if values["refuted"] is None else Deed.REFUTED
    return Deed.REWORDED if "claim" in values else Deed.UPDATED
