"""Seeded properties of merging through real clones."""

import random
import time

import pytest
from support.world import Repo


@pytest.mark.parametrize("seed", range(4))
def test_clones_that_edit_and_sync_in_any_order_converge(team, tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    clones = [*team, Repo.clone(tmp_path / "hub.git", tmp_path / "cy")]
    clones[2].dim("init")
    skews = {clone: chance.uniform(-9e8, 9e8) for clone in clones}
    now = time.time()
    wordings, replaced, tickets, forgotten = {}, set(), {}, set()

    def wordings_in(clone):
        found = {memory["id"]: {memory["claim"]} for memory in clone.json("list")["memories"]}
        for item in clone.queue():
            found[item["memory"]].add(item["offered"])
        return found

    for step in range(45):
        clone = chance.choice(clones)
        monkeypatch.setattr(time, "time", lambda clone=clone: now + skews[clone])
        known = wordings_in(clone)
        memory = chance.choice(sorted(known, key=lambda key: list(wordings).index(key)) or [None])
        action = chance.choices(["new", "reword", "cite", "forget", "sync"], [2, 8, 4, 1, 8])[0]
        if action == "sync":
            clone.dim("sync", *chance.choice([[], [], ["--no-push"]]))
        elif action == "new" or not memory:
            memory = clone.json("remember", f"Wording {step}")["id"]
            wordings[memory], tickets[memory] = {f"Wording {step}"}, set()
        elif action == "reword":
            clone.dim("update", memory, "-c", f"Wording {step}")
            wordings[memory].add(f"Wording {step}")
            replaced |= known[memory]
        elif action == "cite":
            clone.dim("update", memory, "-e", f"TICKET_REF:{step}")
            tickets[memory].add(str(step))
        else:
            clone.dim("forget", memory)
            forgotten.add(memory)

    for clone in clones * 2:
        clone.dim("sync")
    assert len({clone.sh("git rev-parse refs/dimag/memories") for clone in clones}) == 1
    expected = {key: said - replaced for key, said in wordings.items() if key not in forgotten}
    assert wordings_in(clones[0]) == expected
    for memory in clones[0].json("list")["memories"]:
        assert {piece["payload"] for piece in memory["evidence"]} == tickets[memory["id"]]
