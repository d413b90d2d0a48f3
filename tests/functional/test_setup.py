"""`dim setup`: a client gains dim, and its configuration loses nothing."""

import json
import shutil
import sys
import tomllib

import pytest

from dimag import Project
from dimag.cli.main import SECTIONS
from dimag.install.clients import hook_entries
from dimag.install.clients.catalogue import CLIENTS

PLAIN = {"command": "dim", "args": ["mcp", "--text-only"]}
STDIO = {"type": "stdio", **PLAIN}
IN_FOLDER = STDIO | {"args": ["mcp", "--repo", "${workspaceFolder}", "--text-only"]}
SETTINGS = ".claude/settings.json"


def text_of(repo, name):
    return (repo / name).read_bytes().decode()


def data_of(repo, name):
    return (tomllib if name.endswith(".toml") else json).loads(text_of(repo, name))


@pytest.fixture
def only_the_server(monkeypatch):
    """So that a test of layout need not spell out hooks and settings too."""
    monkeypatch.setitem(CLIENTS, "codex", CLIENTS["codex"]._replace(entry={}, settings={}))
    monkeypatch.setitem(CLIENTS, "gemini", CLIENTS["gemini"]._replace(hooks=None))


def merged(repo, client, before):
    """The client's file after a setup, which a second one leaves alone."""
    name = CLIENTS[client].file
    repo.write({name: before})
    repo.dim("setup", client)
    assert {file["action"] for file in repo.json("setup", client)["files"]} == {"keep"}
    return text_of(repo, name)


@pytest.mark.parametrize(
    ("client", "name", "content"),
    [
        ("claude-code", ".mcp.json", {"mcpServers": {"dimag": STDIO}}),
        ("cursor", ".cursor/mcp.json", {"mcpServers": {"dimag": IN_FOLDER}}),
        ("codex", ".codex/config.toml", {"mcp_servers": {"dimag": PLAIN}}),
        ("vscode", ".vscode/mcp.json", {"servers": {"dimag": STDIO}}),
        ("gemini", ".gemini/settings.json", {"mcpServers": {"dimag": PLAIN}}),
        (
            "opencode",
            "opencode.json",
            {"mcp": {"dimag": {"type": "local", "command": ["dim", *PLAIN["args"]]}}},
        ),
    ],
)
def test_each_client_gets_its_file_at_the_root_once(repo, only_the_server, client, name, content):
    Project(repo / "src").setup(client)
    assert data_of(repo, name) == content
    written = (repo / name).stat().st_ino
    ran = repo.dim("setup", client)
    assert ran.out.startswith(f"{name} is already set up.\n")
    assert ran.err == ""
    assert (repo / name).stat().st_ino == written


def test_what_it_says(repo):
    repo.write({".mcp.json": "{}"})
    assert repo.dim("setup", "claude-code").text == (
        "Updated .mcp.json.\n"
        "Created .claude/settings.json.\n"
        "Created .claude/skills/dimag/SKILL.md.\n"
        "Next: start `claude` here, and approve the dimag server when it asks.\n"
        "Commit the change to share it with your team.\n"
    )
    assert repo.dim("setup", "claude", code=1).text == (
        "Error: no such client 'claude'\n"
        "Hint: Did you mean claude-code? Choose from claude-code, cursor, codex, vscode, "
        "gemini, opencode.\n"
    )
    assert SECTIONS["Agents"]["setup"][1] in repo.dim("setup", "--help").out


def test_a_dry_run_shows_a_diff_and_writes_nothing(repo, only_the_server):
    repo.commit({".codex/config.toml": '\ufeffmodel = "o3"\t# quick\r\n'})
    said = repo.dim("setup", "codex", "--dry-run").text.splitlines()
    assert [*said[:9], said[-1]] == [
        "Would update .codex/config.toml:",
        "--- a/.codex/config.toml",
        "+++ b/.codex/config.toml",
        "@@ -1 +1,5 @@",
        ' model = "o3"    # quick',
        "+",
        "+[mcp_servers.dimag]",
        '+command = "dim"',
        '+args = ["mcp", "--text-only"]',
        "Nothing was written. Next: `dim setup codex`",
    ]
    repo.dim("setup", "claude-code", "--dry-run")
    assert repo.sh("git status --porcelain") == ""
    assert not (repo / ".claude").exists()


