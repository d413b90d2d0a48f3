"""A function's parameters, read from its text in whatever language."""

import re
from typing import NamedTuple

from dimag.code.comments import without_comments
from dimag.code.languages import family_of
from dimag.code.lookup import Defined
from dimag.code.names import last_part
from dimag.code.source_files import SourceFiles

_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[=-]>|<-|\s[<>]=?\s|.""", re.S)
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_RECEIVER = re.compile(r"(?:&\S* ?)?(?:mut )?(?:self|cls|this)\b|[*/]$|void$")
_CONSTRUCTORS = {"php": ("__construct",), "ruby": ("initialize",)}
_BEFORE_PRIMARY = r"(?:<[^(){}]*>)?(?:[\w\s@]*\bconstructor)?\s*"
_ANNOTATION = re.compile(r"^(?:#?\[.*?\]\s*)+|@[\w.:]+(?:\([^()]*\)\s*|\s+(?=[\w@]))", re.S)
_ANY_NUMBER = re.compile(r"\b(?:params|vararg) +(?=\w)")
_MAX_LINES = 200


class Parameters(NamedTuple):
    names: frozenset[str]
    most: int | None
    """How many arguments it can take. None for any number."""
    takes_any_name: bool
    text: str


def split_arguments(text: str) -> list[str] | None:
    """What stands between the opening bracket that the text starts with and its closing one."""
    items, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("(", "[", "{", "<")) - (token in (")", "]", "}", ">"))
        if depth == 0:
            items[0] = items[0][1:]
            return [item.strip() for item in items if item.strip()]
        if token == "," and depth == 1:
            items.append("")
        else:
            items[-1] += token
    return None


def parameters_of(found: Defined, sources: SourceFiles) -> list[Parameters]:
    """One for each overload, or for a class each constructor. None if they cannot be read."""
    name, lines = found.definition.name, sources.lines(found.path)
    family = family_of(found.path) or ""
    constructors = _CONSTRUCTORS.get(family, ("__init__", "constructor", last_part(name)))
    names = {name, *(f"{name}.{it}" for it in constructors)}
    read = []
    for it in sources.outline(found.path).definitions:
        is_primary = it.name == name and it.kind == "class" and family in ("csharp", "kotlin")
        if is_primary or (it.name in names and it.kind in ("function", "method")):
            text = "\n".join(lines[it.line - 1 : min(it.last_line, it.line + _MAX_LINES)])
            code = without_comments(found.path, text.encode(errors="replace")).decode()
            listed = _from_bracket(code, last_part(it.name), family, is_primary=is_primary)
            if listed and (items := split_arguments(listed)) is not None:
                read.append(_parameters(_plain(items, family)))
    return read


def _from_bracket(code: str, name: str, family: str, *, is_primary: bool) -> str | None:
    """The code from the bracket that opens the parameters."""
    name = re.escape(name)
    if family == "ruby":  # Its brackets are optional.
        start = re.search(rf"\bdef +(?:\w+\.)?{name} *(?=(\(.*)|((?:,\s*|[^\n;])*))", code, re.S)
        return start and (start[1] or ("()" if start[2].startswith("=") else f"({start[2]})"))
    gap = _BEFORE_PRIMARY if is_primary else "[^(]{0,200}"
    start = re.search(rf"\b{name}\b{gap}(?=\()", code)
    return start and code[start.end() :]


def _plain(items: list[str], family: str) -> list[str]:
    """Without the receiver, and with each language's marks spelled as `_parameters` reads them."""
    if family == "ruby":
        return [item for item in items if not item.startswith("&")]
    if family in ("csharp", "kotlin", "php"):
        items = [_ANY_NUMBER.sub("...", _ANNOTATION.sub("", item)).strip() for item in items]
    if family == "php":
        return [item.replace("$", "") for item in items if item]
    return [item for item in items if item and not _RECEIVER.match(item)]


def _parameters(items: list[str]) -> Parameters:
    # Go, Java and C do not mark which word is the name, and `{a, b}` has several.
    heads = [item if item[0] == "{" else re.split("[:=]", item)[0] for item in items]
    is_open = any(head.startswith("*") or "..." in head for head in heads)
    return Parameters(
        frozenset(word for head in heads for word in _WORD.findall(head)),
        None if is_open else len(items),
        any(head.startswith("**") for head in heads),
        ", ".join(" ".join(head.split()) for head in heads),
    )
