"""Finding a detail in one version of a file."""

import pytest

from dimag.instructions import baseline
from dimag.instructions.baseline import Wording

TEXT = "- Build with go1.23 in **30s**.\n- Keep `src/a.py` under 100 lines.\n- 金额在b.py中\n"


def filler(size):
    return "".join(f"- Use helper {it} for case {it + 1}.\n" for it in range(1000, 1000 + size))


@pytest.mark.parametrize("size", [0, 1000], ids=["searched", "indexed"])
@pytest.mark.parametrize(
    ("key", "is_there"),
    [
        (["go", "1.23"], True),
        (["30"], True),
        (["src/a.py", "100"], True),
        (["金额", "b.py"], True),
        (["go", "23"], False),
        (["go", "1.2"], False),
        (["src/a.py", "30"], False),
        (["rc/a.py"], False),
    ],
)
def test_whole_words_of_one_block(size, key, is_there):
    assert Wording(TEXT + filler(size)).has(key) is is_there


def test_a_long_file_is_not_read_through_for_each_detail(monkeypatch):
    wording, read = Wording(filler(2000)), []
    assert not wording.resembles("This builds the index")
    for name in ("_has_whole", "_words_in"):
        real = getattr(baseline, name)
        monkeypatch.setattr(baseline, name, lambda *it, real=real: read.append(it) or real(*it))
    assert wording.has(["helper", "2999"])
    assert not wording.has(["1000", "2999"])
    assert wording.resembles("Use helper 2999 for case 3000.")
    assert not wording.resembles("Use something quite different")
    assert len(read) < 20
