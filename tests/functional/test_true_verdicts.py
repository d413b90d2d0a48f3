"""Ways in which a verdict could be wrong, each with the right one."""

import pytest
from support.world import Repo

from dimag import Project

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR password \xfc\xff = \x81"


@pytest.mark.parametrize("globs", ["src lib", "{src,lib}/*.py", "src lib/**/*.py"])
def test_absent_does_not_pass_once_one_of_its_folders_has_moved(repo, globs):
    repo.commit({"lib/tax.py": "RATE = 20\nBASE = 100\nNAME = 'tax'\n"})
    memory = repo.remember("Cents", f"ABSENT:{globs} :: float")
    assert repo.result() == "PASS"
    repo.sh("git mv lib core; git commit -qm Move")
    result, detail = repo.outcome()
    assert (result, "lib" in detail, "renamed to core" in detail) == ("UNKNOWN", True, True)
    repo.commit({"core/new.py": "float(1)\n"})
    assert repo.outcome()[0] == "FAIL"
    repo.commit({"core/new.py": None})
    repo.dim("update", memory, "--reanchor")
    assert repo.result() == "PASS"


@pytest.mark.parametrize("change", ["git rm -rq lib", "git rm -rq lib; ln -s src lib; git add lib"])
def test_absent_names_a_glob_that_has_no_files_left(repo, change):
    repo.commit({"lib/tax.py": "RATE = 20\n"})
    repo.remember("Cents", "ABSENT:src lib :: float")
    repo.sh(change)
    assert repo.outcome() == (
        "UNKNOWN",
        "not all of its files could be found; no tracked file matches lib",
    )


def test_a_choice_in_braces_need_never_have_matched(repo):
    repo.remember("Cents", "ABSENT:{src,lib}/*.{py,pyi} :: float")
    assert repo.result() == "PASS"


