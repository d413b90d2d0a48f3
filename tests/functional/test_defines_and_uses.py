import pytest

CART = "class Cart:\n    def total(self, items, currency='eur'):\n        return sum(items) + 1\n"


def outcome(repo, evidence):
    repo.remember("Claim", evidence)
    return repo.outcome()


def replacement(repo):
    (piece,) = repo.verify()["evidence"]
    return piece["findings"][0]["replacement"]


@pytest.mark.parametrize(
    ("payload", "result", "detail"),
    [
        ("Cart.total", "PASS", "Cart.total is defined at src/cart.py:2"),
        ("src :: Cart", "PASS", "Cart is defined at src/cart.py:1"),
        (
            "src/cart.py :: Cart.total(_, currency)",
            "PASS",
            "Cart.total is defined at src/cart.py:2",
        ),
        ("Cart.total(tax)", "FAIL", "Cart.total at src/cart.py:2 has no parameter tax"),
        ("connect(_)", "FAIL", "connect at src/store.py:3 takes 0 arguments"),
        ("log(level, _, _)", "PASS", "log is defined at src/log.py:1"),
        ("Order.total", "FAIL", "the code does not define Order.total"),
        ("fake_cart", "FAIL", "the code does not define fake_cart"),
        ("tests :: fake_cart", "PASS", "fake_cart is defined at tests/test_cart.py:1"),
        ("src/log.py :: Cart", "FAIL", "src/log.py does not define Cart; src/cart.py does"),
    ],
)
def test_defines(repo, payload, result, detail):
    repo.commit(
        {
            "src/cart.py": CART,
            "src/log.py": "def log(*words, **fields): ...\nfrom cart import Cart\n",
            "tests/test_cart.py": "def fake_cart(): ...\n",
        }
    )
    assert outcome(repo, f"DEFINES:{payload}") == (result, detail)


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("tax.go", "package shop\n\nfunc addTax(cents int, rate float64) int { return 0 }\n"),
        ("tax.ts", "export const addTax = (cents: number, rate?: number) => cents;\n"),
        ("tax.rs", "pub fn addTax(cents: u32, rate: f64) -> u32 { cents }\n"),
        ("Tax.java", "class Tax {\n  int addTax(int cents, double rate) { return 0; }\n}\n"),
    ],
)
def test_a_lost_parameter_in_other_languages(repo, file, source):
    repo.commit({file: source})
    assert outcome(repo, "DEFINES:addTax(cents, rate)")[0] == "PASS"
    repo.commit({file: source.replace("rate", "region")})
    result, detail = repo.outcome()
    assert (result, detail.endswith("has no parameter rate")) == ("FAIL", True)


def test_a_renamed_definition_fails_with_its_new_name(repo):
    repo.commit({"src/cart.py": CART})
    repo.remember("Claim", "DEFINES:src/cart.py :: Cart.total")
    repo.commit({"src/cart.py": CART.replace("total", "amount")})
    detail = "src/cart.py does not define Cart.total; it was renamed to Cart.amount"
    assert (repo.outcome(), replacement(repo)) == (("FAIL", detail), "Cart.amount")


def test_a_file_that_does_not_parse_gives_no_verdict(repo):
    repo.remember("Claim", "DEFINES:src/money.py :: total")
    repo.commit({"src/money.py": "def total(((:\n"})
    assert repo.outcome() == ("UNKNOWN", "src/money.py:1 does not parse")


@pytest.mark.parametrize("evidence", ["DEFINES:{} :: total", "USES:{} :: cents"])
def test_a_renamed_place_fails_until_it_is_reanchored(repo, evidence):
    memory = repo.remember("Claim", evidence.format("src/money.py"))
    repo.sh("git mv src/money.py src/sums.py; git commit -qm Rename")
    assert repo.outcome() == ("FAIL", "src/money.py was renamed to src/sums.py")
    repo.dim("update", memory, "--reanchor")
    (piece,) = repo.verify()["evidence"]
    assert f"{piece['type']}:{piece['payload']}" == evidence.format("src/sums.py")
    assert piece["result"] == "PASS"


