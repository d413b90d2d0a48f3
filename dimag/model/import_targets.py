"""The right side of NO_IMPORT as it is stored, where a word's form says what it is.

A path that would read as a package starts with `./`, and a package that would read as a path
with `pkg:`. So the meaning does not change as files come and go.
"""

import re
from typing import NamedTuple

from dimag.model.paths import ROOT, is_glob, join_globs, split_globs

PACKAGE = "pkg:"

_FILE = re.compile(r"\.(?:py[iw]?|[cm]?[jt]sx?|go|rs|java|json|vue|svelte|s?css|svg)$")
_PACKAGE = re.compile(r"(?!\.)[^/]+|(?:@|node:|[\w-]+(?:\.[\w-]+)+/).*")


class ImportTargets(NamedTuple):
    """In both, `!` comes before an exclusion."""

    globs: tuple[str, ...]
    packages: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> "ImportTargets":
        globs, packages = [], []
        for sign, word in map(signed, split_globs(text)):
            if word.startswith(PACKAGE) or reads_as_package(word):
                packages.append(sign + word.removeprefix(PACKAGE))
            else:
                globs.append(sign + (word.removeprefix("./").rstrip("/") or ROOT))
        return cls(tuple(globs), tuple(packages))

    def __str__(self) -> str:
        words = [
            sign + ("./" if reads_as_package(it) or it.startswith(PACKAGE) else "") + it
            for sign, it in map(signed, self.globs)
        ]
        for sign, name in map(signed, self.packages):
            words.append(sign + ("" if reads_as_package(name) else PACKAGE) + name)
        return join_globs(words)


def signed(word: str) -> tuple[str, str]:
    return ("!", word[1:]) if word.startswith("!") else ("", word)


def is_file_name(word: str) -> bool:
    return _FILE.search(word) is not None


def reads_as_package(word: str) -> bool:
    return bool(_PACKAGE.fullmatch(word)) and not is_glob(word) and not is_file_name(word)
