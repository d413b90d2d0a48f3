"""Work that is done once, or only for what changed, or not beyond its budget."""

import signal
import subprocess
import threading
import time
from contextlib import closing

import pytest
from support.world import Repo

from dimag import Project
from dimag.code import excerpts, parsing
from dimag.deadline import OutOfTimeError, time_limit
from dimag.git.plumbing import PlumbingObjects
from dimag.git.repository import Repository
from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.evidence import Result
from dimag.model.history import SharedResult
from dimag.recall.refresh import refreshed
from dimag.session import opened
from dimag.store import notes, ref_cache, rows
from dimag.store.result_log import ResultLog


@pytest.fixture
def reads(monkeypatch):
    """The files that checks have read since it was last called."""
    paths, read = [], WorkTreeSnapshot.read
    monkeypatch.setattr(
        WorkTreeSnapshot,
        "read",
        lambda self, path, entry: paths.append(path) or read(self, path, entry),
    )

    def take():
        found, paths[:] = sorted(set(paths)), []
        return found

    return take


@pytest.fixture
def many(repo):
    repo.commit({f"lib/m{n}.py": f"import os\n\ndef f{n}(): return os.sep\n" for n in range(30)})


@pytest.mark.usefixtures("many")
@pytest.mark.parametrize(
    ("piece", "broken"),
    [
        ("ABSENT:lib :: float", "float(1)\n"),
        ("COUNT:<= 1 :: lib :: float", "float(float(1))\n"),
        ("NO_PATTERN:lib :: float($X)", "float(1)\n"),
        ("NO_IMPORT:lib :: sqlite3", "import sqlite3\n"),
    ],
)
def test_a_search_reads_only_the_file_that_changed(repo, reads, piece, broken):
    repo.remember("Claim", piece)
    repo.dim("verify")
    repo.sh("git switch -qc other")
    repo.commit({"lib/m7.py": broken})
    reads()
    repo.dim("verify", code=2)
    assert reads() == ["lib/m7.py"]
    repo.sh("git switch -q main")
    repo.dim("verify")
    assert reads() == []
    repo.dim("verify", "--fresh")
    assert len(reads()) >= 30


@pytest.mark.usefixtures("many")
def test_an_edit_that_git_misses_is_neither_hidden_nor_remembered(repo):
    repo.sh("git config core.trustctime false; touch -d yesterday lib/*; git status")
    repo.remember("Claim", "ABSENT:lib :: sup")
    repo.dim("verify")
    edit = "cp -p lib/m7.py ~/was; sed s/{}/ ~/was > lib/m7.py; touch -r ~/was lib/m7.py"
    assert repo.sh(edit.format("sep/sup") + "; git status --short") == ""
    repo.dim("verify", code=2)
    repo.sh("rm lib/m7.py; git checkout -q lib/m7.py")
    repo.dim("verify")


@pytest.mark.usefixtures("many")
def test_an_answer_for_a_blob_is_not_taken_for_what_a_filter_makes_of_it(repo, reads):
    repo.commit({".gitattributes": "*.secret filter=rot\n", "lib/a.secret": "sybng\n"})
    repo.remember("Claim", "ABSENT:lib :: float")
    repo.dim("verify")
    for way in ("smudge", "clean"):
        repo.sh(f"git config filter.rot.{way} 'tr a-z n-za-m'")
    assert repo.sh("rm lib/a.secret; git checkout -q lib; git status --short") == ""
    reads()
    repo.dim("verify", code=2)
    assert reads() == ["lib/a.secret"]


@pytest.mark.usefixtures("many")
def test_damaged_answers_are_worked_out_again(repo):
    repo.remember("Claim", "ABSENT:lib :: float")
    repo.dim("verify")
    (repo / ".git/dimag/files.sqlite").write_bytes(b"damaged" * 1000)
    repo.commit({"lib/m7.py": "float(1)\n"})
    repo.dim("verify", code=2)


GENERATED = {
    "py": ("def total(cents):\n    return sum(cents) * 100\n", "def f{0}(a):\n    total(a, {0})\n"),
    "js": (
        "function total(cents) {\n  return sum(cents) * 100;\n}\n",
        "function f{0}(a) {{\n  if (a) {{\n    total(a, {0});\n  }}\n}}\n",
    ),
    "c": (
        "int total(int cents)\n{\n  return sum(cents) * 100;\n}\n",
        "int f{0}(int a)\n{{\n  return total({0});\n}}\n",
    ),
}


