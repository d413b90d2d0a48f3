"""COUNT."""

import time

import pytest

from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.git.repository import Repository
from dimag.git.snapshot import CommitSnapshot
from dimag.model.evidence import Finding

FOLDERS = "mkdir -p src/a/x src/b; touch src/a/x/f src/b/f"


@pytest.mark.parametrize(
    ("payload", "change", "expected"),
    [
        ("== 2 :: src/*.py", ":", ("PASS", "2 files in src/*.py")),
        ("<= 2 :: src/*.py", "touch src/new.py", ("FAIL", "3 files in src/*.py")),
        ("== 1 :: src !src/store.py", ":", ("PASS", "1 file in src !src/store.py")),
        ("== 0 :: src/*.js", ":", ("PASS", "0 files in src/*.js")),
        ("== 0 :: src/*.js", "touch src/a.js", ("FAIL", "1 file in src/*.js: src/a.js")),
        ("== 0 :: src/*.js", "git mv src lib", ("UNKNOWN", "src/*.js was renamed to lib/*.js")),
        ("== 0 :: yarn.lock", ":", ("PASS", "0 files in yarn.lock")),
        ("== 0 :: yarn.lock", "touch yarn.lock", ("FAIL", "1 file in yarn.lock")),
        ("<= 5 :: src", "git rm -qr src", ("UNKNOWN", "no tracked file matches src")),
        (">= 1 :: src", "git rm -qr src", ("FAIL", "0 files in src")),
        ("== 2 :: src/*/", FOLDERS, ("PASS", "2 folders in src/*/")),
        ("== 2 :: src/**/ !src/b/", FOLDERS, ("PASS", "2 folders")),
        ("== 2 :: src :: cents", "echo cents cents >> src/money.py", ("FAIL", "4 matches in src")),
        ("== 6 :: src :: ^", ":", ("PASS", "6 matches in src")),
        ("== 0 :: src :: float", "git mv src lib", ("UNKNOWN", "src was renamed to lib")),
        ("< 2 :: src :: cents", "git mv src lib", ("FAIL", "2 matches in lib: lib/money.py:1")),
        ("== 0 :: src :: я", r"printf '\377\n' > src/old.txt", ("UNKNOWN", "is not UTF-8")),
    ],
)
def test_verdicts_after_a_result_was_kept(repo, payload, change, expected):
    repo.remember("Claim", f"COUNT:{payload}")
    time.sleep(0.06)
    repo.verify()
    assert repo.verify()["evidence"][0]["cached"]
    repo.sh(f"{change}; git add -A")
    result, detail = repo.outcome()
    assert result == expected[0]
    assert expected[1] in detail


@pytest.mark.parametrize(
    ("payload", "problem"),
    [
        ("src/*.py", "is not `OP N :: globs`"),
        ("~ 2 :: src", "is not `OP N :: globs`"),
        ("== 2 :: src ::", "is not `OP N :: globs`"),
        ("== 0 :: scr/*.js", "no tracked file matches 'scr'"),
        ("== 0 :: src :: (", "bad regex"),
    ],
)
def test_mistakes_are_refused(repo, payload, problem):
    assert problem in repo.dim("remember", "Claim", "-e", f"COUNT:{payload}", code=1).err


def test_reanchoring_follows_a_folder(repo):
    repo.commit({"src/a/f": "text\n"})
    memory = repo.sh("cd src; dim remember Claim -e 'COUNT:==1 :: */' 2>/dev/null")
    repo.sh("git mv src lib; git commit -qm Move")
    repo.dim("update", memory, "--reanchor")
    assert repo.outcome() == ("PASS", "1 folder in lib/*/")


def test_the_total_comes_before_the_matching_lines(repo):
    opened = Repository(repo.path)
    context = CheckContext(CommitSnapshot(opened, opened.head), lambda: None)
    total, *hits = registry.check(registry.parse("COUNT:== 1 :: src :: cents"), context).findings
    assert total == Finding("src", None, "", "== 1", "2", "2")
    assert [hit.place for hit in hits] == ["src/money.py:1", "src/money.py:2"]
