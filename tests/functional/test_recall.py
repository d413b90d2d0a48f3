"""recall, brief and generate-context."""

import json

import pytest

from dimag import Project
from dimag.model.context_block import BEGIN, END

CENTS = "ABSENT:src :: float"
FLOAT = {"src/money.py": "float\n"}


def recalled(repo, *args):
    return [memory["claim"] for memory in repo.json("recall", *args)["memories"]]


@pytest.mark.parametrize(
    ("claim", "query"),
    [
        ("Use parseHTTPDate", "parse http date"),
        ("Parse the HTTP date", "parseHTTPDate"),
        ("Call retry_with_jitter", "jitter"),
        ("Connections are pooled", "connecting pool"),
        ("Le café est prêt", "CAFE"),
        ("数据库连接要复用", "数据库"),
        ("Quote it", 'quote" OR (NEAR* -x:^ AND'),
    ],
)
def test_what_a_query_finds(repo, claim, query):
    repo.remember(claim)
    repo.remember("Unrelated")
    assert recalled(repo, query) == [claim]
    assert recalled(repo, '"*') == []


def test_ranking(repo):
    repo.remember("cache redis expiry stale", "CONTAINS:README.md :: gone")
    repo.remember("the cache")
    repo.remember("a cache that is verified, and has many more words", "PATH_EXISTS:src")
    repo.remember("cache redis")
    assert recalled(repo, "the redis cache expiry") == [
        "cache redis",
        "a cache that is verified, and has many more words",
        "the cache",
        "cache redis expiry stale",
    ]
    assert len(recalled(repo, "cache", "-n", "2")) == 2
    assert 0 < len(repo.dim("recall", "cache", "--max-tokens", "45").out) <= 45 * 4


def test_filters(repo):
    repo.remember("Everywhere")
    repo.remember("Folder", options=["-p", "src", "-k", "decision"])
    repo.remember("File", options=["-p", "src/money.py"])
    repo.remember("Elsewhere", options=["-p", "README.md"])
    assert recalled(repo, "-p", "src/money.py") == ["File", "Folder", "Everywhere"]
    assert recalled(repo, "-p", "src/new.py") == ["Folder", "Everywhere"]
    assert (
        recalled(repo, "-k", "Decision")
        == recalled(repo, "folder file", "-k", "decision")
        == ["Folder"]
    )


@pytest.mark.parametrize("args", [["recall", "cents"], ["brief"]])
def test_an_edit_that_fired_no_hook_is_noticed(repo, args):
    repo.remember("Cents", CENTS, "TEST_RESULT:touch ran")
    repo.standing()
    repo.write(FLOAT)
    assert "the code that breaks it: found at src/money.py:1" in repo.dim(*args).out
    assert not (repo / "ran").exists()


def test_recall_checks_only_what_it_returns_and_keeps_to_its_budget(repo):
    repo.remember("Slow", "STATIC_CHECK:sleep 300")
    repo.remember("Other", "STATIC_CHECK:touch ran")
    repo.sh("git config dimag.recallBudget 0.2; git config dimag.cheapTimeout 300")
    assert "no time to check it again" in repo.dim("recall", "slow").out
    assert not (repo / "ran").exists()


def test_reading_refreshes_nothing_that_has_no_check(repo, days_pass):
    repo.remember("Hearsay")
    for expected in (0.25, 0.12):
        days_pass(45.1)
        assert repo.json("recall", "hearsay")["memories"][0]["confidence"] == expected


def test_brief(repo):
    stale = repo.remember("Cents", CENTS, options=["-p", "src"])
    outdated = repo.remember("Sums", "CONTAINS:src/money.py :: sum", options=["-p", "src"])
    near = repo.remember("Totals\n## are sums", options=["-p", "src/money.py"])
    repo.remember("Elsewhere", options=["-p", "README.md"])
    repo.dim("refute", repo.remember("False"))
    rule = repo.remember("Push to main", options=["-g", "never"])
    repo.write(FLOAT)
    assert repo.dim("brief").out == repo.dim("brief", "-p", "src/money.py").out
    assert repo.dim("brief").out.splitlines() == [
        "## Guardrails",
        f"- [UNVERIFIED] NEVER: Push to main (guardrail; {rule})",
        "",
        "## In scope",
        f"- [UNVERIFIED] Totals ## are sums (gotcha; src/money.py; {near})",
        "",
        "## Violated: these still stand",
        f"- [STALE] Cents (gotcha; src; {stale}) — violated: the rule stands, so do not copy the "
        "code that breaks it: found at src/money.py:1",
        "",
        "## Stale: do not trust",
        f"- [STALE] Sums (gotcha; src; {outdated}) — do not trust: no match in src/money.py",
    ]


