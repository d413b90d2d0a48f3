"""Source with its comments and strings blanked, so that a regex sees only code."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"?'
_SINGLE = r"'(?:[^'\\\n]|\\.)*+'?"
_SLASHES = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_TEMPLATE = r"`(?:[^`\\$]|\\.|\$\{(?:[^`{}]|\{[^`{}]*+\}|`[^`]*+`)*+\}|\$)*+`?"
_REGEX = (
    r"/(?:(?<=[(,=:!&|?\[]/)|(?<=[,=:&|?>\s] /)|(?<=return /))"
    r"(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,400}+/"
)
_TRIPLE = r"{0}{0}{0}(?:[^{0}\\]|\\.|{0}(?!{0}{0}))*+(?:{0}{0}{0})?"
_NOT_CODE = {
    "python": "|".join([r"#[^\n]*", *map(_TRIPLE.format, "\"'"), _DOUBLE, _SINGLE]),
    "javascript": "|".join([_SLASHES, _DOUBLE, _SINGLE, _TEMPLATE, _REGEX]),
    "go": "|".join([_SLASHES, _DOUBLE, _SINGLE, "`[^`]*+`?"]),
    "rust": _SLASHES
    + r"""|r(#{0,9})".*?(?:"\1|\Z)|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.[^']{0,8})'""",
}
_BRACKET = re.compile(r"[(\[{}\])]")
_COMMA_OR_OPENER = re.compile(r"[,(\[{]")
_KEY = re.compile(r"""([\w$]+|"~*")\s*(?:=(?![=>])|:(?!:))\s*""")
_STRING = re.compile(r'"~*"')
_NAME_AT_END = re.compile(r"(?<![\w$])[\w$]+!?\Z")
_LONGEST_NAME = 100


class TextSpan(NamedTuple):
    start: int
    end: int


class MaskedSource:
    """`code` is as long as `text`. Comments are spaces there, and every string is "~~~"."""

    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.language = language
        self.strings: dict[int, str] = {}
        self.code = re.sub(_NOT_CODE[language], self._mask, text, flags=re.DOTALL)
        self.closer: dict[int, int] = {}
        self.opener: dict[int, int] = {}
        self.is_balanced = True
        self._brackets: list[int] = []
        self._inside: list[int | None] = [None]
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._pair_brackets()

    def blank(self, span: TextSpan) -> None:
        self.code = self.code[: span.start] + " " * (span.end - span.start) + self.code[span.end :]

    def line(self, at: int) -> int:
        return bisect_right(self._line_starts, at)

    def find(self, pattern: str, span: TextSpan | None = None) -> Iterator[re.Match[str]]:
        return re.compile(pattern, re.MULTILINE).finditer(self.code, *(span or ()))

    def calls(self, callee: str, span: TextSpan | None = None) -> Iterator[tuple[str, int]]:
        """The name and the opening bracket of each call."""
        for found in self.find(rf"(?:{callee})\(", span):
            yield self.callee(found.end() - 1), found.end() - 1

    def callee(self, end: int) -> str:
        """The name that ends here."""
        found = _NAME_AT_END.search(self.code, max(0, end - _LONGEST_NAME), end)
        return found[0] if found else ""

    def enclosing(self, at: int) -> int | None:
        return self._inside[bisect_right(self._brackets, at - 1)]

    def around(self, at: int, levels: int) -> Iterator[int]:
        """The brackets that are open here, from the inside out."""
        for _ in range(levels):
            if (opener := self.enclosing(at)) is None:
                return
            yield (at := opener)

    def within(self, opener: int) -> TextSpan:
        return TextSpan(opener + 1, self.closer.get(opener, opener + 1))

    def before(self, at: int) -> int:
        """Where the code before this offset ends."""
        while at and self.code[at - 1].isspace():
            at -= 1
        return at

    def of(self, span: TextSpan) -> str:
        return self.code[span.start : span.end]

    def items(self, opener: int) -> list[TextSpan]:
        """What stands between the commas of a bracket."""
        start, end = self.within(opener)
        spans, at = [], start
        while found := _COMMA_OR_OPENER.search(self.code, at, end):
            if found[0] == ",":
                spans.append(self._trimmed(start, found.start()))
                start = found.end()
            at = self.closer.get(found.start(), found.start()) + 1
        return [span for span in [*spans, self._trimmed(start, end)] if span.start < span.end]

    def positional(self, opener: int) -> list[TextSpan]:
        return [span for span in self.items(opener) if not _KEY.match(self.code, *span)]

    def keyed(self, opener: int) -> dict[str, TextSpan]:
        """Keyword arguments, or the fields of a literal."""
        return {
            self.strings.get(span.start, key[1]): TextSpan(key.end(), span.end)
            for span in self.items(opener)
            if (key := _KEY.match(self.code, *span))
        }

    def literal(self, span: TextSpan) -> str | None:
        is_string = _STRING.fullmatch(self.code, *span)
        return self.strings.get(span.start) if is_string else None

    def string_starts(self, span: TextSpan | None = None) -> list[int]:
        return [found.start() for found in _STRING.finditer(self.code, *(span or ()))]

    def _trimmed(self, start: int, end: int) -> TextSpan:
        return TextSpan(end - len(self.code[start:end].lstrip()), self.before(end))

    def _mask(self, found: re.Match[str]) -> str:
        token = found[0]
        if token.startswith(("#", "//", "/*")):
            return " " * len(token)
        if token[0] == "/" or len(token) < 2:
            return "~" * len(token)
        self.strings[found.start()] = token[1:-1]
        return '"' + "~" * (len(token) - 2) + '"'

    def _pair_brackets(self) -> None:
        stack: list[int] = []
        for found in _BRACKET.finditer(self.code):
            at = found.start()
            if found[0] in "([{":
                stack.append(at)
            elif stack and self.code[stack[-1]] + found[0] in ("()", "[]", "{}"):
                self.opener[at] = stack.pop()
                self.closer[self.opener[at]] = at
            else:
                self.is_balanced = False
            self._brackets.append(at)
            self._inside.append(stack[-1] if stack else None)
        self.is_balanced &= not stack
