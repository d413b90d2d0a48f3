from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from dimag.model.violations import Mark, from_data, new_among, to_data

marks = st.lists(
    st.builds(
        Mark,
        st.sampled_from("abc"),
        st.sampled_from(["", "x", "y"]),
        st.sampled_from("12"),
        st.just(""),
        st.just(0),
    ),
    max_size=8,
)


def kinds(found):
    return Counter(it.content or it.path for it in found)


@given(marks, marks)
def test_just_the_excess_of_each_kind_is_new(now, known):
    assert kinds(now[at] for at in new_among(now, known)) == kinds(now) - kinds(known)


@given(marks)
def test_marks_survive_being_stored(known):
    assert from_data(to_data(known)) == sorted(known)


def test_of_twins_the_one_in_other_company_is_new():
    old = Mark("a", "x", "1")
    assert new_among([old._replace(company="2"), old], [old]) == [0]
    assert new_among([old._replace(path="b"), old._replace(company="2")], [old]) == [0]
