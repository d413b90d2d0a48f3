"""What a sentence or a title says of the thing that it names, which here is `x`."""

import pytest

from dimag.instructions import wording


@pytest.mark.parametrize(
    "sentence",
    [
        "`x` was removed.",
        "There is no `x` here.",
        "Do not recreate `x`.",
        "`x` moved to `y`.",
        "`y` replaces `x`.",
        "We migrated from `x`.",
        "`x`: the first parser, now deprecated.",
        "`x` is planned.",
        "Refunds will live in `x`.",
        "TODO: write `x`.",
        "Pick a short name, e.g. `x`.",
        "Pick a name (such as `x`) and keep it.",
        "`x` is just an example.",
        "Ein kurzer Name, z. B. `x`.",
        "例えば `x` を使う。",
    ],
)
def test_it_is_set_aside(sentence):
    assert wording.is_aside(sentence, sentence.index("`x`"))


@pytest.mark.parametrize(
    "sentence",
    [
        "Sums are in `x`.",
        "`y` moved to `x`.",
        "`y` is deprecated; use `x`.",
        "`x` replaces `y`.",
        "`x` (formerly `y`) has the sums.",
        "`x`: lists the notes that were deleted.",
        "`x` has the helpers, e.g. `y`.",
        "Helpers (e.g. `y`) are in `x`.",
        "The todo list is in `x`.",
    ],
)
def test_it_is_asserted(sentence):
    assert not wording.is_aside(sentence, sentence.index("`x`"))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Never import `x`.", True),
        ("Don't use `x`.", True),
        ("Use `y` instead of `x`.", True),
        ("Prefer `y` over `x`.", True),
        ("❌ `x`", True),
        ("Use `x`, not `y`.", False),
        ("Never import `y`; call `x`.", False),
        ("Do not use `y`, use `x`.", False),
        ("Sums (not totals) are in `x`.", False),
        ("Notes are in `x`.", False),
    ],
)
def test_negation(sentence, expected):
    assert wording.is_negated(sentence, sentence.index("`x`")) is expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Create `x` first.", True),
        ("The report is written to `x`.", True),
        ("Read `x` if it exists.", True),
        ("Addresses are in `x`.", False),
    ],
)
def test_what_may_not_be_there_yet(sentence, expected):
    assert wording.is_about_making(sentence) is expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Removed features", True),
        ("Roadmap", True),
        ("To do", True),
        ("Example", True),
        ("Before:", True),
        ("Name it for its job, e.g.", True),
        ("Layout", False),
        ("Before you commit", False),
        ("History of a cart", False),
        ("`examples/`", False),
        ("Runnable examples are in `demo/`", False),
    ],
)
def test_a_title_that_sets_aside(title, expected):
    assert wording.sets_aside(title) is expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Don'ts", True), ("Anti-patterns", True), ("What to avoid", True), ("Badges", False)],
)
def test_a_title_that_bans(title, expected):
    assert wording.bans(title) is expected
