"""PATTERN and NO_PATTERN."""

import sys
import time

import pytest

from dimag.code.patterns import source
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.git.repository import Repository
from dimag.git.snapshot import CommitSnapshot
from dimag.model.evidence import Evidence, Finding

RULE = "NO_PATTERN:web :: console.log($$$)"
DEMAND = "PATTERN:web :: start($$$)"
NESTED = "".join(" " * depth + "if a:\n" for depth in range(600)) + " " * 600 + "f('a')"
LOGS = "// é\nconsole.log(\n  'café',\n);\n"


@pytest.fixture
def web(repo):
    repo.commit(
        {
            "web/app.ts": "// console.log('no')\nstart('console.log(1)');\n",
            "web/view.jsx": "export const View = () => <p>console.log(1)</p>;\n",
            "web/README.md": "Never call console.log(x).\n",
            "web/logo.png": b"\x89PNG\0\0",
        }
    )
    return repo


def outcome(repo, text):
    """As for evidence that arrived by sync, which nothing has refused."""
    git = Repository(repo.path)
    context = CheckContext(CommitSnapshot(git, git.head), None)
    evidence = Evidence(*text.split(":", 1))
    registry.announce(evidence, context)
    return registry.check(evidence, context)


@pytest.mark.parametrize(
    ("evidence", "files", "expected"),
    [
        (RULE, {}, ("PASS", "no match in 2 files")),
        (RULE, {"web/new.MJS": LOGS}, ("FAIL", "found at web/new.MJS:2")),
        (RULE, {"web/run": "#!/usr/bin/env node\nconsole.log(1)\n"}, ("FAIL", "web/run:2")),
        (RULE, {"web/a.ts": "function f( {\n"}, ("UNKNOWN", "web/a.ts:1 does not parse")),
        (RULE, {"web/a.ts": LOGS + "function f( {\n"}, ("FAIL", "web/a.ts:2")),
        (RULE, {"web/a.ts": "export type * from './b';\n"}, ("PASS", "3 files")),
        (RULE, {"web/a.ts": "\0\1\2\3" * 9 + "\0"}, ("UNKNOWN", "web/a.ts")),
        (RULE, {"web/a.vue": f"<p/>\n<script>\n{LOGS}</script>"}, ("FAIL", "web/a.vue:4")),
        (RULE, {"web/a.vue": '<a @click="console.log(1)"/>'}, ("UNKNOWN", "outside its scripts")),
        (RULE, {"web/a.coffee": "console.log 1\n"}, ("UNKNOWN", "web/a.coffee has the pattern's")),
        (RULE, {"web/a.coffee": "start 1\n"}, ("PASS", "no match")),
        (RULE, {"web/a.js": "a();\n" * 200_001}, ("UNKNOWN", "over 1,000,000 characters")),
        (RULE, {"web/a.js": "a();" * 20_000}, ("UNKNOWN", "web/a.js is minified")),
        (RULE, {"web/app.ts": None, "web/view.jsx": None}, ("UNKNOWN", "web has no code")),
        (RULE, {"web/a.py": NESTED}, ("UNKNOWN", "depths of indentation")),
        (RULE, {"web/a.js": "console.log(1);\n" * 6000}, ("FAIL", "web/a.js:1 and more")),
        (DEMAND, {}, ("PASS", "found at web/app.ts:2")),
        (DEMAND, {"web/app.ts": "// start()\n"}, ("FAIL", "no match in 2 files")),
        (DEMAND, {"web/app.ts": "start();\nfunction f( {\n"}, ("UNKNOWN", "does not parse")),
        (DEMAND, {"web/a.ts": "function f( {\n"}, ("PASS", "web/app.ts:2")),
        (DEMAND, {"web/app.ts": None, "web/view.jsx": None}, ("UNKNOWN", "web has no code")),
    ],
)
def test_verdicts_after_a_result_was_kept(web, evidence, files, expected):
    web.remember("Claim", evidence)
    time.sleep(0.06)
    web.verify()
    assert web.verify()["evidence"][0]["cached"]
    web.commit(files)
    result, detail = web.outcome()
    assert result == expected[0]
    assert expected[1] in detail


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_finding_is_the_same_however_the_file_was_saved(web, encoding, newline):
    web.commit({"web/a.js": LOGS.replace("\n", newline).encode(encoding)})
    expected, found = "no code like console.log($$$)", "console.log(\n  'café',\n)"
    assert outcome(web, RULE).findings == (Finding("web/a.js", 2, "console.log(", expected, found),)


