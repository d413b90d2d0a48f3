"""Numbers and strings as source code writes them, and sums that are safe to work out."""

import operator
import re
from collections.abc import Callable
from typing import Any

Number = int | float

_NUMBER = re.compile(
    r"(-?0[xX][\da-fA-F_]+|-?0[oObB][\d_]+|-?(?:\d[\d_]*\.?[\d_]*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"([iuf](?:\d+|size)|[uUlLfFdDn]*)"
)
_STRING = re.compile(r"""([A-Za-z]{0,2}8?)(\#*)(\"\"\"|'''|["'`])(.*)\3\2""", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)", re.DOTALL)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "\n": "", **{it: it for it in "\\\"'`"}}
_OPERATORS: dict[str, Callable[[Any, Any], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "|": operator.or_,
    "&": operator.and_,
}
_MAX_DIGITS, _MAX_EXPONENT, _MAX_RESULT = 100, 128, 1 << 128


def number_text(written: str) -> str | None:
    """Without a suffix that gives its type."""
    match = _NUMBER.fullmatch(written.replace("'", "_")) if len(written) < _MAX_DIGITS else None
    if not match:
        return None
    is_float = match[2][:1] in ("f", "F", "d", "D") and match[1].isdigit()
    return f"{match[1]}.0" if is_float else match[1].rstrip("_")


def number(text: str) -> Number | None:
    try:
        return int(text, 0)
    except ValueError:
        try:
            return None if text.isdigit() else float(text)  # 0755 is octal in some languages.
        except ValueError:
            return None


def string_text(written: str, family: str) -> str | None:
    if not (match := _STRING.fullmatch(written)):
        return None
    prefix, quote, content = match[1], match[3], match[4]
    if family == "c" and "R" in prefix:
        return content.partition("(")[2].rpartition(")")[0]
    if "r" in prefix.lower() or (quote == "`" and family == "go"):
        return content

    def letter(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _LETTERS.get(code, escape[0])

    return _ESCAPE.sub(letter, content)


def calculated(left: Number, sign: str, right: Number, family: str) -> Number | None:
    """None where the result is huge, or turns on the width or rounding of a type."""
    if sign == "/" and family not in ("python", "javascript", "php"):
        sign = "//" if isinstance(left, int) and isinstance(right, int) else sign
    if sign not in _OPERATORS or (sign in ("**", "<<") and abs(right) > _MAX_EXPONENT):
        return None
    if sign in ("//", "%") and min(left, right) < 0:
        return None
    try:
        result = _OPERATORS[sign](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return None
    wraps = sign in ("<<", ">>", "|", "&") and family in ("javascript", "java", "csharp")
    size = max(abs(result), abs(left))
    is_in_range = size < (1 << 31 if wraps else _MAX_RESULT)
    if isinstance(result, complex) or not is_in_range:
        return None
    return int(result) if family in ("javascript", "php") and result == int(result) else result
