"""The claims as data, which the page's script filters and shows one at a time."""

from collections import Counter
from collections.abc import Iterable

from dimag.model.text import name_of, only_if
from dimag.model.values import Json, short
from dimag.report.checks import ShownCheck, withheld
from dimag.report.gathering import Contents
from dimag.report.stories import Story
from dimag.verify.report import Checked

_MOST_EVENTS = 100
_MOST_FOLDERS = 300


def rows(contents: Contents) -> list[Json]:
    """Empty values are left out, since there may be very many rows."""
    found = []
    for claim in contents.claims:
        row: dict[str, Json] = {"text": claim.text, "health": claim.health, "folder": claim.folders}
        if claim.statement:
            row |= {"file": claim.statement.file, "line": claim.statement.line}
        if claim.checked:
            row |= _of_memory(claim.checked, contents.stories[claim.checked.memory.id])
            row |= {"checks": [*map(_of_check, claim.checks)], "commands": claim.commands}
        found.append(_filled(row))
    return found


def choices(contents: Contents) -> dict[str, list[str]]:
    """What each filter offers."""
    memories = [it.checked.memory for it in contents.claims if it.checked]
    folders = Counter(it for claim in contents.claims for it in claim.folders)
    mapped = [it.path for it in contents.folders if it.claims]
    values: dict[str, Iterable[str]] = {
        "kind": map(_kind, (it.kind for it in memories)),
        "folder": [*mapped, *(it for it, _ in folders.most_common(_MOST_FOLDERS))],
        "author": (name_of(it.author) for it in memories),
        "branch": (name for it in memories for name in contents.stories[it.id].branches),
    }
    return {name: sorted(set(its), key=str.casefold) for name, its in values.items()}


def _of_memory(item: Checked, story: Story) -> dict[str, Json]:
    memory, refuted = item.memory, item.memory.refuted
    remarks = [
        refuted and f"refuted: {refuted.reason or 'no reason given'}",
        not (refuted or item.presence.applies) and f"does not apply here: {item.presence.reason}",
        only_if(memory.attested and not memory.has_checks, "it rests on a person's word"),
        *(it for it in memory.provenance.remarks if it != item.presence.reason),
    ]
    is_edited = len(story.versions) > 1
    return {
        "id": memory.id,
        "kind": _kind(memory.kind),
        "level": memory.level,
        "pinned": memory.pinned,
        "author": name_of(memory.author),
        "branch": story.branches,
        "confidence": item.after.confidence,
        "scope": [*memory.paths, *memory.symbols],
        "remarks": [*filter(None, remarks)],
        "events": [
            # An earlier wording may have been changed for what it gave away.
            (
                int(it.at),
                name_of(it.by),
                withheld(it.what) if is_edited else it.what,
                short(it.commit or ""),
            )
            for it in story.events[-_MOST_EVENTS:]
        ],
        "earlier": len(story.events[:-_MOST_EVENTS]),
    }


def _of_check(check: ShownCheck) -> Json:
    row = {name: value for name, value in vars(check).items() if name != "source"}
    if check.culprit:
        words, it = check.culprit
        row["culprit"] = [words, *([short(it.id), it.subject, it.author, it.at] if it else [])]
    return _filled(row)


def _filled(row: dict[str, Json]) -> Json:
    return {name: value for name, value in row.items() if value}


def _kind(kind: str) -> str:
    return kind.lower().replace("_", " ")
