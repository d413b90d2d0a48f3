"""Seeing the team's changes, and taking them back."""

import pytest
from support.branches import FIVE, SEVEN, THREE, begin, branch_with, land, retries, reword, seen

RULES = "# Rules\n\n- Keep money in `src/money.py`.\n- Only `src/store.py` opens the database.\n"
RECORDS = "- claim: One\n- claim: Two\n- claim: Three\n"


def log(clone):
    return clone.json("log")["changes"]


def summaries(clone):
    return [f"{it['by'].split()[0]} {it['summary']}" for it in log(clone)]


def exchange(*clones):
    for clone in (*clones, *clones):
        clone.dim("sync")


def test_a_pull_says_what_it_brought(team):
    ann, bob = team
    old = ann.remember("Old")
    exchange(ann, bob)
    ann.remember("One")
    ann.remember("Two")
    ann.dim("forget", old)
    ann.commit()
    ann.sh("git push -q")
    bob.sh("git fetch -q; dim list")
    assert bob.sh("git pull -q") == "dim: Ann added 2 memories and forgot 1."
    assert bob.dim("sync").out == "origin: received 0 memories, sent 0.\n"


def test_purges_are_told_by_id_and_author(team):
    ann, bob = team
    first, second, kept = (ann.remember(it) for it in ("Secret one", "Secret two", "Kept"))
    exchange(ann, bob)
    bob.dim("update", kept, "-c", "Bob's wording")
    bob.dim("purge", first)
    assert f"Bob reworded 1 memory, and purged {first}." in ann.dim("sync").out
    ann.dim("purge", second)
    assert bob.dim("sync").out.endswith(f"\nAnn purged {second}.\n")
    assert summaries(bob)[:2] == [f"Ann purged {second}", f"Bob purged {first}"]
    assert sorted(summaries(bob)[2:]) == ["Ann added 1 memory", "Bob reworded 1 memory"]
    assert "Secret" not in bob.dim("log").out
    events = [(it["by"].split()[0], it["what"]) for it in bob.json("history")["events"]]
    assert events == [("Ann", "remembered it, in other words"), ("Bob", "reworded: Bob's wording")]
    assert "cannot be undone" in bob.dim("undo", code=1).err


def test_unsent_edits_keep_their_author_through_a_purge(team):
    ann, bob = team
    secret, kept = ann.remember("Secret"), ann.remember("Kept")
    exchange(ann, bob)
    bob.dim("pin", kept)
    ann.dim("purge", secret)
    exchange(bob, ann)
    assert "Bob updated 1 memory" in summaries(ann)
    assert log(ann) == log(bob)


def test_purge_shows_the_memory_before_it_asks(repo):
    memory = repo.remember("The key is in the vault", "PATH_EXISTS:src")
    screen = repo.at_terminal(["purge", memory], ("Purge it?", "n\n"))
    assert screen.index("The key is in the vault") < screen.index("Purge it?")
    assert repo.claims()


def test_the_log_has_one_entry_for_each_command_and_is_the_same_everywhere(team):
    ann, bob = team
    ann.dim("import", "-", stdin=RECORDS)
    bob.remember("Bob's")
    ann.dim("forget", *(it["id"] for it in ann.json("list")["memories"][:2]))
    exchange(ann, bob)
    assert summaries(ann) == ["Ann forgot 2 memories", "Bob added 1 memory", "Ann added 3 memories"]
    assert ann.json("log") == bob.json("log")
    assert len(ann.json("log", "-n", 1)["changes"]) == 1


def test_a_teammates_forget_is_undone_for_everyone(team):
    ann, bob = team
    ann.dim("forget", ann.remember("True"))
    exchange(ann, bob)
    assert "restored" in bob.dim("undo", log(bob)[0]["id"][:6]).out
    exchange(bob, ann)
    assert ann.claims() == ["True"]
    assert log(ann)[1]["undone_by"] == log(ann)[0]["id"]
    assert "Nothing is left" in ann.dim("undo", log(ann)[1]["id"]).out
    ann.dim("undo", log(ann)[0]["id"])
    assert ann.claims() == []


