"""Plain data, and the stable forms that digests and stored times are made from."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Any, NewType, TypeAlias

from dimag.model.errors import FormatError

Json: TypeAlias = Any
Oid = NewType("Oid", str)
MemoryId = NewType("MemoryId", str)

DAY = 86_400
_YEARS = range(1970, 2200)
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"))


def canonical(value: Json) -> str:
    """One spelling for each value."""
    return _CANONICAL.encode(value)


def digest(*values: Json, length: int = 16) -> str:
    return hashlib.sha256(canonical(values).encode()).hexdigest()[:length]


def short(identifier: str) -> str:
    return identifier[:8]


def format_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def parse_time(text: object) -> float:
    try:
        moment = datetime.fromisoformat(text) if isinstance(text, str) else None
    except ValueError:
        moment = None
    if moment is None or moment.year not in _YEARS:
        raise FormatError(f"{text!r:.60} is not a time between {_YEARS[0]} and {_YEARS[-1]}")
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
