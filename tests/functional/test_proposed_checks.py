"""The check that an import proposes for a rule which forbids something that it quotes."""

import pytest

PRINTS = "- Never use `print()` in `src/`.\n"
WEB = {"web/app.ts": "start();\n", "web/db.ts": "export {};\n", "core/lib.rs": "fn f() {}\n"}


def checks(repo, text, name="AGENTS.md"):
    repo.commit(WEB | {name: text})
    repo.dim("import")
    return [it for it in repo.queue() if it["type"] == "check"]


@pytest.mark.parametrize(
    ("rule", "evidence", "example"),
    [
        (PRINTS, "NO_PATTERN:src :: print($$$)", "print()"),
        ("Don't call `console.log` in `web/`.", "NO_PATTERN:web :: console.log", "console.log"),
        ("In `core/`, avoid `.unwrap()`.", "NO_PATTERN:core :: $X.unwrap($$$)", "x.unwrap()"),
        ("Do not import `lodash` in `web`.", "NO_IMPORT:web :: lodash", 'import "lodash";'),
        ("Never use `as any` in `web/`.", "ABSENT:web/**/*.ts :: \\bas any\\b", "as any"),
        (
            "Never use `import sqlite3` in `src/` outside `src/store.py`.",
            "NO_IMPORT:src !src/store.py :: sqlite3",
            "import sqlite3",
        ),
        (
            "Never import `src/store.py` from `src/money.py`.",
            "NO_IMPORT:src/money.py :: ",
            "import ",
        ),
        ("## Avoid\n\n- `eval()` in `src/`", "NO_PATTERN:src :: eval($$$)", "eval()"),
    ],
)
def test_the_check_that_is_proposed(repo, rule, evidence, example):
    (check,) = checks(repo, rule)
    (piece,), (counter,) = check["evidence"], check["counter"]
    assert f"{piece['type']}:{piece['payload']}".startswith(evidence)
    assert counter.partition(" :: ")[2].startswith(example)


@pytest.mark.parametrize(
    "rule",
    [
        "Never run `git push --force`.",
        "Never use `npm`.",
        "Do not add `README.md` to the archive.",
        "Never use `print()` in `nowhere/`.",
        "Never use floats; call `total()` instead.",
        "Always use `print()` in `src/`.",
    ],
)
def test_none_is_proposed(repo, rule):
    assert checks(repo, rule) == []


def test_a_nested_file_speaks_for_its_folder(repo):
    (check,) = checks(repo, "Never use `alert()`.", "web/AGENTS.md")
    assert check["evidence"][0]["payload"] == "web :: alert($$$)"


@pytest.mark.parametrize("which", [["all"], ["all", "--verified"], ["--source", "AGENTS.md"]])
def test_approving_many_takes_the_rule_without_it(repo, which):
    (check,) = checks(repo, PRINTS)
    repo.dim("review", "approve", *which)
    assert repo.verify()["basis"] == "mentions"
    assert [it["id"] for it in repo.queue()] == [check["id"]]


@pytest.mark.parametrize("is_rule_approved", [True, False])
def test_a_person_sees_the_hits_and_chooses_it(repo, is_rule_approved):
    repo.commit({"src/debug.py": "print('x')  # print() again\n"})
    (check,) = checks(repo, PRINTS)
    assert "│ src/debug.py:1: print('x')" in repo.dim("review", "list").out
    if is_rule_approved:
        repo.dim("review", "approve", "all")
    assert "Added the check to" in repo.dim("review", "approve", check["id"][:8]).out
    assert repo.queue() == []
    assert (repo.verify()["basis"], repo.verify()["cause"]) == ("claim", "violated")
    assert repo.json("audit")["summary"]["sound"] == 1


def test_the_walk_can_allow_todays_hits(repo):
    repo.commit({"src/debug.py": "print('x')\n"})
    checks(repo, PRINTS)
    repo.at_terminal(["review"], ("then approve", "a"), ("allow today's hits", "l"))
    assert (repo.verify()["basis"], repo.verify()["status"]) == ("claim", "VERIFIED")


@pytest.mark.parametrize("rejected", ["check", "proposal"])
def test_a_rejected_check_stays_away_as_does_that_of_a_rejected_rule(repo, rejected):
    checks(repo, PRINTS)
    repo.dim("review", "reject", next(it["id"] for it in repo.queue() if it["type"] == rejected))
    repo.dim("import")
    assert "check" not in [it["type"] for it in repo.queue()]


def test_a_reworded_rule_does_not_keep_the_check_of_its_old_meaning(repo):
    rule = "# Rules\n\n- Never use `print()` in `src/`.\n"
    repo.commit({"AGENTS.md": rule, "web/a.py": "pass\n", "src/a.py": "pass\n"})
    repo.dim("import")
    repo.dim("review", "approve", next(i["id"] for i in repo.queue() if i["type"] == "check"))
    repo.commit({"AGENTS.md": rule.replace("src/", "web/"), "src/a.py": "print(1)\n"})
    repo.dim("import")
    assert "violated" not in [it["cause"] for it in repo.json("verify")["memories"]]


def test_a_proposed_regex_covers_the_files_that_the_rule_names(repo):
    files = {"web/a.ts": "let a\n", "web/b.ts": "let b\n", "web/c.tsx": "var c = 1\n"}
    repo.commit({"AGENTS.md": "# Rules\n\n- Do not use `var` in `web/`.\n", **files})
    repo.dim("import")
    (proposed,) = [it for it in repo.queue() if it["type"] == "check"]
    assert proposed["evidence"][0]["result"] == "FAIL"


@pytest.mark.parametrize(
    "line",
    [
        "Never use `print()` in `src`.",
        "Never use `print()` in `src/` or `web/`.",
        "Never ever put `print()` in `src/`.",
    ],
)
def test_a_rewording_keeps_the_chosen_check(repo, line):
    repo.commit({"AGENTS.md": PRINTS, "web/a.py": "pass\n"})
    repo.dim("import")
    repo.dim("review", "approve", next(it["id"] for it in repo.queue() if it["type"] == "check"))
    repo.commit({"AGENTS.md": f"# Rules\n\n- {line}\n", "src/a.py": "print(1)\n"})
    repo.dim("import")
    repo.dim("verify", code=2)
