"""A type of each sort, added as docs/architecture.md says: one row and one file."""

import sys

import pytest

from dimag.evidence import registry, types
from dimag.model import traits
from dimag.model.traits import Tier, Traits

COMMAND = "from dimag.evidence.command import Command\nTYPE = Command()\n"
NOT_EMPTY = """
from dimag.evidence.protocol import EvidenceType
from dimag.model.evidence import Finding, Input, Outcome, Result

class NotEmpty(EvidenceType):
    def check(self, evidence, context):
        path, inputs = evidence.payload, (Input.content(evidence.payload),)
        if context.snapshot.read(path, context.snapshot.under(path)[path]):
            return Outcome(Result.PASS, "it has content", inputs=inputs)
        found = Finding(path, 1, expected="content")
        return Outcome(Result.FAIL, "it is empty", inputs=inputs, findings=(found,))

TYPE = NotEmpty()
"""


@pytest.fixture
def add_type(tmp_path, monkeypatch):
    folder = tmp_path / "types"
    folder.mkdir()
    monkeypatch.setattr(types, "__path__", [*types.__path__, str(folder)])

    def add(row, source):
        monkeypatch.setitem(traits.TRAITS, "NOVEL", row)
        (folder / "novel.py").write_text(source)

    yield add
    sys.modules.pop("dimag.evidence.types.novel", None)
    registry._imported.cache_clear()


def test_one_that_reads_files(repo, add_type):
    add_type(Traits("path", "it has content", reads=traits.one_path), NOT_EMPTY)
    memory = repo.remember("Claim", "NOVEL:src/money.py", options=["-p", "README.md"])
    assert repo.outcome() == ("PASS", "it has content")
    assert "Claim" in repo.dim("brief", "-p", "src/money.py").out
    repo.sh(": > src/money.py; git add src")
    assert "::error file=src/money.py,line=1," in repo.dim("check", "--format=github", code=2).out
    broken = repo.commit()
    assert repo.json("why", memory)["failures"][0]["commit"]["id"] == broken
    assert "leaves the repository" in repo.dim("remember", "C", "-e", "NOVEL:../x", code=1).err


def test_a_cheap_command_with_its_scripts_pinned(repo, add_type):
    row = Traits("command", "exits 0", command=traits.whole_payload, pins_scripts=True)
    add_type(row, COMMAND)
    repo.commit({"lint": "#!/bin/sh\n"})
    repo.dim("import", "-", stdin="- {claim: Claim, evidence: ['NOVEL:./lint']}")
    assert repo.result() == "SKIPPED"
    repo.dim("verify", "--trust", stdin="y\n")
    assert repo.result() == "PASS"
    repo.commit({"lint": "#!/bin/sh\ntouch ran\n"})
    assert "script changed" in repo.outcome()[1]
    assert not (repo / "ran").exists()


def test_a_deep_command_with_its_own_environment(repo, add_type):
    row = Traits("command", "", Tier.DEEP, traits.whole_payload, environment={"MODE": "slow"})
    add_type(row, COMMAND)
    repo.remember("Claim", 'NOVEL:test "$MODE" = slow')
    assert (repo.result(), repo.result("--deep")) == ("SKIPPED", "PASS")


def test_a_deep_one_without_a_shell(repo, add_type):
    add_type(Traits("path", "", Tier.DEEP, reads=traits.one_path), NOT_EMPTY)
    repo.remember("Claim", "NOVEL:src/money.py")
    assert (repo.result(), repo.standing("--deep")) == ("SKIPPED", ("VERIFIED", 0.8))
    assert repo.json("trust", "list")["commands"] == []


def test_a_persons_word(repo, add_type, days_pass):
    add_type(Traits("note", "", Tier.NONE, attests=True), "from .human_attested import TYPE\n")
    repo.remember("Claim", "NOVEL:seen it")
    days_pass(14)
    assert repo.standing()[1] == 0.35
