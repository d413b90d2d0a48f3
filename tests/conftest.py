import os
import sys
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support.world import Repo

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch HOME, and nothing of the caller's git or dim."""
    home = tmp_path / "home"
    home.mkdir()
    (home / ".gitconfig").write_text(
        "[user]\nname = Ada\nemail = ada@example.com\n"
        "[init]\ndefaultBranch = main\n[advice]\ndetachedHead = false\n"
        "[pull]\nrebase = false\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
    )
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "DIMAG_")) or name in ("CI", "NO_COLOR", "VISUAL"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return home


@pytest.fixture
def repo(tmp_path):
    """A small shop, with one commit."""
    repo = Repo.create(tmp_path / "shop")
    repo.commit(
        {
            "src/store.py": "import sqlite3\n\ndef connect():\n    return sqlite3.connect('db')\n",
            "src/money.py": "def total(cents):\n    return sum(cents)\n",
            "README.md": "# Shop\n",
        },
        "Open the shop",
    )
    return repo


@pytest.fixture
def team(repo, tmp_path):
    """Two initialised clones of one bare remote."""
    repo.sh(f"git clone -q --bare . {tmp_path}/hub.git")
    clones = [Repo.clone(tmp_path / "hub.git", tmp_path / name) for name in ("ann", "bob")]
    for clone in clones:
        clone.dim("init")
    return clones


@pytest.fixture
def days_pass(monkeypatch):
    """Moves the clock that in-process commands see."""

    def move(days):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + days * 86_400)

    return move
