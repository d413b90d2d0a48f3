"""Which changes to code count, and which do not."""

import ast
import random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from dimag.code.languages import language_of
from dimag.code.parsing import ParsedFile

FRAMES = {
    "py": "def f():\n    {}\n",
    "js": "function f() {{ {} }}",
    "ts": "function f() {{ {} }}",
    "tsx": "function f() {{ {} }}",
    "go": "package p\nfunc f() {{ {} }}",
    "rs": "fn f() {{ {} }}",
    "java": "class f {{ {} }}",
    "c": "void f() {{ {} }}",
    "cpp": "void f() {{ {} }}",
}


def digest(suffix, source):
    """Of `f`. A source that starts with `!` is the whole file, and any other is f's body."""
    source = source[1:] if source.startswith("!") else FRAMES[suffix].format(source)
    parsed = ParsedFile(source.encode(), language_of(f"a.{suffix}"))
    assert not parsed.outline.flaws, source
    names = [it.name for it in parsed.outline.definitions if it.name.split(".")[-1] == "f"]
    return parsed.fingerprint(names[0]).digest


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        ("py", "'''Doc.'''\n    a(1,2,)  # why", "a(\n1, 2)"),
        ("py", "a; b;", "a\n    b"),
        ("py", "if a: b", "if (a):\n            b"),
        ("py", "return (a, b,)", "return a, b"),
        ("py", "for (a, b) in (c): (d) = (e * g) + (h.i)", "for a, b in c: d = e * g + h.i"),
        ("py", "x = U'it\\'s' 'a'", 'x = "it\'sa"'),
        ("py", "x = f'{a[\"k\"]+1}' '{'", "x = F\"{a['k'] + 1}{{\""),
        ("py", "x = 0XAB, 1E5, 1., .5J", "x = 0xab, 1e5, 1.0, 0.5j"),
        ("py", "with (a as b, c as d,): pass", "with a as b, c as d: pass"),
        ("py", "with (a as b,): pass", "with a as b: pass"),
        ("py", "from a import (b, c,)", "from a import b, \\\n c"),
        ("py", "x[a, b,]; g((y for y in z))", "x[a, b]; g(y for y in z)"),
        ("py", "x: (list[a] | b | None)", "x: list[a] | b | None"),
        ("py", "class A(): pass", "class A: pass"),
        ("js", "a('x');; /* why */ b([1,],);", 'a("x")\nb([1])'),
        ("js", "g(x => x, {'a': 1.50, 1: 0XA})", "g((x) => (x), {a: 1.5, '1': 0xa,})"),
        ("js", "return (\n(a && b) || (new C).d)", "return a && b || new C().d"),
        ("js", "a;\n[b] = c", "a\n;[b] = c"),
        ("ts", "type T =\n| 'a'\n| (B)[]", "type T = 'a' | B[];"),
        ("ts", "let x: {a: 1, b: 2}", "let x: {\na: 1\nb: 2;}"),
        ("tsx", "<p a='b'>x y <b/></p>", '(<p a="b">\n x\n y{" "}\n <b />\n</p>)'),
        ("go", "a(1,\n); if (b) { c() }", "a(1)\nif b {\nc()\n}\n"),
        ("rs", "match a { 1 => { b } _ => { return c; } }", "match a { 1 => b, _ => return c, }"),
        ("rs", "g(|x| { x }, vec![1,], (a, b,),)", "/// Doc\ng(|x| x, vec![1], (a, b))"),
        ("java", "/** Doc */ int[] a = {1,}; enum E { A, }", "int[] a = {1}; enum E { A }"),
        ("c", 'g("a" "b", 0XA, - 1);', 'g("ab", 0xa, -1); // why\n'),
        ("c", "!#define f(x) (x+1) // why\n", "!#  define f( x ) \\\n  (x + 1)"),
        ("c", "!#define f (4 /* a\nb */ * 2) /* c */\nint g;", "!#define f (4 * 2)"),
        ("c", "!#define f // http://a/\nint g;", "!#define f \nint h;"),
        ("c", '!#define f "a/*.c"\n/* b */', '!#define f "a/*.c"\n/* c */'),
        ("c", "!static int g = 1, f = 2;", "!static int f = 2, g = 3;"),
        ("cpp", "!int f = 1, *g;", "!int f = 1;"),
        ("js", "!export const f = 1, g = 2", "!export const f = 1, g = 3;"),
        ("ts", "!let g = 2, f = 1", "!let f = 1;"),
        ("java", "!class A { final int f = 1, g = 2; }", "!class A { final int f = 1, g = 3; }"),
        ("go", "!package p\nconst f = 1", "!package p\nconst (\ng = 2\nf = 1\n)"),
        ("rs", 'g("a \\\n  b")', 'g("a \\\n\t\t   b")'),
        ("rs", "!enum R { A(u8), f }", "!enum R { A(u16), f, Z }"),
        ("rs", "!enum R { A, f = 5 }", "!enum R { Z, A, f = 5 }"),
        ("cpp", "A<B<int> > *a;", "A<B<int>>* a;"),
    ],
)
def test_what_formatters_change_is_ignored(suffix, one, other):
    assert digest(suffix, one) == digest(suffix, other)


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        ("py", "if a:\n        b\n        c", "if a:\n        b\n    c"),
        ("py", "x = (a,)", "x = (a)"),
        ("py", "(a,) = x", "(a) = x"),
        ("py", "x[a,]", "x[a]"),
        ("py", "a & (b ^ c) ^ d", "a & b ^ c ^ d"),
        ("py", "(await a ** b) ** c", "await a ** b ** c"),
        ("py", "x: A[b,]", "x: A[b]"),
        ("py", "g((a, b))", "g(a, b)"),
        ("py", "assert (a, b)", "assert a, b"),
        ("py", "x = r'\\n'", "x = '\\n'"),
        ("py", "x = r'\\\\'", "x = r''"),
        ("py", "x = b'a'", "x = 'a'"),
        ("py", "x = f'{a}'", "x = '{a}'"),
        ("py", "x = f'{a = }'", "x = f'{a=}'"),
        ("py", "x = f'{a: >3}'", "x = f'{a:>3}'"),
        ("py", "x = 'a  b # c'", "x = 'a b # c'"),
        ("py", "x = ['a', 'b']", "x = ['a' 'b']"),
        ("py", "x = 1", "x = 1.0"),
        ("py", "f'{a()}'\n    b", "b"),
        ("py", "!@a\ndef f(): pass", "!def f(): pass"),
        ("py", "!def f(): a\ndef f(): b", "!def f(): a\ndef f(): c"),
        ("js", "return\nx", "return x"),
        ("js", "x = [a,,]", "x = [a,]"),
        ("js", "x = () => ({})", "x = () => {}"),
        ("js", "(a?.b).c", "a?.b.c"),
        ("js", "new (a())()", "new a()()"),
        ("js", "g((a, b))", "g(a, b)"),
        ("js", "a - (b - c)", "a - b - c"),
        ("js", "(a ? b : c) ? d : e", "a ? b : c ? d : e"),
        ("js", "(await a).b", "await a.b"),
        ("js", "if (a); b()", "if (a) b()"),
        ("js", "for (a;;b) {}", "for (a;b;) {}"),
        ("js", "x = `a ${b}`", "x = `a${b}`"),
        ("js", "x = / a/", "x = /a/"),
        ("js", "!export const f = 1", "!const f = 1"),
        ("ts", "type T = (A | B)[]", "type T = A | B[]"),
        ("ts", "type T = (() => A) | B", "type T = () => A | B"),
        ("ts", "!class f { @a m() {} }", "!class f { m() {} }"),
        ("tsx", "<p>a <b/></p>", "<p>a\n<b/></p>"),
        ("go", "x := (a + b) * c", "x := a + b * c"),
        ("go", "!package p\nconst (\na = iota\nf\n)", "!package p\nconst (\na = iota\nb\nf\n)"),
        ("rs", "a", "a;"),
        ("rs", "(a,)", "(a)"),
        ("rs", "m!((a,))", "m!((a))"),
        ("rs", "g(|| { a; })", "g(|| a)"),
        ("rs", "!#[inline]\nfn f() {}", "!fn f() {}"),
        ("rs", "!struct f; impl f { fn a() {} }", "!struct f; impl f { fn b() {} }"),
        ("java", "@A void m() {}", "void m() {}"),
        ("c", "g(' ');", "g('\t');"),
        ("c", "!#define f(x) x", "!#define f (x) x"),
        ("c", '!#define f "a//b"', '!#define f "a//c"'),
        ("c", "!static int f();\nint f() {}", "!int f();\nint f() {}"),
        ("c", "!#define f (4 /* pages */ * 1024)", "!#define f (4 /* pages */ * 2048)"),
        ("c", "!#define f(x) \\\n a; /* b */ \\\n c", "!#define f(x) \\\n a; /* b */ \\\n d"),
        ("c", "!#define f a /* b\n */ c", "!#define f a /* b\n */ d"),
        ("c", '!#define f "src/*.c"\n/* a */', '!#define f "src/*.h"\n/* a */'),
        ("c", "!#define f a /\\\n b", "!#define f a /\\\n c"),
        ("c", "\n#define A /* a */ 1\n", "\n#define A /* a */ 2\n"),
        ("cpp", "!#define f 1'0 /* it's */ + 1", "!#define f 1'0 /* it's */ + 2"),
        ("cpp", 'g(R"(\n# /* a */)");', 'g(R"(\n# /* b */)");'),
        ("c", "!static int g, f;", "!int g, f;"),
        ("cpp", "!struct A { int f = 1, g = 2; };", "!struct A { int f = 3, g = 2; };"),
        ("go", "!package p\nconst f = 1", "!package p\nvar f = 1"),
        ("go", "!package p\ntype f int", "!package p\nvar f int"),
        ("rs", "!enum R { A, f }", "!enum R { Z, A, f }"),
        ("rs", "!enum R { A = 1, f }", "!enum R { A = 2, f }"),
        ("rs", 'g("a\\\\\n b")', 'g("a\\\\\n  b")'),
        ("rs", 'g(r"a\\\n b")', 'g(r"a\\\n  b")'),
        ("py", "!f = [1]\nf += [2]", "!f = [1]\nf += [3]"),
        ("js", "!let f = 1; f += 2", "!let f = 1; f += 3"),
        ("js", "!let f; f = 2", "!let f; f = 3"),
        ("js", "!export const g = 1, f = 2", "!export let g = 1, f = 2"),
        ("js", "!export const g = 1, f = 2", "!const g = 1, f = 2"),
        ("java", "!class A { final int g, f; }", "!class A { final long g, f; }"),
        ("cpp", 'g(R"(a  b)");', 'g(R"(a b)");'),
    ],
)
def test_what_has_meaning_counts(suffix, one, other):
    assert digest(suffix, one) != digest(suffix, other)