def test_the_diff_is_exactly_what_would_be_written(repo):
    repo.write({".mcp.json": '\ufeff{\r\n\t"a": "\u2028"\r\n}'})
    report = repo.json("setup", "claude-code", "--dry-run")
    assert (report["schema"], report["dry_run"]) == (1, True)
    repo.sh("git apply", stdin="".join(file["diff"] for file in report["files"]))
    assert [file["diff"] for file in repo.json("setup", "claude-code")["files"]] == [""] * 3


@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
@pytest.mark.parametrize(("comma", "step"), [("", "    "), (",", "\t")])
def test_json_keeps_its_comments_and_layout(repo, mark, end, comma, step):
    def saved(text):
        return mark + text.replace("\n", end).replace(">", step).replace(";", comma)

    head = '// Café\n{\n>"servers": {\n>>"z": {"url": "http://z/*"}'
    comments = ' // ours\n>>/* "old": {} */'
    ours = '\n>>"dimag": {\n>>>"type": "stdio",\n>>>"command": "dim",\n'
    ours += '>>>"args": ["mcp", "--text-only"]\n>>};'
    tail = '\n>},\n>"inputs": [1.50]\n}'
    after = merged(repo, "vscode", saved(f"{head};{comments}{tail}"))
    assert after == saved(f"{head},{comments}{ours}{tail}")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a":1}', '{"a":1, "mcpServers": {"dimag": @}}'),
        ('{"mcpServers":{}}', '{"mcpServers":{"dimag": @}}'),
        ('{"mcpServers":1,"mcpServers":{}}', '{"mcpServers":1,"mcpServers":{"dimag": @}}'),
        ('{"mcpServers":{"dimag":{}}}', '{"mcpServers":{"dimag":@}}'),
    ],
)
def test_json_on_one_line_stays_on_it(repo, only_the_server, before, after):
    assert merged(repo, "gemini", before) == after.replace("@", json.dumps(PLAIN))


@pytest.mark.parametrize("before", ["", "\n", "\ufeff", "// Soon"])
def test_a_file_with_nothing_in_it_yet(repo, before):
    after = merged(repo, "vscode", before)
    assert after.startswith(before)
    assert json.loads(after.removeprefix(before)) == {"servers": {"dimag": STDIO}}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '[mcp_servers.a]\n  command = "a" # ours',
            '[mcp_servers.a]\n  command = "a" # ours\n\n'
            '[mcp_servers.dimag]\n  command = "dim"\n  args = ["mcp", "--text-only"]\n',
        ),
        (
            "[mcp_servers.'dimag']\ncommand = 'old' # why\nslow = 1 # so\n\n# Next\n[tui]\n",
            "[mcp_servers.'dimag']\ncommand = \"dim\" # why\nslow = 1 # so\n"
            'args = ["mcp", "--text-only"]\n\n# Next\n[tui]\n',
        ),
        (
            'mcp_servers = { a = { command = "a" } } # all\n',
            'mcp_servers = { a = { command = "a" }, '
            'dimag = { command = "dim", args = ["mcp", "--text-only"] } }'
            " # all\n",
        ),
        (
            '[mcp_servers]\ndimag.command = "dim"\n',
            '[mcp_servers]\ndimag.command = "dim"\ndimag.args = ["mcp", "--text-only"]\n',
        ),
        (
            '[mcp_servers.dimag]\ncommand = "dim"\n\n# Its own\n[mcp_servers.dimag.env]\n',
            '[mcp_servers.dimag]\ncommand = "dim"\nargs = ["mcp", "--text-only"]\n\n'
            "# Its own\n[mcp_servers.dimag.env]\n",
        ),
        (
            '\ufeff[mcp_servers.dimag]\r\n\tcommand = "dim"\r\n\ta = nan\r\n',
            '\ufeff[mcp_servers.dimag]\r\n\tcommand = "dim"\r\n\ta = nan\r\n'
            '\targs = ["mcp", "--text-only"]\r\n',
        ),
    ],
)
def test_toml_keeps_its_comments_and_layout(repo, only_the_server, before, after):
    assert merged(repo, "codex", before) == after


def test_tomlkit_is_imported_only_for_an_edit(repo, monkeypatch):
    repo.dim("setup", "codex")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    assert "tomlkit" not in repo.sh("dim setup codex; dim setup cursor")
    assert "tomlkit" in repo.sh("rm .codex/config.toml; dim setup codex")


