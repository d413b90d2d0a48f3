"""What makes `dim` a good citizen of the shell."""

import subprocess

import pytest
from support.world import every_command

import dimag
from dimag.cli.main import SECTIONS


def test_help_has_an_example_and_matches_the_overview(repo):
    summaries = {name: entry[1] for section in SECTIONS.values() for name, entry in section.items()}
    for path, command in every_command():
        assert f"dim {path[0]}" in repo.dim(*path, "--help").out.partition("Example")[2], path
        if len(path) == 1 and not command.hidden:
            assert command.help.splitlines()[0] == summaries[path[0]]


def test_help_imports_none_of_the_library(repo):
    imported = repo.sh("python -X importtime -m dimag --help").split()
    assert "remember" in imported
    assert not {"dimag.api", "sqlite3", "pygit2", "rich", "yaml"} & set(imported)


def test_version_and_the_git_alias(repo):
    assert repo.sh("dim --version") == repo.sh("git dim --version") == f"dim {dimag.__version__}"
    memory = repo.sh("cd src; git dim remember Claim -p money.py")
    assert repo.json("show", memory)["paths"] == ["src/money.py"]


def test_completion_of_commands_and_ids(repo):
    memory = repo.remember("Claim")
    complete = "_DIM_COMPLETE=bash_complete COMP_CWORD={} COMP_WORDS='dim {}' dim"
    assert repo.sh(complete.format(1, "veri")) == "plain,verify"
    assert repo.sh(complete.format(2, f"show {memory[:2]}")) == f"plain,{memory}"


def test_colour_only_on_a_terminal_that_wants_it(repo, monkeypatch):
    repo.remember("Claim")
    assert "\x1b[" in repo.at_terminal(["list"])
    assert "\x1b[" not in repo.sh("dim list")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in repo.at_terminal(["list"])


@pytest.mark.parametrize("args", [["list"], ["verify", "--json"], ["export"], ["--help"]])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_ends_it_quietly(repo, monkeypatch, args, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    repo.remember("Claim")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(["dim", *args], cwd=repo.path, **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_extras_are_optional(repo, home):
    repo.remember("Claim", "SYMBOL:src/money.py::total")
    hidden = "import sys; sys.modules.update(tree_sitter=None, mcp=None); import dimag.__main__"
    assert "SYMBOL: UNKNOWN" in repo.sh(f"python -c '{hidden}' verify")
    assert "'.[mcp]'" in repo.sh(f"python -c '{hidden}' mcp", code=1)
    assert "'.[code]'" in repo.sh(f"python -c '{hidden}' doctor", code=1)
