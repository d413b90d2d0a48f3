"""Where an imported rule applies, and what importing its file again does to it."""

import pytest
from support.rules import FLOATS, GO, GUIDE, NEW_GO, STYLE, adopt, applying, edit
from support.world import Repo

from dimag import Project

EVERY_RULE = {GO: "AGENTS.md:3", FLOATS: "AGENTS.md:7", STYLE: "AGENTS.md:8"}
NEWER = "We build with Go 1.25."
ADDITIONS = {
    "evidence": ("update", "-e", "PATH_EXISTS:README.md"),
    "pin": ("pin",),
    "wording": ("update", "-c", "The Go toolchain is fixed for everyone."),
}


def add_to(repo, memory, addition):
    verb, *options = ADDITIONS[addition]
    repo.dim(verb, memory, *options)


@pytest.mark.parametrize("now", [NEWER, ""])
def test_a_mended_or_deleted_line_retires_its_rule_until_an_older_checkout(repo, now):
    memory = adopt(repo)[GO]
    repo.commit(NEW_GO)
    repo.dim("verify", code=2)
    edit(repo, GO, now)
    said = repo.dim("verify", "--strict").out
    assert GO not in said
    assert said.count("1 imported rule has left its file") == 1
    shown = repo.json("show", memory)
    assert (shown["status"], shown["applies"]) == ("UNVERIFIED", False)
    for command in ("list", f"show {memory}", f"why {memory}", "status"):
        assert "has left its file" in repo.dim(*command.split()).out
    assert repo.json("status")["summary"]["not_applying"] == 1
    repo.dim("generate-context", "NOTES.md")
    for text in (repo.dim("recall", "go").out, repo.dim("brief").out, repo.sh("cat NOTES.md")):
        assert GO not in text
    repo.sh("git checkout -q HEAD~")
    assert repo.standing("-i", memory)[0] == "STALE"
    repo.sh("git checkout -q HEAD~")
    assert repo.standing("-i", memory)[0] == "VERIFIED"


def test_a_change_that_mends_the_line_too_passes_the_check(repo):
    adopt(repo)
    repo.write(NEW_GO)
    repo.dim("check", "--unstaged", code=2)
    repo.dim("lint", "--fix")
    repo.sh("git add -A")
    repo.dim("check", "--strict")


def test_retired_rules_do_not_crowd_a_search(repo):
    ports = "".join(f"- Never use port {n}\n" for n in range(40))
    adopt(repo, {"AGENTS.md": ports})
    repo.remember("The long story of how we came to choose the port that we listen on")
    repo.commit({"AGENTS.md": "# Empty\n"})
    assert len(repo.json("recall", "port", "-n", "1")["memories"]) == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FLOATS, "Never store\n  a price as a float."),
        (FLOATS, "**NEVER** store a _price_ as a `float`"),
        (f"- {FLOATS}", f"1. {FLOATS}"),
        (f"## Money\n\n- {FLOATS}", f"## Prices\n\n> {FLOATS}"),
        (FLOATS, f"Cents are exact. {FLOATS} It rounds."),
        (f"{FLOATS}\n", f"{FLOATS}\r\n"),
        ("价格必须以整数分存储，不要使用浮点数。", "价格必须以整数分\n存储，不要使用浮点数。"),  # noqa: RUF001
    ],
)
def test_reformatting_retires_nothing(repo, before, after):
    (claim,) = adopt(repo, {"AGENTS.md": f"{before}\n"})
    repo.commit({"AGENTS.md": f"{after}\n"})
    assert list(applying(repo)) == [claim]


@pytest.mark.parametrize("form", ["## {}\n\n- {}\n", "{}:\n\n- {} in each of the nightly jobs.\n"])
def test_the_words_that_lead_into_a_rule_are_part_of_it(repo, form):
    (old,) = adopt(repo, {"AGENTS.md": form.format("Never", "Log card numbers")})
    edit(repo, "Never", "Always")
    assert applying(repo) == {}
    (new,) = adopt(repo, {"NEWS": ""}).keys() - {old}
    assert (new, list(applying(repo))) == (old.replace("Never", "Always"), [new])
    assert repo.json("import")["proposed"] == []
    edit(repo, "Always", "Never")
    assert list(applying(repo)) == [old]


@pytest.mark.parametrize(
    ("script", "file"),
    [
        ("mv AGENTS.md CLAUDE.md", "CLAUDE.md"),
        ("git mv AGENTS.md docs/rules.md", "docs/rules.md"),
        ("git mv AGENTS.md a.md; git commit -qm A; git mv a.md b.md; git commit -qm B", "b.md"),
        ("mv AGENTS.md docs/rules.md; echo @docs/rules.md > AGENTS.md", "docs/rules.md"),
        ("mv AGENTS.md CLAUDE.md; ln -s CLAUDE.md AGENTS.md", "CLAUDE.md"),
    ],
)
def test_rules_follow_a_rename_or_an_import(repo, script, file):
    repo.dim("forget", adopt(repo)[FLOATS])
    repo.sh(script)
    assert applying(repo) == {GO: f"{file}:3", STYLE: f"{file}:8"}
    assert repo.json("import", file)["proposed"] == []
    edit(repo, GO, "", file)
    assert list(applying(repo)) == [STYLE]


