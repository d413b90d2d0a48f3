import pytest

from dimag.shell.inputs import lone_call


@pytest.mark.parametrize(
    ("command", "words", "negated"),
    [
        ("grep -q 'a b' \"c\\$\" d\\ e # why", ["grep", "-q", "a b", "c$", "d e"], False),
        ("! cmp -s a '' ", ["cmp", "-s", "a", ""], True),
    ],
)
def test_a_lone_call(command, words, negated):
    call = lone_call(command)
    assert ([it.text for it in call.words], call.negated) == (words, negated)


@pytest.mark.parametrize(
    "command",
    [
        *("grep x *.py", "grep $X a", "grep x ~/a", "X=1 grep x a", "grep x a >/dev/null"),
        *("grep x a &", "grep x a; true", "cat a | grep x", "(grep x a)", "| grep x a"),
        *("! ! grep x a", "grep 'x a", "test -f a", "make check", "grep x `ls`", "grep x {a,b}"),
    ],
)
def test_what_needs_the_shell(command):
    assert lone_call(command) is None
