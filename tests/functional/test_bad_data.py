"""Whatever is pushed to the refs is set aside, carried along, and stops nothing else."""

import pytest
import yaml
from support.world import Repo

ID = "ab" * 16
PATH = f"memories/ab/{ID}.yaml"
GOOD = f"format: 1\nid: {ID}\nclaim: Planted\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
BAD = {
    "broken": (GOOD + "kind: [", "not valid YAML"),
    "binary": (b"\xff\xfe\0\1\2", "not valid YAML"),
    "empty": ("", "not one YAML document"),
    "list": ("- a", "not a mapping"),
    "wrong type": (GOOD + "pinned: [1]", "pinned is not valid"),
    "wrong evidence": (GOOD + "evidence: [{type: 1}]", "evidence is malformed"),
    "tag": (GOOD + "x: !!python/object/apply:os.getcwd []", "tags"),
    "aliases": (GOOD + LAUGHS, "aliases"),
    "deep": (GOOD + "x: " + "[" * 100_000, "nest"),
    "oversized": (GOOD + "x: " + "y" * 50_000_000, "larger than 256 KiB"),
    "other id": (GOOD.replace("abab", "cdcd"), "differs from its path"),
    "date": (GOOD + "created: 9999-12-31T23:59:59Z", "not a time"),
    "clock": (GOOD + "edits: {claim: [{id: a, at: 99999999999999999999}]}", "not a time"),
    "scope": (GOOD + "scope: {paths: [../../etc]}", "scope is not valid"),
    "path": (GOOD + "evidence: [{type: CONTAINS, payload: '/etc/passwd :: x'}]", "leaves the repo"),
    "newer": (GOOD.replace("format: 1", "format: 2"), "needs a newer dim"),
}
CAPPED = "ulimit -v 1500000; ulimit -t 30; dim"


def plant(clone, files, ref="refs/dimag/memories"):
    """Push files on top of the remote's ref, as a faulty or hostile client might."""
    scratch = Repo(clone.path.parent / "planter")
    clone.sh("rm -rf ../planter; git init -q ../planter")
    scratch.sh(f"git fetch -q ../hub.git {ref} && git checkout -q FETCH_HEAD || true")
    for name in files:
        scratch.sh(f"rm -rf {name.removesuffix('/below')}")
    scratch.commit(files)
    scratch.sh(f"git push -q ../hub.git HEAD:{ref}")
    return {name: scratch.sh(f"git rev-parse HEAD:{name}") for name in files}


def on_the_remote(clone, ref="refs/dimag/memories"):
    return clone.sh(f"git -C ../hub.git ls-tree -r {ref}")


@pytest.mark.parametrize("kind", BAD)
def test_it_is_set_aside_with_one_warning_and_carried(team, kind):
    ann, (content, reason) = team[0], BAD[kind]
    ann.remember("Sound", "PATH_EXISTS:src")
    blob = plant(ann, {PATH: content})[PATH]
    said = ann.sh(f"{CAPPED} sync; dim verify; dim list")
    (warning,) = (line for line in said.splitlines() if "Warning" in line)
    assert PATH in warning
    assert reason in warning
    assert ann.statuses() == {"Sound": "VERIFIED"}
    assert f"{blob}\t{PATH}" in on_the_remote(ann)
    assert PATH in ann.dim("doctor", code=1).out


@pytest.mark.parametrize("kind", ["broken", "newer", "other id"])
def test_it_never_replaces_a_valid_version(team, kind):
    ann, bob = team
    plant(ann, {PATH: GOOD})
    ann.dim("sync")
    blob = plant(ann, {PATH: BAD[kind][0]})[PATH]
    bob.dim("sync")
    assert ID in ann.dim("sync").err
    bob.dim("sync")
    assert ann.claims() == bob.claims() == ["Planted"]
    assert blob in on_the_remote(ann)
    before = ann.refs()
    ann.dim("sync")
    assert ann.refs() == before == bob.refs()


