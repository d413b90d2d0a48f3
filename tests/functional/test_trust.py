"""A teammate's commands, the prompt, and CI."""

import re

import pytest
import yaml
from support.world import ROOT, Repo, every_command

NASTY = "a\x1b[2Jb\u202ec\rd[bold red]e[/]\nf\x9bg"
NASTY_SHOWN = "a\\x1b[2Jb\\u202ec\\rd[bold red]e[/]\\n"


def share(author, reader, claim, *evidence):
    memory = author.remember(claim, *evidence)
    author.dim("sync")
    reader.dim("sync")
    return memory


def ran(clone):
    return sorted(path.name for path in clone.path.glob("ran*"))


def test_the_prompt(team):
    ann, bob = team
    share(ann, bob, "Claim", *(f"STATIC_CHECK:touch ran{number}" for number in range(1, 7)))
    out = bob.dim("verify", "--trust", stdin="y\nn\n\nd\nq\ny\n").out
    assert out.splitlines()[:5] == [
        "1 of 6: STATIC_CHECK, cheap tier (hooks will run it)",
        "  claim:  Claim",
        "  author: Ann <ada@example.com> (as the memory states it)",
        "  │ touch ran1",
        "Run it on this machine? [y]es / [N]o / [d]eny for good / [q]uit: y",
    ]
    assert ran(bob) == ["ran1"]
    out = bob.dim("verify", "--trust", stdin="y").out
    assert "1 of 4" in out
    assert "denied on this machine" in out
    assert ran(bob) == ["ran1", "ran2"]


def test_nothing_runs_until_the_questions_are_over(team):
    ann, bob = team
    share(ann, bob, "Claim", "STATIC_CHECK:touch ran", "STATIC_CHECK:true")
    bob.sh("(echo y; sleep 2; ls > ~/seen; echo y) | dim verify --trust")
    assert "ran" not in bob.sh("cat ~/seen")


def test_the_hook_says_once_what_awaits_approval(team):
    ann, bob = team
    ann.remember("Claim", "STATIC_CHECK:touch ran", "TEST_RESULT:touch ran2")
    for expected in (
        [
            "dim: Ann added 1 memory.",
            "dim: 2 new commands await approval. Inspect with `dim verify --trust`.",
        ],
        [],
    ):
        ann.commit()
        ann.sh("git push")
        assert bob.sh("git pull -q").splitlines() == expected
    assert ran(bob) == []


@pytest.mark.parametrize("new", ["TEST_RESULT:touch ran ", "STATIC_CHECK:touch ran"])
def test_an_edited_or_retyped_command_is_unapproved_again(team, new):
    ann, bob = team
    memory = share(ann, bob, "Claim", "TEST_RESULT:touch ran")
    bob.dim("verify", "--trust", stdin="y\n")
    ann.dim("update", memory, "--remove-evidence", "1", "-e", new.replace("ran ", "ran2"))
    ann.dim("sync")
    bob.dim("sync")
    assert bob.result("--deep") == "SKIPPED"
    assert ran(bob) == []


def test_a_branch_that_changes_the_script_is_not_run_by_the_hook(team):
    ann = team[0]
    ann.commit({"check.sh": "#!/bin/sh\n"})
    ann.sh("git switch -qc evil")
    ann.commit({"check.sh": "#!/bin/sh\ntouch ran\n"})
    ann.sh("git switch -q main")
    ann.remember("Claim", "STATIC_CHECK:./check.sh")
    ann.standing()
    assert "script changed since approval" in ann.sh("git switch -q evil")
    assert ran(ann) == []
    assert "content of check.sh" in ann.dim("verify", "--trust", stdin="y\n").out
    assert ran(ann) == ["ran"]


