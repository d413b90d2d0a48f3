"""Revisions of a memory that belong to some code, and so count only where that code is.

They are stored as facts beside the plain fields, which always say what is true of the trunk. A
fact is a field whose name follows from its value. It is only ever added or struck out, so
`Document.merge` needs to know nothing of it, and no release sees a conflict in one.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from dimag.model import schema
from dimag.model.document import FACTS, Document, Edit, Stamp
from dimag.model.errors import FormatError
from dimag.model.paths import is_inside
from dimag.model.provenance import Provenance
from dimag.model.traces import Trace
from dimag.model.values import Json, Oid, digest, parse_time

REVISION, CARRIED, LANDED, JOINED = FACTS
UNDONE = "undone"
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class Site(NamedTuple):
    """The code that a revision belongs to."""

    branch: str = ""
    """Empty for a detached HEAD."""
    on_trunk: bool = False
    base: Oid | None = None
    """The trunk's commit that the code starts from."""
    head: Oid | None = None
    """What was checked out."""
    commit: Oid | None = None
    """One that is known to carry the code."""
    trace: Trace = {}
    incidental: bool = False
    """Nothing that the memory reads had changed, so the trace is of the branch's other work."""
    pushed: bool = False

    @property
    def name(self) -> str:
        if self.on_trunk:
            return f"{'unpushed' if self.commit else 'uncommitted'} work on {self.branch}"
        return f"branch {self.branch}" if self.branch else "a detached HEAD"


class Landing(NamedTuple):
    """That a revision has gone into the plain fields."""

    commit: Oid
    order: int
    before: Mapping[str, Json]
    """What those fields had, for the lines of history that lack the commit."""
    pushed_by: str = ""
    """Who was pushing the commit to the trunk, as long as that push may have been refused."""
    overruled: bool = False
    """The trunk keeps a revision that this one had not seen, so it is for lines that lack that."""


class Revision(NamedTuple):
    id: str
    stamp: Stamp
    sets: Mapping[str, Json]
    was: Mapping[str, Json]
    """What its writer saw in those fields."""
    after: frozenset[str]
    """The revisions that applied where it was written."""
    is_new: bool
    """It stands for the memory itself, and has the evidence that the trunk cannot pass yet."""
    is_direct: bool
    """It was written on the trunk, and never held."""
    sites: tuple[Site, ...]
    """As it was written, and as its code was found later."""
    landing: Landing | None
    had: frozenset[str] = frozenset()
    """The fields of the evidence that its writer saw."""
    was_stale: bool = False

    @property
    def is_held(self) -> bool:
        return not self.landing or bool(self.landing.pushed_by)

    @property
    def site(self) -> Site:
        return self.sites[-1]

    def made(self, edit: Edit) -> bool:
        return edit.about == {"by": self.stamp.by, "at": self.stamp.at}


def revisions(document: Document) -> list[Revision]:
    """In the order in which they take effect. A fact that is malformed is passed over."""
    found = []
    for name, fact in facts(document, REVISION):
        with suppress(FormatError, TypeError, KeyError):
            found.append(_revision(name.removeprefix(REVISION), fact, document))
    return sorted(found, key=_turn)


def commits_named(documents: Iterable[Document]) -> set[Oid]:
    """Those that their revisions start from, or are carried by."""
    known = [it for document in documents for it in revisions(document)]
    sites = (commit for it in known for site in it.sites for commit in (site.base, site.commit))
    return {*filter(None, sites), *(it.landing.commit for it in known if it.landing)}


def provenance(document: Document) -> Provenance:
    known = revisions(document)
    joined = [fact.get("commit") for _, fact in facts(document, JOINED)]
    return Provenance(
        joined=[_commit(it) for it in joined if _is_commit(it)],
        landings=[it.landing.commit for it in known if it.landing],
        is_held=any(it.is_held for it in known),
        is_undone=document.get(UNDONE) is True and bool(document.get("forgotten")),
        is_native=None in joined,
    )


def with_revision(
    document: Document, stamp: Stamp, site: Site, sets: Mapping[str, Json], **more: Json
) -> tuple[Document, Revision]:
    fact = _filled({"by": stamp.by, "at": stamp.at, **site._asdict(), "sets": dict(sets), **more})
    document = _with_fact(document, REVISION, fact)
    return document, _revision(_id_of(fact), fact, document)


def with_site(document: Document, revision: Revision, site: Site) -> Document:
    fact = {"revision": revision.id, "order": len(revision.sites), **site._asdict()}
    return _with_fact(document, CARRIED, _filled(fact))


