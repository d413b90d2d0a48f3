"""Putting the block into a file."""

from hypothesis import given
from hypothesis import strategies as st

from dimag.model.context_block import BEGIN, END
from dimag.recall.context_file import _splice


@given(
    st.lists(st.sampled_from(["text", "```", "~~~", "\n", "\r\n", " ", "<!-- x -->"])).map("".join)
)
def test_splicing_keeps_the_text_and_settles(text):
    once = _splice(text, [BEGIN, "- one", END], "file")
    assert once.startswith(text)
    assert (
        _splice(_splice(once, [BEGIN, "- two", END], "file"), [BEGIN, "- one", END], "file") == once
    )
