"""A small repository with memories, and the only environment that a client gets to see."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

GUARDRAIL = "Never push to the release branch"
FOR_THE_PROMPT = "Refunds are paid back to the original card within ten days"
FOR_THE_FILE = "Rates are kept in basis points"
RULE = "Prices are whole cents"
CHECKED = "The warehouse list is sorted"
PROMPT = "How are refunds paid back to the card?"
READ, EDITED, SORTED = "shop/tax.py", "shop/money.py", "stock/list.txt"

_FILES = {
    "shop/prices.py": "def total(cents):\n    return sum(cents)\n",
    READ: "RATE = 1900\n",
    "shop/refunds.py": "DAYS = 10\n",
    SORTED: "apples\npears\n",
}
_MEMORIES = [
    [GUARDRAIL, "-k", "guardrail", "-g", "never"],
    [FOR_THE_PROMPT, "-p", "shop/refunds.py", "-e", "CONTAINS:shop/refunds.py :: DAYS = 10"],
    [FOR_THE_FILE, "-p", READ, "-e", f"CONTAINS:{READ} :: RATE"],
    [RULE, "-k", "invariant", "-p", EDITED, "-e", f"ABSENT:{EDITED} :: float"],
    [CHECKED, "-p", "stock", "-e", "STATIC_CHECK:sh stock/check.sh"],
]
_DIM = """#!/bin/sh
if [ "$1 $2" = "hook {client}" ]; then
    input=$(cat)
    printf '%s\\n' "$input" >> {log}
    printf %s "$input" | {python} -m dimag "$@"
else
    exec {python} -m dimag "$@"
fi
"""
_SECONDS = 180


class Stage:
    def __init__(self, folder: Path, client: str) -> None:
        self.folder, self.home, self.repo = folder, folder / "home", folder / "shop"
        self._client = client
        self._hook_log, self._check_log = folder / "hooks.jsonl", folder / "checks.log"
        tools = [str(Path(it).parent) for it in map(shutil.which, ("node", "git")) if it]
        self.variables = {
            "PATH": ":".join(dict.fromkeys([str(folder / "bin"), *tools, "/usr/bin", "/bin"])),
            "HOME": str(self.home),
            "TMPDIR": str(folder / "tmp"),
            # Away from HOME, so that a server that is not given it finds no approvals.
            "XDG_STATE_HOME": str(folder / "state"),
            "LANG": "C.UTF-8",
        }

    def build(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        (self.folder / "tmp").mkdir(parents=True)
        log, python = shlex.quote(str(self._hook_log)), shlex.quote(sys.executable)
        write(self.folder / "bin/dim", _DIM.format(client=self._client, log=log, python=python))
        (self.folder / "bin/dim").chmod(0o755)
        write(self.home / ".gitconfig", "[user]\nname = Trial\nemail = trial@example.com\n")
        self._hook_log.touch()
        self._check_log.touch()
        check = f"echo ran >> {shlex.quote(str(self._check_log))}\nsort -c {SORTED}\n"
        instructions = "GEMINI.md" if self._client == "gemini" else "AGENTS.md"
        files = {"stock/check.sh": check, instructions: "- Totals come from `shop/prices.py`.\n"}
        for name, text in (_FILES | files).items():
            write(self.repo / name, text)
        self.run("git", "init", "-qb", "main")
        self._commit("Open the shop")
        # This makes the instruction false.
        self.run("git", "mv", "shop/prices.py", EDITED)
        self._commit("Rename the module")
        self.run("dim", "init")
        for memory in _MEMORIES:
            self.run("dim", "remember", *memory)
        self.run("dim", "verify")
        self.run("dim", "setup", self._client)
        self._commit("Set dim up")

    def command(self, *words: str) -> list[str]:
        return ["env", "-i", *(f"{key}={it}" for key, it in self.variables.items()), *words]

    def run(self, *words: str) -> str:
        done = subprocess.run(
            self.command(*words),
            cwd=self.repo,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=_SECONDS,
        )
        with (self.folder / "output.log").open("a") as log:
            log.write(f"$ {shlex.join(words)}\n{done.stdout}\n")
        done.check_returncode()
        return done.stdout

    def hook_inputs(self) -> list[dict[str, Any]]:
        return [json.loads(it) for it in self._hook_log.read_text().splitlines()]

    def runs_of_the_check(self) -> int:
        return len(self._check_log.read_text().splitlines())

    def outdate_the_check(self) -> None:
        """So that no earlier result can stand in for a run."""
        write(self.repo / SORTED, "apples\npears\nplums\n")

    def _commit(self, subject: str) -> None:
        self.run("git", "add", ".")
        self.run("git", "commit", "-qm", subject)


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
