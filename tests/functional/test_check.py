import pytest
import yaml
from support.world import ROOT, Repo

FLOAT = {"src/money.py": "price = float(1)\n"}
KINDS = ["ABSENT:src :: float", "STATIC_CHECK:! grep -rq float src", "COMMIT_REF:HEAD:src/money.py"]


def stage(repo, files):
    repo.write(files)
    repo.sh("git add -A")


@pytest.mark.parametrize("evidence", KINDS)
def test_it_judges_what_is_staged_and_records_nothing(repo, evidence):
    repo.remember("Cents", evidence)
    stage(repo, {"NEWS": "x"})
    repo.write(FLOAT)
    repo.dim("check")
    repo.dim("check", "--unstaged", code=2)
    repo.sh("git add -A; git show HEAD:src/money.py > src/money.py")
    state = "git for-each-ref; git count-objects; cksum .git/index"
    before = repo.sh(state)
    repo.dim("check", code=2)
    assert repo.sh(state) == before
    assert repo.statuses() == {"Cents": "UNVERIFIED"}


@pytest.mark.parametrize("evidence", KINDS)
def test_only_what_newly_fails_is_blamed(repo, evidence):
    repo.remember("Cents", evidence)
    repo.commit(FLOAT)
    stage(repo, {"src/money.py": "price = float(2)\n"})
    assert "makes no memory stale. 1 failed before it too." in repo.dim("check").out


def test_a_branch_is_judged_from_where_it_forked(repo):
    repo.sh("git branch topic")
    repo.commit({"NEWS": "x"})
    repo.remember("News", "PATH_EXISTS:NEWS")
    repo.remember("Cents", KINDS[1])
    repo.sh("git switch -q topic")
    repo.commit(FLOAT)
    repo.commit({"other": "x"})
    report = repo.json("check", "--base", "main")
    assert [memory["claim"] for memory in report["broken"]] == ["Cents"]
    repo.dim("check", "--base", "nope", code=1)


def test_a_staged_script_is_not_approved(repo, home):
    repo.commit({"check.sh": "#!/bin/sh\n"})
    repo.remember("Claim", "STATIC_CHECK:./check.sh")
    stage(repo, {"check.sh": "#!/bin/sh\ntouch ~/ran\n"})
    repo.write({"check.sh": "#!/bin/sh\n"})
    assert "script changed" in repo.dim("check", "--strict", code=3).out
    assert not (home / "ran").exists()


def test_the_formats(repo):
    cents = repo.remember("100% <b>cents</b>\n::stop:: @all", KINDS[0])
    repo.remember("Ask about money", options=["-g", "ask-first", "-p", "src/money.py"])
    repo.remember("Decimal was slow", options=["-k", "failed_approach", "-s", "price"])
    repo.remember("Elsewhere", options=["-g", "never", "-p", "README.md"])
    stage(repo, FLOAT)
    verdict = "This change (1 file) makes 1 memory stale."

    def lines(style):
        return repo.dim("check", "--format", style, code=2).out.splitlines()

    assert lines("text") == [
        f"~ [would go STALE] {cents}  100% <b>cents</b>\\n::stop:: @all",
        "    ABSENT: FAIL (found at src/money.py:1)",
        "      src :: float",
        "      │ src/money.py:1: price = float(1)",
        "    Violated: the rule stands, so do not copy the code that breaks it.",
        "! GUARDRAIL ask-first: Ask about money",
        "! FAILED_APPROACH: Decimal was slow",
        verdict,
    ]
    assert lines("github") == [
        f"::error file=src/money.py,line=1,title={cents} would go stale::100%25 <b>cents</b>%0A"
        "::stop:: @all (ABSENT: found at src/money.py:1). "
        "Violated: the rule stands, so do not copy the code that breaks it.",
        "::notice title=GUARDRAIL ask-first::Ask about money",
        "::notice title=FAILED_APPROACH::Decimal was slow",
        verdict,
    ]
    assert lines("markdown")[4:6] == [
        f"- 100% &lt;b>cents&lt;/b>\\\\n::stop:: @<!-- -->all (`{cents}`)",
        "  - `ABSENT:src :: float`: `found at src/money.py:1`",
    ]


def test_before_the_first_commit(tmp_path):
    repo = Repo.create(tmp_path / "new")
    stage(repo, FLOAT)
    repo.remember("Cents", *KINDS[:2])
    assert len(repo.json("check")["broken"][0]["evidence"]) == 2


@pytest.mark.parametrize("commit", ["git commit -qam X", "git commit -qm X src/money.py"])
def test_the_opt_in_hook_sees_what_is_being_committed(repo, commit):
    repo.remember("Cents", *KINDS[:2])
    repo.dim("init", "--pre-commit")
    repo.commit({"NEWS": "x"})
    repo.write(FLOAT)
    assert "would go STALE" in repo.sh(commit, code=1)
    repo.dim("uninstall")
    repo.dim("init")
    repo.sh(commit)


def test_the_pre_commit_frameworks_manifest(repo):
    hook, _ = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    local = hook | {"language": "system", "additional_dependencies": []}
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [local]}]})
    repo.commit({".pre-commit-config.yaml": config})
    repo.sh(f"pre-commit validate-manifest {ROOT}/.pre-commit-hooks.yaml; pre-commit install")
    repo.remember("Cents", KINDS[0])
    stage(repo, FLOAT)
    assert "would go STALE" in repo.sh("git commit -qm X", code=1)


@pytest.mark.parametrize("command", ["grep -q K .env && grep -q Shop README.md", ". ./.env"])
def test_what_needs_an_ignored_file_is_unchecked_rather_than_old(repo, command):
    repo.commit({".gitignore": ".env", ".env": "K=1\n"})
    repo.remember("Claim", f"TEST_RESULT:{command} || exit 1")
    repo.standing("--deep")
    stage(repo, {"README.md": "gone\n"})
    report = repo.json("check", "--deep")
    assert (len(report["unchecked"]), report["already_stale"]) == (1, [])


def test_a_file_that_is_only_announced_is_not_staged(repo):
    repo.remember("Claim", "PATH_EXISTS:*.md", "STATIC_CHECK:ls *.md")
    repo.sh("git rm -q README.md; echo > NEW.md; git add -N NEW.md")
    assert len(repo.json("check")["broken"][0]["evidence"]) == 2


def test_mending_a_syntax_error_is_not_blamed_for_an_older_change(repo):
    repo.remember("Claim", "CODE_REF:src/money.py::total")
    changed = "def total(cents):\n    return 0\n"
    repo.commit({"src/money.py": changed})
    repo.standing()
    repo.commit({"src/money.py": changed + "def (\n"})
    stage(repo, {"src/money.py": changed})
    repo.dim("check")
