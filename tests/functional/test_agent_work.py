"""Which breaks are an agent's own, as its session goes through pulls, rebases and new files."""

import json

import pytest
from support.agents import Agent
from support.branches import CACHE, CACHE_FILE, FIVE, OK, begin, branch_with, retries, seen
from support.world import Repo

CENTS, FLOAT = "Prices are whole cents", "RATE = float(2)\n"


@pytest.fixture
def cents(repo):
    return repo.remember(CENTS, "ABSENT:src :: float", options=["-p", "src"])


def started(repo, client="claude-code"):
    agent = Agent(repo, client)
    agent.start()
    return agent


@pytest.mark.parametrize("moment", ["edit", "stop"])
def test_breaking_what_came_with_a_pull_is_told(team, moment):
    ann, bob = team
    agent = started(ann)
    bob.commit(CACHE_FILE)
    bob.remember(CACHE, "CONTAINS:src/cache.py :: TTL = 60")
    bob.sh("git push -q")
    ann.sh("git pull -q")
    assert seen(ann) == {CACHE: OK}
    said = agent.edit("src/cache.py", "TTL = 5\n")
    assert ("[OUTDATED] " + CACHE) in (said if moment == "edit" else agent.stop())


def test_breaking_the_revision_of_a_branch_that_it_switched_to_is_refused(team):
    ann, bob = team
    branch_with(bob, begin(ann, bob), 5)
    ann.sh("git pull -q")
    agent = started(ann)
    ann.sh("git switch -q feature")
    assert seen(ann) == {FIVE: OK}
    ann.write(retries(7))
    assert FIVE in agent.stop()


def test_breaking_a_line_that_came_with_a_pull_is_refused(team):
    ann, bob = team
    agent = started(ann)
    bob.commit({**CACHE_FILE, "AGENTS.md": "The cache is in `src/cache.py`.\n"})
    bob.sh("git push -q")
    ann.sh("git pull -q; git mv src/cache.py src/memo.py")
    assert "src/cache.py" in agent.stop()


def test_breaking_a_memory_written_in_this_session_is_refused(repo):
    agent = started(repo)
    repo.commit(CACHE_FILE)
    repo.remember(CACHE, "CONTAINS:src/cache.py :: TTL = 60")
    repo.write({"src/cache.py": "TTL = 5\n"})
    assert CACHE in agent.stop()


def test_a_new_file_written_through_the_shell_is_not_called_verified(repo, cents):
    agent = started(repo, "codex")
    script = "cat > src/rate.py <<EOF\nRATE = float(2)\nEOF"
    repo.sh(script)
    said = agent.send("tool", tool_name="Bash", tool_input={"command": script})
    assert "[VERIFIED]" not in said


def test_its_own_new_violation_is_not_called_verified_after_compaction(repo, cents):
    agent = started(repo)
    assert "VIOLATED" in agent.edit("src/rate.py", FLOAT)
    assert "[VERIFIED]" not in agent.start("compact") + agent.read("src/rate.py")


def test_a_break_in_a_new_file_is_told_once(repo, cents):
    agent = started(repo)
    assert "VIOLATED" in agent.edit("src/rate.py", FLOAT)
    agent.edit("src/money.py", "X = 1\n")
    assert agent.edit("src/rate.py", FLOAT + "Y = 1\n") == ""


def test_a_command_with_an_ignored_tool_is_refused_after_the_edit_hook(repo):
    repo.commit({".gitignore": "tools/\n"})
    repo.write({"tools/lint": "#!/bin/sh\n! grep -rq float src\n"})
    repo.remember(CENTS, "STATIC_CHECK:tools/lint src")
    repo.dim("verify")
    agent = started(repo)
    agent.edit("src/money.py", FLOAT)
    assert CENTS in agent.stop()


def test_an_old_violation_and_a_pulled_one_are_not_its_fault(team):
    ann, bob = team
    ann.remember(CENTS, "ABSENT:src :: float")
    ann.write({"src/draft.py": "float(1)\n"})
    agent = started(ann)
    bob.commit({"src/money.py": FLOAT})
    bob.sh("git push -q")
    ann.sh("git pull -q")
    assert agent.stop() == ""


def test_a_rebase_does_not_make_earlier_commits_its_own(team):
    ann, bob = team
    ann.remember(CENTS, "ABSENT:src :: float")
    ann.sh("git switch -qc old")
    ann.write({"src/money.py": FLOAT})
    old = "2020-01-01T00:00:00"
    ann.sh(f"GIT_COMMITTER_DATE={old} GIT_AUTHOR_DATE={old} git commit -qam Old")
    ann.sh("git switch -q main")
    agent = started(ann)
    bob.commit({"x": "1"})
    bob.sh("git push -q")
    ann.sh("git pull -q; git switch -q old; git rebase -q main")
    assert agent.stop() == ""


def test_a_worktree_that_it_only_read_is_not_its_work(repo, cents):
    repo.sh("git worktree add -q ../other")
    agent = started(repo)
    agent.read("../other/README.md")
    repo.write({"../other/src/money.py": FLOAT})  # Another agent, in its own worktree.
    assert agent.stop() == ""


