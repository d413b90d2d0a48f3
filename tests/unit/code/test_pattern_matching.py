"""Patterns, as people type them, against code in each language."""

import pytest

from dimag.code.patterns.dialects import dialect_of
from dimag.code.patterns.reading import PatternError, require_plausible, shape_of
from dimag.code.patterns.source import SourceCode

GO, RUST, C = "package p\nfunc f() {\n§\n}", "fn f() {\n§;\n}", "void f() {\n§;\n}"
CLASS = "class A { void f() {\n§;\n} }"
AROUND = {"go": GO, "rs": RUST, "c": C, "h": C, "cpp": C, "dart": C, "java": CLASS, "cs": CLASS}
AROUND |= {"php": "<?php\n§;", "sol": "function f() { §; }", "zig": "fn f() void { §; }"}


def read(pattern, suffix):
    require_plausible(pattern)
    shape = shape_of(pattern, dialect_of(f"a.{suffix}"))
    if isinstance(shape, PatternError):
        raise shape
    return shape


def search(suffix, pattern, text):
    path = f"a.{suffix}"
    return SourceCode(path, text, dialect_of(path)).search(read(pattern, suffix))


CASES = [
    (
        "js",
        "console.log($$$)",
        ["console.log()", "console\n// c\n.log(a, /*c*/ b,)", "`${console.log(1)}`"],
        ["// console.log(1)", "'console.log(1)'", "a.console.log(1)", "console.log"],
    ),
    ("JSX", "f(a, 'b')", ['f(/*c*/ a, "b",)', "f((a), `b`)"], ["f(a, 'b', c)", "f(a, b)"]),
    ("js", "f($X)", ["f(a + b)", "f(a /*c*/,)"], ["f()", "f(/*c*/)", "f(a, b)"]),
    ("js", "f($$$, b)", ["f(b)", "f(b, a, b)"], ["f(a + b)", "f(b, a)", "f(g(a, b))"]),
    ("js", "$A == $A", ["a.b == a . b"], ["a === a", "a == b"]),
    ("js", "eval", ["eval(1)"], ["'eval'", "<p>eval</p>", "/eval/", "evaluate"]),
    ("js", "var $A = $B", ["var a = 1;", "var a = 1, b"], ["let a = 1"]),
    ("js", "return;", ["function f() { return }"], ["function f() { return 1 }"]),
    ("js", "for (;;) { $$$ }", ["for (;;) { a; b }"], ["for (;a;) {}"]),
    (
        "js",
        "if ($C) { $$$; go(); $$$ }",
        ["if (a) { go() }", "if (a) { b; go(); c }"],
        ["if (a) { b.go() }"],
    ),
    ("js", "'secret'", ['x = "secret"'], ["secret", "// 'secret'"]),
    ("ts", "catch ($E) {}", ["try {} catch (e: unknown) { /*c*/ }"], ["try {} catch (e) { a }"]),
    ("mts", "$X as any", ["f(a.b as any)"], ["a as any[]", "a as string"]),
    ("ts", ": any", ["function f(a: any) {}"], ["let a: string"]),
    (
        "ts",
        'import $X from "lodash"',
        ["import _ from 'lodash';", "import {a, b} from 'lodash'"],
        ["import _ from 'lodash-es'"],
    ),
    ("ts", "@Input($$$)", ["class A { @Input() a }"], ["Input()"]),
    ("ts", "function $F($$$) { $$$ }", ["export async function f<T>(a): T { b }"], ["f()"]),
    ("ts", "export default $X", ["export default a;", "export default class {}"], ["export { a }"]),
    ("tsx", "useState($$$)", ["useState<string>('')"], ["useStates()"]),
    ("tsx", "<img $$$ />", ["<p><img a='1' {...b} /></p>"], ["<a />"]),
    ("tsx", "<div $$$>", ["<div a='1'>b</div>"], ["<p>div</p>"]),
    ("tsx", "<b>$$$</b>", ["<b>one {two}</b>"], ["<i>b</i>"]),
    ("tsx", "style={$X}", ["<a style={{a: 1}} />"], ["<a id={style} />"]),
    (
        "py",
        "print($$$)",
        ["print()", "print(x for x in y)", "f'{print(1)}'", "print \\\n (a)"],
        ["a.print(1)", "'''print(1)'''", "def print(a): pass"],
    ),
    (
        "py",
        "run($$$, shell=True, $$$)",
        ["run(shell=True)", "run(a, # c\n shell = True, b=1)"],
        ["run(a, shell=False)"],
    ),
    ("pyi", "except: $$$", ["try: a\nexcept:\n  b\n  c"], ["try: a\nexcept E: b"]),
    ("py", "except $E: pass", ["try: a\nexcept (A, B):\n  # c\n  pass"], ["try: a\nexcept E: b"]),
    ("py", "except:", ["try: a\nexcept: b"], ["try: a\nexcept E: b"]),
    ("py", "@app.route($$$)", ["@app.route('/')\ndef f(): pass"], ["app.route('/')"]),
    ("py", "def $F($$$): $$$", ["async def f(a) -> int:\n  b\nc"], ["f(a)"]),
    ("py", "raise $X", ["raise A from b"], ["if a:\n  raise\n  b"]),
    ("py", "from $M import *", ["from a.b import *"], ["from a import b"]),
    ("py", "from a import b", ["from a import (\n  b,\n)"], ["from a import c"]),
    ("py", '$C.execute(f"$$$")', ["a.b.execute(f'{x}')"], ["a.execute('x')"]),
    (
        "go",
        "fmt.Println($$$)",
        ["fmt.Println(a)", "defer fmt.Println(\na,\nb,\n)"],
        ["fmt.Printf(a)"],
    ),
    (
        "go",
        "if err != nil { return nil }",
        ["if err != nil {\nreturn nil\n}"],
        ["if err != nil { return nil, err }"],
    ),
    ("go", "interface{}", ["var a interface{}"], ["var a interface{ F() }"]),
    (
        "rs",
        "$X.unwrap()",
        ["a.b().unwrap()", 'println!("{}", a.b(1).unwrap())'],
        ["a.unwrap_or(1)", 'm!("a.unwrap()")'],
    ),
    ("rs", "panic!($$$)", ["panic!()", 'panic!{"a"}', "m!(a, panic!(1))"], ["panic(1)"]),
    ("rs", "unsafe { $$$ }", ["unsafe { a; b }"], ["{ a }"]),
    ("rs", "#[allow($$$)]", ["#[allow(a, b)] let a = 1"], ["#[deny(a)] let a = 1"]),
    (
        "c",
        "malloc($$$)",
        ["char *p = malloc(n * 2)", "malloc(n)", "#define A(n) malloc(n)\n"],
        ["xmalloc(1)"],
    ),
    ("h", "goto $L;", ["goto out"], ["out()"]),
    ("cpp", "std::cout << $X", ["std::cout << a"], ["std::cerr << a"]),
    ("java", "System.out.println($$$)", ["System.out.println(1)"], ["System.err.println(1)"]),
    ("java", "exit($$$)", ["exit(1)"], ["System.exit(1)"]),
    (
        "java",
        "catch (Exception $E) { $$$ }",
        ["try {} catch (Exception e) { a(); }"],
        ["try {} catch (A e) {}"],
    ),
    ("java", "@Autowired", ["@Autowired A a"], ["Autowired a"]),
    ("cs", "Console.WriteLine($$$)", ['Console.WriteLine($"{a}", 1)'], ["Console.Write(1)"]),
    ("cs", "async void $M($$$) { $$$ }", ["async void G(int a) { }"], ["void G() { }"]),
    (
        "php",
        "var_dump($$$)",
        ["var_dump($a)", "\\var_dump(1)", "?><p>it's</p><?= var_dump(1) ?><?php "],
        ["$a->var_dump(1)", "?>var_dump(1)<?php "],
    ),
    ("php", "$db->query($X)", ["$db->query('a')"], ["$other->query('a')"]),
    ("php", "$_GET[$X]", ["$_GET['a']"], ["$b['a']"]),
    ("rb", "puts($$$)", ["puts 1, 2", "puts(1)"], ["a.puts 1", "puts.a"]),
    ("rb", "puts $$$", ["puts 1", "puts(1, 2)"], ["# puts 1"]),
    ("rb", "binding.pry", ["binding.pry"], ["binding.irb"]),
    (
        "rb",
        "rescue Exception",
        ["begin\na\nrescue Exception => e\nb\nend"],
        ["begin\nrescue A\nend"],
    ),
    ("kt", "println($$$)", ["fun f() { println(1, 2) }"], ["fun f() { a.println(1) }"]),
    ("kt", "$X!!", ["val a = b.c!!"], ["val a = !b"]),
    ("kt", "launch($$$)", ["val a = launch(b) { c }"], ["val a = launch"]),
    ("swift", "print($$$)", ["print(1, b: 2)"], ["a.print(1)"]),
    ("swift", "try! $X", ["let a = try! f()"], ["let a = try? f()"]),
    ("swift", "$X as! $T", ["let a = b as! C"], ["let a = b as? C"]),
    ("scala", "println($$$)", ["def f = println(1)"], ["def f = print(1)"]),
    ("dart", "print($$$)", ["print(1)"], ["a.print(1)"]),
    ("lua", "print($$$)", ["print(1)"], ["-- print(1)"]),
    ("ex", "IO.inspect($$$)", ["a |> IO.inspect()"], ["IO.puts(1)"]),
    ("hs", "unsafePerformIO $X", ["a = unsafePerformIO b"], ["a = b"]),
    ("sh", "rm -rf $$$", ['rm -rf "$a" b\nls'], ["rm a"]),
    ("sol", "tx.origin", ["f(tx.origin)"], ["f(msg.sender)"]),
    ("nix", "builtins.trace $X", ["builtins.trace a b"], ["a b"]),
    ("tf", 'acl = "public"', ['a {\nacl = "public"\n}'], ['acl = "private"']),
    ("zig", "std.debug.print($$$)", ['std.debug.print("a", .{})'], ["a()"]),
    ("vue", "alert($$$)", ["<p>a</p>\n<script lang='ts'>alert(1)</script>"], ["<!-- alert(1) -->"]),
    ("html", "alert($$$)", ["<script>alert(1)</script>"], ["<p>alert(1)</p>"]),
]


