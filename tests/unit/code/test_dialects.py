"""C#, Ruby, PHP and Kotlin: what they define, which changes count, and their constants."""

import pytest

from dimag.code.comments import without_comments
from dimag.code.constants import constants_in
from dimag.code.languages import language_of
from dimag.code.parsing import ParsedFile
from dimag.manifests.settings.tree import Shape

DEFINED = {
    "cs": (
        """using System; using Id = System.Guid;
namespace A.B;
public partial record R(int X) {
  const int K = 1, L = 2; event E Ev; int P { get; } int this[int i] => 1;
  R() {} ~R() {} public static R operator +(R a) => a; void I.M<T>() { int Local() => 1; }
#if DEBUG
  delegate void D();
#else
  enum E { One, Two = 2 }
#endif
#if false
  int Dead;
#endif
}
interface I { void M(); } struct S {}""",
        "Id A.B A.B.I A.B.I.M A.B.S A.B.R "
        + " ".join(
            f"A.B.R.{it}" for it in "X K L Ev P this[] R ~R operator+ M D E E.One E.Two".split()
        ),
    ),
    "rb": (
        """module Shop
  VERSION = "1"
  def self.root; end
  class Cart::Order < Base
    A, B = 1, 2
    attr_accessor :total
    attr_reader :id, "code"
    scope :open, -> { 1 }
    private def paid?; local = 1; end
    def ==(other) = true
    class << self
      def find!; end
    end
    alias settled? paid?
  end
  Point = Struct.new(:x) do
    def far; end
  end
end
def main; end""",
        "main Shop Shop.VERSION Shop.root Shop.Point Shop.Point.x Shop.Point.far Shop.Cart.Order "
        + " ".join(
            f"Shop.Cart.Order.{it}"
            for it in "A B total total= id code open paid? == find! settled?".split()
        ),
    ),
    "php": (
        r"""<?php namespace App\S; use X\Y;
const A = 1, B = 2; $total = 0; defined('D') or define('D', 1);
final class C { use T; const K = 1; private int $n = 1, $m;
  function __construct(private int $p, int $q) { $local = 1; } function n() {} }
interface I { function f(); } trait T {} enum E: int { case One = 1; }
if (!function_exists('g')) { function g() {} }""",
        "$total D App.S "
        + " ".join(
            f"App.S.{it}"
            for it in "A B C C.K C.$n C.$m C.$p C.__construct C.n I I.f T E E.One g".split()
        ),
    ),
    "kt": (
        """package a.b
import x.Y
data class C(val x: Int, y: Int) {
  constructor() : this(1, 2)
  companion object { const val K = 1 }
  fun `adds an item`() { val local = 1 }
}
enum class E { A, B; fun f() {} }
typealias T = Int
object O { var v = 1 }
fun interface I { fun g() }
fun <T> List<T>?.total() = 1
val String.slug get() = 1
val top = 1
@Ann
annotation class Q
@Ann("x")
fun h() {}
@Ann
open class App {
  fun run() {}
}
class Z<T>
@Ann
internal object Last {
  val f = fun Int.() = 1
}""",
        "C C.x C.constructor C.companion C.K C.`adds_an_item` E E.A E.B E.f T O O.v I I.g "
        "List.total String.slug top Q h App App.run Z Last Last.f",
    ),
}
FRAMES = {
    "cs": "class C {{ void f() {{\n{}\n}} }}",
    "rb": "def f\n{}\nend",
    "php": "<?php function f() {{\n{}\n}}",
    "kt": "fun f() {{\n{}\n}}",
}


def parsed(suffix, source):
    return ParsedFile(source.encode(), language_of(f"a.{suffix}"))


def digest(suffix, source):
    """Of `f`. A source that starts with `!` is the whole file, and any other is f's body."""
    file = parsed(suffix, source[1:] if source.startswith("!") else FRAMES[suffix].format(source))
    assert not file.outline.flaws, source
    names = [it.name for it in file.definitions if it.name.split(".")[-1] in ("f", "F")]
    return file.fingerprint(names[0]).digest


