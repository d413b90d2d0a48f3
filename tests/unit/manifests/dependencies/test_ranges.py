import pytest

from dimag.manifests.dependencies.ranges import has_number, has_version, restated


@pytest.mark.parametrize(
    ("declared", "true", "false"),
    [
        ("^3.22.1", "3|3.22|v3|3.x|3.2+|>=3.2|<4|<=3|>=3 <4", "3.2|4|3.23|3.23+|<3|>3"),
        ("^17 || ^18", "17|18|18.0", "16|19"),
        ("^8.1|^8.3", "8.1|8.3", "8.2"),
        (">=3.9,<3.13", "3|3.9|3.12|3.12.4", "3.8|3.13|4"),
        (">=3.9", "3.9", "3.10"),
        ("~> 7.1, >= 7.1.3", "7.1.3", "7.2"),
        ("<4", "3|2.5", "4"),
        ("1.2 - 2.3", "1.2|2.3.9", "2.4|1.1"),
        ("[1.0,2.0)", "1|1.9", "2"),
        ("[1.5]", "1.5", "1.6"),
        ("v1.24.7", "1|1.24|1.24.7", "1.2|1.25"),
        ("3.12-slim", "3.12", "3.1"),
        ("2.0.0-beta.1", "2|2.0.0-beta.1", "2.0.0-beta.2"),
    ],
)
def test_which_versions_a_declaration_bears_out(declared, true, false):
    asked = [*true.split("|"), *false.split("|")]
    assert [it for it in asked if has_version(declared, it)] == true.split("|")


@pytest.mark.parametrize(
    "declared", ["", "*", "latest", "lts/*", "file:../v2", "1234abcd", "${v}", "nightly-2024-01-01"]
)
def test_what_has_no_number(declared):
    assert not has_number(declared)
    assert not has_version(declared, "<9999")


def test_or_later_holds_until_a_floor_rises_past_it():
    floors = [">=18", ">=20.11", ">=22"]
    assert [has_version(it, "20+", is_floor=True) for it in floors] == [True, True, False]


@pytest.mark.parametrize(
    ("declared", "asked", "expected"),
    [
        ("1.25.0", "1.23", "1.25"),
        ("^4.1.0", "v3.x", "v4.x"),
        (">=22.1", "20+", "22+"),
        ("22", "20.1", "22"),
        ("^18 || ^19", "17", None),
        ("^4", "<4", None),
    ],
)
def test_restating_a_version(declared, asked, expected):
    assert restated(declared, asked) == expected
