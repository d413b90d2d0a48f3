"""What a file of each language defines."""

import pytest

from dimag.code import languages
from dimag.code.parsing import ParsedFile

DEFINED = {
    "a.py": (
        "import os\nfrom x import y\nz = x.z\n# def no(): pass\nS = 'def no(): pass'\n"
        "A, B = C = 1, 2\ntype T[U] = int\nif os:\n    async def f():\n        local = 1\n"
        "class K:\n    n: int\n    class L:\n        @property\n        def m(self): pass\n",
        "S A B C T f K K.n K.L K.L.m",
    ),
    "a.js": (
        "import a from 'a'; export {b} from 'b'; const c = require('c'), {d} = require('d');\n"
        "export const f = x => x; function* g() { const local = 1 }\n"
        "class K { n = 1; #p() {} static get m() {} }\n"
        "const api = { get() {} }; exports.h = function () {}; exports.f = f;\n"
        "K.prototype.old = function () {}; export default () => 1;",
        "f g K K.n K.#p K.m api api.get h K.old default",
    ),
    "a.ts": (
        "export interface I { m(): void }\ntype T = 1;\nenum E { A, B = 2 }\n"
        "namespace N { export function f() {} }\nabstract class K { @d h = () => 1 }\n"
        "declare const C: 1;",
        "I I.m T E E.A E.B N N.f K K.h C",
    ),
    "a.tsx": ("export const App = () => <p>function no() {}</p>;", "App"),
    "a.go": (
        "package p\nfunc F() {}\nfunc (s *S[T]) M() {}\ntype S[T any] struct{ n int }\n"
        "type I interface{ M() }\nconst (\nA = iota\nB\n)\nvar V, W = 1, 2\n",
        "F S.M S S.n I I.M A B V W",
    ),
    "a.rs": (
        "pub use x::y; struct S<T> { n: T } impl<T> X for S<T> { fn m(&self) {} }\n"
        "enum E { A } trait X { fn m(&self); } const C: u8 = 1; mod n { fn f() {} }\n"
        "macro_rules! mac { () => {} } type T = u8;",
        "S S.n S.m E E.A X X.m C n n.f mac T",
    ),
    "A.java": (
        "import x.Y; class A { static final int C = 1; A() {} void m() {}\n"
        "enum E { X; void n() {} } interface I {} record R(int a) {} }",
        "A A.C A.A A.m A.E A.E.X A.E.n A.I A.R",
    ),
    "a.c": (
        "#define M 1\n#ifdef X\n#define F(x) x\n#endif\nstatic int *f(void) { int local; }\n"
        "typedef struct { int n; } T;\nenum E { A };\nconst int C[] = {1};\nstruct Ahead;\n",
        "M F f T T.n E A C",
    ),
    "dead.c": (
        "#if 0 /* old */\nint no() {}\n#elif X\nint f() {}\n#else\nint g() {}\n#endif\n"
        "#if (1)\nint h() {}\n#else\nint no() {}\n#endif\n/* #define no\n*/ int i;\n",
        "f g h i",
    ),
    "a.cpp": (
        "namespace n { template <class T> class K { ~K(); bool operator==(K) { } }; }\n"
        "template <class T> int &n::K<T>::m() {}\nusing U = int;\nenum class E { A };",
        "n n.K n.K.~K n.K.operator== n.K.m U E E.A",
    ),
}


@pytest.mark.parametrize("path", DEFINED)
def test_what_each_language_defines(path):
    source, names = DEFINED[path]
    outline = ParsedFile(source.encode(), languages.language_of(path)).outline
    assert not outline.flaws
    assert {definition.name for definition in outline.definitions} == set(names.split())
