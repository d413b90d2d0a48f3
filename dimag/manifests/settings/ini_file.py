"""INI and Java properties. `configparser` keeps no lines, and refuses keys outside a section."""

import re

from dimag.manifests.settings.tree import Datum, Shape, does_not_parse, refuse_conflict, scalar

_SECTION = re.compile(r"\[(.+)\]\s*+(?:[#;].*)?")
_OPTION = re.compile(r"([^=:]*)[=:]?(.*)")
_COMMENT = re.compile(r"\s[#;]\s.*")
_PROPERTY = re.compile(r"((?:[^\s=:\\]|\\.)*+)\s*+[=:]?\s*+(.*)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_LETTERS = {"n": "\n", "t": "\t", "r": "\r"}


def read(path: str, text: str) -> list[Datum]:
    refuse_conflict(path, text)
    root = section = Datum(Shape.MAPPING, 1)
    options: list[tuple[Datum, str, int, list[str]]] = []
    margin: int | None = None
    for number, line in enumerate(text.split("\n"), 1):
        content, indent = line.strip(), len(line) - len(line.lstrip())
        if not content or content[0] in "#;":
            continue
        if margin is not None and indent > margin:
            options[-1][-1].append(content)
        elif header := _SECTION.fullmatch(content):
            section, margin = root.section(header[1].strip(), number), None
        elif content[0] != "[" and (option := _OPTION.fullmatch(content)):
            options.append((section, option[1].strip(), number, [option[2]]))
            margin = indent
        else:
            raise does_not_parse(path, number, "a section's name is not closed")
    for section, name, number, lines in options:
        value = "\n".join(_COMMENT.sub("", line).strip() for line in lines).strip()
        is_quoted = len(value) > 1 and value[0] == value[-1] and value.count(value[0]) == 2
        is_quoted = is_quoted and value[0] in "\"'"
        section.children[name] = scalar(value[1:-1] if is_quoted else value, number)
    return [root]


def read_properties(path: str, text: str) -> list[Datum]:
    refuse_conflict(path, text)
    root, lines = Datum(Shape.MAPPING, 1), enumerate(map(str.strip, text.split("\n")), 1)
    for number, line in lines:
        if not line or line[0] in "#!":
            continue
        pieces = []
        while (len(line) - len(line.rstrip("\\"))) % 2:
            pieces.append(line[:-1])
            _, line = next(lines, (0, ""))
        if pair := _PROPERTY.fullmatch("".join([*pieces, line])):
            root.children[_unescaped(pair[1])] = scalar(_unescaped(pair[2]), number)
    return [root]


def _unescaped(text: str) -> str:
    def letter(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _LETTERS.get(code, code)

    return _ESCAPE.sub(letter, text)
