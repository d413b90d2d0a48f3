"""Finding a name's definitions without parsing the files that merely use it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from dimag.code import excerpts
from dimag.code.defining_lines import PLAINLY, likely_places
from dimag.code.definitions import SECONDARY_KINDS, Definition
from dimag.code.languages import family_of, is_parsed, lacks_grammar, require_grammar
from dimag.code.names import last_part, last_word
from dimag.code.source_files import SourceFiles
from dimag.model.file_roles import is_sideline, is_vendored
from dimag.model.paths import is_under

_HEADING_LINES = 3
_BUILD_SCRIPT = ".gradle.kts"
"""It is Kotlin, but a rule that names something in it means a setting or a task."""


class Defined(NamedTuple):
    path: str
    definition: Definition

    @property
    def owners(self) -> list[str]:
        return self.definition.bare.split(".")[:-1]


@lru_cache(maxsize=1 << 16)
def is_main_code(path: str) -> bool:
    return is_parsed(path) and not is_sideline(path) and not path.endswith(_BUILD_SCRIPT)


def is_side_code(path: str) -> bool:
    return is_parsed(path) and is_sideline(path) and not is_vendored(path)


def require_grammars(sources: SourceFiles, name: str, place: str) -> None:
    """Raises NoParserError if a file that was left out for want of its grammar may define it."""
    word = last_word(name)
    for path in sources.mentioning([word], lacks_grammar):
        is_searched = is_under(path, place) and (is_sideline(f"{place}/") or not is_sideline(path))
        if is_searched and _look(word, path, sources):
            require_grammar(path)


def defined_in(
    sources: SourceFiles, last: str, files: Iterable[str], *, plainly: bool = False
) -> Iterator[Defined]:
    """The definitions in these files whose name ends in the word, the likeliest files first.

    `plainly` leaves out the files that could have it only as a field or the like.
    """
    doubtful = []
    for path in files:
        if (look := _look(last_word(last), path, sources)) == PLAINLY:
            yield from _called(last, path, sources)
        elif look and not plainly:
            doubtful.append(path)
    for path in doubtful:
        yield from _called(last, path, sources)


def hidden_by_flaw(sources: SourceFiles, name: str, files: Iterable[str]) -> str | None:
    """The first of these files that may define the name where it does not parse."""
    word = last_word(name)
    likely = (path for path in files if _look(word, path, sources))
    return next((path for path in likely if word in sources.outline(path).flawed_words), None)


def is_inherited(found: Defined, name: str, sources: SourceFiles) -> bool:
    """Whether a member belongs to `Owner.member` by way of a class that the owner extends."""
    owner = name.rpartition(".")[0].rpartition(".")[2]
    if not (owner and found.owners):
        return False
    for it in defined_in(sources, owner, sources.mentioning([owner], is_main_code), plainly=True):
        heading = " ".join(sources.lines(it.path)[it.definition.line - 1 :][:_HEADING_LINES])
        if found.owners[-1] in re.findall(r"\w+", heading):
            return True
    return False


def _called(last: str, path: str, sources: SourceFiles) -> list[Defined]:
    found = {
        it.name: Defined(path, it)
        for it in sources.definitions(path)
        if last_part(it.name) == last and it.kind not in SECONDARY_KINDS
    }
    return list(found.values())


def _look(word: str, path: str, sources: SourceFiles) -> int:
    """How likely a file is to define a word. It is generous and cheap, as parsing is dear."""
    source, best = sources.source(path) if sources.has(path) else b"", 0
    for _, likelihood in likely_places(word, source, family_of(path)):
        if (best := likelihood) == PLAINLY:
            break
    is_dear = best and len(source) > excerpts.LARGE and is_parsed(path)
    return 0 if is_dear and not sources.could_define(path, word) else best
