"""Globs."""

from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.strategies import many, soup

from dimag.model.paths import join_globs, matcher, may_match_below, split_globs


@many
@given(soup([*"ab*?/", "[ab]", "[!a]"]), st.text("ab", min_size=1, max_size=4))
def test_globs_agree_with_fnmatch_within_one_name(glob, name):
    if "/" not in glob and glob:
        assert matcher(glob)(name) is fnmatchcase(name, glob)
        assert matcher(f"**/{glob}")(f"x/y/{name}/below") >= fnmatchcase(name, glob)


@many
@given(st.lists(st.text('ab "*!é', min_size=1).filter(lambda glob: glob != "!"), max_size=4))
def test_lists_of_globs_round_trip(globs):
    assert split_globs(join_globs(globs)) == globs


@pytest.mark.parametrize(
    ("glob", "folder", "may"),
    [
        ("src/**/*.py", "src/api/new", True),
        ("src/*/views.py", "src/api", True),
        ("src/*.py", "src/api", False),
        ("{src,lib}/**", "lib/new", True),
        ("src/**/*.py", "docs", False),
    ],
)
def test_what_a_new_folder_could_hold(glob, folder, may):
    assert may_match_below(glob, folder) is may
