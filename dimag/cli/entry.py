"""Where `dim` starts and ends. It turns whatever goes wrong into a message."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from dimag.cli import terminal
from dimag.model.errors import DimError


def main() -> NoReturn:
    if sys.platform == "win32" or not hasattr(signal, "SIGHUP"):
        sys.exit("dim does not run on native Windows. Install it in WSL: https://aka.ms/wsl")
    # A run is short and makes few cycles, so collecting often would cost a tenth of its time.
    gc.set_threshold(200_000)
    terminal.prepare()
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Unwinding, rather than dying on the spot, ends the checks that are running.
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        status = guarded(lambda: _dispatch(sys.argv[1:]))
    except (terminal.ClosedPipeError, BrokenPipeError):
        os._exit(128 + signal.SIGPIPE)
    # Everything is closed by now; taking the interpreter apart piece by piece would only be slow.
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)


def _dispatch(args: list[str]) -> int:
    """What hooks run has nothing to parse, and importing click would be a third of its time."""
    match args:
        case ["hook", event, *rest] if not any(it.startswith("-") for it in (event, *rest)):
            from dimag.cli.events import respond

            return respond(event, rest)
        case ["verify", "-q" | "--quiet"]:
            from dimag.cli.news import verify_quietly

            return verify_quietly().exit_code()
    from dimag.cli.main import run

    return run(args)


def guarded(command: Callable[[], int]) -> int:
    """Its exit status."""
    try:
        status = command()
        sys.stdout.flush()
    except DimError as error:
        terminal.error(error.message, error.hint)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except UnicodeError:
        terminal.error("the input holds bytes that are not valid text", "Write it as UTF-8.")
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        terminal.error(f"{error.strerror or error}{where}", "Mend that, then try again.")
    else:
        return status
    return 1
