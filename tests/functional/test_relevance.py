"""Silence, the ranking of briefs, and prompts: all by words."""

import json
from contextlib import closing

import pytest

from dimag.git.repository import Repository
from dimag.recall.brief import brief
from dimag.recall.search import about
from dimag.session import Session

REFUNDS = "Refunds above 500 EUR wait for approval by a second member of staff"
HOLDS = "A seat hold lasts 10 minutes, and `release_expired_holds` frees it"
PASSWORDS = "Passwords are hashed with argon2id"
TESTS = "Run the tests with `make test`, and run them again if they fail"


def store(repo, *claims):
    repo.dim("import", "-", stdin=json.dumps([{"claim": claim} for claim in claims]))


def claims(items):
    return [item.memory.claim for item in items]


def opened(repo):
    return closing(Session(Repository(repo.path), print, checks=True))


@pytest.fixture
def shop(repo):
    store(repo, REFUNDS, HOLDS, PASSWORDS, TESTS, "Build with Go 1.23")
    return repo


@pytest.fixture
def crowded(repo):
    fillers = [f"Filler number {n}" for n in range(60)]
    store(repo, *fillers[:30], REFUNDS, "Open sqlite3 connections read-only", *fillers[30:])
    return repo


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("office wifi password", []),
        ("how do we train the recommendation model", []),
        ("password", [PASSWORDS]),
        ("password rules", [PASSWORDS]),
        ("implement partial refunds with manager approval somehow", [REFUNDS]),
        ("releaseExpiredHolds", [HOLDS]),
    ],
)
def test_a_query_with_no_good_answer_gets_none(shop, query, expected):
    assert [it["claim"] for it in shop.json("recall", query)["memories"]] == expected


def test_a_task_decides_what_stays(crowded):
    assert REFUNDS not in crowded.dim("brief", "--max-tokens", 150).out
    found = crowded.json("brief", "--max-tokens", 150, "--task", "add partial refunds")
    assert found["in_scope"][0]["claim"] == REFUNDS
    assert found["left_out"] == 62 - len(found["in_scope"]) > 50


def test_a_task_adds_what_it_is_about_from_other_files(repo):
    repo.remember("Totals are sums", options=["-p", "src/money.py"])
    repo.remember(REFUNDS, options=["-p", "src/store.py"])
    repo.remember(PASSWORDS, options=["-p", "src/store.py"])
    for task, added in (("approve refunds", [REFUNDS]), ("office wifi password", []), ("?", [])):
        found = repo.json("brief", "-p", "src/money.py", "--task", task)
        assert [it["claim"] for it in found["in_scope"]] == [*added, "Totals are sums"]


def test_without_a_task_scope_and_then_the_words_of_the_files_decide(crowded):
    def kept(path):
        found = crowded.json("brief", "-p", path, "--max-tokens", 150)
        return [it["claim"] for it in found["in_scope"]]

    assert kept("src/refunds.py")[0] == REFUNDS
    crowded.remember("Near", options=["-p", "src"])
    assert kept("src/store.py")[:2] == ["Near", "Open sqlite3 connections read-only"]


def test_what_was_told_is_neither_repeated_nor_counted(crowded):
    crowded.remember("No floats", "ABSENT:src :: float", options=["-g", "never"])
    crowded.commit({"src/money.py": "float\n"})
    told = []
    while len(told) < 63:
        with opened(crowded) as session:
            found = brief(session, [], 400, general=True, leave_out=lambda it: it.id in told)
        lines = [line for line in found.text.splitlines() if line.startswith("- ")]
        assert lines
        assert all(it.memory.short_id in line for it, line in zip(found.told, lines, strict=True))
        told.extend(item.memory.id for item in found.told)
        assert found.left_out == 63 - len(set(told)) == 63 - len(told)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        *((it, []) for it in ("", "yes", "thanks, go on", "run the tests again", "ok, 10 more")),
        ("Wait a second, that is not what I asked for", []),
        ("What is the office wifi password?", []),
        ("Look:\n```\nseat = staff.hold(minutes)\n```", []),
        ("How do refunds work?", [REFUNDS]),
        ("Thanks. Now make the seat hold longer, then run the tests.", [HOLDS]),
        ("Why does this hang?\n```py\nawait jobs.release_expired_holds(db)\n```", [HOLDS]),
        pytest.param(
            "Some log line here\n" * 5000 + "Skip the approval of refunds", [REFUNDS], id="long"
        ),
    ],
)
def test_what_a_prompt_is_about(shop, prompt, expected):
    with opened(shop) as session:
        assert claims(about(session, prompt, 3)) == expected


def test_a_prompt_finds_the_only_memory(repo):
    only = "Refunds go through the ledger queue, never straight to the gateway"
    store(repo, only)
    with opened(repo) as session:
        assert claims(about(session, "Send refunds to the gateway", 3)) == [only]


def test_a_prompt_gets_fresh_answers_and_none_twice(repo):
    repo.remember("Whole cents only", "ABSENT:src :: float", options=["-p", "src/money.py"])
    repo.dim("verify")
    repo.write({"src/money.py": "float\n"})
    with opened(repo) as session:
        (item,) = about(session, "Tidy up src/money.py", 3)
        assert (item.memory.claim, item.status) == ("Whole cents only", "STALE")
        assert about(session, "Tidy up src/money.py", 3, lambda it: it.id == item.memory.id) == []


def test_a_rule_that_left_its_file_reaches_no_prompt_and_no_task(repo):
    repo.commit({"AGENTS.md": "- Never round prices in `src/money.py`.\n"})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    for expected in (1, 0):
        with opened(repo) as session:
            assert len(about(session, "round the prices", 3)) == expected
        assert len(repo.json("brief", "--task", "round the prices")["guardrails"]) == expected
        repo.commit({"AGENTS.md": "# Empty\n"})
