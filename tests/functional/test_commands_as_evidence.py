"""Running shell commands, and telling a verdict from an accident."""

import signal
import subprocess

import pytest
from support.world import Repo, is_running, wait_until


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("nosuchrg x src", "nosuchrg: not found"),
        ("! nosuchrg x src", "nosuchrg is not installed"),
        ("! nosuchrg x src 2>/dev/null", "nosuchrg is not installed"),
        ("! env nosuchrg x src 2>/dev/null", "nosuchrg is not installed"),
        ('test -z "$(nosuchrg x src 2>/dev/null)"', "nosuchrg is not installed"),
        ("nosuchrg x src | grep -q y", "nosuchrg is not installed"),
        ("test -d src && nosuchrg x src | grep -q y", "nosuchrg is not installed"),
        ("if nosuchrg x src; then exit 1; fi", "nosuchrg is not installed"),
        ("nosuchrg x src && exit 1 || exit 0", "nosuchrg is not installed"),
        ("p=nosuchrg; ! $p x src", "nosuchrg is not installed"),
        ("! sh -c 'nosuchrg x'", "nosuchrg is not installed"),
        ("! grep -rq x gone", "gone does not exist"),
        ("! grep -rqs x src gone", "gone does not exist"),
        ("test -d src && ! grep -rq x gone 2>&1", "gone does not exist"),
        ("cd src && ! grep -qs x README.md", "src/README.md does not exist"),
        ("! grep -qs x src/*.rs", "no file matches src/*.rs"),
        ("! git --no-pager grep -q x -- gone", "no tracked file matches gone"),
        ("! git ls-files gone | xargs grep -q zz", "no tracked file matches gone"),
        ("! grep -rqs --color=never zz gone", "gone does not exist"),
        ("! grep -rq zz --include='*.rs' src", "src holds no file named *.rs"),
        ("! grep -rq zz --include='*.rs'", ". holds no file"),
        ("! grep -rq zz moved --exclude-dir=cache", "moved holds no file"),
        ("! grep -qs zz src", "grep skips without -r"),
        ("! grep -rq zz moved", "moved holds only ignored files"),
        ("bash -c '! grep -rqs zz gone'", "gone does not exist"),
        ("bash -c 'nosuchrg x || exit 1'", "nosuchrg is not installed"),
        ("./negated.sh", "nosuchrg is not installed"),
        ("! python gone.py", "can't open file"),
        ("grep -Eq '(' README.md", "could not run"),
        ("timeout 0.1 sleep 5", "timed out"),
        ("! cat gone 2>/dev/null | grep -q x", "gone does not exist"),
        ("! grep -q x < gone", "gone does not exist"),
        ("[ $(find gone -name x 2>/dev/null | wc -l) = 0 ]", "gone does not exist"),
        ("for d in gone; do ! grep -rq x $d; done", "No such file"),
        ("! grep -rq x hollow", "hollow holds no file"),
        ("! grep -Eq '(' README.md", "grep: "),
        ("kill -9 $$", "SIGKILL"),
        ("sh -c 'kill -TERM $$'; exit $?", "SIGTERM"),
        ("./README.md", "exited 126"),
        ("python -m nosuchmodule", "nosuchmodule is not installed"),
        ("true; fi", "could not run"),
    ],
)
def test_what_proves_nothing_is_unknown(repo, command, reason):
    (repo / "hollow").mkdir()
    repo.write(
        {".gitignore": "*.pyc", "moved/cache/a.pyc": "", "negated.sh": "#!/bin/sh\n! nosuchrg"}
    )
    repo.remember("Claim", f"STATIC_CHECK:{command}")
    memory = repo.verify()
    assert (memory["status"], memory["evidence"][0]["result"]) == ("UNVERIFIED", "UNKNOWN")
    assert reason in memory["evidence"][0]["detail"]


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ("! grep -rq float src", "PASS"),
        ("! grep -rq --include '*.py' -m 1 gone src", "PASS"),
        ("! test -e gone", "PASS"),
        ("! grep -rq zz build", "PASS"),
        ("! git grep -q zz -- 's*y'", "PASS"),
        ("case a in a) true;; esac && (true)", "PASS"),
        ("! ls gone", "PASS"),
        ("! command -v nosuchrg", "PASS"),
        ("test ! -d gone || ! grep -rq x gone", "PASS"),
        ("grep -q Shop gone || grep -q Shop README.md", "PASS"),
        ("command -v nosuchrg && ! nosuchrg x || ! grep -q zz README.md", "PASS"),
        ("f() { false; }; ! f", "PASS"),
        ("! git grep -q float HEAD", "PASS"),
        ("! git grep -q float -- '*.py' ':!gone'", "PASS"),
        ("echo 'sh: 1: x: not found' >&2", "PASS"),
        ("! grep -q zz <<EOF\nnosuchrg\nEOF", "PASS"),
        ("grep -q x gone", "FAIL"),
        ("test -f gone && nosuchrg x", "FAIL"),
        ("! grep -rq sqlite3 src", "FAIL"),
    ],
)
def test_real_verdicts_are_left_alone(repo, command, result):
    repo.write({".gitignore": "build", "build/out": ""})
    repo.remember("Claim", f"STATIC_CHECK:{command}")
    assert repo.result() == result


def test_deleting_the_searched_folder_ends_verification(repo):
    repo.remember("Claim", "STATIC_CHECK:! grep -rq float src")
    assert repo.standing()[0] == "VERIFIED"
    repo.sh("git rm -rq src")
    assert repo.standing()[0] == "UNVERIFIED"


