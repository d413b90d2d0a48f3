"""A hook looks only at what a change may have touched, and ends as if it had looked at all."""

import random
import sqlite3
import time
from contextlib import closing

import pytest
from support.branches import retries

from dimag import Project
from dimag.model.traits import TRAITS, Tier
from dimag.session import Caller
from dimag.store import rows

CENTS, SHOP = "CONTAINS:src/money.py :: cents", "STATIC_CHECK:grep -q Shop README.md"


def rest():
    """Files that changed within the last tick of the clock are never vouched for."""
    time.sleep(0.06)


def looked_at(repo, **options):
    rest()
    return sorted(it.memory.claim for it in Project(repo.path).sweep(**options).report.memories)


@pytest.fixture
def two(repo):
    ids = repo.remember("Cents", CENTS), repo.remember("Shop", SHOP)
    assert looked_at(repo) == ["Cents", "Shop"]
    return ids


@pytest.mark.parametrize("few", [2000, 0], ids=["by stamps", "by git alone"])
def test_only_the_readers_of_a_changed_file_are_loaded(repo, monkeypatch, few):
    monkeypatch.setattr("dimag.git.worktree._FEW_FILES", few)
    monkeypatch.setattr("dimag.git.footprints._FEW_WATCHED", few)
    repo.remember("Cents", CENTS), repo.remember("Shop", SHOP), repo.remember("No evidence")
    looked_at(repo)
    loaded, load = [], rows.to_memory
    monkeypatch.setattr(rows, "to_memory", lambda row: loaded.append(row["claim"]) or load(row))
    assert looked_at(repo) == loaded == []
    repo.commit({"src/money.py": "cents = 1\n"})
    assert looked_at(repo) == loaded == ["Cents"]
    repo.write({"README.md": "Gone\n"})
    assert looked_at(repo) == ["Shop"]
    assert looked_at(repo) == []
    repo.sh("git checkout -q README.md")
    assert looked_at(repo) == ["Shop"]
    assert set(repo.statuses().values()) == {"VERIFIED", "UNVERIFIED"}


def test_a_new_memory_or_approval_wakes_no_other(repo, two):
    repo.remember("New", "STATIC_CHECK:test -d src")
    assert looked_at(repo) == ["New"]
    repo.dim("trust", "revoke", two[1])
    assert looked_at(repo) == ["Shop"]
    assert looked_at(repo) == []
    repo.dim("verify", "-q", "--strict", code=3)
    repo.dim("forget", two[1])
    repo.dim("verify", "-q", "--strict")


def test_a_dormant_stale_memory_still_fails_the_run(repo, two):
    repo.commit({"README.md": "Gone\n"})
    assert looked_at(repo) == ["Shop"]
    assert repo.sh("dim verify -q", code=2) == ""
    repo.dim("verify", "-q", "--require-memories", code=2)


def test_commits_raise_confidence_without_a_write_to_any_state(repo, two):
    def states():
        with closing(sqlite3.connect(repo / ".git/dimag/checks.sqlite")) as db:
            return db.execute("SELECT * FROM states").fetchall()

    before, seen = states(), []
    for _ in range(4):
        repo.commit()
        assert looked_at(repo) == looked_at(repo) == []
        seen.append(repo.json("show", two[0])["confidence"])
    assert (seen, states()) == ([0.9, 0.95, 0.95, 0.95], before)
    repo.commit({"src/money.py": "euros\n"})
    assert "conf 0.95→0.20" in repo.dim("verify", "-q", code=2).out


@pytest.mark.parametrize("how", ["git config dimag.cheapTimeout 9", "dim purge --yes {}"])
def test_what_was_earned_while_dormant_outlasts_a_new_start(repo, two, how):
    repo.commit()
    looked_at(repo)
    repo.sh(how.format(two[1]))
    assert "Cents" in looked_at(repo)
    assert repo.json("show", two[0])["confidence"] == 0.9


