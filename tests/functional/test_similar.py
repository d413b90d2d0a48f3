"""Near-duplicates and possible contradictions."""

from contextlib import closing

import pytest

from dimag.git.repository import Repository
from dimag.recall.similar import similar
from dimag.session import Session

DUPLICATE, CONTRADICTION, NEITHER = (["Old"], []), ([], ["Old"]), ([], [])


def found(repo, memory_id):
    with closing(Session(Repository(repo.path), print)) as session:
        lists = similar(session, session.index.find(memory_id))
    return tuple([memory.short_id for memory in memories] for memories in lists)


def relation(repo, old, new):
    return tuple(["Old" if it == old else it for it in ids] for ids in found(repo, new))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Prices are stored as whole cents", "We store every price in whole cents.", DUPLICATE),
        ("Payments are retried three times", "Retry a payment 3 times", DUPLICATE),
        ("Never push to main", "Don't push to main", DUPLICATE),
        ("Use pnpm for the frontend; never npm", "Use pnpm for the frontend", DUPLICATE),
        ("A seat hold lasts 10 minutes", "Seat holds last 15 minutes", CONTRADICTION),
        ("Build with Go 1.23", "Build with Go 1.25", CONTRADICTION),
        ("Prices are cents", "Prices are floats", CONTRADICTION),
        ("Email goes through Postmark first", "Email goes through Mailgun first", CONTRADICTION),
        ("Call `total` to add prices", "Call `sum_cents` to add prices", CONTRADICTION),
        ("Always squash pull requests", "Never squash pull requests", CONTRADICTION),
        ("Use pnpm, not npm", "Use npm, not pnpm", CONTRADICTION),
        ("Caching is enabled in tests", "Caching is disabled in tests", CONTRADICTION),
        ("Migrate before the deploy", "Migrate after the deploy", CONTRADICTION),
        ("Never log passwords", "Never log tokens", NEITHER),
        ("Indent Python with spaces", "Never indent Python with tabs", NEITHER),
        ("Access tokens expire in 15 minutes", "Refresh tokens expire in 60 minutes", NEITHER),
        ("Prices are cents", "Prices come from the catalogue service", NEITHER),
        ("!!!", "???", NEITHER),
    ],
)
def test_by_wording(repo, old, new, expected):
    assert relation(repo, repo.remember(old), repo.remember(new)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("ABSENT:src :: float", "ABSENT:src :: float", DUPLICATE),
        ("ABSENT:src :: float", "CONTAINS:src/money.py :: float", CONTRADICTION),
        ("CONTAINS:src :: float", "ABSENT:src :: float", CONTRADICTION),
        ("ABSENT:src !src/store.py :: sqlite3", "CONTAINS:src/store.py :: sqlite3", NEITHER),
        ("ABSENT:src/money.py :: sqlite3", "CONTAINS:src :: sqlite3", NEITHER),
        ("VALUE:app.json::port == 80", "VALUE:app.json::port == 81", CONTRADICTION),
        ("CONTAINS:src :: a == 1", "CONTAINS:src :: a == 2", NEITHER),
        ("HUMAN_ATTESTED:Agreed", "HUMAN_ATTESTED:Agreed", NEITHER),
    ],
)
def test_by_evidence(repo, old, new, expected):
    repo.commit({"app.json": '{"port": 80}'})
    ids = repo.remember("One thing", old), repo.remember("Something quite different", new)
    assert relation(repo, *ids) == expected


def test_the_level_of_a_guardrail_is_its_polarity(repo):
    ban = repo.remember("Push to main", options=["-g", "never"])
    same, opposite = repo.remember("Never push to main"), repo.remember("Always push to main")
    assert found(repo, ban) == ([same], [opposite])


def test_separate_folders_may_differ(repo):
    old = repo.remember("The timeout is 5 seconds", options=["-p", "README.md"])
    new = repo.remember("The timeout is 9 seconds", options=["-p", "src"])
    assert relation(repo, old, new) == NEITHER


def test_at_most_three_and_none_that_is_gone(repo):
    repo.dim("forget", repo.remember("The port is 1"))
    repo.dim("refute", repo.remember("The port is 2"))
    new = repo.remember("The port is 80")
    assert found(repo, new) == NEITHER
    others = {repo.remember(f"The port is {n}") for n in range(3, 8)}
    assert len(others.intersection(found(repo, new)[1])) == len(found(repo, new)[1]) == 3
