"""The status function: examples, and seeded properties over histories that branch and merge."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.strategies import many

from dimag.model import schema
from dimag.model.check_state import CheckState, on_this_code
from dimag.model.document import Document
from dimag.model.evidence import Evidence, Finding, Outcome, Result, Skip
from dimag.model.lifecycle import Run, advance, assess
from dimag.model.memory import Refutation
from dimag.model.values import DAY
from dimag.store import rows

CHEAP, DEEP = Evidence("PATH_EXISTS", "a"), Evidence("TEST_RESULT", "t")
WORD = Evidence("HUMAN_ATTESTED", "so")
OUTCOMES = {
    "PASS": Outcome(Result.PASS, "fine"),
    "FAIL": Outcome(Result.FAIL, "broken", findings=(Finding("a", 1, "text"),)),
    "UNKNOWN": Outcome(Result.UNKNOWN, "no telling"),
    "LATE": Outcome.skipped(Skip.BUDGET, "no time"),
}
# Each commit is named by the letters of its history: "abc" descends from "a", "ab" and "ac".
COMMITS = ["a", "ab", "ac", "abd", "abc"]


class At:
    def __init__(self, head):
        self.head = head

    def includes(self, verdict):
        return not verdict.commit or self.is_ancestor(verdict.commit, self.head)

    def may_include(self, verdict):
        return False

    def is_ancestor(self, older, newer):
        return set(older) <= set(newer)


class Story:
    def __init__(self, *evidence, **changes):
        values = {"claim": "C", **schema.evidence_values(evidence)}
        self.memory = replace(schema.to_memory(Document.create("0123abcd", values)), **changes)
        self.state = CheckState(self.memory.revision)

    def run(self, head, cheap="PASS", deep=None, day=0):
        outcomes = {CHEAP.digest: OUTCOMES[cheap], DEEP.digest: OUTCOMES[deep or "LATE"]}
        here = on_this_code(self.memory, self.state, At(head))
        run = Run(head, 1 + day * DAY, deep=bool(deep))
        self.state, told = advance(self.memory, here, outcomes, run)
        return told[:2]

    def read(self, head, day=0):
        here = on_this_code(self.memory, self.state, At(head))
        return assess(self.memory, here, 1 + day * DAY)[:2]


def test_confidence_grows_once_for_each_commit_and_comes_back_after_a_failure():
    story = Story(CHEAP)
    assert story.read("a") == ("UNVERIFIED", 0.7)
    assert [story.run(head)[1] for head in ("a", "a", "ab", "abd", "abc")] == [
        *(0.8, 0.8, 0.9, 0.95, 0.95)
    ]
    assert story.run("abc", "FAIL") == story.run("abc", "UNKNOWN") == ("STALE", 0.2)
    assert story.run("abc") == ("VERIFIED", 0.95)


@pytest.mark.parametrize("evidence", [[CHEAP], [DEEP], [CHEAP, DEEP]])
def test_a_pass_decays_for_a_reader_too(evidence):
    story = Story(*evidence)
    story.run("a", deep="PASS")
    assert story.read("a", day=45) == ("VERIFIED", 0.4)
    assert story.read("a", day=400) == ("UNVERIFIED", 0.05)


def test_a_pinned_pass_does_not_decay():
    story = Story(DEEP, pinned=True)
    story.run("a", deep="PASS")
    assert story.read("a", day=400) == ("VERIFIED", 0.8)


def test_a_persons_word_ages_sooner():
    assert [Story(WORD).read("a", day) for day in (0, 13, 15)] == [
        *(("VERIFIED", 0.7), ("VERIFIED", 0.37), ("UNVERIFIED", 0.33))
    ]


def test_a_refuted_memory_keeps_the_confidence_that_it_had():
    story = Story(CHEAP, refuted=Refutation(None, None, 45 * DAY))
    assert story.read("a", day=400) == ("REFUTED", 0.35)


@pytest.mark.parametrize("order", [1, -1])
def test_a_fix_counts_where_it_is_and_nowhere_else_whichever_ran_first(order):
    story = Story(DEEP)
    for head, result in [("a", "FAIL"), ("ab", "PASS")][::order]:
        story.run(head, deep=result)
    assert [story.read(head)[0] for head in COMMITS] == [
        *("STALE", "VERIFIED", "STALE", "VERIFIED", "VERIFIED")
    ]


def test_a_pass_beside_a_failure_does_not_mend_it():
    story = Story(DEEP)
    story.run("ab", deep="FAIL")
    story.run("ac", deep="PASS")
    assert story.read("abc")[0] == "STALE"


def test_a_pass_on_other_code_neither_verifies_nor_renews():
    story = Story(DEEP)
    story.run("ab", deep="PASS")
    assert story.read("ac")[0] == "UNVERIFIED"
    story.run("ac", deep="PASS", day=400)
    assert story.read("ab", day=400) == ("UNVERIFIED", 0.05)


RESULTS = st.sampled_from(list(OUTCOMES))
RUNS = st.tuples(st.sampled_from(COMMITS), RESULTS, st.none() | RESULTS, st.integers(0, 500))
EVIDENCE = st.lists(st.sampled_from([CHEAP, DEEP, WORD]), unique_by=str)


def told(evidence, runs):
    story = Story(*evidence)
    for run in runs:
        story.run(*run)
    return story


@many
@given(EVIDENCE, st.lists(RUNS), st.sampled_from(COMMITS))
def test_a_verdict_rests_on_a_run_in_this_history(evidence, runs, head):
    status, confidence = told(evidence, runs).read(head)
    here = [run for run in runs if At(head).is_ancestor(run[0], head)]
    seen = {run[1] for run in here if CHEAP in evidence}
    seen |= {run[2] for run in here if DEEP in evidence}
    assert status != "STALE" or ("FAIL" in seen and confidence <= 0.2)
    assert status != "VERIFIED" or "PASS" in seen or evidence == [WORD]
    assert 0.05 <= confidence <= 0.95


@many
@given(st.lists(RUNS), st.sampled_from(COMMITS), st.sampled_from(["PASS", "FAIL"]), st.lists(RUNS))
def test_runs_on_other_commits_never_change_a_commits_deep_verdict(before, head, result, after):
    elsewhere = [run for run in after if run[0] != head and run[2] != "UNKNOWN"]
    story = told([DEEP], [*before, (head, "PASS", result, 0), *elsewhere])
    assert story.read(head)[0] == {"PASS": "VERIFIED", "FAIL": "STALE"}[result]


@many
@given(EVIDENCE, st.lists(RUNS), RUNS)
def test_a_reader_is_told_what_the_run_said_and_a_repeat_changes_nothing(evidence, runs, last):
    story = told(evidence, runs)
    said = story.run(*last)
    assert story.read(last[0], last[3]) == said == story.run(*last)
    assert rows.to_state(rows.of_state(story.state)) == story.state


@many
@given(EVIDENCE, st.lists(RUNS), st.integers(0, 999), st.integers(0, 999))
def test_time_alone_never_helps(evidence, runs, day, more):
    story = told(evidence, runs)
    (status, confidence), (later, left) = story.read("abc", day), story.read("abc", day + more)
    assert left <= confidence
    assert later == status or (status, later) == ("VERIFIED", "UNVERIFIED")
