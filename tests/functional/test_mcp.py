"""The server, through the SDK's own client and the installed program."""

import asyncio
import json
import os
import signal
import subprocess

import pytest
from mcp import Client, StdioServerParameters
from support.world import is_running, wait_until

from dimag import Project

CENTS = "ABSENT:src :: float"


def converse(repo, talk, *options):
    async def session():
        server = StdioServerParameters(
            command="dim", args=["mcp", *options], cwd=repo.path, env=dict(os.environ)
        )
        async with Client(server) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert bool(result.is_error) is fails, result.content
                call.structured = result.structured_content
                return result.content[0].text

            call.client = client

            await talk(call, [tool.name for tool in (await client.list_tools()).tools])

    asyncio.run(session())


def test_reading_sees_the_code_as_it_is_now(repo):
    memory = repo.remember("Prices are cents", CENTS, options=["-p", "src"])

    async def talk(call, tools):
        assert "[VERIFIED] Prices are cents" in await call("memory_search", query="price")
        repo.write({"src/money.py": "float\n"})
        assert "1 stale" in await call("memory_status")
        assert "the rule stands" in await call(
            "memory_get_for_files", paths=[str(repo / "src/a.py")]
        )
        assert "[would go STALE] Prices" in await call("memory_check_change")
        assert "found at src/money.py:1" in await call("memory_verify", ids=[memory])
        repo.remember("Written while the server runs")
        assert "Written while" in await call("memory_search", query="server")
        assert "dim list" in await call("memory_verify", fails=True, ids=["ffff0"])

    converse(repo, talk)


def test_a_new_file_that_git_does_not_know_is_part_of_the_change(repo):
    repo.remember("Prices are cents", CENTS)
    repo.write({"src/rate.py": "RATE = float(2)\n"})

    async def talk(call, tools):
        said = await call("memory_check_change")
        assert "(1 file) makes 1 memory stale" in said
        assert "src/rate.py:1: RATE = float(2)" in said
        assert "no change to check" in await call("memory_check_change", unstaged=False)

    converse(repo, talk)
    assert repo.sh("git status --porcelain") == "?? src/rate.py"


def test_imported_rules_are_labelled_placed_and_retired(repo):
    repo.commit({"go.mod": "module shop\n\ngo 1.23\n", "AGENTS.md": "We build with Go 1.23.\n"})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    reading = {"memory_search": {}, "memory_get_for_files": {"paths": ["src"]}, "memory_verify": {}}

    async def talk(call, tools):
        async def answers():
            return [await call(tool, **given) for tool, given in reading.items()]

        for said in await answers():
            assert "[DETAILS MATCH] We build" in said
            assert "verified" not in said.lower()
        assert "1 details match" in await call("memory_status")
        repo.write({"go.mod": "module shop\n\ngo 1.25\n"})
        others = [await call(tool) for tool in ("memory_check_change", "memory_status")]
        for said in (*await answers(), *others):
            assert "AGENTS.md:1" in said
            assert "go.mod says 1.25" in said
        repo.write({"AGENTS.md": "We build with Go 1.25.\n"})
        others = [await call(tool) for tool in ("memory_check_change", "memory_status")]
        assert not any("We build" in said for said in (*await answers(), *others))

    converse(repo, talk)


def test_agents_only_propose_and_nothing_unapproved_runs(repo, home):
    command = f"touch {home}/ran"
    evidence = [f"STATIC_CHECK:{command}", f"TEST_RESULT:{command}"]
    synced = Project(repo.path).remember("Synced", evidence=evidence).memory.short_id
    repo.write({"README.md": "edited\n"})

    async def talk(call, tools):
        arguments = {
            "memory_propose": {"claim": "Proposed", "evidence": evidence},
            "memory_search": {"query": "synced proposed"},
            "memory_get_for_files": {"paths": ["src"]},
            "memory_verify": {"deep": True},
            "memory_check_change": {},
            "memory_status": {},
            "memory_worklist": {},
            "memory_try_evidence": {"evidence": evidence},
        }
        assert sorted(tools) == sorted(arguments)
        await asyncio.gather(*(call(tool, **given) for tool, given in arguments.items()))
        assert "known already" in await call("memory_propose", **arguments["memory_propose"])
        await call("memory_propose", claim="It was never so", refutes=synced)
        await call("memory_propose", fails=True, claim="X", evidence=["HUMAN_ATTESTED:me"])
        assert "Did you mean" in await call("memory_propose", fails=True, claim="X", paths=["scr"])

    converse(repo, talk)
    assert repo.statuses() == {"Synced": "UNVERIFIED"}
    assert [item["type"] for item in repo.queue()] == ["refutation", "proposal"]
    repo.dim("review", "approve", "all")
    repo.dim("verify", "--deep")
    assert repo.statuses() == {"Synced": "REFUTED", "Proposed": "UNVERIFIED"}
    assert not (home / "ran").exists()


def test_a_violation_is_told_and_a_counter_example_is_tried(repo):
    repo.remember("Prices are cents", CENTS)
    repo.write({"src/money.py": "float\n"})

    async def talk(call, tools):
        for tool in ("memory_search", "memory_verify", "memory_check_change", "memory_status"):
            assert "the rule stands, so do not copy the code" in await call(tool)
        rule = {"claim": "No eval", "counter": "src/x.py :: eval(text)"}
        typo = await call("memory_propose", True, evidence=["ABSENT:src :: evall"], **rule)
        assert "still passes" in typo
        await call("memory_propose", evidence=["ABSENT:src :: eval"], **rule)
        command = ["STATIC_CHECK:touch ../ran"]
        assert "could not be tried" in await call("memory_propose", evidence=command, **rule)

    converse(repo, talk)
    proposals = [it for it in repo.queue() if it["type"] == "proposal"]
    assert [it["counter"] for it in proposals] == [["src/x.py :: eval(text)"]] * 2


