import pytest

from dimag.markdown.ignoring import ignored_lines

MARK = "<!-- dim: ignore -->"
CASES = {
    "its own line": (["a", f"b {MARK}", "c"], {2}),
    "at the start of its line": ([f"{MARK} a", "b"], {1}),
    "any spacing and case": (["a <!--DIM:ignore-->"], {1}),
    "another comment": (["a <!-- ignore -->", "b <!-- dim: ignored -->"], set()),
    "the block below": (["a", MARK, "b", "c", "", "d"], {3, 4}),
    "the block after a gap": ([f"  {MARK}", "", "a", "", "b"], {3}),
    "nothing below": (["a", MARK], set()),
    "a whole fence": ([MARK, "```", "a", "", "b", "```", "", "c"], {2, 3, 4, 5, 6}),
    "a fence in a fence": ([MARK, "````", "```", "", "````", "", "a"], {2, 3, 4, 5}),
    "a fence of tildes": ([MARK, "~~~", "```", "", "~~~", "", "a"], {2, 3, 4, 5}),
    "a line of a fence": (["```", f"a  # {MARK}", "b", "```"], {2}),
    "quoted in a span": ([f"Write `{MARK}` there."], set()),
    "quoted in a fence, it silences no more": (["```", MARK, "a", "```", "b"], {2}),
}


@pytest.mark.parametrize(("lines", "expected"), CASES.values(), ids=CASES)
def test_a_mark_silences(lines, expected):
    assert ignored_lines(lines) == expected
