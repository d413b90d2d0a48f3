"""Revisions, their landings and their traces, without a repository."""

from hypothesis import given
from hypothesis import strategies as st

from dimag.model import revision as facts
from dimag.model import schema, traces, variants
from dimag.model.document import Document, Stamp
from dimag.model.revision import Site, revisions

FIRST = Document.create("0" * 32, {"claim": "first"})
COMMIT = "c" * 40


def stamp(number):
    return Stamp(f"Writer {number}", f"2026-01-01T00:00:{number:02}.000Z", str(number))


def held(document, number, after=()):
    return facts.with_revision(
        document,
        stamp(number),
        Site(f"branch-{number}"),
        {"claim": f"claim {number}"},
        was={"claim": document.get("claim")},
        after=list(after),
    )[0]


@st.composite
def replicas(draw):
    clones = [FIRST] * 3
    for number in range(draw(st.integers(0, 12))):
        at, other = draw(st.integers(0, 2)), draw(st.integers(0, 2))
        document, known = clones[at], revisions(clones[at])
        one = draw(st.sampled_from(known)) if known else None
        match draw(st.sampled_from(["hold", "land", "push", "refuse", "drop", "edit", "merge"])):
            case "land" | "push" as how if one and one.is_held:
                document = variants.landed(document, one, COMMIT, "Ada" * (how == "push"))
            case "refuse" if one:
                document = variants.unlanded(document, one)
            case "drop" if one:
                document = facts.without(document, [one.id])
            case "edit":
                document = document.edit({"claim": f"plain {number}"}, stamp(number))
            case "merge":
                document = variants.upheld(document.merge(clones[other]))
            case _:
                document = held(document, number)
        clones[at] = schema.from_data(schema.to_data(document))
    return clones


@given(replicas())
def test_merging_keeps_its_laws(clones):
    one, two, three = clones
    assert one.merge(two) == two.merge(one)
    assert one.merge(two).merge(three) == one.merge(two.merge(three))
    assert one.merge(two).merge(two) == one.merge(two)


@given(replicas())
def test_a_revision_wins_wherever_it_alone_applies(clones):
    document = clones[0].merge(clones[1])
    known = revisions(document)
    for revision in (it for it in known if not it.landing):
        assert (
            variants.seen_with(document, known, [revision.id]).get("claim")
            == revision.sets["claim"]
        )


def test_two_clones_that_see_a_landing_write_the_same():
    document = held(FIRST, 1)
    one, other = (variants.landed(document, revisions(document)[0], COMMIT) for _ in range(2))
    assert one == other
    assert one.get("claim") == "claim 1"
    assert variants.seen_with(one, revisions(one), []).get("claim") == "first"


def test_only_the_latest_landings_are_kept():
    document = FIRST
    for number in range(30):
        document = held(document, number)
        document = variants.landed(document, revisions(document)[-1], COMMIT)
    assert [it.sets["claim"] for it in revisions(document)] == [f"claim {n}" for n in range(10, 30)]


def test_a_malformed_revision_is_passed_over():
    good = {"by": "Ada", "at": stamp(1).at, "sets": {"claim": "Other"}}
    faults = [
        {"commit": "--output=x"},
        {"sets": {"claim": ""}},
        {"sets": {"id": "f" * 32}},
        {"trace": {"../outside": "+file"}},
        {"after": [[]]},
        {"at": "never"},
        {"branch": 7},
    ]
    values = {f"revision/{number}": good | fault for number, fault in enumerate([{}, *faults])}
    assert [it.id for it in revisions(FIRST.edit(values, None))] == ["0"]


def test_a_trace_ignores_layout_and_other_lines():
    before, after = (traces.lines_of(text) for text in (b"a\nn = 3\n", b"a\nn = 5\n"))
    trace = traces.sample({"file": traces.marks(before, after)}, {})
    texts = (b"new\r\n  n=5\r\n", b"n = 4\n", b"n = 3\n", None)
    shares = [traces.share(trace, lambda _, text=text: traces.lines_of(text)) for text in texts]
    assert shares == [1, 0.5, 0, 0]
