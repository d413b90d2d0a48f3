"""Lint holds a detail against the commit that wrote it."""

import pytest
from support.linting import findings, flagged, outdate
from support.rules import CODE, FLOATS, GO, NEW_GO, STYLE
from support.world import Repo

# Only the code of its own commit shows that a word ever meant something.
TOKEN = "The server reads `SHOP_TOKEN` when it starts."
READS_IT = {"src/env.py": "import os\n\ntoken = os.environ['SHOP_TOKEN']\n"}
READS_NOTHING = {"src/env.py": "token = None\n"}


@pytest.fixture
def outdated(repo):
    """The commit that made the line about the token false."""
    repo.commit(READS_IT | {"AGENTS.md": f"{TOKEN}\n\n{FLOATS}\n"})
    return repo.commit(READS_NOTHING)


def blamed(repo, *args):
    return [(it["file"], it["line"], it["level"], it["commit"]) for it in findings(repo, *args)]


@pytest.mark.parametrize(
    ("edit", "file", "line"),
    [
        ({"AGENTS.md": "The server reads\n`SHOP_TOKEN` when\nit starts.\n"}, "AGENTS.md", 2),
        ({"AGENTS.md": "* The _server_ reads **`SHOP_TOKEN`** when it starts.\n"}, "AGENTS.md", 1),
        ({"AGENTS.md": f"{TOKEN}\r\n\r\n{FLOATS}\r\n"}, "AGENTS.md", 1),
        ({"AGENTS.md": "At start-up, our server looks at `SHOP_TOKEN`.\n"}, "AGENTS.md", 1),
        ({"AGENTS.md": f"{FLOATS}\n\n## Running\n\n{TOKEN}\n"}, "AGENTS.md", 5),
        ({"AGENTS.md": None, "CLAUDE.md": f"{TOKEN}\n\n{FLOATS}\n"}, "CLAUDE.md", 1),
        ({"AGENTS.md": f"{FLOATS}\n", "CLAUDE.md": f"# Running\n\n{TOKEN}\n"}, "CLAUDE.md", 3),
    ],
    ids=["rewrapped", "emphasis", "CRLF", "reworded", "moved", "file renamed", "to another file"],
)
def test_tidying_a_line_keeps_its_baseline(repo, outdated, edit, file, line):
    repo.write(edit)
    assert blamed(repo) == [(file, line, "stale", outdated)]
    repo.commit()
    assert blamed(repo) == [(file, line, "stale", outdated)]


def test_what_never_meant_anything_here_is_not_gone(repo):
    repo.commit({"AGENTS.md": f"{TOKEN} Rebase on `origin/main`, and wrap with `fmt.Errorf`."})
    repo.commit(READS_NOTHING)
    assert findings(repo) == []


def test_a_detail_that_came_true_later_can_go_stale(repo):
    repo.commit({"AGENTS.md": "Refunds are in `src/refunds.py`."})
    assert flagged(repo) == [(1, "missing", "src/refunds.py")]
    repo.commit({"src/refunds.py": "def refund(): ...\n"})
    assert flagged(repo) == []
    repo.commit({"src/refunds.py": None})
    assert flagged(repo) == [(1, "stale", "src/refunds.py")]


def test_a_mended_line_gets_a_new_baseline(repo):
    outdate(repo)
    repo.commit({"AGENTS.md": GO.replace("1.23", "1.25")})
    assert flagged(repo) == []
    upgrade = repo.commit({"go.mod": "module shop\n\ngo 1.26\n"})
    assert blamed(repo) == [("AGENTS.md", 1, "stale", upgrade)]


def test_the_commit_that_made_it_false_is_named_and_no_later_one(repo):
    upgrade = outdate(repo)
    repo.commit({"go.mod": NEW_GO["go.mod"] + "\nrequire example.com/x v1.0.0\n"})
    assert blamed(repo) == [("AGENTS.md", 1, "stale", upgrade)]


def test_a_line_that_is_not_committed_can_be_missing_but_not_stale(repo):
    outdate(repo, f"{FLOATS}\n")
    repo.write({"AGENTS.md": f"{FLOATS}\n\n{GO}\n\n{STYLE}\n\nSums are in `src/money.py`.\n"})
    assert flagged(repo) == [(3, "missing", "Go 1.23"), (5, "missing", "docs/style.md")]


def test_code_that_is_not_committed_counts_and_no_commit_is_blamed(repo):
    repo.commit(CODE | {"AGENTS.md": GO})
    repo.write(NEW_GO)
    assert blamed(repo) == [("AGENTS.md", 1, "stale", None)]


def test_before_the_first_commit(tmp_path):
    repo = Repo.create(tmp_path / "new")
    repo.write(CODE | {"AGENTS.md": f"{GO} {STYLE} Also read `docs/stile.md`."})
    assert flagged(repo) == [(1, "missing", "docs/stile.md")]


