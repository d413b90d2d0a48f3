"""What a memory says with some of its revisions, and how they enter its plain fields."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations

from dimag.model import revision as facts
from dimag.model.document import EVIDENCE, FACTS, Document, Edit
from dimag.model.revision import Landing, Revision, revisions
from dimag.model.values import Json, Oid, canonical

_LANDINGS_KEPT, _BYTES_KEPT = 20, 96 * 1024
_WHEN_UNSET = {"forgotten": False, "pinned": False, "scope": {}, "kind": "GOTCHA"}


def seen_with(document: Document, known: Sequence[Revision], chosen: Collection[str]) -> Document:
    """The document as a checkout sees it to which just these revisions apply."""
    wanted = {it.id for it in known if it.is_new or it.id in chosen}
    landed = [it for it in known if it.landing]
    kept = next((at for at, it in enumerate(landed) if it.id not in wanted), len(landed))
    for revision in reversed(landed[kept:]):
        assert revision.landing
        earlier = {name: (Edit.first(it),) for name, it in revision.landing.before.items()}
        document = Document(document.id, {**document.fields, **earlier})
    for revision in known:
        if revision.id in wanted and revision not in landed[:kept]:
            document = document.edit(_changes(document, revision), revision.stamp)
    return document


def around(
    document: Document, known: Sequence[Revision], revision: Revision
) -> tuple[Document, Document]:
    """As the writer of a revision saw it, before and after."""
    earlier = with_forerunners(known, revision.after)
    return seen_with(document, known, earlier), seen_with(document, known, {*earlier, revision.id})


def every_version(document: Document) -> list[Document]:
    known = revisions(document)
    return [version for it in known for version in around(document, known, it)]


def with_forerunners(known: Sequence[Revision], chosen: Iterable[str]) -> set[str]:
    """With all those that their writers saw."""
    after, found = {it.id: it.after for it in known}, set(chosen)
    waiting = list(found)
    while waiting:
        new = (after.get(waiting.pop(), frozenset()) & after.keys()) - found
        found |= new
        waiting += new
    return found


def with_what_they_need(known: Sequence[Revision], chosen: Iterable[str]) -> set[str]:
    """A revision of the trunk goes along only where a later one builds on what it set."""
    by_id, found = {it.id: it for it in known}, set(chosen)
    waiting = [by_id[it] for it in found]
    while waiting:
        later = waiting.pop()
        for earlier in (by_id[it] for it in later.after - found if it in by_id):
            if earlier.is_held or not later.sets.keys().isdisjoint(earlier.sets):
                found.add(earlier.id)
                waiting.append(earlier)
    return found


def on_the_trunk(document: Document, known: Sequence[Revision]) -> Document:
    return seen_with(document, known, [it.id for it in known if it.landing])


def landed(
    document: Document,
    revision: Revision,
    commit: Oid,
    pushed_by: str = "",
    *,
    overruled: bool = False,
) -> Document:
    """With the revision in the plain fields. Clones that each do this write the same edits."""
    if landing := revision.landing:
        document = facts.without_landing(document, revision)
    else:
        values = {} if overruled else _changes(document, revision)
        # Old evidence goes with the old wording, whatever is done to the new one later.
        is_about_code = touches_evidence(values) and not revision.is_new
        before = {name: _value(document, name) for name in [*values, *["claim"] * is_about_code]}
        orders = (it.landing.order for it in revisions(document) if it.landing)
        landing = Landing(commit, max(orders, default=0) + 1, before, overruled=overruled)
        document = document.edit(values, revision.stamp)
    if revision.is_new and not pushed_by:
        return facts.joined_at(facts.without(document, [revision.id]), commit)
    landing = landing._replace(commit=commit, pushed_by=pushed_by)
    return _pruned(facts.with_landing(document, revision, landing))


def unlanded(document: Document, revision: Revision) -> Document:
    """With the revision held again. Later edits of the fields that it set stand."""
    before = revision.landing.before if revision.landing else {}
    own = {
        name: value
        for name, value in before.items()
        if name in document.fields and revision.made(document.fields[name][0])
    }
    return facts.without_landing(document.edit(own, revision.stamp), revision)


def upheld(document: Document) -> Document:
    """With landed revisions winning over the plain edits that had not heard of them."""
    known = revisions(document)
    for revision in (it for it in known if it.landing and not it.is_direct):
        for name, value in revision.sets.items():
            edits = document.fields.get(name, ())
            theirs = [edit for edit in edits if not revision.made(edit)]
            is_contested = theirs and len(theirs) < len(edits)
            if is_contested and not any(it.made(edit) for it in known for edit in theirs):
                document = document.edit({name: value}, revision.stamp)
    return document


def conflicts(
    known: Sequence[Revision], chosen: Collection[str]
) -> list[tuple[Revision, Revision]]:
    """Revisions from two branches that both apply, until one is made that has seen both."""
    applying = [it for it in known if it.id in chosen]
    seen = {it.id: with_forerunners(known, [it.id]) for it in applying}
    # Only the last word of each branch is compared.
    latest = [
        it
        for it in applying
        if not it.is_new
        if not any(it.id in seen[other.id] for other in applying if other is not it)
    ]
    return [
        pair
        for pair in combinations(latest, 2)
        if not any(it.is_direct for it in pair)
        or any(it.landing and it.landing.overruled for it in pair)
    ]


def differences(old: Document, new: Document) -> dict[str, Json]:
    """The values that make the one say what the other does."""
    names = (name for name in sorted({*old.fields, *new.fields}) if not name.startswith(FACTS))
    return {name: _value(new, name) for name in names if _value(old, name) != _value(new, name)}


def earlier_values(document: Document, names: Iterable[str]) -> dict[str, Json]:
    return {name: _value(document, name) for name in names}


def touches_evidence(values: Mapping[str, Json]) -> bool:
    return any(name.startswith(EVIDENCE) for name in values)


def _value(document: Document, name: str) -> Json:
    """One that can be stored, also where the field has none."""
    value = document.get(name)
    return _WHEN_UNSET.get(name) if value is None else value


def _changes(document: Document, revision: Revision) -> dict[str, Json]:
    held = document.fields
    if revision.is_new:  # Whatever someone has done to its evidence since then stands.
        return {
            name: value
            for name, value in revision.sets.items()
            if name not in held or (revision.made(held[name][0]) and not document.get(name))
        }
    # Evidence that came with an edit which is now overruled belongs to that edit.
    overruled = [
        held[name][0].about
        for name, value in revision.was.items()
        if name in held and held[name][0].about and document.get(name) != value
    ]
    # So does whatever has replaced that in its turn.
    if any(
        name.startswith(EVIDENCE) and document.get(name) != it for name, it in revision.was.items()
    ):
        overruled += [
            edit.about
            for name, (edit, *_) in held.items()
            if name.startswith(EVIDENCE)
            and name not in revision.had
            and edit.about
            and not edit.value
        ]
    strays = [
        name
        for name, (edit, *_) in held.items()
        if name.startswith(EVIDENCE) and name not in revision.had and edit.about in overruled
    ]
    values = dict.fromkeys(strays) | dict(revision.sets)
    return {
        name: value
        for name, value in values.items()
        if _value(document, name) != value or (value and name.startswith(EVIDENCE))
    }


def _pruned(document: Document) -> Document:
    """The oldest landed revisions go, so that a memory never outgrows its size limit."""
    size, old = 0, []
    settled = [it for it in revisions(document) if not it.is_held]
    for number, revision in enumerate(reversed(settled)):
        assert revision.landing
        size += len(canonical([revision.sets, revision.was, revision.landing.before]))
        if number >= _LANDINGS_KEPT or (number and size > _BYTES_KEPT):
            old.append(revision.id)
    return facts.without(document, old)
