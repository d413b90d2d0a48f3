"""Parsers for `ManifestFiles.parsed`, and safe ways into data of any shape."""

import configparser
import json
import tomllib
from typing import Any

from dimag.manifests import jsonc
from dimag.model.errors import FormatError

Table = dict[str, Any]
_MAX_YAML_VALUES = 200_000


def malformed(path: str, kind: str) -> FormatError:
    return FormatError(f"{path} is not valid {kind}", "Mend the file.")


def from_json(path: str, text: str) -> Table:
    try:
        try:
            return table_at(json.loads(text))
        except ValueError:
            root = jsonc.Parser(text).document()
            return table_at(root and root.value)
    except (jsonc.NotJsonError, RecursionError):
        raise malformed(path, "JSON") from None


def from_toml(path: str, text: str) -> Table:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        raise malformed(path, "TOML") from None


def from_ini(path: str, text: str) -> Table:
    parser = configparser.RawConfigParser(strict=False, delimiters=("=",), allow_no_value=True)
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError):
        raise malformed(path, "INI") from None
    return {section: dict(parser[section]) for section in parser.sections()}


def from_yaml(path: str, text: str) -> Table:
    """Every scalar stays text. Aliases are expanded only up to a limit."""
    import yaml

    room = _MAX_YAML_VALUES

    def value_of(node: yaml.Node | None) -> Any:
        nonlocal room
        if (room := room - 1) < 0:
            raise FormatError(f"{path} is too large once its aliases are expanded")
        if isinstance(node, yaml.SequenceNode):
            return [value_of(item) for item in node.value]
        if not isinstance(node, yaml.MappingNode):
            return node and node.value
        own = {str(value_of(key)): value_of(value) for key, value in node.value}
        for merged in list_at(own.pop("<<", None)):
            own = table_at(merged) | own
        return own

    try:
        return table_at(value_of(yaml.compose(text, yaml.SafeLoader)))
    except (yaml.YAMLError, RecursionError):
        raise malformed(path, "YAML") from None


def _at(data: object, keys: tuple[str, ...]) -> object:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table_at(data: object, *keys: str) -> Table:
    found = _at(data, keys)
    return found if isinstance(found, dict) else {}


def list_at(data: object, *keys: str) -> list[Any]:
    """A single value counts as a list of one."""
    found = _at(data, keys)
    return found if isinstance(found, list) else [] if found is None else [found]


def texts_at(data: object, *keys: str) -> list[str]:
    return [item for item in list_at(data, *keys) if isinstance(item, str)]


def text_at(data: object, *keys: str) -> str:
    found = _at(data, keys)
    return found if isinstance(found, str) else ""
