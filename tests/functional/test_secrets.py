"""Keeping credentials out, and getting them out again."""

from support.world import Repo

from dimag import Project

# In pieces, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "a1B2" * 9


def test_every_way_in_refuses_unless_forced(repo):
    memory = repo.remember("Claim")
    repo.write({"m.yaml": f"claim: Use {TOKEN}"})
    for args in (
        ["remember", f"Use {TOKEN}"],
        ["remember", "Claim", "-e", f"STATIC_CHECK:true {TOKEN}"],
        ["update", memory, "-c", TOKEN],
        ["refute", memory, "--reason", TOKEN],
        ["import", "m.yaml"],
    ):
        before = repo.refs()
        error = repo.dim(*args, code=1).err
        assert "a GitHub token" in error
        assert TOKEN not in error
        assert repo.refs() == before
        repo.dim(*args, "--force")


def test_approving_holds_back_only_the_suspect(repo):
    for claim in ("Harmless", TOKEN):
        Project(repo.path).propose(claim)
    repo.dim("review", "approve", "all", code=1)
    assert repo.claims() == ["Harmless"]
    repo.dim("review", "approve", "all", "--force")
    assert len(repo.claims()) == 2


def traces(repo):
    """Whether the token is in any object, or in any other file of the git dir."""
    repo.sh("git gc -q --prune=now")
    objects = repo.sh("git cat-file --batch-all-objects --batch")
    return TOKEN in objects or repo.sh(f"grep -rli {TOKEN[4:]} . ~", code=None)


def test_purge_reaches_every_clone_and_loses_nothing_else(team, tmp_path):
    ann, bob = team
    hub = Repo(tmp_path / "hub.git")
    for clone in team:
        clone.sh("git config core.logAllRefUpdates always")
    kept = ann.remember("Kept")
    leak = ann.remember(f"Use {TOKEN}", f"STATIC_CHECK:echo {TOKEN}; false", options=["--force"])
    ann.dim("verify", code=2)
    export = ann.dim("export").out
    ann.dim("update", leak, "-c", "Reworded", "--remove-evidence", "1")
    ann.dim("sync")
    bob.dim("sync")
    bob.remember("Unpushed")
    bob.dim("pin", leak)
    bob.dim("update", kept, "-c", "Edited meanwhile")

    assert "origin has the new history" in ann.dim("purge", leak).out
    assert not traces(hub)
    bob.sh("git push")
    ann.sh("git pull")
    ann.dim("import", "-", stdin=export)
    assert ann.claims() == bob.claims() == ["Edited meanwhile", "Unpushed"]
    assert [traces(repo) for repo in (hub, ann, bob)] == [""] * 3


def test_old_history_that_is_forced_back_is_dropped_again(team, tmp_path):
    ann, bob = team
    first, second = (ann.remember(f"{name} {TOKEN}", options=["--force"]) for name in "AB")
    ann.dim("sync")
    bob.dim("sync")
    bob.remember("Kept")
    ann.dim("purge", first)
    bob.sh("git push -qf origin refs/dimag/memories; mv ../hub.git ../away.git")
    assert "old history" in bob.dim("purge", second, code=1).err
    bob.sh("mv ../away.git ../hub.git")
    for clone in (ann, bob, ann):
        clone.dim("sync")
    assert ann.claims() == bob.claims() == ["Kept"]
    assert not traces(Repo(tmp_path / "hub.git"))


def test_a_line_range_stores_none_of_its_values(repo):
    repo.write({"src/money.py": f'KEY = "{TOKEN}"\nPW = "hunterhunter"\nX = a8f3k2j9d0s7\n'})
    repo.remember("Config", "CODE_REF:src/money.py:1-3")
    stored = repo.dim("export").out
    assert not any(word in stored for word in (TOKEN[4:], "hunter", "a8f3k2"))
    assert repo.result() == "PASS"


def test_a_refused_purge_is_an_error_until_it_goes_through(team, tmp_path):
    ann, hub = team[0], Repo(tmp_path / "hub.git")
    leak = ann.remember(TOKEN, options=["--force"])
    ann.dim("sync")
    hub.write({"hooks/update": '#!/bin/sh\ngit merge-base --is-ancestor "$2" "$3"\n'})
    assert "forced push" in ann.dim("purge", leak, code=1).err
    assert "a purge" in ann.dim("doctor", code=1).out
    hub.write({"hooks/update": None})
    ann.dim("purge", leak)
    assert not traces(hub)


def test_the_next_command_finishes_an_interrupted_purge(repo, monkeypatch):
    leak = repo.remember("Claim", f"STATIC_CHECK:true {TOKEN}", options=["--force"])
    with monkeypatch.context() as crash:
        crash.setattr("dimag.sync.purge.remove_traces", lambda *_: None)
        repo.dim("purge", leak)
    assert repo.claims() == []
    assert not traces(repo)
