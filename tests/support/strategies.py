"""What the property tests share."""

from hypothesis import settings
from hypothesis import strategies as st

many = settings(max_examples=400)


def soup(tokens):
    return st.lists(st.sampled_from(tokens), max_size=25).map("".join)
