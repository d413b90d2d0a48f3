"""Remotes that are another project's, that stall, that take only branches, or that are forks."""

import pytest
from support.world import Repo

UNRELATED = "has another project"
ONLY_BRANCHES = """#!/bin/sh
echo >> ~/pushes
! grep -qv ' refs/heads/' || { echo "$(cat ~/reason)"; exit 1; }
"""
# It stands in for ssh. While ~/stall exists, it answers no read.
SSH = """#!/bin/sh
case $2 in *upload-pack*) [ ! -f ~/stall ] || { echo >> ~/stall; cat > /dev/null; exit 1; } ;; esac
exec sh -c "$2"
"""


@pytest.fixture
def hub(team, tmp_path):
    return Repo(tmp_path / "hub.git")


@pytest.fixture
def other(tmp_path):
    """The remote of another project, with a memory of its own."""
    work = Repo.create(tmp_path / "blog")
    work.commit({"index.html": "Hello\n"})
    work.sh("git clone -q --bare . ../blog.git; git remote add origin ../blog.git; dim init")
    work.remember("Theirs")
    work.dim("sync")
    return Repo(tmp_path / "blog.git")


@pytest.mark.parametrize(
    "steps",
    [
        "git remote set-url origin $other; git push",
        "git remote set-url origin $other; dim sync",
        "git remote set-url origin $other; git fetch; dim list; git push",
        "git remote set-url --push origin $other; git push",
        "git remote set-url --add origin $other; git push",
        "git config url.$other.insteadOf $(git remote get-url origin); dim sync",
        "git remote add blog $other; dim init --remote blog; git push blog main",
    ],
)
def test_nothing_is_exchanged_with_another_project(ann, other, steps):
    before = other.refs()
    ann.remember("Ours")
    assert UNRELATED in ann.sh(f"set +e; other={other.path}; {steps}", code=None)
    assert (ann.claims(), other.refs()) == (["Ours"], before)


def test_what_git_fetched_from_another_project_is_dropped_once_the_url_is_right(ann, hub, other):
    ann.remember("Ours")
    ann.sh(f"git remote set-url origin {other.path}; git fetch")
    ann.sh(f"git remote set-url origin file://{hub.path}")
    assert ann.claims() == ["Ours"]
    assert "sent 1" in ann.dim("sync").out


def test_a_clone_without_memories_takes_none_of_another_projects(ann, other):
    ann.sh(f"git remote set-url origin {other.path}; git fetch")
    assert ann.claims() == []


def test_another_projects_results_wait_while_its_memories_are_in_doubt(ann, other, tmp_path):
    Repo(tmp_path / "blog").sh(
        "dim remember Checked -e PATH_EXISTS:index.html; dim verify; dim sync"
    )
    ann.sh(f"git remote set-url origin {other.path}; git fetch; git remote set-url origin /gone")
    assert "not merged yet" in ann.dim("list").err
    assert ann.refs() == ""


def test_one_can_insist(ann, other):
    ann.remember("Ours")
    ann.sh(f"git remote set-url origin {other.path}")
    assert "--allow-unrelated" in ann.dim("sync", code=1).text
    ann.dim("sync", "--allow-unrelated")
    assert ann.claims() == ["Ours", "Theirs"]
    ann.dim("sync")


@pytest.mark.parametrize("options", ["", "--depth 1"])
def test_clones_that_each_began_a_store_converge(ann, hub, tmp_path, options):
    cat = Repo.clone(hub.path, tmp_path / "cat", options)
    cat.remember("Cat's")
    ann.commit({"NEWS": "x"})
    ann.remember("Ann's")
    ann.sh("git push -q")
    cat.dim("init")
    cat.dim("sync")
    ann.sh("git fetch -q")
    assert ann.claims() == cat.claims() == ["Ann's", "Cat's"]


def test_a_new_empty_remote_and_a_rewritten_history_are_still_this_project(ann, bob, tmp_path):
    ann.remember("Claim")
    ann.dim("sync")
    bob.dim("sync")
    ann.sh("git init -q --bare ../new.git; git remote set-url origin ../new.git")
    ann.sh("git commit -q --amend -m Rewritten; git push -q")
    bob.remember("Later")
    bob.sh("git remote set-url origin ../new.git; dim sync")
    ann.dim("sync")
    assert ann.claims() == ["Claim", "Later"]


def test_every_read_of_a_stalled_remote_ends(ann, hub, home):
    ann.write({"../ssh": SSH})
    ann.sh(f"git config core.sshCommand {ann.path.parent}/ssh; git config ssh.variant simple")
    ann.sh(f"git remote set-url origin hub.invalid:{hub.path}")
    ann.remember("Claim")
    ann.dim("sync")
    ann.sh("git config dimag.syncTimeout 1; touch ~/stall")
    pushed = ann.commit({"NEWS": "x"})
    ann.sh("git push -q")
    assert (hub.sh("git rev-parse main"), (home / "stall").read_text()) == (pushed, "\n")
    assert "no answer within 1 s" in ann.dim("sync", code=1).text
    assert "no answer within 1 s" in ann.dim("init").text


