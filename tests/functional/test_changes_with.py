"""CHANGES_WITH: what has to change together."""

import pytest

RULE = "CHANGES_WITH:tools !tools/*.md :: tools.json"


@pytest.fixture
def tools(repo):
    repo.commit({"tools/a.ts": "a\n", "tools/notes.md": "", "tools.json": "{}\n"})
    repo.remember("Regenerate tools.json", RULE)
    return repo


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"tools/a.ts": "b\n"}, 2),
        ({"tools/new.ts": ""}, 2),
        ({"tools/a.ts": None}, 2),
        ({"tools/a.ts": "b\n", "tools.json": "[]\n"}, 0),
        ({"tools.json": "[]\n"}, 0),
        ({"tools/notes.md": "More\n"}, 0),
        ({"README.md": ""}, 0),
    ],
)
def test_check_judges_it(tools, change, code):
    tools.write(change)
    tools.dim("check", "--unstaged", "--strict", code=code)
    tools.sh("git add -A")
    tools.dim("check", code=code)


def test_a_branch_counts_as_one_change(tools):
    tools.sh("git switch -qc work")
    tools.commit({"tools/a.ts": "b\n"})
    (broken,) = tools.json("check", "--base", "main")["broken"]
    assert broken["cause"] == "violated"
    assert broken["evidence"][0]["detail"] == "the change touches tools/a.ts, but not tools.json"
    tools.commit({"tools.json": "[]\n"})
    tools.dim("check", "--base", "main")


def test_elsewhere_it_gives_no_verdict(tools):
    tools.commit({"tools/a.ts": "b\n"})
    tools.dim("verify", "--strict", "--deep")
    memory = tools.verify()
    assert (memory["status"], memory["basis"]) == ("UNVERIFIED", "claim")
    assert memory["evidence"][0]["result"] == "SKIPPED"
    tools.dim("update", memory["id"], "-e", "PATH_EXISTS:tools.json")
    assert tools.verify()["status"] == "VERIFIED"


def test_audit_says_when_a_side_matches_nothing(tools):
    assert tools.json("audit")["summary"]["sound"] == 1
    tools.sh("git mv tools.json catalogue.json; git commit -qm Rename")
    assert "matches nothing: tools.json was renamed to catalogue.json" in tools.dim("audit").out
    tools.dim("update", tools.verify()["id"], "--reanchor")
    assert tools.json("audit")["summary"]["sound"] == 1


@pytest.mark.parametrize(
    "payload", ["src", "src :: nowhere.json", "nowhere :: src", "src/money.py :: src"]
)
def test_what_cannot_work_is_refused(repo, payload):
    repo.dim("remember", "Claim", "-e", f"CHANGES_WITH:{payload}", code=1)
    assert not repo.claims()


@pytest.mark.parametrize(
    ("move", "change", "code"),
    [
        ("git mv tools.json all.json", {"tools/a.ts": "b\n", "all.json": "[]\n"}, 0),
        ("git mv tools.json all.json", {"tools/a.ts": "b\n"}, 2),
        ("git mv tools kit", {"kit/a.ts": "b\n"}, 2),
        ("git rm -q tools.json", {"tools/a.ts": "b\n"}, 3),
    ],
)
def test_a_side_that_has_moved(tools, move, change, code):
    tools.sh(f"{move}; git commit -qm Move")
    tools.write(change)
    tools.dim("check", "--unstaged", "--strict", code=code)


def test_changes_with_asks_for_a_changeset_after_a_release(repo):
    repo.commit({".changeset/a.md": "x\n"})
    repo.remember("Add a changeset", "CHANGES_WITH:src :: .changeset/*.md")
    repo.commit({".changeset/a.md": None})
    repo.sh("echo 'x = 1' >> src/money.py; git add -A")
    repo.dim("check", code=2)
