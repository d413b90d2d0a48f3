"""A release and the current code side by side: in one team, and in one clone."""

import json

from support.released import verdicts
from support.world import Repo

CENTS = "ABSENT:src :: float"


def settle(first, second):
    for clone in (first, second, first):
        clone.dim("sync")


def test_writes_and_results_travel_by_plain_push_and_pull(mixed_team):
    ann, bob = mixed_team
    memory = ann.remember("Cents", CENTS, "TEST_RESULT:true")
    commit = ann.commit({"NEWS": "x"})
    ann.dim("verify", "--deep")
    assert "sent 1 memory" in ann.sh("git push -q")
    bob.sh("git pull -q")
    seen = [
        (result["commit"], result["result"])
        for result in bob.json("show", memory)["last_seen"]
        if "Ann" in result["by"]
    ]
    assert seen == [(commit, "PASS")] * 2
    assert bob.json("trust", "list")["waiting"] == 1


def test_concurrent_edits_merge_alike(mixed_team):
    ann, bob = mixed_team
    memory, forgotten = ann.remember("Original"), ann.remember("Forgotten")
    ann.dim("sync")
    bob.dim("sync")
    ann.dim("update", memory, "-c", "Ann's", "-e", CENTS)
    ann.dim("forget", forgotten)
    bob.dim("update", memory, "-c", "Bob's")
    bob.dim("pin", memory)
    settle(ann, bob)
    (shown,), (conflict,) = ann.json("list")["memories"], ann.queue()
    assert (shown["pinned"], len(shown["evidence"])) == (True, 1)
    assert {shown["claim"], conflict["offered"]} == {"Ann's", "Bob's"}
    assert bob.claims() == [shown["claim"]]
    bob.dim("review", "approve", conflict["id"])
    settle(bob, ann)
    assert (ann.claims(), ann.queue()) == ([conflict["offered"]], [])
    assert ann.refs() == bob.refs()


def test_a_purge_reaches_the_other_version(mixed_team, tmp_path):
    ann, bob = mixed_team
    secret = ann.remember("It is hunter2", CENTS)
    ann.remember("Kept")
    ann.dim("sync")
    bob.dim("sync")
    bob.remember("Unpushed")
    ann.dim("purge", secret, "--yes")
    settle(bob, ann)
    assert ann.claims() == bob.claims() == ["Kept", "Unpushed"]
    for repo in (ann, bob, Repo(tmp_path / "hub.git")):
        assert "hunter2" not in repo.sh("git log --all -p")


def test_taking_turns_in_one_clone(turns):
    first, second = turns
    memory = first.remember("Cents", CENTS, "STATIC_CHECK:test -d src")
    assert first.standing() == second.standing() == ("VERIFIED", 0.8)
    second.commit({"src/rate.py": "RATE = float(2)\n"})
    assert second.standing() == first.standing() == ("STALE", 0.2)
    first.commit({"src/rate.py": None})
    assert first.standing() == second.standing() == ("VERIFIED", 0.9)
    second.dim("update", memory, "-c", "Whole cents")
    assert first.statuses() == {"Whole cents": "UNVERIFIED"}
    first.dim("refute", memory)
    assert second.statuses() == {"Whole cents": "REFUTED"}


def sources(body, lead=""):
    """One function with letters beyond ASCII, in each encoding, and in a second language."""
    python = f'{lead}def price():\n    # Café\n    return "{body} €"\n'
    c = f'{lead}const char *price(void) {{\n    /* Café */\n    return "{body} €";\n}}\n'
    return {
        f"src/{encoding}.{suffix}": text.encode(encoding)
        for encoding in ("utf-8", "windows-1252", "utf-16")
        for suffix, text in (("py", python), ("c", c))
    }


def test_anchors_written_by_one_verify_in_the_other(turns):
    writer, reader = turns
    writer.commit(sources("dû"))
    forms = ("SYMBOL:{}::price", "CODE_REF:{}::price", "CODE_REF:{}:1-3")
    records = [
        {"claim": name, "evidence": [form.format(name) for form in forms]} for name in sources("")
    ]
    writer.dim("import", "-", stdin=json.dumps(records))
    passing = dict.fromkeys(sources(""), ("VERIFIED", "PASS", "PASS", "PASS"))
    assert verdicts(reader) == passing
    reader.commit(sources("dû", lead="\n\n"))
    assert verdicts(reader) == passing
    reader.commit(sources("payé"))
    assert verdicts(reader) == dict.fromkeys(passing, ("STALE", "PASS", "FAIL", "FAIL"))


def test_the_release_gives_no_verdict_on_an_adopted_rule_and_keeps_it_whole(mixed_team):
    new, old = sorted(mixed_team, key=lambda it: "audit" not in it.dim("--help").out)
    new.commit({"src/old.py": "float(1)\n"})
    adoption = ("--allow-existing", "--counter", "src/x.py :: float(2)")
    memory = new.remember("Cents", CENTS, options=adoption)
    new.sh("git push -q")
    old.sh("git pull -q")
    assert old.result() == "UNKNOWN"
    old.dim("update", memory, "-c", "Whole cents")
    settle(old, new)
    assert "1 here already" in new.dim("import", "-", stdin=old.dim("export").out).out
    assert new.outcome() == ("PASS", "nothing new; 1 of 1 allowed violation left")
    assert new.json("show", memory)["counter"] == ["src/x.py :: float(2)"]
