"""CLI: a program's own subcommands and flags."""

import pytest

from dimag.code.command_lines import program_names
from dimag.git.repository import Repository
from dimag.git.snapshot import CommitSnapshot
from dimag.manifests.files import ManifestFiles

TOOL = """import typer
app = typer.Typer()
cloud = typer.Typer()
app.add_typer(cloud, name="cloud")

@app.command()
def init(ai: str = ""): ...

@app.command()
def sync(): ...
"""


@pytest.fixture
def tool(repo):
    repo.commit({"tool/main.py": TOOL})
    return repo


def test_a_command_that_moves_says_where_it_is(tool):
    tool.remember("It syncs", "CLI:tool sync")
    assert tool.outcome() == ("PASS", "declared in tool/main.py")
    tool.commit({"tool/main.py": TOOL.replace("@app.command()\ndef s", "@cloud.command()\ndef s")})
    assert tool.outcome() == ("FAIL", "tool has no command sync; it is now under cloud")


@pytest.mark.parametrize(
    ("payload", "detail"),
    [("tool init --ai", "tool init has no flag --ai"), ("--ai", "no command has the flag --ai")],
)
def test_a_flag_goes_and_comes_back_in_a_new_file(tool, payload, detail):
    tool.remember("It takes an agent", f"CLI:{payload}")
    assert tool.result() == "PASS"
    shared = 'def add(parser):\n    parser.add_argument("--ai")\n'
    tool.commit({"tool/main.py": TOOL.replace("ai:", "agent:"), "tests/old.py": shared})
    assert tool.outcome() == ("FAIL", detail)
    tool.commit({"tool/shared.py": shared})
    assert tool.result() == "PASS"


def test_a_name_from_a_table_in_another_file_is_unknown(tool):
    tool.commit({"tool/more.py": "def add(it, name):\n    it.add_parser(name)\n"})
    tool.remember("It deploys", "CLI:tool deploy")
    assert tool.result() == "FAIL"
    tool.commit({"tool/names.py": 'NAMES = ["deploy"]\n'})
    assert tool.result() == "UNKNOWN"


def test_a_folder_without_declarations_is_unknown(tool):
    tool.remember("It syncs", "CLI:src :: tool sync")
    assert tool.outcome() == ("UNKNOWN", "found no declarations of subcommands that dim can read")


def test_a_renamed_folder_is_named(tool):
    tool.remember("It syncs", "CLI:tool :: tool sync")
    tool.sh("git mv tool app; git commit -qm Move")
    assert tool.outcome() == ("FAIL", "tool was renamed to app")


@pytest.mark.parametrize(
    ("payload", "problem"),
    [
        ("tool", "names no subcommand or flag"),
        ("tool init --ai claude", "'claude' is not a flag"),
        ("tool init <name>", "'<name>' is not a subcommand"),
        ("nowhere :: tool init", "no tracked file matches"),
    ],
)
def test_mistaken_payloads_are_refused(tool, payload, problem):
    assert problem in tool.dim("remember", "It works", "-e", f"CLI:{payload}", code=1).text


def test_the_names_of_a_projects_programs(repo):
    commit = repo.commit(
        {
            "pyproject.toml": '[project.scripts]\na = "x:y"\n[tool.poetry.scripts]\nb = "x:y"\n',
            "setup.cfg": "[options.entry_points]\nconsole_scripts =\n    c = x.y:z\n",
            "setup.py": 'setup(entry_points={"console_scripts": ["d=x:y"]})\n',
            "package.json": '{"name": "@scope/e", "bin": "cli.js"}',
            "broken/package.json": "{",
            "examples/package.json": '{"bin": {"no": "cli.js"}}',
            "Cargo.toml": '[package]\nname = "f"\n[[bin]]\nname = "g"\n',
            "src/main.rs": "",
            "library/Cargo.toml": '[package]\nname = "no"\n',
            "go.mod": "module example.com/h/v2\n",
            "main.go": "",
            "cmd/i/main.go": "",
        }
    )
    snapshot = CommitSnapshot(Repository(repo.path), commit)
    assert program_names(ManifestFiles(snapshot)) == set("abcdefghi")
