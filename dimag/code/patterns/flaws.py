"""What a grammar could not read, and whether the file or the grammar is at fault."""

import re
from typing import TYPE_CHECKING

from dimag.code.patterns.tree import is_prose, span
from dimag.code.validity import has_slip, invalid_python_line

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_BLOCK = re.compile(r"block|body|statements|compound_statement|(declaration|statement)_list")
_MAX_FLAWS = 2000
_PAIRS = (("(", ")"), ("[", "]"), ("{", "}"))
_CONDITIONAL = re.compile(r"^\s*#\s*(else|elif)", re.M)


def flaws_in(root: "SgNode") -> list["SgNode"]:
    """What the parser skipped, and the tokens that it had to make up."""
    found = root.find_all(any=[{"kind": "ERROR"}, {"regex": "^$"}])
    return [it for it in found if it.kind() == "ERROR" or _is_made_up(it)]


def _is_made_up(node: "SgNode") -> bool:
    return node.is_leaf() and (not node.is_named() or node.kind().endswith(("identifier", "name")))


def surroundings(flaw: "SgNode", text: str) -> tuple[int, int]:
    """The code that may have been misread because of it."""
    parent = flaw.parent()
    if parent and parent.parent() and not _BLOCK.search(parent.kind()):
        return _whole_lines(text, *span(parent))
    # Among statements, it may be the end of the one before or the start of the next.
    start, end = _whole_lines(text, *span(flaw))
    return _whole_lines(text, max(start - 1, 0), end + 1)


def _whole_lines(text: str, start: int, end: int) -> tuple[int, int]:
    line_end = text.find("\n", end)
    return text.rfind("\n", 0, start) + 1, len(text) if line_end < 0 else line_end


def plain_mistake(root: "SgNode", flaws: list["SgNode"], text: str, grammar: str) -> int | None:
    """Where the file is broken by any version of its language, if it is."""
    if len(flaws) > _MAX_FLAWS:
        return span(flaws[0])[0]
    if grammar == "python":
        return span(flaws[0])[0] if invalid_python_line(text) else None
    for flaw in flaws:
        start, end = span(flaw)
        lines = text[slice(*_whole_lines(text, start, min(end, start + 200)))]
        is_cut_off = not text[end:].strip() and not text.rstrip().endswith((*")]};", "#endif"))
        if is_cut_off or has_slip(lines) or _has_open_quote(flaw, grammar):
            return start
    # Each branch of an `#if` may open the same bracket, and a shell's `case` closes some alone.
    may_be_uneven = grammar == "bash" or _CONDITIONAL.search(text)
    return None if may_be_uneven or _is_balanced(root) else span(flaws[0])[0]


def _has_open_quote(flaw: "SgNode", grammar: str) -> bool:
    kinds = [it.kind() for it in flaw.children() or [flaw]]
    quotes = '"' if grammar in ("rust", "haskell", "scala") else "\"'`"
    return any(kinds.count(quote) % 2 for quote in quotes)


def _is_balanced(root: "SgNode") -> bool:
    found = root.find_all(regex=r"^[^\w\s\x22']{0,2}[\[\](){}]{1,2}$")
    brackets = "".join(it.text() for it in found if it.is_leaf() and not is_prose(it))
    return all(brackets.count(opener) == brackets.count(closer) for opener, closer in _PAIRS)
