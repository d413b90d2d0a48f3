"""Names that are the language's or a library's. Advice about one outlives its last use."""

import builtins
import re
from collections.abc import Sequence

from dimag.code import languages
from dimag.code.lookup import defined_in
from dimag.code.source_files import SourceFiles

_DOTTED = re.compile(r"[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*")
_WIDELY = 5
"""When so many files stop using a name, the project has changed its ways."""


def is_foreign(word: str, files: Sequence[str], sources: SourceFiles) -> bool:
    """Whether the few files that have a word only call, raise or import it."""
    if word[0].isupper() and hasattr(builtins, word):
        return True
    if not _DOTTED.fullmatch(word) or word.isupper() or len(files) >= _WIDELY:
        return False
    if not (languages.is_available() and all(map(languages.language_of, files))):
        return False
    last = re.split(r"\.|::", word)[-1]
    name, code = re.escape(word).encode(), b"\n".join(map(sources.source, files))
    is_used = re.search(
        rb"(?<!\w)%b[(<]|(?:@|<|new |raise |import .*)%b(?!\w)" % (name, name), code
    )
    if not is_used or _is_given(name, code):
        return False
    return not any(defined_in(sources, last, files))


def _is_given(name: bytes, code: bytes) -> bool:
    """Whether the code assigns to it, or has it as a key or within a string."""
    for found in re.finditer(rb"(?<!\w)%b(?!\w)(\?? ?(?::?=(?!=)|: ))?" % name, code):
        before = code[code.rfind(b"\n", 0, found.start()) + 1 : found.start()]
        if found[1] or any(before.count(quote) % 2 for quote in (b'"', b"'", b"`")):
            return True
    return False
