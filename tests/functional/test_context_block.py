"""The context block beside formatters, in a large store, and in a file of another case."""

import json

import pytest

from dimag import Project
from dimag.model.context_block import BEGIN, END


def load(repo, number, **fields):
    claim = "Claim {} tells at some length of a thing that is so in this code"
    records = [{"claim": claim.format(f"{fields}{n}")} | fields for n in range(number)]
    repo.dim("import", "-", stdin=json.dumps(records))


def test_the_block_is_one_that_prettier_leaves_alone(repo):
    """Prettier 2 and 3 keep what is between their marks, and 2 wants a blank line after them."""
    repo.remember("Keep __init__.py and *.py * small_")
    repo.dim("generate-context")
    assert (repo / "AGENTS.md").read_text() == (
        f"{BEGIN}\n<!-- prettier-ignore-start -->\n\n## What the team knows about this code\n\n"
        "### Gotchas\n\n- Keep __init__.py and *.py * small_\n\n"
        f"<!-- prettier-ignore-end -->\n\n{END}\n"
    )


def test_a_check_minds_what_the_block_says_and_not_its_layout(repo):
    repo.remember(f"Stop at `{END}` now")
    repo.dim("generate-context")
    written = (repo / "AGENTS.md").read_text()
    assert repo.json("import")["proposed"] == []
    repo.write({"AGENTS.md": written.replace("\n", "\n\n")})
    repo.dim("generate-context", "--check")
    repo.write({"AGENTS.md": written.replace("Stop", "Go")})
    repo.dim("generate-context", "--check", code=2)


@pytest.mark.parametrize("own_bytes", [0, 24_000])
def test_many_memories_keep_to_a_budget_with_warnings_first(repo, own_bytes):
    repo.write({"AGENTS.md": "Our words.\n\n" * (own_bytes // 12)})
    load(repo, 440)
    load(repo, 5, level="never")
    load(repo, 5, evidence=["CONTAINS:src :: gone"])
    repo.remember("A pinned claim " * 9, options=["--pin"])
    assert "of 451 memories" in repo.dim("generate-context").err
    text = (repo / "AGENTS.md").read_text()
    assert len(text) < (32 << 10 if own_bytes else 16 << 10)
    first, second, rest = text.split("### ")[1:]
    assert (first[:5], first.count("\n- "), second.count("\n- ")) == ("Stale", 5, 5)
    assert "A pinned claim" in rest
    assert f"({451 - text.count(chr(10) + '- ')} more left out; search with" in rest
    repo.dim("generate-context", "--check")
    assert not repo.json("generate-context")["written"]


def test_warnings_leave_room_for_guardrails(repo):
    load(repo, 200, evidence=["CONTAINS:src :: gone"])
    load(repo, 5, level="never")
    repo.dim("generate-context")
    text = (repo / "AGENTS.md").read_text()
    assert (text.count("**Never:**"), "of them stale" in text) == (5, True)


def test_a_file_that_is_too_large_gets_a_note(repo):
    repo.remember("Claim")
    assert "too large" not in repo.dim("generate-context").err
    repo.write({"AGENTS.md": "Our words.\n\n" * 3000})
    assert "first 32 KiB" in repo.dim("generate-context").err


@pytest.mark.parametrize("name", ["agents.md", "Agents.md", "AGENTS.MD"])
def test_an_existing_file_is_used_in_any_letter_case(repo, name):
    repo.write({name: "# Ours\n"})
    repo.remember("Claim")
    assert repo.dim("generate-context").out == f"Updated {name}.\n"
    assert not Project(repo.path).generate_context()
    assert [it.name for it in repo.path.iterdir() if it.name.lower() == "agents.md"] == [name]


def test_a_file_that_is_named_is_the_one_written(repo):
    repo.write({"agents.md": "# Ours\n"})
    assert repo.dim("generate-context", "AGENTS.md").out == "Updated AGENTS.md.\n"
    assert BEGIN in (repo / "AGENTS.md").read_text()


def test_a_file_in_windows_1252_stays_in_it(repo):
    repo.write({"AGENTS.md": "Don\u2019t round.\n".encode("cp1252")})
    repo.remember("Say “café” and 税")
    repo.dim("generate-context")
    assert "- Say “café” and &#31246;\n" in (repo / "AGENTS.md").read_text("cp1252")
    repo.dim("generate-context", "--check")
