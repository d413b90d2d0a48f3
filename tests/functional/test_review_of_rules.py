"""The queue, for imported rules."""

import pytest
from support.rules import FLOATS, GO, GUIDE, STYLE, adopt, applying, edit
from support.world import Repo

SMALL = "Keep every module small."
FILES = {"AGENTS.md": GUIDE, "src/AGENTS.md": f"- {SMALL}\n- Write short names.\n"}


@pytest.fixture
def waiting(repo):
    repo.commit(FILES)
    repo.dim("import")
    return repo


@pytest.fixture
def emptied(repo):
    adopt(repo, FILES)
    repo.commit(dict.fromkeys(FILES, "# Nothing\n"))
    return repo


def test_proposals_are_grouped_and_answered_by_file(waiting):
    lines = waiting.dim("review", "list").out.splitlines()
    assert [line.partition(".  ")[0] for line in lines if "answers all" in line] == [
        f"{file}: {number} rules proposed. `dim review approve --source {file}`, or `reject`, "
        "answers all."
        for file, number in zip(FILES, (3, 2), strict=True)
    ]
    assert "AGENTS.md, src/AGENTS.md" in (
        waiting.dim("review", "approve", "--source", "README.md", code=1).err
    )
    Repo(waiting / "src").dim("review", "reject", "--source", "AGENTS.md")
    waiting.dim("review", "approve", "--source", "./AGENTS.md")
    assert (waiting.claims(), waiting.queue()) == (sorted([GO, FLOATS, STYLE]), [])


def test_one_key_answers_for_a_whole_file(waiting):
    dialogue = [("approve all from AGENTS.md", "n"), ("approve all from src/AGENTS.md", "y")]
    assert "the whole queue" in Repo(waiting / "src").at_terminal(["review"], *dialogue)
    assert (waiting.claims(), waiting.queue()) == ([SMALL, "Write short names."], [])


def test_a_proposal_waits_only_while_its_line_stands(waiting):
    edit(waiting, FLOATS, "")
    waiting.dim("review", "approve", "all")
    assert FLOATS not in waiting.claims()
    waiting.commit(FILES)
    assert [item["claim"] for item in waiting.queue()] == [FLOATS]


def test_a_rule_that_has_left_is_kept_or_forgotten(emptied):
    ids = {item["claim"]: item["id"] for item in emptied.queue() if item["type"] == "left"}
    assert "5 imported rules have left their file" in emptied.dim("verify").out
    assert emptied.dim("review", "approve", ids[GO]).out.startswith("Kept")
    assert emptied.dim("review", "reject", ids[FLOATS]).out.startswith("Forgot")
    assert (list(applying(emptied)), len(emptied.claims()), len(emptied.queue())) == ([GO], 4, 3)


def test_they_are_answered_all_at_once_but_only_when_named(emptied):
    for verb in ("approve", "reject"):
        emptied.dim("review", verb, "all")
    assert len(emptied.queue()) == 5
    emptied.dim("review", "approve", "left", "--source", "src/AGENTS.md")
    emptied.dim("review", "reject", "left")
    assert emptied.claims() == list(applying(emptied)) == [SMALL, "Write short names."]
    assert emptied.queue() == []


def test_keeping_a_rule_reaches_the_team(team):
    ann, bob = team
    adopt(ann)
    edit(ann, FLOATS, "")
    ann.dim("review", "approve", "left")
    ann.sh("git push -q")
    bob.sh("git pull -q")
    assert FLOATS in applying(bob)