@pytest.mark.parametrize(
    "away_and_back",
    [
        "dim forget {}; dim verify -q; dim undo",
        "git switch -qc b; echo euros > src/money.py; git commit -qam Euros;"
        "dim update {} --remove-evidence 1 -e 'CONTAINS:src/money.py :: euros';"
        "dim verify -q; git switch -q main",
    ],
    ids=["forgotten", "revised on a branch"],
)
def test_what_was_earned_while_dormant_is_there_on_coming_back(repo, two, away_and_back):
    repo.commit()
    looked_at(repo)
    repo.sh(away_and_back.format(two[0]))
    assert repo.json("show", two[0])["confidence"] == 0.9


def test_a_failure_that_may_lack_variables_is_not_saved_for_a_dormant_memory(repo, two):
    repo.write({"README.md": "Gone\n"})
    rest()
    Project(repo.path).on_behalf_of(Caller(has_the_environment=False)).verify()
    assert repo.statuses()["Shop"] == "VERIFIED"
    assert looked_at(repo) == ["Shop"]
    assert repo.statuses()["Shop"] == "STALE"


def test_a_brief_has_the_revision_of_a_commit_that_no_sweep_has_seen(repo):
    memory = repo.remember("Old", CENTS, options=["-p", "src"])
    repo.sh("git switch -qc b")
    repo.commit({"src/money.py": "euros\n", "README.md": "Euros\n"})
    piece = "CONTAINS:README.md :: Euros"
    repo.dim("update", memory, "-c", "New", "-p", "README.md", "--remove-evidence", 1, "-e", piece)
    repo.sh("git switch -q main; git merge -q b")
    assert (looked_at(repo), looked_at(repo)) == (["New"], [])
    repo.sh("git reset -q --hard HEAD~")
    assert "[VERIFIED] Old" in repo.dim("brief", "-p", "src/money.py").out


def test_a_dormant_pass_does_not_decay_and_a_word_does(repo, two, days_pass):
    repo.remember("Word", "HUMAN_ATTESTED:I looked")
    assert (looked_at(repo), looked_at(repo)) == (["Word"], [])
    days_pass(100)
    assert "[VERIFIED → UNVERIFIED]" in repo.dim("verify", "-q").out
    assert repo.json("show", two[0])["confidence"] == 0.8


def test_a_file_that_git_stops_tracking_is_still_watched(repo, monkeypatch, two):
    monkeypatch.setattr("dimag.git.worktree._FEW_FILES", 0)
    monkeypatch.setattr("dimag.git.footprints._FEW_WATCHED", 0)
    looked_at(repo)
    repo.sh("git rm -q --cached README.md; git commit -qm Untrack")
    looked_at(repo)
    repo.write({"README.md": "Gone\n"})
    assert looked_at(repo) == ["Shop"]


@pytest.mark.parametrize(
    ("command", "change"),
    [
        ("test ! -x README.md", "git config core.fileMode false; chmod +x README.md"),
        ("grep -qx one lines", "git config core.autocrlf true; rm lines; git checkout -q lines"),
    ],
)
def test_a_change_that_git_does_not_show_is_seen_among_many_files(
    repo, monkeypatch, command, change
):
    monkeypatch.setattr("dimag.git.worktree._FEW_FILES", 0)
    repo.commit({"lines": "one\n"})
    repo.remember("Claim", f"STATIC_CHECK:{command}")
    assert looked_at(repo) == ["Claim"]
    assert repo.sh(f"{change}; git status --short") == ""
    repo.dim("verify", "-q", code=2)


def test_a_hook_tells_of_a_command_that_a_typed_run_saw_first(team):
    ann, bob = team
    ann.remember("Shop", SHOP)
    ann.dim("sync"), bob.dim("sync")
    looked_at(bob)
    assert "1 new command awaits" in bob.dim("hook", "post-merge").out
    assert looked_at(bob, for_hook=True) == []