@pytest.mark.parametrize("suffix", DEFINED)
def test_what_each_language_defines(suffix):
    source, names = DEFINED[suffix]
    outline = parsed(suffix, source).outline
    assert not outline.flaws
    assert {it.name for it in outline.definitions} == set(names.split())


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        ("cs", "a = new[] {1, 2,}; // why", "a = new []\n{ 1, /* x */ 2 };"),
        ("cs", "a = b switch { 1 => [2,], };", "a = b switch { 1 => [2] };"),
        ("cs", r'a = "b\\\"c";', r'a = @"b\""c";'),
        ("cs", 'a = """\n  b\n  """;', 'a = "b";'),
        ("cs", 'a = $"b {c+1}";', 'a = $@"b {c + 1}";'),
        ("cs", "#region A\na();\n#endregion\n#pragma warning disable 1", "a();"),
        (
            "cs",
            "a(\n#if X\n1\n#else // why\nb+2\n#endif\n);",
            "a(\n #if X\n1\n #else\nb + 2\n#endif\n);",
        ),
        ("rb", "a 1, 'b' # why", 'a(\n1,\n"b",\n)'),
        ("rb", "a; b", "a\n\n=begin\nx\n=end\nb"),
        ("rb", "a.each do |b|\nc\nend", "a.each() { |b| c }"),
        ("rb", "if a then b else c end", "if a\nb\nelse\nc\nend"),
        ("rb", "while a do b end", "while a\nb\nend"),
        ("rb", "a.b.c", "a\n.b.\nc"),
        ("rb", "x = {:a => [1,],}", "x = { a: [1] }"),
        ("rb", r"x = 'it\'s', %q(a), %w[a b]", 'x = "it\'s", %Q[a], %w(a\nb)'),
        ("rb", "a(<<~X, 1)\n  b #{c}\nX", "a(\n<<~Y,\n      b #{ c }\n  Y\n1)"),
        ("rb", "!def f(); end", "!def f\nend"),
        ("rb", "!def f a, b\nc\nend", "!def f(a, b) c end"),
        (
            "rb",
            "!class A\ndef self.f; 1; end\nend",
            "!class A\nclass << self\ndef f; 1; end\nend\nend",
        ),
        ("rb", "!attr_reader :f", "!attr_reader :a, :f"),
        ("rb", "!attr_reader :f", "!private\npublic\nattr_reader :f"),
        ("php", "a(array(1, 'b',), TRUE,); # why", 'a([1, "b"], true); /** x */'),
        ("php", r"""$a = 'it\'s \d $b';""", r"""$a = "it's \d \$b";"""),
        ("php", '$a = "b $c";', '$a = "b {$c}";'),
        ("php", "$a = <<<X\n  b $c\n  X;", '$a = "b $c";'),
        ("php", "$a = match ($b) { 1 => 2, };", "$a = match($b){1=>2};"),
        ("kt", "val a = 1; b(1, 2,); c // why", "val a =\n1\nb(\n1,\n2\n)\nc;"),
        ("kt", "a.b()?.c ?: d && e", "a\n.b()\n?.c\n?: d\n&& e"),
        ("kt", "a(b - c)", "a(b\n- c)"),
        ("kt", "when (a) { 1, -> b; else -> c }", "when (a) {\n1 -> b\nelse -> c\n}"),
        ("kt", 'a("${b} c")', 'a("""$b c""")'),
        ("kt", 'a("""\n  b\n""".trimIndent())', 'a("""\n    b\n  """.trimIndent())'),
        ("kt", "val a = object : B { fun c() = 1 }", "val a = object : B {\nfun c() = 1\n}"),
        ("kt", "!enum class F { A, B }", "!enum class F {\nA,\nB,\n}"),
        (
            "kt",
            "!class F(val a: Int,) { val b = 1; fun c() {} }",
            "!class F(val a: Int) {\nval b = 1\nfun c() {}\n}",
        ),
        ("kt", '!import a.b\n@A("x") // why\nfun f() {}\nobject B', '!@A("x") fun f() {}'),
    ],
)
def test_layout_is_no_change(suffix, one, other):
    assert digest(suffix, one) == digest(suffix, other)


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        ("cs", r'a = "\n";', r'a = @"\n";'),
        ("cs", 'a = "{b}";', 'a = $"{b}";'),
        ("cs", 'a = $"{b} {c}";', 'a = $"{b}  {c}";'),
        ("cs", 'a = $"{b:d M}";', 'a = $"{b:d  M}";'),
        ("cs", 'a = "b";', 'a = "b"u8;'),
        ("cs", "a = ' ';", "a = '\t';"),
        ("cs", "#if X\na();\n#endif", "#if Y\na();\n#endif"),
        ("cs", "#if X\na();\n#endif\nb();", "#if X\na();\nb();\n#endif"),
        ("cs", "a(\n#if X\n1\n#else\n2\n#endif\n);", "a(\n#if X\n1\n#else\n3\n#endif\n);"),
        ("cs", 'a = @"\n#region b\n";', 'a = @"\n#region c\n";'),
        ("cs", "!enum E { F }", "!enum E { A, F }"),
        ("cs", "!class C { const int F = 1; }", "!class C { static int F = 1; }"),
        ("cs", "!class C { void f() {} }", "!class C { void f() {} void f(int a) {} }"),
        ("rb", "return a", "return\na"),
        ("rb", "a - b", "a\n- b"),
        ("rb", "a - 1", "a -1"),
        ("rb", "a[1]", "a [1]"),
        ("rb", "a b", "a\nb"),
        ("rb", "a b { c }", "a b do c end"),
        ("rb", "super", "super()"),
        ("rb", "a { |b| }", "a { |b,| }"),
        ("rb", "a, = b", "a = b"),
        ("rb", "x = '#{a}'", 'x = "#{a}"'),
        ("rb", r"x = '\n'", r'x = "\n"'),
        ("rb", r"x = '\e'", r'x = "\e"'),
        ("rb", "x = /a b/", "x = /a  b/"),
        ("rb", "x = %w[a b]", "x = %w[ab]"),
        ("rb", "x = {'a': 1}", "x = {'a' => 1}"),
        ("rb", "!F = <<~X\n  a\nX", "!F = <<~X\n  b\nX"),
        ("rb", "!F = [<<X, <<X]\na\nX\nb\nX", "!F = [<<X, <<X]\na\nX\nc\nX"),
        ("rb", "x = <<-X\n a\nX", "x = <<-X\n  a\nX"),
        ("rb", "!def f; end", "!private def f; end"),
        ("rb", "!class A\ndef f; end\nend", "!class A\nclass << self\ndef f; end\nend\nend"),
        ("rb", "!class A\ndef f; end\nend", "!class A\nprivate\ndef f; end\nend"),
        ("rb", "!attr_reader :f", "!attr_accessor :f"),
        ("rb", "!attr_reader :f", "!private\nattr_reader :f"),
        ("rb", "!def f; end if a", "!private\ndef f; end if a"),
        (
            "rb",
            "!class A\ndefine_method(:f) {}\nend",
            "!class A\nprivate\ndefine_method(:f) {}\nend",
        ),
        ("php", "$a = '$b';", '$a = "$b";'),
        ("php", r"$a = '\n';", r'$a = "\n";'),
        ("php", '$a = "$b $c";', '$a = "$b  $c";'),
        ("php", "[$a] = $b;", "[, $a] = $b;"),
        ("php", "?> a b <?php", "?> a  b <?php"),
        ("php", "$a = <<<X\n b\nX;", "$a = <<<X\n b\n X;"),
        ("php", "!<?php function f() {}", "!<?php #[A]\nfunction f() {}"),
        ("kt", "return a", "return\na"),
        ("kt", "val x = a - b", "val x = a\n- b"),
        ("kt", "a(b)", "a\n(b)"),
        ("kt", "a[0]", "a\n[0]"),
        ("kt", 'a("$b")', r'a("\$b")'),
        ("kt", 'a("${b}c")', 'a("$bc")'),
        ("kt", r'a("\n")', r'a("""\n""")'),
        ("kt", "a('b')", "a('c')"),
        ("kt", "!object F", "!class F"),
        ("kt", "a as B", "a as B?"),
        ("kt", "a is B", "a !is B"),
        (
            "kt",
            '!import a.b\n@A("x")\nfun f() {}\nobject B',
            '!import a.b\n@A("y")\nfun f() {}\nobject B',
        ),
    ],
)
def test_meaning_is_a_change(suffix, one, other):
    assert digest(suffix, one) != digest(suffix, other)