def take_only_branches(hub, home, reason="only branches may be pushed"):
    hub.write({"hooks/pre-receive": ONLY_BRANCHES})
    (home / "reason").write_text(reason)


@pytest.mark.parametrize("reason", ["only branches", "blocked by policy", "no such rule exists"])
def test_a_refusal_is_tried_once_and_has_a_remedy(ann, hub, home, reason):
    take_only_branches(hub, home, reason)
    ann.remember("Claim")
    assert "`dim init --via-branch`" in ann.dim("sync", code=1).text
    assert (home / "pushes").read_text() == "\n"


def test_memories_travel_on_branches_and_other_clones_find_them(ann, bob, hub, home, tmp_path):
    take_only_branches(hub, home)
    ann.remember("Ann's")
    ann.dim("init", "--via-branch")
    assert "sent 1 memory" in ann.sh("git push")
    assert hub.sh("git rev-parse dimag/memories") == ann.sh("git rev-parse refs/dimag/memories")
    cat = Repo.clone(hub.path, tmp_path / "cat", "--single-branch")
    cat.dim("init")
    assert cat.claims() == ["Ann's"]
    bob.remember("Bob's")
    assert "sent 1 memory" in bob.sh("git push")
    for clone in (ann, cat):
        clone.sh("git pull -q --prune")
        assert clone.claims() == ["Ann's", "Bob's"]
    assert ann.sh("git push -q") == ""
    ann.dim("doctor")
    ann.dim("uninstall")
    assert "dimag" not in (ann / ".git/config").read_text()


@pytest.mark.parametrize("steps", ["git pull -q; git push -q", "dim sync"])
def test_going_over_to_branches_leaves_nobody_behind(ann, bob, steps):
    bob.remember("Before")
    bob.dim("sync")
    ann.dim("init", "--via-branch")
    ann.remember("After")
    ann.dim("sync")
    bob.remember("Bob's")
    bob.sh(steps)
    ann.sh("git pull -q")
    assert ann.claims() == bob.claims() == ["After", "Before", "Bob's"]


def test_the_documented_way_back_from_branches(ann, bob, hub):
    ann.dim("init", "--via-branch")
    ann.remember("Before")
    ann.dim("sync")
    bob.sh("git fetch -q")
    for clone in (ann, bob):
        clone.sh("dim sync && dim init --no-sync")
    ann.sh("git push origin --delete dimag/memories")
    for clone in (ann, bob):
        clone.sh("git fetch --prune && dim init --remote origin && dim sync")
    assert hub.sh("git rev-parse refs/dimag/memories")
    bob.remember("After")
    bob.sh("git push -q")
    ann.sh("git pull -q")
    assert ann.claims() == ["After", "Before"]
    assert hub.sh("git for-each-ref refs/heads/dimag") == ""


def test_a_purge_reaches_the_branches(ann, hub, home):
    take_only_branches(hub, home)
    ann.dim("init", "--via-branch")
    memory = ann.remember("Regretted")
    ann.dim("sync")
    ann.sh("git fetch -q")
    ann.dim("purge", memory, "--yes")
    assert "Regretted" not in hub.sh("git log -p --all") + ann.sh("git log -p --all --reflog")


def test_a_code_branch_may_be_named_after_dim(ann):
    ann.remember("Claim")
    assert "sent 1 memory" in ann.sh("git push origin main:dimag/setup")


def test_a_mirror_push_publishes_proposals_and_no_other_does(ann, hub):
    ann.dim("propose", "A guess")
    ann.sh("git push -q --all; dim sync")
    assert hub.sh("git for-each-ref refs/dimag-local") == ""
    ann.sh("git push -q --mirror")
    assert "proposals" in hub.sh("git for-each-ref refs/dimag-local")
    ann.sh("git push -q origin :refs/dimag-local/proposals")
    assert hub.sh("git for-each-ref refs/dimag-local") == ""


@pytest.mark.parametrize(
    "key", ["remote.pushDefault", "branch.main.pushRemote", "branch.main.remote"]
)
def test_with_a_fork_dim_names_the_push_that_publishes(ann, key):
    ann.remember("Claim")
    assert "`git push` or `dim sync` sends it" in ann.dim("status").out
    ann.sh("git init -q --bare ../fork.git; git remote add fork ../fork.git")
    ann.sh(f"git config {key} fork; git push -q")
    assert "`git push origin` or `dim sync` sends it" in ann.dim("status").out
    assert "a plain push goes to fork" in ann.dim("init").out
    assert "sent 1 memory" in ann.sh("git push origin")


def test_without_the_hook_no_push_is_said_to_publish(ann):
    ann.remember("Claim")
    ann.sh("rm .git/hooks/pre-push")
    assert "1 memory. `dim sync` sends it" in ann.dim("status").out


def test_beside_jj_there_is_no_refspec_and_init_says_what_to_do(ann, bob):
    (ann / ".jj").mkdir()
    told = ann.dim("init").err
    assert "run `dim sync` beside `jj git fetch`" in told
    assert "use `git remote`" in told
    for clone in (bob, ann):
        clone.remember(f"From {clone.path.name}")
        clone.dim("sync")
    assert ann.claims() == ["From ann", "From bob"]
    assert "dimag" not in ann.sh("git config --get-all remote.origin.fetch")