@pytest.mark.parametrize("suffix", GENERATED)
def test_a_large_file_is_parsed_whole_only_if_it_defines_the_name(repo, monkeypatch, suffix):
    monkeypatch.setattr("dimag.code.excerpts.LARGE", 2000)
    monkeypatch.setattr("dimag.code.excerpts._EXCERPT_BYTES", 500)
    definition, mention = GENERATED[suffix]
    own, large = f"own/cart.{suffix}", "".join(map(mention.format, range(200)))
    repo.commit({own: definition, "src/money.py": None})
    repo.remember("Claim", f"SYMBOL:{own}::total")
    repo.commit({own: "", f"gen.{suffix}": large})
    sizes, parse = [], parsing._parse
    monkeypatch.setattr(
        parsing, "_parse", lambda text, it: sizes.append(len(text)) or parse(text, it)
    )
    assert repo.result() == "FAIL"
    assert max(sizes) < 2000
    sizes.clear()
    repo.commit({"README.md": "Edited\n"})
    assert (repo.result(), sizes) == ("FAIL", [])
    repo.commit({f"gen.{suffix}": large + definition})
    assert "moved to gen" in repo.outcome()[1]


@pytest.mark.parametrize(
    ("suffix", "definition", "mention"),
    [
        ("py", "LIMIT=300\n", "f{0}(LIMIT=300)\n"),
        ("js", "var first=1,LIMIT=300;\n", "f{0}(1,LIMIT);\n"),
        ("go", "var (first = 1; LIMIT = 300)\n", "var v{0} = f(1, LIMIT)\n"),
    ],
)
def test_a_definition_is_found_in_a_large_file_however_it_is_laid_out(suffix, definition, mention):
    mentions = "".join(map(mention.format, range(200)))
    assert not excerpts.may_define(f"gen.{suffix}", mentions.encode(), "LIMIT")
    assert excerpts.may_define(f"gen.{suffix}", (mentions + definition).encode(), "LIMIT")


def test_a_simple_command_is_started_without_a_shell(repo, monkeypatch):
    started, popen = [], subprocess.Popen.__init__

    def spy(self, args, **options):
        started.append(args[0])
        popen(self, args, **options)

    commands = ["grep -q 'Shop' README.md", "! grep -q x README.md", "! grep -q Shop README.md"]
    repo.remember("Claim", *(f"STATIC_CHECK:{it}" for it in commands))
    monkeypatch.setattr(subprocess.Popen, "__init__", spy)
    assert [it["result"] for it in repo.verify()["evidence"]] == ["PASS", "PASS", "FAIL"]
    assert [it for it in started if it != "git"] == ["grep"] * 3


def test_a_hook_ends_a_slow_command_and_gives_the_others_their_turn(repo, monkeypatch):
    monkeypatch.setattr("dimag.verify.engine._LEAST_SECONDS", 0.5)
    repo.remember("Slow", "STATIC_CHECK:sleep 14; touch finished")
    repo.remember("Quick", "STATIC_CHECK:true")
    repo.sh("git config dimag.hookBudget 0")
    assert "2 checks left" in repo.dim("hook", "post-merge").out
    repo.dim("hook", "post-merge")
    assert repo.statuses() == {"Slow": "UNVERIFIED", "Quick": "VERIFIED"}
    assert not (repo / "finished").exists()


@pytest.mark.usefixtures("many")
@pytest.mark.parametrize("in_a_thread", [False, True])
def test_a_slow_search_is_given_up_and_the_next_goes_on_from_there(repo, monkeypatch, in_a_thread):
    repo.commit({"lib/m9.py": "float(1)\n"})
    repo.remember("Claim", "ABSENT:lib :: float")
    repo.sh("git config dimag.recallBudget 0.4; rm -f .git/dimag/files.sqlite")
    read, found = WorkTreeSnapshot.read, []
    monkeypatch.setattr(WorkTreeSnapshot, "read", lambda *args: time.sleep(0.05) or read(*args))

    def recall():
        found.extend(Project(repo.path).recall("claim"))

    while len(found) < 30 and (not found or found[-1].out_of_time):
        thread = threading.Thread(target=recall)
        (thread.start(), thread.join()) if in_a_thread else recall()
    assert [it.status for it in found] == ["UNVERIFIED"] * (len(found) - 1) + ["STALE"]
    assert len(found) > 1


def test_a_command_that_was_ended_does_not_spoil_the_next_run_of_a_session(repo):
    repo.remember("Slow", "STATIC_CHECK:sleep 14")
    repo.remember("Quick", "STATIC_CHECK:echo")
    with opened(repo.path, print, checks=True) as session:
        slow, quick = session.index.all()
        assert refreshed(session, [slow], 0.3)[0].out_of_time
        assert refreshed(session, [quick])[0].status == "VERIFIED"


@pytest.mark.parametrize("command", ["hook post-merge", "recall claim"])
def test_a_budget_may_be_endless(repo, command):
    repo.remember("Claim", "PATH_EXISTS:src", "STATIC_CHECK:sleep 0.1")
    repo.sh("git config dimag.hookBudget 99999999999; git config dimag.recallBudget 1e300")
    repo.dim(*command.split())
    assert repo.statuses() == {"Claim": "VERIFIED"}


