import pytest

from dimag.code.constants import constants_in
from dimag.code.languages import language_of


def plain(datum):
    if datum.is_container:
        return {name: plain(child) for name, child in datum.children.items()}
    return datum.text if datum.is_scalar else None


@pytest.mark.parametrize(
    ("path", "source", "key", "expected"),
    [
        ("a.py", "A: int = 10_000", "A", "10_000"),
        ("a.py", "A = 5\nB = C = -(A * 60)", "B", "-300"),
        ("a.py", "A, B = 1, 'x' 'y'", "B", "xy"),
        ("a.py", "A = frozenset({'x', r'\\d'})", "A", {"0": "x", "1": "\\d"}),
        ("a.py", "A = {'x': 1, **other, 'y': [2]}", "A", {"x": None, "y": {"0": "2"}}),
        ("a.py", "class C:\n  n: int = Field(default=3, gt=0)\n  m = Field(...)", "C.n", "3"),
        ("a.py", "class C(Enum):\n  A = 'a'\n  def f(self, n=1): ...", "C", {"A": "a"}),
        ("a.py", "N = 2\nclass C:\n  def f(self, *, n: int = N): ...", "f.n", "2"),
        ("a.py", "A = int(os.getenv('A', 3))", "A", None),
        ("a.py", "A = f'{x}'", "A", None),
        ("a.py", "A = 1\nif x:\n  A = 2", "A", None),
        ("a.py", "A = 1\nA += 1", "A", None),
        ("a.py", "A = [1]\nA.append(2)", "A", None),
        ("a.py", "A = B\nB = A", "A", None),
        ("a.py", "A = 9 ** 9 ** 9", "A", None),
        ("a.ts", "export const A = {b: {'c-d': 1 / 2}} as const", "A.b.c-d", "0.5"),
        ("a.ts", "const A = {b: 1};\nA.b = 2", "A.b", None),
        ("a.ts", "enum E { A = 4, /* c */ B, C = 'c' }", "E", {"A": "4", "B": "5", "C": "c"}),
        ("a.ts", "class C { static readonly N: number = 3 }", "N", "3"),
        ("a.ts", "const f = (a: number = 1, {b = 2}: O = {}) => a", "f", {"a": "1", "b": "2"}),
        ("a.ts", "type L = 'a' | 'b'", "L", {"0": "a", "1": "b"}),
        ("a.ts", "export default defineConfig({server: {port: 80}})", "server.port", "80"),
        ("a.js", "module.exports = {n: 3, m: {k: `x`}}", "m.k", "x"),
        ("a.js", "const {a = 1} = options", "a", None),
        ("a.js", "function f(n = 3) {}", "f.n", "3"),
        ("a.go", "package p\nconst (\nA = 1 << iota\nB\nC\n)", "C", "4"),
        ("a.go", "package p\nvar A, B = 7 / 2, `x`", "A", "3"),
        ("a.go", 'package p\nvar A = &T{N: 1, L: []string{"x"}}', "A.L", {"0": "x"}),
        ("a.go", "package p\nconst A = 30 * time.Second", "A", None),
        ("a.rs", "impl C { pub const N: u32 = 3u32; }", "C.N", "3"),
        ("a.rs", 'static A: &[&str] = &["x", r#"y"#];', "A", {"0": "x", "1": "y"}),
        ("a.rs", "enum E { A = 2, B }", "E.B", "3"),
        ("A.java", "class A { static final long N = 5 * 60L; }", "A.N", "300"),
        ("A.java", 'class A { List<String> L = List.of("x"); }', "L", {"0": "x"}),
        ("a.c", "#define A (4 * 1024) // c\n", "A", "4096"),
        ("a.c", "#define A 1 + 1\n#define B A * 2\n", "B", None),
        ("a.c", 'const char *A = "x";\nenum E { P, Q };', "E", {"P": "0", "Q": "1"}),
        ("a.cpp", "namespace n { constexpr int A = 1'000; void f(int k = 2); }", "f.k", "2"),
    ],
)
def test_values(path, source, key, expected):
    (found,) = constants_in(path, source + "\n", language_of(path)).find(key)
    assert plain(found.datum) == expected
