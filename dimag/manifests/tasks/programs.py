"""How the command line of each runner and wrapper is written."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from dimag.manifests.tasks.options import OptionTable, table


class Operands(Enum):
    """What follows a program, or one of its verbs."""

    NOTHING = auto()
    TASK = auto()
    """One task, then its arguments."""
    TASKS = auto()
    TASK_OR_PROGRAM = auto()
    COMMAND = auto()
    """Another command line."""
    TASK_OR_COMMAND = auto()
    FETCHED_COMMAND = auto()


class ProgramSyntax(NamedTuple):
    reader: str = ""
    options: OptionTable = table()
    operands: Operands = Operands.NOTHING
    """When there is no verb."""
    verbs: Mapping[str, Operands] = {}
    shortcuts: tuple[str, ...] = ()
    """Verbs that run the task of their own name."""
    built_in: tuple[str, ...] = ()
    """Its other commands, which are never tasks and work in any project."""
    is_manager: bool = False
    options_anywhere: bool = False
    """Options after a task are still the runner's."""


def _verbs(**words: str) -> dict[str, Operands]:
    return {verb: Operands[kind.upper()] for kind, verbs in words.items() for verb in verbs.split()}


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _wrapper(valued: str = "", **more: str) -> ProgramSyntax:
    return ProgramSyntax(options=table(valued=valued, **more), operands=Operands.COMMAND)


_INSTALLING = "install i ci add remove rm uninstall update up upgrade dedupe prune rebuild"
_NODE_BUILT_IN = (
    "audit bin cache config create help info init link list login logout ls outdated owner pack "
    "patch patch-commit publish unlink version view whoami why"
)
_MAKE = ProgramSyntax(
    "make",
    table(
        folder="-C --directory",
        file="-f --file --makefile",
        valued="-I --include-dir -o --old-file -W --what-if -E --eval",
        inert="-v",
    ),
    Operands.TASKS,
    options_anywhere=True,
)
_TASK = ProgramSyntax(
    "taskfile",
    table(
        folder="-d --dir",
        file="-t --taskfile",
        valued="-o --output -C --concurrency -I --interval --sort",
        inert="-g --global -l --list -a --list-all -i --init --completion",
    ),
    Operands.TASKS,
    options_anywhere=True,
)
_NPX = ProgramSyntax(
    "node", table(valued="-p --package", inert="-c --call"), Operands.FETCHED_COMMAND
)