def test_dropping_parentheses_never_hides_a_change_that_python_sees():
    shapes = (
        "_ + _;_ - _;_ * _;_ ** _;_ | _;_ & _;_ ^ _;_ << _;_ < _;_ in _;_ and _;_ or _;not _;-_;"
        "await _;_.b;_(_);_[_];_[_:_];_ if _ else _;lambda: _;_, _;[*_];g(**_);y := _;yield _"
    ).split(";")
    chance = random.Random(0)

    def expression(depth):
        """With braces where parentheses may go."""
        if not depth or chance.random() < 0.3:
            return "a"
        first, *rest = chance.choice(shapes).split("_")
        return "{" + first + "".join(expression(depth - 1) + part for part in rest) + "}"

    for _ in range(400):
        shape, meanings = expression(3), {}
        for _ in range(8):
            source, closers = "", []
            for char in shape:
                if char == "{":
                    closers.append(chance.choice([")", ""]))
                    source += "(" * len(closers[-1])
                else:
                    source += closers.pop() if char == "}" else char
            source = f"async def f():\n    x = {source}\n"
            try:
                meaning = ast.dump(ast.parse(source))
            except SyntaxError:
                continue
            found = ParsedFile(source.encode(), language_of("a.py")).fingerprint("f").digest
            earlier = meanings.setdefault(found, (meaning, source))
            assert earlier[0] == meaning, earlier[1] + source


