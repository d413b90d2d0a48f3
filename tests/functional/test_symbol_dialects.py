"""Evidence about C#, Ruby, PHP and Kotlin, with and without their grammars."""

import json
import shlex

import pytest
from support.linting import flagged

FILES = {
    "src/Cart.cs": """namespace Shop.Core;
public partial class Cart<T>(int size)
{
    public const int Limit = 10;
    public Task AddAsync([From(Name = "a")] Item item, params int[] rest)
    {
        return store.Save(item, "cart");
    }
}
""",
    "app/order.rb": """module Shop
  class Order
    MAX_ITEMS = 10
    attr_accessor :total
    def initialize(id, &block); end
    def paid? at, strict: false
      payments.any? { |it| it.before(at) && "cart" }
    end
    def save!
      store(1, 2)
    end
  end
end
""",
    "app/Services/Cart.php": r"""<?php
namespace App\Services;
class Cart
{
    const LIMIT = 10;
    private int $total = 0;
    public function add(Item $item, int $count = 1)
    {
        return $this->store->save($item, "cart");
    }
}
""",
    "src/Basket.kt": """package com.shop
class Basket(val owner: String) {
    companion object {
        const val LIMIT = 10
    }
    fun put(@Named("a") item: Item, vararg rest: Int) {
        store.save(item, "cart")
    }
    fun `adds an item`() {}
}
""",
}
CS, RB, PHP, KT = FILES
METHODS = {CS: "Cart.AddAsync", RB: "Order#paid?", PHP: r"App\Services\Cart::add", KT: "Basket.put"}
HIDING = (
    "import sys; sys.modules.update(tree_sitter_ruby=None, tree_sitter_php=None, "
    "tree_sitter_kotlin=None, tree_sitter_c_sharp=None); import dimag.__main__"
)


def results(repo):
    return [it["result"] for it in repo.verify()["evidence"]]


def without_grammars(repo, arguments, code=0):
    return repo.sh(f"python -c {shlex.quote(HIDING)} {arguments}", code=code)


def test_names_as_people_type_them(repo):
    repo.commit(FILES)
    typed = {
        CS: ["Shop.Core", "Shop.Core.Cart<T>.Limit"],
        RB: ["Shop::Order", "Order#total=", "#save!"],
        PHP: ["$total", "Cart->total", r"\App\Services\Cart"],
        KT: ["com.shop.Basket.Companion.LIMIT", "Basket.Companion", "`adds an item`"],
    }
    for path, names in typed.items():
        for name in names:
            repo.remember(f"About {name}", f"SYMBOL:{path}::{name}")
    repo.dim("verify")
    assert set(repo.statuses().values()) == {"VERIFIED"}


@pytest.mark.parametrize("path", FILES)
def test_a_method_is_followed_through_encodings_and_moves(repo, path):
    source, moved = FILES[path], path.replace("/", "/new/", 1)
    repo.commit({path: source})
    repo.remember("Claim", f"CODE_REF:{path}::{METHODS[path]}")
    for encoding in ("utf-8-sig", "utf-16"):
        (repo / path).write_bytes(source.replace("\n", "\r\n").encode(encoding))
        assert results(repo) == ["PASS"]
    repo.write({path: source.replace('"cart"', '"cart" ((')})
    assert results(repo) == ["UNKNOWN"]
    repo.commit({path: None, moved: source.replace("Shop", "Store").replace("App", "Store")})
    result, detail = repo.outcome()
    assert (result, f"moved to {moved}" in detail) == ("PASS", True)
    repo.write({moved: source.replace('"cart"', '"basket"')})
    assert results(repo) == ["FAIL"]


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        (f"VALUE:{RB}::Shop::Order::MAX_ITEMS == 10", f"VALUE:{RB}::Order::MAX_ITEMS == 9"),
        (rf"VALUE:{PHP}::App\Services\Cart::LIMIT == 10", f"VALUE:{PHP}::Cart::LIMIT == 9"),
        (f"VALUE:{CS}::Cart.Limit == 10", f"VALUE:{KT}::Basket.LIMIT == 9"),
        ("DEFINES:Cart.AddAsync(item, _, _, _)", "DEFINES:Cart.AddAsync(Name)"),
        ("DEFINES:src :: Cart(size)", "DEFINES:src :: Cart(item)"),
        ("DEFINES:Order#paid?(at, strict)", "DEFINES:Order#save!(_)"),
        ("DEFINES:Shop::Order(id)", "DEFINES:Order(_, _)"),
        (r"DEFINES:App\Services\Cart::add($item, count)", "DEFINES:Cart::add(_, _, _)"),
        ("DEFINES:Basket.put(item, _, _)", "DEFINES:Basket(item)"),
    ],
)
def test_values_and_parameters(repo, holds, fails):
    repo.commit(FILES)
    repo.remember("Claim", holds, fails)
    assert results(repo) == ["PASS", "FAIL"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("Cart.AddAsync", "AddAsync", "Put"),
        ("Order#paid?", "paid?", "paid"),
        ("Order#save!", "save!", "save"),
        ("Order#total=", "attr_accessor", "attr_reader"),
        (r"App\Services\Cart", "class Cart", "class Trolley"),
        ("$cart->add()", "function add", "function put"),
        ("Basket.put", "fun put", "fun add"),
        ("Mode::Lazy", "Lazy", "Slow"),
    ],
)
def test_lint_checks_qualified_names(repo, name, old, new):
    files = FILES | {"src/lib.rs": "pub enum Mode { Fast, Lazy }\n"}
    repo.commit(files | {"AGENTS.md": f"- Use `{name}` here.\n"})
    assert flagged(repo) == []
    repo.commit({path: source.replace(old, new) for path, source in files.items()})
    assert flagged(repo) == [(1, "stale", name)]


