"""Lines and changes that look like drift and are not, beside those that they resemble."""

import pytest
from support.linting import findings, flagged

TAX = "def add_tax(cents, rate):\n    taxed = cents * (1 + rate)\n    return round(taxed)\n"
TOKEN = "import os\n\ntoken = os.environ['SHOP_TOKEN']\n"
RUFF = "\truff check --quiet src tests\n"
RUN = "    def run(self, history):\n        return history\n"
DIALOGS = [f"ui/dialogs/{name}.go" for name in ("dialogs", "a", "b", "c", "d")]
HARMLESS = {
    "a method moves to a base class": (
        "Pass it to `Agent.run(history=...)`.",
        {"src/agent.py": f"class Agent:\n{RUN}"},
        {"src/agent.py": "class Agent(Base):\n    pass\n", "src/base.py": f"class Base:\n{RUN}"},
    ),
    "the file belongs to another clause": (
        "Call `add_tax()` last; see the note in `src/tax.py`.",
        {"src/tax.py": TAX},
        {"src/tax.py": "NOTE = 1\n", "src/store.py": TAX},
    ),
    "a setting moves to a shared file": (
        "We compile with `verbatimModuleSyntax: true`.",
        {"tsconfig.json": '{"compilerOptions": {"verbatimModuleSyntax": true}}'},
        {"tsconfig.json": "{}", "base.json": '{"compilerOptions": {"verbatimModuleSyntax": true}}'},
    ),
    "an ordinary word was a file's name": (
        "Prefer small types, interfaces and functions.",
        {"pkg/interfaces.go": 'package pkg\n\nvar interfaces = "x"\n'},
        {"pkg/interfaces.go": None},
    ),
    "a word stood amid a message": (
        "Mark the need as `Demonstrated`.",
        {"prompt.yml": "text: Say whether it is Demonstrated or not\n"},
        {"prompt.yml": "text: Say it\n"},
    ),
    "a feature loses its plural": (
        "Keep Dialogs small.",
        dict.fromkeys(DIALOGS, "package dialogs\n"),
        dict.fromkeys(DIALOGS) | {"ui/dialog/open.go": "package dialog\n"},
    ),
    "a workspace stops depending on its own package": (
        "The server talks to Remote and Redis.",
        {
            "Cargo.toml": '[dependencies]\nremote = { path = "remote" }\n',
            "remote/Cargo.toml": '[package]\nname = "remote"\n',
        },
        {"Cargo.toml": "[dependencies]\n"},
    ),
    "a word is also a folder": (
        "The `pay-later` skill does that.",
        {"skills/pay-later/notes.txt": "", "plugin.json": '{"skill": "pay-later"}'},
        {"plugin.json": "{}"},
    ),
    "a number matched some record": (
        "Pass the id 5 to it.",
        {"data.json": '{"tasks": [{"id": 5}]}'},
        {"data.json": '{"tasks": []}'},
    ),
    "an example in brackets": (
        "Export each helper (like `add_tax()`).",
        {"src/tax.py": TAX},
        {"src/tax.py": ""},
    ),
    "a switch is said the other way": (
        "Tests run with `ALLOW_REQUESTS = False`.",
        {"src/models.py": "ALLOW_REQUESTS = True\n"},
        {"src/other.py": ""},
    ),
}


@pytest.mark.parametrize(("line", "code", "change"), HARMLESS.values(), ids=HARMLESS)
def test_a_harmless_change_is_no_finding(repo, line, code, change):
    repo.commit(code | {"AGENTS.md": line})
    repo.commit(change)
    assert findings(repo) == []


def test_a_word_that_another_file_lost_does_not_date_a_new_sentence(repo):
    repo.commit({"src/env.py": TOKEN, "NOTES.md": "The server reads `SHOP_TOKEN` at the start."})
    repo.commit({"src/env.py": ""})
    repo.commit({"NOTES.md": "", "AGENTS.md": "Ask a colleague for your own `SHOP_TOKEN`."})
    assert findings(repo) == []


def test_source_code_is_not_read_as_markdown(repo):
    assert "is source code" in repo.dim("lint", "src/store.py", code=1).err


@pytest.mark.parametrize(
    ("line", "code", "move", "breaking"),
    [
        (
            "Call `add_tax()` last.",
            {"src/tax.py": TAX},
            {"src/tax.py": "", "src/store.py": TAX},
            {"src/store.py": ""},
        ),
        (
            "Run `make lint` first.",
            {"Makefile": f"lint:\n{RUFF}"},
            {"Makefile": "include checks.mk\n", "checks.mk": f"lint:\n{RUFF}"},
            {"checks.mk": f"style:\n{RUFF}"},
        ),
        (
            "The server reads `SHOP_TOKEN`.",
            {"src/env.py": TOKEN},
            {"src/env.py": "", "src/store.py": TOKEN},
            {"src/store.py": ""},
        ),
    ],
    ids=["name", "task", "word"],
)
def test_a_harmless_move_is_not_blamed(repo, line, code, move, breaking):
    repo.commit(code | {"AGENTS.md": line})
    repo.commit(move)
    assert findings(repo) == []
    culprit = repo.commit(breaking)
    assert [it["commit"] for it in findings(repo)] == [culprit]


def test_an_import_left_behind_does_not_hide_a_move(repo):
    repo.commit({"src/tax.py": TAX, "AGENTS.md": "`add_tax()` is defined in `src/tax.py`."})
    repo.commit({"src/tax.py": "from store import add_tax\n", "src/store.py": TAX})
    assert flagged(repo) == [(1, "stale", "add_tax()")]


@pytest.mark.parametrize("line", ["We no longer use `src/env.py`.", "Don\u2019t use `SHOP_TOKEN`."])
def test_what_is_said_not_to_be_used_may_go(repo, line):
    repo.commit({"src/env.py": TOKEN, "AGENTS.md": line})
    repo.commit({"src/env.py": None})
    assert findings(repo) == []


def test_what_replaced_something_is_checked(repo):
    repo.commit({"AGENTS.md": "`old.py` was replaced by `src/store.py`."})
    repo.commit({"src/store.py": None})
    assert flagged(repo) == [(1, "stale", "src/store.py")]


def test_a_product_is_found_within_a_name_in_its_own_spelling(repo):
    repo.commit({"src/e.py": "T = {'quickbooks': 1}\n", "AGENTS.md": "It exports to QuickBooks."})
    repo.commit({"src/e.py": "class QuickBooksExport: ...\n"})
    assert findings(repo) == []


def test_a_section_sets_aside_its_subsections_in_a_file_without_a_title(repo):
    repo.commit({"AGENTS.md": "## Roadmap\n\n### Refunds\n\nThey are in `src/refunds.py`.\n"})
    assert findings(repo) == []


def test_the_examples_that_a_repository_has_are_checked_under_their_heading(repo):
    text = "# Shop\n\n## Examples\n\nRunnable examples in `demo/`.\n\nTry `src/yours.py`.\n"
    repo.commit({"demo/a.py": "", "AGENTS.md": text})
    repo.commit({"demo/a.py": None})
    assert flagged(repo) == [(5, "stale", "demo/")]


def test_keys_that_moved_with_their_file_are_not_stale_too(repo):
    text = "- Roles are in `roles.yml`:\n  - `research` and `fallback`\n"
    repo.commit({"roles.yml": "research: a\nfallback: b\n", "AGENTS.md": text})
    repo.commit({"roles.yml": None, "src/roles.py": "ROLES = ['research', 'fallback']\n"})
    assert flagged(repo) == [(1, "stale", "roles.yml")]
