"""Times `dim verify` and the everyday commands, on a clone that is given many memories."""

import json
import random
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from benchmarks.timing import DIM, Timing, git, medians, report, run

ROWS = {"--fresh": 0.25, "one file changed": 0.05, "nothing changed": 0.035}


class Bench:
    """A clone with `size` memories: 70% distinct commands, and 30% COMMIT_REFs with a path.

    `more` are added that do not read the file which the benchmark changes.
    """

    def __init__(
        self, source: Path, folder: Path, size: int, padding: int = 0, more: int = 0
    ) -> None:
        git(folder.parent, "clone", "--quiet", "--shared", str(source), folder.name)
        self.folder, self.loop = folder, folder.with_suffix(".sh")
        sources = [name for name in git(folder, "ls-files", "*.py").splitlines() if "/" in name]
        self.words = {name: self._words(name) for name in sources}
        self.words = {name: words for name, words in self.words.items() if len(words) > 5}
        # The most crowded folder that is not the tests, so that recursive checks see the change.
        tops = [name.split("/")[0] for name in self.words if not name.startswith("test")]
        self.changing = next(n for n in self.words if n.startswith(statistics.mode(tops) + "/"))
        pad(folder, padding)

        chance = random.Random(size)
        commands = self._commands(chance, size * 7 // 10)
        anchors = self._anchors(chance, size - len(commands))
        evidence = [f"STATIC_CHECK:{command}" for command in commands]
        evidence += [f"COMMIT_REF:{commit}:{path}" for commit, path in anchors]
        evidence += self._about_other_files(chance, more)
        vocabulary = sorted({word for words in self.words.values() for word in words})
        records = (
            {"claim": f"{' '.join(chance.sample(vocabulary, 8))} {number}", "evidence": [piece]}
            for number, piece in enumerate(evidence)
        )
        folder.with_suffix(".jsonl").write_text("\n".join(map(json.dumps, records)))
        run(folder, DIM, "import", str(folder.with_suffix(".jsonl")), "--trust-commands")
        self.dim("verify", "--quiet")

        lines = [f"sh -c {shlex.quote(command)}" for command in commands]
        for commit, path in anchors:
            lines += [
                f"git cat-file -e {commit}",
                f"git merge-base --is-ancestor {commit} HEAD",
                f"git diff --name-only {commit} -- {shlex.quote(path)}",
            ]
        self.loop.write_text("\n".join([*lines, "exit 0\n"]))

    def dim(self, *args: str) -> Timing:
        return run(self.folder, DIM, *args)

    def after_a_commit(self, *args: str) -> Timing:
        commit_an_edit(self.folder, self.changing)
        return self.dim(*args)

    def rows(self) -> dict[str, Callable[[], Timing]]:
        return {
            "--fresh": lambda: self.dim("verify", "--quiet", "--fresh"),
            "one file changed": lambda: self.after_a_commit("verify", "--quiet"),
            "nothing changed": lambda: self.dim("verify", "--quiet"),
        }

    def _words(self, name: str) -> list[str]:
        text = (self.folder / name).read_text(errors="replace")
        return sorted(set(re.findall(r"\b[A-Za-z_]{4,}\b", text)))

    def _about_other_files(self, chance: random.Random, number: int) -> list[str]:
        """A tenth are commands, and the rest need no shell."""
        names, pieces = [it for it in self.words if it != self.changing], dict[str, None]()
        while len(pieces) < number:
            name = chance.choice(names)
            word, unique = chance.choice(self.words[name]), f"absent_{len(pieces)}"
            forms = [f"CONTAINS:{name} :: {word}|{unique}", f"ABSENT:{name} :: {unique}"]
            command = f"STATIC_CHECK:! grep -q {unique} {shlex.quote(name)}"
            pieces[chance.choice(forms) if len(pieces) % 10 else command] = None
        return list(pieces)

    def _commands(self, chance: random.Random, number: int) -> list[str]:
        commands: dict[str, None] = {}
        while len(commands) < number:
            name = chance.choice(list(self.words))
            word, path = chance.choice(self.words[name]), shlex.quote(name)
            absent, top = f"{word}_{chance.randrange(10**6)}", name.split("/")[0]
            forms = [f"grep -q {word} {path}", f"! grep -q {absent} {path}"] * 2
            forms += [f"test -f {path}", f"test ! -e {top}/{absent}"]
            if len(commands) % 10 == 0:
                forms = [f"grep -rq {word} {top}", f"! grep -rq {absent} {top}"]
            commands[chance.choice(forms)] = None
        return list(commands)

    def _anchors(self, chance: random.Random, number: int) -> list[tuple[str, str]]:
        """Distinct pairs of a recent commit and a file that it has, changed since or not."""
        pairs = [
            (commit, name)
            for commit in git(self.folder, "rev-list", "-100", "HEAD").split()
            for name in git(self.folder, "ls-tree", "-r", "--name-only", commit).splitlines()
            if name in self.words
        ]
        return chance.sample(pairs, number)


def pad(folder: Path, files: int) -> None:
    for number in range(files):
        path = folder / f"vendor/{number // 1000}/{number // 50}/{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{number}\n")
    if files:
        time.sleep(1)  # git rereads every file that is as new as its index.
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--message", "Add many files")


