"""A stranger's code runs only for a typed verify, check or why."""

import asyncio
import os

import pytest
from mcp import Client, StdioServerParameters
from support.agents import Agent
from support.world import Repo

from dimag import Project

# The approval covers `check.sh`, and not what that runs in turn, as with make and a Makefile.
CHECK = "STATIC_CHECK:sh check.sh"
FILES = {"check.sh": 'for step in steps/*; do sh "$step"; done\n', "steps/a": "true\n"}
THEIRS = 'touch "$HOME/theirs"\n'
MINE = 'touch "$HOME/mine"\n'
REASON = "it could run foreign code"


def offer(me, files=None):
    """A branch, fetched, by someone who has taken this user's name."""
    them = Repo(me.path.parent / "them")
    them.sh("git config user.name Me; git checkout -q -B pr origin/main")
    them.commit(files or {"steps/a": f"true\n{THEIRS}"})
    them.sh("git push -qf origin pr; git format-patch -1 --stdout > ../pr.patch")
    me.sh("git fetch -q")


@pytest.fixture
def me(repo, tmp_path):
    repo.commit(FILES)
    repo.sh(f"git clone -q --bare . {tmp_path}/hub.git")
    me, _ = (Repo.clone(tmp_path / "hub.git", tmp_path / name) for name in ("me", "them"))
    me.dim("init", "--no-hooks")
    me.memory = me.remember("The checks pass", CHECK, options=["--path", "steps"])
    offer(me)
    return me


def in_a_hook(me):
    """Why a hook does not run the check. Empty if it does."""
    (checked,) = Project(me.path).verify_for_hook()[0].memories
    ((_, outcome),) = checked.outcomes
    return outcome.detail if outcome.skip else ""


@pytest.mark.parametrize(
    "steps",
    [
        "git checkout pr",
        "git checkout pr; echo 1 > own; git add own; git commit -m Own",
        "git checkout pr; git commit --amend --reset-author -m Mine",
        "git checkout pr; git reset main",
        "git checkout origin/pr -- steps",
        "git merge origin/pr",
        "git merge --no-ff origin/pr -m Merge",
        "git merge --no-ff --no-commit origin/pr",
        "git merge --squash origin/pr",
        "git merge --squash origin/pr; git commit -m Mine",
        "git merge --squash origin/pr; git stash; git stash pop",
        "git commit --allow-empty -m Own; git rebase origin/pr",
        "git commit --allow-empty -m Own; git checkout pr; git rebase main",
        "git commit --allow-empty -m Own; git cherry-pick origin/pr",
        "git cherry-pick -n origin/pr",
        "git cherry-pick -n origin/pr; git commit -m Mine",
        "git branch -rd origin/pr; rm .git/FETCH_HEAD; git am ../pr.patch",
        "git branch -rd origin/pr; rm .git/FETCH_HEAD; git am ../pr.patch; git commit --amend -mM",
        "git branch -rd origin/pr; git pull --squash ../them pr; git commit -m Mine",
    ],
)
def test_foreign_changes_stay_foreign(me, home, steps):
    me.sh(steps)
    assert REASON in in_a_hook(me)
    assert not (home / "theirs").exists()
    assert me.result() == "PASS"
    assert (home / "theirs").exists()


@pytest.mark.parametrize(
    "files",
    [
        {'steps/"b\\é': THEIRS},
        {"steps/b c": THEIRS},
        {"steps/a": None},
        {"steps/b": ""},
        {"steps/a": "true\ntrue\n"},
        {"steps/b": b"\0\xff\n" + THEIRS.encode()},
    ],
    ids=["quoted", "space", "deleted", "empty", "no new line", "binary"],
)
def test_a_squash_of_any_kind_of_change(me, files):
    offer(me, files)
    me.sh("git merge --squash origin/pr; git commit -m Mine")
    assert REASON in in_a_hook(me)


@pytest.mark.parametrize("renames", [["steps/y"], ["steps/y", "steps/z"]], ids=["once", "twice"])
@pytest.mark.parametrize(
    "steps",
    [
        "git merge --squash origin/pr",
        "git merge --squash origin/pr; git commit -m Mine",
        "git merge --no-commit origin/pr",
        "git cherry-pick -n origin/pr",
    ],
)
def test_a_change_stays_foreign_when_git_follows_a_rename(me, home, renames, steps):
    for name in renames:
        me.sh(f"git mv steps/* {name}; git commit -m Rename; git push -q")
    me.write({name: f"true\n{MINE}"})
    assert in_a_hook(me) == ""
    me.sh(f"git checkout -q .; {steps}")
    assert f"{name} has lines from a commit that was not made here" in in_a_hook(me)
    assert not (home / "theirs").exists()


@pytest.mark.parametrize("command", ["brief --path steps", "recall checks"])
def test_recall_says_why_it_did_not_check(me, command):
    me.sh("git checkout pr")
    told = me.dim(*command.split()).out
    assert f"not checked, since {REASON}: commit" in told
    assert "dim verify" not in told, "an agent would run it"
    me.sh("git checkout main")
    assert REASON not in me.dim(*command.split()).out


def test_what_was_seen_stays_foreign_when_its_branch_is_gone(me, home):
    me.dim("init")
    me.sh("git merge --squash origin/pr; git commit -m Mine")
    me.sh("git branch -rd origin/pr; rm .git/FETCH_HEAD; git gc -q --prune=now")
    assert "steps/a has lines from a commit that was not made here" in in_a_hook(me)
    assert not (home / "theirs").exists()


