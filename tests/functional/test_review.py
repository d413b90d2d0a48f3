import re

import pytest

from dimag import Project


@pytest.fixture
def stale(repo):
    memory = repo.remember("Money is settled", "COMMIT_REF:HEAD:src/money.py")
    repo.commit({"src/money.py": "changed\n"})
    repo.dim("verify", code=2)
    repo.dim("verify", code=2)
    return memory


def test_a_stale_memory_gets_one_follow_up(repo, stale):
    anchor = repo.sh("git rev-parse HEAD~1")[:8]
    assert repo.dim("review").out.splitlines() == [
        f"{stale}  [verify:stale]  Money is settled",
        f"    COMMIT_REF:{anchor}:src/money.py",
        f"      FAIL (src/money.py changed since {anchor})",
        "    Did the code drift, or is the claim outdated?",
        "1 item. Answer with `dim review`, or `dim review approve ID`.",
    ]


def test_approve_all_leaves_it(repo, stale):
    repo.dim("review", "approve", "all")
    assert len(repo.queue()) == 1


@pytest.mark.parametrize("answer", ["approve", "reject"])
def test_an_answer_keeps_it_stale_until_it_breaks_anew(repo, stale, answer):
    repo.dim("review", answer, stale)
    assert repo.standing()[0] == "STALE"
    assert repo.queue() == []
    for move in ("git switch -q --detach HEAD~1", "git switch -q main"):
        repo.sh(move)
        repo.standing()
    assert len(repo.queue()) == 1


@pytest.mark.parametrize("args", [["update", "-c", "New"], ["update", "--reanchor"], ["refute"]])
def test_it_leaves_when_the_memory_changes(repo, stale, args):
    repo.dim(*args, stale)
    assert repo.queue() == []


@pytest.mark.parametrize(
    ("dialogue", "statuses", "left"),
    [
        ([("quit", "k")], {"Money is settled": "STALE"}, 0),
        ([("quit", "q")], {"Money is settled": "STALE"}, 1),
        ([("quit", "m")], {"Money is settled": "VERIFIED"}, 0),
        ([("quit", "x"), ("false:", "It moved\n")], {"Money is settled": "REFUTED"}, 0),
        (
            [("quit", "u"), ("New claim", "New\n"), ("replace", "STATIC_CHECK:true\n")],
            {"New": "VERIFIED"},
            0,
        ),
    ],
)
def test_the_walk(repo, stale, dialogue, statuses, left):
    repo.at_terminal(["review"], *dialogue)
    assert (repo.statuses(), len(repo.queue())) == (statuses, left)


def test_a_second_try_replaces_the_evidence_that_fails_now(repo):
    memory = repo.remember("Claim", "STATIC_CHECK:test -f a", "STATIC_CHECK:true")
    repo.standing()
    tries = [
        [("quit", "u"), ("New claim", "\n"), ("replace", f"STATIC_CHECK:test -f {name}\n")]
        for name in ("b", "README.md")
    ]
    repo.at_terminal(["review"], *tries[0], *tries[1])
    payloads = [piece["payload"] for piece in repo.json("show", memory)["evidence"]]
    assert payloads == ["true", "test -f README.md"]


@pytest.fixture
def proposals(repo):
    project = Project(repo.path)
    project.propose("Fails", evidence=["CONTAINS:README.md :: gone"])
    project.propose("Bare")
    project.propose("Unapproved", evidence=["PATH_EXISTS:src", "STATIC_CHECK:true"])
    project.propose("Passes", evidence=["PATH_EXISTS:src", "TICKET_REF:X-1"])
    return project


def test_proposals_come_best_first_and_stay_local(repo, proposals):
    assert [item["claim"] for item in repo.queue()] == ["Passes", "Bare", "Unapproved", "Fails"]
    assert repo.refs() == ""
    repo.dim("review", "approve", "all", "--verified")
    assert repo.statuses() == {"Passes": "VERIFIED"}
    repo.dim("review", "reject", "all")
    assert not proposals.propose("Bare").is_new
    assert repo.queue() == []


def test_the_walk_takes_one_key_each_and_rewords_in_the_editor(repo, proposals, monkeypatch):
    monkeypatch.setenv("EDITOR", "sh -c 'echo Reworded > \"$0\"'")
    repo.at_terminal(["review"], *(("quit", key) for key in "aers"))
    assert repo.claims() == ["Passes", "Reworded"]
    assert [item["claim"] for item in repo.queue()] == ["Fails"]


def test_a_follow_up_does_not_use_the_keys_that_approve_and_reject(repo):
    repo.remember("Claim", "PATH_EXISTS:README.md")
    repo.commit({"README.md": None})
    repo.dim("verify", code=None)
    screen = repo.at_terminal(["review"], ("quit", "q"))
    assert re.findall(r"\[([a-z])\]", screen) == list("kumxsq")
