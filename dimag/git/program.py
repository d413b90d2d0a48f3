"""Running the `git` program."""

import os
import signal
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from dimag.model.errors import DimError

# Hooks inherit these, and they tie whatever the hook starts to the user's repository.
REPOSITORY_VARIABLES = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_CONFIG",
        "GIT_CONFIG_PARAMETERS",
        "GIT_DIR",
        "GIT_GRAFT_FILE",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_NAMESPACE",
        "GIT_NO_REPLACE_OBJECTS",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_QUARANTINE_PATH",
        "GIT_REFLOG_ACTION",
        "GIT_REPLACE_REF_BASE",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
    }
)


# Otherwise `git status` rewrites the index, which can block the user's own git.
_READ_ONLY = ("--no-optional-locks",)


# What people choose for their own reading must not reach what dim parses.
_PLAINLY = tuple(
    word
    for setting in (
        *("i18n.logOutputEncoding=UTF-8", "log.showSignature=false", "log.follow=false"),
        *("log.showRoot=true", "log.mailmap=false", "log.diffMerges=separate", "color.ui=never"),
        *("diff.relative=false", "diff.orderFile=/dev/null", "diff.suppressBlankEmpty=false"),
        *("diff.submodule=short", "diff.interHunkContext=0", "diff.context=3"),
        *("color.diff=never", "color.grep=never", "color.status=never"),
    )
    for word in ("-c", setting)
)
OLDEST_GIT, INSTALL_GIT = (2, 34), "Install git 2.34 or later."
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
DURABLY = ("-c", "core.fsync=loose-object,reference", "-c", "core.fsyncMethod=fsync")


def unbound_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}


class GitError(DimError):
    def __init__(self, command: str, stderr: bytes) -> None:
        self.stderr = stderr.decode(errors="replace").strip()
        lines = self.stderr.splitlines() or ["no reason given"]
        telling = ("fatal:", "error:", "ERROR:", "ssh:")
        line = next((line for line in lines if line.startswith(telling)), lines[-1]).rstrip(".")
        self.reason = line.removeprefix("fatal: ").removeprefix("error: ")
        super().__init__(f"git {command} failed: {self.reason}", "`dim doctor` may tell more.")


class Git:
    """`git`, bound to a folder and an environment."""

    def __init__(
        self, folder: Path, environment: Mapping[str, str], *, detached: bool = False
    ) -> None:
        """A `detached` git has no terminal, so neither it nor ssh can prompt."""
        self.folder = folder
        self.environment = environment
        self._detached = detached
        self._ahead: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}

    def start_ahead(self, *args: str) -> None:
        """Let a command get going while Python does something else; asking for it collects it."""
        if args not in self._ahead:
            self._ahead[args] = self.start(*args)

    def close(self) -> None:
        while self._ahead:
            stop(self._ahead.popitem()[1])

    def with_environment(self, **variables: str) -> "Git":
        return Git(self.folder, {**self.environment, **variables})

    def start(self, *args: str, keep_errors: bool = True) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                ["git", *_READ_ONLY, *_PLAINLY, *args],
                cwd=self.folder,
                env=self.environment,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe if keep_errors else subprocess.DEVNULL,
                start_new_session=self._detached,
            )
        except FileNotFoundError as error:
            if error.filename != "git":
                raise
            raise DimError("git is not installed", INSTALL_GIT) from None

    def attempt(
        self, *args: str, stdin: bytes = b"", timeout: float | None = None
    ) -> "subprocess.CompletedProcess[bytes]":
        process = self._ahead.pop(args, None) or self.start(*args)
        try:
            stdout, stderr = process.communicate(stdin, timeout)
            code = process.returncode
        except subprocess.TimeoutExpired:
            code, stdout, stderr = 1, b"", f"fatal: no answer within {timeout:g} s".encode()
        finally:
            if self._detached and process.returncode is None:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGTERM)
            stop(process)
        return subprocess.CompletedProcess(args, code, stdout, stderr)

    def run(self, *args: str, stdin: bytes = b"", timeout: float | None = None) -> bytes:
        done = self.attempt(*args, stdin=stdin, timeout=timeout)
        if done.returncode:
            raise GitError(next(a for a in args if a[0] != "-" and "=" not in a), done.stderr)
        return done.stdout

    def text(self, *args: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.run(*args, stdin=stdin)).removesuffix("\n")

    def maybe(self, *args: str) -> str | None:
        """The output, or None if git says no."""
        done = self.attempt(*args)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def fields(self, *args: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*args)).split("\0")[:-1]

    @contextmanager
    def lines(self, *args: str) -> Iterator[Iterator[str]]:
        """Stream lines, so that the reader can stop early."""
        process = self.start(*args)
        assert process.stdout
        try:
            yield (os.fsdecode(line.rstrip(b"\n")) for line in process.stdout)
        finally:
            stop(process)


def stop(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        process.terminate()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            pipe.close()
    process.wait()