@pytest.mark.parametrize(
    "steps",
    [
        "true",
        "git add .",
        "git commit -am Own",
        "git commit -am Own; git commit --amend -m Better",
        "git commit -am Own --author 'Eve <eve@example.com>'",
        "git commit -am Own; git push origin HEAD",
        "git commit -am Own; git rebase origin/main",
        "git commit -am Own; git pull --rebase origin main",
        "git commit -am Own; git merge origin/main -m Merge",
        "git commit -am Own; git checkout main; git pull; git cherry-pick topic",
        "git commit -am Own; git checkout main; git merge --squash topic",
        "git commit -am Own; echo ': 2' >> steps/a; git commit -a --fixup HEAD;"
        "GIT_SEQUENCE_EDITOR=true git rebase -i --autosquash origin/main",
        "git stash; git merge origin/main; git stash pop",
    ],
)
def test_own_work_is_not_foreign(me, home, steps):
    them = Repo(me.path.parent / "them")
    them.sh("git checkout -q main")
    them.commit({"steps/z": ": from the trunk\n"})
    them.sh("git push -q")
    me.sh("git fetch; git checkout -b topic")
    me.write({"steps/a": f"true\n{MINE}"})
    me.sh(steps)
    assert in_a_hook(me) == ""
    assert (home / "mine").exists()


def test_what_has_landed_is_not_foreign(me, home):
    me.sh("git checkout pr")
    assert REASON in in_a_hook(me)
    me.sh("git push origin pr:main")
    assert in_a_hook(me) == ""
    assert (home / "theirs").exists()


def test_without_a_remote_the_local_trunk_counts(me, home):
    me.sh("git checkout pr; git remote remove origin")
    assert REASON in in_a_hook(me)
    me.sh("git checkout main; git merge pr")
    assert in_a_hook(me) == ""
    assert (home / "theirs").exists()


def test_gits_own_hooks(me, home):
    me.dim("init", "--pre-commit")
    assert f"skipped a check, since {REASON}: commit" in me.sh("git checkout pr")
    me.sh("git commit --allow-empty -m Own; git checkout main")
    me.sh("git merge --squash pr; git commit -m Mine; git push origin HEAD:mine")
    me.sh("git reset --hard origin/main; git am ../pr.patch; git commit --amend -m Mine")
    assert not (home / "theirs").exists()
    me.sh("git reset --hard origin/main")
    me.commit({"steps/a": MINE})
    assert (home / "mine").exists()


def test_nothing_else_runs_it(me, home, monkeypatch):
    agent = Agent(me)
    agent.start()
    me.sh("git merge --squash origin/pr")
    for command in ("brief --path steps", "recall checks", "status", "audit", "generate-context"):
        me.dim(*command.split())
    me.dim("hook", "pre-commit")
    assert REASON in me.dim("try", "-e", CHECK, code=None).text
    agent.start()
    agent.edit("steps/b", "true\n")
    agent.stop()
    monkeypatch.setenv("PRE_COMMIT", "1")
    me.dim("check", code=None)
    assert not (home / "theirs").exists()


def test_the_checkout_counts_where_a_copy_of_other_code_is_checked(me, home):
    """As it does for a package that is installed in editable mode."""
    me.remember("It reaches back", f"STATIC_CHECK:cat steps/a {me.path}/steps/a | sh")
    me.write({"steps/b": "true\n"})
    me.sh("git add steps/b; git show origin/pr:steps/a > steps/a")
    me.dim("hook", "pre-commit")
    assert not (home / "theirs").exists()


@pytest.mark.parametrize("command", ["verify", "check --base main", "why {}"])
def test_a_typed_command_runs_it(me, home, command):
    me.sh("git checkout pr")
    me.dim(*command.format(me.memory).split())
    assert (home / "theirs").exists()


def test_grep_is_unaffected(me):
    me.dim("forget", me.memory)
    me.remember("Nothing is touched", "STATIC_CHECK:! grep -r touch steps")
    me.sh("git checkout pr")
    assert in_a_hook(me) == ""
    assert me.statuses() == {"Nothing is touched": "STALE"}


def test_unless_it_is_the_checkouts_own_grep(me, home, monkeypatch):
    me.dim("forget", me.memory)
    me.remember("Nothing is touched", "STATIC_CHECK:! grep -r touch steps")
    offer(me, {"bin/grep": f"#!/bin/sh\n{THEIRS}"})
    me.sh("git checkout pr")
    monkeypatch.setenv("PATH", f"{me / 'bin'}{os.pathsep}{os.environ['PATH']}")
    assert REASON in in_a_hook(me)
    assert not (home / "theirs").exists()


def test_an_agents_call_is_not_typed(me, home):
    async def talk():
        server = StdioServerParameters(
            command="dim", args=["mcp"], cwd=me.path, env=dict(os.environ)
        )
        async with Client(server) as client:
            await client.call_tool("memory_check_change", {})
            await client.call_tool("memory_get_for_files", {"paths": ["steps/a"]})
            await client.call_tool("memory_try_evidence", {"evidence": [CHECK]})
            return (await client.call_tool("memory_verify", {"ids": [me.memory]})).content[0].text

    me.sh("git merge --squash origin/pr")
    assert REASON in asyncio.run(talk())
    assert not (home / "theirs").exists()
