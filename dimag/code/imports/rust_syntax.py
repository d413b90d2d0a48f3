"""Reading Rust's `use` trees, its `mod` items and the paths in its code."""

import re
from collections import defaultdict
from collections.abc import Iterator

from dimag.code.imports.masking import STRING, MaskedCode
from dimag.code.imports.statements import STAR, Chain, FileImports, Import

_USE = re.compile(r"(\bpub\b\s*(?:\([^()]*\))?\s*)?\b(?:use|(extern)\s+crate)\b([\w\s:{},*$#]+);")
_TOKEN = re.compile(r"(?:r#|\$)?\w+|::|[{},*]|$")
_MOD = re.compile(r"\bmod\s+(?:r#)?(\w+)\s*([;{])")
_PATH_ATTRIBUTE = re.compile(rf"#\[\s*path\s*=\s*({STRING})\s*\][^;{{}}]*$")
_PATH = re.compile(
    r"(?=[a-z_$:])(?<![\w$#])(?<!::)(?<![^.]\.)(?:(?<![>:])::)?"
    r"(?:\$crate|(?:r#)?[a-z_]\w*+)(?:::(?:r#)?\w+)+"
)
_DEFINED = re.compile(
    r"\b(?:fn|struct|enum|union|trait|type|const|static|mod|macro_rules!)\s+(\w+)"
)


def read(masked: MaskedCode) -> FileImports:
    """An import's alias is empty if it is a path in code. `offers` has every `use`."""
    modules, blocks = _modules(masked)

    def scope_at(offset: int) -> Chain:
        return tuple(name for start, end, name in blocks if start < offset < end)

    imports, offers, used = [], defaultdict(list), set[int]()
    for match in masked.statements(_USE):
        used.update(range(*match.span()))
        for offset, path, alias in _leaves(match):
            item = Import.at(masked, offset, f"::{path}" if match[2] else path)._replace(
                statement=match.start(),
                name="pub" if match[1] else "",
                alias=alias,
                scope=scope_at(offset),
            )
            imports.append(item)
            offers[alias].append(item)
    for match in _PATH.finditer(masked.code):
        # `pub(in crate::db)` takes nothing from that module.
        if match.start() not in used and not masked.code.endswith("(in ", 0, match.start()):
            item = Import.at(masked, match.start(), match[0].replace("r#", "").lstrip("$"))
            imports.append(item._replace(scope=scope_at(match.start())))
    return FileImports(
        sorted(imports, key=lambda it: it.statement),
        dict(offers),
        frozenset(_DEFINED.findall(masked.code)),
        words=masked.words if STAR in offers else frozenset(),
        modules=modules,
    )


def _leaves(statement: re.Match[str]) -> Iterator[tuple[int, str, str]]:
    """The offset, full path and alias of each name in a tree."""
    prefixes, path, alias, offset = [""], "", None, 0
    for token in _TOKEN.finditer(statement.string, *statement.span(3)):
        word = token[0].removeprefix("r#").lstrip("$")
        if word == "{":
            prefixes.append(prefixes[-1] + path)
            path = ""
        elif word in ("", ",", "}"):
            if path:
                full = (prefixes[-1] + path).removesuffix("::self")
                yield offset, full, alias or full.rpartition("::")[2]
            path, alias = "", None
            if word == "}" and prefixes[1:]:
                prefixes.pop()
        elif word == "as" or alias is not None:
            alias = word
        else:
            path, offset = path + word, token.start()


def _modules(masked: MaskedCode) -> tuple[dict[Chain, str | None], list[tuple[int, int, str]]]:
    modules: dict[Chain, str | None] = {}
    blocks: list[tuple[int, int, str]] = []
    for match in _MOD.finditer(masked.code):
        at = match.start()
        name = (*(it for start, end, it in blocks if start < at < end), match[1])
        if match[2] == "{":
            blocks.append((at, _end_of_block(masked.code, match.end()), match[1]))
            modules[name] = None
        else:
            given = _PATH_ATTRIBUTE.search(masked.code, max(0, at - 300), at)
            modules[name] = masked.string(given, 1) if given else ""
    return modules, blocks


def _end_of_block(code: str, start: int) -> int:
    depth = 1
    for brace in re.compile("[{}]").finditer(code, start):
        if not (depth := depth + (1 if brace[0] == "{" else -1)):
            return brace.end()
    return len(code)
