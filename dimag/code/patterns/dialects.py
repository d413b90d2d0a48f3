"""Which of ast-grep's grammars reads which file, and where a piece of code can stand in each."""

import posixpath
import re
from typing import NamedTuple

HERE = "\0"


class Dialect(NamedTuple):
    name: str
    grammars: tuple[str, ...] = ()
    """The first that reads a file without a flaw is used. With none, it is code that dim cannot
    parse."""
    contexts: tuple[str, ...] = ()
    """Code around HERE that makes a whole file of an expression, a clause or a member."""
    is_markup: bool = False
    """Only its scripts are parsed."""


def _dialect(name: str, grammars: str, *contexts: str) -> Dialect:
    around = (it.replace("§", HERE) for it in ("§", *contexts))
    return Dialect(name, tuple(grammars.split()), tuple(around))


_BRACES = ("§;", "§ {}", "try {} §", "try {} § {}", "if (x) {} §", "switch (x) { § }", "x(§);")
_MEMBERS = ("class X { § }", "class X { §; }", "class X { § {} }", "class X { § void x() {} }")
_SCRIPT = (*_BRACES, *_MEMBERS[:3], "§ class X {}", "x = { § }", "x §", "let x §", "let x: §")
_JSX = (*_SCRIPT, "§</x>")


def _within(function: str) -> list[str]:
    return [function.replace("§", it) for it in ("§", *_BRACES)]


_C = (*_within("void x() { § }"), "§;", "§ {}", "§\n#endif")
_JAVA = (*_within("class X { void x() { § } }"), *_MEMBERS, "§;", "§ {}", "§ x;")
_PYTHON = ("§ pass", "§: pass", "try: pass\n§", "try: pass\n§ pass", "try: pass\n§: pass")
_GO = ("func x() { § }", "func x() { § {} }", "func x() { switch { § } }", "var x §", "x = X{§}")
_RUST = ("§;", "§ {}", "§ fn x() {}", "fn x() { match x { § } }", "type X = §;", "struct X { § }")

PYTHON = _dialect("Python", "python", *_PYTHON, "§\ndef x(): pass", "if x: pass\n§", "x(§)")
JAVASCRIPT = _dialect("JavaScript", "javascript tsx", *_JSX)
TYPESCRIPT = _dialect("TypeScript", "typescript", *_SCRIPT)
# On its own, `rescue X` would pass for a call.
RUBY = Dialect("Ruby", ("ruby",), (f"begin\n{HERE}\nend", HERE, f"{HERE}\nend", f"x({HERE})"))
PHP = _dialect("PHP", "php", *_BRACES, *_MEMBERS[:3], "§\nfunction x() {}")
SHELL = _dialect("shell", "bash")
HTML = TYPESCRIPT._replace(name="HTML", grammars=("typescript", "tsx"), is_markup=True)
_UNPARSED = Dialect("another language")

_DIALECTS = {
    ".py .pyi .pyw": PYTHON,
    ".js .jsx .mjs .cjs": JAVASCRIPT,
    ".ts .mts .cts": TYPESCRIPT,
    ".tsx": _dialect("TSX", "tsx", *_JSX),
    ".html .htm": HTML,
    ".vue .svelte .astro": HTML._replace(name="a component's script"),
    ".go": _dialect("Go", "go", *_GO),
    ".rs": _dialect("Rust", "rust", *_RUST),
    ".java": _dialect("Java", "java", *_JAVA),
    ".c": _dialect("C", "c", *_C),
    ".h": _dialect("C or C++", "cpp c", *_C, "class X { § };"),
    ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .cu .cuh .ino": _dialect(
        "C++", "cpp", *_C, "class X { § };"
    ),
    ".cs .csx": _dialect("C#", "csharp", *_JAVA),
    ".rb .rbw .rake .gemspec .ru rakefile gemfile": RUBY,
    ".php .phtml": PHP,
    ".kt .kts": _dialect("Kotlin", "kotlin", *_BRACES, "§ fun x() {}", "class X {\n§\n}"),
    ".swift": _dialect(
        "Swift", "swift", "§ {}", "do {} §", "§ func x() {}", "class X { § }", "x §", "x(§)"
    ),
    ".scala .sc .sbt": _dialect("Scala", "scala", "try {} §", "x match { § }", "§ def x = 1"),
    ".dart": _dialect("Dart", "dart", *_C[:-1], *_MEMBERS),
    ".lua": _dialect("Lua", "lua", "x = §", "§ end"),
    ".ex .exs": _dialect("Elixir", "elixir"),
    ".hs": _dialect("Haskell", "haskell", "x = §"),
    ".sh .bash .bats .ksh": SHELL,
    ".sol": _dialect("Solidity", "solidity", *_within("function x() { § }"), "contract X { § }"),
    ".nix": _dialect("Nix", "nix", "{ § }", "{ §; }"),
    ".tf .tfvars .hcl": _dialect("HCL", "hcl", "x = §"),
    ".zig": _dialect("Zig", "zig", "fn x() void { § }", "fn x() void { §; }", "const x = §;"),
    ".clj .cljs .coffee .cr .cshtml .d .ejs .elm .erb .erl .f90 .fish .fs .gd .gradle .groovy "
    ".haml .heex .ipynb .jl .jsp .m .ml .mm .nim .pas .pl .pm .ps1 .pxd .pyx .r .razor .res "
    ".slim .tcl .vb .zsh": _UNPARSED,
}
_BY_SUFFIX = {suffix: it for suffixes, it in _DIALECTS.items() for suffix in suffixes.split()}
_BY_PROGRAM = {
    b"python": PYTHON,
    b"node": JAVASCRIPT,
    b"ruby": RUBY,
    b"php": PHP,
    b"bash": SHELL,
    b"sh": SHELL,
}


def dialect_of(path: str) -> Dialect | None:
    stem, suffix = posixpath.splitext(posixpath.basename(path).lower())
    return _BY_SUFFIX.get(suffix or stem.lstrip("."))


def dialect_of_script(content: bytes) -> Dialect | None:
    """By its `#!` line."""
    if not content.startswith(b"#!"):
        return None
    words = re.findall(rb"[a-z]+", content[:200].partition(b"\n")[0])
    return next((_BY_PROGRAM[word] for word in words if word in _BY_PROGRAM), _UNPARSED)
