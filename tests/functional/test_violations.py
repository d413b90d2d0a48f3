"""A rule that the code breaks still stands, and a change answers for each new violation."""

import pytest

NO_FLOATS = "ABSENT:src :: float"
STANDS = "the rule stands, so do not copy the code that breaks it"
GUARDRAIL = ("-g", "never")
MOMENT = {"package.json": '{"dependencies": {"moment": "2"}}'}


@pytest.mark.parametrize(
    ("evidence", "options", "cause"),
    [
        (NO_FLOATS, (), "violated"),
        ("COUNT:<= 2 :: src", (), "violated"),
        ("DEPENDS:!moment", (), "violated"),
        ("DEPENDS:zod", (), "outdated"),
        ("CONTAINS:src :: sum", GUARDRAIL, "outdated"),
        ("STATIC_CHECK:! grep -r float src", GUARDRAIL, "violated"),
        ("STATIC_CHECK:! grep -r float src", (), "outdated"),
    ],
)
def test_the_cause_of_a_failure(repo, evidence, options, cause):
    repo.commit({"package.json": '{"dependencies": {"zod": "3"}}'})
    memory = repo.remember("Claim", evidence, options=options)
    assert repo.verify()["cause"] is None
    repo.commit(MOMENT | {"src/money.py": "float(1)\n", "src/more.py": ""})
    repo.dim("verify", code=2)
    said = [repo.verify(), repo.json("show", memory), repo.json("why", memory)]
    said += repo.json("list")["memories"] + repo.json("recall", "claim")["memories"]
    assert {(it["status"], it["cause"]) for it in said} == {("STALE", cause)}


def test_derived_evidence_is_always_outdated(repo):
    repo.commit(
        {f"tools/t{n}.py": "" for n in range(4)} | {"AGENTS.md": "4 tools are in `tools/`."}
    )
    repo.dim("import")
    repo.dim("review", "approve", "all")
    repo.commit({"tools/more.py": ""})
    memory = repo.verify()
    assert [it["type"] for it in memory["evidence"] if it["result"] == "FAIL"] == ["COUNT"]
    assert memory["cause"] == "outdated"


@pytest.mark.parametrize("options", [(), GUARDRAIL])
def test_every_reader_is_told_that_the_rule_stands(repo, options):
    memory = repo.remember("Prices are cents", NO_FLOATS, options=options)
    repo.write({"src/money.py": "cents = 1\nfloat(1)\n"})
    repo.dim("generate-context")
    readers = ["verify", "brief", "recall prices", f"show {memory}", f"why {memory}", "review"]
    readers += [f"check --unstaged --format {it}" for it in ("text", "markdown", "github")]
    texts = [repo.sh(f"dim {reader}", code=None) for reader in readers]
    for text in (*texts, (repo / "AGENTS.md").read_text()):
        assert STANDS in text
        assert "src/money.py:2" in text
        assert "do not trust" not in text


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        (NO_FLOATS, f"violated: {STANDS}: found at"),
        ("CONTAINS:src :: sum", "do not trust: no match"),
    ],
)
def test_a_stale_guardrail_stays_under_guardrails(repo, evidence, reason):
    repo.remember("Floats", evidence, options=GUARDRAIL)
    repo.commit({"src/money.py": "float(1)\n"})
    repo.dim("generate-context")
    for text in (repo.dim("brief").out, (repo / "AGENTS.md").read_text()):
        assert reason in text.partition("Guardrails")[2].strip().splitlines()[0]
    brief = repo.json("brief")
    assert (len(brief["guardrails"]), len(brief["stale"]), brief["stale_left_out"]) == (1, 1, 0)


def test_the_block_keeps_a_violation_where_it_cannot_be_checked(team):
    ann, bob = team
    ann.remember("Floats", "STATIC_CHECK:! grep -rn float src", options=GUARDRAIL)
    ann.commit({"src/money.py": "float(1)\n"})
    ann.dim("generate-context")
    ann.sh("git add -A; git commit -qm Context; git push -q")
    bob.sh("git pull -q")
    bob.dim("generate-context")
    assert "fails at src/money.py:1" in (bob / "AGENTS.md").read_text()
    assert not bob.sh("git status --short")


def blamed(repo):
    broken = repo.json("check", "--unstaged")["broken"]
    pieces = (piece for memory in broken for piece in memory["evidence"])
    return [(it["path"], it["line"]) for piece in pieces for it in piece["findings"]]


def test_check_blames_only_the_new_violation_of_a_broken_rule(repo):
    old = "def a():\n    float(1)\n    return 1\n"
    repo.commit({"src/old.py": old})
    repo.remember("Cents", NO_FLOATS)
    repo.write({"src/old.py": f"import os\n\n{old}"})
    assert blamed(repo) == []
    assert len(repo.json("check", "--unstaged")["already_stale"]) == 1
    repo.write({"src/old.py": f"def b():\n    float(1)\n\n{old}", "src/new.py": "float(2)\n"})
    assert blamed(repo) == [("src/new.py", 1), ("src/old.py", 2)]
    repo.write({"src/old.py": None, "src/new.py": old})
    assert blamed(repo) == []


def test_check_blames_a_violation_beyond_the_findings_that_are_kept(repo):
    repo.commit({"src/a.py": "".join(f"float({n})\n" for n in range(300))})
    repo.remember("Cents", NO_FLOATS)
    repo.write({"src/z.py": "float(0.5)\n"})
    assert blamed(repo) == [("src/z.py", 1)]


@pytest.mark.parametrize(
    ("evidence", "worse"),
    [
        ("COUNT:<= 1 :: src", {"src/third.py": ""}),
        ("COUNT:>= 3 :: src", {"src/money.py": None}),
        ("EACH:src/*.py :: CONTAINS:{path} :: import", {"src/third.py": ""}),
        ("DEPENDS:!moment", {"web/package.json": MOMENT["package.json"]}),
    ],
)
def test_check_blames_a_change_that_makes_any_rule_worse(repo, evidence, worse):
    repo.commit(MOMENT)
    repo.remember("Claim", evidence)
    repo.write({"README.md": "More\n"})
    repo.dim("check", "--unstaged")
    repo.write(worse)
    repo.dim("check", "--unstaged", code=2)


@pytest.mark.parametrize("rule", ["NO_PATTERN:web :: alert($$$)", "NO_IMPORT:web :: lodash"])
@pytest.mark.parametrize(
    ("name", "code", "result"),
    [
        ("b.ts", "const x = ;\n", "UNKNOWN"),
        ("b.ts", "function f( {\n", "UNKNOWN"),
        ("b.js", "this is not code at all\n", "UNKNOWN"),
        ("b.py", "def f(:\n", "UNKNOWN"),
        ("b.ts", "const rows = this.sql<{ id: string }>`SELECT 1`;\n", "PASS"),
        ("b.py", "class Box[T = int]:\n    pass\n", "PASS"),
    ],
)
def test_broken_code_is_no_pass_but_new_syntax_is(repo, rule, name, code, result):
    repo.commit({"web/a.ts": "start();\n"})
    repo.remember("Claim", rule)
    repo.commit({f"web/{name}": code})
    got, detail = repo.outcome()
    assert (got, name in detail) == (result, result == "UNKNOWN")
