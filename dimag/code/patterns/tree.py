"""ast-grep's syntax trees, without what only layout and style put there."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from dimag.model.errors import UnreadableError

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MODULE = "ast_grep_py"
OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")
STRING = '"'

_QUOTED = re.compile(r"""([\w@$]*)("{3}|'{3}|["'`])(.*)\2""", re.S)
_STRING_KIND = re.compile(r"(?<!concatenated_)string(_literal|_lit|_expression)?$|^charlist$")
_TEXT_KIND = re.compile(r"(^|_)(content|fragment|text|pattern|comment)$|heredoc|^char|string")
_NEWER_GRAMMARS = frozenset({"dart", "hcl", "nix", "solidity", "zig"})
_NEXT_STEP = "Run `pip install --upgrade '.[code]'` in your clone of dimag."


def require_parser() -> None:
    try:
        import ast_grep_py  # noqa: F401
    except ImportError:
        problem = f"matching patterns needs dim's `code` extra ({MODULE} is not installed)"
        raise UnreadableError(problem, _NEXT_STEP) from None


def parse(text: str, grammar: str) -> "SgNode":
    from ast_grep_py import SgRoot

    if grammar in _NEWER_GRAMMARS and not _has_every_grammar():
        raise UnreadableError(f"this ast-grep-py is too old to read {grammar}", _NEXT_STEP)
    # Some grammars want a line break after the last directive or declaration.
    return SgRoot(text + "\n", grammar).root()


@cache
def _has_every_grammar() -> bool:
    """Asking for one that it lacks would make it panic, and print to stderr."""
    from importlib.metadata import version

    from packaging.version import Version

    return Version(version("ast-grep-py")) >= Version("0.51")


def span(node: "SgNode") -> tuple[int, int]:
    """In characters."""
    place = node.range()
    return place.start.index, place.end.index


def is_prose(node: "SgNode") -> bool:
    """Whether a leaf is the inside of a string, a comment or a page, whatever it reads like."""
    kind = node.kind()
    is_pattern = kind.endswith("pattern") and kind != "regex_pattern"
    return node.is_named() and not is_pattern and bool(_TEXT_KIND.search(kind))


class Twig:
    """A node. It has either a token or children, which are read when they are first asked for."""

    __slots__ = ("_children", "end", "is_named", "kind", "node", "parent", "start", "token")

    def __init__(self, node: "SgNode", parent: "Twig | None" = None, token: str = "") -> None:
        self.node, self.parent = node, parent
        self.start, self.end = span(node)
        self.kind = token or node.kind()
        self.is_named = not token and node.is_named()
        self.token = token or self._token()
        self._children: list[Twig] | None = [] if self.token else None

    def _token(self) -> str:
        if self.is_named and _STRING_KIND.search(self.kind):
            text = self.node.text()
            if quoted := _QUOTED.fullmatch(text):
                body = re.sub(r"""\\(["'`])""", r"\1", quoted[3])
                return f"{quoted[1].lower()}{STRING}{body}{STRING}"
            return text
        if self.kind == "variable_name" or self.node.is_leaf():
            return " ".join(self.node.text().split())
        return ""

    @property
    def children(self) -> list["Twig"]:
        if self._children is None:
            twigs = (Twig(it, self) for it in self.node.children() if not _is_layout(it))
            self._children = self._restyled(list(twigs))
        return self._children

    def leaves(self) -> Iterator["Twig"]:
        pending = [self]
        while pending:
            twig = pending.pop()
            if twig.token:
                yield twig
            pending += reversed(twig.children)

    def _restyled(self, twigs: list["Twig"]) -> list["Twig"]:
        if not twigs:
            return twigs
        first, last = twigs[0], twigs[-1]
        if self.kind == "import_from_statement":
            twigs = [it for it in twigs if it.token not in ("(", ")")]
        elif self.kind == "qualified_name" and first.token == "\\":
            twigs = twigs[1:]
        elif self.kind == "argument_list" and first.token not in OPENERS:
            twigs = [self._bracket("(", first.start), *twigs, self._bracket(")", last.end)]
        elif self.kind == "token_tree" and self.parent and self.parent.kind == "macro_invocation":
            first.token, last.token = "(", ")"
        return self._without_trailing_comma(twigs)

    def _bracket(self, token: str, at: int) -> "Twig":
        """Ruby's calls are the same without theirs."""
        twig = Twig(self.node, self, token)
        twig.start = twig.end = at
        return twig

    def _without_trailing_comma(self, twigs: list["Twig"]) -> list["Twig"]:
        at = len(twigs) - (2 if twigs[-1].token in (*CLOSERS, ">") else 1)
        makes_a_tuple = self.kind.startswith("tuple") and at == 2
        if at > 0 and twigs[at].token == "," and not makes_a_tuple:
            del twigs[at]
        return twigs


def _is_layout(node: "SgNode") -> bool:
    kind = node.kind()
    if kind.endswith("comment") or kind in ("line_continuation", "haddock"):
        return True
    return node.is_leaf() and not node.text().strip()
