"""A value that its file changes in place is not known."""

import pytest

from dimag.code.constants import constants_in
from dimag.code.languages import language_of
from dimag.manifests.settings.tree import Shape

# A file with a place for a statement, the statements that change L, and those that do not.
CASES = [
    (
        "php",
        "<?php $L = ['a' => 1];\n%s;",
        ["$L['a'] = 2", "$L[] = 2", "$L['a']++", "unset($L['a'])", "if ($x) array_pop($L)"],
        ["$L['a'] == 2", "$b = [$L['a'] => 1]", "count($L)", "$o->L[] = 1", "// $L[] = 2\n"],
    ),
    (
        "php",
        "<?php class A { static $L = [1]; function f() { %s; } }",
        ["$this->L[] = 2", "self::$L[0] ??= 2", "sort($this->L)"],
        ["$L[] = 2"],
    ),
    (
        "rb",
        "module M\nclass A\nL = %%w[a b]\n%s\nend\nend",
        ['L.delete("a")', "L << x", "L.push 1", "L.uniq!", "M::A::L.clear", "L[0] ||= 1"],
        ["L.sort", "L.dup << 1", "L[0] =~ x", "B::L << 1", "puts 'L << x'", "LL << 1"],
    ),
    ("rb", 'L = "a"\n%s', ['L << "b"', "L.upcase!"], ['L.delete("a")']),
    (
        "cs",
        "class A { static List<int> L = new() { 1 }; static A() { %s; } }",
        ["L.Add(2)", "A.L.RemoveAt(0)", "L[0] = 2", "Array.Sort(L)"],
        ["L.Append(2)", "x = L[0]", "other.L.Add(2)"],
    ),
    (
        "kt",
        "object A {\nval L = mutableListOf(1)\ninit { %s }\n}",
        ["L.add(2)", "L += 2", "L[0] = 2", "L.removeAll { true }"],
        ["L.sorted()", "f(L + 2)"],
    ),
    ("py", "L = [1]\n%s", ["del L[0]", "L.clear()", "x = L.pop()"], ["x[L[0]] = 1", "L.index(1)"]),
    (
        "js",
        "const L = {a: [1]};\n%s",
        ["L.a.push(2)", "delete L.a", "L['a'] = 2"],
        ["L.a.concat(2)", "f(L.a)"],
    ),
    ("java", "class A { static int[] L = {1}; static { %s; } }", ["L[0] = 2"], ["f(L[0])"]),
    ("cpp", "int L[1] = {1};\nvoid f() { %s; }", ["L[0] = 2"], ["out << L[0] << 1"]),
]


@pytest.mark.parametrize(
    ("suffix", "source", "is_changed"),
    [
        (suffix, frame % statement, statement in changes)
        for suffix, frame, changes, others in CASES
        for statement in changes + others
    ],
)
def test_a_change_in_place(suffix, source, is_changed):
    path = f"a.{suffix}"
    (found,) = constants_in(path, source + "\n", language_of(path)).find("L")
    assert (found.datum.shape is Shape.COMPUTED) == is_changed
