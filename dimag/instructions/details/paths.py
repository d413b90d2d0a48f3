"""Paths."""

import os
import posixpath
import re
from difflib import get_close_matches

from dimag.evidence import renames
from dimag.evidence.context import CheckContext
from dimag.git import changes
from dimag.git.listing import would_be_ignored
from dimag.instructions import path_lookup
from dimag.instructions.detail import Lack, Reference, Topic
from dimag.instructions.import_paths import imported
from dimag.instructions.mentions import Marking, Mention
from dimag.instructions.path_lookup import EXTENSION, MADE_UP, Listing, as_path, is_specific
from dimag.instructions.reading import Reading
from dimag.model.evidence import Evidence
from dimag.model.paths import ROOT, fixed_part, is_glob
from dimag.model.values import Oid

_MAX_COMMITS = 20_000
_A_SLIP = 2
"""The letters by which a misspelt name may be longer or shorter."""
# A bare name with one of these may as well be a file of the user's, or an output.
_ANYONES = (".json", ".yml", ".yaml", ".toml", ".txt", ".lock", ".md")


def reference(mention: Mention, reading: Reading) -> Reference | None:
    found = reading.listing.meant(mention, reading.setting)
    if not found and (path := imported(mention.text, reading)):
        is_aliased = mention.text.startswith(("@/", "~/"))
        found = path_lookup.Meant(path, module=mention.text if is_aliased else "")
    if not found or found.path == reading.source.path:
        return None
    anchor = {key: it for key, it in (("said", found.ending), ("module", found.module)) if it}
    piece = Evidence("PATH_EXISTS", found.path, mention.text, anchor)
    return Reference(Topic.PATH, piece, (fixed_part(found.path),), is_certain=found.is_certain)


def lack(mention: Mention, reading: Reading) -> Lack | None:
    written = as_path(mention.text)
    if not written or mention.is_tentative or MADE_UP.search(written):
        return None
    if not re.search(r"[/.]", written) and not mention.folder:
        return None
    if mention.marking is Marking.WORD and not ("/" in written and is_specific(written, mention)):
        return None
    places = [*dict.fromkeys(path_lookup.places_of(written, mention, reading.setting))]
    context, namesakes = reading.context, reading.listing.ending_in(written.strip("./"))
    if namesakes and "/" not in written.strip("/"):
        return None
    if path := _former(written, places, mention, reading):
        place = renames.renamed(path, context)
        if not place and is_outside_git(path, context):
            return None
        piece = Evidence("PATH_EXISTS", path, mention.text)
        fate = f"was renamed to {place}" if place else "is gone"
        fix = respelled(mention, path, place, reading) if place else None
        return Lack(
            Topic.PATH,
            f"{mention.text} {fate}",
            Reference(Topic.PATH, piece, (path,)),
            fix,
            place,
            _last_with(path, context),
        )
    if namesakes or is_glob(written) or not is_specific(written, mention):
        return None
    return _never_there(written, places, reading)


def is_outside_git(path: str, context: CheckContext, *, may_be_output: bool = True) -> bool:
    """Output that was once committed is still meant to be there, and so is a submodule's file."""
    repo = context.repo
    if (
        _is_on_disk(path, context) and os.path.isfile(repo.root / path)
    ) or context.snapshot.submodule_above(path):
        return True
    return may_be_output and would_be_ignored(
        repo.git, path if EXTENSION.search(path) else f"{path}/"
    )


def seen_on_disk(context: CheckContext) -> dict[str, bool]:
    """git says nothing when an ignored file comes or goes, so a cache has to look again."""
    return context.shared("seen on disk", dict[str, bool])


def _is_on_disk(path: str, context: CheckContext) -> bool:
    return seen_on_disk(context).setdefault(path, os.path.lexists(context.repo.root / path))


def respelled(mention: Mention, old: str, new: str, reading: Reading) -> str | None:
    """The new path, written from the same folder and in the same way as the old one."""
    written = as_path(mention.text) or ""
    core, beside = posixpath.normpath(written).lstrip("/"), posixpath.dirname(reading.source.path)
    if core not in mention.text or (" " in new and " " not in old):
        return None
    if posixpath.normpath(posixpath.join(beside, core)) == old and not written.startswith("/"):
        is_relative = (
            beside != reading.source.home or core.startswith("..") or new.startswith(f"{beside}/")
        )
        return mention.text.replace(
            core, posixpath.relpath(new, beside or ROOT) if is_relative else new, 1
        )
    if not f"/{old}".endswith(f"/{core}"):
        return None
    start = old.removesuffix(core)
    if new.startswith(start):
        return mention.text.replace(core, new.removeprefix(start), 1)
    # An entry of a tree would have to move to another branch of it.
    return None if mention.folder else mention.text.replace(core, new, 1)


def _former(written: str, places: list[str], mention: Mention, reading: Reading) -> str | None:
    """What it meant when that was still there."""
    gone = _deleted(reading.context)
    if path := next(filter(gone.has, places), None):
        return path
    tail = posixpath.normpath(posixpath.join(mention.folder, written))
    is_telling = EXTENSION.search(tail) and ("/" in tail or not tail.lower().endswith(_ANYONES))
    if is_telling and not reading.listing.ending_in(tail):
        return path_lookup.only(gone.ending_in(tail), reading.setting)
    return None


def _last_with(path: str, context: CheckContext) -> Oid | None:
    repo, top = context.repo, fixed_part(path)
    if not repo.head or context.at(repo.head).tracks(top):
        return repo.head
    return next(
        (repo.resolve(f"{it}^") for it in changes.last_changes(repo, repo.head, [top], 1)), None
    )


def _deleted(context: CheckContext) -> Listing:
    def list_them() -> Listing:
        if not (head := context.repo.head):
            return Listing([])
        committed = [edit.path for edit in changes.deletions(context.repo, head, _MAX_COMMITS)]
        now = context.snapshot.under(ROOT)
        return Listing(it for it in (*committed, *context.at(head).under(ROOT)) if it not in now)

    return context.shared("deleted paths", list_them)


def _never_there(written: str, places: list[str], reading: Reading) -> Lack | None:
    listing, context = reading.listing, reading.context
    for path in places:
        folder, name = posixpath.split(path)
        if folder and (folder not in listing.all or folder in listing.files):
            continue
        if _is_on_disk(path, context) or is_outside_git(path, context):
            return None
        siblings = [it.rpartition("/")[2] for it in listing.all if it.rpartition("/")[0] == folder]
        near = [
            it
            for it in get_close_matches(name, sorted(siblings), n=1, cutoff=0.8)
            if abs(len(it) - len(name)) <= _A_SLIP
        ]
        # A lone name could be anywhere, so only a likely slip of the pen is worth a word.
        if near or "/" in written.strip("./"):
            guess = f"; did you mean {written.replace(name, near[0])}?" if near else ""
            is_unsure = context.ancestry.is_cut_off or context.repo.is_partial
            state = "is not there" if is_unsure else "has never existed"
            return Lack(Topic.PATH, f"{written} {state}{guess}")
    return None