def test_a_shallow_clone_says_what_it_could_not_know(repo, tmp_path):
    outdate(repo, f"{GO}\n\n{STYLE}\n")
    clone = Repo.clone(repo.path, tmp_path / "shallow", "--depth 1")
    assert flagged(clone) == [(1, "missing", "Go 1.23"), (3, "missing", "docs/style.md")]
    ran = clone.dim("lint")
    assert "docs/style.md is not there" in ran.out
    assert "shallow" in ran.err
    assert "2 reported as missing may be stale. `git fetch --unshallow`" in ran.err
    clone.sh("git fetch -q --unshallow")
    assert flagged(clone) == [(1, "stale", "Go 1.23"), (3, "stale", "docs/style.md")]
    assert clone.dim("lint", code=2).err == ""


def test_a_shallow_clone_uses_the_history_that_it_has(repo, outdated, tmp_path):
    clone = Repo.clone(repo.path, tmp_path / "shallow", "--depth 2")
    assert blamed(clone) == [("AGENTS.md", 1, "stale", outdated)]


@pytest.mark.parametrize(
    "merge",
    ["git merge -q --no-edit docs", "git checkout -q docs; git merge -q --no-edit main"],
    ids=["the line is merged in", "the code is merged in"],
)
def test_a_line_that_was_true_on_its_branch_is_stale_once_merged(repo, merge):
    repo.commit(READS_IT | {"AGENTS.md": f"{FLOATS}\n"})
    repo.sh("git checkout -qb docs")
    repo.commit({"AGENTS.md": f"{FLOATS}\n\n{TOKEN}\n"})
    repo.sh("git checkout -q main")
    repo.commit(READS_NOTHING)
    repo.sh(merge)
    assert flagged(repo) == [(3, "stale", "SHOP_TOKEN")]


def test_a_merge_of_two_edits_to_the_file_keeps_the_baselines_of_both(repo):
    repo.commit(CODE | READS_IT | {"AGENTS.md": f"# Shop\n\n{FLOATS}\n\n## Running\n"})
    repo.sh("git checkout -qb docs")
    repo.commit({"AGENTS.md": f"# Shop\n\n{FLOATS}\n\n## Running\n\n{TOKEN}\n"})
    repo.commit(READS_NOTHING)
    repo.sh("git checkout -q main")
    repo.commit({"AGENTS.md": f"# Shop\n\n{GO}\n\n{FLOATS}\n\n## Running\n"})
    repo.commit(NEW_GO)
    repo.sh("git merge -q --no-edit docs")
    assert flagged(repo) == [(3, "stale", "Go 1.23"), (9, "stale", "SHOP_TOKEN")]


def test_a_rename_on_a_merged_branch_is_followed(repo):
    repo.commit(CODE | {"AGENTS.md": STYLE})
    repo.sh("git checkout -qb tidy; git mv docs/style.md docs/code.md; git commit -qm Rename")
    repo.sh("git checkout -q main")
    repo.commit({"README.md": "# The shop\n"})
    repo.sh("git merge -q --no-edit tidy")
    assert [(it["level"], it["fix"]) for it in findings(repo)] == [("stale", "docs/code.md")]


def test_base_keeps_what_the_branch_broke_or_wrote(repo):
    text = f"{GO}\n\nThe store is `src/store.py`.\n\nRefunds are in `src/refunds.py`.\n"
    outdate(repo, text)
    repo.sh("git checkout -qb work")
    assert flagged(repo, "--base", "main", "--strict") == []
    repo.commit({"src/store.py": None, "AGENTS.md": f"{text}\nTotals are in `src/monye.py`.\n"})
    assert [it["line"] for it in findings(repo)] == [1, 3, 5, 7]
    assert flagged(repo, "--base", "main") == [
        (3, "stale", "src/store.py"),
        (7, "missing", "src/monye.py"),
    ]


def test_base_does_not_blame_a_branch_for_tidying_a_false_line(repo, outdated):
    repo.sh("git checkout -qb work")
    repo.commit({"AGENTS.md": f"- {FLOATS}\n- {TOKEN}\n"})
    repo.dim("lint", code=2)
    repo.dim("lint", "--base", "main")


def test_base_is_where_the_branch_left_it(repo):
    repo.commit(CODE | {"AGENTS.md": GO})
    repo.sh("git branch work")
    repo.commit(NEW_GO, "Upgrade on main")
    repo.sh("git checkout -q work")
    repo.commit(NEW_GO, "Upgrade on the branch")
    assert flagged(repo, "--base", "main") == [(1, "stale", "Go 1.23")]
    repo.sh("git reset -q --hard HEAD^; git merge -q main")
    assert flagged(repo, "--base", "main") == []


def test_base_limits_what_is_fixed(repo):
    outdate(repo, f"{GO} The store is `src/store.py`.")
    repo.sh("git checkout -qb work; git mv src/store.py src/db.py; git commit -qm Rename")
    repo.dim("lint", "--base", "main", "--fix")
    assert (repo / "AGENTS.md").read_text() == f"{GO} The store is `src/db.py`."