PROGRAMS: dict[str, ProgramSyntax] = {
    "make": _MAKE,
    "gmake": _MAKE,
    "task": _TASK,
    "go-task": _TASK,
    "just": ProgramSyntax(
        "just",
        table(
            file="-f --justfile",
            valued="-d --working-directory --shell --shell-arg --color -E --dotenv-path "
            "--dotenv-filename",
            inert="-l --list -g --global-justfile -c --command --choose --completions --dump "
            "--edit --evaluate --fmt --init --set --summary --variables",
        ),
        Operands.TASK,
    ),
    "npm": ProgramSyntax(
        "node",
        table(
            folder="--prefix -C",
            package="-w --workspace",
            every="--workspaces -ws --ws",
            valued="--loglevel --registry --script-shell --package",
            inert="-g --global --location --if-present -v",
        ),
        verbs=_verbs(task="run run-script", fetched_command="exec x", nothing=_INSTALLING + " t"),
        shortcuts=_words("test start stop restart"),
        is_manager=True,
        options_anywhere=True,
    ),
    "pnpm": ProgramSyntax(
        "node",
        table(
            folder="-C --dir --prefix",
            package="-F --filter --filter-prod",
            every="-r --recursive",
            top="-w --workspace-root",
            valued="--loglevel --reporter --workspace-concurrency --resume-from --package",
            inert="-g --global --if-present -v",
        ),
        Operands.TASK_OR_COMMAND,
        _verbs(
            task="run run-script",
            command="exec",
            fetched_command="dlx",
            nothing=_INSTALLING + " t it install-test un fetch deploy import approve-builds",
        ),
        shortcuts=_words("test start"),
        built_in=_words(
            _NODE_BUILT_IN + " c doctor env get licenses ll ln m multi patch-remove recursive "
            "restart root self-update server set setup store"
        ),
        is_manager=True,
    ),
    "yarn": ProgramSyntax(
        "node",
        table(
            folder="--cwd",
            package="workspace",
            every="workspaces",
            top="-T --top-level",
            valued="--from --include --exclude -j --jobs --mutex",
            inert="-v",
        ),
        Operands.TASK_OR_COMMAND,
        _verbs(
            task_or_program="run",
            command="exec",
            fetched_command="dlx",
            nothing=_INSTALLING + " focus upgrade-interactive",
        ),
        shortcuts=_words("test start"),
        built_in=_words(
            _NODE_BUILT_IN + " autoclean constraints explain global import licenses node npm "
            "plugin policies search set stage tag team unplug versions"
        ),
        is_manager=True,
    ),
    "bun": ProgramSyntax(
        "node",
        table(
            folder="--cwd",
            package="-F --filter",
            every="--workspaces",
            valued="-r --preload --env-file -c --config",
            inert="-g --global --if-present -v -e --eval -p --print",
        ),
        Operands.TASK_OR_PROGRAM,
        _verbs(task_or_program="run", fetched_command="x", nothing=_INSTALLING + " a test"),
        built_in=_words(
            "audit build create exec help info init link outdated patch pm publish repl unlink "
            "upgrade why"
        ),
        is_manager=True,
    ),
    "npx": _NPX,
    "pnpx": _NPX,
    "bunx": _NPX,
    "deno": ProgramSyntax(
        "deno",
        table(file="-c --config", package="-f --filter", every="-r --recursive", valued="--cwd"),
        verbs=_verbs(task="task"),
    ),
    "mise": ProgramSyntax(
        "mise",
        table(folder="-C --cd", environment="-E --env", valued="-j --jobs -t --tool -o --output"),
        Operands.TASK_OR_PROGRAM,
        _verbs(task="run r", command="exec x"),
        built_in=_words(
            "activate alias backends bin-paths cache cfg completion config current deactivate "
            "direnv doctor dr e edit en env fmt g gen generate global help i implode install "
            "install-into l latest link list ln local lock ls ls-remote mcp outdated p plugin "
            "plugins prepare prune registry remove reshim rm search self-update set settings sh "
            "shell sync t task tasks test-tool tool tool-stub trust u uninstall unset unuse up "
            "upgrade usage use v version w watch where which"
        ),
    ),
    "poe": ProgramSyntax(
        "poe", table(folder="-C --directory --root", valued="-e --executor"), Operands.TASK
    ),
    "uv": ProgramSyntax(
        "entry_points",
        table(
            folder="--directory --project",
            package="--package",
            fetches="-w --with --with-editable --with-requirements",
            valued="-p --python --extra --no-extra --group --no-group --only-group --env-file "
            "--index --default-index -i --index-url --extra-index-url -f --find-links "
            "--resolution --prerelease --exclude-newer --config-file --cache-dir --color "
            "-P --upgrade-package --reinstall-package --refresh-package --link-mode -C",
            inert="--no-project --script -m --module",
        ),
        verbs=_verbs(task_or_command="run", nothing="sync add remove lock tree export"),
        is_manager=True,
    ),
    "uvx": ProgramSyntax(
        options=table(valued="--from -w --with -p --python"), operands=Operands.FETCHED_COMMAND
    ),
    "pipx": ProgramSyntax(options=table(valued="--spec --python"), verbs=_verbs(command="run")),
    "poetry": ProgramSyntax(
        "entry_points",
        table(folder="-C --directory -P --project"),
        verbs=_verbs(task_or_command="run", nothing="install sync add remove lock update shell"),
        is_manager=True,
    ),
    "pipenv": ProgramSyntax(
        "pipenv",
        table(valued="--python"),
        verbs=_verbs(task_or_command="run", nothing="install sync uninstall lock update shell"),
        is_manager=True,
    ),
    "pdm": ProgramSyntax(
        "pdm",
        table(folder="-p --project", valued="--venv", inert="-g --global -l --list"),
        Operands.TASK_OR_PROGRAM,
        _verbs(task_or_command="run", nothing="install sync add remove lock update"),
        built_in=_words(
            "build cache completion config export fix import info init list new outdated plugin "
            "publish py python search self show use venv"
        ),
        is_manager=True,
    ),
    "hatch": ProgramSyntax(
        "hatch", table(environment="-e --env"), verbs=_verbs(task_or_command="run")
    ),
    "tox": ProgramSyntax(
        "tox", table(task="-e", file="-c --conf", valued="-x --override"), options_anywhere=True
    ),
    "nox": ProgramSyntax(
        "nox",
        table(task="-s -e --session --sessions", file="-f --noxfile", valued="-p --python -k -t"),
        options_anywhere=True,
    ),
    "rake": ProgramSyntax(
        "rake",
        table(
            folder="-C --directory",
            file="-f --rakefile",
            valued="-I -r --require",
            inert="-T --tasks -D --describe -W --where -g --system",
        ),
        Operands.TASKS,
        options_anywhere=True,
    ),
    "bundle": ProgramSyntax(verbs=_verbs(command="exec")),
    "composer": ProgramSyntax(
        "composer",
        table(folder="-d --working-dir", valued="--timeout", inert="-l --list"),
        Operands.TASK_OR_PROGRAM,
        _verbs(task="run run-script"),
        built_in=_words(
            "about archive audit browse bump cc check-platform-reqs clear-cache clearcache "
            "completion config create-project depends diagnose dump-autoload dumpautoload exec "
            "fund global help home i info init install licenses list outdated prohibits r "
            "reinstall remove require rm search self-update selfupdate show status suggests u "
            "uninstall update upgrade validate why why-not"
        ),
    ),
    "cargo": ProgramSyntax(
        "cargo_aliases",
        table(folder="-C", valued="--config --color -Z"),
        Operands.TASK_OR_PROGRAM,
        built_in=_words(
            "add b bench build c check clean clippy d doc fetch fix fmt generate-lockfile help "
            "info init install locate-project login logout metadata miri new owner package pkgid "
            "publish r remove report rm run rustc rustdoc search t test tree uninstall update "
            "vendor verify-project version yank"
        ),
    ),
    "sudo": _wrapper("-u --user -g --group"),
    "env": _wrapper("-u --unset", folder="-C --chdir"),
    "corepack": ProgramSyntax(operands=Operands.FETCHED_COMMAND),
    "nice": _wrapper("-n"),
    **dict.fromkeys(("time", "exec", "nohup", "cross-env"), _wrapper()),
}
CARGO_RUN = ProgramSyntax(
    "cargo_binaries",
    table(task="--bin", package="-p --package", file="--manifest-path", valued="-F --features -j"),
    options_anywhere=True,
)
COMPUTE_THEIR_TASKS = ("gradle", "gradlew", "mvn", "mvnw")