@pytest.mark.parametrize(
    "files",
    [{"memories": "a file"}, {"memories/ab": "a file"}, {f"{PATH}/below": GOOD}, {"purged": "x"}],
)
def test_files_and_folders_in_each_others_place(team, files):
    ann, bob = team
    plant(ann, {PATH: GOOD})
    ann.dim("sync")
    blobs = plant(ann, files)
    for clone in (bob, ann, bob):
        clone.dim("sync")
    assert ann.claims() == bob.claims() == ["Planted"]
    assert all(blob in on_the_remote(ann) for blob in blobs.values())
    ann.sh("git fsck --strict")


def test_what_a_later_release_adds_is_carried_through_edits(team):
    ann = team[0]
    novel = "colour: {hue: [1, 2.5, null, '3']}\nevidence: [{type: NOVEL, payload: x, weight: 3}]\n"
    plant(ann, {PATH: GOOD + novel})
    ann.dim("sync")
    ann.dim("update", ID, "-c", "Reworded")
    assert ann.outcome() == ("UNKNOWN", "this type of evidence needs a newer dim")
    stored = yaml.safe_load(ann.sh(f"git show refs/dimag/memories:{PATH}"))
    assert {key: stored[key] for key in ("colour", "evidence")} == yaml.safe_load(novel)


def test_nonsense_in_valid_evidence_is_unknown(team):
    ann, commit = team[0], "1" * 40
    pieces = [
        {"type": "COMMIT_REF", "payload": "--output=x"},
        {"type": "COMMIT_REF", "payload": f"{commit}:a", "anchor": {"content": {"a": [1]}}},
        {"type": "COMMIT_REF", "payload": f"{commit}:a", "anchor": {"content": {"../a": "1"}}},
        {"type": "CONTAINS", "payload": "src :: ("},
        {"type": "ABSENT", "payload": "no separator"},
        {"type": "ABSENT", "payload": "[" * 4000 + " " + "{," * 2000 + " :: x"},
        {"type": "CODE_REF", "payload": "src/money.py:1-2", "anchor": {"version": 1, "code": []}},
        {"type": "SYMBOL", "payload": "src/money.py::total"},
    ]
    pieces.append({"type": "STATIC_CHECK", "payload": "cd a; ./x; ( } " * 2000 + "/*" * 9})
    plant(ann, {PATH: GOOD + yaml.safe_dump({"evidence": pieces})})
    ann.dim("sync")
    assert sorted(e["result"] for e in ann.verify()["evidence"]) == ["SKIPPED"] + ["UNKNOWN"] * 8
    ann.write({"README.md": "edited"})
    for command in ("hook post-merge", "brief", "check --unstaged", "verify --trust", f"why {ID}"):
        assert "Traceback" not in ann.sh(f"{CAPPED} {command}")


def test_a_bad_note(team):
    ann, history = team[0], "refs/dimag/history"
    head = ann.sh("git rev-parse HEAD")
    path = f"{head[:2]}/{head[2:]}"
    memory = ann.remember("Claim", "PATH_EXISTS:src")
    ann.standing()
    blob = plant(ann, {path: LAUGHS}, history)[path]
    assert "set aside" in ann.dim("sync").err
    assert "saw PASS" in ann.dim("show", memory).out
    assert blob in on_the_remote(ann, history)


def test_a_new_clone_takes_the_valid_version_from_the_history(team):
    ann = team[0]
    plant(ann, {PATH: GOOD})
    plant(ann, {PATH: BAD["broken"][0]})
    assert ann.dim("sync").err.count("Warning") == 1
    assert ann.claims() == ["Planted"]
    ann.dim("doctor")


def test_a_broken_file_can_be_purged(team):
    ann = team[0]
    blob = plant(ann, {PATH: BAD["broken"][0]})[PATH]
    ann.dim("sync")
    ann.dim("purge", ID[:8])
    assert blob not in on_the_remote(ann)
    ann.dim("doctor")