@pytest.mark.parametrize(
    ("suffix", "pattern", "hits", "misses"), CASES, ids=lambda it: it if isinstance(it, str) else ""
)
def test_what_matches(suffix, pattern, hits, misses):
    for code in (*hits, *misses):
        found = search(suffix, pattern, AROUND.get(suffix, "§").replace("§", code))
        assert (len(found.occurrences), found.doubt) == (code in hits, ""), code


def test_content_is_the_same_in_any_layout():
    texts = "log('a', {b: 1});", '// é😀\nlog(\n  "a", // c\n  { b: 1, },\n)', "log('b', {b: 1})"
    one, same, other = (search("js", "log($$$)", it).occurrences[0] for it in texts)
    assert one.content == same.content != other.content
    assert (same.line, same.line_text, one.code) == (2, "log(", "log('a', {b: 1})")


def test_each_link_of_a_chain_is_a_match():
    text = "fn f() { a.unwrap().b.unwrap(); }"
    assert len(search("rs", "$X.unwrap()", text).occurrences) == 2


@pytest.mark.parametrize(
    ("suffix", "pattern", "problem"),
    [
        ("js", r"console\.log\(", r"is a regex, at column 8: `\.log\(`"),
        ("js", "log(.*)", "is a regex, at column 5"),
        ("js", "log($$$", "never closes a `(`, at column 4"),
        ("js", "log(a])", "has a `]` that closes nothing, at column 6"),
        ("js", 'log("a)', "never closes a string, at column 5"),
        ("js", "$X", "would match any code"),
        ("js", "$$$", "would match any code"),
        ("js", "a($$$); b()", "is several pieces of code, at column 9: `b()`"),
        ("py", "a()\nb()", "is several pieces of code, at line 2, column 1"),
        ("js", "log($LONG, a b)", "is not valid in JavaScript, at column 1"),
        ("js", "use$HOOK()", "has a hole inside a name, at column 4"),
        ("js", "// TODO", "has no code"),
        ("js", "log(...)", "is not valid in JavaScript, at column 5"),
        ("rs", ".unwrap()", "starts in the middle"),
        ("rs", "$x.unwrap()", "not in capitals"),
        ("py", "$X as any as", "is not valid in Python"),
        ("py", "f('\udc80')", "is not text"),
    ],
)
def test_a_mistake_is_placed(suffix, pattern, problem):
    with pytest.raises(PatternError) as raised:
        read(pattern, suffix)
    assert problem in raised.value.message


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", "def broken(:\n  pass"),
        ("js", "function broken( {\n"),
        ("js", "function f() {\n  a();\n"),
        ("ts", "const = ;"),
        ("ts", "const a = = 1;"),
        ("ts", "const a = 'b;\nc();"),
        ("ts", "this is not code at all"),
        ("ts", "<<<<<<< HEAD\na();\n=======\nb();\n>>>>>>> other\nc();"),
        ("go", "package p\nfunc f() {\n"),
        ("rs", "fn f() { let a = ; }"),
        ("rb", "def f\n  a\n"),
    ],
)
def test_a_broken_file_is_doubted_without_the_words(suffix, text):
    assert "does not parse" in search(suffix, "log($$$)", text).doubt


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("ts", "export type * from './a';\n"),
        ("ts", "interface A<in out T> {}\n"),
        ("tsx", "const a = <a href='?a&b'>b & c</a>;\n"),
        ("py", "class Box[T = int]: pass\n"),
        ("c", "API_EXPORT int CALL f(void) { return 0; }\n"),
    ],
)
def test_syntax_that_the_grammar_lacks_hides_nothing_elsewhere(suffix, text):
    assert search(suffix, "log($$$)", f"{text}\n\nlog = 1;\n") == ([], "", False)


def test_syntax_that_the_grammar_lacks_is_doubted_where_it_may_hide_a_match():
    found = search("py", "log($$$)", "class Box[T = log]: pass\n")
    assert found.doubt == "a.py:1 has syntax that dim cannot parse"
