"""Text as people save it."""

from hypothesis import given
from hypothesis import strategies as st

from dimag.model import decoding


@given(st.text(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_every_encoding_gives_the_same_text(text, encoding):
    text = "# " + text
    assert decoding.decode(text.encode(encoding), "f") == decoding.decode(text.encode(), "f")
