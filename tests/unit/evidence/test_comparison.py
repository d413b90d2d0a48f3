import pytest

from dimag.evidence.comparison import is_equal, literal, order


@pytest.mark.parametrize(
    ("text", "operand"),
    [
        *[("30", "30.0"), ("10_000", "10000"), ("0x1F", "31"), ("1e3", "1000"), ("0.50", "0.5")],
        *[("1.24.7", "1.24"), ("1.24", "1.24.0"), ("v20", "20"), (">=20", "20"), ("^20.1", "20")],
        *[("go1.24.2", "1.24"), ("20.x", "20"), (">=3.9, <4", ">=3.9,<4"), ("1.10", "1.10")],
        *[("True", "true"), ("None", "null"), ("a b", "'a b'"), ("", '""'), ("3", '"3"')],
    ],
)
def test_equal(text, operand):
    assert is_equal(text, operand)


@pytest.mark.parametrize(
    ("text", "operand"),
    [
        *[("3.10", "3.1"), ("3.1", "3.10"), ("3.5", "3"), ("1.24", "1.24.7"), ("1.240.1", "1.24")],
        *[("30", '"30.0"'), ("on", "true"), ("Info", "info"), ("~20.1", "^20.1"), ("<20", "20")],
        *[("1.2.3-rc1", "1.2.3"), ("2026-03-02", "2026"), ("1.50", "1"), ("30s", "30")],
    ],
)
def test_unequal(text, operand):
    assert not is_equal(text, operand)


@pytest.mark.parametrize(
    ("low", "high", "as_versions"),
    [
        ("1.9", "1.24", True),
        ("1.24", "1.9", False),
        ("0.25", "0.5", None),
        ("3.9", "3.10", None),
        ("1.9.1", "1.24", None),
        ("-2", "1", True),
        ("v18", "^20.1", None),
        ("2.0.0-rc.2", "2.0.0-rc.10", None),
        ("2.0.0rc1", "2.0.0", None),
    ],
)
def test_order(low, high, as_versions):
    assert (order(low, high, as_versions), order(high, low, as_versions)) == (-1, 1)


@pytest.mark.parametrize("text", ["3", "a b", "", " x", "[a]", '"q"', "a.py::X", "a\nb", "\\d'"])
def test_a_literal_stands_for_its_text(text):
    assert is_equal(text, literal(text))
