"""Real repositories, and `dim` to run in them."""

import contextlib
import io
import json
import os
import pty
import re
import select
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import click

from dimag.cli.main import dim, run

ROOT = Path(__file__).parents[2]
GIT_VERSION = tuple(map(int, re.findall(r"\d+", subprocess.getoutput("git version"))[:2]))


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, options=""):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.sh(f"git init -q {options}")
        return repo

    @classmethod
    def clone(cls, source, path, options=""):
        cls(path.parent).sh(f"git clone -q {options} file://{source} {path}")
        clone = cls(path)
        clone.sh(f"git config user.name {path.name.title()}")
        return clone

    def __truediv__(self, name):
        return self.path / name

    def sh(self, script, code=0, stdin=""):
        """Run shell, in which `dim` is the installed program. Returns stdout and stderr."""
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=self.path,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=300,
        )
        assert code in (None, done.returncode), f"{script}\nexit {done.returncode}\n{done.stdout}"
        return done.stdout.strip()

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
            if content[:2] == "#!":
                path.chmod(0o755)

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.sh("git add -A; git commit -q --allow-empty -F -", stdin=message)
        return self.sh("git rev-parse HEAD")

    def dim(self, *args, code=0, stdin=""):
        """Run dim in this process, which is much quicker than starting it."""
        out, err, real_stdin = io.StringIO(), io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
        try:
            with (
                contextlib.chdir(self.path),
                contextlib.redirect_stdout(out),
                contextlib.redirect_stderr(err),
            ):
                ran = Ran(run([str(arg) for arg in args]), out.getvalue(), err.getvalue())
        finally:
            sys.stdin = real_stdin
        assert code in (None, ran.code), f"dim {args}\nexit {ran.code}\n{ran.text}"
        return ran

    def json(self, *args, code=None):
        ran = self.dim(*args, "--json", code=code)
        assert ran.code != 1 or code == 1, ran.text
        return json.loads(ran.out)

    def remember(self, claim, *evidence, options=()):
        flags = [flag for piece in evidence for flag in ("-e", piece)]
        return self.dim("remember", claim, *flags, *options).out.strip()

    def verify(self, *args):
        """The report on the only memory."""
        (memory,) = self.json("verify", *args)["memories"]
        return memory

    def standing(self, *args):
        memory = self.verify(*args)
        return memory["status"], memory["confidence"]

    def outcome(self, *args):
        (piece,) = self.verify(*args)["evidence"]
        return piece["result"], piece["detail"]

    def result(self, *args):
        return self.outcome(*args)[0]

    def claims(self):
        return sorted(memory["claim"] for memory in self.json("list")["memories"])

    def statuses(self):
        return {memory["claim"]: memory["status"] for memory in self.json("list")["memories"]}

    def queue(self):
        return self.json("review", "list")["items"]

    def refs(self):
        return self.sh("git for-each-ref refs/dimag")

    def at_terminal(self, args, *dialogue):
        """Run dim on a pseudo-terminal, typing each answer once its prompt has appeared."""
        ours, theirs = pty.openpty()
        process = subprocess.Popen(
            ["dim", *args],
            cwd=self.path,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm"},
        )
        os.close(theirs)
        screen, seen, steps = b"", 0, list(dialogue)
        with contextlib.suppress(OSError):
            while select.select([ours], [], [], 60)[0] and (chunk := os.read(ours, 4096)):
                screen += chunk
                if steps and steps[0][0].encode() in screen[seen:]:
                    seen = len(screen)
                    time.sleep(0.3)  # Entering raw mode drops whatever was typed before.
                    os.write(ours, steps.pop(0)[1].encode())
        os.close(ours)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()
        assert not steps, screen.decode()
        return screen.decode()


def every_command(group=dim, path=()):
    """The CLI's own list of commands, with the words that call each."""
    found = []
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        found.append(((*path, name), command))
        if isinstance(command, click.Group):
            found += every_command(command, (*path, name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_running(pid):
    state = subprocess.getoutput(f"ps -o stat= -p {pid}").strip()
    return bool(state) and not state.startswith("Z")
