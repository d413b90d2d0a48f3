"""Each recipe in the manual passes on a small project, and catches a change that breaks it."""

import re

import pytest
from support.world import ROOT

RECIPES = dict(
    re.findall(r"(?m)^\| (.+) \| `([A-Z_]+:.+)` \|$", (ROOT / "docs/recipes.md").read_text())
)
TOOL = "export default { scopes: ['read'] };\n"
PROJECT = {
    "Makefile": "check: lint\nlint:\n\truff check\n",
    "openapi.yaml": "paths: {}\n",
    "package.json": '{"version": "1.2.0", "dependencies": {"zod": "3"}}',
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.2.0"\n',
    "tsconfig.json": '{"compilerOptions": {"strict": true}}',
    "migrations/first.py": "def upgrade(): ...\ndef downgrade(): ...\n",
    "src/store.py": None,
    "src/cli.py": "import subprocess\nfrom db import connect\n"
    "try:\n    subprocess.run(['ls'])\nexcept OSError:\n    print(connect())  # type: ignore\n",
    "src/api/__init__.py": "",
    "src/api/orders.py": "from domain.cart import Cart\n# Never print(cart) here.\n",
    "src/db/__init__.py": "from .engine import connect\n",
    "src/db/engine.py": "from sqlite3 import connect\n",
    "src/domain/cart.py": "from .item import Item\nclass Cart: ...\n",
    "src/domain/item.py": "class Item: ...\n",
    "tests/test_orders.py": "from unittest import mock\n",
    "tests/integration/test_pay.py": "import unittest\n",
    "web/generated/client.ts": "export const paths = {} as unknown;\n",
    "web/tools/find.ts": TOOL,
    "web/tools/pay.ts": TOOL,
    "web/tools/pay.test.ts": "it('pays', () => {});\n",
}
BREAKS = {
    "The API does not touch the database layer": {"src/api/orders.py": "from db import connect\n"},
    "The domain depends on no other layer": {"src/domain/item.py": "import money\n"},
    "The database layer is used only through its package": {
        "src/cli.py": "from db.engine import connect\n"
    },
    "Only the database layer uses SQLite": {"src/money.py": "import sqlite3 as sql\n"},
    "Integration tests import no mocks": {
        "tests/integration/test_pay.py": "from unittest import mock\n"
    },
    "Moment is not a dependency": {"package.json": '{"devDependencies": {"moment": "2"}}'},
    "Only the command line prints": {"src/money.py": "print(1)\n"},
    "No command goes through a shell": {"src/cli.py": "subprocess.call('ls', shell=True)\n"},
    "No bare `except`": {"src/money.py": "try:\n    pay()\nexcept:\n    pass\n"},
    "No casts to `any`": {"web/app.ts": "start(window as any);\n"},
    "No test is left focused": {"web/tools/pay.test.ts": "it.only('pays', () => {});\n"},
    "No line is longer than 100 characters": {"src/money.py": "#" * 101 + "\n"},
    "There is no Yarn lock file": {"web/yarn.lock": ""},
    "Every API module has a test": {"src/api/refunds.py": ""},
    "Every tool declares its scopes": {"web/tools/pay.ts": "export default {};\n"},
    "Every migration can be undone": {"migrations/second.py": "def upgrade(): ...\n"},
    "The generated client changes with its schema": {"openapi.yaml": "paths: {/pay: {}}\n"},
    "There are at most 2 tools": {"web/tools/refund.ts": TOOL},
    "Ignored type errors do not grow beyond today's 1": {"src/money.py": "a = b  # type: ignore\n"},
    "Both packages have the same version": {"package.json": '{"version": "1.3.0"}'},
    "TypeScript stays strict": {"tsconfig.json": '{"compilerOptions": {"strict": false}}'},
    "`make check` runs the linter": {"Makefile": "check:\n\tpytest\nlint:\n\truff check\n"},
}
HARMLESS = {"openapi.yaml": "paths: {/find: {}}\n", "web/generated/client.ts": "export {};\n"}


def test_every_recipe_is_tried():
    assert RECIPES.keys() == BREAKS.keys()


@pytest.mark.parametrize("rule", RECIPES)
def test_a_recipe_passes_until_its_rule_is_broken(repo, rule):
    repo.commit(PROJECT)
    repo.remember(rule, RECIPES[rule])
    repo.commit(HARMLESS)
    repo.dim("check", "--base", "HEAD^", "--strict")
    repo.commit(BREAKS[rule])
    assert rule in repo.dim("check", "--base", "HEAD^", code=2).out