def test_an_entry_that_does_not_start_dim_is_mended_and_keeps_its_other_keys(repo):
    extras = {"env": {"A": "1"}, "disabled": True}
    repo.write({".mcp.json": json.dumps({"mcpServers": {"dimag": {"command": "old"} | extras}})})
    assert repo.dim("setup", "claude-code").err == (
        "Note: in .mcp.json, `dim mcp --text-only` takes the place of another command.\n"
        "Note: the dimag server is switched off in .mcp.json, and stays so.\n"
    )
    assert data_of(repo, ".mcp.json")["mcpServers"]["dimag"] == STDIO | extras


@pytest.mark.parametrize("line", ["uv run dim mcp", ".venv/bin/dim mcp", "python -m dimag mcp"])
def test_the_users_own_way_to_start_dim_is_kept(repo, only_the_server, line):
    command, *args = line.split()
    before = json.dumps({"mcpServers": {"dimag": {"command": command, "args": args}}})
    assert merged(repo, "gemini", before) == before
    assert f"which is kept: `{line}`" in repo.dim("setup", "gemini").err


def test_links_and_modes_survive(repo):
    repo.sh("echo {} > shared.json; chmod 640 shared.json; ln -s shared.json .mcp.json")
    repo.dim("setup", "claude-code")
    assert (repo / ".mcp.json").is_symlink()
    assert (repo / "shared.json").stat().st_mode & 0o777 == 0o640
    assert "dimag" in text_of(repo, "shared.json")


@pytest.mark.parametrize("link", ["ln -s ~/mcp.json .mcp.json", "ln -s ~ .claude"])
def test_nothing_is_written_through_a_link_that_leaves_the_repository(repo, home, link):
    repo.sh(f"echo {{}} > ~/mcp.json; {link}")
    before = sorted(home.iterdir())
    assert "leads out of this repository" in repo.dim("setup", "claude-code", code=1).err
    assert (sorted(home.iterdir()), (home / "mcp.json").read_text()) == (before, "{}\n")


def test_one_file_under_several_names_suits_them_all(repo):
    repo.sh("mkdir .cursor .claude; ln -s ../.mcp.json .cursor/mcp.json")
    repo.sh(f"ln -s ../.mcp.json {SETTINGS}")
    repo.dim("setup", "cursor")
    assert data_of(repo, ".mcp.json") == {"mcpServers": {"dimag": STDIO}}
    repo.write({".mcp.json": "{}"})
    repo.dim("setup", "claude-code")
    assert list(data_of(repo, ".mcp.json")) == ["mcpServers", "hooks"]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        (".mcp.json", '{\n"a": 1\n"b": 2}', "line 3: expected ',' or '}', not '\"'"),
        (".mcp.json", '{\r\n"a": 1,\r\n', "line 2: expected a name in double quotes, but the"),
        (".mcp.json", '{"a": "C:\\dim"}', "line 1: a string has a bad escape"),
        (".mcp.json", "{\n<<<<<<< HEAD\n}", "line 2: a merge conflict is not resolved"),
        (".mcp.json", "{}\n/* a", "line 2: a comment is not closed"),
        (".mcp.json", "[" * 2000, "line 1: it is nested too deeply"),
        (".mcp.json", "\n[]", "line 2: the top level must be an object"),
        (".mcp.json", '{\n"mcpServers": null}', "line 2: `mcpServers` must be an object"),
        (".mcp.json", '{"mcpServers": {\n"dimag": {"url": ""}}}', "line 2: `mcpServers.dimag` is"),
        (".mcp.json", "{}".encode("utf-16-le"), "line 1: the text is not UTF-8"),
        (SETTINGS, '{\n"é": 1}'.encode("latin-1"), "line 2: the text is not UTF-8"),
        (SETTINGS, '{"hooks": {\n"Stop": {}}}', "line 2: `hooks.Stop` must be a list"),
        (SETTINGS, '{"hooks": {"SessionStart": [\n1]}}', "line 2: `hooks.SessionStart[0]` must"),
        (".codex/config.toml", "a = 1\nb = \n", "line 2: invalid value"),
        (".codex/config.toml", "a = 1\nb = [\n", "line 2: invalid value"),
        (".codex/config.toml", "\n[[mcp_servers]]\n", "line 2: `mcp_servers` must be a table"),
        (
            ".codex/config.toml",
            'a = """\n[x]\n"""\n[mcp_servers]\ndimag = { url = [\n] }',
            "line 5: `mcp_servers.dimag` is a remote server",
        ),
        (
            ".codex/config.toml",
            "[[a]]\n[mcp_servers.dimag]\n# The second\n[[a]]\n",
            "line 2: `mcp_servers.dimag.command` cannot be set safely",
        ),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_bad_file_is_refused_and_nothing_is_written(repo, name, content, problem):
    repo.commit({name: content})
    ran = repo.dim("setup", "codex" if name.endswith(".toml") else "claude-code", code=1)
    assert ran.err.startswith(f"Error: {name}, {problem}")
    assert "\nHint: Nothing was written." in ran.err
    assert repo.sh("git status --porcelain") == ""