def test_a_large_file_that_was_broken_before_is_not_its_fault(repo):
    filler = "".join(f"package-{it:07}==1.0\n" for it in range(60_000))
    repo.commit({"deps.lock": filler})
    repo.remember("No left-pad", "ABSENT:deps.lock :: left-pad")
    repo.write({"deps.lock": filler + "left-pad==1.0\n"})
    assert started(repo).stop() == ""


def test_reading_a_file_of_an_unrelated_repository_writes_nothing_there(repo, cents, tmp_path):
    other = Repo.create(tmp_path / "dotfiles")
    other.commit({"notes.txt": "x\n"})
    other.write({"private.txt": "never added\n"})
    before = other.sh("find .git -type f | sort")
    started(repo).read("../dotfiles/notes.txt")
    assert other.sh("find .git -type f | sort") == before


def test_an_unrelated_proposal_does_not_excuse_a_violation(repo, cents):
    repo.dim("propose", "--updates", cents, "-e", "SYMBOL:src/money.py::total")
    agent = started(repo)
    repo.write({"src/money.py": "def total(cents):\n    return float(2)\n"})
    assert CENTS in agent.stop()


def test_a_proposed_update_of_a_line_lets_it_stop(repo):
    repo.commit({"AGENTS.md": "- Always connect through `src/store.py`.\n"})
    agent = started(repo)
    repo.sh("git mv src/store.py src/db.py")
    repo.dim("propose", "Always connect through `src/db.py`", "--updates", "AGENTS.md:1")
    assert agent.stop() == ""


def test_it_is_refused_for_a_new_break_of_a_rule_that_it_had_mended(repo, cents):
    agent = started(repo)
    agent.edit("src/money.py", FLOAT)
    assert agent.stop()
    agent.edit("src/money.py", "")
    assert agent.stop(stop_hook_active=True) == ""
    agent.send("prompt", prompt="next task")
    assert agent.stop() == ""
    agent.send("prompt", prompt="next task")
    repo.write({"src/store.py": FLOAT})
    assert CENTS in agent.stop()


def test_an_edit_through_a_symlinked_file_is_checked(repo, cents):
    repo.sh("ln -s src/money.py money.py")
    repo.commit()
    assert "VIOLATED" in started(repo).edit("money.py", FLOAT)


def test_a_prompt_is_not_answered_twice_by_two_hook_files(repo, cents):
    repo.remember("Refunds go through the ledger queue, never straight to the gateway")
    both = Agent(repo, "vscode", hook="claude-code"), Agent(repo, "vscode")
    assert [bool(it.send("prompt", prompt="Send refunds to the gateway")) for it in both] == [
        True,
        False,
    ]


def test_the_start_in_a_subfolder_leaves_out_that_folders_file(repo):
    rule = "Always total prices through `src/money.py`"
    repo.commit({"src/AGENTS.md": f"- {rule}.\n"})
    repo.dim("import", "src/AGENTS.md")
    repo.dim("review", "approve", "all")
    assert "Always total" not in Agent(Repo(repo / "src"), "codex").start()


def test_a_stray_file_does_not_empty_the_start(repo, cents):
    assert CENTS in Agent(repo).start()
    repo.write({"notes.txt": "x"})
    assert CENTS in Agent(repo, session="2").start()


def test_a_file_that_git_will_not_store_does_not_silence_the_hooks(repo, cents):
    repo.sh("git config core.autocrlf input; git config core.safecrlf true")
    repo.write({"run.bat": "x\r\n"})
    given = {"file_path": str(repo / "src/money.py")}
    request = {"hook_event_name": "PostToolUse", "session_id": "one", "tool_name": "Read"}
    ran = repo.dim("hook", "claude-code", stdin=json.dumps(request | {"tool_input": given}))
    assert CENTS in ran.out, ran.err


def test_a_merged_violation_is_not_its_fault_but_its_own_is(team):
    ann, bob = team
    ann.remember(CENTS, "ABSENT:src :: float")
    agent = started(ann)
    ann.commit({"src/mine.py": "X = 1\n"})
    bob.commit({"src/money.py": FLOAT})
    bob.sh("git push -q")
    ann.sh("git pull -q --no-edit")
    assert agent.stop() == ""
    ann.write({"src/mine.py": FLOAT})
    said = agent.stop()
    assert "src/mine.py:1" in said
    assert "src/money.py:1" not in said


def test_what_it_saw_in_a_new_file_leaves_the_verdict_on_the_tracked_code(repo, cents):
    agent = started(repo)
    agent.edit("src/rate.py", "RATE = 2\n")
    assert repo.statuses() == {CENTS: "VERIFIED"}
    assert "VIOLATED" in agent.edit("src/rate.py", FLOAT)
    (repo / "src/rate.py").unlink()
    assert "[VERIFIED]" in agent.start("compact")


@pytest.mark.parametrize("step", ["git commit -qa --amend --no-edit", "git reset -q --soft HEAD~1"])
def test_amending_a_commit_that_was_broken_before_is_not_refused(repo, step):
    repo.remember(CENTS, "ABSENT:src :: float")
    repo.write({"src/rate.py": FLOAT})
    repo.sh("git add -A; GIT_COMMITTER_DATE=2020-01-01T00:00:00 git commit -qm Old")
    agent = started(repo)
    agent.edit("README.md", "# The shop\n")
    repo.sh(step)
    assert agent.stop() == ""
