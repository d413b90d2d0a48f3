"""Status, confidence, output and exit codes."""

import pytest
from support.world import Repo

CENTS = "STATIC_CHECK:! grep -n float src/money.py"
BROKEN = {"src/money.py": "price = float(1)\n"}
MENDED = {"src/money.py": "price = 1\n"}


def test_transcript(repo, days_pass):
    repo.remember("Retries use full jitter")
    days_pass(2)
    cents = repo.remember("Prices are whole cents", CENTS)
    repo.dim("verify")
    days_pass(1)
    repo.remember("Only store.py opens the database", "STATIC_CHECK:test -f src/store.py")
    days_pass(0.001)
    repo.dim("refute", repo.remember("Uploads go through the queue", "STATIC_CHECK:false"))
    days_pass(0.001)
    repo.remember("The tests pass", "TEST_RESULT:true", "TICKET_REF:SHOP-1")
    repo.commit(BROKEN)
    assert repo.dim("verify", code=2).text.splitlines() == [
        "? [UNVERIFIED]            conf 0.48→0.48 (decayed)  Retries use full jitter",
        "~ [VERIFIED → STALE]      conf 0.80→0.20  Prices are whole cents",
        "    STATIC_CHECK: FAIL (command exited 1)",
        "      $ ! grep -n float src/money.py",
        "      │ 1:price = float(1)",
        f"    Next: `dim why {cents}`",
        "✓ [UNVERIFIED → VERIFIED] conf 0.70→0.80  Only store.py opens the database",
        "✗ [REFUTED]               conf 0.70→0.70  Uploads go through the queue",
        "? [UNVERIFIED]            conf 0.70→0.70  The tests pass",
        "    TEST_RESULT: SKIPPED (deep tier; run it with `dim verify --deep`)",
        "    TICKET_REF: SKIPPED (a reference; never judged)",
        "5 memories: 1 verified, 2 unverified, 1 stale, 1 refuted. "
        "1 piece of evidence could not be checked: 1 deep.",
    ]


def test_json(repo):
    memory_id = repo.remember("Cents", CENTS)
    report = repo.json("verify")
    assert report["memories"][0].pop("id").startswith(memory_id)
    assert report.pop("summary")["verified"] == 1
    piece = {"type": "STATIC_CHECK", "payload": CENTS.partition(":")[2], "label": None}
    piece["allowed"] = 0
    outcome = {"result": "PASS", "detail": "command exited 0", "cached": False, "findings": []}
    assert report == {
        "schema": 1,
        "head": repo.sh("git rev-parse HEAD"),
        "memories": [
            {
                "claim": "Cents",
                "before": "UNVERIFIED",
                "status": "VERIFIED",
                "cause": None,
                "label": "VERIFIED",
                "applies": True,
                "basis": "claim",
                "place": None,
                "reason": None,
                "branch": None,
                "remarks": [],
                "confidence_before": 0.7,
                "confidence": 0.8,
                "decayed": False,
                "evidence": [piece | outcome],
            }
        ],
    }


def test_quiet_prints_only_changes_and_stale_always_exits_2(repo):
    repo.remember("Cents", CENTS)
    assert "UNVERIFIED → VERIFIED" in repo.dim("verify", "-q").out
    assert repo.dim("verify", "-q").text == ""
    repo.commit(BROKEN)
    assert "VERIFIED → STALE" in repo.dim("verify", "-q", code=2).out
    assert repo.dim("verify", "-q", code=2).text == ""


def test_strict_counts_only_the_tier_and_stale_wins(repo):
    repo.remember("Deep", "TEST_RESULT:no-such-program", "TICKET_REF:X-1")
    repo.dim("verify", "--strict")
    repo.dim("verify", "--deep")
    repo.dim("verify", "--strict", "--deep", code=3)
    other = repo.remember("False", "STATIC_CHECK:false")
    repo.dim("verify", "--strict", "--deep", code=2)
    repo.dim("verify", "-i", repo.remember("True", "STATIC_CHECK:true"))
    repo.dim("verify", "-i", other, code=2)


def test_confidence_rises_once_for_each_commit(repo):
    repo.remember("Cents", CENTS)
    seen = []
    for _ in range(4):
        seen += [repo.standing()[1], repo.standing()[1]]
        repo.commit()
    assert seen == [0.8, 0.8, 0.9, 0.9, 0.95, 0.95, 0.95, 0.95]


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ([], ("UNVERIFIED", 0.43)),
        ([CENTS], ("VERIFIED", 0.8)),
        (["STATIC_CHECK:no-such-program"], ("UNVERIFIED", 0.6)),
        (["HUMAN_ATTESTED:I looked"], ("VERIFIED", 0.43)),
        (["TICKET_REF:X-1"], ("UNVERIFIED", 0.6)),
    ],
)
def test_three_runs_ten_days_on_agree(repo, days_pass, evidence, expected):
    repo.remember("Claim", *evidence)
    days_pass(10)
    assert [repo.standing() for _ in range(3)] == [expected] * 3


def test_decay_runs_from_the_last_confirmation_to_a_floor(repo, days_pass):
    repo.write({"tool": "#!/bin/sh\n"})
    repo.remember("Claim", "STATIC_CHECK:./tool")
    repo.standing()
    days_pass(100)
    assert repo.standing() == ("VERIFIED", 0.8)
    repo.write({"tool": None})
    days_pass(45)
    assert repo.standing() == ("UNVERIFIED", 0.4)
    days_pass(1000)
    assert repo.standing() == ("UNVERIFIED", 0.05)


