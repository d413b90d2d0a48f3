#!/usr/bin/env python3
"""Measure whether memories follow the code when a team of three replays real merges.

    scripts/measure_branches.py CLONE [--merges 100] [--seed N] [--keep FOLDER]

CLONE is a full clone of pre-commit/pre-commit, and is left as it is. Each merge is redone on a
branch, with its memories mended, and landed by a clone that has no dim. Commits between the merges
go straight to main. Real branches are open together only if their files differ; abandoned ones may
share any. What each checkout shows is compared with the script's record. Exits 1 on a wrong case.
"""

import argparse
import ast
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dimag.api import Project, Status
from dimag.review.queue import Leftover, Rival

TEAM, OPEN_AT_ONCE = ("ada", "bo", "cy"), 4
FIRST = {"CODE_REF": 12, "CONTAINS": 8, "VALUE": 6, "ABSENT": 6, "SYMBOL": 4, "PATH_EXISTS": 4}
MOMENTS = ("before branching", "before committing", "after committing")
LANDINGS = ("merge", "squash", "rebase", "cherry-pick")
FORGOTTEN, REFUTED = "(forgotten)", "(refuted)"


class Fact(NamedTuple):
    type: str
    path: str
    subject: str = ""
    state: str = ""

    @property
    def evidence(self) -> str:
        rest = {"PATH_EXISTS": "", "VALUE": f'::{self.subject} == "{self.state}"'}
        rest |= dict.fromkeys(("CONTAINS", "ABSENT"), f" :: {re.escape(self.subject)}")
        return f"{self.type}:{self.path}{rest.get(self.type, f'::{self.subject}')}"


View = dict[str, tuple[str, Fact | None]]
"""For each memory, the wording that a line of history should see, and what that rests on."""


@dataclass
class Work:
    name: str
    commit: str = ""
    """The real one, or nothing for a branch that will be abandoned."""
    paths: list[str] = field(default_factory=list)
    is_direct: bool = False
    author: Path | None = None
    edits: View = field(default_factory=dict)
    view: View = field(default_factory=dict)


