"""An agent takes the worklist, tries evidence and proposes it; a person approves."""

import pytest
from support.rules import CODE, FLOATS, GO, GUIDE, adopt

NO_FLOATS, EXAMPLE = "ABSENT:src :: float", "src/money.py :: float(1)"


def test_from_the_worklist_to_an_approved_file(repo):
    repo.commit(CODE | {"AGENTS.md": GUIDE})
    lines = repo.json("audit")["lines"]
    assert [(it["line"], it["details"]) for it in lines] == [(3, 1), (7, 0), (8, 1)]
    said = repo.dim("propose", "--updates", "AGENTS.md:7", "-e", NO_FLOATS, "--counter", EXAMPLE)
    assert f"PASS now: {NO_FLOATS}" in said.out
    repo.dim("propose", "--updates", "AGENTS.md:7", "-e", "ABSENT:src :: Decimal")
    assert [it["line"] for it in repo.json("audit", "AGENTS.md")["lines"]] == [3, 8]
    assert repo.claims() == []
    assert NO_FLOATS in repo.dim("review", "list").out
    assert f"+ {NO_FLOATS}" in repo.dim("review", "approve", "--source", "AGENTS.md").out
    checked = repo.verify()
    assert (checked["claim"], checked["basis"], len(checked["evidence"])) == (FLOATS, "claim", 2)
    assert (repo.queue(), len(repo.json("log")["changes"])) == ([], 1)


def test_an_imported_rule_is_strengthened_by_id_or_by_line(repo):
    ids = adopt(repo)
    weak = {it["claim"]: it["place"] for it in repo.json("audit")["memories"]}
    assert (weak[GO], repo.json("audit")["lines"]) == ("AGENTS.md:3", [])
    repo.dim("propose", "--updates", ids[GO], "-e", "CONTAINS:go.mod :: go 1.23")
    repo.dim("propose", "--updates", "AGENTS.md:7", "-e", NO_FLOATS)
    assert {(it["type"], it["memory"]) for it in repo.queue()} == {
        ("update", ids[GO]),
        ("update", ids[FLOATS]),
    }
    repo.dim("review", "reject", "--source", "AGENTS.md")
    assert repo.json("show", ids[FLOATS])["evidence"] == []


def test_an_update_replaces_what_fails(repo):
    memory = repo.remember("Totals come from total", "CONTAINS:src :: def total", "PATH_EXISTS:src")
    repo.commit({"src/money.py": "def add_up():\n    pass\n"})
    new = ["Totals come from add_up", "--updates", memory, "-e", "CONTAINS:src :: def add_up"]
    assert [it["payload"] for it in repo.json("propose", *new)["removes"]] == ["src :: def total"]
    assert not repo.json("propose", *new)["is_new"]
    assert repo.claims() == ["Totals come from total"]
    repo.dim("review", "approve", repo.queue()[-1]["id"])
    checked = repo.verify()
    assert (checked["claim"], checked["status"], len(checked["evidence"])) == (
        new[0],
        "VERIFIED",
        2,
    )


@pytest.mark.parametrize(
    ("place", "problem"),
    [("AGENTS.md:2", "no statement"), ("AGENTS.md:x", "FILE:LINE"), ("ffffffffff", "no memory")],
)
def test_a_bad_target_is_refused(repo, place, problem):
    repo.commit({"AGENTS.md": GUIDE})
    assert problem in repo.dim("propose", "--updates", place, "-e", NO_FLOATS, code=1).err
    assert repo.queue() == []


def test_a_proposed_command_is_not_run_or_approved(repo):
    memory = repo.remember("Claim")
    repo.dim("propose", "--updates", memory, "-e", "STATIC_CHECK:touch ran")
    repo.dim("try", "STATIC_CHECK:touch ran", code=2)
    repo.dim("review", "approve", "all")
    assert (repo.result(), (repo / "ran").exists()) == ("SKIPPED", False)


def test_the_like_of_a_new_memory_is_named(repo):
    first = repo.remember("A payment is tried three times before it fails")
    again = repo.dim("remember", "A payment is tried three times before it fails!")
    assert f"{first} says much the same" in again.err
    found = repo.json("propose", "A payment is tried five times before it fails")
    assert first in [it[:8] for it in found["contradictions"]]


@pytest.mark.parametrize(
    ("options", "result", "can_fail"),
    [
        (["CONTAINS:src :: def total"], "PASS", True),
        (["CONTAINS:src :: x*"], "PASS", False),
        (["CONTAINS:src :: nowhere"], "FAIL", True),
        ([NO_FLOATS], "PASS", None),
        ([NO_FLOATS, "--counter", EXAMPLE], "PASS", True),
        (["ABSENT:src :: flaot", "--counter", EXAMPLE], "PASS", None),
    ],
)
def test_a_dry_run_says_whether_it_passes_and_can_fail(repo, options, result, can_fail):
    is_sound = result == "PASS" and bool(can_fail)
    (piece,) = repo.json("try", *options, code=0 if is_sound else 2)["evidence"]
    assert (piece["result"], piece["can_fail"]) == (result, can_fail)
    assert repo.sh("git for-each-ref refs/dimag refs/dimag-local; git status --porcelain") == ""


def test_a_dry_run_counts_the_alarms_of_recent_commits(repo):
    for body in ("sum(cents) + 0", "0 + sum(cents)", "int(sum(cents))"):
        last = repo.commit({"src/money.py": f"def total(cents):\n    return {body}\n"})
    pieces = ["CODE_REF:src/money.py::total", "SYMBOL:src/money.py::total", "CONTAINS:src :: int"]
    brittle, steady, young = repo.json("try", *pieces)["evidence"]
    assert [len(it["alarms"]) for it in (brittle, steady, young)] == [3, 0, 0]
    assert (steady["held_since"], young["held_since"]["id"]) == (None, last)
    assert "3 alarms in 3 recent changes" in repo.dim("try", pieces[0]).out
