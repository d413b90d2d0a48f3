"""Memories follow the code through branches."""

import re

import pytest
import yaml
from support.branches import (
    CACHE,
    CACHE_FILE,
    FIVE,
    LANDINGS,
    OK,
    SEVEN,
    STALE,
    THREE,
    begin,
    branch_with,
    command,
    evidence,
    forge,
    fresh,
    land,
    retries,
    reword,
    seen,
)
from support.world import ROOT, Repo


def add_cache(clone, piece="CONTAINS:src/cache.py :: TTL = 60"):
    clone.sh("git switch -qc feature")
    clone.commit(CACHE_FILE)
    added = clone.remember(CACHE, piece)
    clone.sh("git push -qu origin feature")
    return added


def test_each_checkout_sees_its_own_revision(ann, bob, memory):
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    assert reword(ann, memory, 5).err == (
        "Note: held for branch feature until that lands on main; --everywhere would not wait\n"
    )
    ann.sh("git push -qu origin feature")
    bob.sh("git pull -q")
    assert (seen(ann), seen(bob)) == ({FIVE: OK}, {THREE: OK})
    assert "another revision is held for branch feature" in bob.dim("show", memory).out
    assert "Held for branch feature:" in bob.dim("status").out
    assert bob.json("recall", "payment")["memories"][0]["claim"] == THREE
    bob.sh("git switch -q feature")
    assert seen(bob) == {FIVE: OK}
    assert "held for branch feature" in bob.dim("why", memory).out


def test_each_revision_keeps_its_confidence(ann, memory):
    ann.commit()
    ann.sh("git push -q")
    earned = ann.standing()
    branch_with(ann, memory, 5)
    assert ann.standing() == (OK, 0.8)
    ann.sh("git -c core.hooksPath=/dev/null switch -q main")
    assert ann.json("show", memory)["confidence"] >= earned[1] >= 0.8
    assert ann.statuses() == {THREE: OK}


@pytest.mark.parametrize("how", LANDINGS)
@pytest.mark.parametrize("broken", [False, True])
def test_landing_counts_in_a_new_clone(ann, bob, memory, how, broken):
    bob.sh("git push -q origin main:release")
    branch_with(ann, memory, 5)
    hub = land(ann, how)
    if broken:
        hub.commit(retries(7))
        hub.sh("git push -q")
    new = fresh(ann, "new")
    assert seen(new) == {FIVE: STALE if broken else OK}
    assert new.json("status")["held"] == []
    new.sh("git switch -q release")
    assert seen(new) == {THREE: OK}
    assert "the trunk has a later revision" in new.dim("show", memory).out


@pytest.mark.parametrize("how", LANDINGS)
def test_a_new_memory_is_stale_only_once_it_has_landed(ann, bob, memory, how):
    added = add_cache(ann)
    bob.sh("git pull -q")
    assert seen(bob, "--strict") == {THREE: OK}
    assert "branch feature" in bob.dim("show", added).out
    assert "branch feature" in bob.dim("why", added).out
    assert CACHE not in bob.dim("brief", "-p", "src").out + bob.dim("recall", "cached").out
    hub = land(ann, how)
    hub.commit({"src/cache.py": "TTL = 5\n"})
    hub.sh("git push -q")
    assert seen(fresh(ann, "new"))[CACHE] == STALE


def test_a_later_commit_of_the_branch_breaks_it_before_a_squash(ann, memory):
    add_cache(ann)
    ann.commit({"src/cache.py": "TTL = 5\n"})
    ann.sh("git push -q")
    land(ann)
    assert seen(fresh(ann, "new"))[CACHE] == STALE


def test_a_new_memory_is_served_elsewhere_while_it_passes(ann, bob, memory):
    add_cache(ann, "PATH_EXISTS:README.md")
    bob.sh("git fetch -q")
    assert "from branch feature, not landed" in bob.dim("brief", "-p", "README.md").out
    assert seen(bob)[CACHE] == OK
    bob.dim("generate-context")
    assert CACHE not in (bob / "AGENTS.md").read_text()
    bob.sh("rm AGENTS.md; git rm -q README.md")
    bob.dim("check")
    bob.commit()
    assert seen(bob) == {THREE: OK}
    bob.sh("git merge -q --squash origin/feature; git commit -qm Squash")
    assert seen(bob)[CACHE] == STALE


