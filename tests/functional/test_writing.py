"""remember, update and their kin, and reading back what they stored."""

import pytest
import yaml
from support.world import Repo

from dimag import Project
from dimag.model.document import Document
from dimag.store.document_store import DocumentStore
from dimag.store.refs import MEMORIES


def test_a_memory_is_plain_yaml_in_a_ref(repo):
    options = ["-k", "invariant", "-p", "src", "-s", "total", "--pin"]
    short_id = repo.remember("Cents", "STATIC_CHECK:touch ran", options=options)
    path = repo.sh("git ls-tree -r --name-only refs/dimag/memories")
    stored = yaml.safe_load(repo.sh(f"git show refs/dimag/memories:{path}"))
    assert path == f"memories/{short_id[:2]}/{stored.pop('id')}.yaml"
    assert stored.pop("created").endswith("Z")
    (joined,) = (key for key in stored if key.startswith("joined/"))
    assert stored.pop(joined) == {"commit": repo.sh("git rev-parse HEAD")}
    assert stored == {
        "format": 1,
        "claim": "Cents",
        "kind": "INVARIANT",
        "scope": {"paths": ["src"], "symbols": ["total"]},
        "evidence": [{"n": 1, "type": "STATIC_CHECK", "payload": "touch ran"}],
        "pinned": True,
        "author": "Ada <ada@example.com>",
        "source": "cli",
    }
    assert repo.sh("git status --porcelain; git fsck --strict --no-dangling") == ""


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([" "], "claim is empty"),
        (["C", "-e", "STATIC_CHECK: "], "empty command"),
        (["C", "-e", "STATIC_CHECK:# nothing"], "runs nothing"),
        (["C", "-e", "STATIC_CHECK:grep 'x"], "unclosed quote"),
        (["C", "-e", "STATIC_CHECK:true &&"], "stops short"),
        (["C", "-e", "STATIC_CHECK:if true; then echo"], "unclosed"),
        (["C", "-e", "EXEC_TRACE:echo :: ("], "bad regex"),
        (["C", "-e", "EXEC_TRACE:echo"], "needs a command and a regex"),
        (["C", "-e", "STATIC_CHEK:true"], "Did you mean STATIC_CHECK?"),
        (["C", "-e", "true"], "not TYPE:payload"),
        (["C", "-e", "COMMIT_REF:nope"], "unknown revision 'nope'"),
        (["C", "-e", "COMMIT_REF:--all"], "unknown revision"),
        (["C", "-e", "COMMIT_REF:HEAD:src/mony.py"], "Did you mean src/money.py?"),
        (["C", "-e", "COMMIT_REF:HEAD:"], "path is empty"),
        (["C", "-p", "money.py"], "Did you mean src/money.py?"),
        (["C", "-p", "../elsewhere"], "outside the repository"),
        (["C", "-k", "rumour"], "unknown kind"),
        (["C", "-k", "decision", "-g", "never"], "has no level"),
        (["C", "-g", "sometimes"], "unknown level"),
        (["caf\udce9"], "not valid text"),
        (["long " * 60_000], "larger than 256 KiB"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_bad_input_is_refused_and_stores_nothing(repo, home, args, cause):
    error = repo.dim("remember", *args, "-e", "STATIC_CHECK:true", code=1).err
    assert cause in error
    assert "Hint: " in error
    assert repo.refs() == ""
    assert not (home / ".local").exists()


@pytest.mark.parametrize(
    "args", [["verify", "-i", "ffff0"], ["verify", "--depe"], ["verfy"], ["show", ""], ["pin"]]
)
def test_usage_errors_exit_1_with_a_hint(repo, args):
    repo.remember("Claim")
    assert "Hint: " in repo.dim(*args, code=1).err


def test_an_ambiguous_id_lists_the_choices(repo):
    with Project(repo.path)._open() as checkout:
        twins = [Document.create(f"abcd{n}000", {"claim": "Twin"}) for n in "12"]
        DocumentStore(checkout.repo, MEMORIES).add(twins, "Twins")
    assert "abcd1000, abcd2000" in repo.dim("verify", "-i", "abcd", code=1).err
    repo.dim("show", "ABCD1")


def test_outside_a_repository(home):
    error = Repo(home).dim("verify", code=1).err
    assert "not inside a git repository" in error
    assert "git init" in error


def test_paths_start_from_the_current_folder(repo):
    paths = ["-p", "money.py", "-p", "../README.md", "-p", ":/src", "-p", repo / "src/store.py"]
    memory = Repo(repo / "src").remember("C", "COMMIT_REF:HEAD:store.py", options=paths)
    shown = repo.json("show", memory)
    assert shown["paths"] == ["src/money.py", "README.md", "src", "src/store.py"]
    assert shown["evidence"][0]["payload"].endswith(":src/store.py")


def test_a_level_makes_a_guardrail(repo):
    shown = repo.json("show", repo.remember("C", options=["-g", "NEVER"]))
    assert (shown["kind"], shown["level"]) == ("GUARDRAIL", "never")
    assert (
        repo.json("show", repo.remember("C", options=["-k", "guardrail"]))["level"] == "ask-first"
    )


def test_evidence_keeps_its_order_through_updates(repo):
    memory = repo.remember("C", *(f"TICKET_REF:{key}" for key in "CAB"))
    repo.dim("update", memory, "--remove-evidence", "2", "-e", "TICKET_REF:A2")
    assert [e["payload"] for e in repo.json("show", memory)["evidence"]] == ["C", "B", "A2"]
    assert "has 3 pieces" in repo.dim("update", memory, "--remove-evidence", "4", code=1).err


def test_a_change_that_changes_nothing_writes_nothing(repo):
    memory = repo.remember("C", "COMMIT_REF:HEAD:src")
    repo.commit({"NEWS": "x"})
    before = repo.refs()
    for args in (["unpin"], ["update", "-c", "C"], ["update", "--reanchor"]):
        assert "No change" in repo.dim(*args, memory).out
    assert repo.refs() == before


def test_refute_and_take_it_back(repo):
    old, new = repo.remember("Old"), repo.remember("New")
    repo.dim("refute", old, "--superseded-by", old, code=1)
    repo.dim("refute", old, "--reason", "We moved on", "--superseded-by", new)
    shown = repo.dim("show", old).out
    assert "We moved on" in shown
    assert new in shown
    repo.dim("refute", "--undo", old)
    assert repo.statuses()["Old"] == "UNVERIFIED"


def test_a_forgotten_memory_is_gone_from_every_view(repo):
    memory = repo.remember("Secretive", "STATIC_CHECK:false")
    repo.dim("forget", memory)
    for args in (["list"], ["recall", "secretive", "--all"], ["verify"], ["review", "list"]):
        assert "Secretive" not in repo.dim(*args).out
    assert "was forgotten" in repo.dim("show", memory, code=1).err


def test_recall_puts_stale_last_and_hides_refuted(repo):
    repo.remember("Prices prices prices are floats", "STATIC_CHECK:false")
    repo.remember("Prices are cents", "STATIC_CHECK:true")
    repo.dim("refute", repo.remember("Prices are strings"))
    repo.dim("verify", code=2)
    cents, floats, label = repo.dim("recall", "price").out.splitlines()
    assert ("cents" in cents, "floats" in floats, "do not trust" in label) == (True, True, True)
    assert "known false" in repo.dim("recall", "price", "--all").out


def test_a_repository_without_a_commit_or_a_user(tmp_path, home):
    (home / ".gitconfig").unlink()
    repo = Repo.create(tmp_path / "new")
    repo.dim("init")
    repo.remember("Claim", "STATIC_CHECK:true")
    assert repo.standing() == ("VERIFIED", 0.8)
    assert "first commit" in repo.dim("remember", "C", "-e", "COMMIT_REF:HEAD", code=1).err
    assert "1 verified" in repo.dim("status").out
    repo.sh("git fsck --strict")


def test_an_ascii_terminal_gets_ascii(repo):
    repo.remember("Café", "STATIC_CHECK:true")
    line = repo.sh("PYTHONIOENCODING=ascii dim verify -q")
    assert line == "+ [UNVERIFIED -> VERIFIED] conf 0.70->0.80  Caf\\xe9"


def test_concurrent_writers_lose_nothing(repo):
    memory = repo.remember("Shared")
    repo.sh(f"""for n in 1 2 3 4; do
        dim remember "Claim $n" & dim update {memory} -e TICKET_REF:$n &
    done; wait""")
    assert len(repo.claims()) == 5
    assert len(repo.json("show", memory)["evidence"]) == 4


@pytest.mark.parametrize("harm", ["rm $f", "echo garbage > $f", "truncate -s 5000 $f"])
def test_the_caches_are_disposable(repo, harm):
    repo.remember("Claim", "STATIC_CHECK:true")
    repo.standing()
    repo.sh(f"for f in .git/dimag/*.sqlite; do {harm}; done")
    assert repo.dim("verify").err == ""
    assert repo.statuses() == {"Claim": "VERIFIED"}
