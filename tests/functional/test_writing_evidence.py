"""An agent takes the worklist, tries evidence and proposes it; a person approves."""

import pytest
from support.branches import FIVE, OK, SEVEN, STALE, THREE, evidence, retries, seen
from support.rules import CODE, FLOATS, GO, GUIDE, adopt

from dimag import Project

NO_FLOATS, EXAMPLE = "ABSENT:src :: float", "src/money.py :: float(1)"


def test_from_the_worklist_to_an_approved_file(repo):
    repo.commit(CODE | {"AGENTS.md": GUIDE})
    lines = repo.json("audit")["lines"]
    assert [(it["line"], it["details"]) for it in lines] == [(3, 1), (7, 0), (8, 1)]
    said = repo.dim("propose", "--updates", "AGENTS.md:7", "-e", NO_FLOATS, "--counter", EXAMPLE)
    assert f"PASS now: {NO_FLOATS}" in said.out
    repo.dim("propose", "--updates", "AGENTS.md:7", "-e", NO_FLOATS, "-e", "ABSENT:src :: Decimal")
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


def propose_tries(repo, memory, number):
    """Change the code, and propose what is true then."""
    repo.commit(retries(number))
    claim = {3: THREE, 5: FIVE, 7: SEVEN}[number]
    return repo.dim("propose", claim, "--updates", memory, "-e", evidence(number)).out


def updates(repo):
    return [it for it in repo.queue() if it["type"] == "update"]


@pytest.fixture
def tries(repo):
    repo.commit(retries(3))
    return repo.remember(THREE, evidence(3))


def test_an_update_can_be_proposed_again_when_the_code_comes_back_to_it(repo, tries):
    for number in (5, 3, 5):
        propose_tries(repo, tries, number)
        repo.dim("review", "approve", "all")
    assert seen(repo) == {FIVE: OK}


def test_an_undone_update_waits_again_and_only_once(repo, tries):
    propose_tries(repo, tries, 5)
    repo.dim("review", "approve", "all")
    repo.dim("undo")
    assert seen(repo) == {THREE: STALE}
    repo.dim("propose", FIVE, "--updates", tries, "-e", evidence(5))
    assert [it["claim"] for it in updates(repo)] == [FIVE]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["-p", "src/store.py"], ["-p", "src/money.py"]),
        (["-k", "DECISION"], ["-k", "INVARIANT"]),
        (["-g", "never"], ["-g", "always"]),
        (["--counter", EXAMPLE], ["--counter", "src/store.py :: float(2)"]),
    ],
)
def test_a_rejection_holds_only_for_the_same_update(repo, first, second):
    propose = ["propose", "--updates", repo.remember(FLOATS, NO_FLOATS)]
    repo.dim(*propose, *first)
    repo.dim("review", "reject", "all")
    assert [repo.json(*propose, *it)["is_new"] for it in (first, second)] == [False, True]


def test_a_newer_update_replaces_the_one_that_waits(repo, tries):
    propose_tries(repo, tries, 7)
    said = propose_tries(repo, tries, 5)
    assert "replaces the update" in said
    assert evidence(7) in said
    propose_tries(repo, tries, 7)
    assert [it["claim"] for it in updates(repo)] == [SEVEN]
    repo.dim("review", "approve", "all")
    assert (seen(repo), len(repo.verify()["evidence"])) == ({SEVEN: OK}, 1)


def test_updates_from_two_branches_each_go_to_their_own(repo, tries):
    for number in (5, 7):
        repo.sh(f"git switch -qc tries-{number} main")
        propose_tries(repo, tries, number)
    repo.sh("git switch -q main")
    repo.dim("review", "approve", "all")
    for branch, claim in (("main", THREE), ("tries-5", FIVE), ("tries-7", SEVEN)):
        repo.sh(f"git switch -q {branch}")
        assert seen(repo) == {claim: OK}


def test_an_update_of_the_symbols_keeps_the_paths(repo):
    memory, project = repo.remember(FLOATS, options=["-p", "src"]), Project(repo.path)
    project.propose("", symbols=["total"], updates=memory)
    project.approve("all")
    updated = project.get(memory).memory
    assert (updated.paths, updated.symbols) == (("src",), ("total",))


def test_a_new_line_and_its_update_are_listed_as_one(repo):
    repo.commit(CODE | {"AGENTS.md": GUIDE})
    propose = ["propose", "--updates", "AGENTS.md:8", "-e"]
    repo.dim(*propose, "CONTAINS:docs :: nowhere")
    update = repo.json(*propose, "CONTAINS:docs :: brief")["id"]
    listed = repo.dim("review", "list").out
    assert "\n1 item." in listed
    assert "PATH_EXISTS:docs/style.md" in listed.partition("Also imports the line")[2]
    repo.dim("review", "approve", update)
    assert {it["type"] for it in repo.verify()["evidence"]} == {"PATH_EXISTS", "CONTAINS"}
    assert repo.queue() == []


def test_the_worklist_has_no_headings_but_false_ones(repo):
    sections = (
        "## Code in `src/`\n\nWe keep it short.\n\n## About `src/old.py`\n\nIt is tidy enough.\n"
    )
    repo.commit({"src/old.py": "", "AGENTS.md": f"# Guide\n\n{sections}"})
    repo.sh("git rm -q src/old.py; git commit -qm Remove")
    assert [it["line"] for it in repo.json("audit")["lines"]] == [5, 7, 9]
    assert "to audit" not in repo.dim("audit").out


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


def test_a_dry_run_can_leave_out_the_history(repo):
    assert "history: not tried" in repo.dim("try", "CONTAINS:src :: total", "--commits", "0").out


@pytest.mark.parametrize(
    ("bad", "problem"), [("ABSENT:src :: a(?!b)", "RE2"), ("nonsense", "not TYPE:payload")]
)
def test_a_dry_run_goes_on_after_a_piece_that_is_refused(repo, bad, problem):
    command = ["try", bad, NO_FLOATS, "--counter", EXAMPLE]
    refused, good = repo.json(*command, code=2)["evidence"]
    assert (refused["result"], good["result"], good["can_fail"]) == ("UNKNOWN", "PASS", True)
    assert problem in repo.dim(*command, code=2).out.partition(bad)[2]
    assert problem in repo.dim("try", bad, "--counter", EXAMPLE, code=2).out