@pytest.mark.parametrize(
    ("payload", "file", "source", "result"),
    [
        ("DB_URL", "src/env.py", "url = env['DB_URL']\n", "PASS"),
        ("DB_URL", "compose.yml", "environment:\n  DB_URL: x\n", "PASS"),
        ("DB_URL", "src/env.py", "url = env['OLD_DB_URL']\n", "FAIL"),
        ("DB_URL", "src/env.py", "url = env['db_url']\n", "FAIL"),
        ("DB_URL", "src/env.py", "url = None  # was DB_URL\n", "FAIL"),
        ("DB_URL", "src/env.ts", "/* was\n DB_URL */\n", "FAIL"),
        ("DB_URL", "compose.yml", "# DB_URL: x\n", "FAIL"),
        ("DB_URL", "docs/env.md", "Set DB_URL.\n", "FAIL"),
        ("DB_URL", "tests/test_env.py", "url = env['DB_URL']\n", "FAIL"),
        ("tests :: DB_URL", "tests/test_env.py", "url = env['DB_URL']\n", "PASS"),
        ("src :: DB_URL", "lib/env.py", "url = env['DB_URL']\n", "FAIL"),
        ("redis", "src/cache.py", "class RedisClient: ...\n", "PASS"),
        ("redis", "src/cache.py", "def redistribute(): ...\n", "FAIL"),
        ("redis", "uv.lock", 'name = "redis"\n', "FAIL"),
        ("PORT = 3000", "src/app.js", "const port = process.env.PORT || 3000;\n", "PASS"),
        ("PORT = 3000", "src/app.py", "port = os.getenv('PORT', '3000')\n", "PASS"),
        ("PORT = 3000", "run.sh", 'serve "${PORT:-3000}"\n', "PASS"),
        ("PORT = 3000", "Dockerfile", "ENV PORT=3000\n", "PASS"),
        ("PORT = 3000", "src/app.js", "const port = process.env.PORT || 30001;\n", "FAIL"),
        ("PORT = 3000", "src/app.js", "// PORT = 3000\n", "FAIL"),
        ("PORT = 3000", "src/app.js", "listen(process.env.PORT);\n", "UNKNOWN"),
    ],
)
def test_uses(repo, payload, file, source, result):
    repo.commit({file: source})
    assert outcome(repo, f"USES:{payload}")[0] == result


def test_a_changed_default_has_a_replacement_only_if_all_places_agree(repo):
    repo.commit({"src/app.js": "listen(process.env.PORT ?? 3000);\n"})
    assert outcome(repo, "USES:PORT = 3000") == ("PASS", "PORT gets 3000 at src/app.js:1")
    repo.commit({"src/app.js": "listen(process.env.PORT ?? 4000);\n"})
    assert repo.outcome() == ("FAIL", "PORT gets 4000 at src/app.js:1")
    assert replacement(repo) == "4000"
    repo.commit({"src/admin.js": "listen(process.env.PORT ?? 5000);\n"})
    assert (repo.result(), replacement(repo)) == ("FAIL", None)


@pytest.mark.parametrize(
    ("evidence", "problem"),
    [
        ("DEFINES:total(a=1)", "is not a name"),
        ("DEFINES:gone.py :: total", "no tracked file matches"),
        ("USES:+++", "has no word to look for"),
        ("USES:../x :: word", "outside the repository"),
    ],
)
def test_mistakes_are_refused(repo, evidence, problem):
    assert problem in repo.dim("remember", "Claim", "-e", evidence, code=1).err


@pytest.mark.parametrize("payload", ["Tax.java :: addTax", "Tax.addTax(cents, rate)"])
def test_defines_finds_a_java_method(repo, payload):
    repo.commit({"Tax.java": "class Tax { int addTax(int cents, double rate) { return 0; } }\n"})
    repo.remember("Claim", f"DEFINES:{payload}")
    assert repo.result() == "PASS"
