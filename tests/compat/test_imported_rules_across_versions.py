"""Rules that one version imported, in the hands of the other."""

from support.released import verdicts
from support.rules import GO, GUIDE, NEW_GO, adopt, applying, edit
from support.world import Repo

TREE = "\n## Layout\n\n```\ndocs/\nsrc/\n└── money.py  # sums prices\n```\n"
REPEATS = "\n## Reading\n\n- See `src/store.py`\n\n## Writing\n\n- See `src/store.py`\n"


def test_the_rules_of_a_release_are_known_and_follow_their_file(old, new):
    ids = adopt(old, {"AGENTS.md": GUIDE + TREE + REPEATS})
    assert (applying(new).keys(), all(applying(new).values())) == (ids.keys(), True)
    report = new.json("import")
    assert (report["proposed"], report["dropped"], report["known"]) == ([], [], len(ids))
    new.commit(NEW_GO)
    assert "AGENTS.md:3 says Go 1.23" in new.dim("verify", code=2).out
    edit(new, GO, "We build with Go 1.25.")
    assert applying(new).keys() == ids.keys() - {GO}
    new.commit({"AGENTS.md": "# Nothing\n"})
    assert applying(new) == {}


def test_their_details_are_no_proof_whatever_they_had_earned(old, new):
    adopt(old, {"AGENTS.md": "Prices are summed in `src/money.py`.\n" + TREE})
    for _ in range(2):
        old.commit()
        earned = {it["confidence"] for it in old.json("verify")["memories"]}
    assert earned == {0.9}
    found = {(it["label"], it["basis"], it["confidence"]) for it in new.json("recall")["memories"]}
    assert found == {("DETAILS MATCH", "mentions", 0.7)}
    assert "layout has" not in new.dim("brief").out


def test_evidence_that_a_release_took_from_a_title_counts_for_nothing(old, new):
    adopt(old, {"CLAUDE.md": "# CLAUDE.md\n\nKeep every module small.\n"})
    assert old.standing()[0] == "VERIFIED"
    assert (new.verify()["status"], new.verify()["basis"]) == ("UNVERIFIED", "none")
    new.sh("git mv CLAUDE.md AGENTS.md")
    new.dim("verify", "--strict")


def test_what_was_added_under_a_release_keeps_a_rule(old, new):
    first, second, third = adopt(old).values()
    old.dim("update", first, "-c", "Reworded")
    old.dim("update", second, "-e", "PATH_EXISTS:src")
    old.dim("pin", third)
    new.commit({"AGENTS.md": "# Nothing\n"})
    assert len(applying(new)) == 3


def test_a_release_shares_a_remote_with_the_new_types_and_fields(installation, repo, tmp_path):
    repo.sh(f"git clone -q --bare . {tmp_path}/hub.git")
    ann = Repo.clone(tmp_path / "hub.git", tmp_path / "ann")
    bob = installation.at(Repo.clone(tmp_path / "hub.git", tmp_path / "bob"))
    for clone in (ann, bob):
        clone.dim("init")
    ann.write({"Makefile": "lint:\n\ttrue\n", "deploy.yml": "replicas: 2\n"})
    ann.dim("pin", adopt(ann)[GO])
    edit(ann, GO, "We always build with Go 1.23.")
    (heir,) = ann.json("import")["carried"]
    pieces = ["VALUE:deploy.yml::replicas >= 2", "TASK:make lint", "COUNT:<= 5 :: src/*.py"]
    typed = ann.remember("Typed", *pieces, "DEPENDS:!moment")
    before = ann.json("verify", code=0)["memories"]
    ann.sh("git push -q")
    bob.sh("git pull -q")

    assert (bob.claims(), bob.dim("list").err, bob.queue()) == (ann.claims(), "", [])
    assert verdicts(bob)["Typed"] == ("UNVERIFIED", *["UNKNOWN"] * 4)
    assert bob.json("import")["proposed"] == []
    for memory in (typed, heir["id"]):
        bob.dim("update", memory, "-k", "invariant")
    bob.dim("sync")
    ann.dim("sync")
    assert ann.json("show", heir["id"])["kind"] == "INVARIANT"
    for was, now in zip(before, ann.json("verify", code=0)["memories"], strict=True):
        assert all(was[key] == now[key] for key in ("status", "applies", "basis", "place"))
    assert ann.queue() == []
