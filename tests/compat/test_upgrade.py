"""What a release left in a clone means the same after an upgrade."""

import json

from support.released import assert_contains, verdicts
from support.world import ROOT

CENTS = "ABSENT:src :: float"
FLOAT = {"src/rate.py": "RATE = float(2)\n"}
EVERY_TYPE = (
    "PATH_EXISTS:src/money.py",
    "CONTAINS:src/*.py :: ^def total",
    CENTS,
    "SYMBOL:src/money.py::total",
    "CODE_REF:src/money.py::total",
    "CODE_REF:src/money.py:1-2",
    "COMMIT_REF:HEAD",
    "COMMIT_REF:HEAD:src/money.py",
    "STATIC_CHECK:test -f src/money.py",
    "TEST_RESULT:test -s src/money.py",
    "EXEC_TRACE:ls src :: money",
    "HUMAN_ATTESTED:Agreed",
    "TICKET_REF:SHOP-1",
)
RULES = """\
# Rules

- Always open the database through `src/store.py`.
- Never round the result of `total()`.
- Use **tabs** in every
  Makefile that you write.

## Commands

| Task | Command |
|---|---|
| list the sources | `ls src` |
"""


def test_a_store_opens_whole_and_gives_the_same_verdicts(old, new):
    records = [{"claim": piece, "evidence": [piece]} for piece in EVERY_TYPE]
    old.dim("import", "-", "--trust-commands", stdin=json.dumps(records))
    edited = old.remember("Draft", CENTS, options=["-g", "never", "-p", "src", "-s", "total"])
    old.dim("update", edited, "-c", "Édité: yes", "-e", "PATH_EXISTS:README.md")
    old.dim("pin", edited)
    old.dim("refute", old.remember("Wrong"), "--reason", "Not so", "--superseded-by", edited)
    old.dim("forget", old.remember("Forgotten"))
    passing = verdicts(old, "--deep")
    assert {passing[piece] for piece in EVERY_TYPE[:-2]} == {("VERIFIED", "PASS")}
    for command in (["list"], ["export"], ["show", edited], ["history"]):
        assert_contains(new.json(*command), old.json(*command), command[0])
    assert new.dim("list").err == ""
    assert new.claims() == sorted([*EVERY_TYPE, "Édité: yes", "Wrong"])
    assert verdicts(new, "--deep", "--fresh") == passing

    new.commit({"src/money.py": None, **FLOAT})
    failing = verdicts(old, "--deep")
    holding = {"COMMIT_REF:HEAD", "HUMAN_ATTESTED:Agreed", "TICKET_REF:SHOP-1"}
    assert {piece for piece in EVERY_TYPE if failing[piece][0] != "STALE"} == holding
    assert verdicts(new, "--deep", "--fresh") == failing


def test_proposals_and_their_answers_outlast_a_repeated_import(old, new):
    old.commit({"AGENTS.md": RULES})
    approved, rejected, *waiting = (
        rule["id"] for rule in old.json("import", "AGENTS.md")["proposed"]
    )
    old.dim("review", "approve", approved)
    old.dim("review", "reject", rejected)
    queue = old.queue()
    assert len(queue) == len(waiting) == 2
    assert_contains(new.queue(), queue)
    again = new.json("import", "AGENTS.md")
    assert (again["proposed"], again["dropped"]) == ([], [])
    new.dim("review", "approve", "all")
    assert {memory["id"] for memory in new.json("list")["memories"]} == {approved, *waiting}


def test_approvals_and_denials_hold(old, new):
    old.commit({"check.sh": "#!/bin/sh\ntrue\n"})
    old.remember("Approved", "STATIC_CHECK:./check.sh")
    denied = {"claim": "Denied", "evidence": ["STATIC_CHECK:touch ran"]}
    old.dim("import", "-", stdin=json.dumps(denied))
    old.dim("verify", "--trust", stdin="d\n")
    ledger = old.json("trust", "list")
    assert sorted(record["answer"] for record in ledger["commands"]) == ["approved", "denied"]
    assert_contains(new.json("trust", "list"), ledger)
    new.dim("import", "-", "--trust-commands", stdin=json.dumps(denied | {"claim": "Again"}))
    skipped = ("UNVERIFIED", "SKIPPED")
    assert verdicts(new, "--fresh") == {
        "Approved": ("VERIFIED", "PASS"),
        "Denied": skipped,
        "Again": skipped,
    }
    new.commit({"check.sh": "#!/bin/sh\ntouch ran\n"})
    assert verdicts(new)["Approved"] == skipped
    assert not (new / "ran").exists()


def test_a_trust_file_holds(turns):
    writer, reader = turns
    writer.commit({"check.sh": "#!/bin/sh\ntrue\n"})
    writer.remember("Claim", "STATIC_CHECK:./check.sh", "TEST_RESULT:true")
    writer.commit({"trust.yaml": writer.dim("trust", "export").out})
    reader.dim("trust", "revoke", "all")
    reader.dim("verify", "--deep", "--strict", code=3)
    assert verdicts(reader, "--deep", "--trust-file", "trust.yaml") == {
        "Claim": ("VERIFIED", "PASS", "PASS")
    }


