"""Finding a name's definitions without parsing the files that merely use it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from dimag.code.definitions import SECONDARY_KINDS, Definition
from dimag.code.languages import family_of
from dimag.code.source_files import SourceFiles
from dimag.model.file_roles import is_sideline, is_vendored

# What comes before and after a name on a line that may define it.
_DEFINING = {
    "python": (r".*\b(?:def|class|type) +|(?=\s*[\w, ]*(?::| =))[\w\s,]*", ""),
    "javascript": (r"(?!import )(?:[\w\s*#]*|.*\b(?:exports|prototype)\.)", r"(?![.,])"),
    "go": (r"[\w\s,]*|func \(.*\) ", r"(?!\.)"),
    "rust": (r"(?!\s*(?:pub )?use )(?:[\w\s!]|\((?:crate|super)\)|\"C\")*", r"(?![.]|::)"),
    "java": (r"(?!\s*(?:import|return|new|throw) )[\w\s@<>\[\],.?&]*(?<![.@<])", r"(?! *[.>)])"),
}
_LINE_START = 300


class Defined(NamedTuple):
    path: str
    definition: Definition

    @property
    def owners(self) -> list[str]:
        return self.definition.bare.split(".")[:-1]


@lru_cache(maxsize=1 << 16)
def is_main_code(path: str) -> bool:
    return bool(family_of(path)) and not is_sideline(path)


def is_side_code(path: str) -> bool:
    return bool(family_of(path)) and is_sideline(path) and not is_vendored(path)


def defined_in(sources: SourceFiles, last: str, files: Iterable[str]) -> list[Defined]:
    """The definitions in these files whose name ends in the word."""
    found = {
        (path, definition.name): Defined(path, definition)
        for path in files
        if _may_define(last, path, sources) and not sources.outline(path).is_broken
        for definition in sources.outline(path).definitions
        if definition.name.rpartition(".")[2] == last and definition.kind not in SECONDARY_KINDS
    }
    return list(found.values())


def _may_define(word: str, path: str, sources: SourceFiles) -> bool:
    """A look that is generous and cheap. Parsing is the dear part."""
    before, after = _DEFINING.get(family_of(path) or "", (".*", ""))
    defining = re.compile(rf"(?:{before})(?<!\w){re.escape(word)}\b{after}")
    source, needle, end = sources.source(path) if sources.has(path) else b"", word.encode(), 0
    while (at := source.find(needle, end)) >= 0:
        start, end = source.rfind(b"\n", 0, at) + 1, source.find(b"\n", at) + 1 or len(source)
        if defining.match(source[start:end][:_LINE_START].decode(errors="replace")):
            return True
    return False
