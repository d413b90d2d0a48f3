"""Takes the README's picture of `dim report`: the demo's shop, given some weeks of made-up work.

python scripts/screenshot.py [FOLDER]     It needs Chromium, and leaves the shop in a new FOLDER.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from playwright.sync_api import sync_playwright

from dimag import Project

ROOT = Path(__file__).resolve().parents[1]
DAY = 86_400
CODE = {
    "api/routes.py": "from store.orders import save\n\ndef checkout(cart): return save(cart)\n",
    "store/orders.py": "import sqlite3\n\ndef save(order): return sqlite3.connect('shop.db')\n",
    "payments/retry.py": "MAX_TRIES = 3\n",
    "payments/cards.py": "def charge(order, key): return key\n",
    "web/cart.js": "export const cart = [];\n",
    "Makefile": "test:\n\tpytest\n",
}
RULES = {
    "Only the store talks to the database.": "ABSENT:api payments :: sqlite3",
    "Every charge carries an idempotency key.": r"CONTAINS:payments/cards.py :: charge\(.*key",
    "Never print from a request handler.": r"ABSENT:api :: print\(",
    "Orders are never deleted.": "ABSENT:store :: DELETE FROM",
    "Never log a card number.": "ABSENT:payments :: log.*card",
    "The shop keeps its data in SQLite.": "CONTAINS:store/orders.py :: import sqlite3",
    "Prefer small pull requests.": None,
    "Ask before you add a dependency.": None,
    "Run `make test` before you push.": None,
    "Routes are in `api/routes.py`.": None,
    "Orders are saved by `store/orders.py`.": None,
    "`MAX_TRIES` is 3, so a payment is tried that often.": None,
}
CHANGES = {
    4: ("Read orders in the API", {"api/admin.py": "import sqlite3\n"}),
    10: ("Go through the store", {"api/admin.py": "from store import orders\n"}),
    19: ("Try payments five times", {"payments/retry.py": "MAX_TRIES = 5\n"}),
    22: ("Trace checkouts", {"api/admin.py": "def refund(order):\n    print(order)\n"}),
}
DAYS = 24


def commit(shop: Path, message: str, files: dict[str, str]) -> None:
    for name, text in files.items():
        (shop / name).parent.mkdir(exist_ok=True)
        (shop / name).write_text(text)
    git = ["git", "-C", shop, "-c", "core.hooksPath=/dev/null"]
    subprocess.run([*git, "add", "."], check=True)
    subprocess.run([*git, "commit", "-qm", message, f"--date=@{time.time():.0f}"], check=True)


def work_on(shop: Path) -> None:
    project, today = Project(shop), time.time()
    waiting = [(claim, evidence) for claim, evidence in RULES.items() if evidence]
    for day in range(DAYS):
        with mock.patch("time.time", return_value=today - (DAYS - day) * DAY):
            if not day:
                guide = (shop / "AGENTS.md").read_text() + "".join(f"- {it}\n" for it in RULES)
                commit(shop, "Take orders", CODE | {"AGENTS.md": guide})
                project.import_markdown()
                project.approve("all")
            elif day % 3 == 0 and waiting:
                claim, evidence = waiting.pop(0)
                (rule,) = (it.memory for it in project.memories() if it.memory.claim == claim)
                project.update(rule.id, add_evidence=[evidence])
            else:
                commit(shop, *CHANGES.get(day, ("Style the cart", {"web/cart.js": f"// {day}\n"})))
            project.verify()


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder = Path(sys.argv[1] if sys.argv[1:] else f"{temporary}/demo").resolve()
        subprocess.run([ROOT / "scripts/demo.sh", folder], check=True, capture_output=True)
        os.environ["GIT_CONFIG_GLOBAL"] = str(folder / "gitconfig")
        os.environ["XDG_STATE_HOME"] = str(folder / "state")
        work_on(folder / "shop")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1180, "height": 1130}, device_scale_factor=1.5)
        page.goto(Project(folder / "shop").report().file.as_uri())
        page.screenshot(path=ROOT / "docs/report.png")


if __name__ == "__main__":
    main()
