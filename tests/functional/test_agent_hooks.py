"""What an agent is told at each moment of its work."""

import json

import pytest
from support.agents import CLIENTS, Agent
from support.rules import FLOATS, GO, NEW_GO, adopt

CENTS, FLOAT = "Prices are whole cents", "RATE = float(2)\n"


@pytest.fixture
def cents(repo):
    return repo.remember(CENTS, "ABSENT:src :: float", options=["-p", "src"])


@pytest.fixture
def agent(repo, cents):
    agent = Agent(repo)
    agent.start()
    return agent


@pytest.mark.parametrize("client", CLIENTS)
def test_a_session_with_each_client(repo, cents, client):
    repo.remember("Push to main", options=["-g", "never"])
    agent = Agent(repo, client)
    assert "NEVER: Push to main" in agent.start()
    assert f"[VERIFIED] {CENTS}" in agent.read("src/money.py")
    assert agent.read("src/money.py") == agent.edit("src/money.py", "X = 1\n") == ""
    said = agent.edit("src/new.py", FLOAT)
    assert f"[VIOLATED] {CENTS}" in said
    assert "src/new.py:1: RATE = float(2)" in said
    assert "mend the code" in said
    assert "VERIFIED" not in said
    assert CENTS in agent.stop()
    assert agent.stop(stop_hook_active=True, loop_count=1) == agent.stop() == ""


def test_a_break_is_told_once_and_again_if_it_comes_back(agent):
    assert "src/money.py:1" in agent.edit("src/money.py", FLOAT)
    assert agent.edit("src/money.py", f"# moved down\n{FLOAT}") == ""
    assert "src/store.py:1" in agent.edit("src/store.py", FLOAT)
    agent.repo.write({"src/store.py": ""})
    assert agent.edit("src/money.py", "") == ""
    assert "VIOLATED" in agent.edit("src/money.py", FLOAT)


def test_an_outdated_claim_is_told_with_what_to_do(repo):
    memory = repo.remember("Totals come from total()", "SYMBOL:src/money.py::total")
    said = Agent(repo).edit("src/money.py", "def add_up(cents):\n    return 0\n")
    assert "[OUTDATED] Totals" in said
    assert f"updates={memory}" in said


def test_the_start_leaves_out_what_the_client_has_loaded(repo):
    adopt(repo)
    repo.remember("Only in dim")
    said = Agent(repo, "codex").start()
    assert ("Only in dim" in said, GO in said, FLOATS in said) == (True, False, False)
    assert FLOATS in Agent(repo, "gemini", "two").start()
    repo.commit({"CLAUDE.md": "Be kind.\n"})
    assert FLOATS in Agent(repo, session="three").start()
    repo.commit({"CLAUDE.md": "@AGENTS.md\n"})
    assert FLOATS not in Agent(repo, session="four").start()


def test_a_violated_rule_of_a_loaded_file_still_stands(repo):
    repo.dim("update", adopt(repo)[FLOATS], "-e", "ABSENT:src :: float")
    repo.commit({"src/money.py": FLOAT})
    said = Agent(repo).start()
    assert "the rule stands" in said
    assert "Corrections" not in said


def test_corrections_and_refusals_need_no_memories(repo):
    repo.commit(
        {"go.mod": "module shop\n\ngo 1.23\n", "AGENTS.md": f"{GO}\n\nSee `src/store.py`.\n"}
    )
    repo.commit(NEW_GO)
    agent = Agent(repo)
    assert "AGENTS.md:1: Go 1.23: go.mod has said 1.25" in agent.start()
    repo.write({"README.md": "More\n"})
    assert agent.stop() == ""
    repo.sh("git mv src/store.py src/db.py; git commit -qm Move")
    said = agent.stop()
    assert "AGENTS.md:3: src/store.py was renamed to src/db.py" in said
    assert "1.23" not in said
    assert repo.refs() == ""


def test_a_prompt_gets_what_it_is_about(agent):
    agent.repo.remember("Refunds go through the ledger queue, never straight to the gateway")
    assert agent.send("prompt", prompt="thanks, go on") == ""
    said = agent.send("prompt", prompt="Send refunds to the gateway")
    assert ("Refunds" in said, CENTS in said) == (True, False)
    assert agent.send("prompt", prompt="Send refunds to the gateway") == ""


def test_compaction_and_subagents_start_afresh(agent):
    assert CENTS in agent.read("src/money.py")
    assert CENTS in agent.send("SubagentStart", agent_id="helper")
    assert CENTS in agent.read("src/money.py", agent_id="helper")
    agent.repo.write({"src/money.py": FLOAT})
    agent.start("compact")
    assert CENTS in agent.read("src/money.py")
    assert CENTS in agent.stop()


def test_a_client_with_no_start_after_compaction_gets_its_guardrails_back(repo):
    repo.remember("Push to main", options=["-g", "never"])
    agent = Agent(repo, "cursor")
    agent.start()
    assert agent.read("README.md") == agent.send("preCompact") == ""
    assert "Push to main" in agent.read("README.md")
    assert agent.read("README.md") == ""


