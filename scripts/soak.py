"""A seeded soak: clones write, branch, sync, get killed and collect garbage, and lose nothing.

python scripts/soak.py --steps 10000 --seed 1
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from dimag import Project

MEMORIES = "refs/dimag/memories"
CHECK_EVERY = 500
MAX_ROUNDS = 5
WEIGHTS = {
    "remember": 12,
    "update": 33,
    "forget": 6,
    "branch": 22,
    "fetch": 8,
    "sync": 10,
    "kill": 7,
    "gc": 1,
    "gc_during_write": 1,
}
# The calls that reach the disk or another process. A kill follows one of them.
TOUCHES = {"write", "fsync", "unlink", "flock", "fork_exec", "execute", "executemany"}
CONFIG = (
    "[user]\nname = Soak\nemail = soak@example.com\n[init]\ndefaultBranch = main\n"
    "[gc]\nauto = 0\n[maintenance]\nauto = false\n[receive]\nautogc = false\n"
)


def git(folder: Path, *words: str) -> str:
    done = subprocess.run(["git", *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, f"git {' '.join(words)} in {folder.name}: {done.stderr}"
    return done.stdout.strip()


def is_killed(work: Callable[[], object], touches: int) -> bool:
    """Do it in a child, which gets SIGKILL with its own children after so many touches."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL), f"the child exited {status}"
        return status != 0

    def count(_: object, event: str, function: object) -> None:
        nonlocal touches
        if event == "c_return" and getattr(function, "__name__", "") in TOUCHES:
            touches -= 1
            if not touches:
                os.killpg(os.getpid(), signal.SIGKILL)

    try:
        os.setsid()
        sys.setprofile(count)
        work()
    except BaseException:
        sys.setprofile(None)
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


class Clone:
    def __init__(self, path: Path) -> None:
        self.path, self.project = path, Project(path, warn=lambda _: None)
        self.own: list[str] = []
        """Only a memory's author edits it, so that one value is the right one."""
        self.topic = ""
        self.file = "README.md"

    def sync(self) -> None:
        problems = [it.problem for it in self.project.sync() if it.problem]
        assert not problems, problems


