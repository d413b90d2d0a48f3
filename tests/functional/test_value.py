"""VALUE."""

import time

import pytest

from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.evidence.values import Value, values_in
from dimag.git.repository import Repository
from dimag.git.snapshot import CommitSnapshot
from dimag.model.evidence import Finding

RETRY = "TRIES = 3\nWAIT = env()\nCODES = (429, 503)\n"
FILES = {
    "deploy.yml": "node: 20\npython: 3.10\nratio: 0.25\nservice:\n  replicas: 2\n  node: 1\n",
    "package.json": '{"engines": {"node": "^20.1"}, "files": ["a", "b"]}',
    "go.mod": "module shop\n\ngo 1.24\n",
    ".env.example": b'\xef\xbb\xbfDEBUG=True\r\nHOSTS="a, b"\r\n',
    "src/retry.py": RETRY,
}


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    return repo


def context_of(repo):
    opened = Repository(repo.path)
    return CheckContext(CommitSnapshot(opened, opened.head), lambda: None)


def test_verdicts(shop):
    expected = {
        "deploy.yml::service.replicas >= 2": "PASS",
        "deploy.yml::replicas>2": "FAIL",
        "deploy.yml::service": "PASS",
        "deploy.yml::service has replicas": "PASS",
        "deploy.yml::python == 3.1": "FAIL",
        "deploy.yml::ratio < 0.5": "PASS",
        "deploy.yml::node == package.json::engines.node": "PASS",
        "deploy.yml::node != package.json::engines.node": "FAIL",
        "package.json::files == [b, a]": "PASS",
        "package.json::files == [a]": "FAIL",
        "package.json::files[1] ~ ^b$": "PASS",
        "package.json::files > 1": "UNKNOWN",
        "go.mod::go > 1.9": "PASS",
        ".env.example::DEBUG == true": "PASS",
        ".env.example::HOSTS has b": "PASS",
        "src/retry.py::CODES has 500": "FAIL",
        "src/retry.py::WAIT != 1": "UNKNOWN",
        "src/retry.py::WAIT.seconds": "UNKNOWN",
        "src/retry.py::GONE != 1": "FAIL",
    }
    for payload in expected:
        shop.remember(f"Claim {payload}", f"VALUE:{payload}")
    memories = shop.json("verify")["memories"]
    assert {it["claim"][6:]: it["evidence"][0]["result"] for it in memories} == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"src/retry.py": "\nTRIES = 5\n"}, ("FAIL", "TRIES is 5 at src/retry.py:2")),
        (
            {"src/retry.py": "MAX_TRIES = 3\n"},
            ("FAIL", "src/retry.py has no TRIES; the nearest is MAX_TRIES"),
        ),
        ({"src/retry.py": "TRIES = (\n"}, ("UNKNOWN", "src/retry.py:1 does not parse")),
        ({"src/retry.py": None}, ("FAIL", "no tracked file matches src/retry.py")),
        (
            {"src/retry.py": "from lib import TRIES\n"},
            ("UNKNOWN", "src/retry.py imports TRIES, and dim cannot tell from where"),
        ),
        (
            {"src/retry.py": "", "src/money.py": "TRIES = 4\n"},
            ("FAIL", "src/retry.py has no TRIES; the nearest is src/money.py::TRIES"),
        ),
        (
            {"src/retry.py": None, "src/again.py": RETRY},
            ("PASS", "TRIES is 3 at src/again.py:1; TRIES moved from src/retry.py to src/again.py"),
        ),
    ],
)
def test_a_result_is_reused_until_the_code_changes(shop, files, expected):
    shop.remember("Claim", "VALUE:src/retry.py::TRIES == 3")
    time.sleep(0.06)
    shop.verify()
    assert shop.verify()["evidence"][0]["cached"]
    shop.commit(files)
    assert shop.outcome() == expected


def test_a_namesake_does_not_stand_in(shop):
    shop.commit({"src/other.py": "TRIES = 3\n"})
    shop.remember("Claim", "VALUE:src/retry.py::TRIES == 3", "VALUE:deploy.yml::node >= 1")
    shop.commit({"src/retry.py": "", "deploy.yml": "service:\n  node: 1\n"})
    assert sorted(it["detail"] for it in shop.verify()["evidence"]) == [
        "deploy.yml has no node; the nearest is service.node",
        "src/retry.py has no TRIES; the nearest is src/other.py::TRIES",
    ]


def test_paths_start_from_the_folder_and_follow_a_rename(shop):
    memory = shop.sh("cd src; dim remember Claim -e 'VALUE:../deploy.yml::replicas==2' 2>/dev/null")
    shop.sh("git mv deploy.yml ship.yml; git commit -qm Move")
    shop.dim("update", memory, "--reanchor")
    assert shop.verify()["evidence"][0]["payload"] == "ship.yml::service.replicas == 2"


@pytest.mark.parametrize(
    ("payload", "problem"),
    [
        ("deploy.yml", "is not `path::key OP value`"),
        ("deploy.yml::node = 20", "is not `path::key OP value`"),
        ("deploy.yml::node === 20", "=== is no operator"),
        ("deploy.yml::node ==", "nothing follows =="),
        ("deploy.yml::node > new", "needs a number or a version"),
        ("deploy.yml::node ~ (", "bad regex"),
        ("deploy.yml::node == none.json::a", "no tracked file matches"),
        ("README.md::a", "cannot read values"),
    ],
)
def test_mistakes_are_refused(shop, payload, problem):
    assert problem in shop.dim("remember", "Claim", "-e", f"VALUE:{payload}", code=1).err


def test_findings_and_values_are_data(shop):
    context = context_of(shop)
    outcome = registry.check(registry.parse("VALUE:go.mod::go == 1.23"), context)
    assert outcome.findings == (Finding("go.mod", 3, "go 1.24", "1.23", "1.24", "1.24"),)
    assert values_in(context, "src/retry.py")[:3] == [
        Value("TRIES", 1, "3", None),
        Value("WAIT", 2, None, None),
        Value("CODES", 3, None, ("429", "503")),
    ]