def test_the_context_block_is_still_up_to_date(old, new):
    old.write({"AGENTS.md": "# Ours\n"})
    old.remember("Prices are <whole> `cents`", CENTS, options=["-k", "invariant", "-p", "src"])
    old.remember("Push to main", options=["-g", "never"])
    old.remember("There is a README", "PATH_EXISTS:README.md")
    old.commit({"README.md": None})
    old.dim("generate-context")
    written = (old / "AGENTS.md").read_bytes()
    assert all(word in written for word in (b"cents", b"Push to main", b"README"))
    new.dim("generate-context", "--check")
    new.dim("generate-context")
    lines = (new / "AGENTS.md").read_bytes().splitlines()
    said = sorted(it for it in lines if it and b"prettier-ignore" not in it)
    assert said == sorted(filter(None, written.splitlines()))


def test_earned_confidence_survives(old, new):
    old.remember("Cents", CENTS)
    for confidence in (0.8, 0.9, 0.95):
        old.commit({"src/version.py": f"V = {confidence}\n"})
        assert old.standing() == ("VERIFIED", confidence)
    memory = new.verify()
    assert (memory["before"], memory["confidence_before"]) == ("VERIFIED", 0.95)
    assert (memory["status"], memory["confidence"]) == ("VERIFIED", 0.95)


def test_a_deep_failure_survives(old, new):
    old.remember("Tested", "PATH_EXISTS:src", "TEST_RESULT:test -f mended")
    assert old.standing("--deep") == ("STALE", 0.2)
    assert new.standing() == ("STALE", 0.2)
    new.commit({"mended": ""})
    assert new.standing() == ("STALE", 0.2)
    assert new.standing("--deep")[0] == "VERIFIED"


def test_an_acknowledged_follow_up_stays_answered(old, new):
    answered, waiting = (old.remember(claim, CENTS) for claim in ("Answered", "Waiting"))
    old.commit(FLOAT)
    old.dim("verify", code=2)
    old.dim("review", "approve", answered)
    assert set(verdicts(new).values()) == {("STALE", "FAIL")}
    assert [item["memory"][:8] for item in new.queue()] == [waiting]


def test_hooks_start_whichever_version_is_installed(installation, release, old, new, tmp_path):
    old.sh(f"git clone -q --bare . {tmp_path}/hub.git; git remote add origin {tmp_path}/hub.git")
    old.dim("init", "--pre-commit")
    old.remember("Cents", CENTS)

    def source_that_a_hook_runs():
        # Under -E, only an option can make Python say where its imports come from.
        traced = (old / ".git/dimag/hook").read_text().replace('"$python" -E', '"$python" -v -E')
        said = new.sh("sh -s probe", stdin=traced)
        return [source for source in (release, ROOT) if f"{source}/dimag/cli/" in said]

    assert source_that_a_hook_runs() == [release]
    assert "→ VERIFIED" in old.sh("git switch -qc topic")
    installation.install(ROOT)
    assert source_that_a_hook_runs() == [ROOT]

    old.write(FLOAT)
    assert "would go STALE" in old.sh("git add -A; git commit -qm Rate", code=1)
    old.sh("git commit -qm Rate --no-verify")
    assert "→ STALE" in old.sh("git commit -q --amend -m Float --no-verify")
    assert "→ VERIFIED" in old.sh("git switch -q main")
    assert "→ STALE" in old.sh("git merge -q topic")
    assert "sent 1 memory" in old.sh("git push -q origin main")
    assert all(new.json("status")["hooks"].values())


def with_hooks_of_its_own(repo):
    """Gives the repository a hook that dim edits and one that it moves. Returns its state."""
    repo.write(
        {
            ".git/hooks/post-merge": "#!/bin/sh\necho our merge\n",
            ".git/hooks/post-checkout": "#!/usr/bin/env python\nprint('our checkout')\n",
        }
    )
    return hooks_and_settings(repo)


def hooks_and_settings(repo):
    return repo.sh("cksum .git/hooks*/* .git/config")


def test_init_takes_over_the_old_hooks(old, new):
    before = with_hooks_of_its_own(old)
    old.dim("init", "--pre-commit")
    new.dim("init")
    new.remember("Cents", CENTS)
    said = new.sh("git switch -qc topic")
    assert (said.count("→ VERIFIED"), said.count("our checkout")) == (1, 1)
    assert (new / ".git/hooks/post-merge").read_text().count("# >>> dimag") == 1
    new.dim("uninstall")
    assert hooks_and_settings(new) == before


def test_uninstall_removes_the_old_hooks(old, new):
    before = with_hooks_of_its_own(old)
    old.dim("init", "--pre-commit")
    assert hooks_and_settings(new) != before
    new.dim("uninstall")
    assert hooks_and_settings(new) == before


def test_the_claude_code_hooks_still_answer(installation, old, new):
    old.dim("setup", "claude-code")
    old.remember("About money", options=["-p", "src/money.py"])
    installation.install(ROOT)
    hooks = json.loads((old / ".claude/settings.json").read_text())["hooks"]
    for event in ("SessionStart", "PreToolUse"):
        request = {
            "hook_event_name": event,
            "cwd": str(old.path),
            "tool_input": {"file_path": str(old / "src/money.py")},
        }
        old.write({"src/money.py": f"# {event}\n"})
        said = old.sh(hooks[event][0]["hooks"][0]["command"], stdin=json.dumps(request))
        assert "About money" in json.loads(said)["hookSpecificOutput"]["additionalContext"]
    new.dim("setup")
    upgraded = json.loads((new / ".claude/settings.json").read_text())["hooks"]
    assert upgraded["SessionStart"] == hooks["SessionStart"]
    assert ("PreToolUse" in upgraded, len(upgraded["Stop"])) == (False, 1)
    assert "--text-only" in (new / ".mcp.json").read_text()
