"""What a line of Markdown refers to, and what it does not."""

import pytest

SERVER = "class Server:\n    def tool(self):\n        return 1\n\ndef Errorf():\n    pass\n"


@pytest.fixture
def acme(repo):
    repo.commit({"old_cli.py": "print(1)\n", "site/index.html": "<p>\n", "lib/wire.py": "A = 1\n"})
    repo.sh("mkdir -p pkg/lib; git mv lib/wire.py pkg/lib/wire.py; git rm -qr site old_cli.py")
    repo.commit(
        {
            ".gitignore": "site/\n",
            "Makefile": ".PHONY: ghost\nlint sure:\n\ttrue\nMODE := x\n",
            "justfile": "ship env='a':\n  true\n",
            "Taskfile.yml": "tasks:\n  fmt:\n    cmds: [x]\n\n  lint:fix:\n    cmds: [x]\n",
            "package.json": '{"scripts": {"test": "a }", "dev": "b"}, "overrides": {"vite": "1"}}',
            "web/package.json": '{"name": "@acme/web", "scripts": {"serve": "c"}}',
            "snaps/a.snap": "a\n",
            "model/chat.go": "package model\n",
            "ui/model/chat.go": "package model\n",
            "src/run_loop.py": "",
            "src/twice.py": "",
            "pkg/twice.py": "",
            "src/server.py": SERVER,
            "internal/old/x.go": "package old\n",
            "plugins/mail/main.py": "",
            "plugins/mail/foo_tool.py": "",
        }
    )
    return repo


def references(repo, text, name="AGENTS.md"):
    repo.write({name: text})
    report = repo.json("import", name)
    pieces = [piece for memory in report["proposed"] for piece in memory["evidence"]]
    found = {piece["label"]: piece["payload"] for piece in pieces}
    return found, {dead["text"]: dead["renamed_to"] for dead in report["dead"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Send `jobs/cancel`; rebase on `origin/main`.", {}),
        ("Import `@acme/core` and `zod/v4`.", {}),
        ("Output lands in `site/` or `~/.acme/`.", {}),
        ("Add `plugins/<name>/main.py`, e.g. `foo_tool.py`.", {}),
        ("Snapshots are `snaps/*.snap`, code is `*.py`.", {"snaps/*.snap": "snaps/*.snap"}),
        ("Edit `run_loop.py`, not `twice.py`.", {"run_loop.py": "src/run_loop.py"}),
        ("Run `go test ./internal/old -run TestX`.", {"./internal/old": "internal/old"}),
        ("Just make sure `make lint` passes.", {"make lint": "make lint"}),
        (
            "Call `Server.tool()`, not `fmt.Errorf`.",
            {"Server.tool()": "src/server.py::Server.tool"},
        ),
        ("We removed `old_cli.py`; ask @maria.", {}),
        ("Try `make ghost`, `make MODE`, `npm run vite` or `task cmds`.", {}),
        (
            "Run `just ship x && task lint:fix`.",
            {"just ship": "just ship", "task lint:fix": "task lint:fix"},
        ),
        ("Run `npm test` or `yarn dev`.", {"npm test": "npm test", "yarn dev": "yarn dev"}),
        ("Run `pnpm --filter web serve`.", {"pnpm --filter web serve": "pnpm --filter web serve"}),
        (
            "```sh\ncd web\nnpm run serve\n```",
            {"web": "web", "npm run serve": "web :: npm run serve"},
        ),
        ("Read [the store](src/store.py#L3).", {"src/store.py#L3": "src/store.py"}),
        ("Sums are in src/money.py, and/or Node.js.", {"src/money.py": "src/money.py"}),
        ("Import `src.money` for sums.", {"src.money": "src/money.py"}),
        ("| Where | What |\n|-|-|\n| `snaps/` | Saved output |", {"snaps/": "snaps"}),
        (
            "## In `ui/`\n\nThe view is `model/chat.go`.",
            {"ui/": "ui", "model/chat.go": "ui/model/chat.go"},
        ),
        (
            "```\nacme/\n├── ui/\n│   └── model/  # views\n└── snaps/\n```",
            {"ui/": "ui", "model/": "ui/model", "snaps/": "snaps"},
        ),
    ],
)
def test_a_line_refers_to(acme, text, expected):
    assert references(acme, text) == (expected, {})
    acme.dim("review", "approve", "all")
    acme.dim("verify", "--strict")


def test_a_nested_file_starts_from_its_folder(acme):
    found, _ = references(acme, "See `model/chat.go`.", "ui/AGENTS.md")
    assert found == {"model/chat.go": "ui/model/chat.go"}


def test_a_move_is_not_hidden_by_the_end_of_the_new_path(acme):
    acme.write({"AGENTS.md": "# Acme\n\nFrames are\nin `lib/wire.py`.\n\nStart at `old_cli.py`.\n"})
    assert acme.dim("import").out == (
        "Proposed 2 rules from AGENTS.md, 2 with evidence.\n"
        "2 references are already dead:\n"
        "  AGENTS.md:4  lib/wire.py was renamed to pkg/lib/wire.py\n"
        "  AGENTS.md:6  old_cli.py is gone\n"
        "Next: `dim review`\n"
    )
    acme.dim("review", "approve", "all")
    acme.dim("verify", code=2)
    assert set(acme.statuses().values()) == {"STALE"}


def test_a_deleted_definition_and_target_are_dead(acme):
    text = "Register with `Server.tool()` or `Server.never()`, then `make lint`.\n"
    acme.commit({"AGENTS.md": text})
    acme.commit({"src/server.py": "class Server:\n    pass  # had tool\n", "Makefile": "all:\n"})
    assert references(acme, text)[1] == {"Server.tool()": None, "make lint": None}
    acme.dim("review", "approve", "all")
    assert [piece["result"] for piece in acme.verify()["evidence"]] == ["FAIL", "FAIL"]


def test_without_the_code_extra_names_are_checked_as_words_aloud(acme, monkeypatch):
    monkeypatch.setattr("dimag.code.languages.is_available", lambda: False)
    acme.write({"AGENTS.md": "Call `Server.tool()` in `src/server.py`."})
    assert "`code` extra" in acme.dim("import").err
    acme.dim("review", "approve", "all")
    assert {(piece["type"], piece["payload"]) for piece in acme.verify()["evidence"]} == {
        ("PATH_EXISTS", "src/server.py"),
        ("USES", "tool"),
        ("USES", "src/server.py :: tool"),
    }
