"""The words of a sentence that read as the name of something, and not as ordinary language."""

import re
from functools import lru_cache
from typing import NamedTuple

from dimag.instructions.mentions import Sentence

COMMON = frozenset(
    """
    action actions agent agents api app apps args async auth base bash browser build cache check
    cli client code command common config console context core crypto data database debug default
    dev diff doc docs driver email env error errors event events example file files format git
    github graph html http image images index input install io js json key lib library link lint
    log logging main make markdown memory model models module net new node open option options os
    package parser path plugin plugins process project provider proxy python query read registry
    release request resolve response retry router run runtime schema script sdk security server
    service session settings shared shell source sql storage store stream string style sync system
    task template term test testing tests text time toml tool tools type types ui url user util
    utils uuid validation version watch web workspace xml yaml zip
    component constant controller handler helper interface internal manager
    """.split()
)
"""Packages and folders go by these too, but a sentence that has one seldom means those."""
_TERM = re.compile(
    r"(?:(?<![\w./@-])|(?<=[A-Za-z]/)(?=[A-Z]))"  # Jest/Vitest are two, and src/app is none.
    r"[A-Za-z][A-Za-z0-9]*(?:[.-](?!(?:based|powered|backed|driven)\b)[A-Za-z0-9]+)*"
    r"(?!\w|/[^A-Z]|\.\w)",
    re.ASCII,
)
_LEADS_TO_A_TOOL = re.compile(
    r"(?i)\b(?:us(?:es?|ing)|with|via|runs?|running|by|through|leverag\w+) $"
)
_CUE = re.compile(r"(?i)(?:\b(?:us(?:es?|ing)|with|via|requires?|needs?|on|by|through)|[(+/:·]) ?$")
_LIST_BEFORE = re.compile(r"(?:[,、]|\band|\bor|&) ?$")
_LIST_AFTER = re.compile(r" ?(?:[,、)\uff09+/·]|and\b|or\b|$|[.;]$|\(|for\b|[^\x00-\x7f])")
_LABEL_END = re.compile(r" ?(?:[:\uff1a(,]|[-\u2013—] |$|for\b|is used|v?\d|[^\x00-\x7f])")
_PACKAGE_NOUN = re.compile(r" (?:library|package|crate|gem|framework|toolkit|ORM|SDK)\b")
_ROLE = re.compile(
    r" (?:server|app|API|backend|frontend|client|router|middleware|tests?|components?|models?"
    r"|schemas?|migrations?|templates?|handles|manages|provides|powers|validates|formats)\b"
)
_LOOK_BACK = 20


class Term(NamedTuple):
    text: str
    at: int
    is_listed: bool
    """It is an item of a list, or the label that a line starts with."""
    is_only_listed: bool = False
    """Nothing but a comma or an "and" sets it apart from ordinary words."""
    is_called_a_package: bool = False


@lru_cache(maxsize=1)
def terms_in(sentence: Sentence) -> list[Term]:
    found, text = [], sentence.bare
    words = [it for it in _TERM.finditer(text) if sentence.affirms(it.start())]
    for word, following in zip(words, [*words[1:], None], strict=False):
        start, end = word.span()
        before = text[max(start - _LOOK_BACK, 0) : start]
        is_listed = _is_listed(text, start, end)
        is_capital = word[0][0].isupper() and bool(before.strip() or _ROLE.match(text, end))
        is_odd = bool(re.search(r".[A-Z0-9.-]", word[0]))
        is_cued = bool(_LEADS_TO_A_TOOL.search(before)) or text.startswith("-", end)
        is_package = bool(_PACKAGE_NOUN.match(text, end)) or (
            is_capital and is_listed and bool(_CUE.search(before))
        )
        stands_out = is_capital or is_odd or is_cued or is_package
        if is_listed or stands_out:
            is_only_listed = not stands_out and bool(_LIST_BEFORE.search(before))
            found.append(Term(word[0], start, is_listed, is_only_listed, is_package))
        if (
            following
            and text[end : following.start()] == " "
            and (word[0][0] + following[0][0]).isupper()
        ):
            start, end = word.start(), following.end()
            found.append(Term(text[start:end], start, _is_listed(text, start, end)))
    return found


def _is_listed(text: str, start: int, end: int) -> bool:
    before = text[max(start - _LOOK_BACK, 0) : start]
    if not before.strip() and _LABEL_END.match(text, end):
        return True
    is_item = _LIST_BEFORE.search(before) or _CUE.search(before) or not before[-1:].isascii()
    return bool(is_item and _LIST_AFTER.match(text, end))
