"""Text as people and their editors save it."""

import json
from typing import NamedTuple

from dimag.model.errors import FormatError, UnreadableError

WESTERN = "windows-1252"
_ANY_BYTES = "latin-1"


class Decoded(NamedTuple):
    text: str
    """Without a byte-order mark."""
    encoding: str

    @property
    def is_guess(self) -> bool:
        """One 8-bit encoding cannot be told from another."""
        return not self.encoding.startswith("utf")


def decode(content: bytes) -> Decoded:
    from bs4.dammit import UnicodeDammit

    tries = [json.detect_encoding(content), WESTERN, _ANY_BYTES]
    found = UnicodeDammit(content, user_encodings=tries)
    return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8")


def is_plain_utf8(content: bytes) -> bool:
    """Such bytes can be searched as they are, which spares a hook the decoder's slow import."""
    is_valid = content.isascii() or content.decode(errors="ignore").encode() == content
    return is_valid and json.detect_encoding(content) == "utf-8"


def text_of(content: bytes, name: str) -> str:
    """A document that someone wrote, with `\\n` for every line end."""
    text = content.decode() if is_plain_utf8(content) else decode(content).text
    if "\0" in text:
        raise FormatError(f"{name} is not text", "Save the file as UTF-8.")
    # Joining files leaves marks at the start of lines too.
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")
    return text.lstrip("\ufeff").removesuffix("\x1a")


class Searchable(NamedTuple):
    """A tracked file as UTF-8 with `\\n` for CRLF, so that no verdict turns on how it was saved."""

    content: bytes
    """A binary file, or one in an 8-bit encoding, is left as it is."""
    as_western: bytes | None = None
    """The latter, if it is taken for Windows-1252."""


def searchable(content: bytes, name: str) -> Searchable:
    as_western = None
    is_binary = b"\0" in content and json.detect_encoding(content) == "utf-8"
    if not (is_binary or is_plain_utf8(content)):
        decoded = decode(content)
        if "\0" in decoded.text:
            if decoded.is_guess and content.startswith((b"\xff\xfe", b"\xfe\xff")):
                raise UnreadableError(f"{name} is not valid UTF-16")
        elif decoded.is_guess:
            as_western = decoded.text.encode().replace(b"\r\n", b"\n")
        else:
            content = decoded.text.encode()
    return Searchable(content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n"), as_western)
