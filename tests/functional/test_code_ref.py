from contextlib import suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from support.world import Repo

from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import Excerpt
from dimag.git.repository import Repository
from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Result

TOTAL = "def total(cents):\n    return sum(cents)\n"


def context_of(repo):
    return CheckContext(WorkTreeSnapshot(Repository(repo.path)), None)


def test_only_its_own_code_matters(repo):
    repo.remember("Claim", "CODE_REF:src/money.py::total")
    repo.write({"src/money.py": ("\ufeffRATE = 1\n" + TOTAL).replace("\n", "\r\n")})
    assert repo.outcome() == ("PASS", "total is unchanged at src/money.py:2")
    repo.write({"src/money.py": TOTAL.replace("sum", "max")})
    assert repo.outcome() == ("FAIL", "total changed at src/money.py:1")


def test_a_move_is_followed_without_history_and_can_be_accepted(repo, tmp_path):
    memory = repo.remember("Claim", "CODE_REF:src/money.py::total")
    repo.commit({"src/money.py": "from sums import total\n", "sums.py": "\n" + TOTAL})
    shallow = Repo.clone(repo.path, tmp_path / "shallow", "--depth 1")
    shallow.sh("git fetch -q origin refs/dimag/memories:refs/dimag/memories")
    assert shallow.outcome() == ("PASS", "total moved to sums.py:2")
    repo.write({"sums.py": TOTAL.replace("sum(", "1 + sum(")})
    assert repo.outcome() == ("FAIL", "total moved to sums.py:1 and changed")
    repo.dim("update", memory, "--reanchor")
    assert repo.outcome() == ("PASS", "total is unchanged at sums.py:1")
    repo.write({"sums.py": ""})
    assert "it is gone" in repo.dim("update", memory, "--reanchor", code=1).err


def test_an_excerpt_follows_the_code(repo):
    written = registry.prepare("CODE_REF:src/money.py::total", context_of(repo))
    kind = registry.type_named("CODE_REF")
    assert kind.paths(written) == ["src/money.py"]
    assert kind.reanchor(written, context_of(repo)) is None
    repo.commit({"src/money.py": None, "sums.py": f"A = 1\n@cache\n{TOTAL}B = 2\n"})
    assert kind.excerpt(written, context_of(repo)) == Excerpt("sums.py", 2, f"@cache\n{TOTAL}")


@pytest.mark.parametrize("source", [TOTAL + "def g(:\n", "def total(cents):\nreturn 1\n", "((("])
def test_python_that_does_not_parse_is_unknown(repo, source):
    repo.remember("Claim", "CODE_REF:src/money.py::total")
    repo.write({"src/money.py": source})
    result, detail = repo.outcome()
    assert (result, detail.endswith("does not parse")) == ("UNKNOWN", True)


def test_a_flaw_that_was_always_there_is_local(repo):
    flaw, function = "int g() { EACH(x) y() }\n\n\n", "int f() { return 1; }\n"
    repo.commit({"a.c": flaw + function})
    repo.remember("Claim", "CODE_REF:a.c::f")
    for code, result in [
        (function, "PASS"),
        (function.replace("1", "2"), "FAIL"),
        (function.replace("1", "1 +"), "UNKNOWN"),
        ("", "FAIL"),
    ]:
        repo.write({"a.c": flaw + code})
        assert repo.result() == result


def test_a_new_flaw_is_never_a_failure(repo):
    repo.commit({"a.ts": "function f() { return 1 }\n"})
    repo.remember("Claim", "CODE_REF:a.ts::f")
    for source in ("function f() {}\n\n\nreturn 1 }\n", "class {{{"):
        repo.write({"a.ts": source})
        assert repo.result() == "UNKNOWN"


@pytest.mark.parametrize("payload", ["src/money.py::total", "src/money.py:1-2"])
def test_a_damaged_anchor_is_unknown(repo, payload):
    repo.commit({"copy.py": TOTAL})
    context = context_of(repo)
    good = registry.prepare(f"CODE_REF:{payload}", context).anchor
    anchors = [{}, good | {"version": 2}, good | {"twins": {"a": []}}]
    anchors += [good | {key: junk} for key in good for junk in (None, [1], -1, "?\0")]
    damaged = [Evidence("CODE_REF", payload, anchor=anchor) for anchor in anchors]
    damaged += [Evidence("CODE_REF", it, anchor=good) for it in ("x", "::", f"../{payload}")]
    for piece in damaged:
        assert registry.check(piece, context).result is Result.UNKNOWN, piece.anchor
        assert registry.type_named("CODE_REF").excerpt(piece, context) is None


POOL = "pool:\n  connections: 10\n  timeout_seconds: 30\n"
SETTINGS = f"name: shop\nport: 80\n{POOL}debug: no\nlog: yes\n"


@pytest.mark.parametrize(
    ("files", "result", "detail"),
    [
        ({"a.yml": "# New\n\n" + SETTINGS.replace("\n", " \r\n")}, "PASS", "unchanged at a.yml:5"),
        ({"a.yml": None, "b.yml": SETTINGS}, "PASS", "moved to b.yml:3"),
        ({"a.yml": SETTINGS.replace(POOL, ""), "b.yml": POOL}, "PASS", "moved to b.yml:1"),
        ({"a.yml": "x\n" + SETTINGS.replace("10", "20")}, "FAIL", "changed at a.yml:4"),
        ({"a.yml": SETTINGS.replace("  time", "time")}, "FAIL", "changed at a.yml:3"),
        ({"a.yml": None, "b.yml": SETTINGS.replace("10", "2")}, "FAIL", "b.yml:3 and changed"),
        ({"a.yml": SETTINGS.replace(POOL, "")}, "FAIL", "is gone from a.yml"),
        ({"a.yml": b"\0"}, "UNKNOWN", "no longer a text file"),
    ],
)
def test_a_line_range_follows_its_content(repo, files, result, detail):
    repo.commit({"a.yml": SETTINGS})
    repo.remember("Claim", "CODE_REF:a.yml:3-5")
    repo.commit(files)
    outcome = repo.outcome()
    assert (outcome[0], outcome[1][-len(detail) :]) == (result, detail)