@pytest.mark.parametrize("first", ["memory", "commit"])
def test_a_memory_without_checks_is_labelled_until_it_lands(ann, bob, memory, first):
    ann.sh("git switch -qc feature")
    steps = {"memory": lambda: ann.remember(CACHE), "commit": lambda: ann.commit(CACHE_FILE)}
    for step in sorted(steps, key=first.__ne__):
        steps[step]()
    ann.sh("git push -qu origin feature")
    bob.sh("git pull -q")
    assert "from branch feature" in bob.dim("recall", "cached").out
    land(ann)
    bob.sh("git pull -q")
    assert CACHE in (found := bob.dim("recall", "cached").out)
    assert "feature" not in found


@pytest.mark.parametrize("piece", [evidence, command])
@pytest.mark.parametrize("state", ["uncommitted", "unpushed"])
def test_an_edit_on_main_belongs_to_the_commit_that_carries_its_code(ann, bob, state, piece):
    memory = begin(ann, bob, piece)
    ann.write(retries(5))
    if state == "unpushed":
        ann.commit()
    assert f"held for {state} work on main" in reword(ann, memory, 5, piece=piece).err
    assert seen(ann) == {FIVE: OK}
    ann.dim("sync")
    bob.dim("sync")
    assert bob.claims() == [THREE]
    ann.sh(
        "git switch -qc feature; git commit -qam Five --allow-empty; git branch -f main origin/main"
    )
    ann.sh("git push -qu origin feature; git switch -q main")
    assert seen(ann) == {THREE: OK}
    assert [it["branch"] for it in ann.json("status")["held"]] == ["feature"]
    land(ann)
    bob.sh("git pull -q")
    assert bob.claims() == [FIVE]


def test_discarding_the_code_brings_the_old_revision_back(ann, memory):
    ann.write(retries(5))
    reword(ann, memory, 5)
    ann.write(retries(6))
    assert seen(ann) == {FIVE: STALE}
    ann.sh("git checkout -q .")
    assert seen(ann) == {THREE: OK}
    ann.commit(retries(4))
    assert seen(ann) == {THREE: STALE}


def test_unrelated_edits_hold_nothing_back_on_main(ann, memory):
    ann.write({"README.md": "Edited\n", "notes.txt": "new"})
    assert ann.dim("update", memory, "-e", "PATH_EXISTS:src/money.py").err == ""
    ann.remember("No floats", "ABSENT:. :: float")
    assert ann.json("status")["held"] == []


def test_an_edit_on_main_leaves_older_lines_the_old_revision(ann, memory):
    ann.sh("git branch release; git branch backport")
    change = ann.commit(retries(5))
    ann.sh("git branch between")
    ann.commit({"README.md": "More\n"})
    ann.sh("git push -q")
    assert reword(ann, memory, 5).err == ""
    ann.dim("update", memory, "-c", f"{FIVE}!")
    ann.sh("git switch -q release")
    assert seen(ann) == {THREE: OK}
    ann.sh("git switch -q between")
    assert seen(ann) == {f"{FIVE}!": OK}
    ann.sh(f"git switch -q backport; git commit -qm Other --allow-empty; git cherry-pick {change}")
    assert seen(ann) == {f"{FIVE}!": OK}


def test_an_amended_trunk_keeps_its_memories(repo):
    repo.commit(retries(3))
    memory = repo.remember(THREE, evidence(3))
    repo.write(retries(4))
    repo.sh("git commit -qa --amend -m Four")
    assert seen(repo) == {THREE: STALE}
    repo.dim("update", memory, "--remove-evidence", 1, "-e", "PATH_EXISTS:src")
    repo.sh("git commit -q --amend -m Again")
    assert seen(repo) == {THREE: OK}


@pytest.mark.parametrize("piece", ["ABSENT:src :: float", "STATIC_CHECK:! grep -rq float src"])
def test_a_rule_from_main_reaches_an_older_branch(repo, piece):
    repo.sh("git switch -qc older")
    repo.commit({"src/tax.py": "float(2)\n"})
    repo.sh("git switch -q main")
    repo.commit(CACHE_FILE)
    repo.remember("No floats", piece)
    added = repo.remember(CACHE, "PATH_EXISTS:src/cache.py")
    repo.sh("git switch -q older")
    assert seen(repo) == {"No floats": STALE}
    assert "it is from main" in repo.dim("show", added).out
    assert repo.json("verify")["summary"]["not_applying"] == 1