@pytest.mark.parametrize(
    "obstacle", ["touch .claude", f"mkdir -p {SETTINGS}", "ln -s .claude .claude"]
)
def test_something_in_a_files_way_stops_both_files(repo, obstacle):
    repo.sh(obstacle)
    assert SETTINGS in repo.dim("setup", "claude-code", code=1).err
    assert not (repo / ".mcp.json").exists()


def test_it_notes_what_would_keep_the_client_from_working(repo, home, monkeypatch):
    repo.write({".mcp.json": '{"a": 1,} // b', SETTINGS: '{"disableAllHooks": true}'})
    (home / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(home))
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert repo.json("setup", "claude-code")["notes"] == [
        "Claude Code cannot read .mcp.json until you remove its comments.",
        "Claude Code cannot read .mcp.json until you remove its trailing commas.",
        "`disableAllHooks` in .claude/settings.json keeps dim's hooks from running.",
        "`dim` is not on PATH, where Claude Code looks for it. Add its folder to PATH.",
        "`dim mcp` needs the `mcp` extra. Run `pip install '.[mcp]'` in your clone of dimag.",
    ]


def test_gemini_takes_comments_but_no_byte_order_mark(repo):
    repo.write({".gemini/settings.json": "\ufeff{} // a"})
    assert repo.json("setup", "gemini")["notes"] == [
        "Gemini CLI cannot read .gemini/settings.json until you remove its byte-order mark."
    ]


def test_hooks_join_the_users_own_and_follow_an_adapted_one(repo):
    lint = {"matcher": "Edit", "hooks": [{"type": "prompt", "prompt": "Is it tidy?"}]}
    adapted = {"hooks": [{"type": "command", "command": "uv run dim hook claude-code"}]}
    before = {"model": "a", "hooks": {"PostToolUse": [lint], "SessionStart": [adapted]}}
    repo.write({SETTINGS: json.dumps(before, indent=2)})
    repo.dim("setup", "claude-code")
    hooks = data_of(repo, SETTINGS)["hooks"]
    assert (hooks["SessionStart"], hooks["PostToolUse"][0]) == ([adapted], lint)
    assert hooks["Stop"] == [{"hooks": [adapted["hooks"][0] | {"timeout": 30}]}]


def test_codex_passes_on_what_dim_needs_and_waits_for_it(repo):
    repo.write({".codex/config.toml": '[mcp_servers.dimag]\nenv_vars = ["MINE"]\n'})
    repo.dim("setup", "codex")
    config = data_of(repo, ".codex/config.toml")
    assert config["mcp_optional_startup_grace_ms"] == 5000
    assert config["mcp_servers"]["dimag"]["env_vars"][:2] == ["MINE", "XDG_STATE_HOME"]


def test_without_a_name_it_takes_the_clients_in_use(repo):
    assert "no sign of a coding client" in repo.dim("setup", code=1).err
    repo.write({"CLAUDE.md": "Be kind.\n", ".cursor/rules/a.mdc": "Be brief.\n"})
    assert repo.json("setup")["clients"] == ["claude-code", "cursor"]
    assert repo.json("lint")["findings"] == []


@pytest.mark.parametrize("client", CLIENTS)
def test_remove_leaves_nothing_behind(repo, client):
    repo.dim("setup", client)
    repo.dim("setup", "--remove")
    assert sorted(it.name for it in repo.path.iterdir()) == [".git", "README.md", "src"]
    assert "nothing of dim's" in repo.dim("setup", client, "--remove").out


