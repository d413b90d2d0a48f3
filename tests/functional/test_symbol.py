import sys

import pytest
from support.world import Repo

from dimag.code import languages
from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.git.repository import Repository
from dimag.git.worktree import WorkTreeSnapshot
from dimag.model.evidence import HISTORY, Input

TOTAL = "def total(cents):\n    return sum(cents)\n"


def context_of(repo):
    return CheckContext(WorkTreeSnapshot(Repository(repo.path)), None)


def test_it_passes_while_the_name_is_defined(repo):
    repo.remember("Claim", "SYMBOL:src/money.py::total")
    repo.write({"src/money.py": "\n\ndef total():\n    pass\n"})
    assert repo.outcome() == ("PASS", "total is defined at src/money.py:3")
    repo.write({"src/money.py": "# def total(): pass\nfrom x import total\nS = 'def total()'\n"})
    assert repo.outcome() == ("FAIL", "total is gone from src/money.py")


def test_names_and_paths_are_resolved(repo):
    repo.commit({"src/cart.cpp": "namespace shop { int Cart::total() { return 1; } }\n"})
    type(repo)(repo / "src").remember("Claim", "SYMBOL:cart.cpp::Cart::total()")
    assert repo.verify()["evidence"][0]["payload"] == "src/cart.cpp::shop.Cart.total"


@pytest.mark.parametrize(
    ("payload", "advice"),
    [
        ("src/money.py::totl", "Did you mean total?"),
        ("src/money.py::connect", "Did you mean src/store.py::connect?"),
        ("src/mony.py::total", "Did you mean src/money.py?"),
        ("README.md::Shop", "CODE_REF:README.md:10-20"),
        ("src/money.py", "two colons"),
        ("src/money.py::", "names no definition"),
        ("src::total", "not a regular file"),
        ("link.py::total", "not a regular file"),
        ("two.py::m", "Name one of A.m, B.m"),
        ("bad.py::f", "bad.py:1 does not parse"),
    ],
)
def test_mistakes_are_refused_with_advice(repo, payload, advice):
    repo.sh("ln -s src/money.py link.py")
    repo.commit({"two.py": "class A:\n m = 1\nclass B:\n m = 2\n", "bad.py": "def f(:\n"})
    assert advice in repo.dim("remember", "Claim", "-e", f"SYMBOL:{payload}", code=1).err


@pytest.mark.parametrize(
    ("files", "result"),
    [
        ({"src/money.py": None, "lib/sums.py": TOTAL}, "PASS"),
        ({"src/money.py": "", "lib/sums.py": TOTAL.replace("sum(", "0 + sum(")}, "PASS"),
        ({"src/money.py": "from lib.sums import total\n", "lib/sums.py": "total = 1\n"}, "PASS"),
        ({"src/money.py": "", "lib/sums.py": "def total(rows):\n    return len(rows)\n"}, "FAIL"),
        ({"src/money.py": "", "lib/sums.js": "function total(cents) { sum(cents) }"}, "FAIL"),
        ({"src/money.py": "", "lib/sums.py": "def total(cents:\n"}, "UNKNOWN"),
    ],
)
def test_a_move_is_followed_and_an_unrelated_namesake_is_not(repo, files, result):
    repo.remember("Claim", "SYMBOL:src/money.py::total")
    repo.commit(files)
    found, detail = repo.outcome()
    assert found == result
    assert ("moved to lib/sums.py:1" in detail) == (result == "PASS")


def test_a_renamed_file_vouches_for_a_rewritten_definition(repo):
    repo.commit({"rates.py": "A = 1\nB = 2\nC = 3\nVAT = 20\n"})
    repo.remember("Claim", "SYMBOL:rates.py::VAT")
    repo.commit({"rates.py": None, "tax.py": "A = 1\nB = 2\nC = 3\nVAT = 21\n"})
    assert repo.outcome() == ("PASS", "VAT moved to tax.py:4")


def test_an_old_copy_is_no_move_even_after_its_own_rename(repo):
    repo.commit({"old/copy.py": TOTAL})
    repo.remember("Claim", "SYMBOL:src/money.py::total")
    repo.commit({"src/money.py": ""})
    assert repo.result() == "FAIL"
    repo.sh("git mv old older")
    assert repo.result() == "FAIL"
    repo.commit({"lib/money.py": TOTAL})
    assert repo.outcome() == ("PASS", "total moved to lib/money.py:1")


TIMEOUT = "TIMEOUT = 30\n"


@pytest.fixture
def timeout(repo):
    repo.commit({"billing/cfg.py": TIMEOUT})
    repo.remember("Claim", "SYMBOL:billing/cfg.py::TIMEOUT")
    return registry.prepare("CODE_REF:billing/cfg.py::TIMEOUT", context_of(repo))