def test_where_it_cannot_be_told_a_trunk_memory_applies(repo):
    repo.sh("git branch older")
    repo.commit(CACHE_FILE)
    repo.remember(CACHE, "TEST_RESULT:test -f src/cache.py")
    repo.sh("git switch -q older")
    assert seen(repo, "--deep") == {CACHE: STALE}


@pytest.mark.parametrize("verb", ["forget", "refute"])
def test_dropping_a_stale_memory_is_held(ann, bob, memory, verb):
    ann.sh("git switch -qc feature")
    ann.write(retries(5))
    assert "held for branch feature" in ann.dim(verb, memory).err
    ann.commit()
    ann.sh("git push -qu origin feature")
    dropped = {} if verb == "forget" else {THREE: "REFUTED"}
    assert seen(ann) == seen(fresh(ann, "pr", "--depth 1 -b feature")) == dropped
    bob.sh("git pull -q")
    assert seen(bob) == {THREE: OK}
    bob.commit(retries(4))
    assert seen(bob) == {THREE: STALE}
    land(ann)
    assert seen(fresh(ann, "new")) == dropped


def test_other_edits_take_effect_everywhere(ann, memory):
    ann.sh("git switch -qc feature")
    ann.commit(CACHE_FILE)
    assert ann.dim("update", memory, "-c", "Tried thrice").err == ""
    assert "held" in ann.dim("update", memory, "-c", "Mine", "--branch").err
    ann.dim("pin", memory)
    ann.sh("git switch -q main")
    assert ann.claims() == ["Tried thrice"]
    assert ann.json("show", memory)["pinned"]
    assert "contradict" in ann.dim("forget", memory, "--branch", "--everywhere", code=1).err


def test_a_second_step_is_held_with_the_first(ann, memory):
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    ann.dim("update", memory, "--remove-evidence", 1, "-e", evidence(5))
    assert "held" in ann.dim("update", memory, "-c", FIVE).err
    ann.sh("git switch -q main")
    assert seen(ann) == {THREE: OK}


@pytest.mark.parametrize("when", ["at once", "again", "alone"])
def test_everywhere_does_not_wait(ann, memory, when):
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    if when != "at once":
        reword(ann, memory, 5)
    if when == "alone":
        ann.dim("update", memory, "--everywhere")
    else:
        reword(ann, memory, 5, "--everywhere")
    ann.sh("git switch -q main")
    assert seen(ann) == {FIVE: STALE}
    assert len(ann.verify()["evidence"]) == 1


def test_a_branch_wins_over_later_edits_to_what_it_replaced(ann, bob, memory):
    branch_with(ann, memory, 5)
    bob.dim("update", memory, "-c", "Thrice", "-k", "invariant")
    bob.sh("git push -q")
    ann.dim("sync")
    assert (ann.claims(), ann.json("show", memory)["kind"]) == ([FIVE], "INVARIANT")
    for claim in ("Thrice!", "Thrice!!"):  # These have not been sent when the branch lands.
        bob.dim("update", memory, "-c", claim)
    land(ann)
    ann.sh("git switch -q main; git pull -q; git push -q")
    bob.sh("git pull -q")
    assert (seen(bob), bob.queue()) == ({FIVE: OK}, [])


def test_a_part_of_a_branch_is_not_its_landing(ann, bob, memory):
    ann.sh("git switch -qc feature")
    extra = "".join(f"EXTRA_{it} = 1\n" for it in range(20))
    ann.commit(retries(5))
    part = ann.commit(retries(5, bottom=extra))
    reword(ann, memory, 5)
    ann.sh("git push -qu origin feature")
    bob.sh(f"git pull -q; git cherry-pick {part}; git push -q")
    assert seen(bob) == {THREE: OK}
    bob.sh(f"git cherry-pick {part}^")
    assert seen(bob) == {FIVE: OK}


def test_a_later_branch_of_the_same_name_inherits_nothing(ann, memory):
    branch_with(ann, memory, 5)
    ann.sh("git switch -qC feature main")
    ann.commit(CACHE_FILE)
    assert seen(ann) == {THREE: OK}


