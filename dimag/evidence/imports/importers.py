"""The files on the left of NO_IMPORT, by the family of languages that reads them."""

from collections import defaultdict

from dimag.code.imports.families import FAMILIES
from dimag.code.imports.family import ImportFamily
from dimag.code.languages import family_of
from dimag.evidence.context import CheckContext
from dimag.evidence.globbed import Globs, files_in

Importers = dict[ImportFamily, list[str]]


def importers_in(globs: Globs, context: CheckContext) -> Importers:
    """All the evidence of a run gets the same families, and so shares their work."""
    by_name = defaultdict(list)
    for path in files_in(globs, context):
        by_name[family_of(path)].append(path)
    return {_family(name, context): paths for name, paths in by_name.items() if name in FAMILIES}


def _family(name: str | None, context: CheckContext) -> ImportFamily:
    return context.shared(
        ("imports", name), lambda: FAMILIES[name](context.sources, context.manifests)
    )
