"""Text as people save it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dimag.model import decoding


@given(st.text(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_every_encoding_gives_the_same_text(text, encoding):
    text = "# " + text
    assert decoding.text_of(text.encode(encoding), "f") == decoding.text_of(text.encode(), "f")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252"])
def test_without_a_mark(encoding):
    text = "# Größe: 5 €\r\n"
    assert decoding.text_of(text.encode(encoding), "f") == "# Größe: 5 €\n"


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32-be"])
def test_with_a_big_endian_mark(encoding):
    assert decoding.text_of("\ufeff密码".encode(encoding), "f") == "密码"


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_nothing_but_a_mark(content):
    assert decoding.text_of(content, "f") == ""