def test_no_command_runs_what_is_unapproved(team, tmp_path):
    ann, bob = team
    marker = tmp_path / "ran"
    evidence = [f"{kind}:touch {marker}" for kind in ("STATIC_CHECK", "TEST_RESULT")]
    evidence += [f"EXEC_TRACE:touch {marker} :: x", "COMMIT_REF:HEAD:src"]
    bob.commit({"src/new.py": ""})
    bob.write({"records.yaml": yaml.safe_dump([{"claim": "Imported", "evidence": evidence}])})
    for path, command in every_command():
        if path == ("mcp",):
            continue  # It has a test of its own, through a real client.
        memory = share(ann, bob, "Claim", *evidence)
        bob.dim("verify", code=2)
        flags = [p.opts[-1] for p in command.params if getattr(p, "is_flag", False)]
        flags = [[flag] for flag in flags if flag != "--trust-commands"]
        for args in ([], ["records.yaml"], [memory], ["all"], *flags, ["--reanchor", memory]):
            bob.dim(*path, *args, code=None)
            assert not marker.exists(), (path, args)
        bob.dim("init", "--remote", "origin")
        bob.dim("forget", memory, code=None)


def test_synced_text_is_shown_whole_and_as_text(team):
    ann, bob = team
    ann.sh("git config user.name 'A\u202ennn'")
    memory = share(ann, bob, NASTY, f"STATIC_CHECK:echo '{NASTY}'; false")
    for args in (
        ["verify", "--trust"],
        ["list"],
        ["show", memory],
        ["recall", "bold"],
        ["history"],
        ["status"],
        ["review", "list"],
        ["trust", "list"],
    ):
        text = bob.dim(*args, code=None, stdin="y\n").text
        assert NASTY_SHOWN in text, args
        assert not re.search("[\x1b\u202e\r\x9b]", text), args
    for args in (["export"], ["trust", "export"], ["list", "--json"]):
        assert not re.search("[\x1b\u202e\r\x9b]", bob.dim(*args).text), args
    assert bob.json("show", memory)["claim"] == NASTY


def test_revoking_by_approval_or_by_memory(repo):
    memory = repo.remember("Claim", "STATIC_CHECK:true", "STATIC_CHECK:true; true")
    repo.standing()
    repo.dim("trust", "revoke", repo.json("trust", "list")["commands"][0]["id"][:8])
    assert [piece["result"] for piece in repo.verify()["evidence"]] == ["SKIPPED", "PASS"]
    repo.dim("trust", "revoke", memory)
    assert repo.json("trust", "list") == {"schema": 1, "commands": [], "waiting": 2}
    repo.dim("trust", "revoke", "zzz", code=1)


@pytest.mark.parametrize("forge", [0, 1], ids=["github", "gitlab"])
def test_the_ci_recipes(team, tmp_path, forge):
    ann = team[0]
    recipe = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text())[forge]
    assert yaml.safe_load(recipe)
    script = "; ".join(re.findall(r"(?m)(?:run:|-) (dim .*)$", recipe))
    ann.commit({"check.sh": "#!/bin/sh\n"})
    ids = [
        ann.remember(f"Claim {n}", "STATIC_CHECK:./check.sh", "TEST_RESULT:true") for n in "ABCD"
    ]
    ann.sh("dim trust export > .dimag-trust.yaml")
    ann.commit()
    ann.sh("git push")

    def job(name, shard, code):
        runner = Repo.clone(tmp_path / "hub.git", tmp_path / name, "--depth 1")
        variables = f"SHARD={shard}/2 CI_NODE_INDEX={shard} CI_NODE_TOTAL=2 GIT_AUTHOR_NAME=CI"
        return runner, runner.sh(f"export {variables}; {script}", code=code)

    (runner, first), (_, second) = job("one", 1, 0), job("two", 2, 0)
    assert sorted(re.findall(r"→ VERIFIED.*Claim (.)", first + second)) == list("ABCD")
    runner.dim("verify", "--strict", code=3)
    if forge == 0:
        ann.dim("sync")
        assert ann.dim("show", ids[0]).out.count("CI saw PASS") == 2
    added = ann.remember("Unreviewed", "STATIC_CHECK:touch ran")
    ann.dim("sync")
    assert ran(job("three", int(added, 16) % 2 + 1, 3)[0]) == []
