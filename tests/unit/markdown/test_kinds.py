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
