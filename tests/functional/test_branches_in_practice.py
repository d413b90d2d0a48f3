"""Branches as they really go: stacked, amended, picked apart, and written in the wrong order."""

import pytest
from support.branches import (
    CACHE,
    CACHE_FILE,
    FIVE,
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

from dimag import Project

TTL = "CONTAINS:src/cache.py :: TTL = 60"


def main_moves_on(near, files=None):
    hub = forge(near)
    hub.commit(files or {"README.md": "More\n"})
    hub.sh("git push -q")
    return hub


def test_memory_first_on_a_stacked_branch(ann, bob, memory):
    ann.sh("git switch -qc lower")
    ann.commit(CACHE_FILE)
    ann.sh("git push -qu origin lower; git switch -qc upper")
    reword(ann, memory, 5)
    ann.commit(retries(5))
    ann.sh("git push -qu origin upper")
    land(ann, name="lower")
    assert seen(fresh(ann, "new")) == {THREE: OK}


@pytest.mark.parametrize(
    "piece", ["DEFINES:get(key)", "TEST_RESULT:ls src | grep -q cache", "CONTAINS:. :: TTL = 60"]
)
def test_new_memory_on_main_about_an_untracked_file(ann, memory, piece):
    ann.write(CACHE_FILE)
    ann.remember(CACHE, piece)
    ann.sh("git switch -qc feature")
    ann.commit()
    assert seen(ann, "--deep")[CACHE] == OK
    ann.sh("git push -qu origin feature; git switch -q main")
    assert seen(ann, "--deep") == {THREE: OK}


def test_new_memory_and_a_partial_commit(ann, bob, memory):
    ann.write(CACHE_FILE | {"src/money.py": "def total(cents):\n    return sum(cents) or 0\n"})
    ann.remember(CACHE, "CONTAINS:src/*.py :: TTL = 60")
    ann.sh("git commit -qm 'Small fix' src/money.py; git push -q; git switch -qc feature")
    ann.commit()
    ann.sh("git push -qu origin feature")
    assert seen(fresh(ann, "new")) == {THREE: OK}


def test_edit_and_a_partial_commit_on_a_branch(ann, bob, memory):
    ann.sh("git switch -qc lower")
    ann.write(retries(5, bottom="import os\n"))
    reword(ann, memory, 5)
    ann.write(retries(3, bottom="import os\n"))
    ann.sh("git add -A")
    ann.write(retries(5, bottom="import os\n"))
    ann.sh("git commit -qm Prepare; git push -qu origin lower; git switch -qc upper")
    ann.commit()
    ann.sh("git push -qu origin upper")
    forge(ann).sh("git merge -q --no-ff -m Merge origin/lower; git push -q")
    assert seen(fresh(ann, "new")) == {THREE: OK}


@pytest.mark.parametrize("what", ["forget", "new"])
def test_written_in_a_single_branch_clone_then_squashed(ann, memory, what):
    ann.sh("git push -q origin main:feature")
    agent = fresh(ann, "agent", "--depth 1 -b feature")
    if what == "forget":
        agent.commit(retries(5))
        assert "held" in agent.dim("forget", memory).err
    else:
        agent.commit(CACHE_FILE)
        agent.remember(CACHE, TTL)
    agent.sh("git push -q; dim sync")
    hub = land(ann)
    if what == "new":
        hub.commit({"src/cache.py": "TTL = 5\n"})
        hub.sh("git push -q")
    assert seen(fresh(ann, "new")) == ({} if what == "forget" else {THREE: OK, CACHE: STALE})


@pytest.mark.parametrize("what", ["line", "file"])
def test_a_break_on_main_is_not_the_landing_of_a_deletion(ann, memory, what):
    ann.sh("git switch -qc feature")
    gone = retries(3)["src/retry.py"].replace("RETRIES = 3\n", "")
    ann.commit({"src/retry.py": gone if what == "line" else None})
    ann.dim("forget", memory)
    ann.sh("git push -qu origin feature")
    hub = forge(ann)
    hub.sh("git mv src/retry.py src/again.py") if what == "file" else hub.write(retries(7))
    hub.commit()
    hub.sh("git push -q")
    assert seen(fresh(ann, "new")) == {THREE: STALE}


def test_a_part_is_picked_and_the_command_cannot_run(ann, bob):
    def piece(number):
        return command(number).replace("STATIC_CHECK", "TEST_RESULT")

    memory = begin(ann, bob, piece)
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    part = ann.commit(retries(5, bottom="".join(f"EXTRA_{it} = 1\n" for it in range(5))))
    reword(ann, memory, 5, piece=piece)
    ann.sh("git push -qu origin feature")
    bob.sh(f"git pull -q; git cherry-pick {part}; git push -q")
    ann.sh("git switch -q main; git pull -q")
    assert seen(ann, "--deep") == {THREE: OK}


def test_a_branch_wins_over_two_edits_on_main(ann, bob, memory):
    branch_with(ann, memory, 5)
    for number in (4, 6):
        bob.commit(retries(number))
        bob.sh("git push -q")
        reword(bob, memory, number)
    bob.dim("update", memory, "-c", "A payment is tried six times.")
    bob.dim("sync")
    forge(ann).sh("git merge -q -X theirs -m Merge origin/feature; git push -q")
    assert seen(fresh(ann, "new")) == {FIVE: OK}


def test_a_forget_lands_by_squash_after_a_rename(ann, bob):
    memory = begin(ann, bob, lambda n: f"CONTAINS:src :: RETRIES = {n}")
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    ann.dim("forget", memory)
    ann.sh("git push -qu origin feature")
    forge(ann).sh(
        "git mv src/retry.py src/again.py; git commit -qm Rename;"
        "git merge -q --squash origin/feature; git commit -qm Squash;"
        "git push -q origin main :feature"
    )
    assert seen(fresh(ann, "new")) == {}


def test_undo_of_the_first_of_two_held_edits(ann, memory):
    branch_with(ann, memory, 5)
    ann.commit(retries(7))
    reword(ann, memory, 7)
    ann.dim("undo", ann.json("log")["changes"][1]["id"])
    assert seen(ann) == {SEVEN: OK}


def test_depth_1_catches_a_break_of_a_memory_pushed_to_main(ann, memory):
    ann.write(CACHE_FILE)
    ann.sh("git add -A")
    ann.remember(CACHE, TTL)
    ann.commit()
    ann.sh("git push -q")
    hub = forge(ann)
    hub.commit({"src/cache.py": CACHE_FILE["src/cache.py"].replace("60", "5")})
    hub.sh("git push -q")
    assert seen(fresh(ann, "ci", "--depth 1")) == {THREE: OK, CACHE: STALE}


def test_depth_1_main_and_a_second_held_edit(ann, memory):
    branch_with(ann, memory, 5)
    ann.dim("update", memory, "--remove-evidence", 1, "-e", "SYMBOL:src/retry.py::RETRIES")
    ann.dim("sync")
    main_moves_on(ann)
    assert seen(fresh(ann, "ci", "--depth 1")) == {THREE: OK}


@pytest.mark.parametrize("what", ["edit", "new"])
def test_no_remote_commit_moved_from_main_to_a_branch(repo, what):
    repo.dim("init")
    repo.commit(retries(3))
    memory = repo.remember(THREE, evidence(3))
    repo.commit(retries(5))
    reword(repo, memory, 5) if what == "edit" else repo.remember(FIVE, evidence(5))
    repo.sh("git branch feature; git reset -q --hard HEAD^")
    assert seen(repo) == {THREE: OK}
    repo.commit({"README.md": "More\n"})
    assert seen(repo) == {THREE: OK}


@pytest.mark.parametrize("what", ["spaces", "large"])
def test_an_edit_on_main_over_a_change_that_leaves_no_trace(ann, bob, what):
    pad = "# padding line\n" * 150_000 * (what == "large")
    new = "RETRIES=3" if what == "spaces" else "RETRIES = 5"
    ann.commit({"src/retry.py": f"{pad}RETRIES = 3\n"})
    ann.sh("git push -q")
    memory = ann.remember(THREE, evidence(3))
    ann.write({"src/retry.py": f"{pad}{new}\n"})
    ann.dim(
        "update",
        memory,
        "-c",
        "New",
        "--remove-evidence",
        1,
        "-e",
        f"CONTAINS:src/retry.py :: {new}",
    )
    assert seen(ann) == {"New": OK}


def test_a_backport_brings_only_its_own_revision(ann, memory):
    ann.sh("git branch release")
    ann.commit(CACHE_FILE)
    ann.sh("git push -q")
    ann.dim("update", memory, "-e", TTL)
    change = ann.commit(retries(5))
    ann.sh("git push -q")
    reword(ann, memory, 5)
    assert seen(ann) == {FIVE: OK}
    ann.sh(f"git switch -q release; git cherry-pick {change}")
    assert seen(ann) == {FIVE: OK}


def test_an_edit_at_a_detached_old_tag(ann, memory):
    ann.sh("git tag v1")
    ann.commit(retries(5))
    ann.sh("git push -q")
    reword(ann, memory, 5)
    ann.sh("git checkout -q v1")
    ann.dim("update", memory, "-e", "VALUE:src/retry.py::RETRIES == 3")
    ann.sh("git switch -q main")
    assert seen(ann) == {FIVE: OK}


def test_a_proposal_from_a_branch_approved_on_main(ann, memory):
    ann.sh("git switch -qc feature")
    ann.commit(CACHE_FILE)
    Project(ann.path).propose(CACHE, evidence=[TTL])
    ann.sh("git push -qu origin feature; git switch -q main")
    ann.dim("review", "approve", "all")
    assert seen(ann) == {THREE: OK}


def test_bare_undo_gets_past_a_change_that_a_later_edit_covers(ann, bob, memory):
    ann.remember("Mistake")
    ann.dim("update", memory, "-c", "Thrice")
    ann.dim("sync")
    bob.dim("sync")
    bob.dim("update", memory, "-c", "Three times")
    bob.dim("sync")
    ann.dim("sync")
    ann.dim("undo")
    ann.dim("undo")
    assert ann.claims() == ["Three times"]


def test_amending_a_branch_keeps_its_new_memory(ann, memory):
    ann.sh("git switch -qc feature")
    ann.commit({"README.md": "# Shop\nDraft\n"})
    ann.remember("No floats", "ABSENT:src :: float")
    ann.write({"README.md": "# Shop\nFinal\n"})
    ann.sh("git commit -qa --amend -m Final; git push -qu origin feature")
    ann.commit({"src/tax.py": "float(2)\n"})
    assert seen(ann) == {THREE: OK, "No floats": STALE}


def test_amending_a_branch_keeps_its_held_edit(ann, memory):
    ann.sh("git switch -qc feature")
    ann.commit({"README.md": "# Shop\nDraft\n"})
    ann.dim("update", memory, "-e", "PATH_EXISTS:src/money.py")
    ann.write({"README.md": "# Shop\nFinal\n"})
    ann.sh("git commit -qa --amend -m Final; git push -qu origin feature")
    land(ann)
    assert len(fresh(ann, "new").verify()["evidence"]) == 2


def test_check_says_that_a_purge_may_hide_a_weakening(ann, bob, memory):
    secret = ann.remember("Secret")
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    ann.dim("update", memory, "--remove-evidence", 1, "--everywhere")
    assert ann.json("check", "--base", "main")["memory_changes"]
    ann.dim("purge", secret)
    assert f"the record of earlier edits: {secret}" in ann.dim("check", "--base", "main").out


def test_check_lists_a_purge_made_on_the_branch(ann, memory):
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    ann.dim("check", "--base", "main", code=2)
    ann.dim("purge", memory)
    assert memory in ann.dim("check", "--base", "main").out


def test_a_line_separator_in_a_commit_subject(ann, memory):
    ann.commit(message="Pasted\u2028title")
    ann.sh("git switch -qc feature")
    ann.write(retries(5))
    reword(ann, memory, 5)
    ann.commit()
    assert seen(ann) == {FIVE: OK}


def test_a_file_name_that_is_not_utf8(ann, memory):
    ann.sh("git switch -qc feature; echo x > \"$(printf 'caf\\351.txt')\"")
    ann.commit()
    ann.remember("Plain")
    assert "Plain" in ann.claims()
    ann.dim("sync")
    assert "Plain" in fresh(ann, "new").claims()


def test_an_old_branch_does_not_take_over_depth_1_main(ann, bob, memory):
    ann.sh("git switch -qc feature")
    ann.commit(CACHE_FILE)
    ann.dim(
        "update", memory, "-c", FIVE, "--remove-evidence", 1, "-e", "SYMBOL:src/retry.py::RETRIES"
    )
    ann.sh("git push -qu origin feature")
    bob.commit(retries(7))
    bob.sh("git push -q")
    reword(bob, memory, 7)
    bob.dim("sync")
    assert seen(fresh(ann, "ci", "--depth 1")) == {SEVEN: OK}


def test_an_edit_on_a_main_that_is_behind(ann, bob, memory):
    branch_with(ann, memory, 5)
    land(ann)
    ann.sh("git switch -q main; git pull -q; git push -q")
    bob.dim("sync")
    bob.dim("update", memory, "-e", "VALUE:src/retry.py::RETRIES == 3")
    bob.dim("sync")
    new = fresh(ann, "new")
    assert (seen(new), [it["type"] for it in new.queue()]) == ({FIVE: OK}, ["conflict"])


def test_new_memory_about_an_untracked_file_on_a_stacked_branch(ann, memory):
    ann.sh("git switch -qc lower")
    ann.commit({"README.md": "More\n"})
    ann.sh("git push -qu origin lower; git switch -qc upper")
    ann.write(CACHE_FILE)
    ann.remember(CACHE, "DEFINES:get(key)")
    ann.commit()
    ann.sh("git push -qu origin upper")
    land(ann, name="lower")
    assert seen(fresh(ann, "new")) == {THREE: OK}


def test_a_dropped_commit_takes_its_revision_along(ann, memory):
    ann.sh("git switch -qc feature")
    ann.commit(retries(3, bottom="import os\n"))
    ann.commit(retries(5, bottom="import os\n"))
    reword(ann, memory, 5)
    ann.sh("git push -qu origin feature; git branch later; git reset -q --hard HEAD^; git push -qf")
    land(ann)
    assert seen(fresh(ann, "new")) == {THREE: OK}


def test_a_stash_moved_to_another_branch(ann, memory):
    ann.sh("git switch -qc other")
    ann.commit(retries(3, bottom="import os\n"))
    ann.write(retries(5, bottom="import os\n"))
    reword(ann, memory, 5)
    ann.sh("git stash -q; git push -qu origin other; git switch -qc feature main; git stash pop -q")
    ann.commit()
    ann.sh("git push -qu origin feature")
    land(ann, "merge", name="other")
    assert seen(fresh(ann, "new")) == {THREE: OK}


def test_one_identity_is_not_offered_its_other_clones_live_branch(ann, bob, memory):
    bob.sh("git config user.name Ann")
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    reword(ann, memory, 5)
    ann.sh("git push -qu origin feature")
    bob.dim("sync")
    assert bob.queue() == []


def test_a_release_merged_up_with_ours(ann, bob, memory):
    ann.sh("git push -q origin main:release")
    bob.commit(retries(5))
    bob.sh("git push -q")
    reword(bob, memory, 5)
    bob.dim("sync")
    ann.sh("git fetch -q; git switch -q release")
    ann.commit(retries(4))
    reword(ann, memory, 4)
    ann.sh("git push -q")
    assert seen(fresh(ann, "a")) == seen(fresh(ann, "b", "--depth 1")) == {FIVE: OK}
    forge(ann).sh("git merge -q -s ours -m Up origin/release; git push -q")
    assert seen(fresh(ann, "c")) == {FIVE: OK}


@pytest.mark.parametrize(
    "last", [["forget"], ["update", "--remove-evidence", 1, "-e", "ABSENT:src :: = 5$"]]
)
def test_a_release_keeps_its_revision_through_two_of_the_trunk(repo, last):
    repo.commit(retries(3))
    memory = repo.remember(THREE, evidence(3))
    repo.sh("git branch release")
    repo.commit(retries(5))
    reword(repo, memory, 5)
    repo.commit({"src/retry.py": ""})
    repo.dim(last[0], memory, *last[1:])
    repo.sh("git switch -q release")
    assert seen(repo) == {THREE: OK}


def test_removing_the_old_code_another_way_is_no_landing(ann, memory):
    ann.sh("git switch -qc feature")
    ann.commit(retries(5))
    ann.dim("update", memory, "-c", FIVE, "--remove-evidence", 1, "-e", "ABSENT:src :: RETRIES = 3")
    ann.sh("git switch -q main")
    ann.commit(retries(4))
    assert seen(ann) == {THREE: STALE}


def test_a_branch_that_takes_mains_side_of_a_conflict_shows_mains_revision(ann, bob, memory):
    branch_with(ann, memory, 5)
    bob.commit(retries(7))
    reword(bob, memory, 7)
    bob.sh("git push -q")
    ann.sh("git fetch -q; git merge -q -X theirs --no-edit origin/main")
    assert seen(ann) == {SEVEN: OK}


@pytest.mark.parametrize("move", ["git mv", "mv"])
def test_a_forget_lands_with_the_rename_that_it_was_written_for(ann, bob, move):
    ann.commit(CACHE_FILE | retries(3))
    memory = ann.remember(CACHE, "PATH_EXISTS:src/cache.py")
    ann.sh(f"git push -q; {move} src/cache.py src/memo.py")
    ann.dim("forget", memory)
    ann.sh("git switch -qc feature; git add -A; git commit -qm Rename; git push -qu origin feature")
    assert seen(ann) == {}
    land(ann)
    bob.sh("git pull -q")
    assert seen(bob) == {}


def test_a_forget_lands_with_the_rename_of_a_large_folder(ann, bob):
    files = {f"app/m{n:03}.py": f"A{n} = 1\nB{n} = 2\n" for n in range(210)}
    ann.commit(files | {"app/cache.py": CACHE_FILE["src/cache.py"]} | retries(3))
    memory = ann.remember(CACHE, "PATH_EXISTS:app/cache.py")
    ann.sh("git push -q; git switch -qc feature; git mv app lib; git commit -qm Rename")
    ann.dim("forget", memory)
    ann.sh("git push -qu origin feature")
    assert seen(ann) == {}
    land(ann)
    bob.sh("git pull -q")
    assert seen(bob) == {}


@pytest.mark.parametrize("branch", [True, False])
def test_a_forget_lands_with_a_deletion_despite_an_untracked_backup(ann, bob, branch):
    ann.commit(CACHE_FILE | retries(3))
    memory = ann.remember(CACHE, "PATH_EXISTS:src/cache.py")
    ann.sh("git push -q; mv src/cache.py src/cache.py.bak")
    ann.dim("forget", memory)
    if branch:
        ann.sh("git switch -qc feature; git commit -qam Delete; git push -qu origin feature")
        land(ann)
    else:
        ann.sh("git commit -qam Delete; git push -q")
    bob.sh("git pull -q")
    assert seen(bob) == {}


@pytest.mark.parametrize("order", [1, -1])
def test_proposed_updates_from_main_and_a_branch_both_stay(repo, order):
    repo.commit(retries(3))
    memory = repo.remember(THREE, evidence(3))
    repo.sh("git switch -qc feature")
    repo.commit(retries(5))
    updates = [("main", ["-e", "PATH_EXISTS:src/retry.py"]), ("feature", [FIVE, "-e", evidence(5)])]
    for branch, words in updates[::order]:
        repo.sh(f"git switch -q {branch}")
        repo.dim("propose", "--updates", memory, *words)
    assert len(repo.queue()) == 2
