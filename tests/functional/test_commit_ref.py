import pytest
from support.world import Repo


@pytest.fixture
def topic(repo):
    """On a branch with two commits, which main has moved past."""
    repo.sh("git switch -qc topic")
    repo.commit({"src/money.py": "def total(cents):\n    return sum(cents) + 0\n"})
    repo.commit({"src/tax.py": "RATE = 20\n"})
    repo.sh("git switch -q main")
    repo.commit({"NEWS": "news\n"})
    repo.sh("git switch -q topic")
    return repo


SQUASH = "git switch -q main; git merge -q --squash topic; git commit -qm S; git branch -D topic"
GC = "git reflog expire --expire=now --all; rm -f .git/ORIG_HEAD; git gc -q --prune=now"


@pytest.mark.parametrize(
    "rewrite",
    [
        "git rebase -q main",
        f"{SQUASH}; {GC}",
        "git mv src/tax.py src/vat.py; git commit -qm Rename",
        "git mv src lib",
    ],
)
def test_paths_survive_rewrites_and_pure_renames(topic, rewrite):
    topic.remember("Claim", "COMMIT_REF:HEAD:src/tax.py,src/money.py")
    topic.sh(rewrite)
    assert topic.result() == "PASS"


def test_an_uncommitted_edit_fails_even_if_git_is_told_to_ignore_it(repo):
    repo.remember("Claim", "COMMIT_REF:HEAD:src/money.py")
    repo.write({"src/money.py": "edited\n"})
    assert repo.result() == "FAIL"
    repo.sh("git update-index --assume-unchanged src/money.py")
    assert repo.result() == "FAIL"
    repo.sh("git show HEAD:src/money.py > src/money.py")
    assert repo.result() == "PASS"


def test_a_folder_stands_for_its_files(repo):
    repo.remember("Claim", "COMMIT_REF:HEAD:src/")
    repo.commit({"src-other/x": "x", "src.txt": "x"})
    assert repo.result() == "PASS"
    repo.sh("git mv src lib")
    assert repo.outcome() == ("PASS", "src moved to lib")
    repo.commit({"lib/new.py": "x"})
    assert repo.result() == "FAIL"


def test_an_old_copy_is_no_rename(repo):
    repo.commit({"a/conf": "same\n", "b/conf": "same\n"})
    repo.remember("Claim", "COMMIT_REF:HEAD:a/conf")
    repo.commit({"a/conf": None})
    assert repo.outcome() == ("FAIL", "a/conf is gone")


def test_converted_line_ends_are_no_change(repo):
    repo.remember("Claim", "COMMIT_REF:HEAD:src/money.py")
    repo.sh("git config core.autocrlf true; rm src/money.py; git checkout -q src/money.py")
    assert b"\r\n" in (repo / "src/money.py").read_bytes()
    assert repo.result() == "PASS"


def test_a_commit_counts_while_it_or_a_rebased_copy_is_in_history(topic):
    topic.remember("Claim", "COMMIT_REF:HEAD~1", options=["--everywhere"])
    assert topic.result() == "PASS"
    topic.sh("git switch -q main")
    assert topic.result() == "FAIL"
    topic.sh(f"git rebase -q main topic; {GC}")
    assert topic.result() == "PASS"


def test_an_empty_patch_matches_nothing(repo):
    repo.sh("git switch -qc topic")
    repo.commit(message="Empty")
    repo.remember("Claim", "COMMIT_REF:HEAD", options=["--everywhere"])
    repo.sh("git switch -q main")
    repo.commit(message="Also empty")
    assert repo.result() == "FAIL"


def test_a_shallow_clone_can_judge_paths_but_not_history(repo, tmp_path):
    repo.commit({"NEWS": "1"})
    repo.remember("Claim", "COMMIT_REF:HEAD:src/money.py", "COMMIT_REF:HEAD")
    repo.commit({"NEWS": "2"})
    shallow = Repo.clone(repo.path, tmp_path / "shallow", "--depth 1")
    shallow.sh("git fetch -q origin refs/dimag/memories:refs/dimag/memories")
    assert [piece["result"] for piece in shallow.verify()["evidence"]] == ["PASS", "UNKNOWN"]


def test_reanchoring_accepts_committed_changes_and_follows_a_move(repo):
    memory = repo.remember("Claim", "COMMIT_REF:HEAD:src/store.py")
    repo.sh("git mv src/store.py src/db.py; echo '# more' >> src/db.py")
    assert "moved to src/db.py and changed" in repo.outcome()[1]
    assert "uncommitted" in repo.dim("update", memory, "--reanchor", code=1).err
    head = repo.commit()
    repo.dim("update", memory, "--reanchor")
    (piece,) = repo.verify()["evidence"]
    assert (piece["payload"], piece["result"]) == (f"{head}:src/db.py", "PASS")


def test_another_empty_file_is_no_rename(repo):
    repo.commit({"src/py.typed": ""})
    repo.remember("Claim", "COMMIT_REF:HEAD:src/py.typed")
    repo.commit({"src/py.typed": None, "lib/.gitkeep": ""})
    assert repo.result() == "FAIL"