@pytest.mark.parametrize(
    ("payload", "problem"),
    [
        (r"web :: console\.log\(", r"is a regex, at column 8: `\.log\(`"),
        ("web :: console.log($$$", "never closes a `(`, at column 12"),
        ("web :: a(); b()", "several pieces of code, at column 6"),
        ("web :: $X", "would match any code"),
        ("web :: def f(): $$$", "is not valid in TypeScript"),
        ("web/README.md :: f()", "has no code in a language that dim parses"),
    ],
)
@pytest.mark.parametrize("name", ["PATTERN", "NO_PATTERN"])
def test_a_mistake_is_refused_when_written_and_unknown_when_synced(
    web, capfd, name, payload, problem
):
    assert problem in web.dim("remember", "Claim", "-e", f"{name}:{payload}", code=1).err
    checked = outcome(web, f"{name}:{payload}")
    assert (checked.result, problem in checked.detail) == ("UNKNOWN", True)
    assert not capfd.readouterr().err


def test_a_pattern_applies_to_the_languages_in_which_it_is_valid(web):
    web.commit({"web/tool.py": "def broken(:\n"})
    web.remember("Claim", "NO_PATTERN:web :: $A === $B")
    assert web.outcome()[0] == "PASS"


def test_a_shell_script_does_not_excuse_a_typo(web):
    web.commit({"web/run.sh": "ls\n"})
    refused = web.dim("remember", "Claim", "-e", "NO_PATTERN:web :: thrw new Error", code=1)
    assert "name only those" in refused.err
    web.remember("Claim", "NO_PATTERN:web/*.sh :: rm -rf $$$")


@pytest.mark.parametrize(("evidence", "moved"), [(RULE, "UNKNOWN"), (DEMAND, "FAIL")])
def test_a_renamed_folder_is_reanchored(web, evidence, moved):
    memory = web.remember("Claim", evidence)
    web.sh("git mv web site; git commit -qm Move")
    result, detail = web.outcome()
    assert (result, "web was renamed to site" in detail) == (moved, True)
    web.dim("update", memory, "--reanchor")
    assert web.result() == "PASS"


def test_check_and_why_point_at_the_change(web):
    memory = web.remember("No logging", RULE)
    web.verify()
    web.write({"web/new.js": LOGS})
    web.sh("git add -A")
    assert "web/new.js:2" in web.dim("check", code=None).text
    web.commit(message="Add logging")
    web.commit({"web/other.js": "a();\n"})
    web.verify()
    assert "Add logging" in web.dim("why", memory, code=None).text


def test_a_file_is_parsed_once_for_all_patterns(web, monkeypatch):
    for number, evidence in enumerate((RULE, DEMAND, "NO_PATTERN:web/*.ts :: debugger")):
        web.remember(f"Claim {number}", evidence)
    web.commit({"web/app.ts": "start('once');\n", "web/view.jsx": "once();\n"})
    parsed, parse = [], source.parse
    monkeypatch.setattr(source, "parse", lambda *args: parsed.append(args) or parse(*args))
    web.dim("verify")
    assert sorted(grammar for _, grammar in parsed) == ["javascript", "typescript"]


@pytest.mark.parametrize("evidence", [RULE, DEMAND])
def test_without_the_extra(web, monkeypatch, evidence):
    monkeypatch.setitem(sys.modules, "ast_grep_py", None)
    checked = outcome(web, evidence)
    assert (checked.result, "`code` extra" in checked.detail) == ("UNKNOWN", True)
    assert "pip install" in web.dim("remember", "Claim", "-e", evidence, code=1).err


def test_other_evidence_does_not_load_the_parser(repo):
    repo.remember("Claim", "ABSENT:src :: eval")
    imports = repo.sh("PYTHONPROFILEIMPORTTIME=1 dim verify")
    assert "ast_grep" not in imports
    assert "code.patterns" not in imports