def test_deep_nesting_is_no_trouble():
    assert digest("js", "x = " + "[" * 5000 + "]" * 5000)
    assert digest("py", "x = " + " + ".join(["a"] * 5000))


FRAGMENTS = st.sampled_from(
    [
        *"f g def class fn func const var enum impl struct typedef export type int return".split(),
        *"""( ) { } [ ] < > , ; : :: . = += => * /* */ // ' " ` \\ @ 0 1.5 0x f" ${ R"(""".split(),
        *("\n", "\n    ", "\n#define f", "\n#if 0\n", "\n#endif\n", "\\\n", "\0", "é"),
    ]
).map(str.encode)
SOURCES = st.lists(FRAGMENTS | st.binary(max_size=2), max_size=30).map(b" ".join)


@pytest.mark.parametrize("suffix", FRAMES)
@seed(0)
@settings(max_examples=100)
@given(SOURCES)
def test_any_source_can_be_read(suffix, source):
    for whole in (source, FRAMES[suffix].format("\0").encode().replace(b"\0", source)):
        parsed = ParsedFile(whole, language_of(f"a.{suffix}"))
        for definition in parsed.outline.definitions:
            assert parsed.fingerprint(definition.name).digest
            assert 1 <= definition.first_line <= whole.count(b"\n") + 1
