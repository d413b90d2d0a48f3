import pytest

from dimag.shell.inert import programs_if_inert


@pytest.mark.parametrize(
    ("command", "programs"),
    [
        ("grep -q x Makefile", "grep"),
        ("! grep -rn 'make check' src/*.py", "grep"),
        ("test -s a && [ -d b ]", "test ["),
        ('test "$(grep -c x a)" -eq 3', "test grep"),
        ("cd src && cat a | sort -u | wc -l", "cd cat sort wc"),
        ("find . -name '*.py' | xargs grep -l x", "find xargs grep"),
        ("git grep -q x -- src/*.py", "git"),
        ("rg -q x src", "rg"),
        ("jq -e .name package.json", "jq"),
        ("timeout 5 grep x a", "timeout grep"),
        ("LC_ALL=C grep x a", "grep"),
        ("grep -q x a=b 2>/dev/null", "grep"),
    ],
)
def test_what_only_reads(command, programs):
    assert programs_if_inert(command) == set(programs.split())


@pytest.mark.parametrize(
    "command",
    [
        "make check",
        "./grep x a",
        "$TOOL x",
        "gre? x",
        "grep x a; make",
        "grep x $(make files)",
        "grep x `make files`",
        'grep "${X:-$(make)}" a',
        "grep x <(make)",
        "grep x < $(make)",
        "cat <<END\n$(make)\nEND",
        "for f in $(make); do cat $f; done",
        "case $(make) in x) true;; esac",
        "X=$(make) grep x a",
        "grep() { make; }; grep x a",
        "grep 'x a",
        "cat a | sh",
        ". ./env.sh",
        "PATH=bin grep x a",
        "LD_PRELOAD=./a.so grep x a",
        "env LD_PRELOAD=./a.so grep x a",
        "RIPGREP_CONFIG_PATH=.rg rg x",
        "n=$(cat a); echo $((n))",
        "uv run grep x a",
        "npx grep x a",
        "bundle exec grep x a",
        "timeout 5 bin/env grep x a",
        "env -S 'make check' true",
        "xargs",
        "find . -exec make ;",
        "find * -name a",
        "sort --co=./zip a",
        "ls | xargs sort",
        "ls | timeout 5 xargs sort",
        "rg --pre ./a x",
        'rg "$(cat a)"',
        "git diff",
        "git -c core.pager=./a grep x",
        "git grep -O./a x",
        "cd vendor && git grep x",
        "awk -f a",
        "sed -f a b",
    ],
)
def test_what_could_run_code(command):
    assert programs_if_inert(command) is None
