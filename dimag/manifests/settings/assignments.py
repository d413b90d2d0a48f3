"""`NAME=value` in .env files, shell scripts and Makefiles."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator

from dimag.manifests.settings.tree import (
    Datum,
    Shape,
    does_not_parse,
    line_finder,
    list_of,
    refuse_conflict,
    settled,
)

_DOUBLE, _SINGLE = r'"(?:[^"\\]|\\[\s\S])*+"', r"'[^']*+'"
_ENV = re.compile(
    rf"^[ \t]*+(?:export[ \t]++)?([\w.-]++)[ \t]*+=(?:[ \t]*+({_DOUBLE}|{_SINGLE})|(.*))", re.M
)
_ENV_COMMENT = re.compile(r"\s#.*")
_EXPANSION = re.compile(r"(?<!\\)\$[{(A-Za-z_]")

_WORD = rf"""(?:{_DOUBLE}|{_SINGLE}|\\[\s\S]|\$\([^()\n]*+\)|[^\s;&|()<>"'\\])"""
_SHELL = re.compile(
    rf"#.*|(?<!<)<<-?[ \t]*+[\"'\\]?(?P<until>[A-Za-z_]\w*+)[\"']?"
    rf"|(?P<name>[A-Za-z_]\w*+)(?P<adds>\+?)=(?P<value>\([^()]*+\)|{_WORD}*+)|{_WORD}++"
)
_BEFORE_ASSIGNMENT = re.compile(r"(?:^|[;&|(){]|\b(?:then|else|do))\s*+$")
_DECLARATION = re.compile(r"(?:^|[;&|{\s])(?:export|readonly|declare|typeset)\s[^;&|]*+$")
_AFTER_ASSIGNMENT = re.compile(r"[ \t]*+(?:$|[;&|#()}]|\w++=)", re.M)
_LOOK_BACK = 200

_MAKE = re.compile(r"\s*+(?:(?:export|override)\s++)*+([\w.-]++)\s*+(:{0,3}|[?+!])=(.*)")
_MAKE_DEFINE = re.compile(r" *+(?:(?:export|override)\s++)*+define\s++([\w.-]++)")
_MAKE_COMMENT = re.compile(r"(?<!\\)#.*")


def read_env(path: str, text: str) -> list[Datum]:
    """The last assignment counts."""
    refuse_conflict(path, text)
    root, line_of = Datum(Shape.MAPPING, 1), line_finder(text)
    for match in _ENV.finditer(text):
        name, quoted, bare = match.groups()
        line = line_of(match.start())
        value = quoted[1:-1] if quoted else _ENV_COMMENT.sub("", bare).strip()
        if not quoted and value.startswith(("'", '"')):
            raise does_not_parse(path, line, "a quote is not closed")
        is_computed = _EXPANSION.search(value) and not (quoted and quoted[0] == "'")
        value = value.replace('\\"', '"') if quoted else value
        root.children[name] = Datum(Shape.COMPUTED if is_computed else Shape.BARE, line, value)
    return [root]


def read_shell(path: str, text: str) -> list[Datum]:
    refuse_conflict(path, text)
    return [_variables(_shell_assignments(text))]


def read_make(path: str, text: str) -> list[Datum]:
    refuse_conflict(path, text)
    return [_variables(_make_assignments(text))]


def _variables(assignments: Iterable[tuple[str, Datum]]) -> Datum:
    by_name = defaultdict(list)
    for name, datum in assignments:
        by_name[name].append(datum)
    return Datum(Shape.MAPPING, 1, children={name: settled(it) for name, it in by_name.items()})


def _shell_assignments(text: str) -> Iterator[tuple[str, Datum]]:
    line_of, at = line_finder(text), 0
    while token := _SHELL.search(text, at):
        at = token.end()
        if token["until"]:
            end = re.compile(rf"^\t*+{token['until']}$", re.M).search(text, at)
            at = end.end() if end else len(text)
        elif token["name"]:
            before = text[max(0, token.start() - _LOOK_BACK) : token.start()].rpartition("\n")[2]
            # `NAME=value command` sets it for that command alone.
            stands_alone = _BEFORE_ASSIGNMENT.search(before) and _AFTER_ASSIGNMENT.match(text, at)
            if stands_alone or _DECLARATION.search(before):
                line = line_of(token.start())
                is_cut_short = token["adds"] or text.startswith("(", at)
                unknown = Datum(Shape.COMPUTED, line)
                yield token["name"], unknown if is_cut_short else _shell_value(token["value"], line)


def _shell_value(written: str, line: int) -> Datum:
    is_list = written.startswith("(")
    if re.search(r"[$`]", written) and not re.fullmatch(_SINGLE, written):
        return Datum(Shape.COMPUTED, line, written)
    try:
        words = shlex.split(written[1:-1] if is_list else written, comments=is_list)
    except ValueError:
        return Datum(Shape.COMPUTED, line, written)
    if is_list:
        return list_of((Datum(Shape.BARE, line, word) for word in words), line)
    return Datum(Shape.BARE, line, "".join(words))


def _make_assignments(text: str) -> Iterator[tuple[str, Datum]]:
    lines, in_rule = enumerate(text.split("\n"), 1), False
    for number, line in lines:
        pieces = []
        while line.endswith("\\"):
            pieces.append(line[:-1].rstrip())
            line = next(lines, (0, ""))[1].lstrip()
        line = _MAKE_COMMENT.sub("", " ".join([*pieces, line]))
        if in_rule and line.startswith("\t"):
            continue
        if define := _MAKE_DEFINE.match(line):
            yield define[1], Datum(Shape.COMPUTED, number)
            next((it for it in lines if it[1].strip().startswith("endef")), None)
        elif assignment := _MAKE.fullmatch(line):
            name, kind, value = assignment[1], assignment[2], assignment[3].strip()
            if re.fullmatch(f"{_DOUBLE}|{_SINGLE}", value):
                value = value[1:-1]
            if kind in ("+", "!"):
                yield name, Datum(Shape.COMPUTED, number)
            else:
                yield name, Datum(Shape.COMPUTED if "$" in value else Shape.BARE, number, value)
            in_rule = False
        elif ":" in line:
            in_rule = True