def with_landing(document: Document, revision: Revision, landing: Landing) -> Document:
    return _with_fact(document, LANDED, _filled({"revision": revision.id, **landing._asdict()}))


def joined_at(document: Document, commit: Oid | None) -> Document:
    """As a memory of the trunk from this commit on; with None, of every line of history."""
    return _with_fact(document, JOINED, {"commit": commit})


def without(document: Document, ids: Collection[str]) -> Document:
    """With all facts about these revisions struck out. The plain fields stay as they are."""
    names = [REVISION + it for it in ids]
    for kind in (CARRIED, LANDED):
        names += [name for name, fact in facts(document, kind) if _is_about(fact, ids)]
    return struck(document, names)


def without_landing(document: Document, revision: Revision) -> Document:
    about = (name for name, fact in facts(document, LANDED) if _is_about(fact, [revision.id]))
    return struck(document, about)


def struck(document: Document, names: Iterable[str]) -> Document:
    return document.edit({name: None for name in names if document.get(name) is not None}, None)


def facts(document: Document, kind: str) -> Iterator[tuple[str, dict[str, Json]]]:
    for name in sorted(document.fields):
        if name.startswith(kind) and isinstance(fact := document.get(name), dict):
            yield name, fact


def _with_fact(document: Document, kind: str, fact: dict[str, Json]) -> Document:
    name = kind + _id_of(fact)
    if name not in document.fields:
        return Document(document.id, {**document.fields, name: (Edit.first(fact),)})
    return document if document.get(name) == fact else document.edit({name: fact}, None)


def _id_of(fact: dict[str, Json]) -> str:
    return digest(fact, length=12)


def _filled(fact: dict[str, Json]) -> dict[str, Json]:
    return {key: value for key, value in fact.items() if value}


def _is_about(fact: dict[str, Json], ids: Collection[str]) -> bool:
    return isinstance(fact.get("revision"), str) and fact["revision"] in ids


def _turn(revision: Revision) -> tuple[object, ...]:
    landed = (0, revision.landing.order) if revision.landing else (1, len(revision.after))
    return not revision.is_new, landed, revision.stamp.at, revision.id


def _revision(revision_id: str, fact: dict[str, Json], document: Document) -> Revision:
    def about_it(kind: str) -> list[dict[str, Json]]:
        found = [it for _, it in facts(document, kind) if _is_about(it, [revision_id])]
        return sorted(found, key=lambda it: (bool(it.get("pushed_by")), _typed(it, "order", 0)))

    parse_time(fact["at"])
    landings = [
        Landing(
            _commit(it["commit"]),
            _typed(it, "order", 0),
            _values(it, "before"),
            _typed(it, "pushed_by", ""),
            _typed(it, "overruled", False),
        )
        for it in about_it(LANDED)
    ]
    return Revision(
        revision_id,
        Stamp(_typed(fact, "by", ""), fact["at"], revision_id),
        _values(fact, "sets"),
        _values(fact, "was"),
        frozenset(_typed(fact, "after", [])),
        _typed(fact, "new", False),
        _typed(fact, "direct", False),
        tuple(map(site_from, [fact, *about_it(CARRIED)])),
        landings[0] if landings else None,
        frozenset(_typed(fact, "had", [])),
        _typed(fact, "stale", False),
    )


def site_from(fact: dict[str, Json]) -> Site:
    values: dict[str, Json] = {
        key: (_commit(fact[key]) if default is None else _typed(fact, key, default))
        for key, default in Site._field_defaults.items()
        if key in fact
    }
    site = Site(**values)
    if not all(is_inside(path) and isinstance(it, str) for path, it in site.trace.items()):
        raise FormatError("a trace is malformed")
    return site


def _typed(fact: dict[str, Json], key: str, default: Json) -> Json:
    if type(value := fact.get(key, default)) is not type(default):
        raise FormatError(f"{key} is malformed")
    return value


def _values(fact: dict[str, Json], key: str) -> dict[str, Json]:
    values: dict[str, Json] = _typed(fact, key, {})
    if not all(schema.may_hold(*item) for item in values.items()):
        raise FormatError(f"{key} is malformed")
    return values


def _is_commit(value: Json) -> bool:
    return isinstance(value, str) and _COMMIT.fullmatch(value) is not None


def _commit(value: Json) -> Oid:
    if not _is_commit(value):
        raise FormatError("a commit id is malformed")
    return Oid(value)
