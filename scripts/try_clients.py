#!/usr/bin/env python3
"""Drive real coding agents against a scripted model, and check what the model is sent.

usage: try_clients.py SCRATCH [codex] [gemini] [opencode]

Installs the clients into SCRATCH with npm, unless they are there. All else runs in a network
namespace that has only loopback, with an empty environment, a HOME in SCRATCH and a dummy key.
SCRATCH/trials/CLIENT keeps the model's requests, the hooks' inputs and the client's output.
A line marked "no" is a known limit; only "FAIL" makes the status 1.
Needs Linux with user namespaces, `unshare`, `ip` and npm, and a Python that has dimag.
"""

import argparse
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from client_trial.clients import CLIENTS
from client_trial.stage import Stage
from client_trial.trial import Finding, findings


def install(prefix: Path, names: list[str]) -> None:
    packages = [CLIENTS[name].package for name in names]
    if missing := [it for it in packages if not (prefix / "node_modules" / it).is_dir()]:
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", str(prefix)]
        subprocess.run(["npm", "install", *options, *missing], check=True)


@contextmanager
def outside_dev(scratch: Path) -> Iterator[Path]:
    """Codex's sandbox has a /dev of its own, in which it would not find a folder of /dev/shm."""
    if not scratch.is_relative_to("/dev"):
        yield scratch
        return
    # Not a TemporaryDirectory, which would empty the scratch folder if it were still mounted.
    place = Path(tempfile.mkdtemp(dir="/var/tmp"))
    try:
        subprocess.run(["mount", "--bind", scratch, place], check=True)
        yield place
    finally:
        subprocess.run(["umount", "--lazy", place])
        place.rmdir()


def try_client(scratch: Path, name: str) -> bool:
    stage = Stage(scratch / "trials" / name, name)
    client = CLIENTS[name](scratch / "clients/node_modules", stage)
    print(name, client.version(), flush=True)
    try:
        found = list(findings(client, stage))
    except subprocess.SubprocessError as error:
        found = [Finding(f"every command succeeds ({type(error).__name__})", False)]
    for it in found:
        print(f"  {'ok' if it.holds else 'FAIL' if it.is_required else 'no':4} {it.claim}")
    return all(it.holds for it in found if it.is_required)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scratch", type=Path)
    parser.add_argument("clients", nargs="*", metavar="client", help=", ".join(CLIENTS))
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    scratch, names = options.scratch.resolve(), options.clients or list(CLIENTS)
    if unknown := [it for it in names if it not in CLIENTS]:
        parser.error(f"no such client '{unknown[0]}'; choose from {', '.join(CLIENTS)}")
    if lacking := [it for it in ("npm", "unshare", "ip", "git") if not shutil.which(it)]:
        parser.error(f"not on PATH: {', '.join(lacking)}")
    if not options.inside:
        install(scratch / "clients", names)
        again = [sys.executable, __file__, "--inside", str(scratch), *names]
        return subprocess.run(["unshare", "--map-root-user", "--net", "--mount", *again]).returncode
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        parser.error("the network namespace has more than loopback")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with outside_dev(scratch) as place:
        results = [try_client(place, name) for name in names]
    print(f"The logs are in {scratch / 'trials'}.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
