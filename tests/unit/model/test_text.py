"""Other people's text."""

from hypothesis import given
from hypothesis import strategies as st
from support.strategies import many

from dimag.model.text import visible
from dimag.model.words import query_words


@many
@given(st.text())
def test_any_text_can_be_shown_and_searched_for(text):
    assert visible(text).isprintable()
    assert all(word and '"' not in word for word in query_words(text))
