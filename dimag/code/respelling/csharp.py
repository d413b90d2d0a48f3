"""Hiding C#'s directives from the grammar, whose releases disagree on them.

One reads an `#else` branch as plain text, and another fails on an `#if` inside a statement.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

KEPT = "//\x01"
"""Starts a comment that stands for code: a condition, or a branch that cannot be parsed."""

_NOT_CODE = re.compile(
    rb"(?P<directive>^[ \t]*#[^\n]*)|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"
    rb'|(?P<fence>"{3,}+).*?(?:(?P=fence)|\Z)|@\$?"(?:[^"]|"")*+"'
    rb"""|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'""",
    re.S | re.M,
)
_DIRECTIVE = re.compile(rb"[ \t]*#[ \t]*(\w*)([^/]*)")


@dataclass
class _Conditional:
    follows: bytes
    """The last sign of the code before it."""
    lines: list[int] = field(default_factory=list)
    """Of its `#if`, `#elif`, `#else` and `#endif`."""


def respelled(source: bytes) -> bytes:
    if b"#" not in source:
        return source
    lines, code = source.split(b"\n"), _NOT_CODE.sub(_masked, source).split(b"\n")
    opened: list[_Conditional] = []
    last = b";"
    for at, line in enumerate(code):
        if not (directive := _DIRECTIVE.match(line)):
            last = line.rstrip()[-1:] or last
            continue
        word, code[at] = directive[1], b""
        if word == b"if":
            opened.append(_Conditional(last))
        if word not in (b"if", b"elif", b"else", b"endif"):
            lines[at] = b""
        elif opened:
            lines[at] = b"%b#%b %b" % (KEPT.encode(), word, directive[2].strip())
            opened[-1].lines.append(at)
            if word == b"endif":
                _settle(opened.pop(), lines, code)
    for unclosed in opened:
        lines[unclosed.lines[0]] = b") // No grammar reads this, so the file does not parse."
    return b"\n".join(lines)


def _masked(found: re.Match[bytes]) -> bytes:
    return found["directive"] or (b"" if found["comment"] else b"0") + b"\n" * found[0].count(b"\n")


def _settle(conditional: _Conditional, lines: list[bytes], code: list[bytes]) -> None:
    """Branches that are whole statements or members all stay. Of others, only the first does."""
    branches = [range(start + 1, end) for start, end in pairwise(conditional.lines)]
    if lines[conditional.lines[0]].endswith(b"#if false"):
        for at in branches.pop(0):
            lines[at] = code[at] = b""
    texts = (b"".join(code[at] for at in branch).strip() for branch in branches)
    if conditional.follows in b";{}]," and all(map(_is_whole, texts)):
        return
    for at in (at for branch in branches[1:] for at in branch):
        if not lines[at].startswith(KEPT.encode()):
            lines[at] = KEPT.encode() + lines[at] if code[at].strip() else b""
        code[at] = b""


def _is_whole(code: bytes) -> bool:
    is_balanced = all(code.count(one) == code.count(other) for one, other in (b"{}", b"()"))
    return is_balanced and code[-1:] in b";}],"
