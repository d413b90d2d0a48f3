"""Lint's reports for programs."""

import json

import pytest
from support.linting import findings, outdate
from support.rules import GO, STYLE

GUIDE = f"- {STYLE}\n- Totals are in `src/monye.py`.\n"
RENAMED = "docs/style.md was renamed to docs/code.md"
MISSPELT = "src/monye.py has never existed; did you mean src/money.py?"


def sarif(repo):
    return json.loads(repo.dim("lint", "--format", "sarif", code=None).out)


def test_json(repo):
    commit = outdate(repo, GUIDE)
    report = repo.json("lint", code=2)
    assert json.loads(repo.dim("lint", "--format", "json", code=2).out) == report
    assert report == {
        "schema": 1,
        "summary": {
            "files": 1,
            "statements": 2,
            "checked": 2,
            "stale": 1,
            "missing": 1,
            "fixable": 1,
            "fixed": 0,
        },
        "findings": [
            {
                "file": "AGENTS.md",
                "line": 1,
                "column": 24,
                "level": "stale",
                "kind": "path",
                "text": "docs/style.md",
                "message": RENAMED,
                "commit": commit,
                "fix": "docs/code.md",
            },
            {
                "file": "AGENTS.md",
                "line": 2,
                "column": 18,
                "level": "missing",
                "kind": "path",
                "text": "src/monye.py",
                "message": MISSPELT,
                "commit": None,
                "fix": None,
            },
        ],
        "fixed": [],
        "files": ["AGENTS.md"],
        "notes": [],
        "diff": "",
    }


def test_json_tells_what_was_fixed_from_what_is_left(repo):
    outdate(repo, GUIDE)
    report = repo.json("lint", "--fix", code=0)
    assert [it["text"] for it in report["fixed"]] == ["docs/style.md"]
    assert [it["text"] for it in report["findings"]] == ["src/monye.py"]
    assert (report["summary"]["stale"], report["summary"]["fixed"]) == (0, 1)


def test_github(repo):
    outdate(repo, GUIDE)
    assert repo.dim("lint", "--format", "github", code=2).out.splitlines()[:-1] == [
        f"::error file=AGENTS.md,line=1,col=24,title=stale path::{RENAMED}",
        f"::warning file=AGENTS.md,line=2,col=18,title=missing path::{MISSPELT}",
    ]


def test_sarif(repo):
    outdate(repo, GUIDE)
    log = sarif(repo)
    (run,) = log["runs"]
    stale, missing = run["results"]
    file, region = {"uri": "AGENTS.md"}, {"startLine": 1, "startColumn": 24, "endColumn": 37}
    change = {"deletedRegion": region, "insertedContent": {"text": "docs/code.md"}}
    assert log["version"] == "2.1.0"
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["path"]
    assert stale == {
        "ruleId": "path",
        "level": "error",
        "message": {"text": RENAMED},
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
        "fixes": [{"artifactChanges": [{"artifactLocation": file, "replacements": [change]}]}],
    }
    assert (missing["level"], "fixes" in missing) == ("warning", False)


def test_with_no_file_to_read_a_report_still_parses(repo):
    assert findings(repo) == []
    assert sarif(repo)["runs"][0]["results"] == []


def test_a_files_name_stays_a_name(repo):
    name = "a,b: 100% é/AGENTS.md"
    outdate(repo, GO, name)
    annotation = repo.dim("lint", "--format", "github", code=2).out
    (place,) = sarif(repo)["runs"][0]["results"][0]["locations"]
    assert annotation.startswith("::error file=a%2Cb%3A 100%25 é/AGENTS.md,line=1,")
    assert place["physicalLocation"]["artifactLocation"] == {
        "uri": "a%2Cb%3A%20100%25%20%C3%A9/AGENTS.md"
    }
    assert findings(repo)[0]["file"] == name


@pytest.mark.parametrize("style", ["text", "github"])
def test_a_line_break_in_a_name_starts_no_line(repo, style):
    outdate(repo, GO, "a\n::notice::b/AGENTS.md")
    finding, _summary = repo.dim("lint", "--format", style, code=2).out.splitlines()
    assert "Go 1.23" in finding


def test_an_authors_name_stays_text(repo, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_NAME", 'A\x1b[2J "B" [red]%0A C')
    outdate(repo)
    text, annotation = (repo.dim("lint", "--format", it, code=2).out for it in ("text", "github"))
    assert "\x1b" not in text + annotation
    assert '"B" [red]%0A C' in text
    assert '"B" [red]%250A C' in annotation
    assert '"B" [red]%0A C' in findings(repo)[0]["message"]
