"""Seeded properties of merging documents."""

from hypothesis import given, settings
from hypothesis import strategies as st

from dimag.model import schema
from dimag.model.document import Document, Edit, Stamp
from dimag.model.evidence import Evidence
from dimag.model.values import format_time
from dimag.store import document_store, yaml_text

PIECES = [Evidence("TICKET_REF", key) for key in "AB"]
EDITS = st.one_of(
    st.fixed_dictionaries({"claim": st.text(min_size=1).filter(str.strip)}),
    st.fixed_dictionaries({"pinned": st.booleans()}),
    st.fixed_dictionaries({"refuted": st.sampled_from([None, {}, {"reason": "No"}])}),
    st.fixed_dictionaries({"novel": st.lists(st.none() | st.integers(-9, 9) | st.text())}),
    st.sampled_from(PIECES).map(lambda piece: schema.evidence_values([piece])),
    st.sampled_from(PIECES).map(lambda piece: {schema.evidence_field(piece): None}),
)


@st.composite
def replicas(draw):
    """Three copies of a document, after any run of edits and merges."""
    first = {"claim": "First", **schema.evidence_values(PIECES[:1])}
    copies = [Document.create("0123abcd", first)] * 3
    steps = st.tuples(st.integers(0, 2), EDITS | st.integers(0, 2), st.integers(0, 2**32))
    for number, (who, step, clock) in enumerate(draw(st.lists(steps, max_size=14))):
        if isinstance(step, int):
            copies[who] = copies[who].merge(copies[step])
        else:
            copies[who] = copies[who].edit(step, Stamp("A", format_time(clock), str(number)))
    return copies


@settings(max_examples=300)
@given(replicas())
def test_the_laws(copies):
    a, b, c = copies
    assert a.merge(a) == a
    assert document_store.encode(a.merge(b)) == document_store.encode(b.merge(a))
    assert a.merge(b).merge(c) == a.merge(b.merge(c))
    assert schema.from_data(yaml_text.load(document_store.encode(a.merge(b)))) == a.merge(b)


@given(replicas(), EDITS)
def test_a_later_edit_wins_whatever_the_clock_says(copies, edit):
    merged = copies[0].merge(copies[1])
    later = merged.edit(edit, Stamp("A", format_time(0), "last"))
    assert later.merge(copies[0]).merge(copies[1]) == later


def test_forged_edits_cannot_cancel_each_other():
    a, b = (
        Document("0123abcd", {"claim": (Edit(mine, mine, frozenset([theirs])),)})
        for mine, theirs in ("ab", "ba")
    )
    assert {edit.value for edit in a.merge(b).fields["claim"]} == {"a", "b"}
