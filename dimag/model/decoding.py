"""Text as people and their editors save it."""

import json
import re
from typing import NamedTuple

from dimag.model.errors import FormatError, UnreadableError

WESTERN = "windows-1252"
_ANY_BYTES = "latin-1"
_STRAY = r"[\udc80-\udcff]"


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


def is_mostly_utf8(content: bytes) -> bool:
    """UTF-8 but for some stray bytes, such as a curly quote that another editor put in."""
    text = content.decode(errors="surrogateescape")
    strays, beyond_ascii = len(re.findall(_STRAY, text)), len(re.findall(r"[^\0-\x7f]", text))
    return 0 < 2 * strays <= beyond_ascii and json.detect_encoding(content).startswith("utf-8")


def with_strays_read(text: str) -> str:
    """Each byte that `surrogateescape` has kept, as the one character that it is on Windows."""
    return re.sub(
        _STRAY, lambda it: it[0].encode(errors="surrogateescape").decode(WESTERN, "replace"), text
    )


def text_of(content: bytes, name: str) -> str:
    """A document that someone wrote, with `\\n` for every line end."""
    if is_plain_utf8(content):
        text = content.decode()
    elif is_mostly_utf8(content):
        text = with_strays_read(content.decode(errors="surrogateescape"))
    else:
        text = decode(content).text
    if "\0" in text:
        raise FormatError(f"{name} is not text", "Save the file as UTF-8.")
    # Joining files leaves marks at the start of lines too.
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")
    return text.lstrip("\ufeff").removesuffix("\x1a")


class Searchable(NamedTuple):
    """A tracked file as UTF-8 with `\\n` for CRLF, so that no verdict turns on how it was saved."""

    content: bytes
    """A binary file, or one in an 8-bit encoding, is left as it is."""
    as_guessed: bytes | None = None
    """Text in an encoding that can only be guessed, as it reads by that guess."""


def searchable(content: bytes, name: str) -> Searchable:
    guessed = None
    if b"\0" in content and json.detect_encoding(content) == "utf-8":
        guessed = _despite_nuls(content)
    elif not is_plain_utf8(content):
        decoded = decode(content)
        if "\0" in decoded.text:
            if decoded.is_guess and content.startswith((b"\xff\xfe", b"\xfe\xff")):
                raise UnreadableError(f"{name} is not valid UTF-16")
            guessed = _despite_nuls(content)
        elif decoded.is_guess:
            guessed = decoded.text
        else:
            content = decoded.text.encode()
    plain = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return Searchable(plain, guessed.encode().replace(b"\r\n", b"\n") if guessed else None)


def _despite_nuls(content: bytes) -> str | None:
    """Text that would pass for binary: with a stray NUL, or in UTF-16 that nothing announces."""
    for encoding in (WESTERN, "utf-16-le", "utf-16-be"):
        start = content[:4096].decode(encoding, "replace")
        is_text = (
            "".join(start.replace("\0", "").split()).isprintable() and "\ufffd" not in start[:-1]
        )
        if (
            is_text
            and start.count("\0") <= 1 + len(start) // 100
            and " " in start.replace("\n", " ")
        ):
            return content.decode(encoding, "replace")
    return None