SLEEPERS = "sleep 300 & echo $! >> pids; timeout 300 sh -c 'echo $$ >> pids; exec sleep 300'"


def assert_none_survives(repo):
    pids = (repo / "pids").read_text().split()
    assert pids
    wait_until(lambda: not any(map(is_running, pids)))


def test_a_time_out_is_unknown_and_leaves_no_process(repo):
    repo.sh("git config dimag.cheapTimeout 1")
    repo.remember("Claim", f"STATIC_CHECK:{SLEEPERS}")
    result, detail = repo.outcome()
    assert result == "UNKNOWN"
    assert "timed out after 1 s" in detail
    assert_none_survives(repo)


def test_a_pass_does_not_wait_for_its_background_children(repo):
    repo.remember("Claim", "STATIC_CHECK:sleep 300 & echo $! > pids")
    assert repo.result() == "PASS"
    assert_none_survives(repo)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process_and_keeps_finished_results(repo, number):
    repo.remember("Quick", "STATIC_CHECK:false")
    repo.remember("Slow", f"TEST_RESULT:{SLEEPERS}")
    process = subprocess.Popen(
        ["dim", "verify", "--deep"],
        cwd=repo.path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: (repo / "pids").exists() and (repo / "pids").read_text().count("\n") == 2)
    process.send_signal(number)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + number
    assert_none_survives(repo)
    assert repo.statuses() == {"Quick": "STALE", "Slow": "UNVERIFIED"}


def test_a_bad_time_limit_is_named(repo):
    repo.remember("Claim", "STATIC_CHECK:true")
    repo.sh("git config dimag.cheapTimeout soon")
    assert "dimag.cheapTimeout is 'soon'" in repo.dim("verify", code=1).err


def test_huge_and_binary_output_passes_in_bounded_memory(repo):
    flood = "head -c 200000000 /dev/zero; printf '\\377\\376' >&2"
    repo.remember("Claim", f"STATIC_CHECK:{flood}", f"EXEC_TRACE:{flood}; echo ready :: ready$")
    repo.sh("git config dimag.cheapTimeout 120")
    measure = "import resource as r, os; os.system('dim verify -d'); print(r.getrusage(-1)[2])"
    *report, kilobytes = repo.sh(f'python -c "{measure}"').splitlines()
    assert "→ VERIFIED" in report[0]
    assert int(kilobytes) < 100_000


@pytest.mark.parametrize(
    ("payload", "result"),
    [
        ("echo one; echo two :: ^two$", "PASS"),
        ("echo one; echo two :: one\\ntwo", "PASS"),
        ("echo tests/a.py::test_b :: a.py::test_b", "PASS"),
        ("echo early; seq 900000 :: ^early$", "PASS"),
        ("yes abc | head -c 5000000 :: ^(bc|c|a|ab)$", "FAIL"),
        ("echo two >&2 :: two", "FAIL"),
        ("echo two; exit 1 :: two", "FAIL"),
    ],
)
def test_exec_trace_needs_success_and_a_match_on_stdout(repo, payload, result):
    repo.remember("Claim", f"EXEC_TRACE:{payload}")
    assert repo.result("--deep") == result


def test_commands_run_from_the_root_unbound_and_without_stdin(repo):
    repo.remember(
        "Claim",
        'STATIC_CHECK:test -f README.md && test -z "$GIT_DIR$GIT_INDEX_FILE$CI" && ! read line',
        'TEST_RESULT:test "$CI" = 1',
    )
    hook = "GIT_DIR=../.git GIT_WORK_TREE=.. GIT_INDEX_FILE=.git/index"
    assert "→ VERIFIED" in Repo(repo / "src").sh(f"yes | {hook} dim verify --deep")


def meet(kind, mine, theirs):
    return f"{kind}:touch {mine}; until test -f {theirs}; do sleep 0.05; done"


def test_cheap_checks_run_together(repo):
    repo.remember("Claim", meet("STATIC_CHECK", "a", "b"), meet("STATIC_CHECK", "b", "a"))
    assert repo.standing()[0] == "VERIFIED"


def test_deep_checks_take_turns_unless_told(repo):
    alone = "TEST_RESULT:mkdir turn && sleep 0.2 && rmdir turn # "
    memory = repo.remember("Claim", alone + "1", alone + "2")
    assert repo.standing("--deep")[0] == "VERIFIED"
    repo.dim("forget", memory)
    repo.remember("Claim", meet("TEST_RESULT", "a", "b"), meet("TEST_RESULT", "b", "a"))
    assert repo.standing("--deep", "--jobs", "2")[0] == "VERIFIED"


def test_deep_runs_show_progress_on_a_terminal(repo):
    repo.remember("Claim", "TEST_RESULT:sleep 0.5 # [bold]")
    screen = repo.at_terminal(["verify", "--deep"])
    assert "0/1" in screen
    assert "sleep 0.5 # [bold]" in screen


def test_a_run_that_a_checkout_overtakes_records_nothing(repo):
    repo.sh("git switch -qc other; git commit -qm Other --allow-empty; git switch -q main")
    repo.remember("Claim", "TEST_RESULT:git switch -q other; false")
    assert repo.outcome("--deep") == ("UNKNOWN", "HEAD moved during the run")
    assert repo.statuses() == {"Claim": "UNVERIFIED"}
    assert "history" not in repo.refs()
