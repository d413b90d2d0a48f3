"""Regular expressions that are safe to take from a stranger: RE2 runs in linear time."""

from functools import lru_cache
from typing import Protocol

from dimag.model.errors import FormatError


class Match(Protocol):
    def start(self) -> int: ...

    def span(self) -> tuple[int, int]: ...


class Pattern(Protocol):
    def search(self, text: bytes, pos: int | None = None, /) -> Match | None: ...


@lru_cache(maxsize=512)
def compile_pattern(regex: str) -> Pattern:
    """Compile for UTF-8 bytes, with `^` and `$` matching at every line."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        pattern: Pattern = re2.compile(b"(?m)" + regex.encode(errors="replace"), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
        raise FormatError(
            f"bad regex: {reason}",
            "Regexes are RE2: no look-around or back-references. Write \\( for a literal bracket.",
        ) from None
    return pattern
