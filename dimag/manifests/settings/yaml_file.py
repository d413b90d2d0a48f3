"""YAML, read from the parser's events: nothing is constructed, and scalars stay as written."""

from collections.abc import Iterator
from typing import Any

import yaml

from dimag.manifests.settings.tree import MAX_DEPTH, Datum, Shape, does_not_parse, scalar

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_STANDARD_TAG = "tag:yaml.org,2002:"
_MAX_MERGED = 200_000


def read(path: str, text: str) -> list[Datum]:
    try:
        return _Composer(path, yaml.parse(text, _LOADER)).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise does_not_parse(path, line, error.problem or "it is not YAML") from None
    except yaml.YAMLError:
        raise does_not_parse(path, None, "it has a character that YAML forbids") from None


class _Composer:
    def __init__(self, path: str, events: Iterator[Any]) -> None:
        self._path = path
        self._events = events
        self._anchors: dict[str, Datum] = {}
        self._merged = 0

    def documents(self) -> list[Datum]:
        roots = (self._datum(it, 0) for it in self._events if isinstance(it, yaml.NodeEvent))
        return [root for root in roots if root.is_container]

    def _datum(self, event: Any, depth: int) -> Datum:
        line = event.start_mark.line + 1
        if depth > MAX_DEPTH:
            raise does_not_parse(self._path, line, "it is nested too deeply")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise does_not_parse(self._path, line, f"*{event.anchor} is not defined above")
            return self._anchors[str(event.anchor)]
        if isinstance(event, yaml.ScalarEvent):
            is_quoted = event.style or event.tag == f"{_STANDARD_TAG}str"
            text = event.value.rstrip("\n") if is_quoted else event.value or "null"
            datum = scalar(text, line, Shape.QUOTED if is_quoted else Shape.BARE)
            # What `!Ref Port` or `!ENV PORT` gives is up to the program that loads the file.
            if event.tag and not event.tag.startswith(_STANDARD_TAG):
                datum.shape = Shape.COMPUTED
        elif isinstance(event, yaml.SequenceStartEvent):
            datum = Datum(Shape.LIST, line)
            for item in self._inner(depth):
                datum.append(item)
        else:
            datum = self._mapping(line, depth)
        if event.anchor:
            self._anchors[event.anchor] = datum
        return datum

    def _inner(self, depth: int) -> Iterator[Datum]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._datum(event, depth + 1)

    def _mapping(self, line: int, depth: int) -> Datum:
        mapping, inner = Datum(Shape.MAPPING, line), self._inner(depth)
        for key, value in zip(inner, inner, strict=False):
            if key.is_container:  # `{{ port }}` in a template
                mapping.shape = Shape.COMPUTED
            elif key.text == "<<" and key.shape is Shape.BARE:
                for base in value.children.values() if value.shape is Shape.LIST else [value]:
                    self._merge(base, mapping)
            else:
                if value.is_container and value.line > key.line:
                    value.line = key.line
                mapping.children[key.text] = value
        return mapping

    def _merge(self, base: Datum, mapping: Datum) -> None:
        self._merged += len(base.children) + 1
        if self._merged > _MAX_MERGED:
            raise does_not_parse(self._path, mapping.line, "it merges too many keys")
        mapping.is_partial |= base.is_partial or base.shape is not Shape.MAPPING
        for name, child in base.children.items():
            mapping.children.setdefault(name, child)


def read_neon(path: str, text: str) -> list[Datum]:
    """PHPStan's format. Its plain files are YAML that may be indented with tabs."""
    return read(path, text.expandtabs(4))
