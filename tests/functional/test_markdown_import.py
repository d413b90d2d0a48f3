"""From Markdown files to proposals."""

import pytest
from support.world import Repo

from dimag.instructions import past
from dimag.model.context_block import BEGIN, END

GUIDE = """\
# Shop guide

This file provides guidance to coding agents.

## Money

- Never store a price as a float.
- Always round at the till.
- Ask before changing a tax rate.
- The cache never expires on its own.

Before a release, check:

- the changelog
- the version

## Don't

- Log card numbers

## Layout

`src/store.py` opens the database.

```sh
pytest -x  # Run the tests
```
"""


def proposed(repo, *files):
    return repo.json("import", *files)["proposed"]


def test_each_rule_has_its_context_kind_and_line(repo):
    repo.write({"AGENTS.md": GUIDE})
    rules = [(m["source"], m["level"] or m["kind"], m["claim"]) for m in proposed(repo)]
    assert [(int(source.removeprefix("import:AGENTS.md:")), *rest) for source, *rest in rules] == [
        (7, "never", "Never store a price as a float."),
        (8, "always", "Always round at the till."),
        (9, "ask-first", "Ask before changing a tax rate."),
        (10, "CONVENTION", "The cache never expires on its own."),
        (12, "CONVENTION", "Before a release, check: the changelog; the version"),
        (19, "never", "Don't: Log card numbers"),
        (23, "ARCHITECTURE", "`src/store.py` opens the database."),
        (26, "SKILL", "Run the tests: `pytest -x`"),
    ]
    assert repo.claims() == []


def test_only_what_is_new_is_proposed_again(team):
    ann, bob = team
    for clone in team:
        clone.write({"AGENTS.md": GUIDE})
    ids = [memory["id"] for memory in proposed(ann)]
    assert ids == [memory["id"] for memory in proposed(bob)]
    ann.dim("review", "reject", ids[0])
    ann.dim("review", "approve", ids[1])
    edited = GUIDE.replace("Never store a", "**NEVER** store\n  a").replace("Money", "Prices")
    ann.write({"AGENTS.md": f"Keep every module small.\n\n{edited}"})
    assert [memory["claim"] for memory in proposed(ann)] == ["Keep every module small."]


def test_the_usual_files_are_each_read_once(repo, tmp_path):
    (tmp_path / "private.md").write_text("Keep this out of the repository.\n")
    rule = "Keep every module small.\n"
    repo.write({"AGENTS.md": rule, "GEMINI.md": "@AGENTS.md\n", "src/CLAUDE.md": rule})
    repo.write({"docs/agents.md": rule, ".cursorrules": rule, "vendor/x/AGENTS.md": rule})
    repo.sh("ln -s AGENTS.md CLAUDE.md; ln -s ../../private.md src/AGENTS.md")
    assert "`dim import`" in repo.dim("init").out
    report = Repo(repo / "src").json("import")
    assert report["files"] == [".cursorrules", "AGENTS.md", "src/CLAUDE.md"]
    assert [memory["paths"] for memory in report["proposed"]] == [[], ["src"]]
    assert "outside the repository" in repo.dim("import", "src/AGENTS.md", code=1).err


def test_nothing_to_import_is_no_error(repo):
    assert "Found no AGENTS.md" in repo.dim("import").out
    assert "dim import" not in repo.dim("init").out


@pytest.mark.parametrize(
    ("front", "paths"),
    [
        ("description: a: b\nglobs: *.{ts, tsx},src/**", ["**/*.{ts,tsx}", "src/**"]),
        ('applyTo: "src/**,docs/**"', ["src/**", "docs/**"]),
        ("paths:\n  - src/*.py\n  - 'a b/**'\nother: x", ["src/*.py", "a b/**"]),
        ('globs: ["src/**", "ui/**"]', ["src/**", "ui/**"]),
        ("globs: src/**\nalwaysApply: true", []),
    ],
)
def test_front_matter_gives_the_scope(repo, front, paths):
    repo.write({".cursor/rules/a.MDC": f"---\n{front}\n---\nKeep every module small.\n"})
    (memory,) = proposed(repo)
    assert (memory["claim"], memory["paths"]) == ("Keep every module small.", paths)


def test_the_generated_block_is_skipped_in_any_encoding(repo):
    text = f"{BEGIN}\n- Prices are whole cents.\n{END}\nKeep every module small.\n"
    repo.write({"AGENTS.md": text.replace("\n", "\r\n").encode("utf-16")})
    assert [memory["source"] for memory in proposed(repo)] == ["import:AGENTS.md:4"]


