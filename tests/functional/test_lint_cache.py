"""Lint's cache saves time, and changes no answer."""

import os

import pytest
from support.linting import findings, flagged, outdate
from support.rules import CODE, GO, NEW_GO, STYLE
from support.world import Repo

CACHE = ".git/dimag/lint.sqlite"
STALE = [(1, "stale", "Go 1.23")]


def test_a_second_run_says_the_same(repo):
    outdate(repo, f"{GO} {STYLE} Totals are in `src/monye.py`.")
    first = repo.json("lint")
    assert len(first["findings"]) == 3
    assert repo.json("lint") == first


def test_it_follows_the_code_through_edits_commits_and_checkouts(repo):
    repo.commit(CODE | {"AGENTS.md": GO})
    assert flagged(repo) == []
    repo.write(NEW_GO)
    assert [it["commit"] for it in findings(repo)] == [None]
    repo.sh("git stash -q")
    assert flagged(repo) == []
    repo.sh("git stash pop -q")
    upgrade = repo.commit()
    assert [it["commit"] for it in findings(repo)] == [upgrade]
    repo.sh("git checkout -q HEAD^")
    assert flagged(repo) == []


def test_it_sees_an_edit_that_keeps_size_and_time(repo):
    outdate(repo)
    for version in ("1.26", "1.27"):
        repo.write({"go.mod": f"module shop\n\ngo {version}\n"})
        os.utime(repo / "go.mod", (1_000_000, 1_000_000))
        assert [it["fix"] for it in findings(repo)] == [f"Go {version}"]


def test_it_sees_an_edit_to_the_text_even_if_git_ignores_the_file(repo):
    repo.commit({".gitignore": "notes.md\n"})
    for name in ("src/monye.py", "src/stroe.py"):
        repo.write({"notes.md": f"It is all in `{name}`."})
        assert flagged(repo, "notes.md") == [(1, "missing", name)]


def test_it_sees_a_new_file_come_and_go(repo):
    repo.commit({"AGENTS.md": "Refunds are in `src/refunds.py`."})
    assert flagged(repo) == [(1, "missing", "src/refunds.py")]
    repo.write({"src/refunds.py": ""})
    assert flagged(repo) == []
    repo.write({"src/refunds.py": None})
    assert flagged(repo) == [(1, "missing", "src/refunds.py")]


def test_it_sees_a_rename_being_staged(repo):
    repo.commit(CODE | {"AGENTS.md": STYLE})
    repo.sh("mv docs/style.md docs/code.md")
    assert flagged(repo) == [(1, "stale", "docs/style.md")]
    repo.sh("git add -A")
    assert [it["fix"] for it in findings(repo)] == ["docs/code.md"]


def test_each_work_tree_has_its_own_answer(repo, tmp_path):
    outdate(repo)
    repo.sh(f"git worktree add -q {tmp_path}/older HEAD^")
    assert flagged(repo) == STALE
    assert flagged(Repo(tmp_path / "older")) == []
    assert flagged(repo) == STALE


@pytest.mark.parametrize("damage", [b"", b"not a database" * 100])
def test_a_damaged_cache_is_only_slower(repo, damage):
    outdate(repo)
    before = repo.dim("lint", code=2)
    repo.write({CACHE: damage})
    assert repo.dim("lint", code=2) == before


def test_the_cache_sees_a_path_become_ignored(repo):
    repo.commit({"AGENTS.md": "Settings are in `src/local.py`."})
    assert flagged(repo) == [(1, "missing", "src/local.py")]
    repo.write({".git/info/exclude": "local.py\n"})
    assert flagged(repo) == []


def test_the_cache_sees_an_ignored_file_go(repo):
    repo.commit({"AGENTS.md": "The store is `src/store.py`."})
    repo.sh("git rm -q --cached src/store.py")
    repo.commit({".gitignore": "store.py\n"})
    repo.dim("lint", code=None)
    repo.write({"src/store.py": None})
    cached = findings(repo)
    repo.write({".git/dimag/lint.sqlite": None})
    assert cached == findings(repo)


def test_what_was_kept_of_the_past_serves_a_later_commit(repo):
    repo.commit({"src/tax.py": "def add_tax():\n    pass\n", "AGENTS.md": "Call `add_tax()`."})
    repo.commit({"src/tax.py": ""})
    first = findings(repo)
    repo.commit({"src/other.py": ""})
    assert findings(repo) == first != []
    repo.commit({"src/other.py": "def add_tax():\n    pass\n"})
    assert findings(repo) == []
