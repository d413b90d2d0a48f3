"""A release that knows no branches goes on seeing what is true of the trunk."""

import random

import pytest
from support.branches import (
    FIVE,
    THREE,
    begin,
    branch_with,
    evidence,
    forge,
    land,
    retries,
    reword,
    seen,
)
from support.released import verdicts
from support.world import Repo


@pytest.fixture
def ann(team):
    return team[0]


@pytest.fixture
def bob(team, installation):
    clone = installation.at(team[1])
    clone.dim("init")
    return clone


def test_it_sees_the_old_revision_until_the_branch_has_landed(ann, bob):
    memory = begin(ann, bob)
    branch_with(ann, memory, 5)
    ann.remember("New", evidence(5))
    ann.dim("sync")
    bob.sh("git pull -q")
    assert verdicts(bob, "--strict") == {THREE: ("VERIFIED", "PASS"), "New": ("UNVERIFIED",)}
    bob.dim("update", memory, "-c", "Thrice")
    bob.dim("sync")
    land(ann)
    ann.sh("git fetch -q; dim sync")
    bob.sh("git pull -q")
    assert verdicts(bob) == dict.fromkeys((FIVE, "New"), ("VERIFIED", "PASS"))
    assert (bob.queue(), bob.dim("history").err) == ([], "")


def test_a_push_of_main_brings_it_the_code_and_the_revision_together(ann, bob):
    memory = begin(ann, bob)
    ann.write(retries(5))
    reword(ann, memory, 5)
    ann.sh("git commit -qam Five; git push -q")
    bob.sh("git pull -q")
    assert verdicts(bob) == {FIVE: ("VERIFIED", "PASS")}


def test_its_memories_are_placed_by_the_results_that_it_shared(ann, bob):
    begin(bob, ann)
    bob.sh("git switch -qc feature")
    bob.commit({"NEWS": "news\n", "TODO": "todo\n"})
    bob.remember("Checked", "PATH_EXISTS:NEWS")
    bob.dim("verify")
    bob.remember("Never checked", "PATH_EXISTS:TODO")
    bob.sh("git push -qu origin feature")
    ann.sh("git fetch -q")
    assert seen(ann) == {THREE: "VERIFIED", "Never checked": "STALE"}
    hub = land(ann)
    hub.commit({"NEWS": None})
    hub.sh("git push -q")
    ann.sh("git pull -q")
    assert seen(ann)["Checked"] == "STALE"


def test_its_changes_are_logged_and_can_be_undone(ann, bob):
    bob.dim("forget", bob.remember("Claim"))
    bob.dim("sync")
    assert "Bob forgot 1 memory" in ann.dim("sync").out
    ann.dim("undo", ann.json("log")["changes"][0]["id"])
    ann.dim("sync")
    bob.dim("sync")
    assert bob.claims() == ["Claim"]


@pytest.mark.parametrize("seed", range(2))
def test_branches_landings_and_both_releases_converge(ann, bob, tmp_path, seed):
    chance, cy = random.Random(seed), Repo.clone(tmp_path / "hub.git", tmp_path / "cy")
    cy.dim("init")
    ann.commit({f"{name}.cfg": "size = 0\n" for name in "abc"})
    ids = {
        name: ann.remember(f"{name} is 0", f"CONTAINS:{name}.cfg :: size = 0$") for name in "abc"
    }
    ann.sh("git push -q")
    truth, waiting = dict.fromkeys(ids, 0), {}
    for step in range(1, 13):
        clone, name = chance.choice([ann, cy]), chance.choice("abc")
        if name not in waiting:
            clone.sh(f"git fetch -q; git switch -qc b{step} origin/main --no-track")
            clone.write({f"{name}.cfg": f"size = {step}\n"})
            piece = f"CONTAINS:{name}.cfg :: size = {step}$"
            clone.dim(
                "update", ids[name], "-c", f"{name} is {step}", "--remove-evidence", 1, "-e", piece
            )
            clone.commit()
            clone.sh(f"git push -q origin b{step}")
            waiting[name] = step
        elif chance.random() < 0.25:
            forge(ann).sh(f"git push -q origin :b{waiting.pop(name)}")
        else:
            truth[name] = waiting.pop(name)
            how = chance.choice(["merge --no-ff -m Merge", "merge --squash", "cherry-pick"])
            hub = forge(ann)
            hub.sh(f"git {how} origin/b{truth[name]}; git commit -q --allow-empty -m Land")
            hub.sh(f"git push -q origin main :b{truth[name]}")
        expected = {f"{key} is {number}": "VERIFIED" for key, number in truth.items()}
        clone.sh("git switch -q main; git pull -q")
        assert seen(clone) == expected
        if chance.random() < 0.4:
            clone.dim("sync")
            bob.sh("git pull -q")
            assert {claim: it[0] for claim, it in verdicts(bob).items()} == expected
            bob.dim(chance.choice(["pin", "unpin"]), ids[name])
            bob.dim("sync")
    for clone in (ann, cy):
        clone.sh("git switch -q main; git pull -q")
    for clone in (ann, bob, cy) * 2:
        clone.dim("sync")
    assert ann.refs() == bob.refs() == cy.refs()
    assert [it for it in bob.queue() if it["type"] == "conflict"] == []
