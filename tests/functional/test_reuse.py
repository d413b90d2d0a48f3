"""A reused result must be the one that a fresh run would give."""

import os
import random
import shutil
import time
from pathlib import Path

import pytest

from dimag import Project
from dimag.store import yaml_text
from dimag.verify import fingerprints


def rest():
    """Files that changed within the last tick of the clock are never vouched for."""
    time.sleep(0.06)


def warm(repo):
    rest()
    repo.json("verify")


def cached(repo, *args):
    return [piece["cached"] for piece in repo.verify(*args)["evidence"]]


def test_only_checks_that_read_a_changed_file_run_again(repo):
    repo.remember(
        "Claim",
        "STATIC_CHECK:grep -q Shop README.md && test -f src/store.py",
        "COMMIT_REF:HEAD:README.md",
        "CONTAINS:*.md :: Shop",
        "STATIC_CHECK:! grep -rq float src",
        "ABSENT:src :: float",
        options=["-p", "README.md"],
    )
    warm(repo)
    assert cached(repo) == [True] * 5
    assert cached(repo, "--fresh") == [False] * 5
    repo.commit({"src/money.py": "edited\n"})
    assert cached(repo) == [True, True, True, False, False]


def test_the_deep_tier_always_runs(repo):
    repo.remember("Claim", "TEST_RESULT:test -f README.md")
    rest()
    assert cached(repo, "--deep") == cached(repo, "--deep") == [False]


def test_reuse_does_not_outlive_an_approval(repo):
    repo.remember("Claim", "STATIC_CHECK:test -f README.md")
    warm(repo)
    repo.dim("trust", "revoke", "all")
    assert repo.result() == "SKIPPED"


def test_a_file_as_new_as_the_clocks_tick_is_not_vouched_for(repo, monkeypatch):
    monkeypatch.setattr(fingerprints, "_FINE_TICK", 600 * 10**9)
    repo.remember("Claim", "STATIC_CHECK:grep -q Shop README.md", "CONTAINS:README.md :: Shop")
    warm(repo)
    assert cached(repo) == [False, False]


@pytest.mark.parametrize(
    ("command", "before", "after"),
    [
        ("grep -q Shop README.md", ":", "echo Gone > README.md"),
        ("grep -qs x brief", "echo x > brief", "rm brief"),
        (
            "grep -q x src/money.py",
            "mv src old; mkdir src; echo x > src/money.py",
            "rm -r src; mv old src",
        ),
    ],
)
def test_a_file_that_changes_during_the_run(repo, home, monkeypatch, command, before, after):
    real, once = shutil.which("grep"), home / "once"
    meddle = f'[ -f {once} ] && exec {real} "$@"\n: > {once}\n{before}\n{real} "$@" && {after}\n'
    repo.write({home / "bin/grep": f"#!/bin/sh\n{meddle}"})
    monkeypatch.setenv("PATH", f"{home}/bin:{os.environ['PATH']}")
    repo.remember("Claim", f"STATIC_CHECK:{command}")
    rest()
    assert (repo.result(), repo.result()) == ("PASS", "FAIL")


def test_identical_commands_run_once(repo):
    for claim in "AB":
        repo.remember(claim, "STATIC_CHECK:echo >> ran")
    repo.dim("verify")
    assert (repo / "ran").read_text() == "\n"


def test_an_unchanged_run_writes_nothing_and_imports_little(repo, home):
    repo.remember("Claim", "STATIC_CHECK:test -d src", "COMMIT_REF:HEAD:src", "ABSENT:src :: zz")
    repo.dim("init")
    warm(repo)

    def times():
        files = [*(repo / ".git").rglob("*"), *home.rglob("*")]
        return {path: path.stat().st_mtime_ns for path in files}

    before = times()
    imported = repo.sh("python -X importtime -m dimag hook post-merge").split()
    assert times() == before
    assert not {"pygit2", "yaml", "rich", "re2"} & set(imported)


def test_a_hook_keeps_to_its_budget_and_takes_the_rest_first(repo):
    repo.remember("Claim", *(f"STATIC_CHECK:echo {name} >> ran" for name in "abc"))
    repo.sh("git config dimag.hookBudget 0")
    for _ in range(4):
        assert "2 checks left" in repo.dim("hook", "post-merge").out
    assert (repo / "ran").read_text().split() == list("abca")
    repo.dim("verify", "--quiet")
    assert len((repo / "ran").read_text().split()) == 7


