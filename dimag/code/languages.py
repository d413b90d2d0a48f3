"""Which grammar reads which file. Nothing of tree-sitter is imported until a file is parsed."""

import posixpath
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from dimag.model.errors import UnreadableError
from dimag.model.evidence import Input

if TYPE_CHECKING:
    from tree_sitter import Parser

NAMES = "Python, JavaScript, TypeScript, Go, Rust, Java, Kotlin, C, C++, C#, Ruby and PHP"
OPTIONAL = {"csharp": "C#", "kotlin": "Kotlin", "php": "PHP", "ruby": "Ruby"}
"""The families whose grammars an older install of the `code` extra lacks. The rest work without."""


class Grammar(NamedTuple):
    module: str
    function: str = "language"


class Language(NamedTuple):
    family: str
    """Languages of one family share their rules, and code can move between them."""
    grammars: tuple[Grammar, ...]
    """The first that reads a file without error is used."""


_C, _CPP = Grammar("tree_sitter_c"), Grammar("tree_sitter_cpp")
_TYPESCRIPT = Grammar("tree_sitter_typescript", "language_typescript")
_TSX = Grammar("tree_sitter_typescript", "language_tsx")
_LANGUAGES = {
    ".py .pyi .pyw": Language("python", (Grammar("tree_sitter_python"),)),
    ".js .jsx .mjs .cjs": Language("javascript", (Grammar("tree_sitter_javascript"),)),
    ".ts .mts .cts": Language("javascript", (_TYPESCRIPT,)),
    ".tsx": Language("javascript", (_TSX,)),
    ".go": Language("go", (Grammar("tree_sitter_go"),)),
    ".rs": Language("rust", (Grammar("tree_sitter_rust"),)),
    ".java": Language("java", (Grammar("tree_sitter_java"),)),
    ".c": Language("c", (_C,)),
    ".h": Language("c", (_CPP, _C)),
    ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp": Language("c", (_CPP,)),
    ".cs .csx": Language("csharp", (Grammar("tree_sitter_c_sharp"),)),
    ".kt .kts": Language("kotlin", (Grammar("tree_sitter_kotlin"),)),
    ".php .phtml": Language("php", (Grammar("tree_sitter_php", "language_php"),)),
    ".rb .rake": Language("ruby", (Grammar("tree_sitter_ruby"),)),
}
_BY_SUFFIX = {suffix: it for suffixes, it in _LANGUAGES.items() for suffix in suffixes.split()}


@lru_cache(maxsize=1 << 16)  # Each search asks about every file.
def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower())


def family_of(path: str) -> str | None:
    language = language_of(path)
    return language.family if language else None


@cache
def in_family(family: str | None) -> Callable[[str], bool]:
    return lambda path: family_of(path) == family


def is_available() -> bool:
    """Whether the `code` extra is installed, with or without the optional grammars."""
    required = {it.family for it in _LANGUAGES.values()} - OPTIONAL.keys()
    return all(map(find_spec, {module for family in required for module in _modules(family)}))


@cache
def missing_families() -> tuple[str, ...]:
    """The optional families whose grammars are not installed."""
    return tuple(it for it in OPTIONAL if not all(map(find_spec, _grammar_modules(it))))


def lacks_grammar(path: str) -> bool:
    return family_of(path) in missing_families()


def is_parsed(path: str) -> bool:
    """Whether a search for a name reads this file. One that lacks its grammar is mere text."""
    return bool(family_of(path)) and not lacks_grammar(path)


def require_grammar(path: str) -> None:
    """Raises NoParserError if the file is in a language that cannot be read here."""
    language = language_of(path)
    for grammar in language.grammars if language else ():
        parser_for(grammar)


def parser_inputs(path: str) -> tuple[Input, ...]:
    return _inputs_of(family_of(path))


@cache
def _inputs_of(family: str | None) -> tuple[Input, ...]:
    return tuple(map(Input.module, _modules(family)))


def _modules(family: str | None) -> list[str]:
    return ["tree_sitter", *_grammar_modules(family)]


def _grammar_modules(family: str | None) -> list[str]:
    languages = [it for it in _LANGUAGES.values() if family in (None, it.family)]
    return sorted({grammar.module for it in languages for grammar in it.grammars})


class NoParserError(UnreadableError):
    def __init__(self, problem: str) -> None:
        super().__init__(
            f"reading definitions needs dim's `code` extra ({problem})",
            "Run `pip install '.[code]'` in your clone of dimag. "
            "A line range, such as CODE_REF:path:10-20, needs no extra.",
        )


@cache
def parser_for(grammar: Grammar) -> "Parser":
    try:
        from tree_sitter import Language, Parser

        return Parser(Language(getattr(import_module(grammar.module), grammar.function)()))
    except ImportError as error:
        raise NoParserError(f"{error.name or grammar.module} is not installed") from None
    except (AttributeError, TypeError, ValueError):
        raise NoParserError(f"{grammar.module} does not fit this tree_sitter") from None
