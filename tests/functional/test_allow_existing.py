"""Adopting a rule in code that does not keep it yet."""

import pytest

NO_FLOATS = "ABSENT:src :: float"
ALLOW = ("--allow-existing",)
OLD = "def tax():\n    return float(1)\n\ndef tip():\n    return float(2)\n"


@pytest.fixture
def memory(repo):
    repo.commit({"src/old.py": OLD})
    return repo.remember("Cents", NO_FLOATS, options=ALLOW)


def places(repo):
    return [f"{it['path']}:{it['line']}" for it in repo.verify()["evidence"][0]["findings"]]


@pytest.mark.parametrize(
    "change",
    [
        {"src/old.py": f"import os\n\n{OLD}"},
        {"src/old.py": OLD.replace("    ", "\t").replace("\n", "\r\n")},
        {"src/old.py": None, "src/money/legacy.py": OLD},
        {"src/old.py": OLD.partition("\n\n")[0], "src/tip.py": OLD.partition("\n\n")[2]},
    ],
    ids=["lines move", "layout", "renamed", "split"],
)
def test_old_violations_may_move(repo, memory, change):
    repo.commit(change)
    assert repo.outcome() == ("PASS", "nothing new; 2 of 2 allowed violations left")


@pytest.mark.parametrize(
    ("change", "new"),
    [
        ({"src/new.py": "float(3)\n"}, "src/new.py:1"),
        ({"src/copy.py": "def tax():\n    return float(1)\n"}, "src/copy.py:2"),
        ({"src/old.py": f"def fee():\n    return float(1)\n\n{OLD}"}, "src/old.py:2"),
        ({"src/old.py": OLD.replace("float(1)", "float(3)")}, "src/old.py:2"),
    ],
    ids=["new", "copied", "copied above", "swapped"],
)
def test_only_a_new_one_fails(repo, memory, change, new):
    repo.write(change)
    repo.dim("check", "--unstaged", code=2)
    repo.commit()
    assert places(repo) == [new]
    assert repo.verify()["cause"] == "violated"


def test_show_says_how_many_remain_and_again_tightens(repo, memory):
    repo.commit({"src/old.py": OLD.replace("float(1)", "1")})
    assert "allows 2 existing violations: 1 remaining" in repo.dim("show", memory).out
    (piece,) = repo.json("show", memory)["evidence"]
    assert (piece["type"], piece["allowed"], piece["remaining"]) == ("ABSENT", 2, 1)
    assert "1 existing violation, down from 2" in repo.dim("update", memory, *ALLOW).err
    repo.commit({"src/old.py": OLD})
    assert places(repo) == ["src/old.py:2"]


def test_again_lets_no_new_one_in(repo, memory):
    repo.commit({"src/new.py": "float(3)\n"})
    assert "1 new one cannot join" in repo.dim("update", memory, *ALLOW).err
    assert places(repo) == ["src/new.py:1"]
    repo.dim("update", memory, "-e", NO_FLOATS, *ALLOW)
    assert repo.outcome() == ("PASS", "nothing new; 3 of 3 allowed violations left")


def test_update_adopts_a_rule_that_is_stale(repo):
    repo.commit({"src/old.py": OLD})
    memory = repo.remember("Cents", NO_FLOATS, "PATH_EXISTS:src")
    repo.dim("verify", code=2)
    repo.dim("update", memory, *ALLOW)
    assert [it["type"] for it in repo.verify()["evidence"]] == ["ABSENT", "PATH_EXISTS"]
    assert repo.statuses() == {"Cents": "VERIFIED"}


@pytest.mark.parametrize(
    "evidence",
    [
        "EACH:src/*.py :: CONTAINS:{path} :: Copyright",
        "COUNT:== 0 :: src/*.py",
        "COUNT:<= 1 :: src/*.py",
        "COUNT:== 0 :: src :: def ",
    ],
)
def test_other_rules_can_be_adopted(repo, evidence):
    repo.remember("Claim", evidence, options=ALLOW)
    assert repo.result() == "PASS"
    repo.sh("git mv src/money.py src/cents.py; git commit -qm Rename")
    repo.commit({"src/cents.py": "# Cents\ndef total(cents):\n    return sum(cents)\n"})
    assert repo.result() == "PASS"
    repo.commit({"src/new.py": "def new(): ...\n"})
    assert repo.result() == "FAIL"


def test_the_list_survives_export_and_reanchoring(repo, memory, tmp_path):
    other = repo.clone(repo.path, tmp_path / "other")
    other.dim("import", "-", stdin=repo.dim("export").out)
    assert other.result() == "PASS"
    repo.sh("git mv src lib; git commit -qm Move")
    assert repo.result() == "UNKNOWN"
    repo.dim("update", memory, "--reanchor")
    assert repo.outcome() == ("PASS", "nothing new; 2 of 2 allowed violations left")


@pytest.mark.parametrize(
    ("evidence", "problem"),
    [
        ("STATIC_CHECK:! grep -r float src", "no evidence whose violations can be allowed"),
        ("ABSENT:big.txt :: x", "more than 5000 violations"),
        ("EACH:*.json :: VALUE:{path}::a", "not all violations of EACH can be seen"),
    ],
)
def test_what_cannot_be_adopted_is_refused(repo, evidence, problem):
    repo.commit({"big.txt": "x\n" * 5001, "a.json": '{"a": 1}', "b.json": "{"})
    assert problem in repo.dim("remember", "Claim", "-e", evidence, *ALLOW, code=1).err
    assert not repo.claims()


def test_a_list_tightened_to_nothing_stays_shut(repo):
    repo.commit({"src/a.py": "eval(a)\n"})
    rule = repo.remember("No eval", r"ABSENT:src :: eval\(", options=ALLOW)
    repo.commit({"src/a.py": "pass\n"})
    repo.dim("update", rule, *ALLOW)
    repo.commit({"src/b.py": "eval(brand_new)\n"})
    repo.dim("update", rule, *ALLOW, code=None)
    assert repo.result() == "FAIL"


def test_an_allowed_line_is_known_beyond_200_bytes(repo):
    start = f"x = ['{'a' * 210}', eval(a)"
    repo.commit({"src/a.py": start + "]\n"})
    repo.remember("No eval", r"ABSENT:src :: eval\(", options=ALLOW)
    repo.commit({"src/a.py": start + ", eval(evil)]\n"})
    assert repo.result() == "FAIL"


def test_a_list_that_starts_empty_stays_shut(repo):
    rule = repo.remember("No eval", "ABSENT:src :: eval", options=ALLOW)
    repo.commit({"src/b.py": "eval(b)\n"})
    repo.dim("update", rule, *ALLOW, code=None)
    repo.dim("verify", code=2)


def test_adopting_a_second_rule_does_not_excuse_the_first(repo):
    repo.commit({"src/a.py": "print(1)\n"})
    rule = repo.remember("No eval or print", "ABSENT:src :: eval")
    repo.commit({"src/b.py": "eval(b)\n"})
    repo.dim("update", rule, "-e", "ABSENT:src :: print", *ALLOW)
    repo.dim("verify", code=2)
