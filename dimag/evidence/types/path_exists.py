"""PATH_EXISTS: some tracked file fits a path or glob."""

import re
from collections.abc import Container

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import filled_globs
from dimag.evidence.protocol import EvidenceType, Fill, Prepared
from dimag.model.evidence import HISTORY, Evidence, Input, Outcome, Result
from dimag.model.file_roles import is_sideline, is_vendored
from dimag.model.paths import ROOT, is_inside
from dimag.model.text import count

SCRIPT_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".vue", ".svelte")
"""Those that an import leaves out."""


class PathExists(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        return Prepared(user_paths.tracked(payload, context))

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        glob = evidence.payload
        if files := context.snapshot.matching([glob]):
            detail = f"{glob} exists" if glob in files else f"{count(len(files), 'file')} there"
            return Outcome(Result.PASS, detail, inputs=(Input.content(glob),))
        user_paths.require_visible([glob], context)
        gone = renames.missing(glob, context)
        # A line that gives only the end of a path does not say where it is.
        said = evidence.anchor.get("said")
        if isinstance(said, str) and is_inside(said) and (place := _ending_in(said, glob, context)):
            moved = (gone._replace(found=place, replacement=place),)
            detail = f"{glob} moved to {place}"
            return Outcome(Result.PASS, detail, inputs=HISTORY, moved=True, findings=moved)
        module = evidence.anchor.get("module")
        if isinstance(module, str) and (place := _imported_as(module, context)):
            moved = (gone._replace(found=place, replacement=place),)
            detail = f"{module} is now {place}"
            return Outcome(Result.PASS, detail, inputs=HISTORY, moved=True, findings=moved)
        return Outcome(Result.FAIL, renames.describe(gone), inputs=HISTORY, findings=(gone,))

    def filled(self, evidence: Evidence, fill: Fill) -> Evidence:
        return Evidence(evidence.type, filled_globs((evidence.payload,), fill)[0])

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        place = renames.renamed(evidence.payload, context)
        return Prepared(place, evidence.anchor) if place else None


def _ending_in(tail: str, old: str, context: CheckContext) -> str | None:
    is_left_out = is_vendored if is_sideline(f"{old}/") or is_sideline(old) else is_sideline
    for path in context.snapshot.under(ROOT):
        if (at := f"/{path}/".find(f"/{tail}/")) >= 0 and not is_left_out(path):
            return path[: at + len(tail)]
    return None


def is_alias_root(folder: str, files: Container[str]) -> bool:
    """`@/` stands for a package's folder, or for `src` or `app` in it. A folder ends in a slash."""
    tops = (folder, re.sub(r"(?:src|app)/$", "", folder))
    return any(f"{top}package.json" in files for top in tops)


def _imported_as(module: str, context: CheckContext) -> str | None:
    """What `@/lib/db` or `app.main` means, whatever its ending and wherever its root is."""
    files, is_script = context.snapshot.under(ROOT), module.startswith(("@/", "~/"))
    tail = module[2:].rstrip("/") if is_script else module.replace(".", "/")
    endings = (
        ("/", *(f"{it}$" for it in SCRIPT_ENDINGS)) if is_script else (".py$", "/__init__.py$")
    )
    ending = "|".join(it.replace(".", r"\.") for it in endings)
    pattern = re.compile(rf"((?:.*/)?){re.escape(tail)}(?:{ending}|$)")
    for found in filter(None, (pattern.match(path) for path in files if tail in path)):
        is_a_root = (
            is_alias_root(found[1], files) if is_script else f"{found[1]}__init__.py" not in files
        )
        if is_a_root and not is_vendored(found.string):
            return found[0].removesuffix("/__init__.py").rstrip("/")
    return None


TYPE = PathExists()
