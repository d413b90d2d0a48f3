"""Commands whose inputs cannot be known."""

import pytest

from dimag.shell.inputs import closed_inputs


@pytest.mark.parametrize(
    "command",
    [
        "grep -q x $FILE",
        "grep -q x src/*.py",
        "grep -q x ~/notes",
        "grep -q x /etc/passwd",
        "grep -q x ../elsewhere",
        "grep -q x a > out",
        "grep -q x < a",
        "grep -q --unknown x a",
        "LC_ALL=C grep -q x a",
        "test a -nt b",
        "test -t 0",
        'test "$(date)"',
        "cd src && test -f a",
        "true; true",
        "sort -o out a",
        "sed -n 1p a",
        "git grep -q x",
        "./grep x a",
    ],
)
def test_outside_the_grammar(command):
    assert closed_inputs(command) is None
