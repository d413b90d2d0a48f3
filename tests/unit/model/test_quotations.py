"""What a claim quotes."""

import pytest

from dimag.model.quotations import left_of_path, outdated_quotation, with_path_renamed


@pytest.mark.parametrize(
    ("claim", "old", "new", "wanted"),
    [
        ("Read `docs/a.md` first", "docs/a.md", "docs/b.md", "Read `docs/b.md` first"),
        ("See ./docs/a.md.", "docs/a.md", "b.md", "See ./b.md."),
        ("See a.md, not data.md", "docs/a.md", "docs/b.md", "See b.md, not data.md"),
        ("See x/docs/a.md or a.mdx", "docs/a.md", "docs/b.md", "See x/docs/a.md or a.mdx"),
        ("`lib` and lib/x are a lib", "lib", "core", "`core` and core/x are a lib"),
        ("See a.md", "a.md", "docs/a.md", "See docs/a.md"),
        ("See `app/[id]/{a}.ts`", "app/[id]/{a}.ts", "b.ts", "See `b.ts`"),
    ],
)
def test_a_path_is_renamed_where_it_is_spelled(claim, old, new, wanted):
    assert with_path_renamed(claim, old, new) == wanted


@pytest.mark.parametrize(
    ("claim", "left"),
    [("Import shop.money", "money"), ("All in money is", "money"), ("Moneyed", None)],
)
def test_other_spellings_of_a_path_are_noticed(claim, left):
    assert left_of_path(claim, "shop/money.py", "shop/cents.py") == left


@pytest.mark.parametrize(
    ("claim", "before", "after", "quoted"),
    [
        ("It tries 3 times", "TRIES = 3", "TRIES = 5", "3"),
        ("It tries three times", "TRIES = 3", "TRIES = 5", "3"),
        ("It waits 30s", "WAIT = 30.0", "WAIT = 60.0", "30.0"),
        ("At most 10,000", "N = 10_000", "N = 20_000", "10_000"),
        ("We use Go 1.24", "go 1.24.7", "go 1.25.0", "1.24.7"),
        ("We use Go 1.24", "go 1.24.7", "go 1.24.8", None),
        ("It runs in us-east-1", "region: us-east-1", "region: eu-west-2", "us-east-1"),
        ("It runs on Node 20", 'image = "node:20"', 'image = "node:22"', "20"),
        ("Call `total` first", "total(x)", "add(x)", "total"),
        ("The total is in cents", "total = 1 + x", "result = x + 1", None),
        ("It tries 3 times", "TRIES = 3\nWAIT = 1", "TRIES = 3\nWAIT = 2", None),
        ("Offset is -1", "OFFSET = -1", "OFFSET = 1", "-1"),
        ("It splits on `,`", 'SEP = ","', 'SEP = ";"', ","),
        ("Tries 3, waits 5", "TRIES = 3\nWAIT = 5", "TRIES = 5\nWAIT = 3", "3"),
        ("It tries 3 times", None, "TRIES = 5", "3"),
        ("It tries 5 times", None, "TRIES = 5", None),
    ],
)
def test_a_value_that_changed_under_a_claim(claim, before, after, quoted):
    assert outdated_quotation(claim, before, after) == quoted
