"""`dim audit`."""

import pytest

COUNTER = ("--counter", "src/x.py :: eval(text)")


def flaws(repo):
    report = repo.json("audit", code=0)
    return [it["flaw"] for memory in report["memories"] for it in memory["weaknesses"]]


@pytest.mark.parametrize(
    ("evidence", "flaw"),
    [
        ((), "no-evidence"),
        (("TICKET_REF:SHOP-1",), "no-evidence"),
        (("HUMAN_ATTESTED:I looked",), "no-evidence"),
        (("STATIC_CHECK:grep -q cents src/money.py || true",), "cannot-fail"),
        (("STATIC_CHECK:! grep -q cents src/money.py || true",), "cannot-fail"),
        (("STATIC_CHECK:grep cents src/money.py; echo done",), "cannot-fail"),
        (("STATIC_CHECK:sh idle.sh",), "cannot-fail"),
        (("STATIC_CHECK:grep -qE 'cents|' src/money.py",), "cannot-fail"),
        (("TEST_RESULT:true",), "cannot-fail"),
        (("CONTAINS:src/money.py :: cents|",), "cannot-fail"),
        (("EACH:src :: CONTAINS:{path} :: cents|",), "cannot-fail"),
        (("PATH_EXISTS:src", "CONTAINS:src :: x*"), "cannot-fail"),
        (("ABSENT:src :: evall",), "no-counter"),
        (("COUNT:== 0 :: src :: evall",), "no-counter"),
        (("COUNT:<= 3 :: src :: evall",), "no-counter"),
        (("EACH:src :: ABSENT:{path} :: evall",), "no-counter"),
        (("STATIC_CHECK:! grep -r evall src",), "no-counter"),
    ],
)
def test_weak_evidence(repo, evidence, flaw):
    repo.commit({"idle.sh": "exit 0\n"})
    repo.remember("Claim", *evidence)
    assert flaws(repo) == [flaw]
    assert not repo.sh("git status --short")


def test_sound_memories_are_only_counted(repo):
    repo.commit({"look.sh": "grep -q cents src/money.py\n", "ban.sh": "! grep -rq eval src\n"})
    for evidence in (
        "PATH_EXISTS:src/money.py",
        "CONTAINS:src :: cents",
        "CONTAINS:src :: ^$",
        "SYMBOL:src/money.py::total",
        "CODE_REF:src/money.py::total",
        "COMMIT_REF:HEAD:src/money.py",
        "COUNT:<= 5 :: src :: def",
        "STATIC_CHECK:test -d src",
        "STATIC_CHECK:grep -q cents look.sh",
        "STATIC_CHECK:sh look.sh",
    ):
        repo.remember(evidence, evidence)
    repo.remember("No eval", "ABSENT:src :: eval", options=COUNTER)
    repo.remember("No eval, by a script", "STATIC_CHECK:sh ban.sh", options=COUNTER)
    repo.dim("refute", repo.remember("Wrong"))
    assert repo.dim("audit").out == "12 memories: 0 weak, 12 sound.\n"


def test_what_it_prints(repo):
    memory = repo.remember("No eval", "ABSENT:src :: evall")
    repo.remember("Sound", "PATH_EXISTS:src")
    assert repo.dim("audit").out == (
        f"{memory}  No eval\n"
        "    ABSENT:src :: evall\n"
        "    It forbids something, and has no counter-example.\n"
        f"    Show that it can fail with `dim update {memory} --counter 'FILE :: TEXT'`.\n"
        "2 memories: 1 weak, 1 sound.\n"
    )


def test_an_imported_rule_has_only_mentions(repo):
    repo.commit({"AGENTS.md": "Totals are in `src/money.py`."})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    assert flaws(repo) == ["only-mentions"]


def test_a_counter_example_that_is_no_longer_caught(repo):
    memory = repo.remember("No eval", "ABSENT:src :: eval", options=COUNTER)
    repo.dim("update", memory, "--remove-evidence", "1", "-e", "ABSENT:src !src/x.py :: eval")
    assert flaws(repo) == ["counter-missed"]


def test_a_whole_file_that_changes_often(repo):
    for number in range(5):
        repo.commit({"src/money.py": f"RATE = {number}\n"})
    repo.remember("Claim", "COMMIT_REF:HEAD:src/money.py,src/store.py")
    (memory,) = repo.json("audit")["memories"]
    (weakness,) = memory["weaknesses"]
    assert "all of src/money.py, which changes often: 6 times" in weakness["reason"]


def test_a_command_that_is_not_approved_does_not_run(repo, tmp_path):
    record = f"- claim: Claim\n  evidence: STATIC_CHECK:touch {tmp_path}/ran\n  counter: 'a :: b'\n"
    repo.dim("import", "-", stdin=record)
    assert flaws(repo) == ["untried"]
    assert not (tmp_path / "ran").exists()
