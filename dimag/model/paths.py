"""Paths and globs, written with `/` from the root of the repository."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from dimag.model.errors import FormatError
from dimag.model.patterns import compile_pattern

ROOT = "."

_MAX_LENGTH = 4096
_WILDCARD = re.compile(r"[*?\[{]")
_GLOB_PART = re.compile(r"\*\*/|\*\*|\*|\?|\[[!^]?\]?[^\]/]*\]|\{[^{},]*,[^{}]*\}|.", re.DOTALL)
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_BRACKETED_NAME = re.compile(r"(?<![^/])\[\[?[\w.=-]+\]\]?(?=[/.]|$)")
_WORD = re.compile(r'!?"(?:[^"]|"")+"(?!\S)|\S+')


def is_inside(path: str) -> bool:
    outside = path.startswith("/") or ".." in path.split("/")
    return not outside and "\0" not in path and len(path) <= _MAX_LENGTH


def is_glob(path: str) -> bool:
    return _WILDCARD.search(path) is not None


def is_under(path: str, folder: str) -> bool:
    return folder in (ROOT, path) or path.startswith(folder + "/")


def with_their_folders(paths: Iterable[str]) -> set[str]:
    found = set[str]()
    for path in paths:
        while path not in found:
            found.add(path)
            path = path.rpartition("/")[0] or ROOT
    return found


def fixed_part(glob: str) -> str:
    """The deepest path that holds everything that the glob can match."""
    wildcard = _WILDCARD.search(glob)
    return glob[: wildcard.start()].rpartition("/")[0] or ROOT if wildcard else glob


def literal_glob(text: str) -> str:
    """What stands for just this text within a glob."""
    return re.sub(r"[*?\[{]|(?<=:):", r"[\g<0>]", text).replace("!", "{!,!}", text[:1] == "!")


def alternatives(glob: str) -> list[str]:
    """One glob for each choice in its first pair of braces."""
    braces = _BRACES.search(glob)
    if not braces:
        return [glob]
    return [glob[: braces.start()] + it + glob[braces.end() :] for it in braces[1].split(",")]


def may_match_below(glob: str, folder: str) -> bool:
    """Whether a file that is yet to be written in the folder could fit the glob."""
    for choice in alternatives(glob):
        for pattern, name in zip(choice.split("/"), folder.split("/"), strict=False):
            if "**" in pattern:
                return True
            if not matcher(pattern)(name):
                break
        else:
            return True
    return False


@cache
def matcher(glob: str) -> Callable[[str], bool]:
    """Tells whether a path, or a folder above it, fits the glob.

    `*` stays within a folder and `**` does not. Brackets also fit themselves, as in `[id]/*`.
    """
    if not is_glob(glob):
        return lambda path: is_under(path, glob)
    try:
        pattern = compile_pattern(rf"(?s)\A{_translate(glob)}(?:/|\z)")
    except FormatError:
        return lambda path: is_under(path, glob)
    return lambda path: (
        is_under(path, glob) or pattern.search(path.encode(errors="replace")) is not None
    )


def _translate(glob: str) -> str:
    def part(text: str) -> str:
        if text[0] == "[" and len(text) > 1:
            negated = text[1] in "!^"
            members, itself = text[1 + negated : -1], "".join(map(_character, text))
            if not members or any(low > high for low, high in re.findall("(.)-(.)", members)):
                return itself
            members = re.sub(r"[\\\[\]]", r"\\\g<0>", members)
            return f"(?:[{'^/' * negated}{members}]|{itself})"
        if text[0] == "{" and len(text) > 1:
            return f"(?:{'|'.join(map(_translate, text[1:-1].split(',')))})"
        wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
        return wildcards.get(text) or _character(text)

    return "".join(map(part, _GLOB_PART.findall(glob)))


def _character(text: str) -> str:
    return text if text.isalnum() else f"\\x{{{ord(text):x}}}"


def with_brackets_as_names(glob: str) -> str:
    """`app/[id]/*.[jt]s` with `[id]` as only that name. Brackets within a name stay a choice."""
    return _BRACKETED_NAME.sub(lambda name: name[0].replace("[", "[[]"), glob)


def wanted(words: Iterable[str]) -> list[str]:
    return [word for word in words if not word.startswith("!")]


def excluded(words: Iterable[str]) -> list[str]:
    """Without their `!`."""
    return [word[1:] for word in words if word.startswith("!")]


def included(globs: Iterable[str]) -> list[str]:
    """Exclusions alone start from everything."""
    return wanted(globs) or [ROOT]


def split_globs(text: str) -> list[str]:
    """Split on spaces. Double quotes keep a name whole, and `""` within them is one quote."""
    globs = []
    for word in _WORD.findall(text):
        sign, glob = ("!", word[1:]) if word.startswith("!") else ("", word)
        quoted = len(glob) > 2 and glob[0] == glob[-1] == '"'
        globs.append(sign + (glob[1:-1].replace('""', '"') if quoted else glob))
    return globs


def join_globs(globs: Iterable[str]) -> str:
    def quote(word: str) -> str:
        sign, glob = ("!", word[1:]) if word.startswith("!") else ("", word)
        plain = not re.search(r'[\s"]', glob)
        return word if plain else sign + '"' + glob.replace('"', '""') + '"'

    return " ".join(map(quote, globs))
