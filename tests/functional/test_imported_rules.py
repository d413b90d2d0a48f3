"""What an imported rule's evidence shows, and how that is told to people and to agents."""

import json

import pytest
from support.rules import FLOATS, GO, GUIDE, NEW_GO, STYLE, adopt, edit

from dimag import Project

TREE = "# Shop\n\n```\ndata/\ndocs/\nsrc/\n└── money.py  # sums prices\n```\n"


def session_hook(repo):
    request = {"hook_event_name": "SessionStart", "cwd": str(repo.path)}
    return repo.dim("hook", "claude-code", stdin=json.dumps(request)).out


@pytest.mark.parametrize(
    ("line", "file", "before", "after"),
    [
        ("We build with Go 1.22.", "go.mod", "module a\ngo 1.22\n", "module a\ngo 1.25\n"),
        ("Run `make lint` first.", "Makefile", "lint:\n\ttrue\n", "check:\n\ttrue\n"),
        ("Validate with zod.", "package.json", '{"dependencies": {"zod": "3"}}', "{}"),
        ("`MAX_TRIES` is 3.", "src/retry.py", "MAX_TRIES = 3\n", "MAX_TRIES = 5\n"),
        ("Rates are in `src/rate.py`.", "src/rate.py", "", None),
        ("Call `add_up()` to sum.", "src/sums.py", "def add_up():\n    pass\n", "X = 1\n"),
    ],
)
@pytest.mark.parametrize("is_imported_first", [True, False])
def test_a_rule_fails_when_lint_flags_its_line(repo, line, file, before, after, is_imported_first):
    repo.commit({file: before, "AGENTS.md": f"# Rules\n\n{line}\n"})
    if is_imported_first:
        repo.dim("import")
    repo.dim("lint")
    repo.commit({file: after})
    assert {it["line"] for it in repo.json("lint", code=2)["findings"]} == {3}
    repo.dim("import")
    repo.dim("review", "approve", "all")
    assert "AGENTS.md:3 says" in repo.dim("verify", code=2).out


def test_a_detail_that_never_matched_is_counted(repo):
    repo.commit({"AGENTS.md": "Prices are in `src/monye.py`.\n"})
    assert "1 detail has never matched the code" in repo.dim("import").out
    assert repo.json("import")["unmatched"] == 1


def test_every_view_names_the_line_as_it_is_now_and_the_new_value(repo):
    memory = adopt(repo)[GO]
    edit(repo, "We build with Go", "Keep every module small.\n\nWe build\nwith Go")
    repo.write(NEW_GO)
    repo.sh("git add -A")
    for command in ("check", "verify", f"why {memory}", "review list", "recall go", "brief"):
        said = repo.dim(*command.split(), code=None).out
        assert "AGENTS.md:6" in said, command
        assert "go.mod says 1.25" in said, command
    assert "AGENTS.md:6" in session_hook(repo)
    assert "file=AGENTS.md,line=6" in repo.dim("check", "--format", "github", code=2).out
    assert repo.json("show", memory)["place"] == "AGENTS.md:5"


@pytest.mark.parametrize("piece", ["ABSENT:src :: float", "STATIC_CHECK:test ! -f src/rate.py"])
def test_lint_reports_a_line_that_is_stale_by_added_evidence(repo, piece):
    repo.dim("update", adopt(repo)[FLOATS], "-e", piece)
    repo.dim("lint")
    repo.commit({"src/rate.py": "RATE = float(2)\n"})
    repo.dim("verify", code=2)
    (found,) = repo.json("lint", code=2)["findings"]
    assert (found["line"], found["kind"], found["level"]) == (7, "memory", "stale")
    edit(repo, FLOATS, f"{FLOATS} <!-- dim: ignore -->")
    repo.dim("lint")


@pytest.mark.parametrize("silenced", [f"{GO} <!-- dim: ignore -->", f"<!-- dim: ignore -->\n{GO}"])
def test_a_line_silenced_after_the_import_fails_no_more(repo, silenced):
    memory = adopt(repo)[GO]
    repo.commit(NEW_GO)
    repo.dim("verify", code=2)
    edit(repo, GO, silenced)
    repo.dim("lint")
    repo.dim("verify", "--strict")
    shown = repo.json("show", memory)
    assert (shown["applies"], shown["status"], shown["basis"]) == (True, "UNVERIFIED", "none")
    assert {piece["result"] for piece in shown["evidence"]} == {"SKIPPED"}


def test_mending_the_sample_below_a_rule_is_enough(repo):
    sample = "Always sum prices like this:\n\n```python\nx = 1\nmoney.add_up(x)\n```\n"
    elsewhere = "\n## Removed\n\n- `money.add_up` is gone.\n"
    adopt(repo, {"src/money.py": "def add_up(x):\n    pass\n", "AGENTS.md": sample + elsewhere})
    repo.commit({"src/money.py": "def add_all(x):\n    pass\n"})
    repo.dim("verify", code=2)
    edit(repo, "add_up(x)", "add_all(x)")
    repo.dim("verify")