def git(folder: Path, *args: str, feed: str | None = None) -> str:
    done = subprocess.run(
        ["git", *args], cwd=folder, input=feed, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        sys.exit(f"git {' '.join(args)} failed in {folder}:\n{done.stdout}{done.stderr}")
    return done.stdout


def facts(path: str, text: str | None, other: str | None = None) -> set[Fact]:
    """What is true of a file. The lines that it lacks are taken from another version."""
    if text is None or "\0" in text:
        return set()
    found = {Fact("PATH_EXISTS", path)}
    for line in map(str.strip, f"{text}\n{other or ''}".splitlines()):
        if 15 < len(line) < 70 and line.isascii() and "::" not in line:
            found.add(Fact("CONTAINS" if line in text else "ABSENT", path, line))
    for node in ast.parse(text).body if path.endswith(".py") else ():
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.add(Fact("SYMBOL", path, node.name))
            found.add(Fact("CODE_REF", path, node.name, ast.dump(node)))
    if path == "setup.cfg":
        pairs = re.findall(r"(?m)^(version|python_requires) = (\S+)$", text)
        found |= {Fact("VALUE", path, *pair) for pair in pairs}
    if path == ".pre-commit-config.yaml":
        revs = enumerate(re.findall(r"(?m)^ +rev: (\S+)$", text))
        found |= {Fact("VALUE", path, f"repos.{n}.rev", rev) for n, rev in revs}
    return found


def read(file: Path) -> str | None:
    return file.read_text(errors="replace") if file.is_file() else None


def version(source: Path, commit: str, path: str) -> str | None:
    is_there = git(source, "ls-tree", commit, path)
    return git(source, "show", f"{commit}:{path}") if is_there else None


@cache
def broken_by(source: Path, commit: str, path: str) -> set[Fact]:
    before, after = version(source, f"{commit}^", path), version(source, commit, path)
    return facts(path, before, after) - facts(path, after, before)


class Replay:
    def __init__(self, source: Path, scratch: Path, merges: int, seed: int) -> None:
        self.source, self.scratch, self.random = source, scratch, random.Random(seed)
        oldest = git(source, "rev-list", "--first-parent", "--merges", f"-{merges}", "HEAD")
        self.start = git(source, "rev-parse", f"{oldest.split()[-1]}^").strip()
        rows = git(source, "rev-list", "--first-parent", "--parents", f"{self.start}..").split("\n")
        self.todo: list[Work] = []
        for n, (commit, *parents) in enumerate(map(str.split, reversed(rows[:-1])), 1):
            paths = git(source, "diff", "--name-only", "--no-renames", parents[0], commit)
            self.todo.append(Work(f"work-{n}", commit, paths.splitlines(), len(parents) == 1))
        self.main: View = {}
        self.first: View = {}
        self.story: dict[str, list[str]] = defaultdict(list)
        self.abandoned: set[tuple[str, str]] = set()
        self.offered: set[tuple[str, str]] = set()
        self.counts, self.wrong = Counter[str](), Counter[str]()
        self.cases: set[tuple[str, str]] = set()
        self.hook_seconds: list[float] = []

    def pick(self, among: set[Fact], beyond: Work | None = None) -> Fact:
        """Of a random type, and if possible one that coming work will break."""
        kind = self.random.choice(sorted({it.type for it in among}))
        among = {it for it in among if it.type == kind}
        paths, doomed = {it.path for it in among}, set()
        for work in (it for it in self.todo if it is not beyond):
            for path in paths.intersection(work.paths):
                doomed |= broken_by(self.source, work.commit, path)
        return self.random.choice(sorted(among & doomed or among))

    def clone(self, name: str, *options: str) -> Path:
        folder = self.scratch / name
        shutil.rmtree(folder, ignore_errors=True)
        # By URL, since a clone by path would copy the commits of deleted branches too.
        git(self.scratch, "clone", "-q", *options, (self.scratch / "remote").as_uri(), name)
        git(folder, "config", "user.name", name.title())
        git(folder, "config", "user.email", f"{name}@example.com")
        return folder

    def set_up(self) -> None:
        git(self.scratch, "init", "-q", "--bare", "-b", "main", "remote")
        heads = (f"{self.start}:refs/heads/{name}" for name in ("main", "release"))
        git(self.source, "push", "-q", "--no-verify", str(self.scratch / "remote"), *heads)
        self.forge, self.team = self.clone("forge"), [self.clone(name) for name in TEAM]
        for folder in self.team:
            subprocess.run(
                [sys.executable, "-Pm", "dimag", "init"], cwd=folder, stdout=subprocess.DEVNULL
            )
        ada, true = self.team[0], set()
        for path in {path for work in self.todo for path in work.paths}:
            true |= facts(path, read(ada / path), version(self.source, "HEAD", path))
        for kind, wanted in FIRST.items():
            left = {it for it in true if it.type == kind}
            for _ in range(min(wanted, len(left))):
                left.remove(fact := self.pick(left))
                self.main |= self.remember(ada, fact, "at the start")
        self.release = dict(self.main)
        Project(ada).sync()

    def wording(self, fact: Fact) -> str:
        self.counts["wordings"] += 1
        return f"Wording {self.counts['wordings']}, on {fact.path}"

    def remember(self, folder: Path, fact: Fact, when: str) -> View:
        claim = self.wording(fact)
        key = Project(folder).remember(claim, evidence=[fact.evidence]).memory.id
        self.story[key].append(f"{folder.name} remembered '{claim}' {when}: {fact.evidence}")
        self.first[key] = claim, fact
        return {key: (claim, fact)}

    def mend(self, work: Work, before: dict[str, str | None], moment: str) -> None:
        folder, when = work.author, f"for {work.name} ({work.commit[:8] or 'invented'}), {moment}"
        project, old, new = Project(folder), set(), set()
        for path, text in before.items():
            old |= facts(path, text, read(folder / path))
            new |= facts(path, read(folder / path), text)
        stale = {
            it.memory.id for it in project.verify().memories if it.after.status is Status.STALE
        }
        for key, (_, fact) in work.view.items():
            if not fact or fact.path not in before:
                continue
            if fact in old - new:
                self.score("Breaks that are stale on their branch", key not in stale, key, when)
            if key not in stale:
                continue
            same, luck = [it for it in new if it[:3] == fact[:3]], self.random.random()
            heirs = {it for it in new - old if it.path == fact.path}
            if luck < 0.06 or not (same or heirs):
                written, work.edits[key] = project.forget(key), (FORGOTTEN, None)
            elif luck < 0.12:
                written, work.edits[key] = project.refute(key), (REFUTED, None)
            else:
                heir = same[0] if same else self.pick(heirs, work)
                work.edits[key] = self.wording(heir), heir
                swap = {"remove_evidence": [1], "add_evidence": [heir.evidence]}
                how = {"reanchor": True} if same and heir.type == "CODE_REF" else swap
                written = project.update(key, claim=work.edits[key][0], **how)
            claim, heir = work.edits[key]
            told = f"{heir.evidence if heir else ''} [{written.held or 'not held'}]"
            self.story[key].append(f"{folder.name} made it '{claim}' {when}: {told}")
        if new - old and self.random.random() < (0.25 if work.commit else 0.7):
            work.edits |= self.remember(folder, self.pick(new - old, work), when)
        work.view |= work.edits

    def write(self, work: Work) -> None:
        folder = work.author = self.random.choice(self.team)
        self.pull(folder)
        work.view, moment = dict(self.main), self.random.choice(MOMENTS[work.is_direct :])
        if not work.commit:
            named = (it for _, it in self.main.values() if it and it.type in ("CODE_REF", "SYMBOL"))
            target = self.random.choice(sorted(it for it in named if (folder / it.path).exists()))
            work.paths = [target.path]
        before = {path: read(folder / path) for path in work.paths}
        if not work.is_direct and moment != "before branching":
            git(folder, "switch", "-qc", work.name)
        if work.commit:
            patch = git(self.source, "diff", "--binary", f"{work.commit}^", work.commit)
            git(folder, "apply", "--index", feed=patch)
        else:
            renamed = f"{target.subject}_{work.name.replace('-', '_')}"
            text = re.sub(rf"\b{target.subject}\b", renamed, before[target.path] or "")
            (folder / target.path).write_text(text)
        if moment != "after committing":
            self.mend(work, before, moment)
        if moment == "before branching":
            git(folder, "switch", "-qc", work.name)
        if half := work.paths[: len(work.paths) // 2]:
            git(folder, "commit", "-qm", f"Begin {work.name}", "--", *half)
        git(folder, "commit", "--allow-empty", "-qam", f"Do {work.name}")
        if moment == "after committing":
            self.mend(work, before, moment)
        git(folder, "push", "-q", "origin", "HEAD")
        if not work.is_direct:
            self.check("Branch, its author's clone", folder, work.view, work.name)
            git(folder, "switch", "-q", "main")
            if work.edits and self.random.random() < 0.4:
                self.check_anew("Branch", work.name, work.view)
            elif work.edits and self.random.random() < 0.5:
                self.check_anew("Main", "main", self.main)

    def land(self, work: Work) -> None:
        forge, theirs, how = self.forge, f"origin/{work.name}", self.random.choice(LANDINGS)
        git(forge, "pull", "-q", "--ff-only", "--prune")
        if work.is_direct:
            how = "a push to main"
        elif how == "merge":
            git(forge, "merge", "-q", "--no-ff", "--no-edit", theirs)
        elif how == "squash":
            git(forge, "merge", "-q", "--squash", theirs)
            git(forge, "commit", "--allow-empty", "-qm", f"Squash {work.name}")
        elif how == "rebase":
            git(forge, "rebase", "-q", "--force-rebase", "main", f"{theirs}^0")
            git(forge, "switch", "-qC", "main")
        else:
            git(forge, "cherry-pick", "-x", "--allow-empty", f"main..{theirs}")
        real = git(self.source, "rev-parse", f"{work.commit}^{{tree}}")
        assert git(forge, "rev-parse", "HEAD^{tree}") == real, f"{work.name} has another tree"
        if not work.is_direct:
            git(forge, "push", "-q", "origin", "main", f":{work.name}")
            git(work.author, "branch", "-qD", work.name)
        self.main |= work.edits
        for key in work.edits:
            self.story[key].append(f"{work.name} landed by {how}")
        # Before any teammate's dim has seen the landing.
        missed = self.check_anew("Main", "main", self.main) if work.edits else set()
        for key in work.edits:
            self.score("Revisions that landed", key in missed, key, f"missed {work.name}")

    def abandon(self, work: Work) -> None:
        git(work.author, "push", "-q", "origin", f":{work.name}")
        git(work.author, "branch", "-qD", work.name)
        self.abandoned |= {(key, work.name) for key in work.edits}
        self.pull(self.random.choice(self.team))
        for key in work.edits:
            self.story[key].append(f"{work.name} was abandoned")
            is_missed = (key, work.name) not in self.offered
            self.score("Leftovers that are due an offer", is_missed, key, work.name)

    def pull(self, folder: Path) -> None:
        """The hook is run apart from the pull, so that it can be timed."""
        head = git(folder, "rev-parse", "HEAD")
        git(folder, "-c", f"core.hooksPath={os.devnull}", "pull", "-q", "--ff-only", "--prune")
        if git(folder, "rev-parse", "HEAD") != head:
            started = time.monotonic()
            git(folder, "hook", "run", "post-merge", "--", "0")
            self.hook_seconds.append(time.monotonic() - started)
        self.check("Main, a teammate's clone", folder, self.main, "main")
        for item in Project(folder).review_queue():
            if isinstance(item, Rival) and (item.memory.id, item.field) not in self.cases:
                self.score("Conflicts in the queue", True, item.memory.id, item.field)
            if isinstance(item, Leftover):
                which = item.memory.id, item.held.branch
                if which not in self.offered:
                    self.score("Leftovers offered", which not in self.abandoned, *which)
                self.offered.add(which)
                if which in self.abandoned and self.random.random() < 0.2:
                    Project(folder).reject(item.id)

    def check_anew(self, line: str, branch: str, view: View) -> set[str]:
        is_shallow = branch != "release" and self.random.random() < 0.6
        folder = self.clone("ci", "--branch", branch, *["--depth=1"] * is_shallow)
        Project(folder).init(hooks=False)
        row = f"{line}, a new {'depth-1' if is_shallow else 'full'} clone"
        return self.check(row, folder, view, branch)

    def check(self, row: str, folder: Path, view: View, branch: str) -> set[str]:
        """A memory from another line of history may be served, but only as first written."""
        shown, problems = {it.memory.id: it for it in Project(folder).verify().memories}, {}
        for key, (first, _) in self.first.items():
            item, wanted = shown.get(key), view.get(key, (first,))[0]
            seen = FORGOTTEN if not item else REFUTED if item.memory.refuted else item.memory.claim
            if item and item.after.status is Status.STALE:
                problems[key] = f"RED with '{seen}', for '{wanted}'"
            elif seen != wanted and (key in view or (item and item.presence.applies)):
                problems[key] = f"shows '{seen}', for '{wanted}'"
            elif view.get(key, (None, None))[1] and not item.presence.applies:
                problems[key] = f"'{seen}' does not apply"
            elif branch == "main" and item and item.memory.provenance.is_guest == (key in view):
                problems[key] = f"'{seen}' is taken {'not ' * (key in view)}to have landed"
        self.counts[row] += 1
        self.wrong[row] += bool(problems)
        self.wrong[f"{row} red"] += any(it.startswith("RED") for it in problems.values())
        for key, problem in problems.items():
            self.note(row, key, problem, f"in {folder.name} on {branch}")
        return set(problems)

    def score(self, row: str, is_wrong: bool, key: str, problem: str) -> None:
        self.counts[row] += 1
        if is_wrong:
            self.wrong[row] += 1
            self.note(row, key, problem, "")

    def note(self, row: str, key: str, problem: str, where: str) -> None:
        if (key, problem) not in self.cases:
            self.cases.add((key, problem))
            lines = [f"{row}: {key[:8]} {problem} {where}", *self.story[key]]
            print(*lines, sep="\n    ", file=sys.stderr)

    def run(self) -> None:
        self.set_up()
        doomed = None
        for n in range(len(self.todo)):
            taken: set[str] = set()
            for work in self.todo[:OPEN_AT_ONCE]:
                if not (work.author or work.is_direct) and taken.isdisjoint(work.paths):
                    self.write(work)
                taken.update(work.paths)
            if self.todo[0].is_direct:
                self.write(self.todo[0])
            self.land(self.todo.pop(0))
            if doomed and (n % 12 == 6 or not self.todo):
                doomed = self.abandon(doomed)
            elif n % 12 == 2 and self.todo:
                self.write(doomed := Work(f"tried-{n}"))
            if n % 20 == 9 or not self.todo:
                folder = self.random.choice(self.team)
                git(folder, "switch", "-q", "release")
                self.check("Release, a teammate's clone", folder, self.release, "release")
                git(folder, "switch", "-q", "main")
                self.check_anew("Release", "release", self.release)
        for folder in self.team:
            self.pull(folder)
        for folder in self.team * 2:
            Project(folder).sync()
        ends = {git(it, "for-each-ref", "refs/dimag", "refs/heads/main") for it in self.team}
        self.score("All three end on the same refs", len(ends) > 1, "", "they differ")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--merges", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder to leave the clones in")
    arguments, started = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.keep or Path(temporary)).resolve()
        (scratch / "home").mkdir(parents=True)
        for name in [it for it in os.environ if it.startswith(("GIT_", "XDG_", "DIMAG_"))]:
            del os.environ[name]
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or the time is that of compiling.
        os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
        os.environ.update(HOME=str(scratch / "home"), GIT_CONFIG_NOSYSTEM="1")
        replay = Replay(arguments.clone.resolve(), scratch, arguments.merges, arguments.seed)
        replay.run()
    print("| What | Checked | Wrong | Red |\n|---|---|---|---|")
    for row in sorted(replay.counts.keys() - {"wordings"}):
        red = replay.wrong.get(f"{row} red", "-")
        print(f"| {row} | {replay.counts[row]} | {replay.wrong[row]} | {red} |")
    print(f"\nThe hook after a pull: median {statistics.median(replay.hook_seconds):.2f} s.")
    print(f"{arguments.merges} merges, seed {arguments.seed}: {time.monotonic() - started:.0f} s.")
    return 1 if replay.cases else 0


if __name__ == "__main__":
    sys.exit(main())