@pytest.mark.parametrize(
    ("client", "name", "content"),
    [
        ("vscode", ".vscode/mcp.json", '{\r\n\t"servers": {\r\n\t\t"a": {} // ours\r\n\t}\r\n}'),
        ("vscode", ".vscode/mcp.json", '{\n  "servers": {\n    "a": {},\n  },\n}\n'),
        ("vscode", ".vscode/mcp.json", '{\n  "servers": {\n    // "old": {}\n  }\n}\n'),
        ("gemini", ".gemini/settings.json", '{"theme": "dark"}'),
        (
            "claude-code",
            SETTINGS,
            '{\n  "hooks": {\n    "Stop": [\n      {"hooks": []}\n    ]\n  }\n}\n',
        ),
        ("codex", ".codex/config.toml", 'model = "a"\n\n# Ours\n[mcp_servers.a]\ncommand = "a"\n'),
    ],
)
def test_remove_gives_the_users_file_back(repo, client, name, content):
    repo.write({name: content})
    repo.dim("setup", client)
    repo.dim("setup", client, "--remove")
    assert text_of(repo, name) == content


@pytest.mark.parametrize(
    ("line", "only_launches"),
    [
        ("./bootstrap.sh && dim hook claude-code", False),
        ("dim hook claude-code; make docs", False),
        ("tee log | dim hook claude-code", False),
        ('cd "$CLAUDE_PROJECT_DIR" && uv run dim hook claude-code 2>&1 || true', True),
    ],
)
def test_a_hook_is_copied_or_removed_if_it_only_launches_dim(repo, line, only_launches):
    own = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": line}]}]}}
    repo.write({SETTINGS: json.dumps(own)})
    repo.dim("setup", "claude-code")
    copied = data_of(repo, SETTINGS)["hooks"]["Stop"][0]["hooks"][0]["command"]
    assert copied == (line if only_launches else hook_entries.command("claude-code"))
    notes = repo.json("setup", "claude-code", "--remove")["notes"]
    if only_launches:
        assert (notes, (repo / SETTINGS).exists()) == ([], False)
    else:
        assert (data_of(repo, SETTINGS), line in notes[0]) == (own, True)


def test_removing_one_client_keeps_a_skill_that_is_shared_by_a_link(repo):
    repo.sh("mkdir -p .agents/skills .claude; ln -s ../.agents/skills .claude/skills")
    repo.dim("setup", "claude-code", "codex")
    repo.dim("setup", "claude-code", "--remove")
    assert (repo / ".agents/skills/dimag/SKILL.md").exists()


@pytest.mark.parametrize("clients", [("claude-code", "cursor"), ("cursor", "claude-code")])
def test_remove_leaves_no_dangling_link(repo, clients):
    repo.sh("mkdir -p .agents/skills .claude .cursor; ln -s ../.agents/skills .claude/skills")
    repo.sh("echo {} > .mcp.json; ln -s ../.mcp.json .cursor/mcp.json")
    repo.dim("setup", *clients)
    repo.dim("setup", *clients, "--remove")
    assert repo.sh("find . -xtype l -o -name SKILL.md") == ""


def test_a_skill_stays_while_it_is_needed_or_has_been_adopted(repo):
    skill = ".agents/skills/dimag/SKILL.md"
    repo.dim("setup", "codex", "gemini")
    repo.dim("setup", "codex", "--remove")
    assert text_of(repo, skill).startswith("---\nname: dimag\n")
    repo.write({skill: "Ours now\n"})
    repo.dim("setup", "gemini")
    repo.dim("setup", "--remove")
    assert text_of(repo, skill) == "Ours now\n"


@pytest.mark.parametrize(
    ("program", "output"),
    [(None, ""), ("exit 2", ""), ('echo "$@"; head -c 2', "hook claude-code\n{}")],
)
def test_the_hook_is_harmless_without_a_working_dim(repo, program, output):
    repo.sh("mkdir bin; ln -s $(command -v cat) $(command -v head) bin")
    if program:
        repo.write({"bin/dim": f"#!/bin/sh\n{program}\n"})
    script = f"PATH={repo / 'bin'}; set +e; {hook_entries.command('claude-code')}"
    assert repo.sh(script, stdin="{}" + " " * 300_000) == output
