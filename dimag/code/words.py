"""Where the code itself has a word: not its comments, tests, documents or lock files."""

import re
from collections.abc import Iterator
from functools import lru_cache

from dimag.code.comments import without_comments
from dimag.code.languages import OPTIONAL, family_of
from dimag.code.lookup import is_main_code
from dimag.code.source_files import PathTest, SourceFiles
from dimag.code.word_index import WORD
from dimag.model.file_roles import is_sideline
from dimag.model.paths import is_under

_NOT_CODE = re.compile(
    r"\.(?:md[cx]?|markdown|rst|adoc|lockb?|sum|snap|map|svg|png|jpe?g|gif|ico|web[pm]|mp[34]|pdf"
    r"|woff2?|ttf|jar|zip|gz|csv|jsonl|ipynb|pot?|api|patch|diff|log|golden|cast|wasm|bin)$"
    r"|(?:^|/)(?:(?!requirements|CMakeLists)[^/]*\.txt|[^/]*-lock\.\w+|[^/]*\.lock\.\w+"
    r"|CHANGE(?:LOG|S)|LICEN[CS]E[^/]*|\.\w*ignore|\.\w+rules|\.gitattributes)$"
    r"|(?:^|/)(?:locales?|i18n|migrations|\.changeset)/",
    re.I,
)
_A_PATH = re.compile(r"^[.~/]|\.\w+$|/.*/")  # Unlike `owner/name`.
_A_HOST = re.compile(r"\w.*\.[a-z]+")
_GIVEN_UP = re.compile(rb"(?i)legacy|deprecated|obsolete")
_APART = 200
_NO_EDGE = rb"""[^"'`/]"""


@lru_cache(maxsize=1 << 16)
def is_other_code(path: str) -> bool:
    """Configuration, scripts, and source in languages that are not parsed."""
    return not (is_main_code(path) or _NOT_CODE.search(path) or is_sideline(path))


def uses(sources: SourceFiles, text: str, place: str = "") -> Iterator[tuple[str, int]]:
    """Each file that has the text as a whole word, with its first line that does.

    A word in lower case matches in any case. A file that is named counts whatever it is for.
    """
    pieces = [piece for piece in text.split("/") if piece not in ("", ".", "~")]
    is_path = bool(pieces[1:] and _A_PATH.search(text) and not _A_HOST.fullmatch(pieces[0]))
    patterns: list[re.Pattern[bytes]] = []
    for path in files_with(sources, text, place):
        if not patterns:  # Compiling costs more than learning that no file has the word.
            patterns.append(_pattern(text, rb"\w", rb"\w|-\w" if "/" in text else rb"\w"))
            patterns += [_put_together(pieces)] if is_path else []
        if any(pattern.search(sources.source(path)) for pattern in patterns):
            code = without_comments(path, sources.source(path))
            for found in (it for pattern in patterns for it in pattern.finditer(code)):
                start = code.rfind(b"\n", 0, found.start()) + 1
                # A path that is given up lives on in the code that cleans up after it.
                if not (is_path and _GIVEN_UP.search(code, start, found.end())):
                    yield path, code.count(b"\n", 0, start) + 1
                    break


def _put_together(pieces: list[str]) -> re.Pattern[bytes]:
    """A path in parts, each in quotes or between slashes, within a few lines of each other."""
    quoted = [_pattern(piece, _NO_EDGE, _NO_EDGE).pattern for piece in pieces]
    return re.compile((rb"(?s:.{0,%d}?)" % _APART).join(quoted))


def within_names(sources: SourceFiles, word: str, place: str = "") -> Iterator[tuple[str, int]]:
    """As `uses`, within a longer name: `kover` in `KoverPlugin`. It reads every file."""
    start = rf"(?:(?<![a-z]){word[0]}|{word[0].upper()})"
    pattern = re.compile(rf"{start}(?i:{re.escape(word[1:])})(?![a-z])".encode())
    for path in _files(sources, None, place):
        if word.encode() in sources.text_or_nothing(path).lower():
            code = without_comments(path, sources.source(path))
            if found := pattern.search(code):
                yield path, code.count(b"\n", 0, found.start()) + 1


def files_with(sources: SourceFiles, text: str, place: str = "") -> Iterator[str]:
    """The files that are worth looking in."""
    parts = WORD.findall(text)
    return _files(sources, max(parts, key=len), place) if parts else iter(())


def _files(sources: SourceFiles, word: str | None, place: str) -> Iterator[str]:
    if place and sources.has(place):
        yield place
        return
    tests: list[PathTest] = [is_main_code, is_other_code]
    if place and is_sideline(f"{place}/"):
        tests = [lambda path: is_under(path, place) and not _NOT_CODE.search(path)]
    for test in tests:
        found = sources.mentioning([word], test) if word else sources.paths(test)
        for path in found:
            # Rails, Laravel and Entity Framework keep every old name in their migrations.
            is_history = family_of(path) in OPTIONAL and _NOT_CODE.search(path)
            if not is_history and (not place or is_under(path, place)):
                yield path


def _pattern(text: str, not_before: bytes, not_after: bytes) -> re.Pattern[bytes]:
    literal = re.escape(text.encode(errors="replace"))
    # With the look-behind after the text, the search can skip ahead to it.
    pattern = b"%b(?<!%b%b)(?!%b)" % (literal, not_before, literal, not_after)
    return re.compile(pattern, re.I if text.isalnum() and text.islower() else 0)
