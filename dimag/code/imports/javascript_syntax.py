"""Reading the imports and exports of JavaScript and TypeScript, in ES and CommonJS form."""

import re
from collections import defaultdict
from collections.abc import Iterator

from dimag.code.imports.masking import STRING, MaskedCode
from dimag.code.imports.statements import STAR, FileImports, Import, members_of

_NAME = r"[\w$]+"
_ON_ITS_OWN = r"(?<![\w$.].{6})"
"""Follows six letters: a regex is far quicker if it starts with a word, and then looks behind."""
_LIST = r"\{[^{}]*\}"
_STATEMENT = re.compile(
    rf"(import|export){_ON_ITS_OWN}\b\s*(?:(?:type|typeof|defer|source)\b\s*)??"
    rf"(?:({_NAME})\s*,?\s*)??(?:({_LIST})|(\*)\s*(?:as\s+({_NAME}|{STRING}))?)?"
    rf'\s*(?:\bfrom\s*|(?<=import)\s*|(?<=import\s)\s*)("~*")'
)
_CALL = re.compile(
    rf"(?:requir|import)(?:{_ON_ITS_OWN}|(?<=\.\.\..{{6}})|(?<=module\..{{6}}))(?:(?<=r)e|(?<=t))"
    rf"\s*\(\s*({STRING})\s*(?:\)(?:\s*\))?(?:\.({_NAME}))?|,)"
)
_ASSIGNED = re.compile(rf"(?:({_LIST})|(?<![\w$.])([\w$.]+))\s*([=:])[\s(]*(?:await\s*)?$")
_THEN = re.compile(rf"\s*\(\s*(?:async\s*)?\(?\s*(?:({_LIST})|({_NAME}))")
_ALIAS = re.compile(rf"import\s+(?:type\s+)?{_NAME}\s*=")
_EXPORTED = re.compile(
    rf"(?:export\s*(?:type\s*)?({_LIST})(?!\s*from\b)|module\.exports\s*=\s*({_LIST})"
    rf"|export\s+default\s+({_NAME})[ \t]*[;\n]|exports\.({_NAME})\s*=\s*({_NAME})[ \t]*[;\n])"
)
_DEFINED = re.compile(
    r"export\s+(?:(?:declare|abstract|async|const(?=\s+enum))\s+)*"
    rf"(?:function[\s*]+|(?:class|interface|type|enum|namespace|const|let|var)\s+)({_NAME}|{_LIST})"
    rf"|exports\.({_NAME})\s*="
)


def read(masked: MaskedCode) -> FileImports:
    imports: list[Import] = []
    offers: dict[str, list[Import]] = defaultdict(list)
    list(masked.statements(_ALIAS))
    for item, offered_as in (*_statements(masked), *_calls(masked)):
        imports.append(item)
        if offered_as:
            offers[offered_as].append(item)
    declared = (a or b for a, b in _DEFINED.findall(masked.code))
    defined = {name for it in declared for name in re.findall(_NAME, it)}
    for local, offered_as in _exported(masked.code):
        if passed_on := [it for it in imports if it.alias == local]:
            offers[offered_as] += passed_on
        else:
            defined.add(offered_as)
    imports.sort(key=lambda it: it.statement)
    return FileImports(imports, dict(offers), frozenset(defined), members_of(masked, imports))


def _statements(masked: MaskedCode) -> Iterator[tuple[Import, str]]:
    """Each with the name under which the file exports it, if it does."""
    for match in masked.statements(_STATEMENT):
        verb, default, listed, star, namespace, _ = match.groups()
        item = Import.at(masked, match.start(6), masked.string(match, 6))
        pairs = [("default", default)] if default else []
        pairs += _pairs(listed or "")
        pairs += [("", namespace) if namespace else (STAR, STAR)] if star else []
        for name, alias in pairs or [("", "")]:
            if verb == "export":
                yield item._replace(name=name), alias
            else:
                yield item._replace(name=name, alias=alias), ""


def _calls(masked: MaskedCode) -> Iterator[tuple[Import, str]]:
    for match in masked.statements(_CALL):
        item, member = Import.at(masked, match.start(1), masked.string(match, 1)), match[2] or ""
        before = masked.code[max(0, match.start() - 400) : match.start()]
        assigned = _ASSIGNED.search(before)
        listed, alias, sign = assigned.groups() if assigned else ("", "", "")
        if member == "then" and (then := _THEN.match(masked.code, match.end())):
            (listed, alias), sign, member = then.groups(), "=", ""
        if alias == "module.exports" or before.endswith("..."):
            yield item._replace(name=member or STAR), "" if member else STAR
        elif alias and "exports." in alias:
            yield item._replace(name=member), alias.rpartition(".")[2]
        elif sign == ":":
            is_exported = re.search(r"module\.exports\s*=\s*\{[^{}]*$", before)
            yield item._replace(name=member), alias if is_exported and alias else ""
        elif listed and not member:
            for name, local in _pairs(listed) or [("", "")]:
                yield item._replace(name=name, alias=local), ""
        else:
            yield item._replace(name=member, alias=alias or ""), ""


def _exported(code: str) -> Iterator[tuple[str, str]]:
    """The names in the file, each with the one that it is exported under."""
    for listed, literal, default, key, value in _EXPORTED.findall(code):
        yield from _pairs(listed)
        yield from ((local, name) for name, local in _pairs(literal))
        if default or key:
            yield default or value, key or "default"


def _pairs(listed: str) -> list[tuple[str, str]]:
    """From `{a, type b as c}` or `{a, b: c}`."""
    parts = (re.sub(r"^\s*type\s+(?!as\b)|=.*", "", it) for it in listed.split(","))
    return [(words[0], words[-1]) for it in parts if (words := re.findall(_NAME, it))]