def test_the_rules_of_a_deleted_file_live_on(repo):
    adopt(repo)
    repo.write({"AGENTS.md": None})
    assert applying(repo) == dict.fromkeys(EVERY_RULE)
    repo.commit(NEW_GO)
    assert applying(repo) == dict.fromkeys(EVERY_RULE)
    repo.dim("verify", code=2)


def test_a_file_outside_the_repository_is_not_taken_for_its_namesake(repo, home):
    (home / "AGENTS.md").write_text("Keep every module small.\n")
    adopt(repo, None, home / "AGENTS.md")
    assert applying(repo) == {"Keep every module small.": None}


def test_a_checkout_from_before_a_rule_neither_applies_nor_forgets_it(repo):
    adopt(repo)
    adopt(repo, {"AGENTS.md": f"{GUIDE}- Keep every module small.\n"})
    for back, expected in (("main~", EVERY_RULE), ("main~2", {})):
        repo.sh(f"git checkout -q {back}")
        assert applying(repo) == expected
        assert "about other commits" in repo.dim("verify", "--strict").out
        repo.dim("review", "reject", "left")
        assert len(repo.claims()) == 4


def test_a_rule_that_came_by_a_squash_can_leave(repo):
    adopt(repo)
    repo.sh("git switch -qc topic")
    adopt(repo, {"AGENTS.md": f"{GUIDE}- Keep every module small.\n"})
    repo.sh("git switch -q main; git merge -q --squash topic; git commit -qm Squash")
    assert len(applying(repo)) == 4
    repo.commit({"AGENTS.md": GUIDE})
    assert [item["type"] for item in repo.queue()] == ["left"]


def test_a_file_on_a_branch_that_was_not_pushed_fails_nobody(team):
    ann, bob = team
    ann.sh("git switch -qc topic")
    adopt(ann)
    ann.dim("sync")
    bob.dim("sync")
    assert bob.json("verify", "--strict", code=0)["summary"]["not_applying"] == 3
    assert bob.queue() == []


@pytest.mark.parametrize("addition", ADDITIONS)
@pytest.mark.parametrize("file", ["AGENTS.md", "CLAUDE.md"])
def test_additions_keep_a_rule_until_they_are_carried_to_its_new_line(repo, addition, file):
    old = adopt(repo)[GO]
    add_to(repo, old, addition)
    before = repo.json("show", old)
    repo.sh(f"git mv AGENTS.md x; git mv x {file}")
    repo.commit(NEW_GO)
    edit(repo, GO, NEWER, file)
    assert repo.standing("-i", old)[0] == "STALE"
    report = repo.json("import")
    (heir,) = report["carried"]
    assert (report["proposed"], report["dropped"], repo.queue()) == ([], [], [])
    assert heir["claim"] == (before["claim"] if addition == "wording" else NEWER)
    assert heir["pinned"] == before["pinned"]
    assert ("README.md" in str(heir["evidence"])) == (addition == "evidence")
    assert not repo.json("show", old)["applies"]
    assert "has left" not in repo.dim("verify", "--strict").out
    assert repo.json("import")["carried"] == []


def test_additions_go_back_when_the_rewording_is_undone(repo):
    old = adopt(repo)[GO]
    add_to(repo, old, "pin")
    for was, now in ((GO, NEWER), (NEWER, GO)):
        edit(repo, was, now)
        assert [it["claim"] for it in repo.json("import")["carried"]] == [now]
        assert applying(repo).keys() == {now, FLOATS, STYLE}


@pytest.mark.parametrize("is_approved", [False, True])
def test_additions_reach_a_line_that_was_imported_meanwhile(repo, days_pass, is_approved):
    old = adopt(repo)[GO]
    days_pass(1)
    edit(repo, GO, NEWER)
    repo.dim("import")
    if is_approved:
        repo.dim("review", "approve", "all")
    add_to(repo, old, "pin")
    assert [(it["claim"], it["pinned"]) for it in repo.json("import")["carried"]] == [(NEWER, True)]
    assert repo.queue() == []


def test_a_neighbour_inherits_nothing(repo):
    ids = adopt(repo, {"AGENTS.md": "- Never use port 80\n- Never use port 81\n"})
    add_to(repo, ids["Never use port 80"], "pin")
    edit(repo, "- Never use port 80\n", "")
    assert repo.json("import")["carried"] == []
    assert applying(repo).keys() == ids.keys()
    repo.dim("forget", ids["Never use port 80"])
    assert list(applying(repo)) == ["Never use port 81"]


def test_wording_from_the_queue_is_an_addition(repo):
    repo.commit({"AGENTS.md": f"{FLOATS}\n"})
    repo.dim("import")
    project = Project(repo.path)
    project.reword(project.review_queue()[0], "Prices are whole cents.")
    project.approve("all")
    edit(repo, "a price", "any price")
    assert applying(repo) == {"Prices are whole cents.": None}
    repo.dim("import")
    assert applying(repo) == {"Prices are whole cents.": "AGENTS.md:1"}


def test_a_reanchored_rule_is_checked_at_its_new_path(repo):
    memory = adopt(repo)[STYLE]
    repo.sh("git mv docs/style.md docs/code.md; git commit -qm Rename")
    repo.dim("update", memory, "--reanchor", "-c", "Follow the house rules.")
    assert repo.standing("-i", memory)[0] == "VERIFIED"


def test_it_works_from_a_folder(repo):
    adopt(repo)
    assert applying(Repo(repo / "src")) == EVERY_RULE