@pytest.mark.parametrize(
    ("content", "regex", "result"),
    [
        *(
            ("password für admin = x\r\n".encode(encoding), regex, "FAIL")
            for encoding in ("cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
            for regex in ("password.*=", "für.*x$")
        ),
        ("password 管理 = x".encode("shift_jis"), "password.*=", "FAIL"),
        ("für ".encode() + b"\xff", "für", "FAIL"),
        ("größer".encode("cp1252"), "für", "PASS"),
        ("管理".encode("shift_jis"), "管理", "UNKNOWN"),
        ("password = x".encode("utf-16")[:-1], "password.*=", "UNKNOWN"),
        ("“Keys”\npassword = x\n".encode("utf-16-le"), "password.*=", "FAIL"),
        ("password für admin = x\n\0".encode("cp1252"), "password.*=", "FAIL"),
        (PNG, "password.*=", "PASS"),
        (PNG, "管理", "PASS"),
        (b"\0\0\1\0" + PNG, "password.*=", "PASS"),
    ],
)
def test_absent_never_passes_on_text_that_it_could_not_read(repo, content, regex, result):
    repo.commit({"src/settings.ini": content})
    repo.remember("No passwords", f"ABSENT:src :: {regex}")
    assert repo.result() == result


TEST = "TEST_RESULT:! grep -q float src/money.py"
BROKEN, MENDED = {"src/money.py": "float\n"}, {"src/money.py": "int\n"}


@pytest.mark.parametrize("evidence", [[TEST], [TEST, "PATH_EXISTS:src"]])
def test_a_deep_pass_on_a_fix_branch_stays_there_until_it_lands(repo, evidence):
    repo.remember("Cents", *evidence)
    repo.commit(BROKEN)
    assert repo.standing("--deep")[0] == "STALE"
    repo.sh("git switch -qc fix")
    repo.commit(MENDED)
    assert repo.standing("--deep")[0] == "VERIFIED"
    repo.sh("git switch -q main")
    assert repo.statuses()["Cents"] == repo.standing()[0] == repo.standing("--deep")[0] == "STALE"
    repo.commit({"other": ""})
    repo.sh("git merge -q --no-edit fix")
    assert repo.standing()[0] == "VERIFIED"


def test_a_deep_pass_over_uncommitted_edits_goes_and_comes_with_them(repo):
    repo.remember("Cents", TEST)
    repo.commit(BROKEN)
    repo.standing("--deep")
    repo.write(MENDED)
    assert repo.standing("--deep")[0] == "VERIFIED"
    repo.sh("git stash -q")
    assert repo.standing()[0] == "STALE"
    repo.sh("git stash pop -q; git commit -qam Mend")
    repo.commit({"src/money.py": "int\n# More\n"})
    assert repo.standing()[0] == "VERIFIED"


def test_a_deep_failure_over_uncommitted_edits_goes_with_them(repo):
    repo.remember("Cents", TEST)
    repo.standing("--deep")
    repo.write(BROKEN)
    assert repo.standing("--deep")[0] == "STALE"
    repo.sh("git checkout -q .")
    assert repo.standing()[0] == "VERIFIED"


def test_a_cheap_result_from_another_branch_is_no_verdict_here(repo):
    repo.remember("Cents", "ABSENT:src :: float")
    repo.commit(BROKEN)
    repo.sh("git switch -qc fix")
    repo.commit(MENDED)
    assert repo.standing()[0] == "VERIFIED"
    repo.sh("git switch -q main")
    assert repo.statuses() == {"Cents": "UNVERIFIED"}
    assert repo.standing()[0] == "STALE"


def test_recall_shows_an_old_deep_pass_as_verify_does(repo, days_pass):
    repo.remember("Cents", TEST)
    repo.standing("--deep")
    days_pass(400)
    (found,) = repo.json("recall", "cents")["memories"]
    assert (found["status"], found["confidence"]) == repo.standing() == ("UNVERIFIED", 0.05)


PARSE = "def parse(invoice):\n    amount, currency = invoice.split()\n    return amount, currency\n"
OTHER = "def parse(request):\n    headers = dict(request.headers)\n    return Route(headers)\n"


@pytest.fixture
def billing(repo):
    repo.commit({"billing/utils.py": PARSE})
    repo.remember("Claim", "SYMBOL:billing/utils.py::parse")
    return repo


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("namesake", [OTHER, PARSE.replace("split()", "decode(request)")])
def test_a_namesake_that_came_in_another_commit_is_no_move(billing, order, namesake):
    for files in [{"billing/utils.py": None}, {"web/utils.py": namesake}][::order]:
        billing.commit(files)
    is_edited_copy = order == -1 and namesake != OTHER
    assert billing.result() == ("PASS" if is_edited_copy else "FAIL")


def test_a_rewritten_definition_is_followed_from_module_to_module(billing, tmp_path):
    rewritten = "def parse(invoice):\n    return Money(load(invoice.body), invoice.currency)\n"
    billing.commit({"billing/utils.py": None, "core/billing/utils.py": rewritten})
    billing.commit({"core/billing/utils.py": None, "lib/utils.py": rewritten + "X = 1\n"})
    assert billing.outcome() == ("PASS", "parse moved to lib/utils.py:1")
    shallow = Repo.clone(billing.path, tmp_path / "shallow", "--depth 1")
    shallow.dim("init")
    assert shallow.result() == "UNKNOWN"


def test_the_very_code_is_found_however_late_it_comes_back(billing):
    billing.commit({"billing/utils.py": None})
    billing.commit({"invoices.py": PARSE})
    assert billing.result() == "PASS"


def test_a_new_file_is_part_of_an_unstaged_change(repo):
    repo.remember("Cents", "ABSENT:src :: float")
    repo.commit({".gitignore": "*.log\n"})
    repo.write({"src/new/rate.py": "# Rate\nfloat(1)\n", "src/a.log": "float"})
    repo.sh("git init -q src/nested; ln -s rate.py src/new/link")
    report = repo.json("check", "--unstaged", code=2)
    assert report["paths"] == ["src/new/link", "src/new/rate.py"]
    assert report["broken"][0]["evidence"][0]["findings"] == [
        {
            "path": "src/new/rate.py",
            "line": 2,
            "text": "float(1)",
            "expected": "no match for float",
            "found": "float",
            "replacement": None,
        }
    ]
    assert repo.result() == "PASS"
    assert repo.sh("git diff --cached --stat") == ""


@pytest.mark.parametrize(
    ("path", "in_scope"),
    [
        *(
            (path, True)
            for path in ("src/api", "src/api/", "src", ".", "src/planned", "src/*/*.py")
        ),
        *((path, False) for path in ("src/api/notes.txt", "docs", "lib/new")),
    ],
)
def test_a_folder_is_in_the_scope_of_a_glob_that_reaches_into_it(repo, path, in_scope):
    repo.commit({"src/api/views.py": "", "src/planned/README.md": ""})
    repo.remember("Type everything", options=["-g", "always", "-p", "src/**/*.py"])
    for command in ("brief", "recall"):
        assert ("Type everything" in repo.dim(command, "-p", path).out) is in_scope


@pytest.mark.parametrize(
    "evidence",
    ["PATH_EXISTS:docs/old.md", "COMMIT_REF:HEAD:docs/old.md", "CONTAINS:docs/old.md :: H"],
)
def test_reanchoring_renames_the_path_in_the_claim(repo, evidence):
    repo.commit({"docs/old.md": "Hello\n"})
    memory = repo.remember("Read `docs/old.md` first", evidence)
    repo.sh("git mv docs/old.md docs/new.md; git commit -qm Rename")
    repo.dim("update", memory, "--reanchor")
    assert repo.standing()[0] == "VERIFIED"
    assert repo.claims() == ["Read `docs/new.md` first"]


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize("evidence", ["CODE_REF:retry.py::TRIES", "CODE_REF:retry.py:2"])
def test_reanchoring_asks_for_a_claim_whose_value_changed(repo, evidence, committed):
    repo.write({"retry.py": "import time\nTRIES = 3\nWAIT = 10\n"})
    repo.commit() if committed else repo.sh("git add retry.py")
    memory = repo.remember("It tries three times", evidence)
    repo.commit({"retry.py": "import time\nTRIES = 5\nWAIT = 10\n"})
    before = repo.refs()
    assert "--reanchor -c" in repo.dim("update", memory, "--reanchor", code=1).err
    assert repo.refs() == before
    repo.dim("update", memory, "--reanchor", "-c", "It tries five times")
    assert repo.standing()[0] == "VERIFIED"


def test_one_string_stands_for_a_list(repo):
    project = Project(repo.path)
    memory = project.remember("A", symbols="Cart", paths="src", evidence="PATH_EXISTS:src").memory
    assert (memory.symbols, memory.paths, len(memory.evidence)) == (("Cart",), ("src",), 1)
    changes = {"symbols": "Till", "paths": "README.md", "add_evidence": "PATH_EXISTS:README.md"}
    memory = project.update(memory.id, remove_evidence=1, **changes).memory
    assert (memory.symbols, memory.evidence[0].payload) == (("Till",), "README.md")
    assert project.propose("B", symbols="Cart", paths="src").memory.symbols == ("Cart",)
    assert len(project.verify(memory.id).memories) == len(project.recall(paths="README.md")) == 1
    assert project.brief("README.md").paths == ["README.md"]
    assert project.import_markdown("README.md").files == ["README.md"]


def test_findings_reach_every_renderer(repo):
    memory = repo.remember("Cents", "ABSENT:src :: float", "STATIC_CHECK:! grep -rn float src")
    repo.write({"src/a b.py": "float(1)\nint\nfloat(2)\n"})
    repo.sh("git add src")
    assert "│ src/a b.py:3: float(2)" in repo.dim("check", code=2).out
    assert "`src/a b.py:3`: `float(2)`" in repo.dim("check", "--format=markdown", code=2).out
    annotations = repo.dim("check", "--format=github", code=2).out
    assert annotations.count("::error file=src/a b.py,line=3,") == 2
    for piece in (*repo.verify()["evidence"], *repo.json("show", memory)["evidence"]):
        assert [(it["path"], it["line"]) for it in piece["findings"]] == [
            *(("src/a b.py", 1), ("src/a b.py", 3))
        ]
    assert "│ src/a b.py:3: float(2)" in repo.dim("review", "list").out


def test_a_squash_does_not_make_a_move_of_a_namesake(billing):
    billing.commit({"billing/utils.py": None, "web/utils.py": OTHER})
    assert billing.result() == "FAIL"


def test_absent_notices_a_folder_in_braces_that_was_moved_and_rewritten(repo):
    repo.commit({"lib/tax.py": "RATE = 20\n"})
    memory = repo.remember("Cents", "ABSENT:{src,lib}/*.py :: float")
    repo.commit({"lib/tax.py": None, "core/tax.py": "x = float(1)\n"})
    assert repo.result() == "UNKNOWN"
    repo.dim("update", memory, "--reanchor")
    assert repo.verify()["evidence"][0]["payload"] == "src/*.py :: float"


@pytest.mark.parametrize("rewrite", ["git commit -q --amend -m Other", "git rebase -q main"])
def test_a_rewritten_commit_does_not_shed_its_deep_failure_for_an_older_pass(repo, rewrite):
    repo.remember("Cents", TEST)
    repo.standing("--deep")
    repo.sh("git switch -qc topic")
    repo.commit(BROKEN)
    repo.standing("--deep")
    repo.sh("git switch -q main")
    repo.commit({"other": ""})
    assert repo.standing()[0] == "VERIFIED"
    repo.sh(f"git switch -q topic; {rewrite}")
    assert repo.standing()[0] == "UNVERIFIED"


def test_a_discarded_experiment_stays_discarded(repo):
    repo.remember("Cents", TEST)
    repo.write(BROKEN | {"README.md": "One"})
    repo.standing("--deep")
    repo.write({"README.md": "Two"})
    assert repo.standing()[0] == "STALE"
    repo.sh("git checkout -q .")
    repo.standing("--deep")
    repo.commit({"README.md": "Three"})
    assert repo.standing()[0] == "VERIFIED"


def test_a_deep_pass_goes_with_the_new_file_that_earned_it(repo):
    repo.remember("Fixed", "TEST_RESULT:test -f fix")
    repo.standing("--deep")
    repo.write({"fix": ""})
    assert repo.standing("--deep")[0] == repo.standing()[0] == "VERIFIED"
    repo.write({"fix": None})
    assert repo.standing()[0] == "STALE"


def test_a_cheap_pass_goes_with_the_edits_that_earned_it(repo):
    repo.remember("Cents", "ABSENT:src :: float")
    repo.commit(BROKEN)
    repo.write(MENDED)
    assert repo.standing()[0] == "VERIFIED"
    repo.sh("git stash -q")
    assert repo.statuses() == {"Cents": "UNVERIFIED"}