class Soak:
    def __init__(self, folder: Path, seed: int, clones: int) -> None:
        self.random, self.number, self.tally = random.Random(seed), 0, Counter[str]()
        self.claims: dict[str, set[str | None]] = {}
        """What each memory may say: one thing, unless an edit was killed. None is forgotten."""
        self.commits: set[str] = set()
        self.hub = folder / "hub.git"
        git(folder, "init", "first")
        (folder / "first/README.md").write_text("# Soak\n")
        git(folder / "first", "add", ".")
        git(folder / "first", "commit", "-m", "Begin")
        git(folder, "clone", "--bare", "first", "hub.git")
        self.clones = []
        for number in range(clones):
            git(folder, "clone", self.hub.as_uri(), f"clone{number}")
            self.clones.append(clone := Clone(folder / f"clone{number}"))
            if number == 1:
                git(clone.path, "config", "dimag.backend", "plumbing")
            clone.project.init(hooks=False)

    def step(self) -> None:
        self.number += 1
        (action,) = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        self.tally[action] += 1
        getattr(self, action)(self.random.choice(self.clones))

    def claim(self) -> str:
        return f"Step{self.number} drew x{self.random.getrandbits(32):x}"

    def acknowledge(self, clone: Clone, memory: str, claim: str | None) -> None:
        self.claims[memory] = {claim}
        self.commits.add(git(clone.path, "rev-parse", MEMORIES))
        self.tally["acknowledged"] += 1

    def remember(self, clone: Clone) -> None:
        claim = self.claim()
        memory = clone.project.remember(claim, evidence=[f"PATH_EXISTS:{clone.file}"]).memory.id
        clone.own.append(memory)
        self.acknowledge(clone, memory, claim)

    def update(self, clone: Clone) -> None:
        if not clone.own:
            return self.remember(clone)
        memory, claim = self.random.choice(clone.own), self.claim()
        clone.project.update(memory, claim=claim, everywhere=True)
        return self.acknowledge(clone, memory, claim)

    def forget(self, clone: Clone) -> None:
        if not clone.own:
            return self.remember(clone)
        memory = clone.own.pop(self.random.randrange(len(clone.own)))
        clone.project.forget(memory, everywhere=True)
        return self.acknowledge(clone, memory, None)

    def branch(self, clone: Clone) -> None:
        """Begin one, or else end it: merged, squashed or abandoned."""
        path = clone.path
        if not clone.topic:
            clone.topic, clone.file = f"topic{self.number}", f"{path.name}-{self.number % 20}.txt"
            git(path, "switch", "-c", clone.topic)
            (path / clone.file).write_text(f"{self.number}\n")
            git(path, "add", ".")
            git(path, "commit", "-m", clone.topic)
            return
        git(path, "switch", "main")
        if how := self.random.choice(["--no-ff", "--squash", "", ""]):
            git(path, "pull", "--ff-only")
            git(path, "merge", "--no-commit", how, clone.topic)
            git(path, "commit", "-m", f"Land {clone.topic}")
            git(path, "push")
        git(path, "branch", "-D", clone.topic)
        clone.topic, clone.file = "", "README.md"

    def fetch(self, clone: Clone) -> None:
        git(clone.path, "fetch")

    def sync(self, clone: Clone) -> None:
        clone.sync()

    def kill(self, clone: Clone) -> None:
        if not clone.own or self.random.random() < 0.4:
            self.tally["killed"] += is_killed(clone.sync, self.random.randint(1, 60))
            return
        memory, claim = self.random.choice(clone.own), self.claim()
        touches = self.random.randint(1, 40)
        if is_killed(lambda: clone.project.update(memory, claim=claim, everywhere=True), touches):
            self.tally["killed"] += 1
            self.claims[memory].add(claim)
        else:
            self.acknowledge(clone, memory, claim)

    def gc(self, clone: Clone) -> None:
        git(self.hub if self.random.random() < 0.25 else clone.path, "gc", "--prune=now")

    def gc_during_write(self, clone: Clone) -> None:
        with subprocess.Popen(
            ["git", "gc", "--prune=now"], cwd=clone.path, stderr=subprocess.DEVNULL
        ):
            time.sleep(self.random.random() / 20)
            self.update(clone)

    def check(self) -> None:
        """Syncing comes to rest, with the same store everywhere and all that was acknowledged."""
        folders = [self.hub, *(it.path for it in self.clones)]
        # A sync may itself write, when it finds that a branch has landed.
        for _ in range(MAX_ROUNDS):
            tips = {git(self.hub, "for-each-ref", "--format=%(objectname)", MEMORIES)}
            for clone in self.clones:
                clone.sync()
            tips |= {git(it, "rev-parse", MEMORIES) for it in folders}
            if len(tips) == 1:
                break
        assert len(tips) == 1, f"the clones have not converged: {tips}"
        lost = self.commits - set(git(self.hub, "rev-list", MEMORIES).split())
        assert not lost, f"acknowledged commits are lost: {lost}"
        for folder in folders:
            git(folder, "fsck", "--connectivity-only", "--no-dangling")
        for clone in self.clones:
            found = {it.memory.id: it.memory.claim for it in clone.project.memories()}
            assert found.keys() <= self.claims.keys(), "a memory that nobody wrote"
            for memory, claims in self.claims.items():
                assert found.get(memory) in claims, f"{memory}: {found.get(memory)}, not {claims}"
                self.claims[memory] = {found.get(memory)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clones", type=int, default=4)
    parser.add_argument("--keep", action="store_true", help="leave the repositories behind")
    given, began = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory(prefix="dimag-soak-") as name:
        folder = Path(tempfile.mkdtemp(prefix="dimag-soak-") if given.keep else name)
        for variable in [it for it in os.environ if it.startswith(("GIT_", "XDG_", "DIMAG_"))]:
            del os.environ[variable]
        os.environ.update(HOME=str(folder), GIT_CONFIG_NOSYSTEM="1")
        (folder / ".gitconfig").write_text(CONFIG)
        soak = Soak(folder, given.seed, given.clones)
        try:
            while soak.number < given.steps:
                soak.step()
                if soak.number % CHECK_EVERY == 0 or soak.number == given.steps:
                    soak.check()
                    print(
                        f"step {soak.number}: sound, {time.monotonic() - began:.0f} s", flush=True
                    )
        except Exception as error:
            error.add_note(f"At step {soak.number} of seed {given.seed}, in {folder}")
            raise
    print(", ".join(f"{count} {what}" for what, count in sorted(soak.tally.items())))
    print("No acknowledged write was lost, and all clones converged.")


if __name__ == "__main__":
    main()