def test_an_attestation_ages_until_it_is_renewed(repo, days_pass):
    memory = repo.remember("Claim", "HUMAN_ATTESTED:I looked")
    assert repo.statuses() == {"Claim": "VERIFIED"}
    repo.standing()
    days_pass(28.5)
    assert "[VERIFIED → UNVERIFIED] conf 0.70→0.17 (decayed)" in repo.dim("verify", "-q").out
    repo.dim("update", memory, "-e", "HUMAN_ATTESTED:I looked")
    assert repo.standing() == ("VERIFIED", 0.7)


def test_a_pinned_memory_keeps_its_confidence_but_can_go_stale(repo, days_pass):
    memory = repo.remember("Claim", options=["--pin"])
    days_pass(90)
    assert repo.standing() == ("UNVERIFIED", 0.5)
    repo.dim("update", memory, "-e", "STATIC_CHECK:false")
    assert repo.standing() == ("STALE", 0.2)


def test_a_visit_to_a_failing_branch_leaves_no_trace(repo):
    repo.remember("Cents", CENTS)
    before = repo.standing()
    repo.sh("git switch -qc floats")
    repo.commit(BROKEN)
    assert repo.standing() == ("STALE", 0.2)
    assert [item["source"] for item in repo.queue()] == ["verify:stale"]
    repo.sh("git switch -q main")
    assert repo.standing() == before
    assert repo.queue() == []


def test_a_deep_failure_outlasts_cheap_passes_and_the_cache(repo):
    repo.remember("Cents", "STATIC_CHECK:true", "TEST_RESULT:! grep -q float src/money.py")
    repo.commit(BROKEN)
    assert repo.standing("--deep")[0] == "STALE"
    repo.commit(MENDED)
    assert repo.standing()[0] == "STALE"
    repo.sh("rm .git/dimag/*.sqlite")
    assert repo.statuses() == {"Cents": "STALE"}
    assert "it failed at" in repo.dim("verify", code=2).out
    assert repo.standing("--deep")[0] == "VERIFIED"


def test_a_deep_failure_on_another_branch_only_casts_doubt(repo):
    repo.remember("Cents", "STATIC_CHECK:true", "TEST_RESULT:! grep -q float src/money.py")
    repo.sh("git switch -qc floats")
    repo.commit(BROKEN)
    repo.standing("--deep")
    repo.sh("git switch -q main")
    assert "STALE → UNVERIFIED" in repo.dim("verify", "-q").out
    repo.sh("git merge -q floats")
    assert repo.standing()[0] == "STALE"


def test_a_deep_pass_stands_through_cheap_runs_while_it_decays(repo, days_pass):
    repo.remember("Tests", "TEST_RESULT:true")
    assert repo.standing("--deep") == ("VERIFIED", 0.8)
    days_pass(45)
    assert repo.standing() == ("VERIFIED", 0.4)
    days_pass(45)
    assert repo.standing() == ("UNVERIFIED", 0.2)


def test_unknown_does_not_erase_a_failure(repo):
    repo.remember("Cents", CENTS)
    repo.commit(BROKEN)
    repo.standing()
    repo.commit({"src/money.py": None})
    assert repo.result() == "UNKNOWN"
    assert repo.statuses() == {"Cents": "STALE"}


def test_a_changed_claim_starts_again_and_a_pin_does_not(repo):
    memory = repo.remember("Cents", CENTS)
    repo.standing()
    repo.dim("pin", memory)
    assert repo.json("show", memory)["confidence"] == 0.8
    repo.dim("update", memory, "-c", "Whole cents")
    shown = repo.json("show", memory)
    assert (shown["status"], shown["confidence"]) == ("UNVERIFIED", 0.7)


def test_refuted_evidence_is_not_run_and_keeps_its_confidence(repo, days_pass):
    memory = repo.remember("Claim", "STATIC_CHECK:echo >> ran; false")
    repo.standing()
    repo.dim("refute", memory)
    days_pass(200)
    assert repo.standing() == ("REFUTED", 0.2)
    assert (repo / "ran").read_text() == "\n"
    repo.dim("verify")


def test_a_linked_worktree_shares_memories_and_approvals_but_not_verdicts(repo):
    repo.remember("Cents", CENTS)
    repo.sh("git worktree add -q ../linked -b floats")
    linked = Repo(repo.path.parent / "linked")
    linked.commit(BROKEN)
    assert repo.standing()[0] == "VERIFIED"
    assert linked.standing()[0] == "STALE"
    assert repo.statuses() == {"Cents": "VERIFIED"}


def test_history_records_news_and_nothing_else(repo):
    def commits():
        return int(repo.sh("git rev-list --count refs/dimag/history"))

    repo.remember("Cents", CENTS)
    repo.standing()
    repo.commit()
    repo.standing()
    repo.write(BROKEN)
    repo.standing()
    assert commits() == 1
    repo.sh("git switch -qc floats")
    repo.commit()
    for branch in ("floats", "main", "floats", "main"):
        repo.sh(f"git switch -q {branch}")
        repo.standing()
    assert commits() == 2
    note = repo.sh("git -c notes.displayRef=refs/dimag/history log -1 floats")
    assert "result: FAIL" in note
    assert "price" not in note
