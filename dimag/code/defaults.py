"""The values that code gives to a word in passing: a variable's fallback, a flag's default."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dimag.code import words
from dimag.code.comments import without_comments
from dimag.code.source_files import SourceFiles

_LITERAL = (
    rb"""(?:["'](?P<quoted>[^"'\s$]{1,80})["']|(?P<bare>\d[\w.-]*|[Tt]rue|[Ff]alse))"""
    rb"(?![\w.]*\s*[*+/<(]|[\w.]+\s*[=:])"
)
_QUOTED = rb"""["'`][^"'`\n]*["'`]"""
_WAYS = (
    rb"""["']?[)\]]*\s*(?:\|\||\?\?|or |:-|[?:]?=(?!=)|:)\s*""",  # env.PORT || 80, PORT=80
    rb"""["']\s*,\s*(?:["']\w?["']\s*,\s*)?(?=(?:%b|[\w.]+)\s*(?:\)|,\s*["']))""" % _QUOTED,
    rb"(?:(?!--|\n\n|add_argument|option\().){0,200}?\b(?:[Dd]efault\w*|unwrap_or\w*)"
    rb"\s*[=:(]\s*(?:\|_?\|\s*)?",
    rb"""(?: [<\[]\w+[>\]])?["']\s*,\s*%b\s*,\s*""" % _QUOTED,  # option("--port <n>", "Help", 80)
)


class Given(NamedTuple):
    path: str
    line: int
    value: str


def given_to(sources: SourceFiles, word: str, place: str = "") -> Iterator[Given]:
    name = re.escape(word.encode(errors="replace"))
    patterns = [
        re.compile(rb"%b(?<!\w%b)(?![\w-])%b%b" % (name, name, it, _LITERAL), re.S) for it in _WAYS
    ]
    for path in words.files_with(sources, word, place):
        if any(pattern.search(sources.source(path)) for pattern in patterns):
            code = without_comments(path, sources.source(path))
            for found in (it for pattern in patterns for it in pattern.finditer(code)):
                value = (found["quoted"] or found["bare"]).decode(errors="replace")
                if not value.startswith("-"):  # That would be the flag's other spelling.
                    yield Given(path, code.count(b"\n", 0, found.end()) + 1, value)


def is_same(one: str, other: str) -> bool:
    return one.replace("_", "").lower() == other.replace("_", "").lower()