def test_a_hook_with_nothing_to_do_starts_no_python(team, home):
    ann = team[0]
    ann.remember("Claim")
    ann.sh("git push")
    ann.write({home / "python": "#!/bin/sh\ntouch ~/started\n"})
    ann.sh(f"sed -i.old 's|^python=.*|python={home}/python|' .git/dimag/hook")
    ann.commit()
    ann.sh("git checkout -q -- README.md; git push -q; git push -q ../hub.git main")
    assert not (home / "started").exists()
    ann.sh("git switch -qc other")
    assert (home / "started").exists()


def test_syncing_one_memory_parses_only_that_one(team, monkeypatch):
    ann, bob = team
    ann.dim("import", "-", stdin="".join(f"- claim: Claim {n}\n" for n in range(300)))
    ann.dim("sync")
    bob.dim("sync")
    for clone in team:
        clone.remember(f"New from {clone.path.name}")
    ann.dim("sync")
    parsed, load = [], yaml_text.load
    monkeypatch.setattr(yaml_text, "load", lambda text: parsed.append(text) or load(text))
    bob.dim("sync")
    assert len(bob.claims()) == 302
    assert [b"New from ann" in text for text in parsed] == [True]


FILES = ["a", "b", "d/a", "d/b", "d/e/a", "d/x.log", "link", "d/link", "via/a"]
FOLDERS = ["d", "d/e", "via", "."]
WORDS = ["one", "two", "six"]


def random_command(chance):
    def call():
        file, folder, word = (chance.choice(pool) for pool in (FILES, FOLDERS, WORDS))
        return chance.choice(["", "! "]) + chance.choice(
            [
                f"test {chance.choice(['-f', '-e', '-s', '-x', '-L'])} {file}",
                f"[ -d {folder} ]",
                f"grep -q {word} {file}",
                f"grep -qs {word} {file} {chance.choice(FILES)} 2>/dev/null",
                f"grep -qf {chance.choice(FILES)} {file}",
                f"grep -{chance.choice('rR')}q --exclude-dir=.git {word} {folder}",
                f"grep -rq --exclude-dir e --include '*.log' {word} {folder}",
                f"head -n 1 {file} | grep -q {word}",
                f"cmp -s {file} {chance.choice(FILES)}",
            ]
        )

    return call() + "".join(
        chance.choice([" && ", " || "]) + call() for _ in range(chance.randrange(2))
    )


def random_edit(chance, repo):
    file, other, word = (chance.choice(pool) for pool in (FILES, FILES, WORDS))
    return chance.choice(
        [
            f"mkdir -p {Path(file).parent}; echo {word} > {file}",
            f"mkdir -p {Path(file).parent}; echo {word} > {file}",
            f"touch -r {file} ~/time; echo {word} > {file}; touch -r ~/time {file}",
            f"echo {word} > ~/outside",
            f"rm {file}",
            f": > {file}",
            f"chmod +x {file}",
            f"mv {file} {other}",
            f"git mv {file} {other}",
            f"ln -sfn {chance.choice([repo / other, '~/outside', 'nowhere'])} {file}",
            f"ln -sfn {chance.choice(['d', 'd/e'])} via",
            "rm -r d/e",
            f"git rm -rq --cached {chance.choice([file, 'd'])}",
            f"git update-index --assume-unchanged {file}",
            "git add -A; git commit -qm Edit",
            "git checkout -q HEAD -- .",
        ]
    )


@pytest.mark.parametrize("seed", range(6))
def test_reused_and_fresh_results_agree(repo, monkeypatch, seed):
    if seed % 3 == 2:
        monkeypatch.setattr("dimag.git.worktree._FEW_FILES", 1)
    chance = random.Random(seed)
    repo.write({name: chance.choice(WORDS) + "\n" for name in FILES[:6]})
    repo.sh("echo '*.log' > .gitignore; ln -s a link; ln -s ../b d/link; ln -s d/e via")
    repo.commit()
    evidence = [f"STATIC_CHECK:{random_command(chance)}" for _ in range(30)]
    for path in ("a", "d", "d/e/a", "d/*"):
        evidence += [f"{kind}:{path} :: {chance.choice(WORDS)}" for kind in ("CONTAINS", "ABSENT")]
        evidence += [f"PATH_EXISTS:{path}", f"COMMIT_REF:HEAD:{path}"]
    project = Project(repo.path)
    project.remember("Claim", evidence=evidence, approve_commands=True)

    reused = 0
    for _ in range(25):
        edit = random_edit(chance, repo)
        repo.sh(edit, code=None)
        if chance.random() < 0.8:
            rest()
        first, second = (
            project.verify(fresh=fresh).memories[0].outcomes for fresh in (False, True)
        )
        for (piece, outcome), (_, fresh) in zip(first, second, strict=True):
            assert (outcome.result, outcome.detail) == (fresh.result, fresh.detail), (edit, piece)
            reused += outcome.cached
    assert reused > 150
