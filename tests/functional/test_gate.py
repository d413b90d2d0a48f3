"""No command runs without local approval."""

import stat

import pytest

from dimag import Project


def ledger(home):
    (file,) = (home / ".local/state/dimag").glob("*.json")
    return file


def test_a_command_that_was_not_typed_here_is_skipped(repo):
    Project(repo.path).remember("Claim", evidence=["STATIC_CHECK:touch ran"])
    assert (
        "    STATIC_CHECK: SKIPPED (untrusted (synced) evidence — inspect & approve with "
        "`dim verify --trust`)\n"
    ) in repo.dim("verify", "--strict", code=3).out
    assert not (repo / "ran").exists()


def test_editing_a_memory_approves_only_what_is_typed(repo):
    memory = Project(repo.path).remember("Claim", evidence=["STATIC_CHECK:touch ran"]).memory.id
    repo.dim("pin", memory)
    repo.dim("update", memory, "-c", "Other", "-e", "STATIC_CHECK:true", "--reanchor")
    assert [piece["result"] for piece in repo.verify()["evidence"]] == ["SKIPPED", "PASS"]


def test_a_copy_of_the_repository_has_no_approvals(repo):
    repo.remember("Claim", "STATIC_CHECK:true")
    repo.standing()
    assert "SKIPPED" in repo.sh("cp -r . ../copy; cd ../copy; dim verify")


def test_the_ledger_is_private_and_outside_the_repository(repo, home, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", "relative")
    repo.remember("Claim", "STATIC_CHECK:true")
    assert stat.S_IMODE(ledger(home).stat().st_mode) == 0o600


@pytest.mark.parametrize("damage", ["{", "[]", '{"format": 2, "commands": []}', ""])
def test_an_unreadable_ledger_approves_nothing_and_is_kept(repo, home, damage):
    repo.remember("Old", "STATIC_CHECK:touch ran")
    ledger(home).write_text(damage)
    assert "ledger" in repo.dim("remember", "New", "-e", "STATIC_CHECK:touch ran2").err
    assert "approves nothing" in repo.dim("verify").err
    assert not list(repo.path.glob("ran*"))
    assert ledger(home).read_text() == damage


def test_a_script_is_approved_with_its_content_and_each_version_stays(repo):
    repo.commit({"check.sh": "#!/bin/sh\ntrue\n"})
    memory = repo.remember("Claim", "STATIC_CHECK:./check.sh")
    repo.write({"check.sh": "#!/bin/sh\ntouch ran\n"})
    assert "script changed since approval" in repo.outcome()[1]
    assert not (repo / "ran").exists()
    repo.dim("update", memory, "-e", "STATIC_CHECK:./check.sh")
    assert repo.result() == "PASS"
    repo.sh("git checkout -q check.sh")
    assert repo.result() == "PASS"


def test_a_script_that_appears_later_is_not_approved(repo):
    repo.remember("Claim", "STATIC_CHECK:sh later.sh")
    repo.write({"later.sh": "touch ran"})
    assert repo.result() == "SKIPPED"


@pytest.mark.parametrize("command", ["make lint", "npm test", "python -m pytest", "./check.sh"])
def test_remember_says_what_an_approval_cannot_cover(repo, command):
    assert "not covered by" in repo.dim("remember", "C", "-e", f"STATIC_CHECK:{command}").err
    assert "deep tier" not in repo.dim("remember", "C", "-e", f"TEST_RESULT:{command}").err