@pytest.mark.parametrize("left", [None, "A = 1\n"])
def test_a_tiny_namesake_that_stood_beside_it_is_no_move(repo, timeout, left):
    repo.commit({"mail/smtp.py": TIMEOUT})
    repo.write({"billing/cfg.py": ""})
    assert repo.result() == "FAIL"
    repo.commit({"billing/cfg.py": left})
    repo.sh("git mv mail post && git commit -qm Rename")
    assert repo.result() == "FAIL"
    assert set(HISTORY) <= set(registry.check(timeout, context_of(repo)).inputs)


def test_an_import_vouches_for_a_tiny_move_in_two_steps(repo, timeout):
    repo.commit({"mail/smtp.py": TIMEOUT})
    repo.commit({"billing/cfg.py": "from mail.smtp import TIMEOUT\n"})
    assert repo.result() == "PASS"


def test_a_tiny_definition_that_is_cut_and_pasted_has_moved(repo, timeout, tmp_path):
    repo.commit({"billing/cfg.py": "", "mail/smtp.py": TIMEOUT})
    shallow = Repo.clone(repo.path, tmp_path / "shallow", "--depth 1")
    for clone in (repo, shallow):
        assert (
            registry.check(timeout, context_of(clone)).detail == "TIMEOUT moved to mail/smtp.py:1"
        )


def test_an_update_does_not_outlive_its_definition(repo):
    repo.commit({"a.py": "K = [1]\nK += [2]\n"})
    repo.remember("Claim", "SYMBOL:a.py::K")
    repo.write({"a.py": "K += [2]\n"})
    assert repo.result() == "FAIL"


def test_among_too_many_copies_there_is_no_telling(repo):
    repo.commit({f"copies/c{number}.py": TOTAL for number in range(25)})
    repo.remember("Claim", "SYMBOL:src/money.py::total")
    assert repo.result() == "PASS"
    repo.commit({"src/money.py": None})
    assert repo.result() == "UNKNOWN"


def test_a_prototype_does_not_outlive_its_body(repo):
    repo.commit({"a.c": "int f(void);\nint f(void) { return 1; }\n"})
    repo.remember("Claim", "SYMBOL:a.c::f")
    repo.write({"a.c": "int f(void);\n"})
    assert repo.result() == "FAIL"


def test_a_module_can_become_a_file(repo):
    repo.commit({"lib.rs": "mod tax { fn rate() -> u8 { 20 } }\n"})
    repo.remember("Claim", "SYMBOL:lib.rs::tax::rate")
    repo.commit({"lib.rs": "mod tax;\n", "tax.rs": "fn rate() -> u8 { 20 }\n"})
    assert repo.outcome() == ("PASS", "tax.rate moved to tax.rs:1")


def test_inputs_widen_only_when_other_files_were_searched(repo):
    written = registry.prepare("SYMBOL:src/money.py::total", context_of(repo))
    parsers = (Input.module("tree_sitter"), Input.module("tree_sitter_python"))
    outcome = registry.check(written, context_of(repo))
    assert (outcome.inputs, outcome.moved) == ((Input.content("src/money.py"), *parsers), False)
    repo.sh("git mv src lib")
    outcome = registry.check(written, context_of(repo))
    assert (outcome.inputs, outcome.moved) == ((Input.content("."), *parsers), True)


def test_find_lists_every_definition_of_a_name(repo):
    repo.commit({"cart.ts": "class Cart {\n  total() {}\n  subtotal() {}\n}\n", "x.txt": TOTAL})
    found = [
        (path, it.name, it.kind, it.line) for path, it in context_of(repo).sources.find("total")
    ]
    assert found == [
        ("cart.ts", "Cart.total", "method", 2),
        ("src/money.py", "total", "function", 1),
    ]


def test_without_the_extra_only_line_ranges_work(repo, monkeypatch):
    repo.remember("Claim", "SYMBOL:src/money.py::total")
    assert languages.is_available()
    monkeypatch.setitem(sys.modules, "tree_sitter", None)
    languages.parser_for.cache_clear()
    assert not languages.is_available()
    result, detail = repo.outcome()
    assert (result, "`code` extra" in detail) == ("UNKNOWN", True)
    refusal = repo.dim("remember", "Other", "-e", "SYMBOL:src/store.py::connect", code=1)
    assert "pip install '.[code]'" in refusal.err
    repo.remember("Lines", "CODE_REF:src/money.py:1-2")
    repo.dim("verify")
    assert repo.statuses()["Lines"] == "VERIFIED"
