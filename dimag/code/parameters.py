"""A function's parameters, read from its text in whatever language."""

import re
from typing import NamedTuple

from dimag.code.comments import without_comments
from dimag.code.lookup import Defined
from dimag.code.source_files import SourceFiles

_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[=-]>|<-|\s[<>]=?\s|.""", re.S)
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_RECEIVER = re.compile(r"(?:&\S* ?)?(?:mut )?(?:self|cls|this)\b|[*/]$|void$")
_CONSTRUCTORS = ("__init__", "constructor")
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
    names = {name, *(f"{name}.{it}" for it in (*_CONSTRUCTORS, name.rpartition(".")[2]))}
    read = []
    for it in sources.outline(found.path).definitions:
        if it.name in names and it.kind in ("function", "method"):
            text = "\n".join(lines[it.line - 1 : min(it.last_line, it.line + _MAX_LINES)])
            code = without_comments(found.path, text.encode(errors="replace")).decode()
            last = re.escape(it.name.rpartition(".")[2])
            start = re.search(rf"\b{last}\b[^(]{{0,200}}(?=\()", code)
            if start and (items := split_arguments(code[start.end() :])) is not None:
                read.append(_parameters([item for item in items if not _RECEIVER.match(item)]))
    return read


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
