"""Hooks that another tool owns, from before `dim init` or from after it."""

import json

import pytest
from support.world import GIT_VERSION

HAS_CONFIG_HOOKS = GIT_VERSION >= (2, 54)
by_hand = pytest.mark.skipif(HAS_CONFIG_HOOKS, reason="this git needs no lines added by hand")
EVENTS = ("post-merge", "post-checkout", "post-rewrite", "pre-push")
# What husky 9 puts in .husky/_ for each event.
HUSKY = '#!/bin/sh\ns=.husky/${0##*/}\n[ -f "$s" ] || exit 0\nsh -e "$s" "$@"\n'
THEIRS = "echo >> ~/theirs"


def lines_to_add(repo):
    return [line.strip() for line in repo.dim("init").out.splitlines() if "sh -c" in line]


def husky(repo):
    repo.write({f".husky/_/{event}": HUSKY for event in EVENTS})
    repo.write({".husky/pre-push": f"{THEIRS}\n"})
    repo.sh("git config core.hooksPath .husky/_")


def lefthook(repo):
    jobs = {event: {"commands": {"theirs": {"run": THEIRS}}} for event in EVENTS}
    repo.write({"lefthook.yml": json.dumps(jobs)})
    repo.sh("lefthook install")


def simple_git_hooks(repo):
    """It overwrites the hooks that it is given, and deletes the others."""
    repo.write({"package.json": '{"devDependencies": {"simple-git-hooks": "2"}}'})
    repo.sh("rm .git/hooks/post-*")
    repo.write({".git/hooks/pre-push": f"#!/bin/sh\n{THEIRS}\n"})


def assert_hooks_work(ann, bob, home):
    ann.remember("Claim", "STATIC_CHECK:echo >> ~/verified")
    ann.commit({"NEWS": "x"})
    assert "sent 1 memory" in ann.sh("git push")
    bob.dim("sync")
    assert bob.claims() == ["Claim"]
    for action in ("git switch -qc topic", "git commit -q --amend -m Amended"):
        (home / "verified").write_text("")
        ann.sh(action)
        assert (home / "verified").read_text() == "\n", action
    ann.remember("Later")
    assert "sent 1 memory" in ann.sh("git switch -q main; git push"), "a push without new commits"
    ann.dim("doctor")


@by_hand
@pytest.mark.parametrize(
    "file", ["lefthook.yml", ".config/lefthook.yaml", ".lefthook.toml", "lefthook.json"]
)
def test_the_lines_for_lefthook_work(ann, bob, home, file):
    ann.dim("uninstall")
    ann.write({file: "{}" if file.endswith("json") else ""})
    lines = lines_to_add(ann)
    ann.write({file: f"{{{','.join(lines)}}}" if file.endswith("json") else "\n".join(lines)})
    assert "pre-push is not installed" in ann.dim("doctor", code=1).out
    ann.sh("lefthook install")
    assert_hooks_work(ann, bob, home)


@by_hand
def test_a_lefthook_job_without_arguments_is_not_said_to_fire(ann):
    ann.dim("uninstall")
    ann.write({"lefthook.yml": ""})
    lines = "\n".join(lines_to_add(ann))
    ann.write({"lefthook.yml": lines.replace(r"pre-push \"{1}\" \"{2}\"", r"pre-push \"$@\"")})
    ann.sh("lefthook install")
    assert "pre-push is not installed" in ann.dim("doctor", code=1).out


@by_hand
def test_the_line_for_husky_leaves_stdin_for_the_lines_after_it(ann, bob, home):
    ann.dim("uninstall")
    husky(ann)
    for event, line in zip(EVENTS, lines_to_add(ann), strict=True):
        ann.write({f".husky/{event}": f"{line}\n" + "cat >> ~/stdin\n" * (event == "pre-push")})
    assert_hooks_work(ann, bob, home)
    assert (home / "stdin").read_text().split()[::2] == ["refs/heads/main"] * 2


@pytest.mark.skipif(not HAS_CONFIG_HOOKS, reason="needs hooks in git's config")
@pytest.mark.parametrize("manager", [husky, lefthook, simple_git_hooks])
def test_hooks_outlive_a_manager_that_comes_later(ann, bob, home, manager):
    manager(ann)
    assert ann.dim("list").err == ""
    assert_hooks_work(ann, bob, home)
    assert (home / "theirs").exists()


@by_hand
@pytest.mark.parametrize("manager", [husky, lefthook, simple_git_hooks])
def test_the_next_command_says_that_a_manager_has_replaced_the_hooks(ann, manager):
    manager(ann)
    assert f"hooks no longer run: {', '.join(EVENTS)}" in ann.dim("list").err
    assert ann.dim("list").err == ""
    ann.dim("doctor", code=1)


@pytest.mark.parametrize("tool", ["husky", "lefthook", "simple-git-hooks"])
def test_init_warns_of_a_manager_that_is_not_installed_yet(repo, tool):
    repo.commit({"package.json": json.dumps({"devDependencies": {tool: "1"}})})
    assert (f"this project uses {tool}" in repo.dim("init").err) is not HAS_CONFIG_HOOKS


def test_doctor_accepts_hooks_that_were_left_out_on_purpose(repo):
    repo.dim("init", "--no-hooks")
    assert "left alone, as asked" in repo.dim("doctor").out
    repo.dim("init")
    repo.sh("rm .git/hooks/pre-push")
    assert "pre-push is not installed" in repo.dim("doctor", code=1).out
