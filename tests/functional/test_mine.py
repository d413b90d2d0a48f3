"""Reverts as failed approaches."""

import pytest

CACHED = "import functools\n"


@pytest.fixture
def tried(repo):
    return repo.commit({"src/money.py": CACHED, "src/cache.py": "x = 1\n"}, "Cache totals (#7)")


def revert(repo, commit, message):
    repo.sh(f"git revert --no-commit {commit}")
    return repo.commit(message=message)


def test_a_revert_is_proposed_once_with_its_reason(repo, tried):
    body = f"This reverts commit {tried}.\n\nTotals went\nstale.\n\nSigned-off-by: Ada <a@b.c>"
    undone = revert(repo, tried, f'Revert "Cache totals (#7)"\n\n{body}')
    (memory,) = repo.json("mine")["proposed"]
    claim = f'Tried "Cache totals (#7)" and reverted it in {undone[:8]}: Totals went stale.'
    assert (memory["claim"], memory["kind"]) == (claim, "FAILED_APPROACH")
    assert (memory["source"], memory["paths"]) == ("mine:revert", ["src/money.py"])
    assert [piece["payload"] for piece in memory["evidence"]] == [tried, undone]
    assert repo.dim("mine").out == "Proposed 0 failed approaches; 1 seen before.\n"
    repo.dim("review", "approve", "all")
    assert repo.standing()[0] == "VERIFIED"


@pytest.mark.parametrize("body", ["Reverts acme/shop#7", f"This reverts commit {'a' * 40}."])
def test_a_squashed_revert_is_matched_by_subject(repo, tried, body):
    undone = revert(repo, tried, f'Revert "Cache totals" (#8)\n\n{body}')
    (memory,) = repo.json("mine")["proposed"]
    assert memory["claim"] == f'Tried "Cache totals" and reverted it in {undone[:8]}.'
    assert [piece["payload"] for piece in memory["evidence"]] == [tried, undone]


def test_a_change_that_landed_again_did_not_fail(repo, tried):
    repo.sh("git revert --no-edit HEAD; git revert --no-edit HEAD")
    assert repo.json("mine") == {"schema": 1, "proposed": [], "known": 0, "relanded": 1}
    repo.sh("git revert --no-edit HEAD")
    (memory,) = repo.json("mine")["proposed"]
    assert memory["claim"].startswith('Tried "Cache totals (#7)"')


def test_a_history_without_reverts(repo):
    repo.commit(message="Revert to the default port when none is set")
    assert repo.dim("mine").out == "No reverts in this history.\n"


@pytest.mark.parametrize(
    ("added", "scope"), [("src/cache/lru.py", "src"), ("cache/lru.py", "cache/lru.py")]
)
def test_a_revert_whose_files_are_gone_still_has_a_scope(repo, added, scope):
    repo.commit({added: CACHED}, "Cache totals")
    repo.sh("git revert --no-edit HEAD")
    assert repo.json("mine")["proposed"][0]["paths"] == [scope]
