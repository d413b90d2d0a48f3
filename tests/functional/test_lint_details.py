"""For each sort of detail, a change that leaves it true and one that makes it false."""

import json
from typing import NamedTuple

import pytest
from support.linting import findings

DAEMON = [f"src/daemon{part}.py" for part in ("", "_start", "_stop", "_log", "_lock")]


class Case(NamedTuple):
    line: str
    code: dict
    harmless: dict
    breaking: dict
    """It comes after the harmless change."""
    found: tuple[str, str, str | None]
    """The kind, text and fix of the one finding."""


def package(**keys):
    return {"package.json": json.dumps(keys, indent=2)}


def pyproject(*lines):
    return {"pyproject.toml": "\n".join(['[project]\nname = "shop"', *lines, ""])}


def modules(folder, names):
    return {f"{folder}/{name}.py": f"def run_{name}(): ...\n" for name in names.split()}


def numbered(start, stop):
    return modules("src/tools", " ".join(f"t{number}" for number in range(start, stop)))


def program(*lines):
    start = "import click\n\n@click.group()\ndef cli(): ...\n\n@cli.group()\ndef cloud(): ...\n"
    entry = pyproject('[project.scripts]\nshop = "shop.cli:cli"')
    return entry | {"shop/cli.py": "\n".join([start, *lines, ""])}


def go(version):
    return {"go.mod": f"module shop\n\ngo {version}\n"}


TAX = "def add_tax(cents, rate):\n    taxed = cents * (1 + rate)\n    return round(taxed)\n"
RUFF = "\truff check --quiet src tests\n"
FORCE = '@click.option("--force")'
TOOLS = pyproject('dependencies = ["ruff", "mypy"]')
TOKEN = "import os\n\ntoken = os.environ['SHOP_TOKEN']\n"

