import pytest

from dimag.manifests.settings import reader_for
from dimag.manifests.settings.keys import Settings
from dimag.model.errors import DimError


def settings(path, text):
    return Settings(path, reader_for(path)(path, text))


def leaves(path, text):
    found = settings(path, text)
    return {
        found.key_of(it): (it.datum.line, it.datum.text if it.datum.is_scalar else None)
        for it in found.all
        if not it.datum.is_container
    }


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.json",
            '{// c\n"a": [1.10, true,],\n"a b": "x", "c.d": 1, "c": {"d": 2}}',
            {"a.0": (2, "1.10"), "a.1": (2, "true"), '"a b"': (3, "x")}
            | {'"c.d"': (3, "1"), "c.d": (3, "2")},
        ),
        (
            "a.yml",
            "b: &b {x: 1, y: 2}\non:\n  y: 3.10\n  <<: *b\nr: !Ref P\nt: {{ p }}\ne: ${E}\n",
            {"b.x": (1, "1"), "b.y": (1, "2"), "on.y": (3, "3.10"), "on.x": (1, "1")}
            | {"r": (5, None), "t": (6, None), "e": (7, None)},
        ),
        (
            "a.yaml",
            "kind: A\n---\nkind: B\nn: 2\n",
            {"0.kind": (1, "A"), "1.kind": (3, "B"), "n": (4, "2")},
        ),
        (
            "a.toml",
            "n = 10_000 # c\n[[t]]\n[[t]]\n'a.b'.c = [\n'x', {d = \"\\t\"}]\n[t.u]\ne = '''\nq'''",
            {"n": (1, "10_000"), "t.1.a.b.c.0": (5, "x"), "t.1.a.b.c.1.d": (5, "\t")}
            | {"t.1.u.e": (7, "q")},
        ),
        (
            "setup.cfg",
            "top = 1\n[tool:x]\n; c\na: 2 # c\nb =\n  p\n  q\n",
            {"top": (1, "1"), "tool:x.a": (4, "2"), "tool:x.b": (5, "p\nq")},
        ),
        ("a.properties", "! c\na.b = x\\\n  y\nc\\:d z\n", {"a.b": (2, "xy"), "c:d": (4, "z")}),
        (
            ".env.example",
            'A=1\nexport A="3" # c\n# B=1\nC=x#y # c\nD=$A/x\nE="l\nF=m"\nG=\n',
            {"A": (2, "3"), "C": (4, "x#y"), "D": (5, None), "E": (6, "l\nF=m"), "G": (8, "")},
        ),
        (
            "go.mod",
            "module a/b\ngo 1.24\nrequire (\n\tx.io/y v1.2.3 // indirect\n)\n",
            {"module": (1, "a/b"), "go": (2, "1.24"), "require.x.io/y": (4, "v1.2.3")},
        ),
        (
            "Makefile",
            "A ?= 1 # c\nB := $(A)\nC = x \\\n y\nD = 1\nD += 2\nall:\n\tE=1\n",
            {"A": (1, "1"), "B": (2, None), "C": (3, "x y"), "D": (5, None)},
        ),
        (
            "a.sh",
            "# it's\nexport A='x y'\nB=1 run C=2\nD=$(date)\nE=(p q)\nF=1\n[ x ] && F=2\n"
            "cat <<END\nG=1\nEND\n",
            {"A": (2, "x y"), "D": (4, None), "E.0": (5, "p"), "E.1": (5, "q"), "F": (6, None)},
        ),
    ],
)
def test_formats(path, text, expected):
    assert leaves(path, text) == expected


def test_ways_to_write_a_key():
    found = settings("a.json", '{"exports": {"./x.js": [5], ".": 6}, "b": {"n": 7}}')
    for key in ('exports."./x.js".0', "exports../x.js[0]", 'exports["./x.js"][0]'):
        assert [it.datum.text for it in found.find(key)] == ["5"]
    assert [it.datum.text for it in found.find("n")] == ["7"]
    assert found.find("n", is_whole=True) == []
    assert all(found.find(found.key_of(it)) == [it] for it in found.all)


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", "{"),
        ("a.toml", "a ="),
        ("a.yml", "a: [1"),
        ("a.yml", "a: &a [*a]"),
        pytest.param("a.yml", "[" * 5000, id="deep"),
        pytest.param("a.yml", ALIASES, id="aliases"),
        (".env", "<<<<<<< ours\nA=1\n=======\nA=2\n>>>>>>> theirs\n"),
    ],
)
def test_what_cannot_be_read(path, text):
    with pytest.raises(DimError, match=path):
        settings(path, text)
