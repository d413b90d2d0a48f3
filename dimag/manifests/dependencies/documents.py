"""JSON, TOML, YAML and XML as one kind of tree, in which every value knows its line."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from dimag.manifests import jsonc
from dimag.model.errors import FormatError

_Keys = tuple[str | int, ...]

_MAX_YAML_VALUES = 500_000
_TOML_TOKEN = re.compile(
    r'''#[^\n]*|"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*'|'''
    r"""[\[\]{},=\n]|[^\s\[\]{},=#"'.]+""",
    re.DOTALL,
)


@dataclass(slots=True)
class ManifestNode:
    """Asking for what is not there, or not of that shape, gives an empty node."""

    line: int = 0
    text: str = ""
    items: list[tuple[str, "ManifestNode"]] = field(default_factory=list)
    """The members of a list have empty names. XML has attributes and elements alike."""

    def __bool__(self) -> bool:
        return self.line > 0

    def at(self, *keys: str) -> "ManifestNode":
        node = self
        for key in keys:
            node = next((it for name, it in reversed(node.items) if name == key), ManifestNode())
        return node

    def all(self, *keys: str) -> list["ManifestNode"]:
        """Like `at`, where a name can repeat and `*` is any."""
        nodes = [self]
        for key in keys:
            nodes = [it for node in nodes for name, it in node.items if key in (name, "*")]
        return nodes

    @property
    def texts(self) -> list["ManifestNode"]:
        """For a value that may be one text or several."""
        return [node for node in (self, *self.all("*")) if node.text]


def line_finder(text: str) -> Callable[[int], int]:
    """Gives the line of an offset."""
    ends = [end.start() for end in re.finditer("\n", text)]
    return lambda offset: bisect_left(ends, offset) + 1


def read_json(text: str) -> ManifestNode:
    line_of = line_finder(text)

    def build(node: jsonc.JsonNode) -> ManifestNode:
        items = [(_name(key), build(child)) for key, child in node.children.items()]
        return ManifestNode(line_of(node.start), _scalar(node.value), items)

    try:
        root = jsonc.Parser(text).document()
    except jsonc.NotJsonError as error:
        raise FormatError(f"line {line_of(error.offset)}: {error.problem}") from None
    if root is None or not isinstance(root.value, dict):
        raise FormatError("it is not a JSON object")
    return build(root)


def read_toml(text: str) -> ManifestNode:
    import tomllib

    def build(value: Any, keys: _Keys, line: int) -> ManifestNode:
        line = lines.get(keys, line)
        listed = enumerate(value) if isinstance(value, list) else ()
        members = value.items() if isinstance(value, dict) else listed
        items = [(_name(key), build(member, (*keys, key), line)) for key, member in members]
        return ManifestNode(line, _scalar(value), items)

    try:
        data = tomllib.loads(text)
    except ValueError as error:
        raise FormatError(str(error)) from None
    lines = _toml_lines(text)
    return build(data, (), 1)


def _toml_lines(text: str) -> dict[_Keys, int]:
    """Where each key and list member of valid TOML starts, which tomllib does not tell."""
    lines: dict[_Keys, int] = {}
    table: _Keys = ()
    words: _Keys = ()
    value: _Keys | None = None  # None while a key is being read.
    enclosing: list[_Keys] = []
    line_of = line_finder(text)
    for match in _TOML_TOKEN.finditer(text):
        token, line = match[0], line_of(match.start())
        if token[0] in "#\n":
            value = value if enclosing else None
        elif token in ("]", "}") and enclosing:
            value = enclosing.pop()
        elif value is None:
            if token == "=":
                value = enclosing[-1] if enclosing else table
                for word in words:
                    lines.setdefault(value := (*value, word), line)
                words = ()
            elif token == "]":
                table, words = words or table, ()
                lines.setdefault(table, line)
            elif token != "[":
                words = (*words, token.strip("\"'"))
        elif token == ",":
            value = (*value[:-1], value[-1] + 1) if isinstance(value[-1], int) else None
        else:
            lines.setdefault(value, line)
            if token in ("[", "{"):
                enclosing.append(value)
                value = (*value, 0) if token == "[" else None
    return lines


def read_yaml(text: str) -> ManifestNode:
    """The first document. Scalars stay as written, so that 3.10 is not 3.1."""
    import yaml

    anchors: dict[str, tuple[ManifestNode, int]] = {}
    size = 0

    def build(event: Any) -> ManifestNode:
        nonlocal size
        before, node = size, ManifestNode(event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise FormatError(f"line {node.line}: an alias has no anchor")
            node, weight = anchors[event.anchor]
            if (size := size + weight) > _MAX_YAML_VALUES:
                raise FormatError("its aliases stand for too many values")
            return node
        size += 1
        if isinstance(event, yaml.ScalarEvent):
            node.text = event.value
        else:
            fill(node, isinstance(event, yaml.MappingStartEvent))
        if event.anchor:
            anchors[event.anchor] = node, size - before
        return node

    def fill(node: ManifestNode, is_mapping: bool) -> None:
        merged: dict[str, ManifestNode] = {}
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            name, member = (build(event).text, next(events)) if is_mapping else ("", event)
            child = build(member)
            if name == "<<":
                for source in reversed(child.all("") or [child]):
                    merged.update(source.items)
            else:
                node.items.append((name, child))
        if merged:
            node.items = list((merged | dict(node.items)).items())

    try:
        events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        return build(first) if first else ManifestNode()
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        raise FormatError(f"line {mark.line + 1 if mark else 1}: not valid YAML") from None


def read_xml(text: str) -> ManifestNode:
    """The root element."""
    from xml.parsers import expat

    parser, elements = expat.ParserCreate("utf-8"), [ManifestNode()]
    texts: list[list[str]] = [[]]

    def start(tag: str, attributes: dict[str, str]) -> None:
        line = parser.CurrentLineNumber
        node = ManifestNode(line, "", [(k, ManifestNode(line, v)) for k, v in attributes.items()])
        elements[-1].items.append((tag, node))
        elements.append(node)
        texts.append([])

    def end(tag: str) -> None:
        elements.pop().text = "".join(texts.pop()).strip()

    def refuse(*entity: object) -> None:
        raise FormatError("it declares XML entities")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda data: texts[-1].append(data)
    parser.EntityDeclHandler = refuse
    try:
        parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise FormatError(str(error)) from None
    return elements[0].all("*")[0]


def _name(key: str | int) -> str:
    return key if isinstance(key, str) else ""


def _scalar(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""