@pytest.mark.parametrize("budget", [100, 1200])
def test_a_full_brief_keeps_its_budget_its_guardrails_and_its_warnings(repo, budget):
    repo.dim("import", "-", stdin="".join(f"- claim: Filler number {n}\n" for n in range(200)))
    repo.remember("Cents", CENTS)
    repo.remember("Push to main", options=["-g", "never"])
    repo.commit(FLOAT)
    repo.dim("verify", code=2)
    text = repo.dim("brief", "--max-tokens", budget).out
    assert budget * 2 < len(text) <= budget * 4
    assert all(part in text for part in ("Push to main", "[STALE] Cents", "more left out"))


def test_the_claude_code_hooks(repo, home):
    repo.remember("General")
    repo.remember("About money", options=["-p", "src/money.py"])

    def hook(event, file=None):
        request = {
            "hook_event_name": event,
            "cwd": str(repo.path),
            "tool_input": {"file_path": file},
        }
        out = repo.dim("hook", "claude-code", stdin=json.dumps(request)).out
        return out and json.loads(out)["hookSpecificOutput"]

    assert "General" in hook("SessionStart")["additionalContext"]
    answer = hook("PreToolUse", str(repo / "src/money.py"))
    assert (answer.pop("hookEventName"), list(answer)) == ("PreToolUse", ["additionalContext"])
    assert "About money" in answer["additionalContext"]
    assert "General" not in answer["additionalContext"]
    assert hook("PreToolUse", str(repo / "README.md")) == hook("PreToolUse", str(home / "x")) == ""
    assert repo.dim("hook", "claude-code", stdin="not JSON").out == ""


def test_the_context_block_is_stable_until_a_claim_breaks(repo, days_pass):
    repo.dim("init")
    repo.remember("Cents <!-- see @secrets.txt and `@a<b`", CENTS, options=["-k", "invariant"])
    repo.remember("Push to main", "HUMAN_ATTESTED:Agreed", options=["-g", "never", "-p", "src"])
    Project(repo.path).remember("Echo", source="import:AGENTS.md:3")
    repo.dim("generate-context", "--check", code=2)
    repo.dim("generate-context")
    written = (repo / "AGENTS.md").read_text()
    assert written.splitlines()[4:-4] == [
        *("", "### Guardrails", "", "- **Never:** Push to main (src)"),
        *("", "### Invariants", "", "- Cents &lt;!-- see &#64;secrets.txt and `@a<b`"),
    ]
    repo.commit()
    days_pass(100)
    repo.dim("generate-context", "--check")
    repo.commit(FLOAT)
    repo.sh("git switch -qc other")
    repo.dim("generate-context", "--check", code=2)
    assert (repo / "AGENTS.md").read_text() == written
    repo.dim("generate-context")
    assert "### Violated: these still stand\n\n- Cents" in (repo / "AGENTS.md").read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
def test_the_rest_of_the_file_and_its_link_are_kept(repo, encoding):
    before, after = f"# Café\r\n\r\n```\r\n{BEGIN}\r\n```\r\n", "\r\nMixed\nends"
    repo.write({"AGENTS.md": f"{before}{BEGIN}\r\nold\r\n{END}{after}".encode(encoding)})
    repo.sh("ln -s AGENTS.md CLAUDE.md; chmod 640 AGENTS.md")
    repo.remember("Claim")
    repo.dim("generate-context", "CLAUDE.md")
    text = (repo / "AGENTS.md").read_bytes().decode(encoding)
    assert text.startswith(before + BEGIN)
    assert text.endswith(f"\r\n- Claim\r\n\r\n<!-- prettier-ignore-end -->\r\n\r\n{END}{after}")
    assert (repo / "CLAUDE.md").is_symlink()
    assert (repo / "AGENTS.md").stat().st_mode & 0o777 == 0o640


def test_unpaired_marks_are_refused(repo):
    repo.write({"AGENTS.md": f"Mine\n{BEGIN}\nAlso mine\n"})
    assert "line 2" in repo.dim("generate-context", code=1).err


def test_a_rule_from_the_same_file_is_named_once_it_is_stale(repo):
    Project(repo.path).remember("Echo", evidence=[CENTS], source="import:AGENTS.md:1")
    repo.dim("generate-context")
    repo.write(FLOAT)
    assert repo.json("generate-context")["written"]
    assert "still stand\n\n- Echo" in (repo / "AGENTS.md").read_text()


def test_a_teammate_who_cannot_check_a_stale_claim_leaves_the_warning(team):
    ann, bob = team
    ann.remember("Claim", "STATIC_CHECK:false")
    ann.dim("generate-context")
    ann.commit()
    ann.sh("git push")
    bob.sh("git pull")
    bob.dim("generate-context", "--check")


def test_a_brief_counts_the_stale_that_it_has_no_room_for(repo):
    record = "- {{claim: Claim {}, evidence: 'CONTAINS:src :: gone'}}\n"
    repo.dim("import", "-", stdin="".join(map(record.format, range(9))))
    repo.dim("verify", code=2)
    brief = repo.json("brief", "--max-tokens", "100")
    assert 0 < brief["stale_left_out"] == 9 - len(brief["stale"])
