"""Text that has to break a claim."""

import json

import pytest

NO_EVAL, TYPO = "ABSENT:src :: eval\\(", "ABSENT:src :: evall\\("
EXAMPLE = "src/x.py :: eval(text)"
COUNTER = ("--counter", EXAMPLE)


@pytest.mark.parametrize(
    "evidence",
    [
        NO_EVAL,
        "STATIC_CHECK:! grep -rq eval src",
        "STATIC_CHECK:! git grep -q eval",
        "TEST_RESULT:test ! -e src/x.py",
        "COUNT:<= 2 :: src",
        "EACH:src/*.py :: CONTAINS:{path} :: def",
        "CHANGES_WITH:src :: README.md",
    ],
)
def test_evidence_that_catches_it_is_stored_and_the_files_stay(repo, evidence):
    memory = repo.remember("No eval", evidence, options=COUNTER)
    assert f"counter  {EXAMPLE}" in repo.dim("show", memory).out
    assert repo.json("show", memory)["counter"] == [EXAMPLE]
    assert not repo.sh("git status --short --ignored")


@pytest.mark.parametrize("evidence", [TYPO, "STATIC_CHECK:! grep -r eval src || true"])
def test_evidence_that_still_passes_is_refused(repo, evidence):
    refusal = repo.dim("remember", "No eval", "-e", evidence, *COUNTER, code=1).err
    assert "still passes with `eval(text)` added to src/x.py" in refusal
    assert not repo.claims()
    assert "grep" not in repo.dim("trust", "list").out


def test_old_violations_do_not_count_as_catching_it(repo):
    repo.commit({"src/old.py": "evall(1)\neval(text)"})
    repo.dim("remember", "No eval", "-e", TYPO, *COUNTER, code=1)
    repo.remember("Broken", NO_EVAL, options=COUNTER)
    again = ("--counter", "src/old.py :: eval(text)", "--allow-existing")
    repo.remember("Adopted", NO_EVAL, options=again)
    assert len(repo.claims()) == 2


@pytest.mark.parametrize("content", [b"a = 1", "a = 'für'\r\n".encode("utf-16"), b"f\xfcr\n"])
def test_it_goes_on_a_line_of_its_own_in_any_encoding(repo, content):
    repo.commit({"src/x.py": content})
    repo.remember("No eval", "ABSENT:src :: ^eval", options=COUNTER)
    assert repo.result() == "PASS"


def test_a_command_sees_uncommitted_edits(repo):
    repo.commit({"src/money.py": "eval(1)\n"})
    repo.write({"src/money.py": ""})
    said = repo.dim("remember", "No eval", "-e", "STATIC_CHECK:! grep -rq eval src", *COUNTER)
    assert "could not be tried" not in said.err


@pytest.mark.parametrize(
    ("counter", "problem"),
    [
        ("eval(text)", "is not `path :: text`"),
        ("../x.py :: eval(text)", "outside the repository"),
        ("src :: eval(text)", "not a regular file"),
        ("link/x.py :: eval(text)", "not a regular file"),
        (".git/hooks/x :: eval(text)", "no file of the repository"),
        ("x.py :: eval(text)", "still passes"),
        (f"src/x.py :: {'x' * 5000}", "over 4096 characters"),
    ],
)
def test_a_mistaken_one_is_refused(repo, counter, problem):
    repo.sh("ln -s src link; git add link")
    assert problem in repo.dim("remember", "Claim", "-e", NO_EVAL, "--counter", counter, code=1).err


def test_update_tries_a_new_one_and_warns_of_an_old_one(repo):
    memory = repo.remember("No eval", NO_EVAL)
    repo.dim("update", memory, "--counter", "src/x.py :: exec(text)", code=1)
    repo.sh(f"cd src; dim update {memory} --counter 'x.py :: eval(text)'")
    assert repo.json("show", memory)["counter"] == [EXAMPLE]
    assert "still passes" in repo.dim("update", memory, "--remove-evidence", "1", "-e", TYPO).err
    repo.dim("update", memory, "--counter", "")
    assert repo.json("show", memory)["counter"] == []


def test_it_follows_a_rename_with_its_evidence(repo):
    memory = repo.remember("No eval", NO_EVAL, options=COUNTER)
    repo.sh("git mv src lib; git commit -qm Move")
    repo.dim("update", memory, "--reanchor")
    assert repo.json("show", memory)["counter"] == ["lib/x.py :: eval(text)"]


def test_records_take_it(repo):
    def record(evidence):
        return f"- claim: No eval\n  evidence: '{evidence}'\n  counter: '{EXAMPLE}'\n"

    assert (
        "line 1: the evidence still passes"
        in repo.dim("import", "-", stdin=record(TYPO), code=1).err
    )
    untried = repo.dim("import", "-", stdin=record("STATIC_CHECK:touch ../ran"))
    assert "could not be tried" in untried.err
    repo.dim("import", "-", stdin=record(NO_EVAL))
    assert repo.dim("export").out.count(EXAMPLE) == 2


def test_no_command_runs_an_example_that_was_not_typed_here(repo, tmp_path):
    repo.commit({"check.mk": "check:\n\ttrue\n"})
    command, example = "STATIC_CHECK:make -f check.mk", f"check.mk :: \ttouch {tmp_path}/ran; false"
    repo.remember("Mine", command)
    repo.dim(
        "import", "-", stdin=json.dumps({"claim": "X", "evidence": command, "counter": example})
    )
    theirs = next(it["id"] for it in repo.json("list")["memories"] if it["counter"])
    repo.dim("update", theirs, "-e", "PATH_EXISTS:src")
    assert "a command could run its text, which was not typed here" in repo.dim("audit").out
    assert not (tmp_path / "ran").exists()
    repo.dim("update", theirs, "--counter", example)
    assert (tmp_path / "ran").exists()
    assert repo.json("audit")["summary"]["weak"] == 0


def test_a_counter_in_an_ignored_file_proves_nothing(repo):
    repo.commit({".gitignore": "dist\n"})
    repo.dim("remember", "No", "-e", "ABSENT:. :: evil", "--counter", "dist/a.js :: evil", code=1)


def test_a_counter_in_the_checks_own_script_is_refused(repo):
    example = ("--counter", "src/money.py :: raise SystemExit(1)")
    said = repo.dim("remember", "Runs", "-e", "STATIC_CHECK:python3 src/money.py", *example, code=1)
    assert "which is the check itself" in said.err
