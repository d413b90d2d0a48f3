"""`path::key`, `path::key OP operand` and `path::key OP path::key`."""

import re
from typing import NamedTuple

from dimag.evidence.comparison import OPERATOR, Literal, is_ordered
from dimag.evidence.values import can_hold_values
from dimag.manifests.settings.keys import KEY
from dimag.model.errors import FormatError
from dimag.model.patterns import compile_pattern

EQUALITIES = ("==", "!=")

_KEY = rf"{KEY}(?:(?<=-)>(?=[^\W\d]){KEY})*+"
"""With PHP's `Job->tries`."""
_AFTER_PATH = re.compile(rf"\s*+({_KEY})(?:\s*+({OPERATOR}|~|(?<=\s)has(?!\S))(.*))?", re.DOTALL)
_OTHER = re.compile(rf"""([^\s"':\[][^"':]*+|:/[^"':]++)::({_KEY})""")
_ITEM = re.compile(r"""\s*+("(?:[^"\\]|\\.)*+"|'[^']*+'|[^,]*+)\s*+(?:,|$)""")
_FORMS = (
    "Write it as path::key == value. The operators are == != < <= > >= ~ and has. "
    "Put double quotes round a part of the key that has spaces."
)


class KeyPath(NamedTuple):
    path: str
    key: str

    def __str__(self) -> str:
        return f"{self.path}::{self.key}"


class Assertion(NamedTuple):
    subject: KeyPath
    operator: str = ""
    """Empty if the key need only exist."""
    operand: str = ""

    @classmethod
    def parse(cls, payload: str) -> "Assertion":
        path, _, rest = payload.strip().partition("::")
        if not (path.strip() and (match := _AFTER_PATH.fullmatch(rest))):
            raise FormatError(f"'{payload}' is not `path::key OP value`", _FORMS)
        it = cls(KeyPath(path.strip(), match[1]), match[2] or "", (match[3] or "").strip())
        if it.operator and not it.operand:
            raise FormatError(f"nothing follows {it.operator}", 'Give a value; "" is empty text.')
        if it.operator == "~":
            compile_pattern(it.regex)
        elif it.operand.startswith("=") and not rest.endswith(f" {it.operand}"):
            raise FormatError(f"{it.operator}= is no operator", _FORMS)
        elif it.operator not in ("", "has", *EQUALITIES) and not it.other:
            if not is_ordered(Literal.parse(it.operand).text):
                raise FormatError(
                    f"{it.operator} needs a number or a version, not {it.operand}",
                    "Compare text with == or ~.",
                )
        return it

    def __str__(self) -> str:
        return f"{self.subject} {self.operator} {self.operand}".rstrip()

    @property
    def other(self) -> KeyPath | None:
        """The operand, if it is another place. `Level::Info` is none."""
        match = _OTHER.fullmatch(self.operand) if self.operator != "~" else None
        return KeyPath(match[1], match[2]) if match and can_hold_values(match[1]) else None

    @property
    def places(self) -> list[KeyPath]:
        return [self.subject, *filter(None, [self.other])]

    @property
    def items(self) -> list[Literal] | None:
        """The operand, if it is a list."""
        if not (self.operand.startswith("[") and self.operand.endswith("]")):
            return None
        return [Literal.parse(it) for it in _ITEM.findall(self.operand[1:-1]) if it.strip()]

    @property
    def regex(self) -> str:
        """Backslashes belong to the regex, so quotes are only taken off."""
        quote, inner = self.operand[0], self.operand[1:-1]
        is_quoted = inner and quote in "\"'" and self.operand[-1] == quote and quote not in inner
        return inner if is_quoted else self.operand

    def at(self, places: list[KeyPath]) -> "Assertion":
        """The same about other places."""
        subject, *other = places
        return Assertion(subject, self.operator, str(other[0]) if other else self.operand)
