"""What `dim lint` reads, what it leaves alone, and how it exits."""

import pytest
import yaml
from support.linting import findings, flagged, outdate
from support.rules import CODE, FLOATS, GO, NEW_GO, STYLE, adopt
from support.world import ROOT, Repo

TYPO = "Totals are in `src/monye.py`."


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_tells_what_went_false_and_since_when(repo, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_DATE", "2026-03-02T12:00:00Z")
    commit = outdate(repo, f"# Shop\n\n{GO}\n\n## Rules\n\n- {FLOATS}\n- {STYLE}\n- {TYPO}\n")
    assert repo.dim("lint", code=2).text == (
        f"AGENTS.md:3:15  stale    Go 1.23: go.mod has said 1.25 since {commit[:8]}"
        " (Ada, 2026-03-02)\n"
        "AGENTS.md:8:24  stale    docs/style.md was renamed to docs/code.md\n"
        "AGENTS.md:9:18  missing  src/monye.py has never existed; did you mean src/money.py?\n"
        "4 statements, 3 with details that dim can check: "
        "2 stale, both fixable with `dim lint --fix`.\n"
    )


def test_a_true_file_gets_one_line(repo):
    repo.commit(CODE | {"AGENTS.md": f"- {GO}\n- {FLOATS}\n"})
    assert repo.dim("lint", "--strict").text == (
        "2 statements, 1 with details that dim can check: none stale.\n"
    )


@pytest.mark.parametrize(
    ("text", "plain", "strict"),
    [(FLOATS, 0, 0), (TYPO, 0, 3), (GO, 2, 2), (f"{GO} {TYPO}", 2, 2)],
    ids=["true", "missing", "stale", "both"],
)
def test_exit_codes(repo, text, plain, strict):
    outdate(repo, text)
    for style in ("text", "json", "github", "sarif"):
        repo.dim("lint", "--format", style, code=plain)
        repo.dim("lint", "--format", style, "--strict", code=strict)


@pytest.mark.parametrize(
    ("args", "problem"),
    [
        (["NOPE.md"], "NOPE.md"),
        (["src"], "src"),
        (["--base", "nowhere"], "nowhere"),
        (["--format", "xml"], "xml"),
        (["photo.md"], "photo.md is not text"),
    ],
)
def test_an_error_exits_1_so_that_it_is_not_taken_for_a_finding(repo, args, problem):
    repo.commit({"AGENTS.md": FLOATS, "photo.md": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0"})
    assert problem in repo.dim("lint", *args, code=1).err


def test_outside_a_repository_it_says_so(home):
    assert "git repository" in Repo(home).dim("lint", code=1).err


def test_it_finds_the_files_that_agents_read(repo):
    read = [
        "AGENTS.md",
        "AGENTS.override.md",
        "CLAUDE.md",
        ".claude/skills/ship/SKILL.md",
        ".cursor/rules/go.mdc",
        ".github/copilot-instructions.md",
        ".kiro/steering/tech.md",
        "src/AGENTS.md",
    ]
    others = ["README.md", "docs/guide.md", "node_modules/x/AGENTS.md", "ignored/AGENTS.md"]
    repo.write(dict.fromkeys([*read, *others], GO) | {".gitignore": "ignored/\n"})
    outdate(repo)
    assert sorted(it["file"] for it in findings(repo)) == sorted(read)


def test_any_markdown_file_can_be_named_from_any_folder(repo):
    outdate(repo, name="README.md")
    assert repo.dim("lint").out.startswith("Found no AGENTS.md, CLAUDE.md or the like.")
    repo.write({"AGENTS.md": TYPO})
    (found,) = findings(Repo(repo / "src"), "../README.md")
    assert (found["file"], found["text"]) == ("README.md", "Go 1.23")


def test_a_file_that_is_linked_or_imported_is_read_once(repo):
    outdate(repo, name="docs/rules.md")
    repo.write({"AGENTS.md": "@docs/rules.md\n"})
    repo.sh("ln -s docs/rules.md CLAUDE.md")
    assert [it["file"] for it in findings(repo)] == ["docs/rules.md"]


def test_it_writes_nothing_but_its_cache(repo, tmp_path):
    outdate(repo)
    before = contents(tmp_path)
    repo.dim("lint", code=2)
    after = contents(tmp_path)
    assert before.keys() <= after.keys()
    written = [path for path in after if before.get(path) != after[path]]
    assert written == [repo / ".git/dimag/lint.sqlite"]


def test_it_runs_nothing_that_the_repository_has(repo):
    leaves_a_mark = "open('ran', 'w')\n"
    repo.commit(
        {
            "AGENTS.md": "Run `make lint`, `./build.sh`, `npm test` and `nox -s unit`.\n\n"
            "`TRIES` is 3 in `setup.py`.\n\n```sh\ntouch ran\n```\n",
            "Makefile": "X := $(shell touch ran)\nlint:\n\ttouch ran\n",
            "build.sh": "#!/bin/sh\ntouch ran\n",
            "package.json": '{"scripts": {"test": "touch ran"}}',
            "noxfile.py": f"import nox\n{leaves_a_mark}@nox.session\ndef unit(session): ...\n",
            "setup.py": f"{leaves_a_mark}TRIES = 3\n",
            "click.py": leaves_a_mark,
        }
    )
    repo.commit({"setup.py": f"{leaves_a_mark}TRIES = 5\n"})
    assert "1 stale" in repo.sh("dim lint", code=2)
    assert repo.sh("git status --porcelain") == ""


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"- {GO} <!-- dim: ignore -->\n- {STYLE}\n", [2]),
        (f"<!-- dim: ignore -->\n- {GO}\n- {STYLE}\n\nAgain: {GO}\n", [5]),
        (f"<!-- dim: ignore -->\n```sh\nls\n\ncat docs/style.md\n```\n\n{GO}\n", [8]),
        (f"{GO} Silence a line with `<!-- dim: ignore -->`.\n", [1]),
        (f"{TYPO} <!-- dim: ignore -->\n", []),
    ],
    ids=["a line", "a block", "a fence", "a quoted mark", "a warning"],
)
def test_the_ignore_mark_silences(repo, text, lines):
    outdate(repo, text)
    assert [it["line"] for it in findings(repo)] == lines