def test_a_pasted_list_is_a_list(repo):
    repo.write({"AGENTS.md": "-\u00a0Keep modules small.\n-\u00a0Write short names.\n"})
    assert [m["claim"] for m in proposed(repo)] == ["Keep modules small.", "Write short names."]


def test_a_decision_record_gives_its_decision(repo):
    record = "# 1. Storage\n## Status\n{}\n## Context\nWe need to keep orders.\n## Decision\n{}"
    repo.write(
        {
            "docs/adr/0001-a.md": record.format("Superseded by 2", "Orders go in flat files."),
            "docs/adr/0002-b.md": record.format("Accepted", "Orders go in SQLite."),
        }
    )
    found = [(m["kind"], m["claim"], m["paths"]) for m in proposed(repo)]
    assert found == [("DECISION", "Orders go in SQLite (Storage)", [])]


def test_records_and_markdown_go_together(repo):
    repo.write({"a.yaml": "claim: A", "b.yaml": "kind: nope", "n.md": "Keep every module small."})
    report = repo.json("import", "a.yaml", "n.md")
    assert (len(report["added"]), len(report["proposed"])) == (1, 1)
    assert "b.yaml, line 1" in repo.dim("import", "a.yaml", "b.yaml", code=1).err


def test_it_works_before_the_first_commit(tmp_path):
    repo = Repo.create(tmp_path / "new")
    repo.write({"AGENTS.md": "Keep `src/app.py` and `AppState` small."})
    assert len(proposed(repo)) == 1


def test_a_known_rule_is_not_anchored_again(repo, monkeypatch):
    repo.commit({"src/a.py": "def add_up():\n    return 1\n", "src/old.py": ""})
    repo.sh("git rm -q src/old.py")
    repo.write({"AGENTS.md": "Sum with `add_up()`, as `src/old.py` does.\n"})
    first = repo.json("import")
    assert [it["type"] for it in first["proposed"][0]["evidence"]].count("SYMBOL") == 1
    monkeypatch.delattr(past, "anchored")
    again = repo.json("import")
    assert (again["known"], len(again["dead"]), again["dead"]) == (1, 1, first["dead"])


def test_rules_that_left_the_file_are_reported_and_kept(repo):
    repo.write({"AGENTS.md": "- Always use tabs\n- Keep it small\n", "b.md": "Write short names"})
    tabs = proposed(repo, "AGENTS.md", "b.md")[0]["id"]
    repo.dim("review", "approve", "all")
    repo.write({"AGENTS.md": "- Keep it small\n- Never use tabs\n"})
    assert repo.dim("import").out == (
        "Proposed 1 rule from AGENTS.md, 0 with evidence; 1 seen before.\n"
        "1 imported rule is no longer in its file:\n"
        f"  {tabs[:8]}  Always use tabs\n"
        "Unless someone added to one, it no longer applies, and `dim review` offers to forget it.\n"
        "Next: `dim review`\n"
    )
    assert [memory["id"] for memory in repo.json("import")["dropped"]] == [tabs]
    repo.dim("forget", tabs)
    assert repo.json("import")["dropped"] == []


def test_the_list_of_dropped_rules_is_bounded(repo):
    repo.write({"AGENTS.md": "".join(f"- Never use port {n}\n" for n in range(12))})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    repo.write({"AGENTS.md": ""})
    out = repo.dim("import").out
    assert (out.count("Never use port"), "and 2 more" in out) == (10, True)


def test_short_instructions_are_kept(repo):
    items = "- Use tabs\n- Avoid globals\n- No panics\n- Python\n"
    repo.write({"AGENTS.md": f"{items}\n## Avoid\n\n- Global state\n"})
    claims = [memory["claim"] for memory in proposed(repo)]
    assert claims == ["Use tabs", "Avoid globals", "No panics", "Avoid: Global state"]


def test_sample_text_in_elements_is_no_rule(repo):
    warning = "<Warning>\nNever commit API keys.\n</Warning>\n"
    shown = "## Components\n\n<Steps>\n<Step n='1'>\nRun the installer now.\n</Step>\n</Steps>\n"
    example = "<example>\nPlease fix my login page.\n</example>\n"
    repo.write({"a.mdc": f"{shown}\n## Secrets\n\n{warning}\n{example}"})
    found = [(m["source"], m["claim"]) for m in proposed(repo, "a.mdc")]
    assert found == [("import:a.mdc:12", "Never commit API keys.")]


def test_a_naming_example_is_no_reference(repo):
    repo.commit({"src/a.py": "def requires_python():\n    return 1\n"})
    naming = "- Avoid short names, e.g., use `requires_python` instead of `rp`\n"
    repo.write({"AGENTS.md": f"{naming}- Reuse the helper `requires_python`\n"})
    assert [len(memory["evidence"]) for memory in proposed(repo)] == [0, 1]
