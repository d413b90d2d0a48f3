"""The server, through the SDK's own client and the installed program."""

import asyncio
import os

from mcp import Client, StdioServerParameters

from dimag import Project

CENTS = "ABSENT:src :: float"


def converse(repo, talk):
    async def session():
        server = StdioServerParameters(
            command="dim", args=["mcp"], cwd=repo.path, env=dict(os.environ)
        )
        async with Client(server) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert bool(result.is_error) is fails, result.content
                return result.content[0].text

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