CASES = {
    "a renamed file": Case(
        "Tax is in `src/tax.py`.",
        {"src/tax.py": TAX},
        {"src/tax.py": f"{TAX}\nRATE = 1\n"},
        {"src/tax.py": None, "src/vat.py": f"{TAX}\nRATE = 1\n"},
        ("path", "src/tax.py", "src/vat.py"),
    ),
    "a renamed folder": Case(
        "Plugins are in `src/plugins/`.",
        modules("src/plugins", "mail chat"),
        {"src/plugins/chat.py": None},
        {"src/plugins/mail.py": None} | modules("src/addons", "mail"),
        ("path", "src/plugins/", "src/addons/"),
    ),
    "a glob": Case(
        "Snapshots are `snaps/*.snap`.",
        {"snaps/a.snap": "a\n", "snaps/keep.txt": "keep\n"},
        {"snaps/a.snap": None, "snaps/b.snap": "b\n"},
        {"snaps/b.snap": None},
        ("path", "snaps/*.snap", None),
    ),
    "an entry of a tree": Case(
        "```\nsrc/\n└── tax.py  # rates\n```",
        {"src/tax.py": TAX},
        {"src/cart.py": ""},
        {"src/tax.py": None},
        ("path", "tax.py", None),
    ),
    "a name that lives on in a comment": Case(
        "Call `add_tax()` last.",
        {"src/tax.py": TAX},
        {"src/tax.py": TAX.replace("round", "int")},
        {"src/tax.py": "# add_tax() was here\n", "CHANGELOG.md": "Drop add_tax\n"},
        ("symbol", "add_tax()", None),
    ),
    "a renamed definition": Case(
        "Call `add_tax()` last.",
        {"src/tax.py": TAX},
        {"src/tax.py": f"import math\n\n{TAX}"},
        {"src/tax.py": f"import math\n\n{TAX}".replace("add_tax", "with_tax")},
        ("symbol", "add_tax()", "with_tax()"),
    ),
    "a name placed in a file": Case(
        "Call `add_tax()` in `src/tax.py` last.",
        {"src/tax.py": TAX},
        {"src/tax.py": TAX.replace("round", "int")},
        {"src/tax.py": "RATE = 1\n", "src/store.py": TAX},
        ("symbol", "add_tax()", None),
    ),
    "a parameter": Case(
        "Call `add_tax(cents, rate)` last.",
        {"src/tax.py": TAX},
        {"src/tax.py": TAX.replace("rate)", "rate, exact=False)", 1)},
        {"src/tax.py": "def add_tax(cents):\n    rate = 0.2\n    return cents * (1 + rate)\n"},
        ("symbol", "add_tax", None),
    ),
    "a version holds at its patches": Case(
        "We build with Go 1.24.",
        go("1.24"),
        go("1.24.7"),
        go("1.25.1"),
        ("version", "Go 1.24", "Go 1.25"),
    ),
    "a floor, of which a type stub is no witness": Case(
        "You need Node.js 20 or later.",
        package(engines={"node": ">=20"}, devDependencies={"@types/node": "^20.1.0"}),
        package(engines={"node": ">=20"}, devDependencies={"@types/node": "^22.1.0"}),
        package(engines={"node": ">=22"}, devDependencies={"@types/node": "^20.1.0"}),
        ("version", "Node.js 20", "Node.js 22"),
    ),
    "requires-python": Case(
        "It runs on Python 3.10+.",
        pyproject('requires-python = ">=3.10"'),
        {".python-version": "3.13\n"},
        pyproject('requires-python = ">=3.12"'),
        ("version", "Python 3.10", "Python 3.12"),
    ),
    "a version in a Dockerfile": Case(
        "We deploy on Python 3.12.",
        {"Dockerfile": "FROM python:3.12-slim\n"},
        {"Dockerfile": "FROM python:3.12.4-alpine\n"},
        {"Dockerfile": "FROM python:3.13-alpine\n"},
        ("version", "Python 3.12", "Python 3.13"),
    ),
    "a dependency's version": Case(
        "Validate input with zod v3.",
        package(dependencies={"zod": "^3.22.0"}),
        package(dependencies={"zod": "^3.25.1"}),
        package(dependencies={"zod": "^4.0.0"}),
        ("version", "zod v3", "zod v4"),
    ),
    "a dependency that lives on in a lock file": Case(
        "The manual is built with MkDocs.",
        pyproject('dependencies = ["mkdocs>=1"]') | {"uv.lock": '[[package]]\nname = "mkdocs"\n'},
        pyproject('[dependency-groups]\ndocs = ["mkdocs>=2"]'),
        pyproject('[dependency-groups]\ndocs = ["sphinx"]  # was mkdocs'),
        ("dependency", "MkDocs", None),
    ),
    "a dependency in capitals": Case(
        "Format the code with BLACK.",
        pyproject('dependencies = ["black", "isort"]'),
        pyproject('dependencies = ["black"]'),
        pyproject('dependencies = ["ruff"]'),
        ("dependency", "BLACK", None),
    ),
    "a dependency with a dot": Case(
        "Dates are handled by Day.js on all requests.",
        package(dependencies={"dayjs": "1", "requests": "1"}),
        package(devDependencies={"dayjs": "2"}),
        package(devDependencies={"luxon": "3"}),
        ("dependency", "Day.js", None),
    ),
    "a dependency that leaves the named file": Case(
        "We call `httpx` in `src/client.py`.",
        pyproject('dependencies = ["httpx"]') | {"src/client.py": "import httpx\n"},
        {"src/client.py": "from httpx import get\n"},
        {"src/client.py": "import urllib\n", "src/other.py": "import httpx\n"},
        ("word", "httpx", None),
    ),
    "a renamed target": Case(
        "Run `make lint` first.",
        {"Makefile": f"lint:\n{RUFF}"},
        {"Makefile": f".PHONY: lint\nlint:\n{RUFF}"},
        {"Makefile": f".PHONY: lint\nstyle:\n{RUFF}"},
        ("task", "make lint", "make style"),
    ),
    "a script": Case(
        "```sh\nnpm run dev\n```",
        package(scripts={"dev": "vite"}),
        package(scripts={"dev": "vite --open"}),
        package(scripts={"build": "tsc"}, config={"dev": "x"}),
        ("task", "npm run dev", None),
    ),
    "a recipe": Case(
        "Release with `just ship`.",
        {"justfile": "ship:\n  ./upload\n"},
        {"justfile": "alias ship := release\nrelease:\n  ./upload\n"},
        {"justfile": "# ship by hand\ntest:\n  pytest\n"},
        ("task", "just ship", None),
    ),
    "an entry point": Case(
        "Start it with `uv run shop-serve`.",
        pyproject('[project.scripts]\nshop-serve = "shop:serve"'),
        pyproject('[project.scripts]\nshop-serve = "shop.web:main"'),
        pyproject('[project.scripts]\nshop-admin = "shop:admin"'),
        ("task", "uv run shop-serve", None),
    ),
    "the package manager, though the script survives": Case(
        "Run `yarn build` first.",
        package(scripts={"build": "tsc"}) | {"yarn.lock": "# v1\n"},
        package(scripts={"build": "tsc"}, packageManager="yarn@4.1.0"),
        package(scripts={"build": "tsc"}, packageManager="pnpm@9.1.0") | {"yarn.lock": None},
        ("task", "yarn", None),
    ),
    "what a task runs": Case(
        "- `make check`: runs ruff and mypy.",
        TOOLS | {"Makefile": f"check:\n{RUFF}\tmypy\n"},
        {"Makefile": f"check: types\n{RUFF}types:\n\tmypy\n"},
        {"Makefile": f"check:\n{RUFF}types:\n\tmypy\n"},
        ("member", "mypy", None),
    ),
    "a subcommand belongs to its parent": Case(
        "Upload with `shop sync`.",
        program("@cli.command()", "def sync(): ..."),
        program('@cli.command("sync")', "def upload(): ..."),
        program('@cloud.command("sync")', "def upload(): ..."),
        ("command", "shop sync", None),
    ),
    "a flag belongs to its subcommand": Case(
        "Overwrite with `shop sync --force`.",
        program("@cli.command()", FORCE, "def sync(force): ..."),
        program("@cli.command()", '@click.option("-f", "--force")', "def sync(force): ..."),
        program("@cli.command()", "def sync(): ...", "@cli.command()", FORCE, "def rm(force): ..."),
        ("flag", "--force", None),
    ),
    "a variable that lives on in comments, tests and documents": Case(
        "The server reads `SHOP_TOKEN`.",
        {"src/env.py": TOKEN, "tests/test_env.py": TOKEN, "CHANGELOG.md": "Read SHOP_TOKEN\n"},
        {"src/env.py": TOKEN.replace("token", "secret")},
        {"src/env.py": "token = None  # not SHOP_TOKEN\n"},
        ("word", "SHOP_TOKEN", None),
    ),
    "a variable in plain text": Case(
        "The server reads SHOP_TOKEN.",
        {"src/env.py": TOKEN},
        {"src/env.py": "import os\n\ntoken = os.getenv('SHOP_TOKEN')\n"},
        {"src/env.py": TOKEN.replace("SHOP_TOKEN", "SHOP_TOKEN_FILE")},
        ("word", "SHOP_TOKEN", None),
    ),
    "a constant": Case(
        "`MAX_ROWS` is 10,000.",
        {"src/limits.py": "MAX_ROWS = 10000\nMAX_COLUMNS = 10000\n"},
        {"src/limits.py": "MAX_ROWS = 10_000\nMAX_COLUMNS = 50\n"},
        {"src/limits.py": "MAX_ROWS = 25_000\nMAX_COLUMNS = 10000\n"},
        ("value", "10,000", "25,000"),
    ),
    "a setting in words": Case(
        "Keep to a line length of 100.",
        pyproject("[tool.ruff]\nline-length = 100"),
        pyproject("[tool.ruff]\nindent-width = 2\nline-length = 100"),
        pyproject("[tool.ruff]\nindent-width = 2\nline-length = 120"),
        ("value", "100", "120"),
    ),
    "a key of a file": Case(
        "`replicas` is 3 in `deploy.yml`.",
        {"deploy.yml": "service:\n  replicas: 3\n  retries: 3\n"},
        {"deploy.yml": "service: {retries: 9, replicas: 3}\n"},
        {"deploy.yml": "service: {retries: 3, replicas: 5}\n"},
        ("value", "3", "5"),
    ),
    "a variable's default": Case(
        "`SHOP_WORKERS` defaults to 4.",
        {"src/env.py": "import os\n\nworkers = os.getenv('SHOP_WORKERS', '4')\n"},
        {"src/env.py": "import os\n\nworkers = int(os.environ.get('SHOP_WORKERS', 4))\n"},
        {"src/env.py": "import os\n\nworkers = int(os.environ.get('SHOP_WORKERS', 8))\n"},
        ("value", "4", "8"),
    ),
    "a flag's default": Case(
        "`--jobs` defaults to 4.",
        program("@cli.command()", '@click.option("--jobs", default=4)', "def sync(jobs): ..."),
        program("@cli.command()", '@click.option("--jobs", default=4)', "def push(jobs): ..."),
        program("@cli.command()", '@click.option("--jobs", default=8)', "def push(jobs): ..."),
        ("value", "4", "8"),
    ),
    "a port": Case(
        "The server listens on port 8080.",
        {"config.yml": "server:\n  port: 8080\n"},
        {"config.yml": "server:\n  port: 8080\ndb:\n  port: 5432\n"},
        {"config.yml": "server:\n  port: 9090\ndb:\n  port: 5432\n"},
        ("value", "8080", "9090"),
    ),
    "a constant's entries may grow": Case(
        "`CURRENCIES` has `eur`, `usd` and `yen`.",
        {"src/units.py": "CURRENCIES = ['eur', 'usd', 'yen']\n"},
        {"src/units.py": "CURRENCIES = ['chf', 'eur', 'usd', 'yen']\n"},
        {"src/units.py": "CURRENCIES = ['chf', 'eur', 'usd']\nOLD = ['yen']\n"},
        ("member", "yen", None),
    ),
    "a list that says only may not grow": Case(
        "`CURRENCIES` has only `eur` and `usd`.",
        {"src/units.py": "CURRENCIES = ['eur', 'usd']\n"},
        {"src/units.py": "CURRENCIES = ['usd', 'eur']\n"},
        {"src/units.py": "CURRENCIES = ['usd', 'eur', 'yen']\n"},
        ("member", "only", None),
    ),
    "a folder's modules": Case(
        "`src/payments/` has adyen, klarna and paypal.",
        modules("src/payments", "adyen klarna paypal"),
        modules("src/payments", "mollie"),
        {"src/payments/klarna.py": None},
        ("member", "klarna", None),
    ),
    "what a file of settings enables": Case(
        "`.golangci.yml` enables bodyclose, gosec and misspell.",
        {".golangci.yml": "linters:\n  enable: [bodyclose, gosec, misspell]\n"},
        {".golangci.yml": "linters:\n  enable: [bodyclose, gosec, misspell, revive]\n"},
        {".golangci.yml": "linters:\n  enable: [bodyclose, misspell]  # gosec is slow\n"},
        ("member", "gosec", None),
    ),
    "a count": Case(
        "There are 6 tools in `src/tools/`.",
        numbered(0, 6),
        {"src/tools/t0.py": None, "src/tools/README.md": "Tools\n"} | numbered(6, 7),
        numbered(7, 8),
        ("count", "6 tools", "7 tools"),
    ),
    "a count in words": Case(
        "Three tools live in `src/tools/`.",
        numbered(0, 3),
        {"src/cart.py": ""},
        numbered(3, 4),
        ("count", "Three tools", "Four tools"),
    ),
    "a rough count is false only when far off": Case(
        "There are about 10 tools in `src/tools/`.",
        numbered(0, 9),
        numbered(9, 13),
        numbered(13, 30),
        ("count", "10 tools", None),
    ),
    "a feature that modules are named for": Case(
        "A daemon does the slow work.",
        dict.fromkeys(DAEMON, ""),
        dict.fromkeys(DAEMON[1:]),
        {DAEMON[0]: None, "src/jobs.py": "def work(): ...  # in place of the daemon\n"},
        ("feature", "daemon", None),
    ),
    "a product that the code names": Case(
        "It exports to QuickBooks.",
        {"src/export.py": "TARGETS = {'quickbooks': 1, 'xero': 2}\n"},
        {"src/export.py": "def to_quickbooks(): ...\n"},
        {"src/export.py": "def to_xero(): ...\n"},
        ("member", "QuickBooks", None),
    ),
}


