"""A stalled writer, git's garbage collection, damaged refs, and a repository that users share."""

import os
import stat
import subprocess
import sys
import time
from itertools import cycle

import pytest
from support.world import ROOT

from dimag import Project, disk
from dimag.git.libgit2 import Libgit2Objects
from dimag.git.plumbing import PlumbingObjects
from dimag.git.safekeeping import RememberedObjects

MEMORIES, TRACKING = "refs/dimag/memories", "refs/dimag-remotes/origin/memories"


def test_a_hook_gives_up_on_a_held_lock(ann, bob):
    bob.remember("From Bob", "PATH_EXISTS:src")
    bob.commit({"new": "1\n"})
    bob.sh("git push -q")
    ann.remember("From Ann", "PATH_EXISTS:src")
    ann.sh("git config dimag.hookBudget 0.5")
    with disk.locked(ann / ".git/dimag/refs.lock"):
        assert f"gave up waiting for another dim (process {os.getpid()})" in ann.sh("git pull")
        ann.commit({"own": "1\n"})
        ann.sh("git push -q")
    assert ann.claims() == ["From Ann", "From Bob"]


def test_a_command_says_what_it_waits_for(ann):
    with disk.locked(ann / ".git/dimag/refs.lock"):
        waiter = subprocess.Popen(
            ["dim", "remember", "Late"], cwd=ann.path, stderr=subprocess.PIPE, text=True
        )
        said = waiter.stderr.readline()
    waiter.communicate()
    assert f"waiting for another dim (process {os.getpid()})" in said
    assert (waiter.returncode, ann.claims()) == (0, ["Late"])


@pytest.mark.parametrize("backend", [Libgit2Objects, PlumbingObjects])
@pytest.mark.parametrize("moment", ["write", "swap_ref"])
def test_gc_during_a_write(ann, bob, monkeypatch, backend, moment):
    """It runs before every object is written, or just before the ref moves."""
    bob.remember("From Bob")
    bob.dim("sync")
    ann.sh(f"git config dimag.backend {backend.name}")
    real, is_due = getattr(backend, moment), cycle([True, moment == "write"])

    def after_gc(*args):
        if next(is_due):
            ann.sh("git gc -q --prune=now")
        return real(*args)

    with monkeypatch.context() as patch:
        patch.setattr(backend, moment, after_gc)
        ann.remember("From Ann")
        ann.dim("sync")
    assert ann.sh("git fsck --no-dangling") == ""
    bob.dim("sync")
    assert bob.claims() == ["From Ann", "From Bob"]


def test_a_gc_that_began_before_the_ref_moved(ann, monkeypatch):
    """It has already decided what nothing reaches, and takes that afterwards."""

    def collecting(objects):
        for oid in objects._written:
            (ann / f".git/objects/{oid[:2]}/{oid[2:]}").unlink(missing_ok=True)
        return False

    monkeypatch.setattr(RememberedObjects, "_is_collecting", collecting)
    ann.remember("Kept")
    assert ann.sh("git fsck --no-dangling") == ""
    assert ann.claims() == ["Kept"]


@pytest.mark.parametrize("ref", [MEMORIES, TRACKING, "refs/dimag/history"])
@pytest.mark.parametrize("damage", ["missing object", "blob", "empty"])
def test_a_damaged_ref_heals(ann, bob, ref, damage):
    ann.remember("Shared", "PATH_EXISTS:src")
    ann.dim("verify")
    ann.dim("sync")
    ann.remember("Not yet shared")
    blob = ann.sh("git rev-parse HEAD:README.md")
    ann.write(
        {f".git/{ref}": {"missing object": f"{'1' * 40}\n", "blob": f"{blob}\n"}.get(damage, "")}
    )
    ann.dim("doctor")
    ann.remember("Later")
    ann.sh("git fetch -q")
    ann.dim("sync")
    bob.dim("sync")
    assert ann.claims() == bob.claims() == ["Later", "Not yet shared", "Shared"]
    assert ann.sh("git fsck --no-dangling") == ""


@pytest.mark.parametrize(
    ("edit", "claims"), [("update {} --claim New", ["New"]), ("forget {}", [])]
)
def test_the_last_write_before_the_damage_is_kept(ann, edit, claims):
    ann.dim(*edit.format(ann.remember("Old")).split())
    ann.write({f".git/{MEMORIES}": ""})
    assert ann.claims() == claims


def test_damage_to_the_proposals_is_told_of(ann):
    Project(ann.path).propose("Maybe")
    ann.write({".git/refs/dimag-local/proposals": ""})
    assert "git fsck --lost-found" in ann.dim("doctor").text
    Project(ann.path).propose("Again")
    assert len(ann.queue()) == 1


@pytest.mark.parametrize("ref", [MEMORIES, TRACKING])
def test_a_lock_from_the_future(ann, bob, ref):
    bob.remember("From Bob")
    bob.dim("sync")
    ann.write({f".git/{ref}.lock": ""})
    os.utime(ann / f".git/{ref}.lock", (time.time() + 86_400,) * 2)
    assert "left a lock" in ann.dim("doctor", code=1).out
    ann.remember("From Ann")
    ann.dim("sync")
    assert ann.claims() == ["From Ann", "From Bob"]


@pytest.mark.parametrize("setting", ["group", "0660"])
def test_a_shared_repository_keeps_gits_modes(ann, setting):
    ann.sh(f"rm -r .git/dimag; git config core.sharedRepository {setting}")
    before = set((ann / ".git").rglob("*"))
    ann.sh(
        "umask 022; dim remember Claim -e PATH_EXISTS:src -e TEST_RESULT:true; dim propose Maybe;"
        "dim verify --deep; dim sync; dim lint; git commit -q --allow-empty -m More; git push -q"
    )
    made = (
        set((ann / ".git").rglob("*"))
        - before
        - {ann / ".git/FETCH_HEAD", ann / ".git/COMMIT_EDITMSG"}
    )
    assert ann / ".git/dimag/refs.lock" in made
    for path in made:
        mode = path.stat().st_mode
        assert mode & stat.S_IRGRP, path
        assert bool(mode & stat.S_IWGRP) == bool(mode & stat.S_IWUSR), path


def test_a_short_soak():
    command = [
        sys.executable,
        ROOT / "scripts/soak.py",
        "--steps",
        "60",
        "--clones",
        "3",
        "--seed",
        "2",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "all clones converged" in done.stdout


def test_doctors_advice_brings_a_missing_object_back(ann, tmp_path, monkeypatch):
    ann.remember("Claim")
    ann.dim("sync")
    oid = ann.sh("git ls-tree -r refs/dimag/memories memories").split()[2]
    ann.sh(f"rm -f .git/objects/{oid[:2]}/{oid[2:]} .git/dimag/*.sqlite")
    assert "dim purge" not in ann.dim("doctor", code=1).out
    older = property(lambda _: (2, 34), lambda *_: None)
    monkeypatch.setattr("dimag.git.repository.Repository.version", older, raising=False)
    remedies = " ".join(it.remedy or "" for it in Project(ann.path).doctor())
    assert "`git clone --mirror --no-local`" in remedies
    ann.sh(f"git clone -q --mirror --no-local {tmp_path}/hub.git ../mirror")
    ann.sh("cp ../mirror/objects/pack/* .git/objects/pack; rm .git/dimag/*.sqlite")
    ann.dim("doctor")
    assert ann.claims() == ["Claim"]
