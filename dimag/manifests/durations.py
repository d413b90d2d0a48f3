"""Lengths of time that code spells with a unit, such as `30 * time.Second`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MILLISECONDS = {"milli": 1, "sec": 1000, "min": 60_000, "hour": 3_600_000}
"""By how the name of a unit starts."""

_NUMBER, _UNIT = r"(?P<number>\d[\d_]{0,20})L?", r"(?P<unit>(?i:milli|sec|min|hour))\w*"
_CLOSE = r"\s*(?:,\s*)?\)"
_FORMS = [
    # Nothing may follow, since it could be arithmetic.
    re.compile(rf"\s*{form}(?=[ \t]*(?:[;,)}}]|\r?$))(?!\s*[-+*/.])", re.M)
    for form in (
        rf"{_NUMBER}(?: ?\* ?time)?\.{_UNIT}",  # 30 * time.Second, 30.seconds
        rf"time\.{_UNIT} ?\* ?{_NUMBER}",
        rf"[\w.:]*(?:[._:]|of|From){_UNIT}\(\s*{_NUMBER}{_CLOSE}",  # Duration::from_secs(30)
        rf"[\w.]+\(\s*{_UNIT} ?[=:] ?{_NUMBER}{_CLOSE}",  # timedelta(seconds=30)
    )
]


class TimeSpan(NamedTuple):
    line: int
    milliseconds: int | None
    """None if it is more than a number and a unit."""


def assigned_to(name: str, code: str) -> Iterator[TimeSpan]:
    for start in re.finditer(rf"\b{re.escape(name)}\b(?:[\w :.]{{0,80}}(=)(?![=>])| ?:)", code):
        line = code.count("\n", 0, start.start()) + 1
        if found := next(filter(None, (it.match(code, start.end()) for it in _FORMS)), None):
            number = int(found["number"].replace("_", ""))
            yield TimeSpan(line, number * MILLISECONDS[found["unit"].lower()])
        elif start[1]:
            yield TimeSpan(line, None)