def test_a_clone_with_no_history(ann, bob, memory):
    branch_with(ann, memory, 5)
    hub = forge(ann)
    hub.commit({"README.md": "More\n"})
    hub.sh("git push -q; git checkout -q --detach; git merge -q -m PR origin/feature")
    hub.sh("git push -q origin HEAD:refs/heads/pull; git switch -q main")
    assert seen(fresh(ann, "before", "--depth 1")) == {THREE: OK}
    assert seen(fresh(ann, "pull", "--depth 1 -b pull")) == {FIVE: OK}
    land(ann)
    after = fresh(ann, "after", "--depth 1")
    assert seen(after) == {FIVE: OK}
    after.commit(retries(7))
    after.dim("verify", code=2)
    bob.sh("git pull -q; git push -q")
    bob.commit(retries(3))
    bob.sh("git push -q")
    assert seen(fresh(ann, "reverted", "--depth 1")) == {FIVE: STALE}


@pytest.mark.parametrize(("answer", "claim"), [("approve", FIVE), ("reject", SEVEN)])
def test_two_branches_that_both_land_are_a_conflict(ann, bob, memory, answer, claim):
    branch_with(ann, memory, 5)
    branch_with(bob, memory, 7, "other")
    assert (seen(ann), seen(bob), bob.queue()) == ({FIVE: OK}, {SEVEN: OK}, [])
    hub = land(ann)
    hub.sh("git merge -q -X theirs -m Merge origin/other; git push -q")
    bob.sh("git switch -q main; git pull -q")
    assert seen(bob) == {SEVEN: OK}
    (item,) = bob.queue()
    assert (item["type"], item["shown"], item["offered"]) == ("conflict", SEVEN, FIVE)
    assert "both have landed" in bob.dim("review", "list").out
    bob.dim("review", answer, item["id"])
    bob.dim("sync")
    ann.sh("git switch -q main; git pull -q")
    assert ann.claims() == [claim]
    assert len(ann.verify()["evidence"]) == 1
    assert "conflict" not in [it["type"] for it in ann.queue()]


def test_review_offers_to_drop_what_a_deleted_branch_left(ann, bob, memory):
    add_cache(ann)
    ann.commit(retries(5))
    reword(ann, memory, 5)
    ann.dim("sync")
    bob.sh("git pull -q")
    assert bob.queue() == []
    bob.sh("git push -q origin :feature")
    assert len(fresh(ann, "new").queue()) == 2
    items = bob.queue()
    assert [(it["type"], it["branch"]) for it in items] == [("leftover", "feature")] * 2
    for item in items:
        assert "Dropped" in bob.dim("review", "reject", item["id"]).out
    assert (bob.claims(), bob.queue(), bob.json("status")["held"]) == ([THREE], [], [])
    bob.dim("undo")
    assert len(bob.json("status")["held"]) == 1


def test_a_teammates_unpushed_branch_is_not_offered(ann, bob, memory):
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    reword(ann, memory, 5)
    ann.sh("git branch -m renamed; dim sync; git switch -q main")
    bob.dim("sync")
    assert ann.queue() == bob.queue() == []


def test_keeping_a_new_memory_of_a_deleted_branch_makes_it_the_trunks(ann, memory):
    add_cache(ann, "PATH_EXISTS:README.md")
    ann.sh("git switch -q main; git branch -qD feature; git push -q origin :feature")
    ann.dim("review", "approve", ann.queue()[0]["id"])
    ann.commit({"README.md": None})
    assert seen(ann)[CACHE] == STALE


def test_a_refused_push_of_main_lands_nothing(ann, bob, memory):
    ann.commit(retries(5))
    reword(ann, memory, 5)
    refuse = "#!/bin/sh\n! grep -q refs/heads/main\n"
    Repo(ann.path.parent / "hub.git").write({"hooks/pre-receive": refuse})
    ann.sh("git push -q", code=1)
    assert seen(fresh(ann, "full")) == seen(fresh(ann, "ci", "--depth 1")) == {THREE: OK}
    ann.dim("sync")
    stored = ann.sh(
        "git show refs/dimag/memories:$(git ls-tree -r --name-only refs/dimag/memories)"
    )
    assert f"\nclaim: {THREE}" in stored


