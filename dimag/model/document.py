"""A memory as it is stored: fields of edits, and the merge over them.

An edit names every earlier edit of its field, so "replaces" is a partial order, and a field is
the set of edits that nothing replaces. Merging takes that set of the union, which makes it
commutative, associative and idempotent without a merge base or a clock.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from dimag.model.values import Json, MemoryId, canonical, digest

EVIDENCE = "evidence/"
FACTS = ("revision/", "carried/", "landed/", "joined/")
"""How the names of the fields start that `model.revision` keeps."""


class Stamp(NamedTuple):
    """Who edits, and when. The nonce keeps apart edits that are otherwise alike."""

    by: str
    at: str
    nonce: str


@dataclass(frozen=True, slots=True, eq=False)
class Edit:
    recorded_id: str
    value: Json
    replaces: frozenset[str] = frozenset()
    about: Mapping[str, Json] = field(default_factory=dict)
    """`by`, `at`, and whatever a later release adds. None of it orders edits."""

    @classmethod
    def first(cls, value: Json) -> "Edit":
        """The value that a field was created with. Its id follows from it, so needs no record."""
        return cls("", value)

    @property
    def id(self) -> str:
        return self.recorded_id or digest(self.value, length=12)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edit) and self.rank() == other.rank()

    def __hash__(self) -> int:
        return hash(self.id)

    def rank(self) -> tuple[int, str, str]:
        """A total order that all clones agree on: the longest line of edits comes out on top."""
        content = canonical([self.value, sorted(self.replaces), self.about])
        return len(self.replaces), self.id, content

    def supersedes(self, other: "Edit") -> bool:
        # The subset test holds for every honest edit, and keeps forged ones from forming a cycle.
        return other.id in self.replaces and other.replaces < self.replaces


def latest(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """The edits that no other replaces, with the one to show first."""
    unique = set(edits)
    if len(unique) == 1:
        return tuple(unique)
    heads = (edit for edit in unique if not any(other.supersedes(edit) for other in unique))
    return tuple(sorted(heads, key=Edit.rank, reverse=True))


@dataclass(frozen=True, slots=True)
class Document:
    id: MemoryId
    fields: Mapping[str, tuple[Edit, ...]]

    @classmethod
    def create(cls, memory_id: MemoryId, values: Mapping[str, Json]) -> "Document":
        return cls(memory_id, {name: (Edit.first(value),) for name, value in values.items()})

    def get(self, name: str) -> Json:
        return self.fields[name][0].value if name in self.fields else None

    def edit(self, values: Mapping[str, Json], stamp: Stamp | None) -> "Document":
        """Give fields new values, each replacing everything that the field holds.

        Without a stamp the edit is nobody's, and is the same in every clone that makes it.
        """
        fields, about = dict(self.fields), {"by": stamp.by, "at": stamp.at} if stamp else {}
        for name, value in values.items():
            earlier = fields.get(name, ())
            replaces = frozenset().union(*({edit.id, *edit.replaces} for edit in earlier))
            edit_id = digest(stamp, name, value, sorted(replaces), length=12)
            fields[name] = (Edit(edit_id, value, replaces, about),)
        return Document(self.id, fields)

    def merge(self, other: "Document") -> "Document":
        fields = {
            name: latest(self.fields.get(name, ()) + other.fields.get(name, ()))
            for name in {*self.fields, *other.fields}
        }
        return Document(self.id, fields)

    def rivals(self) -> list[tuple[str, Edit]]:
        """Concurrent edits that say something other than what is shown, by field."""
        found = []
        for name, (shown, *others) in sorted(self.fields.items()):
            seen = [_gist(name, shown.value)]
            for edit in others:
                is_choice = name not in _NO_CHOICE and not name.startswith(FACTS)
                if is_choice and _gist(name, edit.value) not in seen:
                    seen.append(_gist(name, edit.value))
                    found.append((name, edit))
        return found


# These differ when two clones import one record, which is nothing for a person to settle.
_NO_CHOICE = frozenset({"author", "source", "created", "forgotten", "rule", "heir", "undone"})


def _gist(name: str, value: Json) -> Json:
    return value is not None if name.startswith(EVIDENCE) else value