def test_a_detail_that_is_part_of_a_word_is_checked(repo):
    settings = "[tool.pytest.ini_options]\ntimeout = {}\n".format
    adopt(repo, {"pyproject.toml": settings(5), "AGENTS.md": "Default test timeout is 5s.\n"})
    repo.commit({"pyproject.toml": settings(9)})
    assert repo.verify()["status"] == "STALE"


def test_every_status_in_json_comes_with_its_basis_and_whether_it_applies(repo):
    ids = adopt(repo)
    repo.dim("update", ids[STYLE], "-e", "CONTAINS:docs/style.md :: brief")
    repo.write({"README.md": "Edited\n"})
    bases = {GO: "mentions", STYLE: "claim", FLOATS: "none"}

    def standings(value):
        if isinstance(value, dict) and "status" in value:
            yield value
        for inner in value.values() if isinstance(value, dict) else value:
            yield from standings(inner) if isinstance(inner, dict | list) else ()

    one = ids[GO]
    for command in ("verify", "list", "recall", "brief", "check --unstaged", f"show {one}"):
        found = list(standings(repo.json(*command.split())))
        assert found, command
        assert all((it["applies"], it["basis"]) == (True, bases[it["claim"]]) for it in found)
    assert repo.json("why", one)["basis"] == "mentions"


def test_agents_are_not_told_that_matching_details_are_proof(repo):
    adopt(repo, {"GEMINI.md": f"{GO}\n"})
    repo.dim("init")
    said = [repo.sh("git switch -qc topic"), session_hook(repo)]
    repo.dim("generate-context", "NOTES.md")
    said += [repo.dim("recall").out, repo.dim("brief").out, (repo / "NOTES.md").read_text()]
    for text in said:
        assert "DETAILS MATCH" in text
        assert "VERIFIED" not in text.replace("UNVERIFIED", "")
    assert "[VERIFIED]" in repo.dim("verify").out


def test_it_ranks_below_a_proven_memory_and_does_not_climb(repo):
    repo.remember("Go is pinned", "CONTAINS:src/money.py :: total")
    memory = adopt(repo, {"AGENTS.md": f"{GO}\n"})[GO]
    repo.remember("Go is fast")
    for _ in range(3):
        repo.commit()
        assert repo.standing("-i", memory) == ("VERIFIED", 0.7)
    order = ["VERIFIED", "DETAILS MATCH", "UNVERIFIED"]
    assert [it["label"] for it in repo.json("recall", "go")["memories"]] == order
    assert [it["label"] for it in repo.json("brief")["in_scope"]] == order
    repo.dim("update", memory, "-e", "CONTAINS:go.mod :: ^go 1")
    assert repo.standing("-i", memory) == ("VERIFIED", 0.8)
    assert f"[VERIFIED] {GO}" in repo.dim("brief").out


def test_a_title_is_no_evidence(repo):
    adopt(repo, {"AGENTS.md": "# `AGENTS.md` for `src/`\n\nKeep every module small.\n"})
    (memory,) = repo.json("list")["memories"]
    assert (memory["claim"], memory["evidence"]) == ("Keep every module small.", [])


def test_bare_entries_of_a_tree_take_room_only_once_stale(repo):
    adopt(repo, {"data/a.csv": "", "AGENTS.md": TREE})
    assert "2 verified" in repo.dim("verify").out
    brief = repo.dim("brief").out
    assert ("sums prices" in brief, "layout has" in brief, "left out" in brief) == (
        True,
        False,
        False,
    )
    repo.commit({"data/a.csv": None})
    assert "[STALE] The layout has `data/`" in repo.dim("brief").out


def test_a_claim_reads_as_a_sentence(repo):
    text = (
        "# Shop\n\n## Backend\n\n### Storage\n\nOrders are kept for a year.\n\n"
        "Rules:\n\n- Always close a connection after use.\n\n### Don't\n\n- Log card numbers\n"
    )
    assert list(adopt(repo, {"AGENTS.md": text})) == [
        "Orders are kept for a year.",
        "Always close a connection after use.",
        "Don't: Log card numbers",
    ]


def test_import_shows_progress_on_a_terminal_only(repo):
    repo.commit({"AGENTS.md": GUIDE, "src/AGENTS.md": "Keep every module small.\n"})
    assert "1/2" in repo.at_terminal(["import"])
    repo.write({"AGENTS.md": "".join(f"- Never use port {n}\n" for n in range(50))})
    steps = []
    Project(repo.path).import_markdown(progress=lambda *step: steps.append(step))
    assert {(0, 2, "AGENTS.md"), (40, 50, "AGENTS.md")} <= set(steps)
    repo.commit()
    assert repo.dim("import").err == ""