SERVERS = "server:\n  port: 80\n{}admin:\n  port: 81\n{}"
ON, OFF = "  tls: true\n", "  tls: false\n"


@pytest.mark.parametrize(
    ("text", "result", "detail"),
    [
        (SERVERS.format(OFF, ON), "FAIL", "changed at c.yml:3"),
        (SERVERS.format("", ON), "FAIL", "is gone from c.yml"),
        ("other:\n" + ON, "FAIL", "is gone from c.yml"),
        (SERVERS.format(f"  a: 1\n{ON}  b: 2\n", OFF), "PASS", "unchanged at c.yml:4"),
        (SERVERS.format(ON + "  a: 1\n" * 5, OFF), "PASS", "unchanged at c.yml:3"),
        (SERVERS.format(ON, ON).replace("8", "9"), "PASS", "unchanged at c.yml:3"),
    ],
)
def test_a_short_range_needs_its_surroundings(repo, text, result, detail):
    repo.commit({"c.yml": SERVERS.format(ON, OFF)})
    repo.remember("Claim", "CODE_REF:c.yml:3")
    repo.write({"c.yml": text})
    assert repo.outcome() == (result, f"the text of line 3 {'is ' * (result == 'PASS')}{detail}")


def test_old_copies_of_a_range_do_not_stand_in_for_it(repo):
    text = f"first\n{POOL}second\n{POOL}third\n"
    repo.commit({"a.yml": text, "b.yml": POOL})
    repo.remember("Claim", "CODE_REF:a.yml:6-8")
    repo.write({"a.yml": text.replace("10", "20", 1)})
    assert repo.result() == "PASS"
    repo.write({"a.yml": text.replace("30\nthird", "60\nthird")})
    assert repo.outcome() == ("FAIL", "the text of lines 6-8 changed at a.yml:6")


@pytest.mark.parametrize(("first", "last"), [(50, 50), (20, 90), (1, 100)])
def test_reanchoring_a_range_takes_in_its_edits(repo, first, last):
    text = "".join(f"line {number}\n" for number in range(1, 101))
    repo.commit({"a.txt": text})
    memory = repo.remember("Claim", f"CODE_REF:a.txt:{first}-{last}")
    repo.write({"a.txt": "new\n" + text.replace("line 50\n", "one\ntwo\n")})
    repo.dim("update", memory, "--reanchor")
    (piece,) = repo.verify()["evidence"]
    assert (piece["payload"], piece["result"]) == (f"a.txt:{first + 1}-{last + 2}", "PASS")


@pytest.mark.parametrize(
    ("payload", "advice"),
    [
        ("src/money.py:0", "It has 2 lines"),
        ("src/money.py:2-1", "It has 2 lines"),
        ("src/money.py:1-3", "It has 2 lines"),
        ("src/store.py:2", "is blank"),
        ("src/money.py:total", "path::Name"),
        ("logo.png:1", "not a text file"),
    ],
)
def test_a_bad_range_is_refused(repo, payload, advice):
    repo.commit({"logo.png": b"\x89PNG\0"})
    assert advice in repo.dim("remember", "Claim", "-e", f"CODE_REF:{payload}", code=1).err


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.text("0a", min_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)
PAYLOADS = st.lists(
    st.sampled_from(["src/money.py", "src", "::", ":", "total", "1", "-", "..", "/", "*", "()"])
    | st.text(max_size=3),
    max_size=5,
).map("".join)


@pytest.mark.parametrize("kind", ["SYMBOL", "CODE_REF"])
def test_any_payload_is_prepared_or_refused(repo, kind):
    context = context_of(repo)

    @seed(0)
    @settings(max_examples=150)
    @given(st.sampled_from(["", "src/money.py:", "src/money.py::"]), PAYLOADS)
    def holds(start, rest):
        with suppress(DimError):
            written = registry.prepare(f"{kind}:{start}{rest}", context)
            assert registry.check(written, context).result is Result.PASS

    holds()


@pytest.mark.parametrize("payload", ["src/money.py::total", "src/money.py:1-2"])
def test_any_stored_evidence_has_an_outcome(repo, payload):
    good = registry.prepare(f"CODE_REF:{payload}", context_of(repo)).anchor
    repo.commit({"src/money.py": "", "sums.py": TOTAL})
    context, kind = context_of(repo), registry.type_named("CODE_REF")
    keys = st.sampled_from([*good, "bare", "tiny", "twins", "crowded", "copies", "rival"])

    @seed(0)
    @settings(max_examples=150)
    @given(st.just(payload) | PAYLOADS, st.dictionaries(keys, JSON, max_size=2))
    def holds(stored, damage):
        piece = Evidence("CODE_REF", stored, anchor=good | damage)
        assert registry.check(piece, context).result in Result
        kind.excerpt(piece, context)
        with suppress(DimError):
            kind.reanchor(piece, context)

    holds()