def commit_an_edit(folder: Path, name: str) -> None:
    with (folder / name).open("a") as file:
        file.write("# edited\n")
    git(folder, "commit", "--quiet", "--all", "--message", "Edit one file")


def against_the_loop(bench: Bench, rounds: int) -> None:
    print("1,000 memories, against the bare loop")
    found = medians(
        rounds, {"loop": lambda: run(bench.folder, "sh", str(bench.loop))} | bench.rows()
    )
    for name, target in ROWS.items():
        report(name, found[name], found["loop"][0], target)


def at_scale(title: str, usual: Bench, large: Bench, target: float | None, rounds: int) -> None:
    def jobs(bench: Bench) -> dict[str, Callable[[], Timing]]:
        return {
            "brief, one file changed": lambda: bench.after_a_commit("brief", "-p", bench.changing),
            **{name: job for name, job in bench.rows().items() if name != "--fresh"},
        }

    print(f"{title}, against 1,000")
    _compare(jobs(usual), jobs(large), target, rounds)


def everyday_commands(small: Bench, large: Bench, rounds: int) -> None:
    def jobs(bench: Bench) -> dict[str, Callable[[], Timing]]:
        listed = subprocess.check_output([DIM, "list"], cwd=bench.folder, text=True)
        fresh = ((f"Claim{it}", "-e", f"STATIC_CHECK:true {it}") for it in count())
        return {
            "remember": lambda: bench.dim("remember", *next(fresh)),
            "show": lambda: bench.dim("show", listed[:8]),
            "recall": lambda: bench.dim("recall", "config", "hook", "install"),
        }

    print("10,000 memories, against 100")
    _compare(jobs(small), jobs(large), 1.5, rounds * 2)


def _compare(
    base: dict[str, Callable[[], Timing]],
    more: dict[str, Callable[[], Timing]],
    target: float | None,
    rounds: int,
) -> None:
    found = medians(rounds, base | {f"more {name}": job for name, job in more.items()})
    for name in base:
        report(name, found[f"more {name}"], found[name][0], target)


def in_a_large_repository(usual: Bench, padded: Bench, rounds: int) -> None:
    print("50,000 files, against the small repository plus two `git status`")
    jobs = {
        "small": usual.rows()["nothing changed"],
        "large": padded.rows()["nothing changed"],
        "status": lambda: run(padded.folder, "git", "status"),
    }
    found = medians(rounds * 2, jobs)
    report("nothing changed", found["large"], found["small"][0] + 2 * found["status"][0], 1)


def starting_up(folder: Path, rounds: int) -> None:
    print("Starting up, against importing click")
    jobs = {
        "click": lambda: run(folder, sys.executable, "-c", "import click"),
        "help": lambda: run(folder, DIM, "--help"),
    }
    found = medians(rounds * 4, jobs)
    report("dim --help", found["help"], found["click"][0], 1.5)
