"""Which package manager a folder is set up for. Each that it is set up for counts as a task."""

from dimag.manifests.tasks.documents import from_json, text_at
from dimag.manifests.tasks.search import TaskSearch, join, upward

_NODE = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
_PYTHON = {"uv.lock": "uv", "poetry.lock": "poetry", "Pipfile.lock": "pipenv", "pdm.lock": "pdm"}


def read(search: TaskSearch) -> None:
    locks = _NODE if search.name in _NODE.values() else _PYTHON
    for folder in upward(search.folder):
        if locks is _NODE and (path := search.first(folder, ["package.json"])):
            declared = text_at(search.read(path, from_json), "packageManager").partition("@")[0]
            if declared:
                search.define(declared, path, None)
                break
        for path, manager in ((join(folder, name), it) for name, it in locks.items()):
            if search.has(path):
                search.files_read[path] = None
                search.define(manager, path, None)
        if search.tasks:
            break
    if not search.tasks:
        signs = "packageManager or lock file" if locks is _NODE else "lock file"
        search.doubt(f"no {signs} tells whether the project uses {search.name}")
        return
    manager, sign = next(iter(search.tasks.items()))
    search.home = sign.path
    search.problem = f"{sign.path} is set up for {manager}, not {search.name}"