def test_a_member_moves_between_the_parts_of_a_class(repo):
    member = "public int Total() => items.Sum(it => it.Price);"
    repo.commit({"A.cs": f"partial class Cart {{ {member} }}", "B.cs": "partial class Cart { }"})
    repo.remember("Claim", "CODE_REF:A.cs::Cart.Total")
    repo.commit({"B.cs": f"partial class Cart {{ {member} }}", "A.cs": "partial class Cart { }"})
    assert repo.outcome() == ("PASS", "Cart.Total moved to B.cs:1")


def test_a_constant_is_followed_out_of_its_namespace(repo):
    repo.commit(FILES)
    repo.remember("Claim", f"VALUE:{RB}::Shop::Order::MAX_ITEMS == 10")
    repo.commit({RB: "module Shop\nend\n", "lib/sale.rb": FILES[RB].replace("Shop", "Sales")})
    assert results(repo) == ["PASS"]


def test_build_scripts_and_migrations_count_as_before(repo):
    script = 'val kotlinVersion = "2.0"\nplugins { id("kover") }\n'
    repo.commit({"build.gradle.kts": script, "db/migrations/a.php": "<?php drop('old_table');\n"})
    pieces = "USES:kover", "VALUE:build.gradle.kts::kotlinVersion == 2.0", "USES:old_table"
    repo.remember("Claim", *pieces)
    assert results(repo) == ["PASS", "PASS", "FAIL"]


def test_without_these_grammars_the_other_languages_work(repo):
    rules = "- Use `Order#paid?`, `Cart.AddAsync`, `MAX_ITEMS` and `add_tax()`.\n"
    repo.commit(FILES | {"AGENTS.md": rules, "src/tax.py": "def add_tax(): pass\n"})
    repo.dim("init")
    repo.remember("Python", "SYMBOL:src/tax.py::add_tax", "USES:MAX_ITEMS")
    assert "no grammar for C#, Kotlin, PHP, Ruby" in without_grammars(repo, "doctor")
    repo.remember("Ruby", f"SYMBOL:{RB}::Order#paid?", "DEFINES:Order#paid?")
    said = without_grammars(repo, "verify")
    assert ("SYMBOL: UNKNOWN" in said, "DEFINES: UNKNOWN" in said) == (True, True)
    assert repo.statuses()["Python"] == "VERIFIED"
    without_grammars(repo, "doctor", code=1)
    repo.commit({"src/tax.py": "def other(a): return a\n"})
    report = json.loads(without_grammars(repo, "lint --json || true"))
    assert [it["text"] for it in report["findings"]] == ["add_tax()"]


RUBY = "class A\n  def n\n    2\n%s  end\n  K = 1\n  def m\n    1\n  end\nend\n"
BRACED = {
    "a.kt": "class A {\n  fun n() {\n%s  }\n  val K = 1\n  fun m() {}\n}\n",
    "a.cs": "class A {\n  void n() {\n%s  }\n  const int K = 1;\n  void m() {}\n}\n",
    "a.php": "<?php class A {\n  function n() {\n%s  }\n  const K = 1;\n  function m() {}\n}\n",
    "a.java": "class A {\n  void n() {\n%s  }\n  int K = 1;\n  void m() {}\n}\n",
    "a.ts": "class A {\n  n() {\n%s  }\n  K = 1;\n  m() {}\n}\n",
}


@pytest.mark.parametrize(
    ("path", "source", "slips"),
    [
        ("a.rb", RUBY, ["  end\n", "    if x\n"]),
        *((path, source, ["  }\n", "    if (x) {\n"]) for path, source in BRACED.items()),
    ],
    ids=["a.rb", *BRACED],
)
def test_unbalanced_blocks_fail_nothing(repo, path, source, slips):
    repo.commit({path: source % ""})
    named = f"SYMBOL:{path}::A.m", f"CODE_REF:{path}::A.m", f"VALUE:{path}::A.K == 1"
    repo.remember("Claim", *named, "DEFINES:A.m", f"DEFINES:{path} :: A.m")
    assert set(results(repo)) == {"PASS"}
    for slip in slips:
        repo.write({path: source % slip})
        assert "FAIL" not in results(repo), slip


@pytest.mark.parametrize(
    ("path", "key", "source", "change"),
    [
        ("a.php", "$l.a == 1", "<?php\n$l = ['a' => 1];\n", "$l['a'] = 2;\n"),
        ("a.rb", "L has a", "L = %w[a b]\n", 'L.delete("a")\n'),
    ],
)
def test_a_value_changed_in_place_is_unknown(repo, path, key, source, change):
    repo.commit({path: source})
    repo.remember("Claim", f"VALUE:{path}::{key}")
    assert results(repo) == ["PASS"]
    repo.write({path: source + change})
    assert results(repo) == ["UNKNOWN"]


def test_value_finds_a_php_property_without_its_dollar(repo):
    source = "<?php\nnamespace App;\nclass A { protected $tries = 3; public $o = ['k' => 3]; }\n"
    repo.commit({"A.php": source})
    keys = "A.tries == 3", "A->tries>2", r"App\A::o.k == 3", "tries <= 3"
    repo.remember("Claim", *(f"VALUE:A.php::{it}" for it in keys))
    repo.remember("Other", "VALUE:A.php::A.o.k == A.php::A->tries")
    repo.dim("verify")
    assert set(repo.statuses().values()) == {"VERIFIED"}
    repo.write({"A.php": source.replace("tries = 3", "tries = 4")})
    repo.dim("verify", code=2)
    assert set(repo.statuses().values()) == {"STALE"}
