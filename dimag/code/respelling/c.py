"""Respelling C's directives, so that the grammar reads each to the end of its logical line.

It ends a macro's body at any `/*`, even in a string, and after a trailing space it reads on.
"""

import re

_COMMENT = rb"/\*.*?(?:\*/|\Z)|//(?:\\\n|[^\n])*+"
_LITERAL = (
    rb'R"(?P<fence>[^\s()\\]{0,16})\(.*?(?:\)(?P=fence)"|\Z)'
    rb"""|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
    rb"|\b\d[\w']*"  # The mark in 1'000 opens no literal.
)
_DIRECTIVE = re.compile(rb"#(?:%b|%b|\\\n|[^\n])*+" % (_COMMENT, _LITERAL), re.DOTALL)
_LANDMARK = re.compile(rb"%b|%b|#" % (_COMMENT, _LITERAL), re.DOTALL)
_PIECE = re.compile(rb"(?P<comment>%b)|%b|/(?=\\\n)" % (_COMMENT, _LITERAL), re.DOTALL)
_STUMBLING_SLASH = re.compile(rb"/(?=\*|\\\n)")


def respelled(source: bytes) -> bytes:
    """The same code on the same lines, with no comment and no `/*` in a directive."""
    parts, done, position = [], 0, 0
    while mark := _LANDMARK.search(source, position):
        position = mark.end()
        if directive := _DIRECTIVE.match(source, mark.start()):
            line = _PIECE.sub(_plain, directive[0])
            kept = line.rstrip(b" \t\n\\")
            parts += [source[done : mark.start()], kept, b"\n" * line.count(b"\n", len(kept))]
            done = position = directive.end()
    return b"".join([*parts, source[done:]])


def _plain(piece: re.Match[bytes]) -> bytes:
    if piece["comment"]:
        return b" " + b"\\\n" * piece[0].count(b"\n")
    if piece[0] == b"/":
        return b"/ "
    return _STUMBLING_SLASH.sub(rb"\\057", piece[0])