def test_a_sweep_that_another_overtook_vouches_for_nothing(repo, two, monkeypatch):
    from dimag.verify import sweep

    end = sweep._end

    def overtaken(*args, **options):
        monkeypatch.setattr(sweep, "_end", end)
        repo.sh("git switch -qc other; echo Gone > README.md; git commit -qam Gone")
        looked_at(repo)
        repo.sh("git switch -q main")
        end(*args, **options)

    repo.commit()
    monkeypatch.setattr(sweep, "_end", overtaken)
    looked_at(repo)
    repo.dim("verify", "-q")


def test_a_deep_run_that_ends_during_a_sweep_is_not_missed(repo, monkeypatch):
    from dimag.verify import sweep

    end = sweep._end

    def after_a_deep_run(*args, **options):
        monkeypatch.setattr(sweep, "_end", end)
        repo.dim("verify", "--deep", code=2)
        end(*args, **options)

    repo.remember("Tests pass", "TEST_RESULT:false")
    monkeypatch.setattr(sweep, "_end", after_a_deep_run)
    looked_at(repo)
    repo.dim("verify", "-q", code=2)
    looked_at(repo)
    assert looked_at(repo) == []


@pytest.mark.parametrize(
    ("part", "command"),
    [
        ("by_place", "verify -q"),
        ("readers", "verify -q"),
        ("subjects", "brief -p src/money.py"),
        ("general", "brief -p src/money.py"),
    ],
)
def test_damage_that_shows_only_midway_hides_no_memory(repo, two, part, command):
    file = repo / ".git/dimag/checks.sqlite"
    with closing(sqlite3.connect(file)) as db:
        (size,) = db.execute("PRAGMA page_size").fetchone()
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [part]).fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * size)
        opened.write(b"x" * size)
    repo.write({"src/money.py": "euros\n"})
    told = repo.dim(*command.split(), code=None).out
    assert "Cents" in told
    assert "Shop" in told


def test_states_of_the_version_before_are_kept(repo, two):
    with closing(sqlite3.connect(repo / ".git/dimag/checks.sqlite")) as db:
        for table in ("watch_mark", "sweeps", "awake", "dormant", "inputs", "readers", "subjects"):
            db.execute(f"DROP TABLE {table}")
        db.execute("PRAGMA user_version = 2")
    assert repo.json("show", two[0])["confidence"] == 0.8


def test_hooks_and_quiet_runs_do_not_import_click(repo, two):
    for command in ("hook post-merge", "verify -q", "hook claude-code"):
        assert (
            "click" not in repo.sh(f"python -X importtime -m dimag {command}", stdin="{}").split()
        )


VERSIONS = {
    "app/cart.py": [
        "import os\nLIMIT = 3\n\ndef total(cents):\n    return sum(cents)\n",
        "import os\nLIMIT = 4\n\ndef total(cents):\n    return float(cents)\n",
        "from db import store\nLIMIT = 3\n",
    ],
    "app/cli.py": [
        f"import argparse\np = argparse.ArgumentParser(prog='shop')\np.add_argument('--{it}')\n"
        for it in ("force", "quiet")
    ],
    "app/moved.py": ["", "def total(cents):\n    return sum(cents)\n"],
    "db/store.py": ["URL = 'DATABASE_URL'\n", "URL = None\n"],
    "Makefile": ["lint:\n\ttrue\n", "check:\n\ttrue\n"],
    "package.json": [
        f'{{"engines": {{"node": ">={node}"}}, "dependencies": {{"{name}": "^3"}}}}'
        for node, name in ((20, "zod"), (18, "zod"), (20, "yup"))
    ],
    "AGENTS.md": [
        "- Totals come from `total` in `app/cart.py`.\n- Always run `make lint` first.\n",
        "- Always run `make lint` first.\n",
    ],
    "src/retry.py": [retries(it)["src/retry.py"] for it in (3, 5)],
}
EVERY_TYPE = [
    "PATH_EXISTS:db/store.py",
    "CONTAINS:app :: sum",
    "ABSENT:app db :: float",
    "SYMBOL:app/cart.py::total",
    "CODE_REF:app/cart.py::total",
    "COMMIT_REF:HEAD:app/cart.py",
    "VALUE:app/cart.py::LIMIT == 3",
    "COUNT:== 1 :: app :: sum",
    "TASK:make lint",
    "DEPENDS:zod",
    "VERSION:node 20+",
    "CLI:shop --force",
    "DEFINES:total",
    "USES:DATABASE_URL",
    "PATTERN:app :: sum($X)",
    "NO_PATTERN:app :: float($X)",
    "NO_IMPORT:app :: db",
    "EACH:app/c*.py :: CONTAINS:{path} :: import os|argparse",
    "STATIC_CHECK:! grep -rq float app",
]
_UNSAID = {"STATIC_CHECK:test ! -e notes.txt", "TEST_RESULT:grep -q sum app/cart.py"}


