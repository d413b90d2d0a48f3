"""`@path` imports."""

import pytest

from dimag.markdown.includes import named_in


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Follow @docs/style.md when you write code.", ["docs/style.md"]),
        ("See @a.md, **@b.md** and @c.md#tests.", ["a.md", "b.md", "c.md"]),
        ("- Git\n    - flow: @../git\\ flow.md", ["../git flow.md"]),
        ("| Style | Where |\n|-|-|\n| Python | @py.md |", ["py.md"]),
        ("请阅读@docs/规范.md后再写", ["docs/规范.md"]),
        ("<!-- old --> @a.md", ["a.md"]),
        ("```\n@a.md\n```\n@b.md", ["b.md"]),
        ("- Like so:\n\n  ~~~~\n  ~~~\n  @a.md\n  ~~~~", []),
        ("Text\n\n    @a.md", []),
        ("    @a.md", []),
        ("<!--\n@a.md\n\n@b.md\n-->", []),
        ("Write `see @a.md` <!-- or @b.md --> there", []),
        ("Write to ada@example.md about @package.json and @a.md.bak", []),
        ("---\ndescription: see @a.md\n---\n", []),
    ],
)
def test_what_is_an_import(text, names):
    assert list(named_in(text)) == names
