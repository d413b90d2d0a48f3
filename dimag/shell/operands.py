"""The files that a shell command names."""

import posixpath
import re
from itertools import pairwise

from dimag.shell.parser import EXPANSION, Call, Word
from dimag.shell.programs import reader
from dimag.shell.scripts import called


def operands(call: Call) -> list[Word]:
    """The files that a call is known to look at, from the root."""
    inner = called(call)
    found = reader(inner)
    words = [call.stdin] if call.stdin else []
    if found and found.has_sure_paths:
        looks_here = found.is_recursive and not found.paths and found.program != "git grep"
        words += [Word(".")] if looks_here else found.paths
    elif inner.program in ("test", "["):
        flagged = pairwise(inner.words)
        words += [path for flag, path in flagged if re.fullmatch("-[defhLrswx]", flag.text)]
    return [
        Word(posixpath.normpath(posixpath.join(call.folder, word.text)), word.is_pattern)
        for word in words
        if call.folder and EXPANSION not in word.text and word.text not in ("", "-", "{}")
        if not (inner.program == "git" and word.text.startswith(":"))
        if not (inner.program == "awk" and "=" in word.text)
    ]
