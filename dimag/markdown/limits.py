"""How much of a Markdown file dim reads. What is beyond that is refused before any slow work."""

import re
from itertools import islice
from pathlib import Path

from dimag.markdown import preamble
from dimag.model.errors import DimError

MAX_BYTES = 4 << 20
MAX_LINES = 20_000
MAX_PARAGRAPH_BYTES = 64 << 10

_FILLED_LINE = re.compile(r"\S.*")
_EMBEDDED_IMAGE = re.compile(r"data:[\w/+.-]+;base64,[\w+/=]+")


def read(file: Path, name: str) -> bytes:
    with file.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise DimError(f"{name} is larger than {MAX_BYTES >> 20} MiB", "Split it up.")
    return content


def check(text: str, name: str) -> None:
    if beyond := next(islice(_FILLED_LINE.finditer(text), MAX_LINES, None), None):
        line = text.count("\n", 0, beyond.start()) + 1
        raise DimError(
            f"{name}, line {line}: the file has more than {MAX_LINES:,} lines of text",
            "Split it up.",
        )
    if line := _long_paragraph(text):
        raise DimError(
            f"{name}, line {line}: a paragraph is larger than {MAX_PARAGRAPH_BYTES >> 10} KiB",
            "Break it into shorter rules.",
        )


def _long_paragraph(text: str) -> int:
    """The line of the first, or 0. An item, a table's cell and a line of code each count as one."""
    if not any(map(_is_long, text.split("\n\n"))):
        return 0
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    for token in parser.parse(preamble.own_text(text)):
        first = (token.map or [0])[0] + 1 + (token.type == "fence")
        for line, piece in enumerate(
            [token.content] if token.type == "inline" else token.content.split("\n"), first
        ):
            if _is_long(piece):
                return line
    return 0


def _is_long(text: str) -> bool:
    return len(_EMBEDDED_IMAGE.sub("", text).encode(errors="replace")) > MAX_PARAGRAPH_BYTES
