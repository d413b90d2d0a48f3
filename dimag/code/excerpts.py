"""Telling that a large file does not define a word, by parsing only the lines that could.

A syntax tree takes a hundred times the room of its source, and a generated file can be huge.
"""

import re
from collections.abc import Iterator

from dimag.code.comments import without_comments
from dimag.code.defining_lines import likely_places
from dimag.code.languages import language_of
from dimag.code.names import last_word
from dimag.code.parsing import ParsedFile

LARGE = 300_000
_EXCERPT_BYTES = 100_000
_CLOSERS = (b"}", b")", b"]", b"end")
_WORD = re.compile(rb"\w+")


def may_define(path: str, source: bytes, word: str) -> bool:
    """An excerpt that does not parse proves nothing, so it may if its lines look like it."""
    language, code = language_of(path), without_comments(path, source)
    assert language
    likely = {start for start, _ in likely_places(word, code, language.family)}
    for starts in (likely, _one_of_each_form(word, code, but=likely)):
        for excerpt in _excerpts(code, starts) if starts else ():
            parsed = ParsedFile(excerpt, language)
            is_unread = starts is likely and parsed.has_errors
            if is_unread or any(last_word(it.name) == word for it in parsed.definitions):
                return True
    return False


def _one_of_each_form(word: str, code: bytes, but: set[int]) -> set[int]:
    """The offsets of lines with the word. Generated ones differ in little but their other words."""
    needle, offset = word.encode(errors="replace"), 0
    forms: dict[bytes, int] = {}
    for line in code.split(b"\n"):
        if needle in line and len(line) <= _EXCERPT_BYTES and offset not in but:
            form = _WORD.sub(lambda it: b"W" if it[0] == needle else b"w", line)
            if b"W" in form:
                forms.setdefault(form, offset)
        offset += len(line) + 1
    return set(forms.values())


def _excerpts(code: bytes, starts: set[int]) -> Iterator[bytes]:
    """The lines at these offsets, within the lines that open and close the blocks around them."""
    lines, offset = code.split(b"\n"), 0
    around: list[tuple[int, list[int]]] = []  # Each open block's indent, and its own lines.
    wanted: list[list[list[int]]] = []
    for number, line in enumerate(lines):
        start, offset = offset, offset + len(line) + 1
        if not (text := line.lstrip()):
            continue
        indent = len(line) - len(text)
        while around and around[-1][0] > indent:
            around.pop()
        is_beside = bool(around) and around[-1][0] == indent
        if is_beside and text.startswith((b"{", *_CLOSERS)):
            around[-1][1].append(number)
        else:
            around[len(around) - is_beside :] = [(indent, [number])]
        if start in starts:
            wanted.append([own for _, own in around])
    chosen, size = set[int](), 0
    for blocks in wanted:
        new = {number for own in blocks for number in own} - chosen
        chosen |= new
        size += sum(len(lines[it]) for it in new)
        if size > _EXCERPT_BYTES or blocks is wanted[-1]:
            yield b"\n".join(lines[it] for it in sorted(chosen))
            chosen, size = set(), 0
