"""Words that the code has, though it defines nothing by them: variables, keys, tools, outputs."""

import re
from itertools import islice

from dimag.code import words
from dimag.evidence.placed import LOOSE, placed
from dimag.instructions.detail import Reference, Topic
from dimag.instructions.foreign_names import is_foreign
from dimag.instructions.name_lookup import COMPOUND
from dimag.instructions.path_lookup import MADE_UP
from dimag.instructions.reading import Reading
from dimag.model.evidence import Evidence

_SHAPES = re.compile(
    r"""["'](?P<text>[^"'`\s]{4,80})["']"""
    r"|(?:export )?\$?\{?(?P<key>[A-Za-z_][\w.-]*)\}?(?:=\S*|: .*)"
    r"|[$@]?\{?(?:[A-Za-z_]\w*(?:\.|::))*(?P<name>[A-Za-z_]\w*)\}?!?\(.*\)"
    r"|\$\{?(?P<variable>[A-Za-z_]\w*)\}?"
    r"|</?(?P<tag>[A-Z]\w+) ?/?>|(?:\./)?(?P<word>[\w./~@:-]+)"
)
_A_STYLE = re.compile(r"(?i)(?:snake|camel|pascal|kebab|upper|lower|title)[_-]?case$")
_OWNER_AND_NAME = re.compile(r"[a-z][\w-]*/[\w]+-[\w-]+")
_MAX_FILES = 30
_SHORTEST = 4


def word_in(span: str) -> str | None:
    """What to look for in the code."""
    shape = _SHAPES.fullmatch(span)
    word = next(filter(None, shape.groups())).rstrip("/:") if shape else ""
    if re.fullmatch(r"[a-z_]\w*(?:\.[a-z_]\w*)+", word) and "_" in word.rpartition(".")[2]:
        word = word.rpartition(".")[2]  # A key within a table, or an attribute.
    is_telling = len(word) >= _SHORTEST and re.search("[A-Za-z]{2}", word) and word[0] != "-"
    is_about_words = MADE_UP.search(word) or _A_STYLE.search(word)
    is_elsewhere = "://" in word or _OWNER_AND_NAME.fullmatch(span)
    return word if is_telling and not (is_about_words or is_elsewhere) else None


def reference(span: str, reading: Reading, place: str = "") -> Reference | None:
    word = word_in(span)
    found = in_use(word, span, Topic.WORD, reading, place) if word else None
    if word and found and not place and is_foreign(word, found.files, reading.context.sources):
        return None
    is_plain = span.isalpha() and not (place or COMPOUND.search(span) or span.isupper())
    return None if found and is_plain and not _is_a_token(span, found, reading) else found


def _is_a_token(word: str, found: Reference, reading: Reading) -> bool:
    """A key, or the start of a string, and not one word amid some message."""
    token = rb"""(?im)["'`]%b["'` ]|^[ \t@-]*%b(?: ?[:=]| -|\r?$)""" % (
        word.encode(),
        word.encode(),
    )
    return any(re.search(token, reading.context.sources.source(path)) for path in found.files)


def in_use(
    word: str, label: str, topic: Topic, reading: Reading, place: str = ""
) -> Reference | None:
    def look() -> tuple[str, ...]:
        sources = reading.context.sources
        first = [path for path, _ in islice(words.uses(sources, word, place), 1)]
        # The others are not read: they only tell whose history to look at, should it go.
        others = islice(words.files_with(sources, word, place), _MAX_FILES) if first else ()
        return tuple(dict.fromkeys([*first, *others]))

    files = reading.context.shared(("uses", word, place), look)
    return (
        Reference(
            topic, Evidence("USES", placed(place, word), label, LOOSE if place else {}), files
        )
        if files
        else None
    )
