"""Which scripts a command names."""

import pytest

from dimag.shell.scripts import reach


@pytest.mark.parametrize(
    "command",
    [
        "./t/x",
        "t/x --flag",
        "! A=1 t/x",
        "true && (t/x)",
        "cd t && ./x",
        "cd a && cd - && t/x",
        "cd a || true; t/x",
        "sed -nf t/x README.md",
        "awk -ft/x",
        "flock lock t/x",
        "ruby -rdate t/x",
        "deno test a.ts t/x",
        "bash --rcfile rc t/x",
        "cd -P t && sh x",
        "env -C t sh x",
        "perl -I lib t/x",
        'test "$(t/x)" = 1',
        "test `t/x` = 1",
        "if t/x; then :; fi",
        "sh t/x",
        "bash -eo pipefail t/x",
        "sh -c 'true; t/x'",
        "sh < t/x",
        "cat t/x | sh",
        ". t/x",
        "python3.12 -W error -u t/x argument",
        "/usr/bin/env -u A B=1 python t/x",
        "timeout -s KILL 5 nice t/x",
        "node --require t/x -e 1",
        "uv run python t/x",
        "awk -f t/x README.md",
        "ls | xargs -n 1 t/x",
        "find . -exec t/x {} +",
        '"$PWD/t/x"',
        '"$(git rev-parse --show-toplevel)"/t/x',
        "eval 't/x'",
    ],
)
def test_every_way_of_naming_a_script_is_seen(command):
    assert "t/x" in {word.text for word in reach(command).scripts}


@pytest.mark.parametrize("command", ["grep x t/x", "test -x t/x", "python -c 1 t/x", "cat t/x"])
def test_a_file_that_is_only_read_is_no_script(command):
    assert reach(command).scripts == set()