def plain(datum):
    if datum.is_container:
        items = {key: plain(it) for key, it in datum.children.items()}
        return list(items.values()) if datum.shape is Shape.LIST else items
    return datum.text if datum.is_scalar else None


@pytest.mark.parametrize(
    ("suffix", "source", "key", "expected"),
    [
        ("cs", "namespace N; class C { const int A = 2, B = -A * C.A; }", "N.C.B", "-4"),
        ("cs", 'class C { static readonly string A = @"a\\" + "b"; }', "C.A", "a\\b"),
        ("cs", "class C { decimal A { get; } = 1.5m; }", "A", "1.5"),
        ("cs", "class C { bool A => true; }", "A", "true"),
        ("cs", "enum E { A, B = 5, C }", "E", {"A": "0", "B": "5", "C": "6"}),
        ("cs", "class C { int[] A = new[] { 1, 2 }; }", "A", ["1", "2"]),
        ("cs", "class C { int[] A = [1, 2]; }", "A", ["1", "2"]),
        ("cs", 'class C { Dictionary<string, int> A = new() { ["a"] = 1 }; }', "A", {"a": "1"}),
        ("cs", "class C { T A = TimeSpan.FromSeconds(3); }", "A", None),
        ("cs", "class C { void F(int tries = 3) {} }", "F.tries", "3"),
        ("rb", "module S\nclass O\nA = 2\nB = A * 1_000\nend\nend", "S::O::B", "2000"),
        ("rb", "A = %w[a b].freeze", "A", ["a", "b"]),
        ("rb", "A = { a: :b, 'c' => [nil] }", "A", {"a": "b", "c": ["nil"]}),
        ("rb", "A, B = 1, 2", "B", "2"),
        ("rb", "A = [1]\nA << 2", "A", None),
        ("rb", 'A = "a#{b}"', "A", None),
        ("rb", "A = 5.minutes", "A", None),
        ("rb", "def f(a = 1, b: 2); end", "f.b", "2"),
        (
            "php",
            r"<?php namespace A\B; class C { const L = 7; const M = self::L / 2; }",
            r"A\B\C::M",
            "3.5",
        ),
        ("php", "<?php define('A', 'a' . \"b\");", "A", "ab"),
        ("php", "<?php class C { public $a = ['k' => [1, TRUE]]; }", "C::$a", {"k": ["1", "true"]}),
        ("php", "<?php enum E: string { case A = 'a'; }", "E", {"A": "a"}),
        ("php", "<?php function f($tries = 3) {}", "f.tries", "3"),
        (
            "kt",
            "class C { companion object { const val A = 60 * 1_000L } }",
            "C.Companion.A",
            "60000",
        ),
        ("kt", 'val A = listOf("a", "b")', "A", ["a", "b"]),
        ("kt", 'val A = mapOf("a" to true)', "A", {"a": "true"}),
        ("kt", 'val A = "a$b"', "A", None),
        ("kt", "class C(val tries: Int = 3)", "C.tries", "3"),
        ("kt", "enum class E(val v: Int) { A(4) }", "E.A", "4"),
        ("kt", "fun f(a: Int, tries: Int = -3) {}", "f.tries", "-3"),
    ],
)
def test_values(suffix, source, key, expected):
    path = f"a.{suffix}"
    (found,) = constants_in(path, source + "\n", language_of(path)).find(key)
    assert plain(found.datum) == expected


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.cs", r'a = @"c:\"; // gone "' + '\nb = """\n// kept""";'),
        ("a.kt", '/* gone */ a = """\n// kept"""'),
        ("a.php", "# gone\n#[kept]"),
        ("a.rb", "=begin\ngone\n=end\n<<X # gone\n a #{kept}\nX"),
    ],
)
def test_comments(path, source):
    code = without_comments(path, source.encode())
    assert (b"gone" in code, b"kept" in code) == (False, True)


def test_ruby_may_use_keywords_as_names():
    source = (
        "a.end; a&.end; A::end; def end=(a); end; alias b end; def f(end: 1) = g(end:, a: :end)"
    )
    assert not parsed("rb", source).outline.flaws
    assert parsed("rb", "a\nelse\nb\nend").outline.flaws == [(2, 2), (4, 4)]
