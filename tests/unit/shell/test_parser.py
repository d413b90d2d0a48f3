"""Seeded properties of the shell parser."""

import shlex

from hypothesis import given
from hypothesis import strategies as st
from support.strategies import many, soup

from dimag.shell.inputs import closed_inputs
from dimag.shell.operands import operands
from dimag.shell.parser import parse
from dimag.shell.scripts import reach

SHELL = soup(
    [
        *"'\"\\$`(){}|&;<>!#*=~ \n",
        *"$( ${ << && if fi do case cd sh -c env grep -r test -f a/b".split(),
        "  ",
    ]
)


@many
@given(SHELL)
def test_the_shell_parser_takes_anything(text):
    for call in parse(text).calls:
        assert call.words
        operands(call)
    assert closed_inputs(text) is None or not reach(text).scripts


@many
@given(st.lists(st.text().filter(lambda word: "\0" not in word), max_size=5))
def test_quoted_words_come_back_as_they_were(words):
    script = parse(shlex.join(["echo", *words]))
    assert [[word.text for word in call.words] for call in script.calls] == [["echo", *words]]
    assert script.is_plain
    assert script.is_complete