def test_undo_goes_back_through_ones_own_changes(team):
    ann, bob = team
    memory = ann.remember("First", "PATH_EXISTS:src")
    ann.dim("update", memory, "-c", "Second", "--remove-evidence", 1)
    bob.remember("Bob's")
    exchange(ann, bob)
    ann.dim("undo")
    assert seen(ann) == {"First": "VERIFIED", "Bob's": "UNVERIFIED"}
    ann.dim("undo")
    assert ann.claims() == ["Bob's"]
    assert "no change to undo" in ann.dim("undo", code=1).err
    assert "not those of memories" in ann.dim("undo", memory, code=1).err


def test_later_edits_stand(repo):
    memory = repo.remember("First")
    repo.dim("update", memory, "-c", "Second", "-k", "invariant")
    repo.dim("update", memory, "-c", "Third")
    assert "A later edit stands" in repo.dim("undo", log(repo)[1]["id"]).out
    assert (repo.claims(), repo.json("show", memory)["kind"]) == (["Third"], "GOTCHA")


def test_replaced_evidence_does_not_come_back_beside_later_evidence(repo):
    repo.commit(retries(3))
    memory = repo.remember(THREE, "CONTAINS:src/retry.py :: RETRIES = 3")
    for number in (5, 7):
        repo.commit(retries(number))
        reword(repo, memory, number)
    repo.dim("undo", log(repo)[1]["id"])
    assert seen(repo) == {SEVEN: "VERIFIED"}


def test_an_import_is_undone_but_for_what_was_edited_and_can_be_repeated(repo):
    repo.dim("import", "-", stdin=RECORDS)
    repo.dim("pin", repo.json("list")["memories"][0]["id"])
    repo.dim("undo", log(repo)[1]["id"])
    assert repo.claims() == ["One"]
    repo.dim("import", "-", stdin=RECORDS)
    assert repo.claims() == ["One", "Three", "Two"]
    assert summaries(repo)[0] == "Ada added 2 memories"
    repo.dim("undo")
    assert repo.claims() == ["One"]


def test_approve_all_and_the_import_before_it(repo):
    repo.commit({"AGENTS.md": RULES})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    claims = repo.claims()
    assert "2 items are back" in repo.dim("undo").out
    assert (repo.claims(), len(repo.queue())) == ([], 2)
    repo.dim("review", "approve", "all")
    assert (repo.claims(), repo.queue()) == (claims, [])
    repo.dim("undo")
    repo.dim("undo")
    assert repo.claims() == repo.queue() == []
    repo.dim("import")
    assert len(repo.queue()) == 2


def test_a_rejection_is_undone(repo):
    repo.commit({"AGENTS.md": RULES})
    repo.remember("Gone", "PATH_EXISTS:README.md")
    repo.commit({"README.md": None})
    repo.dim("verify", code=2)
    repo.dim("import")
    before = repo.queue()
    repo.dim("review", "reject", "all")
    assert "3 items are back" in repo.dim("undo").out
    assert repo.queue() == before
    assert repo.claims() == ["Gone"]


def test_forget_takes_a_files_rules(repo):
    repo.commit({"AGENTS.md": RULES})
    repo.remember("Mine")
    repo.dim("import")
    repo.dim("review", "approve", "all")
    assert "AGENTS.md" in repo.dim("forget", "--source", "OTHER.md", code=1).err
    repo.dim("forget", "--source", "AGENTS.md")
    assert repo.claims() == ["Mine"]
    repo.dim("undo")
    assert len(repo.claims()) == 3


def test_forget_changes_nothing_if_one_id_is_wrong(repo):
    repo.dim("forget", repo.remember("Mine"), "ffffffffff", code=1)
    repo.dim("forget", code=1)
    assert repo.claims() == ["Mine"]


@pytest.mark.parametrize("landed", [False, True])
def test_a_held_edit_is_undone_before_and_after_it_lands(team, landed):
    ann, bob = team
    memory = begin(ann, bob)
    branch_with(ann, memory, 5)
    if landed:
        land(ann)
        ann.sh("git switch -q main; git pull -q")
    assert summaries(ann) == ["Ann reworded 1 memory", "Ann added 1 memory"]
    assert log(ann)[0]["memories"][0]["held_for"] == "branch feature"
    ann.dim("undo")
    assert seen(ann) == {THREE: "STALE"}
    ann.dim("undo", log(ann)[0]["id"])
    assert seen(ann) == {FIVE: "VERIFIED"}
