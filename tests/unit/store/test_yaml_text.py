"""Seeded properties of reading stored YAML and documents."""

import json
from contextlib import suppress

import yaml
from hypothesis import given
from hypothesis import strategies as st
from support.strategies import many, soup

from dimag.model import schema
from dimag.model.errors import FormatError
from dimag.store import document_store, yaml_text

SCALARS = st.none() | st.booleans() | st.integers(-(10**18), 10**18) | st.text()
DATA = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3)
    ),
    max_leaves=8,
)


@many
@given(DATA)
def test_our_yaml_reader_agrees_with_pyyaml(data):
    text = yaml_text.dump(data)
    assert yaml_text.load(text) == yaml.safe_load(text) == data


@many
@given(st.binary() | soup([*"[]{}:,-?&*!|>'\"#a1 \n", "---\n", ": ", "- "]))
def test_our_yaml_reader_gives_plain_data_or_a_format_error(text):
    with suppress(FormatError):
        loaded = yaml_text.load(text)
        assert json.loads(json.dumps(loaded)) == loaded


KEYS = (
    "claim kind level scope evidence pinned refuted created edits id value at replaces type payload"
)
SHAPED = st.recursive(
    SCALARS | st.sampled_from(["2026-01-01", "GOTCHA", "never"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3)
    ),
    max_leaves=6,
)


@many
@given(st.dictionaries(st.sampled_from(KEYS.split()), SHAPED, max_size=2))
def test_a_document_is_refused_or_wholly_usable(fields):
    try:
        document = schema.from_data({"format": 1, "id": "0123abcd", "claim": "C"} | fields)
    except FormatError:
        return
    assert schema.to_memory(document).claim
    assert schema.from_data(yaml_text.load(document_store.encode(document))) == document