@pytest.mark.parametrize(
    "text",
    [
        "`docs/style.md` was removed.",
        "We no longer build with Go 1.23.",
        "`docs/style.md` moved to `docs/code.md`.",
        "Refunds will be added in `src/refunds.py`.",
        "Name a module for its job, e.g. `src/refunds.py`.",
        "Link to a page, such as `docs/style.md`.",
        "## Removed\n\n- `docs/style.md` has the style.",
        "# Shop\n\n## Roadmap\n\n### Refunds\n\nThey are in `src/refunds.py`.",
        "## Examples\n\nRefunds are in `src/refunds.py`.",
    ],
)
def test_what_is_called_removed_planned_or_an_example_is_no_finding(repo, text):
    outdate(repo, f"{text}\n\n## Today\n\n{GO}\n")
    assert flagged(repo) == [(text.count("\n") + 5, "stale", "Go 1.23")]


def test_the_place_that_something_moved_to_is_checked(repo):
    outdate(repo, "`STYLE.md` moved to `docs/style.md`.")
    assert flagged(repo) == [(1, "stale", "docs/style.md")]


@pytest.mark.parametrize(
    "text",
    [
        "Wir bauen mit Go 1.23. Für den Stil gilt `docs/style.md`.",
        "Собираем на Go 1.23, стиль описан в docs/style.md.",
        "ビルドにはGo 1.23を使い、`docs/style.md`に従う。",
        "使用Go 1.23构建。代码风格见docs/style.md。",
    ],
    ids=["German", "Russian", "Japanese", "Chinese"],
)
def test_prose_need_not_be_english(repo, text):
    outdate(repo, text)
    assert [(it["column"], it["text"]) for it in findings(repo)] == [
        (text.index(detail) + 1, detail) for detail in ("Go 1.23", "docs/style.md")
    ]


def test_without_the_code_extra_it_says_what_it_could_not_check(repo, monkeypatch):
    repo.commit({"AGENTS.md": "Add up with `total()`."})
    monkeypatch.setattr("dimag.code.languages.is_available", lambda: False)
    assert "`code` extra" in repo.dim("lint").err


def test_a_line_is_stale_by_the_evidence_that_someone_gave_its_memory(repo):
    memory = adopt(repo)[FLOATS]
    repo.dim("update", memory, "-e", "ABSENT:src :: float")
    assert findings(repo) == []
    repo.write({"src/money.py": "def total(cents):\n    return float(sum(cents))\n"})
    (found,) = findings(repo)
    assert (found["line"], found["level"], found["kind"]) == (7, "stale", "memory")
    assert found["message"].startswith(f"memory {memory[:8]} is stale: ABSENT")
    repo.dim("forget", memory)
    assert findings(repo) == []


def test_a_memorys_command_counts_by_its_last_verdict_and_is_not_run(repo):
    memory = adopt(repo)[FLOATS]
    repo.dim("update", memory, "-e", "STATIC_CHECK:echo >> .git/runs; test ! -e broken")
    repo.commit({"broken": ""})
    repo.dim("verify", code=2)
    runs = (repo / ".git/runs").read_text()
    assert flagged(repo) == [(7, "stale", FLOATS)]
    assert (repo / ".git/runs").read_text() == runs


def test_the_pre_commit_hook_runs_though_only_code_has_changed(repo):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    (hook,) = (it for it in hooks if it["id"] == "dim-lint")
    assert (hook["always_run"], hook["pass_filenames"]) == (True, False)
    repo.commit(CODE | {"AGENTS.md": GO})
    repo.write(NEW_GO | {".git/hooks/pre-commit": f"#!/bin/sh\n{hook['entry']}\n"})
    assert "AGENTS.md:1:15  stale    Go 1.23" in repo.sh("git commit -qam Upgrade", code=1)
