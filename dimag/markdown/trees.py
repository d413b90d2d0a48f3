"""Directory trees, as they are drawn in code fences and tables."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

_BRANCH = re.compile(r"[├└┣┗╰]|[|+`\\]--")
_ROW = re.compile(r"((?:[\s│┃|├└┣┗╰─━]|[+`\\]-+|-+(?=\s)|(?<=\|)-+|[📁📂📄])*)(\S+)(.*)")
_NAME = re.compile(r"[\w.@<>{}\[\]()*/,+$-]+")
_FILE_OR_FOLDER = re.compile(r".*(?:/|\.[A-Za-z]\w*)$")
_REMARK_MARK = re.compile(r"^\s*(?:#+|//|<-+|←|→|-+>?|[—:\u2013])?\s*")


class TreeRow(NamedTuple):
    row: int
    name: str
    folder: str
    """The names above it, joined."""
    remark: str

    @property
    def path(self) -> str:
        return posixpath.join(self.folder, self.name)


def is_tree(rows: Sequence[str]) -> bool:
    found = entries(rows)
    paths = [it for it in found if _FILE_OR_FOLDER.match(it.name)]
    is_drawn = any(_BRANCH.search(row) for row in rows)
    if is_drawn:
        return bool(paths) and len(paths) * 3 >= len(found)
    # A list of scripts to run looks the same, but names no folder.
    filled = sum(bool(row.strip()) for row in rows)
    return any(it.name.endswith("/") for it in paths) and len(paths) * 3 >= filled * 2


def entries(rows: Sequence[str]) -> list[TreeRow]:
    found: list[TreeRow] = []
    above: list[tuple[int, str]] = []
    for number, row in enumerate(rows):
        parts = _ROW.match(row.expandtabs(4))
        if not parts or not _NAME.fullmatch(name := parts[2].rstrip(":,")) or name == "...":
            continue
        depth = len(parts[1])
        while above and above[-1][0] >= depth:
            above.pop()
        remark = " ".join(_REMARK_MARK.sub("", parts[3]).split())
        found.append(TreeRow(number, name, above[-1][1] if above else "", remark))
        above.append((depth, found[-1].path))
    return found