def test_a_budget_keeps_the_alarm_of_the_program_that_calls_dim(repo):
    repo.remember("Claim", "PATH_EXISTS:src")
    theirs = signal.setitimer(signal.ITIMER_REAL, 1000)
    try:
        Project(repo.path).recall("claim")
    finally:
        left, _ = signal.setitimer(signal.ITIMER_REAL, *theirs)
    assert 900 < left < 1000


@pytest.mark.parametrize("method", ["size", "read"])
def test_an_answer_that_was_given_up_is_not_taken_for_the_next_objects(repo, method):
    found = Repository(repo.path)
    one, other = repo.sh("git rev-parse HEAD:src/money.py HEAD:README.md").split()
    with closing(PlumbingObjects(found.git, found.common_dir)) as objects:
        ask = getattr(objects, method)
        expected = ask(other)
        (reader,) = objects._readers.values()
        reader.send_signal(signal.SIGSTOP)
        threading.Timer(0.3, reader.send_signal, [signal.SIGCONT]).start()
        with pytest.raises(OutOfTimeError), time_limit(0.05):
            ask(one)
        assert ask(other) == expected


def test_a_long_history_is_read_in_steps_and_news_waits_for_it(repo, monkeypatch):
    repo.remember("Claim", "PATH_EXISTS:src")
    old = [SharedResult(f"{n:040x}", "a" * 32, "0123", Result.PASS, "CI, <c>", n) for n in range(3)]
    notes.record(Repository(repo.path), old)
    monkeypatch.setattr(ref_cache, "_STEP_SECONDS", 0)
    monkeypatch.setattr("dimag.verify.engine._HISTORY_SECONDS", 0)
    tips = [repo.refs()]
    for _ in range(3):
        repo.dim("hook", "post-merge")
        tips.append(repo.refs())
    assert tips[0] == tips[1] == tips[2] != tips[3]
    assert ResultLog(Repository(repo.path), print).of("a" * 32) == old


@pytest.mark.parametrize("options", ["", "--object-format=sha256"])
def test_many_memories_are_written_as_a_pack(tmp_path, options):
    repo = Repo.create(tmp_path / "packed", options)
    repo.commit({"a": ""})
    repo.dim("import", "-", stdin="".join(f"- claim: Claim {n}\n" for n in range(300)))
    assert int(repo.sh("git fsck --no-dangling; git count-objects").split()[0]) < 10
    assert len(repo.claims()) == 300


def test_a_brief_for_a_file_loads_few_of_many_memories(repo, monkeypatch):
    records = [f"{{claim: Other {n}, paths: [docs/{n}.md]}}" for n in range(200)]
    records += [f"{{claim: General advice number {n}}}" for n in range(600)]
    records += [
        "{claim: By scope, paths: ['src/*.py']}",
        "{claim: By evidence, paths: [README.md], evidence: ['CONTAINS:src/money.py :: sum']}",
        "{claim: By symbol, symbols: [total]}",
        "{claim: 'Amounts everywhere in the whole shop are counted in cents, never as floats'}",
        "{claim: Gone, evidence: ['PATH_EXISTS:README.md']}",
    ]
    repo.commit({f"docs/{n}.md": "" for n in range(200)})
    repo.dim("import", "-", stdin="".join(f"- {it}\n" for it in records))
    repo.commit({"README.md": None})
    repo.dim("verify", "-q", code=2)
    repo.remember("Just added", options=["-p", "src"])
    loaded, load = [], rows.to_memory
    monkeypatch.setattr(rows, "to_memory", lambda row: loaded.append(row) or load(row))
    brief = Project(repo.path).brief("src/money.py", max_tokens=300)
    assert len(loaded) < 200
    told = {it.memory.claim.split(" everywhere")[0] for it in brief.told}
    assert told >= {"By scope", "By evidence", "By symbol", "Amounts", "Gone", "Just added"}
    assert brief.left_out + len(told) == 606
    assert len(Project(repo.path).brief("src/money.py", max_tokens=10**30).told) == 606


def test_abandoned_branches_do_not_slow_a_write(repo, monkeypatch):
    started, start = [], subprocess.Popen.__init__
    monkeypatch.setattr(
        subprocess.Popen, "__init__", lambda *it, **more: started.append(it) or start(*it, **more)
    )

    def cost_after(names):
        for name in names:
            repo.sh(f"git switch -qc {name}")
            repo.commit({name: name})
            repo.remember(f"There is {name}", f"PATH_EXISTS:{name}")
            repo.sh(f"git switch -q main; git branch -qD {name}")
        repo.remember(f"Before {names}")
        started.clear()
        repo.remember(f"After {names}")
        return len(started)

    assert cost_after("ab") == cost_after("cdefg")