@pytest.mark.parametrize("told", ["setting", "remote"])
def test_the_trunk_can_have_another_name(ann, memory, told):
    ann.sh("git switch -qc develop; git push -qu origin develop")
    if told == "setting":
        ann.sh("git config dimag.trunk origin/develop")
    else:
        ann.sh("git -C ../hub.git symbolic-ref HEAD refs/heads/develop")
        ann.sh("git remote set-head origin -d; dim sync")
    ann.commit(retries(5))
    ann.sh("git push -q")
    assert reword(ann, memory, 5).err == ""
    ann.sh("git switch -q main")
    assert "lands on develop" in ann.dim("update", memory, "-e", "PATH_EXISTS:src").err


def test_purge_is_never_held(ann, bob, memory):
    branch_with(ann, memory, 5)
    ann.dim("purge", memory)
    bob.sh("git pull -q")
    assert bob.claims() == []


def test_check_lists_what_a_branch_does_to_the_memories(ann, memory):
    kept = [ann.remember(it, "PATH_EXISTS:src") for it in ("To forget", "To refute", "To reword")]
    ann.sh("git switch -qc feature")
    ann.dim("forget", kept[0])
    ann.commit(retries(5))
    ann.dim("check", "--base", "main", code=2)
    ann.dim("update", memory, "--remove-evidence", 1)
    ann.dim("refute", kept[1])
    ann.dim("update", kept[2], "-c", "Reworded @someone <b>")
    ann.remember(FIVE, evidence(5))
    ann.sh("git push -qu origin feature")
    ci = fresh(ann, "ci")
    ci.sh("git checkout -q --detach; git merge -q --no-ff -m PR origin/feature")
    listed = ci.json("check", "--base", "origin/main", code=0)["memory_changes"]
    assert [(it["claim"], it["changes"]) for it in listed] == [
        (THREE, ["weakened"]),
        ("To forget", ["forgot"]),
        ("To refute", ["refuted"]),
        ("Reworded @someone <b>", ["reworded"]),
        (FIVE, ["added"]),
    ]
    assert (len(listed[0]["before"]["evidence"]), listed[0]["after"]["evidence"]) == (1, [])
    for style in ("text", "markdown", "github"):
        out = ci.dim("check", "--base", "origin/main", "--format", style).out
        assert all(it in out for it in ("RETRIES = 3", "To reword", "Reworded", "To forget", FIVE))
        assert style != "markdown" or "<b>" not in out
    ci.sh("git switch -qc other origin/main; git commit -qm Other --allow-empty")
    assert ci.json("check", "--base", "origin/main")["memory_changes"] == []


def test_require_memories(repo):
    assert "no memories" in repo.dim("verify", "--require-memories", code=3).err
    repo.remember("It has a README", "PATH_EXISTS:README.md")
    for shard in ("1/2", "2/2"):
        repo.dim("verify", "--require-memories", "--shard", shard)


def test_looking_runs_no_command(ann, bob):
    def noisy(number):
        return f"STATIC_CHECK:touch ~/ran; grep -q 'RETRIES = {number}' src/retry.py"

    memory = begin(ann, bob, noisy)
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    reword(ann, memory, 5, piece=noisy)
    ann.sh("git switch -q main")
    ann.commit(retries(4))
    ann.sh("rm -f ~/ran; dim list; dim status; dim log; dim review list; test ! -e ~/ran")


def test_an_edit_runs_no_command_on_code_that_has_not_changed(repo):
    memory = repo.remember("Claim", "STATIC_CHECK:touch ran")
    repo.dim("update", memory, "-c", "Reworded")
    repo.dim("forget", memory)
    assert not (repo / "ran").exists()


def test_the_recipe_for_pull_requests(ann, memory):
    recipe = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text())[2]
    steps = yaml.safe_load(recipe)["jobs"]["review"]["steps"]
    script = "; ".join(it["run"] for it in steps if it.get("run", "").startswith("dim "))
    ann.sh("git switch -qc feature; dim trust export > .dimag-trust.yaml")
    ann.commit(retries(5) | {"AGENTS.md": "Retries are in `src/retry.py`.\n"})
    ann.sh("git push -qu origin feature")
    job = f"export BASE=origin/main GITHUB_STEP_SUMMARY=../summary; {script}"
    fresh(ann, "first", "-b feature").sh(job, code=2)
    ann.dim("update", memory, "--remove-evidence", 1)
    ann.sh("git push -q")
    fresh(ann, "second", "-b feature").sh(job)
    assert "**Weakened**" in (ann / "../summary").read_text()
