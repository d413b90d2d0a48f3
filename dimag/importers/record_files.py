"""Lists of records as YAML, JSON or JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from dimag.model.errors import FormatError
from dimag.model.values import Json
from dimag.store import yaml_text

FORMATS = ("yaml", "json", "jsonl")

_SUFFIXES = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
_GAP = re.compile(r"[\s,]*")
_LIST = re.compile(r'\[|\{.*?"memories"\s*:\s*\[', re.DOTALL | re.IGNORECASE)
_HINT = "A file holds a list of records, each with at least a claim; `dim export` shows the form."


def format_of(name: str) -> str | None:
    return _SUFFIXES.get(PurePath(name).suffix.lower())


def write(records: Sequence[Json], file_format: str) -> str:
    if file_format == "yaml":
        return yaml_text.dump(records).decode()
    if file_format == "json":
        return json.dumps(records, indent=2) + "\n"
    return "".join(json.dumps(record) + "\n" for record in records)


def read(text: str, name: str) -> list[tuple[int, Json]]:
    """Each record with the line that it starts on."""
    if not text.strip():
        raise FormatError(f"{name} is empty", _HINT)
    guess = "json" if re.match(r'\s*(\[\s*)?\{\s*"', text) else "yaml"
    try:
        return list(_yaml(text) if (format_of(name) or guess) == "yaml" else _json(text))
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno}: not valid JSON: {error.msg}"
    except (RecursionError, ValueError):
        problem = "it is nested too deeply, or holds an absurd number"
    except FormatError as error:
        problem = error.message
    raise FormatError(f"{name}, {problem}", _HINT)


def _unwrapped(value: Json) -> Json:
    """`{"memories": [...]}` stands for its list."""
    keys = {key.lower(): key for key in value} if isinstance(value, dict) else {}
    return value[keys["memories"]] if "memories" in keys and "claim" not in keys else value


def _yaml(text: str) -> Iterator[tuple[int, Json]]:
    lines: dict[int, list[int]] = {}
    for document in map(_unwrapped, yaml_text.load_all(text, lines)):
        starts = lines.get(id(document), [1])
        if isinstance(document, list):
            yield from zip(starts[1:], document, strict=True)
        else:
            yield starts[0], document


def _json(text: str) -> Iterator[tuple[int, Json]]:
    """One reader serves both forms: any number of values, each a record or a list of them."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, counted = 1, 0

    def skip(at: int) -> int:
        nonlocal line, counted
        gap = _GAP.match(text, at)
        at = gap.end() if gap else at
        line, counted = line + text.count("\n", counted, at), at
        return at

    end = 0
    while (start := skip(end)) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except FormatError as error:
            raise FormatError(f"line {line} or below: {error.message}") from None
        if isinstance(records := _unwrapped(value), list) and (opening := _LIST.match(text, start)):
            at = opening.end()
            for record in records:
                at = decoder.raw_decode(text, skip(at))[1]
                yield line, record
        else:
            yield line, value


def _without_repeats(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    mapping: dict[str, Json] = {}
    for key, value in pairs:
        if key in mapping:
            raise FormatError(f"the key '{key:.40}' is repeated")
        mapping[key] = value
    return mapping
