"""Released versions of dim, built from this repository's history, to run beside the current one."""

import os
import shlex
import site
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest
from support.world import ROOT, Ran, Repo

RELEASES = ("0bfe1315d0f56e75ef2d84837652d039aa8768d3",)
"""Add each release's commit here, and the whole of tests/compat runs against it too."""


def export(commit, folder):
    """Unpack a commit's package and shims, or skip the test in a clone that lacks the commit."""
    git = ["git", "-C", ROOT]
    if subprocess.run([*git, "cat-file", "-e", commit], capture_output=True).returncode:
        pytest.skip(f"release {commit[:8]} is not in this clone; `git fetch --unshallow` brings it")
    archive = subprocess.check_output([*git, "archive", commit, "dimag", "hooks"])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


class Installation:
    """A virtual environment with the tests' own dependencies, and dimag from a folder of choice.

    Hooks start `python -E -P -m dimag`, which ignores PYTHONPATH, so nothing less would do.
    """

    def __init__(self, folder, source):
        venv.create(folder, symlinks=True)
        self.bin = folder / "bin"
        self._packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
        python = shlex.quote(str(self.bin / "python"))
        Repo(self.bin).write({"dim": f'#!/bin/sh\nexec {python} -E -P -m dimag "$@"\n'})
        self.install(source)

    def install(self, source):
        """Replace the package in place, as `pip install --upgrade` does."""
        # Python reads no .pth file in a folder that one names, so an editable dimag stays out.
        folders = [source, *site.getsitepackages()]
        (self._packages / "dimag.pth").write_text("".join(f"{folder}\n" for folder in folders))
        where = [self.bin / "python", "-E", "-P", "-c", "import dimag; print(dimag.__file__)"]
        assert subprocess.check_output(where, text=True) == f"{source}/dimag/__init__.py\n"

    def at(self, repo):
        return InstalledRepo(repo.path, self.bin)


class InstalledRepo(Repo):
    """A repository as somebody sees it whose `dim` is that of one installation."""

    def __init__(self, path, programs):
        super().__init__(path)
        self._programs = programs

    def sh(self, script, code=0, stdin=""):
        path = shlex.quote(f"{self._programs}{os.pathsep}")
        return super().sh(f"PATH={path}$PATH\n{script}", code, stdin)

    def dim(self, *args, code=0, stdin=""):
        done = subprocess.run(
            [self._programs / "dim", *map(str, args)],
            cwd=self.path,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
        )
        ran = Ran(done.returncode, done.stdout, done.stderr)
        assert code in (None, ran.code), f"dim {args}\nexit {ran.code}\n{ran.text}"
        return ran


def verdicts(repo, *options):
    """What `dim verify` says of each claim: its status, then the result of each piece."""
    return {
        memory["claim"]: (memory["status"], *(piece["result"] for piece in memory["evidence"]))
        for memory in repo.json("verify", *options)["memories"]
    }


def assert_contains(actual, expected, where=""):
    """Later releases may add keys, and reword details."""
    if isinstance(expected, dict):
        for key in expected.keys() - {"detail", "what", "cached"}:
            assert_contains(actual[key], expected[key], f"{where}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), where
        for number, pair in enumerate(zip(actual, expected, strict=True)):
            assert_contains(*pair, f"{where}[{number}]")
    else:
        assert actual == expected, where
