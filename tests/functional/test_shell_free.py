"""PATH_EXISTS, CONTAINS and ABSENT."""

import shlex
import sys

import pytest
from support.world import Repo

from dimag import Project

ONLY_STORE = "ABSENT:src/** !src/store.py :: import sqlite3"


@pytest.mark.parametrize(
    ("evidence", "change", "expected"),
    [
        ("PATH_EXISTS:src", ":", ("PASS", "2 files there")),
        ("PATH_EXISTS:src/*.py", "git rm -q src/store.py", ("PASS", "1 file there")),
        ("PATH_EXISTS:README.md", "rm README.md", ("FAIL", "no tracked file matches README.md")),
        ("PATH_EXISTS:README.md", "git rm -q --cached README.md", ("FAIL", "no tracked file")),
        ("PATH_EXISTS:README.md", "git mv README.md A", ("FAIL", "README.md was renamed to A")),
        (
            "PATH_EXISTS:src/*.py",
            "git mv src lib; git commit -qm 1; git mv lib pkg; git commit -qm 2",
            ("FAIL", "src/*.py was renamed to pkg/*.py"),
        ),
        ("CONTAINS:src :: ^def connect", ":", ("PASS", "found at src/store.py:3")),
        ("CONTAINS:README.md :: Shop$", "printf 'Shop\\r\\n' > README.md", ("PASS", "README.md:1")),
        ("CONTAINS:src/*.{py,rs} :: sum", ": > src/money.py", ("FAIL", "no match in 2 files")),
        ("CONTAINS:README.md :: Shop", "git mv README.md A", ("FAIL", "was renamed to A")),
        (ONLY_STORE, "echo 'import sqlite3' > src/untracked.py", ("PASS", "no match in 1 file")),
        (ONLY_STORE, "echo 'import sqlite3' >> src/money.py", ("FAIL", "found at src/money.py:3")),
        (ONLY_STORE, "git rm -qr src", ("UNKNOWN", "no file to look at")),
        ("ABSENT:README.md :: ^$", ":", ("PASS", "no match")),
        (
            "ABSENT:src :: (a+)+$",
            "printf %099999db 0 | tr 0 a > src/money.py",
            ("PASS", "no match"),
        ),
    ],
)
def test_verdicts_need_no_approval(repo, evidence, change, expected):
    Project(repo.path).remember("Claim", evidence=[evidence])
    repo.sh(change)
    result, detail = repo.outcome()
    assert result == expected[0]
    assert expected[1] in detail


@pytest.mark.parametrize(
    "swap",
    [
        "rm src/money.py; ln -s ~/outside/money.py src/money.py",
        "rm src/money.py; ln -s ~/outside/money.py src/money.py; git add -A",
        "rm -r src; ln -s ~/outside src",
        "git update-index --assume-unchanged src/money.py; rm -r src; ln -s ~/outside src",
    ],
)
def test_no_symlink_is_followed(repo, swap):
    repo.remember("Claim", "CONTAINS:src/money.py :: secret")
    repo.sh(f"mkdir ~/outside; echo secret > ~/outside/money.py; {swap}")
    assert repo.result() == "FAIL"


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ("PATH_EXISTS:src/mony.py", "Did you mean src/money.py"),
        ("PATH_EXISTS:untracked", "git add"),
        ("CONTAINS:src::x", "globs :: regex"),
        ("CONTAINS:src :: (?<=a)b", "bad regex"),
        ("ABSENT:src scr/** :: x", "no tracked file matches 'scr/**'"),
        ("ABSENT:src !src :: x", "leaves no file"),
        ("ABSENT:../** :: x", "outside the repository"),
    ],
)
def test_mistakes_are_refused(repo, evidence, cause):
    repo.write({"untracked": ""})
    assert cause in repo.dim("remember", "Claim", "-e", evidence, code=1).err


def test_odd_names_and_subfolders(repo):
    repo.commit({"src/my café/[id].tsx": "page\n"})
    pieces = [
        'CONTAINS:"my café" :: page',
        "CONTAINS:my café/[id].tsx :: page",
        "ABSENT:*.py !store.py :: sql",
    ]
    Repo(repo / "src").remember("Claim", *pieces, "PATH_EXISTS:my café/[id].tsx")
    assert [(e["payload"], e["result"]) for e in repo.verify()["evidence"]] == [
        ('"src/my café" :: page', "PASS"),
        ('"src/my café/[id].tsx" :: page', "PASS"),
        ("src/*.py !src/store.py :: sql", "PASS"),
        ("src/my café/[id].tsx", "PASS"),
    ]


def test_each_file_is_opened_once(repo):
    repo.remember("Claim", *(f"ABSENT:src :: word{n}" for n in range(5)), "CONTAINS:. :: cents")
    spy = (
        "import sys, dimag; sys.addaudithook(lambda event, args: event == 'open' and "
        "str(args[0]).endswith('money.py') and print('opened')); dimag.Project().verify()"
    )
    assert repo.sh(f"{sys.executable} -c {shlex.quote(spy)}") == "opened"


def test_reanchoring_follows_a_rename_in_evidence_and_scope(repo):
    evidence = ["PATH_EXISTS:src/store.py", ONLY_STORE]
    memory = repo.remember("Claim", *evidence, options=["-p", "src/store.py"])
    repo.standing()
    repo.sh("git mv src/store.py src/db.py; git commit -qm Rename")
    assert "rename to src/db.py" in repo.dim("update", memory, "--reanchor").out
    assert repo.standing()[0] == "VERIFIED"
    assert repo.json("show", memory)["paths"] == ["src/db.py"]


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("test -f README.md", "-e PATH_EXISTS:README.md"),
        (
            "[ -d src/ ] && grep -qi shop README.md",
            "-e PATH_EXISTS:src -e 'CONTAINS:README.md :: (?i)shop'",
        ),
        ("! grep -rq 'float(' src", "-e 'ABSENT:src :: float\\('"),
        ("grep -qF a.b README.md", "-e 'CONTAINS:README.md :: a\\.b'"),
        ("grep -q 'a\\|b+' README.md", "-e 'CONTAINS:README.md :: a|b\\+'"),
        ("grep -qE 'a|b+' README.md", "-e 'CONTAINS:README.md :: a|b+'"),
        ("! test -f README.md", None),
        ("test -f src", None),
        ("grep -q a src", None),
        ("grep -qE 'a\\w{,3}' README.md", None),
        ("grep -qv a README.md", None),
        ("grep -q '[^a]' README.md", None),
        ("grep -q a README.md || true", None),
        ("test -f .git/HEAD", None),
    ],
)
def test_the_hint_for_a_shell_check(repo, command, hint):
    notes = repo.dim("remember", "Claim", "-e", f"STATIC_CHECK:{command}").err
    assert notes.partition("approval, as ")[2].strip() == (hint or "")
