import pytest

FLOAT = {"src/money.py": "def total(cents):\n    return float(sum(cents))\n"}
STATE = "git status --porcelain; git worktree list; cksum .git/index .git/HEAD src/*"


def noise(repo, times=3):
    for _ in range(times):
        repo.commit({"NEWS": repo.sh("git rev-parse HEAD")}, "Noise")


def failure(repo, memory):
    (found,) = repo.json("why", memory)["failures"]
    return found


@pytest.mark.parametrize(
    "evidence",
    [
        "ABSENT:src :: float",
        "CONTAINS:src/money.py :: return sum",
        "COMMIT_REF:HEAD:src/money.py",
        "STATIC_CHECK:! grep -rq float src",
        "STATIC_CHECK:! git grep -q float",
        "TEST_RESULT:! grep -rq float src",
    ],
)
def test_it_names_the_commit_and_leaves_the_work_tree_alone(repo, evidence):
    memory = repo.remember("Cents", evidence)
    repo.standing("--deep")
    noise(repo)
    culprit = repo.commit(FLOAT, "Use floats")
    noise(repo, 5)
    repo.standing("--deep")
    repo.sh("echo more >> README.md; touch src/store.py")
    before = repo.sh(STATE.replace("git status", "git --no-optional-locks status"))
    found = failure(repo, memory)
    assert (found["commit"]["id"], found["commit"]["author"]) == (culprit, "Ada")
    assert "+    return float(sum(cents))" in found["diff"]
    assert "NEWS" not in found["diff"]
    assert repo.sh(STATE.replace("git status", "git --no-optional-locks status")) == before


def test_transcript(repo):
    memory = repo.remember("Prices are whole cents", "ABSENT:src :: float")
    repo.sh("git switch -qc topic")
    noise(repo)
    culprit = repo.commit(FLOAT, "Use floats")
    noise(repo)
    repo.sh("git switch -q main; git merge -q --no-ff -m 'Merge topic' topic")
    merge = repo.sh("git rev-parse HEAD")
    lines = repo.dim("why", memory).out.splitlines()
    assert lines.pop(5).startswith("      Ada, 2")
    assert lines == [
        "~ [UNVERIFIED → STALE]    conf 0.70→0.20  Prices are whole cents",
        "    ABSENT: FAIL (found at src/money.py:2)",
        "      src :: float",
        "      │ src/money.py:2: return float(sum(cents))",
        f"    Broken by {culprit[:8]} Use floats",
        f"      merged in {merge[:8]} Merge topic",
        "      --- a/src/money.py",
        "      +++ b/src/money.py",
        "      @@ -1,2 +1,2 @@",
        "       def total(cents):",
        "      -    return sum(cents)",
        "      +    return float(sum(cents))",
        "    Violated: the rule stands, so do not copy the code that breaks it.",
        f"Next: mend the code. If the rule has changed, `dim update {memory}`.",
    ]


def test_the_search_starts_at_the_last_pass(repo):
    memory = repo.remember("Cents", "ABSENT:src :: float")
    repo.commit(FLOAT)
    noise(repo, 8)
    repo.commit({"src/money.py": "mended\n"})
    repo.standing()
    again = repo.commit(FLOAT)
    assert failure(repo, memory)["commit"]["id"] == again


@pytest.mark.parametrize(
    ("evidence", "change", "cause"),
    [
        ("ABSENT:src :: float", FLOAT, "uncommitted"),
        ("STATIC_CHECK:! grep -rq float src", FLOAT, "uncommitted"),
        ("STATIC_CHECK:! grep -rq float src", {"src/new.py": "float"}, "untracked"),
        ("CONTAINS:src :: never there", {}, "never-passed"),
    ],
)
def test_causes_other_than_a_commit(repo, evidence, change, cause):
    memory = repo.remember("Cents", evidence)
    repo.write(change)
    assert failure(repo, memory)["cause"] == cause


def test_an_unapproved_version_of_a_script_is_not_run_while_bisecting(repo, home):
    script = "#!/bin/sh\n! grep -rq float src\n"
    repo.commit({"check.sh": script})
    memory = repo.remember("Cents", "STATIC_CHECK:./check.sh")
    repo.commit({"check.sh": "#!/bin/sh\ntouch ~/ran\n"})
    repo.commit(FLOAT)
    repo.commit({"check.sh": script})
    assert failure(repo, memory)["untestable"] == 2
    assert not (home / "ran").exists()


def test_a_sound_memory(repo):
    assert "not stale" in repo.dim("why", repo.remember("Cents", "PATH_EXISTS:src")).out


def test_the_review_walk_shows_the_change_before_asking(repo):
    repo.remember("Cents", "COMMIT_REF:HEAD:src/money.py")
    repo.commit(FLOAT)
    repo.standing()
    assert "+    return float" in repo.at_terminal(["review"], ("quit", "m")).partition("quit")[0]
    assert repo.statuses() == {"Cents": "VERIFIED"}


def test_an_untracked_suspect_is_named_beside_an_edit(repo):
    memory = repo.remember("Cents", "STATIC_CHECK:! grep -rq float src")
    repo.write({"src/new.py": "float", "src/money.py": "harmless", "elsewhere": ""})
    assert failure(repo, memory)["untracked"] == ["src/new.py"]


def test_for_code_the_diff_is_of_that_definition(repo):
    memory = repo.remember("Cents", "CODE_REF:src/money.py::total")
    repo.commit({"src/money.py": "OTHER = 1\n" + (repo / "src/money.py").read_text()})
    culprit = repo.commit({"src/money.py": "OTHER = 2\n" + FLOAT["src/money.py"]})
    found = failure(repo, memory)
    assert found["commit"]["id"] == culprit
    assert "+    return float" in found["diff"]
    assert "OTHER" not in found["diff"]