def test_the_wording_is_in_the_structured_result_unless_there_is_none(repo):
    repo.remember("It has a licence", "PATH_EXISTS:README.md")
    repo.commit({"README.md": None})

    async def both(call, tools):
        said = await call("memory_get_for_files", paths="src")
        assert "do not trust" in said
        assert (call.structured["text"], len(call.structured["stale"])) == (said, 1)
        assert "memory_check_change before finishing" in call.client.instructions[:250]
        listed = (await call.client.list_tools()).tools
        assert all("folder" in tool.input_schema["properties"] for tool in listed)
        (verify,) = (tool for tool in listed if tool.name == "memory_verify")
        assert verify.annotations.destructive_hint

    async def text_only(call, tools):
        assert "do not trust" in await call("memory_search", query="licence")
        assert call.structured is None

    converse(repo, both)
    converse(repo, text_only, "--text-only")


def test_a_call_follows_its_folder_or_its_paths_into_a_worktree(repo):
    repo.remember("Prices are cents", CENTS, options=["-p", "src"])
    repo.sh("git worktree add -q .trees/a; echo float > .trees/a/src/money.py")

    async def talk(call, tools):
        assert "1 verified" in await call("memory_status")
        assert "1 stale" in await call("memory_status", folder=".trees/a")
        assert "violated" in await call("memory_get_for_files", paths=".trees/a/src/money.py")
        assert "not a folder" in await call("memory_status", fails=True, folder="nowhere")

    converse(repo, talk)


def test_a_commands_failure_is_told_and_neither_recorded_nor_shared(repo):
    for kind in ("STATIC_CHECK", "TEST_RESULT"):
        repo.remember(kind, f'{kind}:test -n "$ONLY_IN_THE_SHELL"')
    repo.sh("ONLY_IN_THE_SHELL=1 dim verify --deep")
    before = repo.refs()

    async def talk(call, tools):
        said = await call("memory_verify", deep=True)
        assert ("2 stale" in said, "not recorded" in said) == (True, True)
        assert "[STALE] STATIC_CHECK" in await call("memory_search")

    converse(repo, talk)
    assert (set(repo.statuses().values()), repo.refs()) == ({"VERIFIED"}, before)


@pytest.mark.parametrize("ending", ["cancel", "close", "terminate"])
def test_a_deep_run_ends_with_its_call(repo, home, ending):
    repo.remember("Slow", "TEST_RESULT:echo $$ > ~/new; mv ~/new ~/pid; exec sleep 200")
    pipe = subprocess.PIPE
    with subprocess.Popen(["dim", "mcp"], cwd=repo.path, stdin=pipe, stdout=pipe) as server:

        def send(method, params, **more):
            message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
            server.stdin.write(json.dumps(message).encode() + b"\n")
            server.stdin.flush()

        client = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        send("initialize", {"protocolVersion": "2025-06-18", **client}, id=1)
        server.stdout.readline()
        send("notifications/initialized", {})
        send("tools/call", {"name": "memory_verify", "arguments": {"deep": True}}, id=2)
        wait_until((home / "pid").exists)
        if ending == "cancel":
            send("notifications/cancelled", {"requestId": 2})
        elif ending == "close":
            server.stdin.close()
        else:
            server.send_signal(signal.SIGTERM)
        wait_until(lambda: not is_running(int((home / "pid").read_text())))
    assert "refs/dimag/history" not in repo.refs()


def test_the_tools_for_writing_evidence(repo):
    repo.commit({"AGENTS.md": "- Never use floats.\n- Always write tests.\n"})
    example = "src/money.py :: float(1)"

    async def talk(call, tools):
        prompt = await call.client.get_prompt("write_evidence")
        assert "memory_worklist" in prompt.messages[0].content.text
        page = await call("memory_worklist", max_tokens=10)
        assert page == "- AGENTS.md:1: Never use floats.\n(1 more; call again with skip=1.)"
        assert "can fail: yes" in await call("memory_try_evidence", evidence=CENTS, counter=example)
        assert "PASS now" in await call("memory_propose", updates="AGENTS.md:1", evidence=CENTS)
        assert await call("memory_worklist") == "- AGENTS.md:2: Always write tests."

    converse(repo, talk)


def test_an_update_follows_its_line_into_a_worktree(repo):
    repo.sh("git worktree add -q ../tree")
    repo.write({"../tree/AGENTS.md": "- Prices are never floats.\n"})

    async def talk(call, tools):
        place = f"{repo.path.parent}/tree/AGENTS.md:1"
        assert "Proposed an update" in await call("memory_propose", updates=place, evidence=CENTS)

    converse(repo, talk)


def test_a_search_says_that_its_budget_left_a_match_out(repo):
    repo.remember("Refunds go through the ledger queue" + " and more" * 40)

    async def talk(call, tools):
        assert "1 match left out" in await call("memory_search", query="refunds", max_tokens=60)
        assert "left out" not in await call("memory_search", query="refunds")

    converse(repo, talk)
