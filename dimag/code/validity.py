"""Whether code that a grammar cannot read is broken, or only newer than the grammar."""

import ast
import re
import warnings

_SLIP = re.compile(
    r"^(<{7}|>{7}) |^\s*[^\W\d]+( [^\W\d]+){3,}[.!?;]*$|@@|\?{3}|!{3}|#{3}|%%|\^\^"
    r"|=\s+=(?![>=])|(?<!operator)(=|\s[-+/%])\s*[;)]|\(\s*,|,\s*,"
    r"|\b(const|let|var)\s*[=;\d]|:=\s*}",
    re.M,
)
_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_TYPE_PARAMETERS = re.compile(
    r"(?m)^([ \t]*(?:class|(?:async )?def|type) \w+)\[(?:[^][]|\[[^][]*\])*\]"
)
_NEW_KEYWORD = re.compile(r"(?m)^([ \t]*)(?:type (?=\w+ *=)|lazy (?=import |from ))")
_BARE_EXCEPTIONS = re.compile(r"(?m)^([ \t]*except\*? )([\w.]+(?:, [\w.]+)+):")


def has_slip(lines: str) -> bool:
    """Whether lines that did not parse have what no new syntax would look like."""
    return _SLIP.search(_STRING.sub('""', lines)) is not None


def python_error(source: str | bytes) -> Exception | None:
    """Python's own parser gives a second opinion. It runs nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error
    return None


def invalid_python_line(text: str) -> int | None:
    """The line that Python rejects, once syntax newer than it is spelled the old way."""
    text = _TYPE_PARAMETERS.sub(lambda it: it[1] + "\\\n" * it[0].count("\n"), text)
    text = _BARE_EXCEPTIONS.sub(r"\1(\2):", _NEW_KEYWORD.sub(r"\1", text))
    error = python_error(text)
    if isinstance(error, SyntaxError):
        return min(error.lineno or 1, text.count("\n") + 1)
    return 1 if error else None
