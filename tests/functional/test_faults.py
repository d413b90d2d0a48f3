"""Crashes, races and a full disk: no acknowledged write is lost, and the next command works."""

import os
import random
import subprocess
import sys

import pytest
from support.world import Repo

from dimag import Project

# Runs dim, and kills it at the n-th call of anything that touches the disk or another process.
CRASH = """
import os, signal, sys
from dimag.cli.main import run

steps, limit = 0, int(sys.argv[1])
TOUCHES = "write fsync unlink flock fork_exec execute executemany set_target".split()

def count(frame, event, function):
    global steps
    name = function.__name__ if event == "c_return" else event == "call" and frame.f_code.co_name
    if name in TOUCHES and (event == "c_return" or name == "set_target"):
        steps += 1
        if steps == limit:
            os.killpg(0, signal.SIGKILL)

sys.setprofile(count)
status = run(sys.argv[2:])
sys.setprofile(None)
print(steps)
sys.exit(status)
"""


def crash(repo, step, args):
    command = [sys.executable, "-c", CRASH, str(step), *args]
    options = {"capture_output": True, "text": True, "start_new_session": True}
    return subprocess.run(command, cwd=repo.path, input="y\n", **options)


def assert_sound(repo):
    assert repo.sh("git fsck --strict --no-dangling") == ""
    assert repo.dim("verify", code=None).err == ""


@pytest.mark.parametrize("backend", ["pygit2", "plumbing"])
@pytest.mark.parametrize("action", ["remember", "verify", "sync", "trust", "approve"])
def test_kill_9(team, backend, action):
    ann, bob = team
    ann.sh(f"git config dimag.backend {backend}")
    claims = set()

    def prepare(number):
        claims.add(claim := f"Claim {number}")
        evidence = f"STATIC_CHECK:true {number}"
        if action == "sync":
            bob.remember(claim)
            bob.dim("sync")
            ann.remember("Own")
        elif action == "approve":
            Project(ann.path).propose(claim)
        else:
            Project(ann.path).remember(
                claim, evidence=[evidence], approve_commands=action != "trust"
            )
        return {
            "remember": ["remember", "Maybe", "-e", f"STATIC_CHECK:true maybe {number}"],
            "trust": ["verify", "--trust"],
            "approve": ["review", "approve", "all"],
        }.get(action, [action])

    crash(ann, 0, prepare(-1))
    steps = int(crash(ann, 0, prepare(0)).stdout.split()[-1])
    killed = 0
    for step in sorted(random.Random(0).sample(range(1, steps), min(steps - 1, 10))):
        args = prepare(step)
        killed += crash(ann, step, args).returncode == -9
        ann.dim(*args, stdin="y\n")
        assert_sound(ann)
        assert claims <= set(ann.claims())
    assert killed >= 5


@pytest.mark.parametrize("ref", ["dimag/memories", "dimag-remotes/origin/memories"])
def test_an_abandoned_ref_lock(team, ref):
    ann, bob = team
    bob.remember("From Bob")
    bob.dim("sync")
    ann.write({f".git/refs/{ref}.lock": ""})
    os.utime(ann / f".git/refs/{ref}.lock", (0, 0))
    assert "left a lock" in ann.dim("doctor", code=1).out
    ann.remember("From Ann")
    ann.dim("sync")
    assert ann.claims() == ["From Ann", "From Bob"]


@pytest.mark.parametrize("backend", ["pygit2", "plumbing"])
def test_a_full_disk(repo, backend):
    repo.sh(f"git config dimag.backend {backend}")
    repo.remember("Kept", "STATIC_CHECK:true", "TEST_RESULT:true")
    full = "ulimit -f 0; trap '' XFSZ; dim"
    assert "Error: cannot write" in repo.sh(f"{full} remember Lost -e STATIC_CHECK:false", code=1)
    assert "No approval was added or removed" in repo.sh(f"{full} trust revoke all", code=1)
    said = repo.sh(f"{full} verify --deep")
    assert "→ VERIFIED" in said
    assert "not remembered" in said
    assert_sound(repo)
    assert repo.statuses() == {"Kept": "VERIFIED"}


@pytest.mark.parametrize("seed", range(5))
def test_garbled_caches(repo, seed):
    chance = random.Random(seed)
    repo.dim(
        "import",
        "-",
        stdin="".join(f"- {{claim: C{n}, evidence: 'PATH_EXISTS:src'}}\n" for n in range(60)),
    )
    repo.dim("verify")
    for file in (repo / ".git/dimag").glob("*.sqlite"):
        content = bytearray(file.read_bytes())
        for _ in range(3):
            start = chance.randrange(100, len(content) - 3000)
            content[start : start + 3000] = chance.randbytes(3000)
        file.write_bytes(content)
    assert repo.json("verify")["summary"]["verified"] == 60
    assert len(repo.json("recall", "C7")["memories"]) == 1


def test_eight_writers_in_several_worktrees(team):
    ann = team[0]
    shared = ann.remember("Shared", "PATH_EXISTS:src")
    writer = """
import sys, dimag
project, name = dimag.Project(), sys.argv[1]
for step in range(4):
    command = f"STATIC_CHECK:true {name} {step}"
    project.remember(f"{name} {step}", evidence=[command], approve_commands=True)
    project.update(sys.argv[2], add_evidence=[f"TICKET_REF:{name} {step}"], everywhere=True)
    project.propose(f"Proposed {name} {step}")
    project.sync() if step == 2 else project.verify_for_hook()
"""
    folders = [ann.path, *(ann.path.parent / f"tree{number}" for number in range(3))]
    for folder in folders[1:]:
        ann.sh(f"git worktree add -q {folder}")
    command = [sys.executable, "-c", writer]
    writers = [subprocess.Popen([*command, str(n), shared], cwd=folders[n % 4]) for n in range(8)]
    assert [process.wait() for process in writers] == [0] * 8
    assert_sound(ann)
    assert Repo(folders[1]).json("verify")["summary"]["verified"] == 33
    assert (len(ann.json("show", shared)["evidence"]), len(ann.queue())) == (33, 32)


def test_a_merge_that_fails_is_no_successful_sync(team):
    ann, bob = team
    bob.remember("From Bob")
    bob.dim("sync")
    ann.sh("git fetch -q")
    for command in ("sync", "doctor"):
        assert "not merged yet" in ann.sh(f"ulimit -f 0; trap '' XFSZ; dim {command}", code=1)
    assert ann.claims() == ["From Bob"]


def test_a_lost_blob_or_an_empty_ref_is_named(team):
    ann = team[0]
    ann.remember("Kept")
    lost = ann.json("remember", "Lost")["id"]
    ann.dim("sync")
    blob = ann.sh(f"git rev-parse refs/dimag/memories:memories/{lost[:2]}/{lost}.yaml")
    ann.sh(f"rm -f .git/objects/{blob[:2]}/{blob[2:]}")
    assert "are missing" in ann.dim("doctor", code=1).out
    ann.sh("rm .git/dimag/index.sqlite")
    assert ann.claims() == ["Kept"]
    ann.sh("git fetch -q --refetch; rm .git/dimag/*.sqlite; : > .git/refs/dimag/memories")
    assert "was damaged" in ann.dim("remember", "New").err
    assert ann.claims() == ["Kept", "Lost", "New"]
