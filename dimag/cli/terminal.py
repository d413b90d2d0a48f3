"""Writing to the terminal. Every piece of text is made harmless on its way out."""

import codecs
import io
import os
import sys
from typing import Any, TextIO

from dimag.model.text import visible

Part = str | tuple[str, str]
"""Text, or text and a style: a colour, `bold` or `dim`."""

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_ASCII = {"✓": "+", "✗": "x", "→": "->", "—": "--", "│": "|", "·": "-", "…": "..."}


class ClosedPipeError(Exception):
    """Whoever was reading has stopped."""


def prepare() -> None:
    """Let output degrade, rather than fail, where the terminal is not UTF-8."""

    def fall_back(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        chars = error.object[error.start : error.end]
        return "".join(_ASCII.get(char) or ascii(char)[1:-1] for char in chars), error.end

    codecs.register_error("dimag", fall_back)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="dimag")


def say(*parts: Part, end: str = "\n", stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    write("".join(_styled(part, colour) for part in parts) + end, stream)


def write(text: str, stream: TextIO | None = None) -> None:
    """For text that is already safe, such as JSON."""
    try:
        (stream or sys.stdout).write(text)
    except BrokenPipeError:
        raise ClosedPipeError from None


def write_file(text: str) -> None:
    """For output that is meant to be saved: UTF-8, whatever the terminal is."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    write(text)


def write_diff(diff: str) -> None:
    """As it is for `git apply` to read, and made harmless for a person."""
    if not sys.stdout.isatty():
        write_file(diff)
    else:
        show_diff(diff)


def show_diff(diff: str) -> None:
    for line in diff.removesuffix("\n").split("\n") if diff else ():
        # `say` would spell out tabs, line ends and a byte-order mark.
        text = line[1:].removeprefix("\ufeff").removesuffix("\r").expandtabs(4)
        say((line[0] + text, _DIFF_COLOURS.get(line[0], "")))


def say_json(content: object) -> None:
    import json

    write(json.dumps(content, indent=2 if sys.stdout.isatty() else None) + "\n")


def aside(*parts: Part) -> None:
    """To stderr, after whatever stdout has been given."""
    sys.stdout.flush()
    say(*parts, stream=sys.stderr)


def warn(message: str) -> None:
    aside(("Warning: ", "yellow"), message)


def log(message: str) -> None:
    """For when a program, not a person, reads stdout."""
    say(f"dim: {message}", stream=sys.stderr)


def note(message: str) -> None:
    aside(("Note: ", "cyan"), message)


def error(message: str, hint: str = "") -> None:
    aside(("Error: ", "red"), message)
    if hint:
        aside(("Hint: ", "cyan"), hint)


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def _styled(part: Part, colour: bool) -> str:
    if isinstance(part, str):
        return visible(part)
    text, style = visible(part[0]), part[1]
    if not (colour and style):
        return text
    import click

    look: dict[str, Any] = {style: True} if style in ("bold", "dim") else {"fg": style}
    return click.style(text, **look)
