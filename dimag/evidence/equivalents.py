"""The shell-free evidence that says the same as a simple shell check."""

import posixpath
import re
from pathlib import Path

from dimag.evidence.globbed import joined
from dimag.evidence.search import Query
from dimag.model.evidence import Evidence
from dimag.model.paths import is_glob, is_inside
from dimag.model.text import only_if
from dimag.shell.parser import parse
from dimag.shell.programs import Reader, reader

_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")
_GREP_OPTIONS = {*"qsrnlHhEFie", "quiet", "silent", "recursive", "ignore-case", "fixed-strings"}
# What reads alike in grep -E and in RE2, and cannot match across lines.
_PORTABLE = re.compile(r"(?:[^\\\[\n]|\\[\\.+*?()|\[\]{}^$]|\[[^\]\[\\^][^\]\[\\]*\])+")


def shell_free(command: str, root: Path) -> list[Evidence]:
    """One piece for each call of an `&&` chain, or nothing unless every call has its equal."""
    script = parse(command)
    if not script.is_plain:
        return []
    pieces = []
    for call in script.calls:
        words = [word.text for word in call.words]
        match words, reader(call):
            case _ if call.after not in ("", "&&"):
                return []
            case ["test", test, path] | ["[", test, path, "]"], _ if (
                not call.negated
                and _is_plain(path)
                and test in ("-e", "-d" if (root / path).is_dir() else "-f")
            ):
                pieces.append(Evidence("PATH_EXISTS", posixpath.normpath(path)))
            case ["grep" | "egrep" | "fgrep", *_], Reader() as grep if query := _query(grep, root):
                pieces.append(Evidence("ABSENT" if call.negated else "CONTAINS", joined(*query)))
            case _:
                return []
    return pieces


def _query(grep: Reader, root: Path) -> Query | None:
    paths = [word.text for word in grep.paths]
    known = all(name in _GREP_OPTIONS for name, _ in grep.options)
    if not (known and paths and all(map(_is_plain, paths)) and len(grep.patterns) == 1):
        return None
    if not grep.is_recursive and any((root / path).is_dir() for path in paths):
        return None
    regex = grep.patterns[0].text
    if grep.program == "fgrep" or grep.has("F", "fixed-strings"):
        regex = _SPECIAL.sub(r"\\\g<0>", regex)
    elif grep.program != "egrep" and not grep.has("E"):
        if re.search(r"^\*|.\^|\$.", regex):  # Special in RE2, and here plain in a basic regex.
            return None
        # In a basic regex these are plain, and special when escaped.
        swap = r"\[[^\]]*\]|\\([+?|(){}])|\\.|([+?|(){}])"
        regex = re.sub(swap, lambda m: m[1] or (f"\\{m[2]}" if m[2] else m[0]), regex)
    if not _PORTABLE.fullmatch(regex) or re.search(r"(?<!\\)(\(\?|\{,)", regex):
        return None
    regex = re.sub(r"^ | $", "[ ]", regex)
    return Query(
        tuple(map(posixpath.normpath, paths)), only_if(grep.has("i", "ignore-case"), "(?i)") + regex
    )


def _is_plain(path: str) -> bool:
    return bool(path) and is_inside(path) and not is_glob(path) and path[0] not in "!-"
