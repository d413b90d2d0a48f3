"""Seeded properties of record files."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st
from support.strategies import many, soup

from dimag.importers import record_files
from dimag.model.errors import FormatError


@given(
    st.lists(st.fixed_dictionaries({"claim": st.text()}), min_size=1),
    st.sampled_from(record_files.FORMATS),
)
def test_record_files_round_trip_with_their_lines(records, file_format):
    text = record_files.write(records, file_format)
    found = record_files.read(text, f"file.{file_format}")
    assert [record for _, record in found] == records
    assert all(text.split("\n")[line - 1].lstrip()[0] in "-{" for line, _ in found)


@many
@given(
    soup([*'[]{}:,"a1 \n', '"memories"', '"claim"', "null"]),
    st.sampled_from(["a.json", "a.yaml", "a"]),
)
def test_record_files_give_lines_or_a_format_error(text, name):
    with suppress(FormatError):
        assert all(1 <= line <= text.count("\n") + 1 for line, _ in record_files.read(text, name))