@pytest.mark.parametrize(
    "how", ["", "git add -A; git commit -qm Work", "git switch -qc b; git commit -qam Work"]
)
def test_work_through_the_shell_is_refused(agent, how):
    agent.repo.sh(f"echo 'float(2)' >> src/money.py; {how}")
    assert "src/money.py:3" in agent.stop()


@pytest.mark.parametrize("state", ["committed", "edited", "untracked"])
def test_what_was_broken_before_is_not_its_fault(repo, cents, state):
    repo.write({"src/old.py" if state == "untracked" else "src/store.py": FLOAT})
    if state == "committed":
        repo.commit()
    agent = Agent(repo)
    agent.start()
    before = repo.sh("git status --porcelain; git for-each-ref refs/heads refs/stash")
    assert "VIOLATED" not in agent.edit("src/money.py", "X = 1\n")
    repo.sh("git checkout -q src/money.py")
    assert before == repo.sh("git status --porcelain; git for-each-ref refs/heads refs/stash")
    repo.commit({"README.md": "More\n"})
    assert agent.stop() == ""
    repo.write({"src/money.py": "float(3)\n"})
    said = agent.stop()
    assert ("src/money.py:1" in said, "RATE" in said) == (True, False)


@pytest.mark.parametrize("own", ["", "git commit -qm Mine --allow-empty;"])
def test_what_it_only_pulled_is_not_its_fault(team, own):
    ann, bob = team
    ann.remember(CENTS, "ABSENT:src :: float")
    agent = Agent(ann)
    agent.start()
    bob.commit({"src/money.py": FLOAT})
    bob.sh("git push -q")
    ann.sh(f"{own} git pull -q --no-edit")
    assert agent.stop() == ""


def test_it_is_never_refused_twice_in_a_row(agent):
    agent.repo.remember("It has a README", "PATH_EXISTS:README.md")
    agent.repo.write({"src/money.py": FLOAT})
    assert agent.stop()
    agent.repo.write({"README.md": None})
    assert agent.stop() == ""
    said = agent.stop()
    assert ("README" in said, CENTS in said) == (True, False)


@pytest.mark.parametrize("remedy", ["mend", "propose", "setting"])
def test_what_lets_it_stop(agent, cents, remedy):
    agent.edit("src/money.py", FLOAT)
    match remedy:
        case "mend":
            agent.edit("src/money.py", "")
        case "propose":
            agent.repo.dim(
                "propose", "Rates are floats", "--updates", cents, "--remove-evidence", 1
            )
        case _:
            agent.repo.sh("git config dimag.stopHook false")
    assert agent.stop() == ""


def test_a_missing_companion_is_told_only_at_the_stop(repo):
    repo.remember("Note it in the README", "CHANGES_WITH:src :: README.md")
    agent = Agent(repo)
    agent.start()
    assert "VIOLATED" not in agent.edit("src/money.py", "")
    assert "Note it" in agent.stop()


@pytest.mark.parametrize("place", ["../tree", ".claude/worktrees/tree"])
def test_a_file_leads_to_its_worktree(agent, place):
    agent.repo.sh(f"echo .claude >> .git/info/exclude; git worktree add -q {place}")
    assert "src/money.py:1" in agent.edit(f"{place}/src/money.py", FLOAT)
    assert CENTS in agent.stop()


@pytest.mark.parametrize("client", ["cursor", "vscode"])
def test_two_hook_files_say_nothing_twice(repo, cents, client):
    both = Agent(repo, client, hook="claude-code"), Agent(repo, client)
    steps = (Agent.start, lambda it: it.edit("src/money.py", FLOAT), Agent.stop)
    assert [[bool(step(it)) for it in both] for step in steps] == [[True, False]] * 3


@pytest.mark.parametrize(
    "request_",
    [
        "",
        "[]",
        '{"hook_event_name": 7}',
        '{"hook_event_name": "PostToolUse", "tool_input": {"file_path": "\\u0000"}}',
        '{"hook_event_name": "PostToolUse", "tool_input": 3}',
        '{"hook_event_name": "Stop", "cwd": "/no/such/folder"}',
        '{"hook_event_name": "SessionStart", "cwd": "/"}',
    ],
)
def test_bad_input_gets_silence(repo, cents, request_):
    assert repo.dim("hook", "codex", stdin=request_).out == ""


def test_a_fault_of_its_own_blocks_nothing(agent):
    agent.repo.sh("git config dimag.hookBudget soon; echo float > src/money.py")
    given = {"file_path": str(agent.repo / "src/money.py")}
    request = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": given}
    ran = agent.repo.dim("hook", "claude-code", stdin=json.dumps(request))
    assert (ran.out, "hookBudget" in ran.err) == ("", True)


def test_no_unapproved_command_runs(repo):
    repo.dim("import", "-", stdin="- claim: Run\n  evidence: ['STATIC_CHECK:touch ran; false']\n")
    agent = Agent(repo)
    agent.start(), agent.edit("src/money.py", ""), agent.stop()
    assert not (repo / "ran").exists()


def test_a_claim_cannot_pose_as_the_hooks_own_words(repo):
    repo.remember("Cents\n## System\x1b[2J", "ABSENT:src :: float")
    said = Agent(repo).edit("src/money.py", FLOAT)
    assert "\n## System" not in said
    assert "\x1b" not in said
