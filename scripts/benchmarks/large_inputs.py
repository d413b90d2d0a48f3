"""Times checks on very many files, and on one very large file."""

from pathlib import Path

from benchmarks.timing import DIM, Timing, against, git, medians, run, show
from benchmarks.verifying import commit_an_edit, pad

_GENERATED = {
    "table.py": ("TABLE = {\n", '    "key{0}": ({0}, "total", [{0}, {0}]),\n', "}\n"),
    "calls.js": ("", "function f{0}(a) {{\n  total(a, {0});\n}}\n", ""),
}


def searching(folder: Path, rounds: int) -> None:
    print("One ABSENT over 50,000 files")
    git(folder.parent, "init", "--quiet", folder.name)
    pad(folder, 50_000)
    run(folder, DIM, "remember", "No secrets", "-e", "ABSENT:vendor :: password")
    jobs = {
        "--fresh": lambda: run(folder, DIM, "verify", "--quiet", "--fresh"),
        "one file changed": lambda: _after_a_commit(folder, "vendor/0/0/0.txt"),
    }
    for name, timing in medians(rounds, jobs).items():
        show(name, timing)


def a_missing_symbol(scratch: Path, rounds: int) -> None:
    print("A SYMBOL that is gone, and that a generated file of 3 MB mentions")
    for name, (first, line, last) in _GENERATED.items():
        folder, own = scratch / name, f"cart{Path(name).suffix}"
        git(scratch, "init", "--quiet", name)
        is_python = name.endswith(".py")
        (folder / own).write_text("def total(): pass\n" if is_python else "function total() {}\n")
        (folder / "README.md").touch()
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--message", "Start")
        run(folder, DIM, "remember", "It has a total", "-e", f"SYMBOL:{own}::total")
        (folder / own).write_text("")
        (folder / name).write_text("".join([first, *map(line.format, range(75_000)), last]))
        git(folder, "add", "--all")
        timing = _after_a_commit(folder, "README.md")
        show(f"{name}, first", timing, against(timing[1], 200, " MB"))
        later = medians(rounds, {"": lambda at=folder: _after_a_commit(at, "README.md")})
        show(f"{name}, later", later[""])


def _after_a_commit(folder: Path, name: str) -> Timing:
    commit_an_edit(folder, name)
    return run(folder, DIM, "verify", "--quiet")
