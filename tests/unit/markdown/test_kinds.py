"""A rule's kind, by its wording."""

import pytest

from dimag.markdown import kinds


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("Use `total()` for sums. Don't add floats.", None),
        ("Keep things simple; do not overcomplicate.", None),
        ("Use tabs, never spaces", None),
        ("Use tabs and NEVER spaces", None),
        ("Use cents (never floats)", None),
        ("Fail fast: don't swallow errors", None),
        ("Be brief — do not ramble", None),
        ("Prices are cents, so you must not divide them", None),
        ("Floats drift. Always use cents.", None),
        ("Use the standard library; ask before adding a package.", None),
        ("Always use cents. Never use floats.", "always"),
        ("Never force-push, and ask before merging.", "never"),
        ("Do not add floats; always use cents.", "never"),
        ("You must not commit secrets.", "never"),
        ("You MUST NEVER commit secrets.", "never"),
        ("You must note each change.", "always"),
        ("You must notify the owner.", "always"),
        ("You must nevertheless test it.", "always"),
        ("IMPORTANT: never log tokens", "never"),
        ("`src/gen`: do not edit", "never"),
        ("When testing, don't mock git.", "never"),
        ("Additionally, always read the guide.", "always"),
        ("Keys, tokens and passwords must not be logged.", "never"),
        ("Do not commit, push or merge without asking.", "ask-first"),
    ],
)
def test_the_leading_clause_gives_the_level(text, level):
    assert kinds.level_of(text) == level


@pytest.mark.parametrize(
    "text",
    [
        "Force-pushing to your own branch is not forbidden.",
        "Rebasing isn't strictly prohibited.",
        "Squashing is no longer forbidden.",
        "Nothing is forbidden in the sandbox.",
        "Globals were forbidden in the first version.",
        "The API returns 403 Forbidden for guests.",
        "Forbidden imports are listed in `setup.cfg`.",
        "The handler answers 403 when the user is not allowed.",
        'The server says "do not retry" on a conflict.',
        "Is force-pushing forbidden?",
        "If you don't know the owner, look in CODEOWNERS.",
        "You do not have to run the slow tests.",
        "You don't always need a migration.",
        "Don't be afraid to delete code.",
        "No need to ask before running tests.",
        "Small fixes do not require approval.",
        "You may push to your branch without asking.",
        "Always returns a list.",
        "The cache NEVER expires.",
        "Deploys no longer require approval.",
        "Don't be shy about refactoring.",
        "Old rule: never force-push.",
        "Myth: always use floats.",
        "Do Not Disturb mode mutes alerts.",
    ],
)
def test_wording_that_only_sounds_like_an_order(text):
    assert kinds.level_of(text) is None


@pytest.mark.parametrize(
    ("above", "text", "level"),
    [
        ("Git", "Force-pushing is strictly forbidden.", "never"),
        ("Git", "You are not allowed to force-push.", "never"),
        ("Git", "If you don't know the owner, never guess.", "never"),
        ("Git", "Never embed keys, even if they are not secret.", "never"),
        ("Git", "Always pass `--ff-only`.", "always"),
        ("Forbidden patterns", "Global state", "never"),
        ("Never", "Push without asking", "ask-first"),
        ("Never", "Rebasing your own branch is fine", None),
        ("What is not forbidden", "Global state", None),
        ("Why we never use floats", "They drift", None),
    ],
)
def test_a_guardrail_needs_sure_wording(above, text, level):
    assert kinds.classify(text, [above], is_command=False, is_about_code=False)[1] == level