def approve(repo, case):
    repo.commit(case.code | {"AGENTS.md": f"{case.line}\n"})
    repo.dim("import")
    repo.dim("review", "approve", "all")


def statuses(repo):
    return [memory["status"] for memory in repo.json("verify")["memories"]]


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_lint_and_an_imported_rule_agree_on(repo, case):
    approve(repo, case)
    repo.commit(case.harmless)
    assert findings(repo) == []
    assert set(statuses(repo)) == {"VERIFIED"}

    culprit = repo.commit(case.breaking)
    found = findings(repo)
    assert [(it["kind"], it["text"], it["fix"]) for it in found] == [case.found]
    assert (found[0]["level"], found[0]["commit"]) == ("stale", culprit)
    assert statuses(repo).count("STALE") == 1

    _, text, fix = case.found
    repo.dim("lint", "--fix", code=0 if fix else 2)
    assert (repo / "AGENTS.md").read_text() == f"{case.line}\n".replace(text, fix or text)


MOVES = {
    "a name that lives on in a comment": {"src/tax.py": "", "src/store.py": TAX},
    "a renamed target": {"Makefile": "include checks.mk\n", "checks.mk": f"lint:\n{RUFF}"},
    "a variable in plain text": {"src/env.py": "", "src/store.py": TOKEN},
    "a constant": {"src/limits.py": "", "src/store.py": "MAX_ROWS = 10000\n"},
}


@pytest.mark.parametrize(
    ("name", "move"), MOVES.items(), ids=["name", "target", "variable", "constant"]
)
def test_a_move_is_harmless_if_the_line_gives_no_place(repo, name, move):
    approve(repo, CASES[name])
    repo.commit(move)
    assert findings(repo) == []
    assert statuses(repo) == ["VERIFIED"]
