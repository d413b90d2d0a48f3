"""One module for each family of runners, whose `read` fills in a TaskSearch."""

from importlib import import_module

from dimag.manifests.files import ManifestFiles
from dimag.manifests.tasks.request import TaskRequest
from dimag.manifests.tasks.search import TaskSearch
from dimag.model.paths import is_under

_NAMES = frozenset(
    "gnumakefile makefile justfile .justfile package.json deno.json deno.jsonc pyproject.toml "
    "setup.cfg setup.py pipfile hatch.toml tox.ini tox.toml noxfile.py rakefile rakefile.rb "
    "composer.json cargo.toml".split()
)
_STARTS = ("taskfile.", "poe_tasks.", "mise.", ".mise.")
_ENDS = (".mk", ".make", ".just", ".rake")
_FOLDERS = ("/mise-tasks/", "/.mise-tasks/", "/.mise/", "/mise/tasks/", "/.config/mise/")
_CONFIGS = ("/.cargo/config.toml", "/.cargo/config", "/mise/config.toml")


def is_task_file(path: str) -> bool:
    """Whether it is a usual place to define tasks. An include can have any name."""
    name, rooted = path.rpartition("/")[2].lower(), f"/{path}"
    return (
        name in _NAMES
        or name.endswith(_ENDS)
        or (name.startswith(_STARTS) and name.endswith((".yml", ".yaml", ".toml", ".json")))
        or rooted.endswith(_CONFIGS)
        or any(folder in rooted for folder in _FOLDERS)
    )


def search_for(request: TaskRequest, files: ManifestFiles, folder: str) -> TaskSearch:
    search = TaskSearch(request, files, folder)
    if search.is_reachable(search.folder):
        import_module(f"{__name__}.{request.reader}").read(search)
    else:
        search.home, search.problem = search.folder, f"there is no folder {search.folder}"
        if request.reader == "make":
            import_module(f"{__name__}.make").allow_for_generators(search)
    if not any(is_under(path, search.folder) for path in search.files_read):
        # With a file of its own, the folder cannot go without that file going too.
        search.watch_folder()
    if request.may_fetch:
        search.doubt(f"{request.program} would download {request.name}, which dim cannot check")
    return search
