"""The families of languages whose imports dim reads."""

from dimag.code.imports.family import ImportFamily
from dimag.code.imports.go import GoImports
from dimag.code.imports.java import JavaImports
from dimag.code.imports.javascript import JavaScriptImports
from dimag.code.imports.python import PythonImports
from dimag.code.imports.rust import RustImports

NAMES = "Python, JavaScript, TypeScript, Go, Rust or Java"
FAMILIES: dict[str | None, type[ImportFamily]] = {
    "python": PythonImports,
    "javascript": JavaScriptImports,
    "go": GoImports,
    "rust": RustImports,
    "java": JavaImports,
}
OTHER_CODE = tuple(
    ".vue .svelte .astro .mdx .coffee .ipynb .pyx .rb .php .kt .kts .scala .groovy .clj .cs .fs "
    ".swift .dart .c .h .cc .cpp .cxx .hpp .m .mm .ex .exs .erl .hs .lua .pl .pm .zig".split()
)
"""The suffixes of files that have imports, which dim cannot read."""
