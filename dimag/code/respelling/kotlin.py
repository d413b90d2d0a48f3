"""Kotlin that the grammar misreads."""

import re

MADE_UP = "_dim_:_dim_"
"""A type parameter that is no part of the code."""
WAS_OBJECT = "_dim_:_object_"
"""The same, on a class that stands for an object, which can have none."""

_NOT_CODE = re.compile(
    rb'(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|""".*?(?:"{3,}|\Z)|`[^`\n]*`'
    rb"""|"(?:\\.|\$\{[^{}\n]*+\}|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'""",
    re.S,
)
_LANDMARK = re.compile(rb"(?<!::)\b(?:class|object|interface|fun|val|var)\b|[(){}]")
_HEADING = re.compile(
    rb"\bcompanion\s+object\b|(?<![\w:.])(?:(?P<object>object)\s+(?P<name>[\w\x80-\xff]++)"
    rb"|(?:(?:class|interface)\s+[\w\x80-\xff]++|fun\b(?!\s*\(|\s+interface\b))(?P<open>\s*<)?)"
)
_ANONYMOUS = re.compile(rb"fun [^(\n]*\.\(")
_ARGUMENTS = rb"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_ANNOTATION = re.compile(rb"(?<!\S)@(?!file:)[\w.:]++(?:%b)?(\s+)" % _ARGUMENTS)


def respelled(source: bytes) -> bytes:
    return _with_members_ended(_with_headings_marked(source))


def _with_headings_marked(source: bytes) -> bytes:
    """`@A open class B {}` can be taken for an expression, unless it has a type parameter."""
    parts, done, code = [], 0, _masked(source)
    for heading in _HEADING.finditer(code):
        if heading["object"]:
            parts += [source[done : heading.start()], b"class"]
            done, mark = heading.end("object"), f"<{WAS_OBJECT}>"
        elif heading[0].startswith(b"companion") or _ANONYMOUS.match(code, heading.start()):
            continue
        else:
            mark = f"{MADE_UP}," if heading["open"] else f"<{MADE_UP}>"
        parts += [source[done : heading.end()], mark.encode()]
        done = heading.end()
    return b"".join([*parts, source[done:]])


def _with_members_ended(source: bytes) -> bytes:
    """The last member of `object A { val b = 1 }` needs a `;` if no line break ends it."""
    code, cuts = _masked(source), [0]
    # For each open bracket, whether a class's heading is the last thing that began inside it.
    in_heading = [False]
    for mark in _LANDMARK.finditer(code):
        if mark[0] in b"({":
            in_heading.append(False)
        elif mark[0] not in b")}":
            in_heading[-1] = mark[0] in (b"class", b"object", b"interface")
        elif len(in_heading) > 1:
            in_heading.pop()
            if mark[0] == b"}" and in_heading[-1]:
                in_heading[-1] = False
                before = code[code.rfind(b"\n", 0, mark.start()) + 1 : mark.start()].rstrip()
                cuts += [mark.start()] if before[-1:] not in b"{;" else []
    return b";".join(source[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True))


def with_annotations_joined(source: bytes) -> bytes:
    """On a line of its own, `@A("b")` can be taken for a statement, apart from what it marks."""
    joined = bytearray(source)
    for annotation in _ANNOTATION.finditer(_masked(source)):
        joined[annotation.start(1) : annotation.end(1)] = b" " * len(annotation[1])
    return bytes(joined)


def _masked(source: bytes) -> bytes:
    """At the same offsets, with spaces for comments and zeros for strings."""
    return _NOT_CODE.sub(lambda it: (b" " if it["comment"] else b"0") * len(it[0]), source)
