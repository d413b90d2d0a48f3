"""The members of a workspace, which npm, Deno, uv and Cargo all list as globs of folders."""

from collections.abc import Iterable

from dimag.manifests.tasks.search import TaskSearch, join
from dimag.model.paths import matcher


def members(search: TaskSearch, top: str, globs: Iterable[str], manifest: str) -> list[str]:
    """The paths of their manifests. `!` excludes."""
    globs = list(globs)
    wanted = (join(top, glob, manifest) for glob in globs if not glob.startswith("!"))
    excluded = [matcher(join(top, glob[1:], manifest)) for glob in globs if glob.startswith("!")]
    found = dict.fromkeys(path for glob in wanted for path in search.glob(glob))
    return [path for path in found if not any(fits(path) for fits in excluded)]