def test_the_random_walk_has_every_cheap_type():
    cheap = {name for name, traits in TRAITS.items() if traits.tier is Tier.CHEAP}
    assert cheap <= {it.partition(":")[0] for it in EVERY_TYPE}


def random_step(chance, repo, memory):
    name, branch = chance.choice(list(VERSIONS)), chance.choice(["main", "one", "two"])
    number = chance.choice([3, 5])
    if chance.random() < 0.45:
        repo.write({name: chance.choice(VERSIONS[name])})
        return chance.choice([":", "git add -A; git commit -qm Edit"])
    piece = f"CONTAINS:src/retry.py :: RETRIES = {number}"
    return chance.choice(
        [
            *[f"git stash -qu; git switch -q {branch} || git switch -qc {branch}"] * 3,
            f"git merge -q --no-edit {branch} || git merge --abort",
            f"git rebase -q {branch} || git rebase --abort",
            "git commit -qa --amend -m Amend",
            "git reset -q --hard",
            f"git rm -qf {name}",
            f"git mv {name} {name}.old; git commit -qm Move",
            "touch notes.txt",
            "dim verify -q --deep",
            f"dim brief -p {name}",
            f"dim update {memory} -c 'Tried {number} times' --remove-evidence 1 -e '{piece}'",
        ]
    )


def standing(project):
    return {
        it.memory.claim: (
            (it.status, it.applies, it.cause),
            [(known.result, known.detail) for e in it.memory.evidence if (known := it.reading(e))],
        )
        for it in project.memories()
    }


@pytest.mark.parametrize("seed", range(4))
def test_a_sweep_and_a_fresh_run_agree_for_every_type_and_across_branches(repo, monkeypatch, seed):
    monkeypatch.setattr("dimag.evidence.search._WORTH_KEEPING", 1)
    if seed % 2:
        monkeypatch.setattr("dimag.git.worktree._FEW_FILES", 0)
        monkeypatch.setattr("dimag.git.footprints._FEW_WATCHED", 2000 * (seed == 1))
    chance, project = random.Random(seed), Project(repo.path)
    repo.commit({name: versions[0] for name, versions in VERSIONS.items()})
    for piece in (*EVERY_TYPE, *sorted(_UNSAID)):
        project.remember(piece, evidence=piece, approve_commands=True)
    memory = repo.remember("Tried 3 times", "CONTAINS:src/retry.py :: RETRIES = 3")
    repo.dim("import"), repo.dim("review", "approve", "all")

    left_alone, steps = 0, []
    for _ in range(25):
        steps.append(random_step(chance, repo, memory))
        repo.sh(f"set +e; {steps[-1]}", code=None)
        if chance.random() < 0.85:
            rest()
        swept = project.sweep()
        after_a_sweep = standing(project)
        fresh = project.verify(fresh=True)
        assert after_a_sweep == standing(project), steps
        assert swept.exit_code(strict=True) == fresh.exit_code(strict=True), steps
        left_alone += len(fresh.memories) - len(swept.report.memories)
    assert left_alone > 150
