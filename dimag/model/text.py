"""Wording, and showing other people's text as text."""

# Invisible, yet printable to `str.isprintable`: fillers and variation selectors.
_BLANKS = frozenset("\u034f\u115f\u1160\u3164\uffa0").union(map(chr, range(0xE0100, 0xE01F0)))
DIFF_NOISE = ("diff --git", "index ", "similarity index")
"""How the lines of a patch begin that tell a reader nothing."""


def visible(text: str) -> str:
    """Spell out control, escape, bidirectional and other unseen characters, newlines included."""
    if text.isprintable() and (text.isascii() or _BLANKS.isdisjoint(text)):
        return text
    return "".join(
        char if char.isprintable() and char not in _BLANKS else ascii(char)[1:-1] for char in text
    )


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def only_if(condition: object, text: str) -> str:
    return text if condition else ""


def name_of(author: str) -> str:
    """Without the address."""
    return author.partition(" <")[0]


def memories(number: int) -> str:
    return count(number, "memory", "memories")


def did_you_mean(word: str, choices: list[str]) -> str:
    """A sentence that offers the nearest choice, or nothing."""
    from difflib import get_close_matches

    nearest = get_close_matches(word, choices, n=1)
    return f"Did you mean {nearest[0]}? " if nearest else ""


def unified_diff(path: str, before: str | None, after: str | None) -> str:
    """One that `git apply` takes."""
    import difflib
    import re

    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before or "", after or ""))
    lines = difflib.unified_diff(
        old,
        new,
        "/dev/null" if before is None else f"a/{path}",
        "/dev/null" if after is None else f"b/{path}",
    )
    unended = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unended for line in lines)
